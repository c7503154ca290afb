"""Advice on cards that are dominant, weak or dead: new values, or what to move instead."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median_low

from tearsim.design.balance.advice import Advice, Level
from tearsim.design.balance.appraisal import Appraisal
from tearsim.design.balance.standing import CardStanding, QuestStanding
from tearsim.quest.cards import WILDS, Card
from tearsim.quest.words import counted, listed, recipe


def on_deck(sheets: Sequence[Appraisal]) -> list[Advice]:
    """A card that is out of line on most of the layouts has the wrong value."""
    by_card: dict[Card, list[CardStanding]] = defaultdict(list)
    for sheet in sheets:
        for standing in sheet.cards:
            by_card[standing.card].append(standing)
    found = []
    for card, standings in by_card.items():
        for word, statuses in (("dominant", ("dominant",)), ("weak", ("weak", "dead"))):
            alike = [standing for standing in standings if standing.status in statuses]
            if len(alike) > max(1, len(standings) / 2):
                share = fmean(standing.share for standing in standings)
                where = f"on {len(alike)} of {len(standings)} layouts"
                finding = f"{card.name} is {word} {where}, with {share:.0%} of the points in its rounds."
                change = _new_values(alike) or "change its recipe"
                remedy = f"The cause is more likely the card than a layout: {change}."
                found.append(Advice("fix", f"{word}-card", finding, remedy, card.id))
    return found


def on_card(standing: CardStanding, sheet: Appraisal) -> Iterator[Advice]:
    card, values = standing.card, _new_values([standing])
    level: Level = "consider" if card.type == "bonus" else "fix"
    takes = f"takes {standing.share:.0%} of the points in its rounds"
    if standing.status == "dominant" and standing.favourite:
        icons, times = standing.favourite
        move = f"move or remove {listed(icons)}" if len(icons) == 1 else f"move {listed(icons)} apart"
        remedy = _either(values, f"{move}: that piece is in {times} of its {standing.plans} plans")
        yield Advice(level, "dominant-card", f"{card.name} is dominant: it {takes}.", remedy, card.id, icons)
    elif standing.status == "weak":
        remedy = _either(values, _placing(max(standing.quests, key=lambda quest: quest.share), sheet))
        yield Advice("fix", "weak-card", f"{card.name} is hardly worth going for: it {takes}.", remedy, card.id)
    elif standing.status == "dead":
        easiest = min(standing.quests, key=lambda quest: (quest.length is None, quest.quest.size))
        finding = f"{card.name} is dead: {_cause(easiest)}."
        yield Advice(level, "dead-card", finding, _either(values, _placing(easiest, sheet)), card.id)
    for quest in standing.quests if standing.status != "dead" else ():
        # A card's lesser quests are fallbacks for people, which the best plans may well pass over.
        fallback = quest.cause == "outbid" and any(
            other.pieces and other.quest.points > quest.quest.points for other in standing.quests
        )
        if quest.status == "dead" and not fallback:
            finding = f"{card.name}’s quest “{recipe(quest.quest)}” is dead: {_cause(quest)}."
            value = f"raise it from {quest.quest.points} to {quest.suggested} points" if quest.suggested else ""
            yield Advice("consider", "dead-quest", finding, _either(value, _placing(quest, sheet)), card.id)


def on_poorest(sheet: Appraisal) -> str:
    """What to do for the card whose deals lag furthest behind those of the best card of its type."""
    cards = [standing for standing in sheet.cards if standing.card.type != "bonus"]
    pairs = [(poor, rich) for poor in cards for rich in cards if poor.card.type == rich.card.type]
    poor, rich = max(pairs, key=lambda pair: pair[1].par - pair[0].par)
    layout = _placing(max(poor.quests, key=lambda quest: quest.share), sheet)
    behind = f"Deals with {poor.card.name} average {poor.par:.0f}, and those with {rich.card.name} {rich.par:.0f}."
    return f"{behind} {_either(f'raise the points of {poor.card.name}', layout)}"


def _new_values(standings: Sequence[CardStanding]) -> str:
    """`raise its points from 2, 4, 7 to 3, 5, 7`, for one card on some sheets; empty if points can't help."""
    old = [quest.points for quest in standings[0].card.quests]
    new = [median_low(one.quests[n].suggested or points for one in standings) for n, points in enumerate(old)]
    before, after = ("/".join(map(str, points)) for points in (old, new))
    return "" if new == old else f"{'raise' if new > old else 'lower'} its points from {before} to {after}"


def _cause(quest: QuestStanding) -> str:
    if quest.cause == "outbid":
        return f"its best piece takes {quest.length:.0f} mm of tearing, which always earns more elsewhere"
    if quest.cause == "unreachable":
        return "no scoring piece was found for it, even with nothing else to go for"
    return "the sheet lacks the icons for it"


def _placing(standing: QuestStanding, sheet: Appraisal) -> str:
    quest = standing.quest
    if missing := quest.fit(sheet.survey.sheet.supply).missing:
        return "add " + listed(counted(count, WILDS.get(name, name)) for name, count in missing.items())
    needs = [
        ("nothing behind", quest.blank_back),
        (f"{counted(quest.whole_curses, 'whole curse')} behind", quest.whole_curses),
        ("treasure behind", quest.treasure_factor > 0 and not quest.blank_back),
    ]
    behind = [words for words, applies in needs if applies]
    what = recipe(quest) if quest.size > 1 else f"one {WILDS.get(quest.front[0][0], quest.front[0][0])} icon"
    place = ("side by side " if quest.size > 1 else "") + ("in a corner" if quest.corner else "near an edge")
    return f"put {what} {place}" + (f", with {listed(behind)}" if behind else "")


def _either(value: str, layout: str) -> str:
    text = f"{value}; or {layout}." if value else f"{layout}."
    return text[0].upper() + text[1:]
