"""`drawing_page`: a page of labelled boxes, which `create` reads back from a photograph."""

from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from tearsim.draw import palette
from tearsim.draw.print.printer import MARGIN, Printer
from tearsim.files.text import PathLike
from tearsim.formats.drawing_page.layout import CODE_MARGIN, CODE_SIZE, LABEL, DrawingBox, PageLayout
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.formats.wording import Wording, Words
from tearsim.language import _, current_language
from tearsim.quest.icons import brightness
from tearsim.quest.names import Names, capitalised

if TYPE_CHECKING:
    from tearsim.draw.pen import Pen

#: Lines and labels are grey, so that any crayon or pen that crosses them can be told from them.
_GREY = "#8f8f8f"
#: The built-in kind that shows a child who can't read what each box is for.
_HINTS = {"weapon": "sword", "monster": "slime", "boss": "dragon", "treasure": "coin", "curse": "curse"}


def drawing_page(
    path: PathLike | BytesIO, *, page: str | None = None, language: str | None = None, words: Words | None = None
) -> list[dict[str, Any]]:
    """Write a PDF with boxes to draw weapons, monsters, a boss, treasure and a curse in.

    `page` is "a4" or "letter", by default the locale's. `words` renames categories, as in `{"weapon": "tool"}`.
    Returns the boxes, each with its `category`, its `value`, and its `box`: left, top, right and bottom in mm.
    """
    # Late: matplotlib is slow to import.
    from tearsim.draw.lettering import lettered_in
    from tearsim.draw.print.pages import Section, new_page, write_pdf

    printer, wording = Printer.checked(page, "long", (0, 0), MARGIN), Wording.checked(language, words=words)
    with lettered_in(wording.language):
        layout = PageLayout(printer.page, current_language())

        def draw() -> list[Section]:
            figure, pen = new_page(printer)
            _paint(
                pen.at(-layout.size[0] / 2, -layout.size[1] / 2), layout, Names(layout.language, wording.category_words)
            )
            return [Section("the drawing page", (figure,))]

        write_pdf(path, draw, printer, title=_("Draw your own game"), one_sided=True)
    return [box.to_dict() for box in layout.boxes]


def _paint(pen: "Pen", layout: PageLayout, names: Names) -> None:
    width, height = layout.size
    room = width - 2 * (CODE_MARGIN + CODE_SIZE + 6)
    for corner in range(4):
        pen.at(*layout.code_box(corner)[:2]).fill(_code(layout.code(corner)), palette.BLACK)
    pen.at(width / 2, CODE_MARGIN + 4).block(_("Draw your own game"), 9, box=(room, 12), style="title")
    drawing = _("Draw one big thing in each box, and colour it in. Boxes may stay empty.")
    pen.at(width / 2, CODE_MARGIN + 14).block(drawing, 3.4, box=(room, 8))
    reading = _("Photograph the whole page, with all four corner squares. Several pages can make one game.")
    pen.at(width / 2, height - CODE_MARGIN - CODE_SIZE / 2).block(reading, 3.4, box=(0.85 * room, 14))
    for box in layout.boxes:
        left, top, right, bottom = box.line
        pen.outline(shapely.box(left, top, right, bottom), _GREY, 0.3)
        _paint_label(pen.at(left, top), box, names)


def _paint_label(pen: "Pen", box: DrawingBox, names: Names) -> None:
    from tearsim.draw.pen import area_path
    from tearsim.draw.theme import tinted

    left, top, right, bottom = LABEL
    size, middle = bottom - top, (top + bottom) / 2
    art = built_in_kinds()[_HINTS[box.category]].painted
    pen.at(left + size / 2, middle, size).paint(
        (area_path(area), tinted(_GREY, 1 - brightness(fill) ** 0.7)) for area, fill in art
    )
    value = f" {'−' if box.category == 'curse' else '+'}{box.value}" if box.value else ""
    label = capitalised(names.category(box.category)) + value
    pen.text(left + size + 1.2, middle - 0.2, label, 4, _GREY, style="title", width=right - left - size - 1.2)


def _code(text: str) -> shapely.Geometry:
    import segno

    rows, columns = np.nonzero(matrix := np.array(segno.make_qr(text, error="q").matrix))
    modules = shapely.union_all(shapely.box(columns, rows, columns + 1, rows + 1))
    return shapely.transform(modules, lambda points: points * CODE_SIZE / len(matrix))
