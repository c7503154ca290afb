"""The report's part on one sheet."""

from collections.abc import Iterator, Sequence

from tearsim.design.balance.advice import Advice
from tearsim.design.balance.appraisal import Appraisal
from tearsim.design.balance.markup import Content, Html, bar, table, tag
from tearsim.design.balance.page_art import Art
from tearsim.design.balance.records import OFFSETS, PAR_HAND, Deal
from tearsim.design.balance.sheet_advice import CULPRITS, on_sheet
from tearsim.design.balance.standing import DOMINANT, WEAK, CardStanding, QuestStanding
from tearsim.paper.hands import HANDS, Hand
from tearsim.paper.units import SIDES, Side
from tearsim.quest.cards import WILDS, Card
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import conditions, counted, listed, recipe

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
