"""Pictures of the table and of a simulation."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon, Rectangle

from tearsim.addons.apart.cards import INKS, Card, spell
from tearsim.addons.apart.halves import Throw
from tearsim.addons.apart.player import Player
from tearsim.addons.apart.tableau import AREA_HEIGHT, AREA_WIDTH, HEIGHT, WIDTH, bounds
from tearsim.draw.lettering import printable
from tearsim.draw.notebook import Picture
from tearsim.draw.saving import own_style
from tearsim.paper.units import Point

_FELT, _GOLD, _GREY = "#dcebdd", "#ffe08a", "#777777"
_PIPS = str.maketrans("HDSC", "♥♦♠♣")
_MARGIN = 25  # mm shown around an area


@own_style()
def table_figure(title: str, players: Sequence[Player], scores: Sequence[int], totals: Sequence[int]) -> Figure:
    figure = Picture(figsize=(13, 5.4), layout="constrained")
    figure.suptitle(title, fontweight="bold")
    figure.supxlabel("Gold: in a set.  Dashed: claimed after the throw.  Cross: the aim.", fontsize=9, color=_GREY)
    for seat, axes in enumerate(figure.subplots(1, 2)):
        _draw_area(axes, players, seat, scores[seat], totals[seat])
    return figure


def _draw_area(axes: Axes, players: Sequence[Player], seat: int, score: int, total: int) -> None:
    player, throw = players[seat], players[1 - seat].throw
    title = f"{printable(player.name)}: {total} in all, {score} this game"
    axes.set_title(f"{title}\ndeck {len(player.deck)}, reserve {len(player.reserve)}", fontsize=10, parse_math=False)
    axes.add_patch(Rectangle((0, 0), AREA_WIDTH, AREA_HEIGHT, facecolor=_FELT, edgecolor=_GREY, linewidth=0.5))
    for card, centre in player.tableau.placed:
        _draw_card(axes, card, centre, INKS[seat], fill=_GOLD if player.tableau.sets_around(card) else "white")
    if throw:
        for card, centre in throw.taken.placed:
            if player.tableau.has_room_at(centre):
                _draw_card(axes, card, centre, _GREY, fill=None)
        _draw_throw(axes, throw, INKS[1 - seat])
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
