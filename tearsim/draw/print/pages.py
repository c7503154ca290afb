"""Blank pages, printer's marks, and the order in which the printer needs the pages."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject, RectangleObject, TextStringObject

from tearsim.draw import palette
from tearsim.draw.lettering import one_note_on_letters, printable
from tearsim.draw.pen import POINTS_PER_INCH, Pen, line_path
from tearsim.draw.print.printer import Printer
from tearsim.draw.saving import own_style
from tearsim.files.text import PathLike, output_format, write_whole
from tearsim.language import current_language
from tearsim.paper.units import Point, Side
from tearsim.quest.icons import Area, areas_only

HAIRLINE = 0.12
RULER = 100
RULER_DEPTH = 5
#: The width that text takes on either paper.
COLUMN = 176
_POINTS_PER_MM = POINTS_PER_INCH / 25.4
_CROP_MARK = 7


def new_page(printer: Printer, side: Side = "front", size: Point | None = None) -> tuple[Figure, Pen]:
    """The pen is in millimetres from the middle of the page; on a back, that middle is moved by the offset.

    `size` is that of the trimmed page, if it is not the printer's paper.
    """
    corner = Pen.on_new_figure(palette.WHITE).at(0, 0, _POINTS_PER_MM)
    width, height = (length + 2 * (printer.bleed or 0) for length in size or printer.size)
    middle = corner.at(width / 2, height / 2)
    return corner.finish(width, height), middle.at(*printer.offset) if side == "back" else middle


def crop_marks(pen: Pen, across: Sequence[float], down: Sequence[float], *, gap: float) -> None:
    """Marks in line with each cut, which lie at these x and y, starting `gap` outside the outermost."""
    near_x, near_y = np.array([min(across) - gap, max(across) + gap]), np.array([min(down) - gap, max(down) + gap])
    outwards = np.array([-_CROP_MARK, _CROP_MARK])
    marks = [[(x, y), (x, far)] for x in across for y, far in zip(near_y, near_y + outwards, strict=True)]
    marks += [[(x, y), (far, y)] for y in down for x, far in zip(near_x, near_x + outwards, strict=True)]
    pen.stroke(line_path(shapely.MultiLineString(marks)), palette.BLACK, 2 * HAIRLINE)


def ruler(pen: Pen) -> None:
    """Centred on the pen's origin, along its x axis, with ticks and numbers on the side of positive y."""
    start = pen.at(-RULER / 2, 0)
    ticks = [[(mm, 0), (mm, 1.1 + 0.6 * (mm % 5 == 0) + 0.7 * (mm % 10 == 0))] for mm in range(RULER + 1)]
    start.stroke(line_path(shapely.MultiLineString([[(0, 0), (RULER, 0)], *ticks])), palette.BLACK, HAIRLINE)
    for mm in range(0, RULER + 1, 10):
        start.text(mm, RULER_DEPTH - 0.9, str(mm // 10), 2.1, align="center")
    start.text(RULER + 3.5, RULER_DEPTH - 0.9, "cm", 2.1, align="center")


@dataclass(frozen=True)
class Grid:
    """Cells that share their edges, so that one cut serves two, centred on the page."""

    columns: int
    rows: int
    cell: Point

    @property
    def half(self) -> Point:
        return self.columns * self.cell[0] / 2, self.rows * self.cell[1] / 2

    def middles(self) -> list[Point]:
        """In reading order."""
        across, down = self.cuts()
        return [(x + self.cell[0] / 2, y + self.cell[1] / 2) for y in down[:-1] for x in across[:-1]]

    def cuts(self) -> tuple[list[float], list[float]]:
        """The x of each upright cut, and the y of each level one."""
        across = [n * self.cell[0] - self.half[0] for n in range(self.columns + 1)]
        return across, [n * self.cell[1] - self.half[1] for n in range(self.rows + 1)]

    def areas(self, middles: Sequence[Point], bleed: float) -> list[Area]:
        """Where each of these cells may be painted: up to `bleed` past its edge, but not on another of them."""
        x, y = np.transpose(middles)
        width, height = self.cell
        cells = np.asarray(shapely.box(x - width / 2, y - height / 2, x + width / 2, y + height / 2))
        grown = shapely.buffer(cells, bleed, join_style="mitre")
        # The bleed beside a cell is its own, and only a corner's is left to whichever is painted last.
        arms = [
            shapely.box(x - width / 2 - dx, y - height / 2 - dy, x + width / 2 + dx, y + height / 2 + dy)
            for dx, dy in ((bleed, 0), (0, bleed))
        ]
        taken = shapely.union_all(np.concatenate(arms))
        others = shapely.union_all(cells)
        return [
            areas_only(area)
            for area in shapely.union(cells, shapely.union(shapely.union(*arms) - others, grown - taken))
        ]


Pages = list[Figure | None]  # None is a blank page


@dataclass(frozen=True)
class Section:
    name: str
    fronts: tuple[Figure, ...]
    #: One for each front, or none.
    backs: tuple[Figure | None, ...] = ()
    copies: int = 1
    #: Whether the backs are worth a second pass through a one-sided printer.
    needs_backs: bool = True

    def fed_twice(self) -> bool:
        return bool(self.backs) and self.needs_backs

    def pages(self, *, one_sided: bool) -> Pages:
        if one_sided:
            return [*self.fronts * self.copies, *self.backs * self.copies * self.fed_twice()]
        backs = self.backs or (None,) * len(self.fronts)
        return [page for leaf in zip(self.fronts, backs, strict=True) for page in leaf] * self.copies


def write_pdf(
    path: PathLike | io.BytesIO,
    draw: Callable[[], Sequence[Section]],
    printer: Printer,
    *,
    title: str,
    one_sided: bool,
    author: str = "",
) -> tuple[str, ...]:
    """Write the sections that `draw` makes. Returns the steps for printing them."""
    if not isinstance(path, io.BytesIO):
        output_format(path, ("pdf",))
    with own_style(), one_note_on_letters():
        sections = draw()
        pdf = _bind(sections, printer, title, author, one_sided=one_sided)
    if isinstance(path, io.BytesIO):
        path.write(pdf)
    else:
        write_whole(path, pdf)
    return _steps(sections, printer, one_sided=one_sided)


def _bind(sections: Sequence[Section], printer: Printer, title: str, author: str, *, one_sided: bool) -> bytes:
    """Each figure is drawn once, so copies add next to nothing to the file."""
    pages = [page for section in sections for page in section.pages(one_sided=one_sided)]
    figures, buffer = [figure for figure in dict.fromkeys(pages) if figure], io.BytesIO()
    with PdfPages(buffer) as document:
        for figure in figures:
            document.savefig(figure)
    drawn, writer = dict(zip(figures, PdfReader(buffer).pages, strict=True)), PdfWriter()
    for page in pages:
        if page:
            writer.add_page(drawn[page])
        else:
            writer.add_blank_page()
    if printer.bleed is not None:
        inset = printer.bleed * _POINTS_PER_MM
        for leaf in writer.pages:
            leaf.bleedbox = whole = leaf.mediabox
            leaf.trimbox = RectangleObject((inset, inset, whole.right - inset, whole.top - inset))
    writer.add_metadata({"/Title": printable(title), "/Author": printable(author), "/Creator": "tearsim"})
    writer.root_object[NameObject("/Lang")] = TextStringObject(current_language())
    # Viewers that heed these open their print dialogue with the right settings.
    duplex = "/Simplex" if one_sided else f"/DuplexFlip{printer.flip.title()}Edge"
    wishes = {"/PrintScaling": "/None", "/Duplex": duplex}
    writer.create_viewer_preferences().update({NameObject(key): NameObject(wish) for key, wish in wishes.items()})
    bound = io.BytesIO()
    writer.write(bound)
    return bound.getvalue()


def _steps(sections: Sequence[Section], printer: Printer, *, one_sided: bool) -> tuple[str, ...]:
    sides = "on one side" if one_sided else f"on both sides, flipping on the {printer.flip} edge"
    lines = [f'Print on {printer.paper_name} at 100% ("actual size", not "fit to page"), {sides}.']
    if printer.bleed is not None:
        lines = [
            f"For a print shop: each front is followed by its back, head to head, with {printer.bleed:g} mm of bleed."
        ]
    first = 1
    for section in sections:
        count = len(section.pages(one_sided=one_sided))
        if one_sided and section.fed_twice():
            end = "same" if printer.flip == "long" else "other"
            lines += [
                f"{_span(first, count // 2)}: the front of {section.name}. Print this first, and let it dry.",
                f"Put that paper back in the tray with its blank side to be printed and the {end} end going in first.",
                f"{_span(first + count // 2, count // 2)}: the back of {section.name}.",
            ]
        else:
            lines.append(f"{_span(first, count)}: {section.name}.")
        first += count
    return tuple(lines)


def _span(first: int, count: int) -> str:
    return f"Page {first}" if count == 1 else f"Pages {first}-{first + count - 1}"
