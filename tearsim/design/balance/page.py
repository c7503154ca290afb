"""The report as one HTML page: advice first, then the ranking, then each sheet's figures."""

import html
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from importlib.resources import files

import numpy as np
import shapely

from tearsim.design.balance.advice import CULPRITS, Advice, on_deck, on_sheet, verdict
from tearsim.design.balance.rating import (
    DOMINANT,
    MARKS,
    OFFSETS,
    PAR_HAND,
    TRIALS,
    WEAK,
    Appraisal,
    CardStanding,
    Deal,
    Mark,
    Play,
    QuestStanding,
)
from tearsim.paper.segments import polylines
from tearsim.paper.units import SIDES, Points, Side
from tearsim.paper.wobble import HANDS, Hand
from tearsim.quest.cards import WILDS, Card
from tearsim.quest.icons import Area, Icon, Kind
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import conditions, counted, listed, recipe
from tearsim.solver.limits import LENGTH, NECK

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Html(str):
    """Text that is markup already."""


Content = str | Iterable["Content"]


def tag(name: str, *content: Content, **attributes: object) -> Html:
    """`name` may end in classes, as in CSS: `td.number`. An attribute that is False is left out."""
    name, *classes = name.split(".")
    if classes:
        attributes = {"class": " ".join(classes)} | attributes
    written = "".join(
        f' {key.replace("_", "-")}="{_escaped(str(value))}"' for key, value in attributes.items() if value is not False
    )
    return Html(f"<{name}{written}>{_joined(content)}</{name}>")


def table(style: str, heads: Iterable[Content], rows: Iterable[Content]) -> Html:
    """It scrolls sideways where it is too wide."""
    head = tag("thead", tag("tr", (tag("th", head, scope="col") for head in heads)))
    return tag("div.scroll", tag(f"table.{style}", head, tag("tbody", (tag("tr", row) for row in rows))), tabindex=0)


def bar(share: float) -> Html:
    return tag("span.bar", tag("span", style=f"width:{share:.0%}"))


def _joined(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Html) else _escaped(content)
    return "".join(map(_joined, content))


def _escaped(text: str) -> str:
    return html.escape(_UNPRINTABLE.sub("\ufffd", text))


#: A kind's art is written this large, in whole numbers.
_UNITS = 400


class Art:
    def __init__(self) -> None:
        self._ids: dict[object, str] = {}
        self._defined: list[Html] = []

    def definitions(self) -> Html:
        """All that was drawn so far refers to these."""
        return tag("svg.definitions", tag("defs", self._defined), aria_hidden="true")

    def emblem(self, kind: Kind) -> Html:
        """A kind's art at the size of the text around it; nothing if it has none."""
        if not kind.art:
            return Html()
        box = f"{-_UNITS // 2} {-_UNITS // 2} {_UNITS} {_UNITS}"
        return tag("svg.emblem", tag("use", href=self._kind(kind)), viewBox=box, aria_hidden="true")

    def map(
        self, sheet: Sheet, side: Side, idle: Collection[str], named: Collection[str], notes: dict[str, str]
    ) -> Html:
        """A face as seen from its own side, with its idle icons ringed. Behind the back, the front shows through."""
        left, _, right, _ = sheet.paper.shape.bounds
        paper = sheet.paper.shape if side == "front" else sheet.mirror(sheet.paper.shape)
        layers = [tag("path.paper", d=_area(paper))]
        if side == "back":
            layers.append(tag("use.ghost", href=self._front(sheet), transform=f"matrix(-1 0 0 1 {left + right:g} 0)"))
        icons = sheet.front if side == "front" else sheet.back
        for icon in icons:
            marks = [tag("title", notes[icon.id]), self._icon(icon)]
            layers.append(tag("g.idle", _ring(icon), marks) if icon.id in idle else tag("g", marks))
        names = [_name(icon, sheet) for icon in icons if icon.id in named]
        return _frame(sheet, f"The {side}, with the icons that no plan uses ringed", layers, names)

    def plan(self, sheet: Sheet, play: Play) -> Html:
        taken = {icon for prize in play["prizes"] for icon in prize["front"]}
        return _frame(
            sheet,
            "The tears of a plan",
            tag("path.paper", d=_area(sheet.paper.shape)),
            tag("use.ghost", href=self._front(sheet)),
            (self._icon(icon) for icon in sheet.front if icon.id in taken),
            tag("path.tears", d=_path(map(np.array, play["tears"]))),
        )

    def _icon(self, icon: Icon) -> Html:
        if icon.at is None:
            return tag("g", (tag("path", d=_area(area), fill=fill) for area, fill in icon.painted))
        place = f"translate({icon.at[0]:g} {icon.at[1]:g}) rotate({icon.rotate % 360:g}) scale({icon.size / _UNITS:g})"
        return tag("use", href=self._kind(icon.kind), transform=place)

    def _kind(self, kind: Kind) -> str:
        coats = ((shapely.transform(area, lambda points: points * _UNITS), fill) for area, fill in kind.painted)
        return self._define(kind, (tag("path", d=_area(area, digits=0), fill=fill) for area, fill in coats))

    def _front(self, sheet: Sheet) -> str:
        return self._define(id(sheet), map(self._icon, sheet.front))

    def _define(self, key: object, content: Content) -> str:
        if key not in self._ids:
            self._ids[key] = f"art-{len(self._ids)}"
            self._defined.append(tag("g", content, id=self._ids[key]))
        return f"#{self._ids[key]}"


def _frame(sheet: Sheet, label: str, *layers: Content) -> Html:
    left, top, _, _ = sheet.paper.shape.bounds
    box = "{:g} {:g} {:g} {:g}".format(left, top, *sheet.size)
    return tag("svg.face", layers, viewBox=box, role="img", aria_label=label)


def _circle(icon: Icon) -> tuple[float, float, float]:
    hull = icon.silhouette.convex_hull
    middle = shapely.minimum_bounding_circle(hull).centroid
    return round(middle.x, 2), round(middle.y, 2), round(1.1 * shapely.minimum_bounding_radius(hull), 2)


def _ring(icon: Icon) -> Html:
    x, y, radius = _circle(icon)
    return tag("circle", cx=x, cy=y, r=radius)


def _name(icon: Icon, sheet: Sheet) -> Html:
    """Its id, on the side of its ring that faces the middle of the sheet."""
    (x, y, radius), size = _circle(icon), max(sheet.size) / 50
    below = y < sheet.paper.shape.envelope.centroid.y
    baseline = y + radius + size / 2 if below else y - radius
    return tag("text", icon.id, x=x, y=f"{baseline:.2f}", font_size=f"{size:.2f}", stroke_width=f"{size / 4:.2f}")


def _area(area: Area, *, digits: int = 2) -> str:
    rings = shapely.get_rings(shapely.get_parts(area.simplify(10.0**-digits)))
    return _path(polylines(rings), digits=digits, end="Z")


def _path(lines: Iterable[Points], *, digits: int = 2, end: str = "") -> str:
    def numbers(points: Points) -> Sequence[str]:
        return [f"{number:.10g}" for number in points.round(digits).ravel().tolist()]

    return "".join(f"M{' '.join(numbers(line))}{end}" for line in lines)


_PLANS_SHOWN = 8
_CAUSES = {"outbid": "other quests pay better", "unreachable": "no piece found", "unsupplied": "icons missing"}


def section(title: str, lead: str, *content: Content) -> Html:
    return tag("section", tag("h2", title), tag("p.lead", lead) if lead else (), content)


def advice_list(advice: Sequence[Advice], cards: Sequence[Card], sheet: Sheet, art: Art) -> Html:
    if not advice:
        return tag("p.clear", "Nothing stands out. Every boss and monster is worth going for: print it and play.")
    by_id = {card.id: card for card in cards}

    def item(one: Advice) -> Html:
        picture = emblem(by_id[one.card], sheet, art) if one.card else ()
        words = tag("div", tag("span.badge." + one.level, one.level), tag("strong", one.finding), tag("p", one.remedy))
        return tag("li", words, picture)

    return tag("ol.advice", map(item, advice))


def emblem(card: Card, sheet: Sheet, art: Art) -> Html:
    """The art of an icon that the card asks for, preferably of the card's own type."""
    names = [name for quest in card.quests for name, _ in quest.front]
    kinds = [kind for name in names for kind in sheet.supply if kind.name == name or kind.category == WILDS.get(name)]
    return art.emblem(max(kinds, key=lambda kind: kind.category == card.type)) if kinds else Html()


def figures(sheet: Appraisal, art: Art) -> Iterator[Html]:
    yield section(
        "Par",
        "The best round found on a fresh sheet, for each deal and hand. "
        "Under it is how much of that survives the hand’s wobble, on average.",
        tag("div.hands", (_pars(sheet, hand) for hand in HANDS.values())),
    )
    yield section(
        "Cards and quests",
        f"Each card’s share of the points in its rounds, leaving out those with a dead card. A boss or monster is "
        f"dominant from {DOMINANT:.0%}, and weak under {WEAK:.0%}. A quest is dead if no plan completes it.",
        tag("div.cards", (_card(standing, sheet.survey.sheet, art) for standing in sheet.cards)),
    )
    yield section(
        "Never used",
        "Ringed icons and treasure are on no plan’s scoring piece. A few are normal: plans start on a fresh sheet, "
        "and later rounds reach further. Icons that the advice names have labels.",
        tag("div.maps", (_map(sheet, side, art) for side in SIDES)),
    )
    yield section(
        "When the back prints off",
        f"Par’s own tears, scored again with the back moved {OFFSETS[0]} to {OFFSETS[-1]} mm in eight directions.",
        _misprints(sheet),
    )
    yield section(
        "What par tears",
        f"Some of the {PAR_HAND} hand’s plans, with the icons that score in full colour.",
        tag("div.plans", (_plan(sheet, deal, art) for deal in _diagonal(list(sheet.pars)))),
    )


def _pars(sheet: Appraisal, hand: Hand) -> Html:
    rounds, best = sheet.survey.rounds, max(1, *sheet.pars.values())
    bosses, monsters = dict.fromkeys(deal.boss for deal in rounds), dict.fromkeys(deal.monster for deal in rounds)

    def cell(deal: Deal) -> Html:
        play = rounds[deal][hand.name]
        shade = f"background:rgba(255,190,30,{0.85 * (play['par'] / best) ** 2:.2f})"
        return tag("td", tag("b", str(play["par"])), tag("small", f"{play['expected']:.0f}"), style=shade)

    rows = (
        [tag("th", boss.name if boss else "No boss", scope="row"), [cell(Deal(boss, monster)) for monster in monsters]]
        for boss in bosses
    )
    return tag(
        "div",
        tag("h3", f"{hand.name.title()} hand: {sheet.par(hand.name):.1f}"),
        tag(
            "p.note",
            f"Keeps {hand.clearance:g} mm clear, wobbles {hand.sigma:g} mm, scores {sheet.expected(hand.name):.1f}",
        ),
        table("pars", ["", *(monster.name if monster else "No monster" for monster in monsters)], rows),
    )


def _card(standing: CardStanding, sheet: Sheet, art: Art) -> Html:
    card = standing.card
    return tag(
        f"article.card.{card.type}",
        tag("header", emblem(card, sheet, art), tag("h3", card.name), status(standing.status)),
        tag("p.share", tag("b", f"{standing.share:.0%}"), bar(standing.share)),
        tag("ul", map(_quest, standing.quests)),
    )


def status(word: str) -> Html:
    return Html() if word == "fair" else tag(f"span.badge.{word}", word)


def _quest(standing: QuestStanding) -> Html:
    quest = standing.quest
    use = _CAUSES[standing.cause] if standing.cause else f"{standing.pieces:.1f} a round, {standing.length:.0f} mm each"
    points = tag("b", str(quest.points), tag("em", f" → {standing.suggested}") if standing.suggested else ())
    notes = (tag("small", words) for words in conditions(quest))
    return tag("li", tag("span", recipe(quest), " ", status(standing.status), notes, tag("small", use)), points)


def _map(sheet: Appraisal, side: Side, art: Art) -> Html:
    idle, page = {icon.id for icon in sheet.idle(side)}, sheet.survey.sheet
    named = {icon for one in on_sheet(sheet) if one.code != "idle-icons" for icon in one.icons}
    named |= {*(icon.id for icon in sheet.idle("back")), *list(sheet.misprint["losses"])[:CULPRITS]}
    notes = {icon.id: f"{icon.id}: in {counted(sheet.uses[icon.id], 'plan')}" for icon in page.icons}
    wanted = counted(sum(icon.side == side for icon in sheet.wanted), "icon" if side == "front" else "treasure")
    caption = tag("figcaption", tag("b", side.title()), f": {len(idle)} of {wanted} never used")
    return tag("figure", art.map(page, side, idle, named, notes), caption)


def _misprints(sheet: Appraisal) -> Html:
    true = sheet.survey.misprints[0]["mean"]
    rows = (
        [
            tag("th", f"{found['offset']} mm", scope="row"),
            tag("td.meter", tag("b", f"{found['mean']:.1f}"), bar(min(1, found["mean"] / true) if true else 0)),
            tag("td", f"{found['worst']:.1f}"),
            tag("td", f"{found['changed']:.0%}"),
            tag("td.words", listed(list(found["losses"])[:CULPRITS]) if found["losses"] else "–"),
        ]
        for found in sheet.survey.misprints
    )
    return table("plain", ["Off by", "Mean par", "Worst way", "Plans affected", "Most lost to"], rows)


def _diagonal(deals: list[Deal]) -> list[Deal]:
    """A few deals that between them show the most cards."""
    bosses, monsters = list(dict.fromkeys(d.boss for d in deals)), list(dict.fromkeys(d.monster for d in deals))
    count = min(_PLANS_SHOWN, max(len(bosses), len(monsters)))
    return [Deal(bosses[n % len(bosses)], monsters[n % len(monsters)]) for n in range(count)]


def _plan(sheet: Appraisal, deal: Deal, art: Art) -> Html:
    play = sheet.survey.rounds[deal][PAR_HAND]
    caption = tag("figcaption", tag("b", counted(play["par"], "point")), f": {listed(c.name for c in deal.cards)}")
    return tag("figure", art.plan(sheet.survey.sheet, play), caption)


_HEAD = Html(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)
_PARADE = 7


def page(ranked: Sequence[Appraisal], *, effort: float, seed: int) -> str:
    art, best = Art(), ranked[0]
    title = best.name if len(ranked) == 1 else counted(len(ranked), "layout")
    parade = sorted(best.survey.sheet.supply, key=lambda kind: (kind.category, kind.name))[:_PARADE]
    header = tag(
        "header.top",
        tag("div", tag("p.kicker", "Balance report"), tag("h1", title), tag("p", verdict(ranked))),
        tag("div.parade", map(art.emblem, parade)),
    )
    main = tag("main", (_one if len(ranked) == 1 else _many)(ranked, art), _method(effort, seed))
    style = Html(files(__package__).joinpath("page.css").read_text(encoding="utf-8"))
    head = tag("head", _HEAD, tag("title", f"Balance report: {title}"), tag("style", style))
    return "<!doctype html>\n" + tag("html", head, tag("body", art.definitions(), header, main), lang="en") + "\n"


def _one(ranked: Sequence[Appraisal], art: Art) -> Iterator[Html]:
    yield _advice("What to change", ranked[0], art)
    yield _rating(ranked[0])
    yield from figures(ranked[0], art)


def _many(ranked: Sequence[Appraisal], art: Art) -> Iterator[Html]:
    best = ranked[0]
    if found := on_deck(ranked):
        cards = [card for sheet in ranked for card in sheet.survey.cards]
        yield section("What to change in the deck", "", advice_list(found, cards, best.survey.sheet, art))
    yield _advice(f"What to change on {best.name}", best, art)
    yield _ranking(ranked)
    yield _shares(ranked, art)
    for rank, sheet in enumerate(ranked, 1):
        summary = tag("summary", f"{rank}. {sheet.name}", tag("small", f"{sheet.rating:.0f} of 100"))
        own = () if sheet is best else _advice("What to change", sheet, art)
        yield tag("details", summary, tag("div", own, figures(sheet, art), id=f"sheet-{rank}"), open=rank == 1)


def _advice(title: str, sheet: Appraisal, art: Art) -> Html:
    return section(title, "", advice_list(on_sheet(sheet), sheet.survey.cards, sheet.survey.sheet, art))


def _named(rank: int, sheet: Appraisal) -> Html:
    return tag("th", tag("a", f"{rank}. {sheet.name}", href=f"#sheet-{rank}"), scope="row")


def _rating(sheet: Appraisal) -> Html:
    marks = (
        tag(
            "li",
            tag("b", f"{mark.title}: {sheet.marks[name]:.0%}"),
            bar(sheet.marks[name]),
            tag("small", _meaning(mark)),
        )
        for name, mark in MARKS.items()
    )
    return section(f"Rating: {sheet.rating:.0f} of 100", "", tag("ul.marks", marks))


def _meaning(mark: Mark) -> str:
    return f"{mark.meaning} ({mark.weight} points)"


def _ranking(ranked: Sequence[Appraisal]) -> Html:
    rows = (
        [
            _named(rank, sheet),
            tag("td.rating", f"{sheet.rating:.0f}"),
            tag("td", f"{sheet.par():.1f}"),
            [tag("td", f"{sheet.marks[name]:.0%}", bar(sheet.marks[name])) for name in MARKS],
        ]
        for rank, sheet in enumerate(ranked, 1)
    )
    key = (tag("li", tag("b", mark.title), f": {_meaning(mark)}") for mark in MARKS.values())
    heads = ["Layout", "Rating", "Par", *(mark.title for mark in MARKS.values())]
    return section("Ranking", "", table("plain", heads, rows), tag("ul.key", key))


def _shares(ranked: Sequence[Appraisal], art: Art) -> Html:
    shown = {card: sheet.survey.sheet for sheet in reversed(ranked) for card in sheet.survey.cards}
    cards = sorted(shown, key=lambda card: ("boss", "monster", "bonus").index(card.type))

    def row(rank: int, sheet: Appraisal) -> Iterator[Html]:
        yield _named(rank, sheet)
        standings = {standing.card: standing for standing in sheet.cards}
        for one in map(standings.get, cards):
            yield tag("td", [f"{one.share:.0%}", status(one.status)] if one else "–")

    heads = ["Layout", *([emblem(card, shown[card], art), card.name] for card in cards)]
    lead = "Each card’s share of the points in its rounds. A dash is a card that the layout can’t supply."
    return section(
        "Cards across the layouts", lead, table("plain.shares", heads, map(row, range(1, len(ranked) + 1), ranked))
    )


def _method(effort: float, seed: int) -> Html:
    return tag(
        "footer",
        f"Made by tearsim with effort {effort:g} and seed {seed}. Par is the best that the solver found with "
        f"{LENGTH:g} mm of tearing and no neck under {NECK:g} mm; a better plan may exist, and another seed may move a "
        f"par by a point or two. Each wobble is {TRIALS} trials. The hands’ sizes, the thresholds and the rating’s "
        "weights are assumptions, and suggested values are a first guess: change one thing and run it again.",
    )
