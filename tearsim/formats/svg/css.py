"""The style that each element declares: by attributes, by style sheets and by `style`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tearsim.errors import quote
from tearsim.formats.svg.budget import Budget, Cost
from tearsim.formats.svg.tree import Node

Style = dict[str, str]

INHERITED = frozenset(
    {"color", "fill", "fill-opacity", "fill-rule", "clip-rule", "paint-order", "visibility"}
    | {"stroke", "marker", "marker-start", "marker-mid", "marker-end"}
    | {f"stroke-{part}" for part in ("opacity", "width", "linecap", "linejoin", "miterlimit", "dasharray")}
)
_PROPERTIES = INHERITED | {
    *("display", "opacity", "overflow", "clip-path", "mask", "filter", "mix-blend-mode", "vector-effect"),
    *("transform", "transform-origin", "transform-box", "stop-color", "stop-opacity"),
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
    "display": "inline",
    "paint-order": "normal",
    "transform-origin": "0 0",
    "transform-box": "view-box",
}
_UNSET = ("inherit", "unset", "null", "undefined")  # editors that run in a browser write the last two
_VALUE_LENGTH = 1_000
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_COMPOUND = re.compile(r"(\*|[\w-]++)?((?:[.#][\w-]++)*+)")


@dataclass(frozen=True)
class _Rule:
    #: For each compound selector, last first: the tag, `.class` and `#id` that it needs. `>` stands alone.
    steps: tuple[frozenset[str], ...]
    rank: tuple[int, ...]
    style: Style


class Styles:
    def __init__(self, nodes: list[Node], budget: Budget, note: Callable[[str, Node], None]) -> None:
        self._budget, self._note = budget, note
        self._rules: dict[str, list[_Rule]] = defaultdict(list)
        self._count = 0
        self._declared: dict[Node, Style] = {}
        self._keys: dict[Node, frozenset[str]] = {}
        for node in nodes:
            if node.tag == "style":
                self._read_sheet(node)

    def declared(self, node: Node) -> Style:
        if node not in self._declared:
            style = {key: value.strip() for key, value in node.attributes.items() if key in _PROPERTIES}
            for rule in sorted(self._matching(node), key=lambda rule: rule.rank):
                style |= rule.style
            style |= self._declarations(node.get("style"))
            style |= {key[1:]: value for key, value in style.items() if key.startswith("!")}
            self._declared[node] = {
                key: _computed(key, value)
                for key, value in style.items()
                if key in _KNOWN and value and value.lower() not in _UNSET
            }
        return self._declared[node]

    def _declarations(self, text: str) -> Style:
        """An important declaration's key starts with `!`."""
        self._budget.spend(Cost.STYLE, text.count(";"))
        style = {}
        for declaration in _COMMENT.sub("", text).split(";") if text else ():
            key, _, value = declaration.partition(":")
            value, important, _ = value.partition("!")
            if key.strip().lower() in _KNOWN:
                style[important + key.strip().lower()] = value.strip()
        return style

    def _read_sheet(self, node: Node) -> None:
        self._budget.spend(Cost.STYLE, 5 * sum(map(node.text.count, "{},@")))
        text = _COMMENT.sub("", node.text)
        if "@import" in text:
            self._note("a style sheet in another file was not opened", node)
        for head, body in _blocks(text):
            if head.startswith("@"):
                if not head.startswith("@font-face"):
                    self._note("styles inside @media and other at-rules were not applied", node)
            elif style := self._declarations(body):
                for selector in head.split(","):
                    self._add_rule(selector.strip(), style, node)

    def _add_rule(self, selector: str, style: Style, node: Node) -> None:
        steps = _steps(selector)
        if not steps:
            self._note(f"the style for {quote(selector)} was not applied; use tags, classes and ids", node)
            return
        kinds = [key[0] for step in steps for key in step if key != ">"]
        self._count += 1
        rank = kinds.count("#"), kinds.count("."), len(kinds), self._count
        self._rules[min(steps[0], default="*")].append(_Rule(steps, rank, style))

    def _matching(self, node: Node) -> Iterator[_Rule]:
        for key in (*self._keys_of(node), "*") if self._rules else ():
            yield from (rule for rule in self._rules.get(key, ()) if self._matches(rule.steps, node))

    def _matches(self, steps: tuple[frozenset[str], ...], node: Node) -> bool:
        self._budget.spend(Cost.STYLE)
        if not steps[0] <= self._keys_of(node):
            return False
        if len(steps) == 1:
            return True
        above = node.parent
        if ">" in steps[1]:
            return above is not None and self._matches(steps[2:], above)
        while above and not self._matches(steps[1:], above):
            above = above.parent
        return above is not None

    def _keys_of(self, node: Node) -> frozenset[str]:
        if node not in self._keys:
            classes = node.get("class").split(maxsplit=_VALUE_LENGTH)
            self._keys[node] = frozenset([node.tag, "#" + node.get("id"), *("." + name for name in classes)])
        return self._keys[node]


def _computed(key: str, value: str) -> str:
    if value.lower() == "initial":
        return _INITIAL.get(key, "1" if key.endswith("opacity") else "none")
    return value if key == "transform" else _folded(value[:_VALUE_LENGTH])


def _folded(value: str) -> str:
    """Keywords and colours match in any letter case; the id in a link may not."""
    return "url" + value[3:] if value[:4].lower() == "url(" else value.lower()


def _blocks(text: str) -> Iterator[tuple[str, str]]:
    """The head and body of each outermost `head { body }`."""
    depth = start = opening = 0
    for brace in re.finditer("[{}]", text):
        if brace[0] == "{":
            opening = opening if depth else brace.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                yield text[start:opening].rpartition(";")[2].strip(), text[opening + 1 : brace.start()]
                start = brace.end()


def _steps(selector: str) -> tuple[frozenset[str], ...]:
    """Nothing for a selector that needs more than tags, classes, ids, descendants and children."""
    if len(selector) > _VALUE_LENGTH or re.search(r"^>|>\s*>|>$", selector):
        return ()
    steps = []
    for word in reversed(selector.replace(">", " > ").split()):
        if word == ">":
            steps.append(frozenset(word))
        elif found := _COMPOUND.fullmatch(word):
            steps.append(frozenset([(found[1] or "*").lower(), *re.findall(r"[.#][\w-]+", found[2])]) - {"*"})
        else:
            return ()
    return tuple(steps)
