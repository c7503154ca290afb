"""Where everything is on a drawing page, in millimetres from its top left corner.

People keep printed pages, so this layout must not change. A new one needs a new number in the corner codes.
"""

import re
from dataclasses import dataclass
from typing import Any, Self

from tearsim.quest.icons import Category
from tearsim.quest.pictures import Box

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
#: A corner code's side, and its distance from the paper's edges.
CODE_SIZE, CODE_MARGIN = 18, 9
#: A box's line runs this far outside the space to draw in.
LINE_GAP = 1.5
#: A label's left, top, right and bottom, from the top left corner of its box's line.
LABEL = (0, -5.8, 38, -1.4)

_CONTENTS: tuple[tuple[tuple[Category, int | None], ...], ...] = (
    (("weapon", None), ("weapon", None), ("boss", None)),
    (("monster", None), ("monster", None), ("monster", None)),
    (("treasure", 1), ("treasure", 2), ("curse", 1)),
)
_LEFT, _TOP, _BOTTOM = 12, 40, 35
_ACROSS, _DOWN = 8, 13  # between two boxes' lines
_CODE = re.compile(r"TS1-([0-3])-(A4|LETTER)-([A-Z0-9-]{2,12})")


@dataclass(frozen=True)
class DrawingBox:
    category: Category
    #: What a treasure earns or a curse costs.
    value: int | None
    line: Box

    def to_dict(self) -> dict[str, Any]:
        left, top, right, bottom = self.line
        space = left + LINE_GAP, top + LINE_GAP, right - LINE_GAP, bottom - LINE_GAP
        return {"category": self.category, "value": self.value, "box": [round(edge, 2) for edge in space]}


@dataclass(frozen=True)
class PageLayout:
    paper: str
    language: str

    @classmethod
    def from_code(cls, text: str) -> tuple[Self, int] | None:
        """The page that a QR code is on, and the number of its corner."""
        found = _CODE.fullmatch(text)
        return (cls(found[2].lower(), found[3].lower()), int(found[1])) if found else None

    def code(self, corner: int) -> str:
        """In capitals, which fit the smallest QR code."""
        return f"TS1-{corner}-{self.paper}-{self.language}".upper()

    @property
    def size(self) -> tuple[float, float]:
        return PAPERS[self.paper]

    def code_box(self, corner: int) -> Box:
        """Corners count clockwise from the top left."""
        width, height = (length - CODE_MARGIN - CODE_SIZE for length in self.size)
        left, top = width if corner in (1, 2) else CODE_MARGIN, height if corner > 1 else CODE_MARGIN
        return left, top, left + CODE_SIZE, top + CODE_SIZE

    @property
    def boxes(self) -> list[DrawingBox]:
        """In reading order."""
        across, down = (self.size[0] - 2 * _LEFT + _ACROSS) / 3, (self.size[1] - _TOP - _BOTTOM + _DOWN) / 3
        boxes = []
        for row, contents in enumerate(_CONTENTS):
            for column, (category, value) in enumerate(contents):
                left, top = _LEFT + column * across, _TOP + row * down
                boxes.append(DrawingBox(category, value, (left, top, left + across - _ACROSS, top + down - _DOWN)))
        return boxes
