"""The settings under which tears are made and scored."""

from dataclasses import dataclass
from numbers import Real

from tearsim.errors import InputError, quote
from tearsim.paper.limits import COORDINATE
from tearsim.paper.tearing import SNAP
from tearsim.quest.cores import TOLERANCE


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`snap`, `tolerance` and `neck` decide scores. The others say what a table allowed while players tore."""

    snap: float = SNAP
    tolerance: float = TOLERANCE
    neck: float = 0
    #: The length of a round; None is untimed.
    minutes: float | None = None
    #: Whether each tear had to start at an edge or an earlier tear.
    from_edge: bool = False
    #: The millimetres of tearing allowed in a round; None is no limit.
    meter: float | None = None

    def __post_init__(self) -> None:
        for name in ("snap", "tolerance", "neck", "minutes", "meter"):
            if (value := getattr(self, name)) is not None or name not in ("minutes", "meter"):
                object.__setattr__(self, name, as_amount(name, value))
        object.__setattr__(self, "from_edge", bool(self.from_edge))


def as_amount(name: str, value: object, *, most: float = COORDINATE) -> float:
    """An option that is a length, a time or the like: a finite number that is not negative."""
    if isinstance(value, bool) or not isinstance(value, Real) or not (value <= most and not value < 0):
        raise InputError(f"{name} must be a number from 0 to {most:,g}, not {quote(value)}")
    return float(value)
