"""Who may make which move, and under what name. A journal holds only moves that have passed here."""

import itertools
import secrets
import unicodedata
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from tearsim.errors import InputError, LimitError, quote, suggest
from tearsim.language import _, format_list
from tearsim.play.bots import BOTS
from tearsim.quest.game import ROUNDS, new_game
from tearsim.table import events
from tearsim.table.events import Admit, Ask, DealCards, Event, Join
from tearsim.table.refusal import Refusal
from tearsim.table.rules import name_taken
from tearsim.table.state import Seat, Table

NAME_LENGTH = 60
# Unicode calls these letters, symbols or marks, but they draw nothing: fillers, an empty Braille cell, selectors.
_BLANKS = {0x34F, 0x115F, 0x1160, 0x2800, 0x3164, 0xFFA0, *range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)}


@dataclass(frozen=True)
class Device:
    #: A digest of its secret token. All of a room's hosts share one.
    holder: str
    is_host: bool
    #: Whether it may become a host for the asking.
    may_host: bool
    #: The host has removed it, so it sees nothing until the host gives it a seat again.
    is_removed: bool = False

    def must_host(self) -> None:
        if not self.is_host:
            raise Refusal("not-host", _("Only the host may do that."))

    def must_hold(self, seat: Seat) -> None:
        if seat.holder != self.holder:
            raise Refusal("wrong-seat", _("That seat belongs to another device."))


@lru_cache(maxsize=1000)
def name_key(name: str) -> str:
    """The same for names that differ only in letter case, Unicode form or characters that can't be seen."""
    seen = "".join(char for char in name if ord(char) not in _BLANKS and unicodedata.category(char) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", seen).casefold().split())


def seat_name(given: str) -> str:
    """A new player's name as the table stores it."""
    name = unicodedata.normalize("NFC", given)
    if not any(unicodedata.category(char)[0] in "LNPS" for char in name_key(name)):
        raise InputError(_("Every player needs a name that can be seen."))
    if len(name) > NAME_LENGTH:
        raise LimitError(_("A name may have at most {limit} characters.", limit=NAME_LENGTH))
    return name


def free_name(wanted: str, taken: Iterable[str]) -> str:
    """`wanted`, with a number after it if that is needed."""
    keys = set(map(name_key, taken))
    numbered = itertools.chain([wanted], (f"{wanted} {n}" for n in itertools.count(2)))
    return next(name for name in numbered if name_key(name) not in keys)


def seat_bot(bot: str, taken: Iterable[str]) -> Join:
    if bot not in BOTS:
        raise InputError(f"there is no bot called {quote(bot)}; {suggest(bot, BOTS)}")
    return Join(name=free_name(bot.title(), taken), bot=bot)


def authorise(move: Event, table: Table, device: Device, *, force: bool = False) -> list[Event]:
    """The events that a device's move stands for, with all that is the server's to say filled in.

    `force` goes on to the next round although some tears are unsettled.
    """
    match move:
        case Join(bot=str(bot)) if bot:
            device.must_host()
            if table.real_paper:
                raise Refusal("not-now", _("This game is played on real paper."))
            return [seat_bot(bot, [seat.name for seat in table.seats] + [ask.name for ask in table.waiting])]
        case Join() | Ask():
            seating = _seating(move, table, device)
            return [*_stale_requests(table, seating), seating]
        case events.RivalTurn() | events.EndParty():
            raise Refusal("wrong-seat", "Only the table itself makes that move.")
        case events.Leave() | events.Score() if device.is_host:
            return [move]
        case events.SeatEvent() if not isinstance(move, Admit | events.Accept):
            device.must_hold(table.seat(move.name))
            # A player who makes moves has not lost their seat, so nobody else is to be given it.
            return [*(Admit(name=ask.name, yes=False) for ask in table.waiting if ask.name == move.name), move]
    device.must_host()
    if isinstance(move, events.Next) and not force:
        check_settled(table)
    return [deal_cards(table) if isinstance(move, DealCards) else move]


def check_settled(table: Table) -> None:
    if table.phase != "tearing" and (names := table.unsettled):
        raise Refusal(
            "unsettled", _("These scores are not settled yet: {names}.", names=format_list(names)), names=names
        )


def _stale_requests(table: Table, seating: Join | Ask) -> list[Event]:
    """Withdraws a device's requests for others' seats once it picks another name, and any for a name now taken."""
    return [
        Admit(name=ask.name, yes=False)
        for ask in table.waiting
        if (
            isinstance(seating, Join)
            if ask.name == seating.name
            else ask.holder == seating.holder and table.find(ask.name)
        )
    ]


def _seating(move: Join | Ask, table: Table, device: Device) -> Join | Ask:
    """A free name takes a seat in the lobby. After the deal, or for a seat that is taken, the host is asked."""
    if not table.header.friends:
        device.must_host()
    name = seat_name(move.name)
    key = name_key(name)
    if seat := next((seat for seat in table.seats if name_key(seat.name) == key), None):
        if seat.holder == device.holder and table.phase == "lobby":
            return Join(name=seat.name, holder=device.holder)
        if seat.bot or not (isinstance(move, Ask) or seat.left):
            raise name_taken(seat.name)
        return Ask(name=seat.name, holder=device.holder)
    name = next((ask.name for ask in table.waiting if name_key(ask.name) == key), name)
    return (Join if table.phase == "lobby" and not device.is_removed else Ask)(name=name, holder=device.holder)


def deal_cards(table: Table) -> DealCards:
    """The header's fixed deal, or a shuffled one. Solo play has no goals (rule G9), so other bonuses or none."""
    header, names = table.header, [seat.name for seat in table.seats]
    if not names:
        raise Refusal("rule", _("A game needs at least one player."))
    monsters, bonuses = (header.deal.monsters, header.deal.bonuses) if header.deal else (None, None)
    seed = secrets.randbits(64)
    if bonuses and len(names) == 1 and any(table.deck[card_id].goal for card_id in bonuses):
        # All who play this deal alone get the same other cards, so their scores compare.
        seed, bonuses = zlib.crc32(" ".join(bonuses).encode()), None
    usable = [card for card in table.deck.suited("bonus", table.sheet) if len(names) > 1 or not card.goal]
    game = new_game(
        table.sheet,
        table.deck,
        names,
        boss=header.boss,
        monsters=monsters,
        bonuses=header.bonuses and len(usable) >= ROUNDS if bonuses is None else bonuses,
        seed=seed,
    )
    return DealCards(monsters=[card.id for card in game.monsters], bonuses=[card.id for card in game.bonuses])
