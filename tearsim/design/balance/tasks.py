"""What the batch tasks of `balance` and `tune` share: their options, their progress, and scoring pieces as JSON."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypedDict

from tearsim.errors import InputError, as_count
from tearsim.paper.wobble import HANDS, as_hand
from tearsim.play.batch import Batch
from tearsim.quest.scoring import Result
from tearsim.quest.settings import as_amount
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
