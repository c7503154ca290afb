"""The two things that the published rules leave open: what a set is worth, and how far a throw strays."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Annotated, Any

from pydantic import Field

from tearsim.addons.apart.cards import Cards
from tearsim.addons.checks import several, whole_number
from tearsim.errors import InputError, quote
from tearsim.files.models import Document, Model, Whole, read_document
from tearsim.files.text import PathLike, read_text

MAX_POINTS = 1_000_000
MAX_SCATTER = 10_000
_SIZES = 25  # sets of 2 to 26 cards


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The score table and the scatter. The defaults are house numbers."""

    #: For a set of 2 cards, of 3, and so on.
    points: tuple[int, ...] = (2, 4, 6, 10, 14, 20, 26)
    #: For each card beyond the end of that table.
    each_further: int = 8
    #: The standard deviation of a throw along each axis, in mm.
    scatter: float = 60.0

    def __post_init__(self) -> None:
        points = tuple(whole_number(each, "a set's points", 0, MAX_POINTS) for each in several(self.points, "points"))
        if not 1 <= len(points) <= _SIZES:
            raise InputError(f"the score table needs 1 to {_SIZES} entries, got {len(points)}")
        scatter = self.scatter
        if isinstance(scatter, bool) or not isinstance(scatter, Real) or not 0 <= scatter <= MAX_SCATTER:
            raise InputError(f"the scatter must be a number from 0 to {MAX_SCATTER:,} mm, got {quote(scatter)}")
        object.__setattr__(self, "points", points)
        object.__setattr__(self, "each_further", whole_number(self.each_further, "each_further", 0, MAX_POINTS))
        object.__setattr__(self, "scatter", float(scatter))

    def worth(self, cards: Cards) -> int:
        """What a set of so many cards scores. Fewer than two are no set."""
        if len(cards) < 2:
            return 0
        further = max(len(cards) - 1 - len(self.points), 0)
        return self.points[len(cards) - 2 - further] + further * self.each_further

    def bounty(self, cards: Cards) -> int:
        """What the thrower is paid for claiming a set."""
        return self.worth(cards) // 2

    def best(self, sets: Iterable[Cards]) -> Cards:
        """The set that is worth most, or no cards if there is none."""
        return max(sets, key=self.worth, default=())

    def to_dict(self) -> dict[str, Any]:
        return {"points": list(self.points), "each_further": self.each_further, "scatter": self.scatter}


HOUSE = Settings()

_Points = Annotated[int, Field(ge=0, le=MAX_POINTS), Whole]
_Table = Annotated[
    list[_Points], Field(min_length=1, max_length=_SIZES, description="For a set of 2 cards, of 3, and so on.")
]
_Further = Annotated[_Points, Field(description="For each card beyond the end of the table.")]
_Scatter = Annotated[float, Field(ge=0, le=MAX_SCATTER, description="A throw's standard deviation per axis, in mm.")]


class SettingsModel(Model):
    """The settings of a campaign. All are stored, so that it never depends on a release's defaults."""

    points: _Table
    each_further: _Further
    scatter: _Scatter

    def settings(self) -> Settings:
        return Settings(points=tuple(self.points), each_further=self.each_further, scatter=self.scatter)


class SettingsFile(Document, SettingsModel):
    """A score table and scatter for You're Tearing Me Apart."""

    FORMAT = "tearsim-apart-settings"

    points: _Table = Field(default=list(HOUSE.points))
    each_further: _Further = HOUSE.each_further
    scatter: _Scatter = HOUSE.scatter


def load_settings(path: PathLike) -> Settings:
    """Settings from a JSON file. What it leaves out keeps its house value."""
    return read_document(SettingsFile, read_text(path), str(path)).settings()
