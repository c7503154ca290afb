"""One SVG file while it is read: its elements and links, the size of its page, and notes on what was left out."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Real
from typing import Literal
from urllib.parse import unquote

import numpy as np
import shapely

from tearsim.errors import InputError, InputWarning, LimitError, blame, quote
from tearsim.formats.svg.css import Styles
from tearsim.formats.svg.measures import (
    DEFAULT_FONT,
    HUGE,
    MM_PER,
    Font,
    Matrix,
    attribute,
    fitted,
    font_size,
    length,
    measure,
    on_page,
    scale,
    view_box,
)
from tearsim.formats.svg.tree import MAX_DEPTH, Cost, Node, WorkLimit, listed, naming, parse_xml, too_deep
from tearsim.paper.limits import COORDINATE
from tearsim.paper.units import Point

_URL = re.compile(r"""url\(\s*+["']?([^"')]*+)["']?\s*+\)""", re.I)

SEE_THROUGH = "see-through paint was mixed with the colours under it"
NO_PAGE = 'the page has no size; give <svg> a viewBox, such as viewBox="0 0 100 100"'
_ASK = "give the page's true width with --width MM (in Python, width=)"


class SvgDocument:
    def __init__(self, text: str) -> None:
        self.text = text
        self.nodes = parse_xml(text)
        self.root = self.nodes[0]
        self.editor = _last_editor(text[:2000], self.root)
        self.budget = WorkLimit()
        self._notes: dict[str, dict[Node, None]] = defaultdict(dict)
        #: The causes of notes on what flat art can't hold, but a picture can.
        self.flattened: set[str] = set()
        named = [(node.get("id"), node) for node in reversed(self.nodes) if node.get("id")]
        self._by_id = {name.casefold(): node for name, node in named} | dict(named)
        self._measured: dict[Node, tuple[int, int] | None] = {}
        self._measure(self.root, 1)
        self.styles = Styles(self.nodes, self.budget, self.note)

    def linked(self, link: str) -> Node | None:
        """The element that `#id` or `url(#id)` names. A link to another file leads nowhere."""
        found = _URL.match(link)
        file, _, name = (found[1] if found else link)[:1000].strip().partition("#")
        return None if file else self._by_id.get(unquote(name)) or self._by_id.get(unquote(name).casefold())

    def note(self, cause: str, node: Node | None = None) -> None:
        concerned = self._notes[cause]
        if node:
            concerned[node] = None

    def note_flattened(self, cause: str, node: Node) -> None:
        self.flattened.add(cause)
        self.note(cause, node)

    def forget_flattened(self) -> None:
        """For a drawing that became a picture, and so lost none of that."""
        for cause in (*self.flattened, SEE_THROUGH):
            self._notes.pop(cause, None)

    def notes(self) -> list[str]:
        return [f"{cause}: {listed(list(nodes))}" if nodes else cause for cause, nodes in self._notes.items()]

    def _measure(self, node: Node, depth: int) -> tuple[int, int]:
        """How many elements and levels it stands for once each <use> is expanded, without expanding any."""
        if depth > MAX_DEPTH:
            raise too_deep(node.line)
        if node not in self._measured:
            self._measured[node] = None
            target = self.linked(node.get("href")) if node.tag == "use" else None
            below = [self._measure(child, depth + 1) for child in ([target] if target else node.children)]
            count, levels = 1 + sum(count for count, _ in below), 1 + max((levels for _, levels in below), default=0)
            if target and count > Cost.ELEMENTS.limit:
                raise LimitError(f"{node}: over the limit of {Cost.ELEMENTS.limit:,} {Cost.ELEMENTS.what}")
            self._measured[node] = count, levels
        measured = self._measured[node]
        if measured is None:
            raise InputError(f"{node} refers to itself through <use>, so it would never end")
        if depth + measured[1] - 1 > MAX_DEPTH:
            raise too_deep(node.line)
        return measured


def _last_editor(head: str, root: Node) -> Literal["inkscape", "illustrator", ""]:
    """Each of the two keeps the other's marks, but writes the start of the file in its own way."""
    illustrator = re.search(r"Adobe ?Illustrator", head, re.I)
    if root.get("inkscape:version"):
        # Inkscape declares `standalone`, and gives each attribute a line. Illustrator does neither.
        inkscape = re.search(r"standalone=.no|<svg\r?\n", head) or not head.lstrip().startswith("<?xml")
        return "illustrator" if illustrator and not inkscape else "inkscape"
    # "Export As" may leave out Illustrator's comment, but names the top layer in a way of its own.
    return "illustrator" if illustrator or root.get("data-name") else ""


@contextmanager
def reading(text: str, source: str) -> Iterator[SvgDocument]:
    """Errors raised inside name the file. Notes become warnings, even then: they may explain the error."""
    with blame(source):
        document = SvgDocument(text)
        try:
            with np.errstate(all="ignore"):  # results are checked; NumPy's remarks on the way would only puzzle
                yield document
        except shapely.errors.GEOSException as error:
            raise InputError(f"a shape is too tangled to work out; simplify it ({error})") from None
        finally:
            for note in document.notes():
                warnings.warn(f"{source}: {note}", InputWarning, stacklevel=3)


@dataclass(frozen=True)
class Page:
    size: Point
    #: From the file's own units to millimetres from the page's top left corner.
    matrix: Matrix
    viewport: Point


def read_page(document: SvgDocument, width: float | None) -> Page:
    if width is not None and (isinstance(width, bool) or not isinstance(width, Real) or not 0 < width <= COORDINATE):
        raise InputError(f"width must be a number of millimetres above 0 and up to {COORDINATE:,}, got {quote(width)}")
    dpi, editor = _resolution(document)
    px = 25.4 / dpi
    with naming(document.root):
        box = view_box(document.root)
        (across, unit), (down, _) = (
            _stated(document.root.get(name), px, root_font(document)) for name in ("width", "height")
        )
    if box and not (across or down):
        if width is None and dpi != 72:  # Illustrator's "responsive" files have no size, but its units are points
            raise InputError(f"the file does not say how large its page is; {_ASK}")
        across, down = box[1][0] * px, box[1][1] * px
    elif box:
        across, down = across or down * box[1][0] / box[1][1], down or across * box[1][1] / box[1][0]
    elif not (across and down):
        raise InputError('the page has no size; give <svg> one, such as width="148mm" height="210mm" and a viewBox')
    factor = 1 if width is None else width / across
    size = across * factor, down * factor
    read_as = f"the page was read as {size[0]:.5g} × {size[1]:.5g} mm"
    if width is not None:
        document.note(f"{read_as}, from the width given")
    elif unit not in MM_PER or not box:
        document.note(f"{read_as}, at {dpi} px to the inch{editor}; if that is wrong, {_ASK}")
    with naming(document.root):
        on_page(np.array([size]))
    if box:
        return Page(size, fitted(document.root, size), box[1])
    return Page(size, scale(px * factor, px * factor), (across / px, down / px))


def _stated(text: str, px: float, font: Font) -> tuple[float, str]:
    """In millimetres, with the unit that it was given in. 0 if it says nothing."""
    if text.strip().lower() in ("", "auto"):
        return 0, ""
    value, unit = measure(text)
    if value < 1e-6:
        raise InputError(f"the page's size must be above 0, got {quote(text)}")
    if unit in ("", "px", "em", "rem", "ex", "ch"):
        return length(text, 0, font) * px, unit
    return value * MM_PER.get(unit, 0), unit


def root_font(document: SvgDocument) -> Font:
    size = font_size(document.styles.declared(document.root).get("font-size", "medium"), DEFAULT_FONT)
    return Font(size, size)


def _resolution(document: SvgDocument) -> tuple[int, str]:
    if document.editor == "illustrator":
        return 72, ", as Illustrator counts"
    version = re.match(r"(\d{1,3})\.(\d{1,3})", document.root.get("inkscape:version"))
    if version and (int(version[1]), int(version[2])) < (0, 92):
        return 90, ", as Inkscape before 0.92 counts"
    return 96, ""


def page_of(document: SvgDocument) -> tuple[Point, Point]:
    """Its top left corner and its size, in the file's own units. A side that is not stated is HUGE."""
    with naming(document.root):
        width, height = (attribute(document.root, name, 0) or HUGE for name in ("width", "height"))
        return view_box(document.root) or ((0, 0), (width, height))
