"""How a figure is cut out of its picture: the settings that a designer can adjust."""

from dataclasses import dataclass
from numbers import Real
from typing import Literal

from tearsim.errors import InputError, quote


@dataclass(frozen=True, kw_only=True)
class Cutout:
    #: Higher takes fainter marks as part of the figure.
    sensitivity: float = 0.5
    #: The widest gap in an outline that is closed, as a share of the figure's size.
    gaps: float = 0.06
    #: A white border round the figure, as a share of its size.
    margin: float = 0
    parts: Literal["all", "largest"] = "all"
    keep_tile: bool = False
    #: Cut nothing out: the icon is the whole rectangle.
    whole: bool = False

    def __post_init__(self) -> None:
        for name, most in (("sensitivity", 1), ("gaps", 0.2), ("margin", 0.2)):
            value = getattr(self, name)
            if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= most:
                raise InputError(f"{name} must be a number from 0 to {most}, not {quote(value)}")
        if self.parts not in ("all", "largest"):
            raise InputError(f"parts must be 'all' or 'largest', not {quote(self.parts)}")
        for name in ("keep_tile", "whole"):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"{name} must be True or False, not {quote(getattr(self, name))}")


DEFAULT_CUTOUT = Cutout()
TILE_DROPPED = "a tile behind the figure was left out; to keep it, add +tile to the kind's name, as in bat+tile"
INKED = "the figure is white, so it was given dark ink"
