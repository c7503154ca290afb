"""Each picture beside the icon that was cut out of it."""

import math
from collections.abc import Sequence

from tearsim.draw import palette
from tearsim.draw.faces import paint_specimen
from tearsim.draw.pen import Pen, rounded_box
from tearsim.draw.saving import own_style, save_figure
from tearsim.files.text import PathLike
from tearsim.formats.materials import Cut
from tearsim.formats.pictures.coding import preview
from tearsim.quest.icons import Icon

# In points.
_SIDE, _GAP, _CAPTION = 110, 10, 58
_WIDTH, _HEIGHT = 2 * _SIDE + 4 * _GAP, _SIDE + _CAPTION + 2 * _GAP
_PIXELS = 300


def save_cutouts(cuts: Sequence[Cut], path: PathLike) -> None:
    columns = max(1, math.ceil(math.sqrt(0.8 * len(cuts))))
    with own_style():
        pen = Pen.on_new_figure(palette.LIGHT)
        for number, cut in enumerate(cuts):
            row, column = divmod(number, columns)
            _paint(pen.at(_GAP + column * _WIDTH, _GAP + row * _HEIGHT), cut)
        save_figure(pen.finish(_GAP + columns * _WIDTH, _GAP + math.ceil(len(cuts) / columns) * _HEIGHT), path)


def _paint(pen: Pen, one: Cut) -> None:
    kind, width = one.cut.kind, _WIDTH - _GAP
    frame = rounded_box(0, 0, width, _HEIGHT - _GAP, 6)
    pen.fill(frame, palette.LIGHT.panel)
    if one.cut.doubtful:
        pen.outline(frame, palette.RED, 2)
    original = preview(one.original().image(), _PIXELS)
    pen.at(_GAP, _GAP).fitted(original.box, _SIDE, _SIDE).picture(original)
    pen.fill(rounded_box(2 * _GAP + _SIDE, _GAP, _SIDE, _SIDE, 4), palette.SHEET["front"])
    middle = pen.at(2 * _GAP + 1.5 * _SIDE, _GAP + _SIDE / 2, 0.88 * _SIDE)
    paint_specimen(middle, Icon(kind.name, kind, at=(0, 0), size=1))
    pen.text(_GAP, _SIDE + 2.2 * _GAP, kind.name, 11, style="bold", width=0.7 * width)
    pen.text(width - _GAP, _SIDE + 2.2 * _GAP, kind.category, 9, palette.FADED_INK, align="right")
    colour = palette.RED if one.cut.doubtful else palette.FADED_INK
    pen.paragraph(
        _GAP, _SIDE + 3 * _GAP, " ".join(one.cut.notes) or one.source, 7, colour, width=width - 2 * _GAP, most=3
    )
