"""What the batch tasks of `balance` and `tune` share: their options, and sheets, cards and pieces as JSON."""

import json
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self, TypedDict

from tearsim.errors import InputError, as_count
from tearsim.formats.deck_json import deck_to_dict
from tearsim.formats.loading import load_deck, load_sheet
from tearsim.formats.sheet_json import sheet_to_dict
from tearsim.paper.wobble import HANDS, as_hand
from tearsim.play.batch import Batch
from tearsim.quest.cards import Card, Deck
from tearsim.quest.scoring import Result
from tearsim.quest.settings import as_amount
from tearsim.quest.sheet import Sheet
from tearsim.solver.limits import LENGTH

EFFORT = 1.0
HAND = "average"
_OFF_THE_RIM = 0.01  # mm

Progress = Callable[[float, str], None]


def as_positive(name: str, value: float) -> float:
    if not (amount := as_amount(name, value)):
        raise InputError(f"{name} must be more than 0")
    return amount


@dataclass(frozen=True)
class Method:
    """How a game is played and solved."""

    effort: float = EFFORT
    seed: int = 0
    length: float = LENGTH
    #: The hand that stands for most players.
    hand: str = HAND

    @classmethod
    def checked(cls, effort: float, seed: int, length: float, hand: str) -> Self:
        return cls(
            as_positive("effort", effort), as_count("seed", seed), as_positive("length", length), as_hand(hand).name
        )

    @property
    def hands(self) -> list[str]:
        """The usual hand and the two that are most like it, steadiest first."""
        nearest = sorted(HANDS, key=lambda name: abs(HANDS[name].sigma - HANDS[self.hand].sigma))[:3]
        return [name for name in HANDS if name in nearest]


class ScoredPiece(TypedDict):
    card: str
    quest: int
    points: int
    front: list[str]
    #: The treasure and curses that count.
    back: list[str]
    #: Its share of the round's tearing, in millimetres.
    length: float


def scored_pieces(result: Result, points: Sequence[int]) -> list[ScoredPiece]:
    """The pieces that have `points`. The round's tearing is shared out by the length of their torn edges."""
    won = [(p, done, value) for p, value in zip(result.pieces, points, strict=True) if value and (done := p.completed)]
    inside = (result.paper or result.sheet.paper).shape.buffer(-_OFF_THE_RIM, quad_segs=1)
    torn = [(piece.geometry.boundary & inside).length for piece, _, _ in won]
    scale = sum(tear.length for tear in result.tears) / max(sum(torn), 1)
    return [
        ScoredPiece(
            card=done.card.id,
            quest=done.number,
            points=value,
            front=[icon.id for icon in piece.front.whole],
            back=[icon.id for icon in (*done.treasure, *done.curses)],
            length=round(max(1, scale * edge), 1),
        )
        for (piece, done, value), edge in zip(won, torn, strict=True)
    ]


def run_part(batch: Batch, tasks: Sequence[str], what: str, progress: Progress) -> list[Any]:
    def report(done: int, reused: int) -> None:
        earlier = f" ({reused} from an earlier run)" if reused else ""
        progress(done / max(1, len(tasks)), f"{done} of {len(tasks)} {what}{earlier}")

    return batch.results(tasks, report)


def part_of(progress: Progress, start: float, stop: float) -> Progress:
    """Progress for one step of the work, which fills the bar from `start` to `stop`."""
    return lambda fraction, remark: progress(start + (stop - start) * fraction, remark)


def sheet_text(sheet: Sheet) -> str:
    """For a task: only what decides scores, so that a new name, deck or background costs no new work."""
    bare = Sheet("", sheet.outline, sheet.front, sheet.back, listed_corners=sheet.listed_corners)
    data = sheet_to_dict(bare, embed_art=True)
    for entry in (*data.get("kinds", {}).values(), *data["front"], *data["back"]):
        entry.pop("picture", None)
    return json.dumps(data)


def read_sheet_text(text: str) -> Sheet:
    return _read_once(text, threading.get_ident())


@lru_cache(maxsize=8)
def _read_once(text: str, _thread: int) -> Sheet:
    """Tasks on one sheet share what it has worked out, but a cluster's threads don't share geometry."""
    return load_sheet(json.loads(text))


def cards_text(cards: Iterable[Card]) -> str:
    return json.dumps(deck_to_dict(Deck(tuple(cards))))


def read_cards_text(text: str) -> Deck:
    return load_deck(json.loads(text))
