"""Pictures of the table and of a simulation."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon, Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tearsim.addons.apart.campaign import Campaign
from tearsim.addons.apart.cards import Card, spell
from tearsim.addons.apart.halves import Throw
from tearsim.addons.apart.simulation import Report
from tearsim.addons.apart.tableau import AREA_HEIGHT, AREA_WIDTH, HEIGHT, WIDTH, bounds
from tearsim.addons.intervals import Estimate
from tearsim.draw.lettering import printable
from tearsim.draw.notebook import Picture
from tearsim.draw.saving import own_style
from tearsim.paper.units import Point

_INKS = ("#c1121f", "#1b1b1b")
_FELT, _GOLD, _GREY = "#dcebdd", "#ffe08a", "#777777"
_PIPS = str.maketrans("HDSC", "♥♦♠♣")
_MARGIN = 25  # mm shown around an area


@own_style()
def table_figure(campaign: Campaign) -> Figure:
    figure = Picture(figsize=(13, 5.4), layout="constrained")
    figure.suptitle(f"Game {len(campaign.games)}, turn {campaign.turn}", fontweight="bold")
    figure.supxlabel("Gold: in a set.  Dashed: claimed after the throw.  Cross: the aim.", fontsize=9, color=_GREY)
    for seat, axes in enumerate(figure.subplots(1, 2)):
        _draw_area(axes, campaign, seat)
    return figure


def _draw_area(axes: Axes, campaign: Campaign, seat: int) -> None:
    player, throw = campaign.players[seat], campaign.players[1 - seat].throw
    title = f"{printable(player.name)}: {campaign.totals[seat]} in all, {campaign.games[-1].scores[seat]} this game"
    axes.set_title(f"{title}\ndeck {len(player.deck)}, reserve {len(player.reserve)}", fontsize=10, parse_math=False)
    axes.add_patch(Rectangle((0, 0), AREA_WIDTH, AREA_HEIGHT, facecolor=_FELT, edgecolor=_GREY, linewidth=0.5))
    for card, centre in player.tableau.placed:
        _draw_card(axes, card, centre, _INKS[seat], fill=_GOLD if player.tableau.sets_around(card) else "white")
    if throw:
        for card, centre in throw.taken.placed:
            if player.tableau.has_room_at(centre):
                _draw_card(axes, card, centre, _GREY, fill=None)
        _draw_throw(axes, throw, _INKS[1 - seat])
    # A wild throw widens the view, so that it is seen to miss.
    xs, ys = zip((0, 0), (AREA_WIDTH, AREA_HEIGHT), *(throw.outline if throw else ()), strict=True)
    axes.set(xlim=(min(xs) - _MARGIN, max(xs) + _MARGIN), ylim=(max(ys) + _MARGIN, min(ys) - _MARGIN), aspect="equal")
    axes.tick_params(labelsize=8, colors=_GREY)
    axes.spines[:].set_visible(False)


def _draw_card(axes: Axes, card: Card, centre: Point, ink: str, *, fill: str | None) -> None:
    left, top, _, _ = bounds(centre)
    style = "-" if fill else "--"
    axes.add_patch(Rectangle((left, top), WIDTH, HEIGHT, facecolor=fill or "none", edgecolor=ink, linestyle=style))
    axes.text(left + 5, top + 6, card.translate(_PIPS), color=ink, fontsize=11, va="top", zorder=4, clip_on=True)


def _draw_throw(axes: Axes, throw: Throw, ink: str) -> None:
    axes.add_patch(Polygon(throw.outline, facecolor=(ink, 0.35), edgecolor=ink, zorder=3))
    axes.plot(*throw.aim, marker="x", color=ink, markersize=9, markeredgewidth=2, zorder=5)
    result = f"touched {spell(throw.touched).translate(_PIPS)}" if throw.touched else "missed"
    axes.set_xlabel(f"Half of {throw.card.translate(_PIPS)} {result}", color=ink)


@own_style()
def report_figure(report: Report) -> Figure:
    figure = Picture(figsize=(12, 3.8), layout="constrained")
    figure.suptitle(f"You're Tearing Me Apart: {report.campaigns:,} campaigns, with 95% intervals", fontweight="bold")
    lengths, totals, wins = figure.subplots(1, 3)
    lengths.bar(range(1, len(report.game_counts)), report.game_counts[1:], color=_GREY)
    lengths.set(title="Length", xlabel="games", ylabel="campaigns")
    for axis in (lengths.xaxis, lengths.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    names = [f"{printable(seat.name)[:16]}\n({seat.bot})" for seat in report.players]
    _draw_bars(totals, "Mean total", names, [seat.total for seat in report.players])
    rates = [*(seat.win_rate for seat in report.players), report.first_player.win_rate]
    _draw_bars(wins, "Campaigns won", [*names, "first\nplayer"], rates)
    wins.axhline(0.5, color=_GREY, linestyle=":")
    wins.set_ylim(0, 1)
    wins.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _draw_bars(axes: Axes, title: str, names: Sequence[str], estimates: Sequence[Estimate | None]) -> None:
    for place, (estimate, ink) in enumerate(zip(estimates, (*_INKS, _GREY), strict=False)):
        if estimate:
            axes.bar(place, estimate.value, width=0.6, color=ink, alpha=0.55)
        if estimate and estimate.low is not None and estimate.high is not None:
            axes.plot([place, place], [estimate.low, estimate.high], color="black", marker="_", markersize=12)
    axes.set_xticks(range(len(names)), names, parse_math=False)
    axes.set_title(title)
