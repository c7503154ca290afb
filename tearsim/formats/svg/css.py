"""The style that each element declares: by attributes, by style sheets and by `style`."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from tearsim.errors import InputError, quote
from tearsim.formats.colours import css_colour
from tearsim.formats.svg.measures import DEFAULT_FONT, font_size, length, transform
from tearsim.formats.svg.tree import Cost, Node, WorkLimit

Style = dict[str, str]

INHERITED = frozenset(
    {"color", "fill", "fill-opacity", "fill-rule", "clip-rule", "paint-order", "visibility"}
    | {"stroke", "marker", "marker-start", "marker-mid", "marker-end"}
    | {f"stroke-{part}" for part in ("opacity", "width", "linecap", "linejoin", "miterlimit", "dasharray")}
)
_PROPERTIES = INHERITED | {
    *("display", "opacity", "overflow", "clip-path", "mask", "filter", "mix-blend-mode", "vector-effect"),
    *("transform", "transform-origin", "transform-box", "stop-color", "stop-opacity", "font-size", "mask-type"),
}
#: Styles that move an element or reshape a figure. They aren't applied, and get a note.
MOVES = frozenset({"rotate", "scale", "translate"})
GEOMETRY = MOVES | {"x", "y", "cx", "cy", "r", "rx", "ry", "width", "height", "d"}
_KNOWN = _PROPERTIES | GEOMETRY
#: What `initial` stands for, where that is not `none`, or 1 for an opacity.
_INITIAL = {
    **dict.fromkeys(("color", "fill", "stop-color"), "black"),
    **dict.fromkeys(("fill-rule", "clip-rule"), "nonzero"),
    **dict.fromkeys(("visibility", "overflow"), "visible"),
    "stroke-width": "1",
    "stroke-miterlimit": "4",
    "stroke-linecap": "butt",
    "stroke-linejoin": "miter",
    "font-size": "medium",
    "mask-type": "luminance",
    "display": "inline",
    "paint-order": "normal",
    "transform-origin": "0 0",
    "transform-box": "view-box",
}
_UNSET = ("inherit", "unset", "null", "undefined")  # editors that run in a browser write the last two
_KEYWORDS = {
    **dict.fromkeys(("fill-rule", "clip-rule"), ("nonzero", "evenodd")),
    "visibility": ("visible", "hidden", "collapse"),
    "stroke-linecap": ("butt", "round", "square"),
    "stroke-linejoin": ("miter", "round", "bevel"),
}
_DISPLAY = re.compile(
    r"none|contents|revert(?:-layer)?|(?:(?:block|inline|run-in|flow(?:-root)?|list-item|compact|marker|math"
    r"|(?:inline-)?(?:block|table|flex|grid)|(?:table|ruby)(?:-[a-z-]+)?|-(?:webkit|moz)-[a-z-]+)(?:\s+|$)){1,3}"
)
_VALUE_LENGTH = 1_000
_VARIABLE = re.compile(r"var\(\s*+(--[\w-]++)\s*+(?:,((?:[^()]|\([^()]*+\))*+))?\)")
_VARIABLE_DEPTH = 4
_EMBEDDED_FILE = re.compile(r"(?<=;base64,)[\w+/=\s]++")  # a font, which would be slow to tokenise


class _Declaration(NamedTuple):
    key: str
    value: str
    important: bool = False


def _selectable(nodes: list[Node], budget: WorkLimit) -> dict[Node, cssselect2.ElementWrapper]:
    """Each element as cssselect2 takes it. A selector's every step to another element counts as work."""

    class Counted(cssselect2.ElementWrapper):  # type: ignore[misc]
        def _along(self, link: str) -> Iterator["Counted"]:
            element = self
            while (element := getattr(element, link)) is not None:
                budget.spend(Cost.STYLE)
                yield element

        ancestors = property(lambda self: self._along("parent"))
        previous_siblings = property(lambda self: self._along("previous"))

        def iter_children(self) -> Any:
            budget.spend(Cost.STYLE, len(self.etree_children))
            return super().iter_children()

    elements = {node: Element(node.tag, node.attributes) for node in nodes}
    for node, element in elements.items():
        element.extend([elements[child] for child in node.children])
    # As HTML, so that tags match in any letter case.
    return dict(zip(nodes, Counted.from_html_root(elements[nodes[0]]).iter_subtree(), strict=True))


class Styles:
    def __init__(self, nodes: list[Node], budget: WorkLimit, note: Callable[[str, Node], None]) -> None:
        self._budget, self._note = budget, note
        self._rules = cssselect2.Matcher()
        self._parsed: dict[str, list[_Declaration]] = {}
        self._cascades: dict[Node, list[_Declaration]] = {}
        self._declared: dict[Node, Style] = {}
        for node in nodes:
            if node.tag == "style":
                self._read_sheet(node)
        self._elements = _selectable(nodes, budget) if self._rules.order else {}

    def declared(self, node: Node) -> Style:
        """As in a browser, a declaration that can't be read leaves the one before it in force."""
        if node not in self._declared:
            style: Style = {}
            unread: Style = {}
            for key, given, _ in self._cascade(node):
                if key in _KNOWN and (value := _computed(key, self._with_variables(given, node))):
                    unread.pop(key, None)
                    (style if _is_readable(key, value) else unread)[key] = value
            for key, value in unread.items():
                if key == "transform" and key not in style:
                    style[key] = value  # refused later, since to pass it over would misplace the shape
                else:
                    self._note(f"a `{key}` that can't be read was passed over", node)
            self._declared[node] = {key: value for key, value in style.items() if value not in _UNSET}
        return self._declared[node]

    def _cascade(self, node: Node) -> list[_Declaration]:
        """All that is declared for it, weakest first."""
        if node not in self._cascades:
            found = [_Declaration(key, value.strip()) for key, value in node.attributes.items() if key in _PROPERTIES]
            for *_, declarations in self._rules.match(self._elements[node]) if self._elements else ():
                found += declarations
            if text := node.get("style"):
                if text not in self._parsed:
                    self._budget.spend(Cost.STYLE_TEXT, len(text))
                    self._parsed[text] = self._declarations(text)
                found += self._parsed[text]
            self._budget.spend(Cost.STYLE, len(found))
            self._cascades[node] = sorted(found, key=lambda declaration: declaration.important)
        return self._cascades[node]

    def _with_variables(self, value: str, node: Node) -> str:
        def substitute(found: re.Match[str]) -> str:
            owner: Node | None = node
            while owner:
                self._budget.spend(Cost.STYLE, 1 + len(self._cascade(owner)))
                if values := [given for key, given, _ in self._cascade(owner) if key == found[1]]:
                    return values[-1]
                owner = owner.parent
            return found[0] if found[2] is None else found[2].strip()

        for _ in range(_VARIABLE_DEPTH if "var(" in value else 0):
            value = _VARIABLE.sub(substitute, value[:_VALUE_LENGTH])
        return value

    def _declarations(self, block: str | list[Any]) -> list[_Declaration]:
        found = []
        for parsed in tinycss2.parse_blocks_contents(block, skip_comments=True, skip_whitespace=True):
            self._budget.spend(Cost.STYLE)
            if parsed.type == "declaration":
                key = parsed.name if parsed.name.startswith("--") else parsed.lower_name
                if key == "font":
                    sizes = [token for token in parsed.value if token.type in ("dimension", "percentage")]
                    found.append(_Declaration("font-size", _text(sizes[:1]), parsed.important))
                elif key in _KNOWN or key.startswith("--"):
                    found.append(_Declaration(key, _text(parsed.value), parsed.important))
        return found

    def _read_sheet(self, node: Node) -> None:
        text = _EMBEDDED_FILE.sub("", node.text)
        self._budget.spend(Cost.STYLE, 5 * sum(map(text.count, "{},@")))
        self._budget.spend(Cost.STYLE_TEXT, len(text))
        for rule in tinycss2.parse_stylesheet(text, skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule" and (declarations := self._declarations(rule.content)):
                self._add_rule(_text(rule.prelude), declarations, node)
            elif rule.type == "at-rule" and rule.lower_at_keyword == "import":
                self._note("a style sheet in another file was not opened", node)
            elif rule.type == "at-rule" and rule.content and rule.lower_at_keyword != "font-face":
                self._note("styles inside @media and other at-rules were not applied", node)

    def _add_rule(self, selectors: str, declarations: list[_Declaration], node: Node) -> None:
        self._budget.spend(Cost.STYLE, 20 * (1 + selectors.count(",")) + len(selectors))
        try:
            compiled = cssselect2.compile_selector_list(selectors)
        except (cssselect2.SelectorError, SyntaxError, RecursionError, MemoryError):  # the last three if it is too long
            self._note(f"the style for {quote(selectors)} was not applied, as that can't be read", node)
            return
        for selector in compiled:
            if not selector.pseudo_element:
                selector.test = partial(self._counted, selector.test)
                self._rules.add_selector(selector, declarations)

    def _counted(self, test: Callable[[object], bool], element: object) -> bool:
        self._budget.spend(Cost.STYLE)
        return test(element)


def _text(tokens: list[Any]) -> str:
    try:
        return str(tinycss2.serialize(tokens)).replace("/**/", "").strip()
    except RecursionError:
        raise InputError("a style has brackets nested too deeply") from None


@lru_cache(maxsize=1024)
def _is_readable(key: str, value: str) -> bool:
    if value in _UNSET:
        return True
    if key == "display":
        return bool(_DISPLAY.fullmatch(value))
    try:
        if key in ("fill", "stroke", "color", "stop-color"):
            if value not in ("none", "currentcolor") and not value.startswith("url("):
                css_colour(value)
        elif key.endswith("opacity") or key in ("stroke-width", "stroke-miterlimit"):
            length(value, 1)
        elif key == "font-size":
            font_size(value, DEFAULT_FONT)
        elif key == "transform" and len(value) <= _VALUE_LENGTH:
            transform(value)
    except (ValueError, InputError):
        return False
    return value in _KEYWORDS.get(key, (value,))


def _computed(key: str, value: str) -> str:
    if value.lower() == "initial":
        return _INITIAL.get(key, "1" if key.endswith("opacity") else "none")
    return value.lower() if key == "transform" else _folded(value[:_VALUE_LENGTH])


def _folded(value: str) -> str:
    """Keywords and colours match in any letter case; the id in a link may not."""
    return "url" + value[3:] if value[:4].lower() == "url(" else value.lower()
