"""The scored pieces of one round."""

from dataclasses import dataclass, replace
from typing import Any, Self

import shapely

from tearsim.paper.paper import Paper
from tearsim.paper.tear import Tear
from tearsim.paper.units import Point
from tearsim.quest.cards import Card
from tearsim.quest.notebook import Drawable
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import Sheet
from tearsim.quest.verdict import Attempt, Face, Reason, Verdict
from tearsim.quest.words import counted, explain


@dataclass(frozen=True, eq=False, repr=False)
class Piece:
    """A torn piece, what it carries and what it scores."""

    paper: Paper
    front: Face
    back: Face
    corners: int
    verdict: Verdict
    _cards: tuple[Card, ...]
    _neck: float

    def __repr__(self) -> str:
        return f"<Piece of {self.area:.0f} mm², {counted(self.points, 'point')}: {self.message}>"

    @property
    def geometry(self) -> shapely.Polygon:
        return self.paper.shape

    @property
    def area(self) -> float:
        return self.paper.shape.area

    @property
    def reason(self) -> Reason | None:
        return self.verdict.reason

    @property
    def completed(self) -> Attempt | None:
        """The quest that it scores for, with the treasure and curses that count."""
        return None if self.verdict.reason else self.verdict.attempt

    @property
    def points(self) -> int:
        return done.points if (done := self.completed) else 0

    @property
    def card(self) -> str | None:
        return done.card.id if (done := self.completed) else None

    @property
    def quest(self) -> int | None:
        return done.number if (done := self.completed) else None

    @property
    def message(self) -> str:
        return explain(self.verdict, self.front, self.back, self._cards, self._neck)

    def inside_point(self) -> Point:
        """A point that picks this piece, as `keep` does in a game record."""
        spot = self.geometry.representative_point()
        rounded = round(spot.x, 2), round(spot.y, 2)
        return rounded if self.geometry.contains(shapely.Point(rounded)) else (spot.x, spot.y)

    def to_dict(self) -> dict[str, Any]:
        rings = shapely.get_rings(shapely.orient_polygons(self.geometry))
        return {
            "area": round(self.area, 4),
            "corners": self.corners,
            "front": _ids(self.front),
            "back": _ids(self.back),
            "card": self.card,
            "quest": self.quest,
            "points": self.points,
            "reason": self.reason,
            "message": self.message,
            "geometry": {"type": "Polygon", "coordinates": [shapely.get_coordinates(ring).tolist() for ring in rings]},
        }


def _ids(face: Face) -> dict[str, list[str]]:
    return {"whole": [icon.id for icon in face.whole], "partial": [icon.id for icon in face.partial]}


@dataclass(frozen=True, eq=False, repr=False)
class Result(Drawable):
    """Every piece of a torn sheet, largest first."""

    sheet: Sheet
    tears: tuple[Tear, ...]
    cards: tuple[Card, ...]
    settings: Settings
    pieces: tuple[Piece, ...]

    def __repr__(self) -> str:
        return f"<Result: {counted(self.total, 'point')} from {counted(len(self.pieces), 'piece')}>"

    @property
    def total(self) -> int:
        return sum(piece.points for piece in self.pieces)

    @property
    def kept(self) -> Piece | None:
        return next((piece for piece in self.pieces if piece.reason == "kept"), None)

    def keeping(self, kept: Piece) -> Self:
        """The same result with one piece held back for the next round (rule G6)."""
        held = replace(kept, verdict=Verdict("kept", kept.completed))
        return replace(self, pieces=tuple(held if piece is kept else piece for piece in self.pieces))

    def to_dict(self) -> dict[str, Any]:
        return {"total": self.total, "pieces": [piece.to_dict() for piece in self.pieces]}
