"""The one scorer: a sheet and tears in, a result with a verdict for each piece out."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import shapely

from tearsim.display import Drawable
from tearsim.errors import InputError, quote
from tearsim.paper.paper import Paper
from tearsim.paper.tear import Tear, TearsLike, as_tears
from tearsim.paper.tearing import SNAP, Torn, tear_apart
from tearsim.paper.units import Geometries, Point
from tearsim.quest.cards import Card
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import TOLERANCE, Sheet
from tearsim.quest.verdict import Attempt, Face, Reason, Verdict, judge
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


_BLANK = Face()


def score(
    sheet: Sheet,
    tears: TearsLike,
    cards: Iterable[Card],
    *,
    snap: float = SNAP,
    tolerance: float = TOLERANCE,
    neck: float = 0,
) -> Result:
    """Tear a fresh sheet and score every piece against the cards in play.

    `snap` is how far a tear may stop short and still connect, `tolerance` how deep it may nick an icon, and
    `neck` the narrowest paper that holds a piece together, all in millimetres.
    """
    settings = Settings(snap=snap, tolerance=tolerance, neck=neck)
    return score_paper(as_sheet(sheet), sheet.paper, as_tears(tears), as_cards(cards), settings)


def as_sheet(sheet: object) -> Sheet:
    if not isinstance(sheet, Sheet):
        raise InputError(f"expected a sheet from load_sheet, got {quote(sheet)}")
    return sheet


def as_cards(cards: object) -> tuple[Card, ...]:
    given = tuple(cards) if isinstance(cards, Iterable) else (cards,)
    if not all(isinstance(card, Card) for card in given):
        raise InputError(f"expected a list of cards, such as [deck['skeleton']], got {quote(cards)}")
    return given


def score_paper(
    sheet: Sheet, paper: Paper | None, tears: tuple[Tear, ...], cards: tuple[Card, ...], settings: Settings
) -> Result:
    """Score a round on what is left of the sheet. None is a player with no paper."""
    if paper is None:
        return Result(sheet, tears, cards, settings, ())
    torn = tear_apart(paper, sheet.front_lines(tears), snap=settings.snap)
    return Result(sheet, tears, cards, settings, _pieces(sheet, torn, cards, settings))


def _pieces(sheet: Sheet, torn: Torn, cards: tuple[Card, ...], settings: Settings) -> tuple[Piece, ...]:
    shapes = np.array([paper.shape for paper in torn.pieces], dtype=object)
    whole, partial = sheet.cores(settings.tolerance).carried(shapes, torn.lines)
    corners_of = corners_held(sheet, shapes)
    pieces = []
    for n, paper in enumerate(torn.pieces):
        front, back = faces_of(sheet, whole.get(n, []), partial.get(n, []))
        corners = corners_of.get(n, [])
        verdict = judge(paper, front, back, corners, sheet=sheet, cards=cards, neck=settings.neck)
        pieces.append(Piece(paper, front, back, len(corners), verdict, cards, settings.neck))
    return tuple(pieces)


def faces_of(sheet: Sheet, whole: list[int], partial: list[int]) -> tuple[Face, Face]:
    if not whole and not partial:
        return _BLANK, _BLANK
    wholes, partials = (tuple(map(sheet.icons.__getitem__, numbers)) for numbers in (whole, partial))
    w, p = bisect_left(whole, len(sheet.front)), bisect_left(partial, len(sheet.front))
    return Face(wholes[:w], partials[:p]), Face(wholes[w:], partials[p:])


def corners_held(sheet: Sheet, shapes: Geometries) -> dict[int, list[Point]]:
    held = defaultdict(list)
    for piece, corner in shapely.STRtree(sheet.corner_patches).query(shapes, predicate="contains").T.tolist():
        held[piece].append(sheet.corners[corner])
    return held
