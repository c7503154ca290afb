"""Three hands, from steady to shaky. Their sizes are assumptions: we know of no measurements of people tearing."""

from dataclasses import dataclass
from types import MappingProxyType

from tearsim.errors import InputError, quote, suggest


@dataclass(frozen=True)
class Hand:
    name: str
    #: The RMS sideways error, in millimetres.
    sigma: float
    #: How far it should keep from an icon that matters. A shakier hand accepts more risk, or no gap would do.
    clearance: float


HANDS = MappingProxyType(
    {hand.name: hand for hand in (Hand("steady", 0.3, 1.0), Hand("average", 0.5, 1.5), Hand("shaky", 0.8, 2.0))}
)


def as_hand(name: object) -> Hand:
    if isinstance(name, str) and (hand := HANDS.get(name.strip().casefold())):
        return hand
    raise InputError(f"unknown hand {quote(name)}; {suggest(str(name), HANDS)}")
