"""A finding, and what to do about it."""

from dataclasses import dataclass
from typing import Literal

Level = Literal["fix", "consider"]


@dataclass(frozen=True)
class Advice:
    level: Level
    code: str
    finding: str
    remedy: str
    #: The id of the card that it is about.
    card: str | None = None
    icons: tuple[str, ...] = ()
