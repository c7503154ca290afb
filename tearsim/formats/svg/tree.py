"""An SVG file's XML as a tree of elements, and the limits on the work that it may ask for."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from xml.parsers import expat

from tearsim.errors import Defect, InputError, LimitError, quote, within_limit
from tearsim.files.text import without_controls

#: What a drawing can't say, such as ids, categories and exact numbers, is kept as JSON in this attribute.
STORED = "data-tearsim"

MAX_ELEMENTS = 100_000
MAX_QUOTES = 2_000_000
MAX_DEPTH = 100
_DECLARATIONS = 1_000
_ENTITY_LENGTH = 1_000
_ENTITY_GROWTH = 50_000_000  # characters
# Scripts rename prefixes (`ns1:label`), so a prefix is known by its namespace.
_PREFIXES = {
    "http://www.w3.org/2000/svg": "",
    "http://www.w3.org/1999/xlink": "",
    "http://www.inkscape.org/namespaces/inkscape": "inkscape:",
    "http://www.serif.com/": "serif:",
}
_VALUE_LENGTH = 2_000
_LONG_VALUES = (
    "d",
    "points",
    "style",
    "transform",
    STORED,
)
_NESTED = re.compile(r"<|&(?!(?:amp|lt|gt|quot|apos);)")
_LISTED = 20  # elements in one note


class Cost(Enum):
    ELEMENTS = 100_000, "elements drawn, counting each copy that <use> makes"
    STYLE = 1_000_000, "style declarations and selector tests"
    STYLE_TEXT = 3_000_000, "characters of different styles"
    NUMBERS = 1_200_000, "numbers and commands in paths and transforms"
    SUBPATHS = 50_000, "separate lines and rings"
    NODES = 3_000_000, "points in paths, counting each copy that <use> makes"
    POINTS = 500_000, "points once curves are made straight"
    SHAPES = 12_000, "painted shapes and the areas that their own lines enclose"
    STROKE_PARTS = 25_000, "corners and stretches of strokes; turn strokes into paths, or simplify them"
    NEIGHBOURS = 3_000_000, "pairs of edges that crowd each other; simplify the drawing"
    CROSSINGS = 20_000, "crossings of edges; simplify the drawing"
    PICTURES = 100, "images to cut out or draw again"
    PIXELS = 100_000_000, "pixels in embedded images"
    WINDINGS = 100_000_000, "pairs of a path's edges and the areas between them; simplify the drawing"

    def __init__(self, limit: int, what: str) -> None:
        self.limit, self.what = limit, what


class WorkLimit:
    """A few bytes can ask for a lot of work, so each step is counted before it starts."""

    def __init__(self) -> None:
        self._spent: Counter[Cost] = Counter()

    def spend(self, cost: Cost, count: int = 1) -> None:
        self._spent[cost] += count
        within_limit(self._spent[cost], cost.limit, cost.what)


@dataclass(eq=False)
class Node:
    """An element. Its tag and its attributes' names are in lower case."""

    tag: str
    attributes: dict[str, str]
    line: int
    parent: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)
    chunks: list[str] = field(default_factory=list, repr=False)

    def get(self, name: str, default: str = "") -> str:
        return self.attributes.get(name, default)

    @property
    def text(self) -> str:
        return "".join(self.chunks)

    def child_text(self, tag: str) -> str:
        return next((child.text for child in self.children if child.tag == tag), "")

    @property
    def label(self) -> str:
        """The name that was typed in an editor, where the editor keeps it apart from the id."""
        return next(filter(None, (self.get(key).strip() for key in ("inkscape:label", "serif:id", "data-name"))), "")

    @property
    def name(self) -> str:
        return self.label or self.get("id").strip()

    def __str__(self) -> str:
        return f"{quote(self.name) if self.name else f'<{self.tag[:40]}>'} (line {self.line})"


def parse_xml(text: str) -> list[Node]:
    """Every element, in file order."""
    if not text.strip():
        raise InputError("the file is empty")
    return _Builder(text).build()


class _Builder:
    def __init__(self, text: str) -> None:
        self._text = text.lstrip("\ufeff \t\r\n")  # XML allows nothing before its declaration; people do
        self._lines_before = text.count("\n", 0, len(text) - len(self._text))
        self._references = text.count("&")
        self._declarations = 0
        self._parser = expat.ParserCreate("utf-8")
        self._prefixes = {"xlink": "", "svg": ""}
        self._nodes: list[Node] = []
        self._open: list[Node] = []

    def build(self) -> list[Node]:
        within_limit(self._text.count('"') + self._text.count("'"), MAX_QUOTES, "quotation marks in an SVG file")
        parser = self._parser
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda _tag: self._open.pop()
        parser.CharacterDataHandler = lambda text: self._open[-1].chunks.append(text)
        parser.EntityDeclHandler = self._entity
        parser.AttlistDeclHandler = self._declare
        parser.SkippedEntityHandler = self._undefined
        try:
            parser.Parse(self._text.encode(errors="replace"), True)
        except expat.ExpatError as error:
            place = f"line {error.lineno + self._lines_before}, column {error.offset + 1}"
            raise InputError(f"{place}: not valid SVG: {expat.ErrorString(error.code)}") from None
        return self._nodes

    @property
    def _line(self) -> int:
        return self._parser.CurrentLineNumber + self._lines_before

    def _start(self, tag: str, given: dict[str, str]) -> None:
        within_limit(len(self._nodes) + 1, MAX_ELEMENTS, "elements in an SVG file")
        if len(self._open) >= MAX_DEPTH:
            raise too_deep(self._line)
        for key, value in given.items():
            if key.startswith("xmlns:") and value in _PREFIXES:
                self._prefixes[key[6:].lower()] = _PREFIXES[value]
            if len(value) > _VALUE_LENGTH and key.lower() not in _LONG_VALUES and not value.startswith("data:"):
                given[key] = value[:_VALUE_LENGTH] + "..."  # no use as a number or name, and slow for each copy
        parent = self._open[-1] if self._open else None
        node = Node(self._plain(tag), {self._plain(key): value for key, value in given.items()}, self._line, parent)
        if parent:
            parent.children.append(node)
        elif node.tag != "svg":
            raise InputError(f"not an SVG file: it starts with <{node.tag[:40]}>, not <svg>")
        self._nodes.append(node)
        self._open.append(node)

    def _plain(self, name: str) -> str:
        prefix, _, rest = name.lower().partition(":")
        return self._prefixes[prefix] + rest if rest and prefix in self._prefixes else name.lower()

    def _entity(self, name: str, is_parameter: bool, value: str | None, *_where: str | None) -> None:
        # Illustrator declares its namespaces and styles as short, literal entities. No editor needs more.
        self._declare()
        place = f"line {self._line}: the entity {quote(name)}"
        if value is None:
            raise InputError(f"{place} is external; external entities are refused")
        if is_parameter or _NESTED.search(value):
            raise InputError(f"{place} holds markup or other entities; nested entities are refused")
        if len(value) > _ENTITY_LENGTH:
            raise LimitError(f"{place} is over the limit of {_ENTITY_LENGTH:,} characters")
        within_limit(len(value) * self._references, _ENTITY_GROWTH, "characters that entities may add")

    def _declare(self, *_declaration: object) -> None:
        self._declarations += 1
        within_limit(self._declarations, _DECLARATIONS, "declarations in a DOCTYPE")

    def _undefined(self, name: str, _is_parameter: bool) -> None:
        raise InputError(f"line {self._line}: the entity {quote(name)} is not defined in this file")


def too_deep(line: int) -> LimitError:
    return LimitError(f"line {line}: nested too deeply: over the limit of {MAX_DEPTH} levels of elements")


@contextmanager
def naming(node: Node) -> Iterator[None]:
    """Say which element an error raised inside is about, unless it names one already."""
    try:
        yield
    except InputError as error:
        named = (defect if defect.place else Defect(defect, str(node)) for defect in error.defects)
        raise type(error)(*named) from None


def listed(nodes: list[Node]) -> str:
    return ", ".join(map(str, nodes[:_LISTED])) + (
        f" and {len(nodes) - _LISTED:,} more" if len(nodes) > _LISTED else ""
    )


def legible(text: str) -> str:
    return without_controls(text, keep="\t\n\r")


def same_words(shown: str, stored: str) -> bool:
    """Whether text that has been through XML and an editor still says what was written."""
    return legible(shown).split() == legible(stored).split()
