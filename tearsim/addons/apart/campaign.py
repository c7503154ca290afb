"""A campaign as an immutable value: which moves are open, what each does, and how each game is dealt."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from random import Random
from statistics import fmean
from typing import TYPE_CHECKING, Any, Literal

from tearsim.addons.apart.cards import COLOURS, MATE, OWNED, Card, Cards, as_card, as_cards, in_order, spell
from tearsim.addons.apart.halves import tear_card, throw_half
from tearsim.addons.apart.moves import (
    Action,
    Aim,
    Claim,
    Deal,
    Decline,
    Discard,
    Draw,
    Move,
    Play,
    Replace,
    Score,
    Tear,
)
from tearsim.addons.apart.player import HAND, SEATING, Player, dealt, drawing, hand_without, replaceable, shuffled
from tearsim.addons.apart.settings import HOUSE, Settings
from tearsim.addons.apart.tableau import MIDDLE, Tableau, as_point, best_place, place_beside
from tearsim.addons.checks import as_seed, instance, whole_number
from tearsim.errors import InputError, RuleError, quote
from tearsim.paper.units import Point

if TYPE_CHECKING:
    from matplotlib.figure import Figure


#: What the campaign waits for.
Phase = Literal["action", "discard", "claim", "deal", "over"]
_WAITING = {
    "action": "a turn starts with one action: draw, play, tear, replace or score",
    "discard": "after a Draw, as many cards must first leave the hand",
    "claim": "after a hit, the thrower must first claim a touched card or decline",
    "deal": "this game has had its last turn, so the next must first be dealt",
    "over": "no move can be made once a scoreless game has closed the campaign",
}


@dataclass(frozen=True)
class Game:
    """One game of a campaign: the seat that started, and each seat's points."""

    starter: int
    scores: tuple[int, ...] = (0, 0)


@dataclass(frozen=True)
class Outcome:
    """How a campaign ended. Equal totals share the win."""

    winners: tuple[str, ...]
    totals: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Campaign:
    """A campaign, at a moment when someone must choose. `new_campaign` makes one."""

    #: The owner of the red cards, then of the black.
    players: tuple[Player, ...]
    #: Every game so far. The last is the one on the table.
    games: tuple[Game, ...]
    settings: Settings
    seed: int
    phase: Phase = "action"
    #: Counted from 1 in each game, over both players.
    turn: int = 1
    #: The number of the game's last turn, once a draw has failed.
    last_turn: int | None = None
    #: In the discard phase, how many cards must go.
    to_discard: int = 0
    #: How many moves were made: with the seed, it settles the next move's luck.
    _moves: int = field(default=0, repr=False)

    @property
    def seat(self) -> int:
        return (self.games[-1].starter + self.turn - 1) % 2

    @property
    def player(self) -> Player:
        """Whose turn it is."""
        return self.players[self.seat]

    @property
    def opponent(self) -> Player:
        return self.players[1 - self.seat]

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(sum(game.scores[seat] for game in self.games) for seat in (0, 1))

    @property
    def outcome(self) -> Outcome | None:
        """None while the campaign goes on."""
        if self.phase != "over":
            return None
        totals = self.totals
        return Outcome(tuple(self.players[seat].name for seat in (0, 1) if totals[seat] == max(totals)), totals)

    def figure(self) -> "Figure":
        """Both tableaus and each player's latest throw. No hand is shown."""
        from tearsim.addons.apart.pictures import table_figure  # late: matplotlib is slow to import

        title = f"Game {len(self.games)}, turn {self.turn}"
        return table_figure(title, self.players, self.games[-1].scores, self.totals)

    def legal_moves(self) -> list[Move]:
        """Every choice of cards. Points are endless, so a card takes its best place and a throw aims at a card."""
        match self.phase:
            case "action":
                return list(self._actions())
            case "discard":
                return [Discard(cards) for cards in combinations(self.player.hand, self.to_discard)]
            case "claim":
                around = self.opponent.tableau.sets_around
                claims = [Claim(card, cards=cards) for card in touched(self) for cards in around(card) or [(card,)]]
                return [*claims, Decline()]
        return [Deal()] if self.phase == "deal" else []

    def _actions(self) -> Iterator[Action]:
        player, aims = self.player, self.opponent.tableau.cards or (None,)
        yield from map(Draw, range(1, HAND + 1))
        if player.hand and best_place(player.tableau, player.hand[0]):
            yield from map(Play, player.hand)
        sets = player.tableau.sets
        yield from (Tear(card, at=aim) for card in in_order({card for cards in sets for card in cards}) for aim in aims)
        for card in replaceable(player):
            halves = sum(half.card == card for half in player.reserve)
            yield from (Replace(card, at=aim, smaller=smaller) for smaller in (False, True)[:halves] for aim in aims)
        yield from (Score(card, cards=cards) for cards in sets for card in cards)

    def apply(self, move: Move) -> "Campaign":
        """The campaign after a move. An illegal move raises RuleError."""
        if not isinstance(move, Move):
            raise InputError(f"expected a move, such as Play('7H'), got {quote(move)}")
        now = replace(self, _moves=self._moves + 1)
        match self.phase, move:
            case "action", Draw() | Play() | Tear() | Replace() | Score():
                return _act(now, move)
            case "discard", Discard():
                return _discard(now, as_cards(move.cards))
            case "claim", Claim():
                return _claim(now, as_card(move.card), move.cards)
            case "claim", Decline():
                return _end_turn(now)
            case "deal", Deal():
                return _deal(now)
        raise RuleError(_WAITING[self.phase])

    def _chance(self, purpose: str) -> Random:
        return Random(f"{self.seed} {self._moves} {purpose}")


def _deal(before: Campaign) -> Campaign:
    chance, (red, black) = before._chance("deal"), before.totals
    starter = int(chance.random() < 0.5 if red == black else black < red)
    players = tuple(dealt(player, owned, chance) for player, owned in zip(before.players, OWNED, strict=True))
    return replace(
        before, players=players, games=(*before.games, Game(starter)), phase="action", turn=1, last_turn=None
    )


def new_campaign(*, players: Iterable[Player | str] = COLOURS, settings: Settings = HOUSE, seed: int = 0) -> Campaign:
    """Toss the coin and deal the first game. The first player owns the red cards; a bare name seats a person."""
    seats = SEATING.players(players)
    if any(seat != Player(seat.name, bot=seat.bot) for seat in seats):
        raise RuleError("a campaign starts with a whole deck, so a player brings no cards")
    return _deal(Campaign(players=seats, games=(), settings=instance(settings, Settings), seed=as_seed(seed)))


def _act(campaign: Campaign, move: Action) -> Campaign:
    if campaign.player.throw:
        campaign = _with(campaign, throw=None)
    match move:
        case Draw():
            return _draw(campaign, move.count)
        case Play():
            return _play(campaign, move)
        case Tear():
            return _tear(campaign, as_card(move.card), move.at)
        case Replace():
            return _replace(campaign, as_card(move.card), move.at, smaller=instance(move.smaller, bool))
        case Score():
            return _score(campaign, as_card(move.card), move.cards)


def _draw(campaign: Campaign, count: int) -> Campaign:
    try:
        count = whole_number(count, "the number of cards in a Draw", 1, HAND)
    except InputError as error:
        raise RuleError(*error.defects) from None
    taken, after = min(count, len(campaign.player.deck)), _drawn(campaign, count)
    return replace(after, phase="discard", to_discard=taken) if taken else _end_turn(after)


def _discard(campaign: Campaign, cards: Cards) -> Campaign:
    if len(cards) != campaign.to_discard:
        raise RuleError(f"as many cards leave the hand as were drawn: {campaign.to_discard}, not {len(cards)}")
    hand = hand_without(campaign.player, cards, "after a Draw, the discards leave the hand")
    return _end_turn(_with(campaign, hand=hand, discards=campaign.player.discards + cards))


def _play(campaign: Campaign, move: Play) -> Campaign:
    card, tableau = as_card(move.card), campaign.player.tableau
    hand = hand_without(campaign.player, (card,), "Play needs a hand card")
    after = _with(campaign, hand=hand, tableau=tableau.with_card(card, _place(tableau, card, move)))
    return _end_turn(_drawn(after, 1))


def _place(tableau: Tableau, card: Card, move: Play) -> Point:
    if (move.side is not None and move.beside is None) or (move.at is not None and move.beside is not None):
        raise InputError("a card is placed either beside another, on a side if you like, or at a point")
    if move.beside is not None:
        return place_beside(tableau, card, as_card(move.beside), move.side)
    if place := best_place(tableau, card) if move.at is None else as_point(move.at):
        return place
    raise RuleError("cards may not overlap, and your area has no room for another")


def _tear(campaign: Campaign, card: Card, aim: Aim) -> Campaign:
    player = campaign.player
    if not player.tableau.sets_around(card):
        raise RuleError(f"Tear needs a set of your own, and {card} is in none")
    halves = player.halves + tear_card(card, campaign._chance("tear"))
    return _throw(_with(campaign, tableau=player.tableau.without((card,)), halves=halves), len(player.halves), aim)


def _replace(campaign: Campaign, card: Card, aim: Aim, *, smaller: bool) -> Campaign:
    player = campaign.player
    if card not in player.torn:
        raise RuleError(f"Replace needs a half in your reserve, and you have torn no {card}")
    ready = [number for number, half in enumerate(player.halves) if half.card == card and not half.thrown]
    if not ready:
        raise RuleError(f"no half flies twice in one game, and both halves of {card} have flown")
    hand = hand_without(player, (MATE[card],), "Replace needs a whole card of the half's rank")
    deck = shuffled((*player.deck, MATE[card]), campaign._chance("shuffle"))
    return _throw(_drawn(_with(campaign, hand=hand, deck=deck), 1), ready[-1 if smaller else 0], aim)


def _score(campaign: Campaign, card: Card, named: Sequence[Card] | None) -> Campaign:
    player = campaign.player
    if named is None and not player.tableau.sets_around(card):
        raise RuleError(f"Score needs a set of your own, and {card} is in none")
    cards = _set_around(campaign, player.tableau, card, named)
    after = _with(
        campaign,
        tableau=player.tableau.without(cards),
        discards=player.discards + tuple(other for other in cards if other != card),
        halves=player.halves + tear_card(card, campaign._chance("tear")),
    )
    return _end_turn(_paid(after, campaign.settings.worth(cards)))


def _throw(campaign: Campaign, number: int, aim: Aim) -> Campaign:
    halves, target = list(campaign.player.halves), campaign.opponent.tableau
    throw = throw_half(
        halves[number], _aim(campaign, aim), target, campaign.settings.scatter, campaign._chance("throw")
    )
    halves[number] = replace(halves[number], thrown=True)
    after = _with(campaign, halves=tuple(halves), throw=throw)
    return replace(after, phase="claim") if throw.touched else _end_turn(after)


def _aim(campaign: Campaign, aim: Aim) -> Point:
    target = campaign.opponent.tableau
    if aim is None:
        centres = [*map(target.centre, campaign.settings.best(target.sets) or target.cards[:1])] or [MIDDLE]
        return fmean(x for x, _ in centres), fmean(y for _, y in centres)
    if not isinstance(aim, str):
        return as_point(aim)
    if (card := as_card(aim)) not in target.cards:
        raise RuleError(f"the target is the other player's tableau, and {card} is not in it")
    return target.centre(card)


def touched(campaign: Campaign) -> Cards:
    return campaign.player.throw.touched if campaign.player.throw else ()


def _claim(campaign: Campaign, card: Card, named: Sequence[Card] | None) -> Campaign:
    owner, throw = campaign.opponent, campaign.player.throw
    if throw is None or card not in throw.touched:
        raise RuleError(f"only a touched card can be named, and the half touched {spell(touched(campaign))}")
    named = None if named is None else as_cards(named)
    in_a_set = bool(owner.tableau.sets_around(card))
    if in_a_set and named == (card,):
        raise RuleError(f"only a card that is in no set may be discarded alone, and {card} is in one")
    cards = _set_around(campaign, owner.tableau, card, named) if in_a_set or named not in (None, (card,)) else (card,)
    thrower = replace(campaign.player, throw=replace(throw, taken=owner.tableau.only(cards)))
    owner = replace(owner, tableau=owner.tableau.without(cards), discards=owner.discards + cards)
    return _end_turn(_paid(_seated(campaign, thrower, owner), campaign.settings.bounty(cards)))


def _set_around(campaign: Campaign, tableau: Tableau, card: Card, named: Sequence[Card] | None) -> Cards:
    if named is None:
        return campaign.settings.best(tableau.sets_around(card))
    cards = tableau.as_set(as_cards(named))
    if card not in cards:
        raise RuleError(f"the named card must be one of the set, and {card} is not among {spell(cards)}")
    return cards


def _drawn(campaign: Campaign, count: int) -> Campaign:
    after = _seated(campaign, drawing(campaign.player, count), campaign.opponent)
    failed = count > len(campaign.player.deck)
    return replace(after, last_turn=campaign.turn + 1) if failed and campaign.last_turn is None else after


def _paid(campaign: Campaign, points: int) -> Campaign:
    game = campaign.games[-1]
    scores = tuple(score + points * (seat == campaign.seat) for seat, score in enumerate(game.scores))
    return replace(campaign, games=(*campaign.games[:-1], replace(game, scores=scores)))


def _end_turn(campaign: Campaign) -> Campaign:
    if campaign.turn == campaign.last_turn:
        return replace(campaign, phase="deal" if any(campaign.games[-1].scores) else "over", to_discard=0)
    return replace(campaign, phase="action", turn=campaign.turn + 1, to_discard=0)


def _with(campaign: Campaign, **changes: Any) -> Campaign:
    return _seated(campaign, replace(campaign.player, **changes), campaign.opponent)


def _seated(campaign: Campaign, player: Player, opponent: Player) -> Campaign:
    return replace(campaign, players=(opponent, player) if campaign.seat else (player, opponent))
