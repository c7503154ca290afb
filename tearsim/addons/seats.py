"""Who plays an add-on game: people and bots, from Python values or from `--player` words."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import chain, count
from typing import Generic, TypeVar

from tearsim.addons.checks import as_bot, clean_name, instance, repeated, several
from tearsim.errors import InputError, RuleError, quote


@dataclass(frozen=True, slots=True)
class Seat:
    name: str
    _: KW_ONLY
    #: None for a person.
    bot: str | None = None


P = TypeVar("P", bound=Seat)


@dataclass(frozen=True)
class Seating(Generic[P]):
    """One game's seats."""

    player: type[P]
    bots: Sequence[str]
    #: A default name for each seat.
    colours: Sequence[str]
    fewest: int
    #: How the refusal of too many or too few players begins.
    rule: str

    def players(self, given: object) -> tuple[P, ...]:
        """With sound names and bots. A bare name seats a person."""
        seats = [
            self.player(each) if isinstance(each, str) else instance(each, self.player)
            for each in several(given, "players")
        ]
        if not self.fewest <= len(seats) <= len(self.colours):
            raise RuleError(f"{self.rule}, not {len(seats)}")
        seats = [
            replace(seat, name=clean_name(seat.name), bot=None if seat.bot is None else as_bot(seat.bot, self.bots))
            for seat in seats
        ]
        if again := repeated(seat.name for seat in seats):
            raise InputError(f"two players are named {quote(again[0])}")
        return tuple(seats)

    def only_bots(self, given: object) -> tuple[P, ...]:
        """For a simulation, in which a bare name is a bot's."""
        seats = self.players(
            self.player(self.colours[n % len(self.colours)], bot=each) if isinstance(each, str) else each
            for n, each in enumerate(several(given, "bots"))
        )
        if people := [seat.name for seat in seats if seat.bot is None]:
            cause = f"only bots can play in a simulation, and {quote(people[0])} is none"
            raise InputError(f"{cause}; choose from {', '.join(self.bots)}")
        return seats

    def from_words(self, words: Sequence[str]) -> list[P]:
        """From `NAME`, `BOT` or `NAME:BOT`. A bot with no name takes its seat's colour."""
        seats: list[P] = []
        for word in words:
            name, colon, kind = (part.strip() for part in word.rpartition(":"))
            bot = "careful" if kind.casefold() == "bot" else kind.casefold()
            seats.append(self.player(name, bot=bot) if colon or bot in self.bots else self.player(word))
        for n, seat in enumerate(seats):
            if seat.bot is not None and not seat.name:
                taken = {other.name.strip().casefold() for other in seats}
                names = chain(self.colours[n : n + 1], ["Bot"], (f"Bot {number}" for number in count(2)))
                seats[n] = replace(seat, name=next(each for each in names if each.casefold() not in taken))
        return seats
