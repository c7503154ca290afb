"""Many games between bots, summed up as they are played so that memory stays constant, and their chart."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from tearsim.addons.charts import as_shares, bars, label_rows
from tearsim.addons.checks import as_seed, check_progress
from tearsim.addons.intervals import Estimate, RunningMean, rate, share
from tearsim.addons.pentaquest.bots import choose_move
from tearsim.addons.pentaquest.cards import Card, Cards, as_deck, chance
from tearsim.addons.pentaquest.chances import odds
from tearsim.addons.pentaquest.game import SEATING, Claim, Game, Player, Spend, new_game
from tearsim.draw.saving import own_style
from tearsim.errors import as_count

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

DEFAULT_GAMES = 1000
DEFAULT_MAX_TURNS = 1000
_TOP_INCHES, _CARD_INCHES = 3.0, 0.2
#: Each seat has the colour of its default name; a second report's seats are grey.
_SEAT_COLOURS = ("#c8453b", "#2f6db3", "#3b8f55", "#d9a514", "#8659a8", "#e0782a", "#8fb8c4", "#222222")
_GREY = "#8a8a8a"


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
        return _report_figure(self, beside)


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
        claimed = share(waited.count, dealt)
        exact = float(odds(card).probability)
        return CardReport(
            card.name, card.requirement, str(card.power), exact, claimed, waited.estimate(), spent.estimate()
        )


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
    cards, seats, seed = as_deck(deck), SEATING.only_bots(players), as_seed(seed)
    games = as_count("the number of games", games, least=1)
    max_turns = as_count("the cap on turns", max_turns, least=1)
    check_progress(progress)
    tally = _Tally(cards, seats)
    for number in range(games):
        tally.play(new_game(cards, players=seats, seed=chance(seed, "game", number)), max_turns)
        if progress:
            progress(tally.games / games)
    by_odds = sorted(map(tally.card, cards), key=lambda card: -card.odds)
    return Report(games, seed, max_turns, tally.capped, tally.turns.estimate(), [*map(tally.seat, seats)], by_odds)


@own_style()
def _report_figure(report: Report, beside: Report | None) -> "Figure":
    from tearsim.draw.notebook import NotebookFigure  # late: matplotlib is slow to import

    cards_inches = 1 + _CARD_INCHES * len(report.cards)
    figure = NotebookFigure(figsize=(10, _TOP_INCHES + cards_inches), layout="constrained")
    games = "1 game" if report.games == 1 else f"{report.games:,} games"
    figure.suptitle(f"Pentaquest: {games}, with 95% confidence intervals", fontweight="bold")
    grid = figure.add_gridspec(2, 1, height_ratios=[_TOP_INCHES, cards_inches])
    top, bottom = map(figure.add_subfigure, (grid[0], grid[1]))
    seats = [*zip(report.players, _SEAT_COLOURS, strict=False)]
    seats += [(seat, _GREY) for seat in beside.players] if beside else []
    wins, scores = top.subplots(1, 2, width_ratios=[2, 3])
    _draw_wins(wins, seats)
    _draw_scores(scores, seats)
    _draw_cards(bottom.subplots(1, 3, sharey=True), report.cards)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def _draw_wins(axes: "Axes", seats: list[tuple[SeatReport, str]]) -> None:
    bars(axes, "Win rate", [seat.win_rate for seat, _ in seats], [colour for _, colour in seats])
    label_rows(axes, [(seat.name, seat.bot) for seat, _ in seats])
    as_shares(axes)


def _draw_scores(axes: "Axes", seats: list[tuple[SeatReport, str]]) -> None:
    for seat, colour in seats:
        edges = [score - 0.5 for score in range(len(seat.score_counts) + 1)]
        axes.stairs(seat.score_counts, edges, color=colour, linewidth=1.8)
    axes.set_title("Scores of the games that cleared the deck", fontsize=10)
    axes.set(xlabel="army cards left", ylabel="games")
    axes.set_ylim(0, max(1, axes.get_ylim()[1]))
    axes.locator_params(integer=True)


def _draw_cards(panels: Sequence["Axes"], cards: list[CardReport]) -> None:
    chance, turns, spent = panels
    bars(chance, "Exact chance in a turn, no army", [Estimate(card.odds, None, None) for card in cards])
    as_shares(chance)
    bars(turns, "Turns face up until claimed", [card.turns for card in cards])
    bars(spent, "Army cards spent to claim it", [card.spent for card in cards])
    label_rows(chance, [(card.name, card.requirement) for card in cards])
