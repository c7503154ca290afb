"""Many games between bots, summed up as they are played, so that memory stays constant."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from tearsim.addons.checks import as_bot, as_count, as_seed, check_progress, several
from tearsim.addons.intervals import Estimate, RunningMean, rate
from tearsim.addons.pentaquest.bots import choose_move
from tearsim.addons.pentaquest.cards import Card, Cards, as_deck
from tearsim.addons.pentaquest.chances import odds
from tearsim.addons.pentaquest.dice import chance
from tearsim.addons.pentaquest.game import BOTS, COLOURS, Game, Player, as_players, new_game
from tearsim.addons.pentaquest.moves import Claim, Spend
from tearsim.errors import InputError, quote

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DEFAULT_GAMES = 1000
DEFAULT_MAX_TURNS = 1000


@dataclass(frozen=True)
class SeatReport:
    name: str
    bot: str
    #: A shared win counts for each winner, and a capped game for nobody.
    win_rate: Estimate
    #: Over the games that cleared the deck: in solo play, the wins.
    score: Estimate | None
    #: How many of those games ended with each score, from 0 up.
    score_counts: list[int]


@dataclass(frozen=True)
class CardReport:
    name: str
    requirement: str
    power: str
    #: The exact chance of meeting it in one turn with no army.
    odds: float
    #: The share of the games that dealt it in which it was claimed.
    claimed: Estimate | None
    #: For a claim: the turns that it lay face up, and the army cards spent in the last of them.
    turns: Estimate | None
    spent: Estimate | None


@dataclass(frozen=True)
class Report:
    """What a simulation found. Cards run from easy to hard."""

    games: int
    seed: int
    max_turns: int
    capped: int
    turns: Estimate | None
    players: list[SeatReport]
    cards: list[CardReport]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def figure(self, *, beside: "Report | None" = None) -> "Figure":
        """Win rates, scores and the cards' difficulty, with another report's players for comparison."""
        from tearsim.addons.pentaquest.plot import report_figure

        return report_figure(self, beside)


class _Tally:
    def __init__(self, deck: Cards, players: tuple[Player, ...]) -> None:
        self.games = self.capped = 0
        self.turns = RunningMean()
        self.wins: Counter[str] = Counter()
        self.scores = {player.name: RunningMean() for player in players}
        self.score_counts = {player.name: [0] * (len(deck) + 1) for player in players}
        self.left_face_up: Counter[str] = Counter()
        self.waited = {card.name: RunningMean() for card in deck}
        self.spent = {card.name: RunningMean() for card in deck}

    def play(self, game: Game, max_turns: int) -> None:
        dealt_in = {card.name: 1 for card in game.zone}
        spent = 0
        while not game.outcome and game.turn <= max_turns:
            move = choose_move(game, bot=str(game.player.bot))
            after = game.apply(move)
            if isinstance(move, Claim):
                self.waited[move.card].add(game.turn + 1 - dealt_in.pop(move.card))
                self.spent[move.card].add(spent)
                if game.deck:
                    dealt_in[game.deck[0].name] = after.turn
            spent = spent + isinstance(move, Spend) if after.turn == game.turn else 0
            game = after
        self._count_end(game, max_turns)

    def _count_end(self, game: Game, max_turns: int) -> None:
        self.games += 1
        self.turns.add(min(game.turn, max_turns))
        self.left_face_up.update(card.name for card in game.zone)
        outcome = game.outcome
        if outcome is None:
            self.capped += 1
        elif outcome.winners:
            self.wins.update(outcome.winners)
            for player, score in zip(game.players, outcome.scores, strict=True):
                self.scores[player.name].add(score)
                self.score_counts[player.name][score] += 1

    def seat(self, player: Player) -> SeatReport:
        name = player.name
        win_rate = rate(self.wins[name], self.games)
        return SeatReport(name, str(player.bot), win_rate, self.scores[name].estimate(), self.score_counts[name])

    def card(self, card: Card) -> CardReport:
        waited, spent = self.waited[card.name], self.spent[card.name]
        dealt = waited.count + self.left_face_up[card.name]
        claimed = rate(waited.count, dealt) if dealt else None
        exact = float(odds(card).probability)
        return CardReport(
            card.name, card.requirement, str(card.power), exact, claimed, waited.estimate(), spent.estimate()
        )


def _seat_bots(players: object) -> tuple[Player, ...]:
    seats = as_players(
        Player(COLOURS[seat % len(COLOURS)], bot=as_bot(each, BOTS)) if isinstance(each, str) else each
        for seat, each in enumerate(several(players, "bots"))
    )
    if people := [seat.name for seat in seats if seat.bot is None]:
        raise InputError(f"only bots can play in a simulation, and {quote(people[0])} is none; try careful or greedy")
    return seats


def simulate(
    deck: Iterable[Card],
    *,
    games: int = DEFAULT_GAMES,
    players: Iterable[Player | str] = ("careful",),
    seed: int = 0,
    max_turns: int = DEFAULT_MAX_TURNS,
    progress: Callable[[float], object] | None = None,
) -> Report:
    """Play games between bots. One seed gives the same deals to any bots."""
    cards, seats, seed = as_deck(deck), _seat_bots(players), as_seed(seed)
    games = as_count(games, "the number of games")
    max_turns = as_count(max_turns, "the cap on turns")
    check_progress(progress)
    tally = _Tally(cards, seats)
    for number in range(games):
        tally.play(new_game(cards, players=seats, seed=chance(seed, "game", number)), max_turns)
        if progress:
            progress(tally.games / games)
    by_odds = sorted(map(tally.card, cards), key=lambda card: -card.odds)
    return Report(games, seed, max_turns, tally.capped, tally.turns.estimate(), [*map(tally.seat, seats)], by_odds)
