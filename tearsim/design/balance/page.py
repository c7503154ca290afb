"""The report as one HTML page. The markup is in templates/; this module works out what goes into it."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import get_args

import jinja2
import numpy as np
import shapely

from tearsim.design.balance import advice, rating
from tearsim.design.balance.measures import BONUS_SHARES, TARGETS
from tearsim.design.balance.par import TRIALS, Deal, HandPlan, Pars
from tearsim.design.balance.sheet_report import GOOD_PLAN, SheetReport
from tearsim.files.text import without_controls
from tearsim.paper.segments import polylines
from tearsim.paper.units import Points, Side
from tearsim.paper.wobble import HANDS
from tearsim.quest.cards import WILDS, Card, CardType
from tearsim.quest.grammar import counted, listed
from tearsim.quest.icons import Area, Icon, Kind
from tearsim.quest.sheet import Sheet
from tearsim.solver.limits import NECK

_PLANS_SHOWN = 8


def page(ranked: Sequence[SheetReport]) -> str:
    kinds = dict.fromkeys(icon.kind for one in ranked for icon in one.rated.sheet.icons if icon.kind.art)
    # Each card, with the best sheet that can supply it.
    cards = {card: one.rated.sheet for one in reversed(ranked) for card in one.rated.piles.cards}
    text = _template().render(
        ranked=ranked,
        method=ranked[0].rated.method,
        kind_ids={kind: f"kind-{number}" for number, kind in enumerate(kinds)},
        cards=sorted(cards.items(), key=lambda entry: get_args(CardType).index(entry[0].type)),
    )
    return without_controls(text, keep="\n\t")


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"percent": "{:.0%}".format, "g": "{:g}".format, "fixed": "{:.{}f}".format}
    environment.filters |= {"counted": counted, "listed": listed, "area_path": _area_path, "tears_path": _tears_path}
    environment.globals |= {"advice": advice, "rating": rating, "Deal": Deal, "HANDS": HANDS, "NECK": NECK}
    environment.globals |= {"TARGETS": TARGETS, "BONUS_SHARES": BONUS_SHARES, "GOOD_PLAN": GOOD_PLAN, "TRIALS": TRIALS}
    helpers = _card_kind, _circle, _labelled, _sample_deals, _icons_taken
    environment.globals |= {helper.__name__.lstrip("_"): helper for helper in helpers}
    return environment.get_template("page.html")


def _card_kind(card: Card, sheet: Sheet) -> Kind | None:
    """A kind that the card asks for, preferably of the card's own type."""
    names = [name for quest in card.quests for name, _ in quest.front]
    kinds = [kind for name in names for kind in sheet.supply if kind.name == name or kind.category == WILDS.get(name)]
    return max(kinds, key=lambda kind: kind.category == card.type, default=None)


def _circle(icon: Icon) -> tuple[float, float, float]:
    hull = icon.silhouette.convex_hull
    middle = shapely.minimum_bounding_circle(hull).centroid
    return round(middle.x, 2), round(middle.y, 2), round(1.1 * shapely.minimum_bounding_radius(hull), 2)


def _labelled(report: SheetReport, side: Side) -> list[Icon]:
    """The icons that the report's sentences name."""
    named = {icon for stats in report.cards if stats.status == "dominant" for icon in stats.favourite}
    named |= {icon.id for icon in report.rated.unused("back")}
    named |= {icon for one in report.misprints for icon in list(one["losses"])[: advice.MOST_NAMED]}
    return [icon for icon in report.rated.sheet.icons if icon.side == side and icon.id in named]


def _sample_deals(pars: Pars) -> list[Deal]:
    """A few deals that between them show the most cards."""
    bosses = list(dict.fromkeys(deal.boss for deal in pars.rounds))
    monsters = list(dict.fromkeys(deal.monster for deal in pars.rounds))
    count = min(_PLANS_SHOWN, max(len(bosses), len(monsters)))
    return [Deal(bosses[n % len(bosses)], monsters[n % len(monsters)]) for n in range(count)]


def _icons_taken(play: HandPlan, sheet: Sheet) -> list[Icon]:
    taken = {icon for piece in play["pieces"] for icon in piece["front"]}
    return [icon for icon in sheet.front if icon.id in taken]


def _area_path(area: Area, scale: float = 1, digits: int = 2) -> str:
    scaled = shapely.transform(area, lambda points: points * scale).simplify(10.0**-digits)
    return _path(polylines(shapely.get_rings(shapely.get_parts(scaled))), digits, "Z")


def _tears_path(tears: list[list[list[float]]]) -> str:
    return _path(map(np.array, tears), 2, "")


def _path(lines: Iterable[Points], digits: int, end: str) -> str:
    numbers = (" ".join(f"{number:.10g}" for number in line.round(digits).ravel().tolist()) for line in lines)
    return "".join(f"M{line}{end}" for line in numbers)
