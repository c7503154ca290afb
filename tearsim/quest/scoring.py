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
from tearsim.paper.tear import Tear, TearsLike, as_points, as_tears
from tearsim.paper.tearing import SNAP, Torn, tear_apart
from tearsim.paper.units import Geometries, Point
from tearsim.quest.cards import Card
from tearsim.quest.grammar import counted
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import TOLERANCE, Sheet
from tearsim.quest.verdict import Attempt, Face, Reason, Verdict, judge
from tearsim.quest.words import Explanation, explain

FlatRow = dict[str, str | int | float | bool | None]

_BLANK = Face()
_IN_REGISTER = (0, 0)


@dataclass(frozen=True, eq=False, repr=False)
class Piece(Drawable):
    """A torn piece, what it carries and what it scores. It can be torn again, in place of a sheet."""

    paper: Paper
    front: Face
    back: Face
    corners: int
    verdict: Verdict
    sheet: Sheet
    cards: tuple[Card, ...]
    settings: Settings
    #: Its share of the paper that was torn if it is the largest piece that scores nothing; otherwise 0.
    _leftover: float = 0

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
    def explanation(self) -> Explanation:
        return explain(self.verdict, self.front, self.back, self.cards, self.sheet.names, leftover=self._leftover)

    @property
    def message(self) -> str:
        return self.explanation.message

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
    #: What was torn: the fresh sheet's paper or a kept piece's. None for a player who had none left.
    paper: Paper | None = None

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

    def rows(self) -> list[FlatRow]:
        """A flat row for each piece, for pandas or CSV."""
        return [{"piece": number} | _row(piece) for number, piece in enumerate(self.pieces, 1)]


def _row(piece: Piece) -> FlatRow:
    done = piece.completed
    faces = {"front": piece.front, "back": piece.back}
    return {
        "area": round(piece.area, 4),
        "corners": piece.corners,
        "card": piece.card,
        "quest": done.number + 1 if done else None,
        "points": piece.points,
        "treasure_points": done.worth(done.treasure) if done else 0,
        "curse_points": done.worth(done.curses) if done else 0,
        "reason": piece.reason,
        **{f"{side}_{state}": ", ".join(ids) for side, face in faces.items() for state, ids in _ids(face).items()},
        "message": piece.message,
    }


def score(
    sheet: Sheet | Piece,
    tears: TearsLike,
    cards: Iterable[Card],
    *,
    snap: float = SNAP,
    tolerance: float = TOLERANCE,
    neck: float = 0,
    back_offset: Point = _IN_REGISTER,
) -> Result:
    """Tear a sheet, or a piece of an earlier result, and score every piece against the cards in play.

    `snap` is how far a tear may stop short and still connect, `tolerance` how deep it may nick an icon, and
    `neck` the narrowest paper that holds a piece together. `back_offset` is how far right and down the back was
    misprinted, as seen on the back. All are in millimetres.
    """
    settings = Settings(snap=snap, tolerance=tolerance, neck=neck)
    printed, paper = as_paper(sheet)
    return score_paper(misprinted(printed, back_offset), paper, as_tears(tears), as_cards(cards), settings)


def as_paper(subject: object) -> tuple[Sheet, Paper]:
    """The printed sheet and what there is of it to tear, from a sheet or a piece."""
    if isinstance(subject, Piece):
        return subject.sheet, subject.paper
    if not isinstance(subject, Sheet):
        raise InputError(f"expected a sheet from load_sheet, or a piece of a result, got {quote(subject)}")
    return subject, subject.paper


def misprinted(sheet: Sheet, back_offset: Point) -> Sheet:
    """The sheet with its back's icons moved right and down, as seen on the back."""
    if back_offset is _IN_REGISTER:
        return sheet
    try:
        right, down = as_points([back_offset])[0].tolist()
    except InputError:
        raise InputError(f"back_offset must be two numbers, right and down in mm, not {quote(back_offset)}") from None
    if not right and not down:
        return sheet
    return replace(sheet, back=tuple(icon.moved(right, down) for icon in sheet.back))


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
    return Result(sheet, tears, cards, settings, _pieces(sheet, torn, cards, settings), paper)


def _pieces(sheet: Sheet, torn: Torn, cards: tuple[Card, ...], settings: Settings) -> tuple[Piece, ...]:
    shapes = np.array([paper.shape for paper in torn.pieces], dtype=object)
    whole, partial = sheet.cores(settings.tolerance).carried(shapes, torn)
    corners_of = corners_held(sheet, shapes)
    pieces, has_rest = [], False
    for n, paper in enumerate(torn.pieces):
        front, back = faces_of(sheet, whole.get(n, []), partial.get(n, []))
        corners = corners_of.get(n, [])
        verdict = judge(paper, front, back, corners, sheet=sheet, cards=cards, neck=settings.neck)
        leftover = paper.shape.area / shapely.area(shapes).sum() if verdict.reason and not has_rest else 0
        pieces.append(Piece(paper, front, back, len(corners), verdict, sheet, cards, settings, leftover))
        has_rest = has_rest or bool(verdict.reason)
    return tuple(pieces)


def faces_of(sheet: Sheet, whole: list[int], partial: list[int]) -> tuple[Face, Face]:
    if not whole and not partial:
        return _BLANK, _BLANK
    icons, fronts = sheet.icons, len(sheet.front)
    wholes, partials = tuple([icons[n] for n in whole]), tuple([icons[n] for n in partial])
    w, p = bisect_left(whole, fronts), bisect_left(partial, fronts)
    return Face(wholes[:w], partials[:p]), Face(wholes[w:], partials[p:])


def corners_held(sheet: Sheet, shapes: Geometries) -> dict[int, list[Point]]:
    held = defaultdict(list)
    for piece, corner in shapely.STRtree(sheet.corner_patches).query(shapes, predicate="contains").T.tolist():
        held[piece].append(sheet.corners[corner])
    return held
