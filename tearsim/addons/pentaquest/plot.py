"""A picture of a simulation: who wins, with what scores, and which cards are hard."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tearsim.addons.intervals import Estimate
from tearsim.addons.pentaquest.simulation import CardReport, Report, SeatReport
from tearsim.draw.lettering import printable
from tearsim.draw.notebook import Picture
from tearsim.draw.saving import own_style

_TOP_INCHES, _CARD_INCHES = 3.0, 0.2
#: Each seat has the colour of its default name; a second report's seats are grey.
_SEAT_COLOURS = ("#c8453b", "#2f6db3", "#3b8f55", "#d9a514", "#8659a8", "#e0782a", "#8fb8c4", "#222222")
_GREY, _BAR = "#8a8a8a", "#3f7f93"


@own_style()
def report_figure(report: Report, beside: Report | None) -> Figure:
    cards_inches = 1 + _CARD_INCHES * len(report.cards)
    figure = Picture(figsize=(10, _TOP_INCHES + cards_inches), layout="constrained")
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


def _bars(axes: Axes, title: str, estimates: Sequence[Estimate | None], colour: str | list[str] = _BAR) -> None:
    axes.barh(range(len(estimates)), [each.value if each else math.nan for each in estimates], color=colour)
    for row, each in enumerate(estimates):
        if each and each.low is not None and each.high is not None:
            axes.hlines(row, each.low, each.high, color="black", linewidth=1)
    axes.set_title(title, fontsize=10)
    axes.set_xlim(left=0)


def _label_rows(axes: Axes, labels: list[str]) -> None:
    axes.set_yticks(range(len(labels)), [*map(printable, labels)], parse_math=False, fontsize=8)
    axes.set_ylim(len(labels) - 0.4, -0.6)


def _as_shares(axes: Axes) -> None:
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def _short(name: str) -> str:
    return name if len(name) <= 28 else name[:27] + "…"


def _draw_wins(axes: Axes, seats: list[tuple[SeatReport, str]]) -> None:
    _bars(axes, "Win rate", [seat.win_rate for seat, _ in seats], [colour for _, colour in seats])
    _label_rows(axes, [f"{_short(seat.name)} ({seat.bot})" for seat, _ in seats])
    _as_shares(axes)


def _draw_scores(axes: Axes, seats: list[tuple[SeatReport, str]]) -> None:
    for seat, colour in seats:
        edges = [score - 0.5 for score in range(len(seat.score_counts) + 1)]
        axes.stairs(seat.score_counts, edges, color=colour, linewidth=1.8)
    axes.set_title("Scores of the games that cleared the deck", fontsize=10)
    axes.set(xlabel="army cards left", ylabel="games")
    axes.set_ylim(0, max(1, axes.get_ylim()[1]))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True))


def _draw_cards(panels: Sequence[Axes], cards: list[CardReport]) -> None:
    chance, turns, spent = panels
    _bars(chance, "Exact chance in a turn, no army", [Estimate(card.odds, None, None) for card in cards])
    _as_shares(chance)
    _bars(turns, "Turns face up until claimed", [card.turns for card in cards])
    _bars(spent, "Army cards spent to claim it", [card.spent for card in cards])
    _label_rows(chance, [f"{_short(card.name)} ({card.requirement})" for card in cards])
