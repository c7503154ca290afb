"""HTML in which every plain string is escaped, so that users' text stays text."""

import html
import re
from collections.abc import Iterable

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Html(str):
    """Text that is markup already."""


Content = str | Iterable["Content"]


def tag(name: str, *content: Content, **attributes: object) -> Html:
    """`name` may end in classes, as in CSS: `td.number`. An attribute that is False is left out."""
    name, *classes = name.split(".")
    if classes:
        attributes = {"class": " ".join(classes)} | attributes
    written = "".join(
        f' {key.replace("_", "-")}="{_escaped(str(value))}"' for key, value in attributes.items() if value is not False
    )
    return Html(f"<{name}{written}>{_joined(content)}</{name}>")


def table(style: str, heads: Iterable[Content], rows: Iterable[Content]) -> Html:
    """It scrolls sideways where it is too wide."""
    head = tag("thead", tag("tr", (tag("th", head, scope="col") for head in heads)))
    return tag("div.scroll", tag(f"table.{style}", head, tag("tbody", (tag("tr", row) for row in rows))), tabindex=0)


def bar(share: float) -> Html:
    return tag("span.bar", tag("span", style=f"width:{share:.0%}"))


def _joined(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Html) else _escaped(content)
    return "".join(map(_joined, content))


def _escaped(text: str) -> str:
    return html.escape(_UNPRINTABLE.sub("\ufffd", text))
