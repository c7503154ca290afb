"""The one scorer: a sheet and tears in, a verdict for each piece out."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import shapely

from tearsim.errors import InputError, quote
from tearsim.paper.paper import Paper
from tearsim.paper.tear import Tear, TearsLike, as_tears
from tearsim.paper.tearing import SNAP, Torn, tear_apart
from tearsim.paper.units import Geometries, Point
from tearsim.quest.cards import Card
from tearsim.quest.cores import TOLERANCE
from tearsim.quest.result import Piece, Result
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import Sheet
from tearsim.quest.verdict import Face, judge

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
