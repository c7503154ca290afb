"""What to change on a sheet and its cards, the most pressing first."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median_low
from typing import Literal, get_args

from tearsim.design.balance.rating import JUDGED_OFFSET, USUAL_HAND, Appraisal, CardStanding, Deal, QuestStanding
from tearsim.paper.wobble import HANDS
from tearsim.quest.cards import WILDS, Card
from tearsim.quest.game import ROUNDS
from tearsim.quest.words import counted, listed, recipe
from tearsim.solver.limits import NECK

Level = Literal["fix", "consider"]


@dataclass(frozen=True)
class Advice:
    level: Level
    code: str
    finding: str
    remedy: str
    #: The id of the card that it is about.
    card: str | None = None
    icons: tuple[str, ...] = ()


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


#: A mark under these is worth a word.
_EVEN_DEALS, _FORGIVING, _MISPRINT_PROOF = 0.6, 0.65, 0.8
_IDLE_FRONT, _IDLE_TREASURE = 0.35, 0.25
CULPRITS = 3
#: Another seed moves a rating by about this much.
_NOISE = 2


def verdict(ranked: Sequence[Appraisal]) -> str:
    """The whole report in a sentence or two."""
    best = ranked[0]
    levels = Counter(advice.level for advice in on_sheet(best))
    to_do = [f"{counted(levels[level], 'thing')} to {level}" for level in get_args(Level) if levels[level]]
    state = f"It has {listed(to_do)}." if to_do else "Its balance needs no fixing."
    rated = f"rates {best.rating:.0f} of 100, with a mean par of {best.par():.1f}"
    if len(ranked) == 1:
        return f"This layout {rated}. {state}"
    close = [other.name for other in ranked[1:] if best.rating - other.rating < _NOISE]
    tie = f" {listed(close)} {_is(close)} too close to tell from it." if close else ""
    return f"Choose {best.name}: it {rated}. {state}{tie}"


def on_sheet(sheet: Appraisal) -> list[Advice]:
    found = list(_on_deal(sheet))
    if not sheet.par():
        finding = "Nothing can be scored: no piece could be torn out within the hand limits."
        return [Advice("fix", "no-score", finding, f"{_room('steady')} Bring each quest’s icons together."), *found]
    found += [advice for card in sheet.cards for advice in on_card(card, sheet)]
    found += [*_on_rounds(sheet), *_on_icons(sheet), *_on_accidents(sheet)]
    return sorted(found, key=lambda advice: get_args(Level).index(advice.level))


def _on_deal(sheet: Appraisal) -> Iterator[Advice]:
    suited = Counter(standing.card.type for standing in sheet.cards)
    if not suited["boss"] or suited["monster"] < ROUNDS:
        have = f"{counted(suited['boss'], 'boss card')} and {counted(suited['monster'], 'monster card')}"
        remedy = f"A game needs a boss and {ROUNDS} monsters. Add the icons that more cards ask for, or add cards."
        yield Advice("fix", "few-cards", f"No game can be dealt: the sheet can supply {have}.", remedy)


def _on_rounds(sheet: Appraisal) -> Iterator[Advice]:
    if sheet.marks["rounds"] < _EVEN_DEALS:
        poorest, richest = (pick(sheet.pars, key=sheet.pars.__getitem__) for pick in (min, max))
        finding = (
            f"The deal matters too much: par is {sheet.pars[poorest]} for {_names(poorest)}, "
            f"but {sheet.pars[richest]} for {_names(richest)}."
        )
        yield Advice("consider", "uneven-deals", finding, on_poorest(sheet))


def _names(deal: Deal) -> str:
    return listed(card.name for card in deal.cards)


def _on_icons(sheet: Appraisal) -> Iterator[Advice]:
    page, front, treasure = sheet.survey.sheet, sheet.idle("front"), sheet.idle("back")
    hoard = len(sheet.wanted) - len(page.front)
    if len(treasure) > _IDLE_TREASURE * hoard:
        ids = tuple(icon.id for icon in treasure)
        finding = f"{len(treasure)} of {counted(hoard, 'treasure')} {_is(ids)} never collected: {listed(ids)}."
        remedy = "Move each wholly behind one front icon, clear of its neighbours, best where the map shows idle icons."
        yield Advice("consider", "idle-treasure", finding, remedy, icons=ids)
    if len(front) > _IDLE_FRONT * len(page.front):
        ids, kinds = tuple(icon.id for icon in front), Counter(icon.kind.name for icon in front).most_common()
        which = listed(counted(count, name) for name, count in kinds[:CULPRITS])
        finding = f"{len(front)} of {len(page.front)} front icons {_is(ids)} never taken, above all {which}."
        remedy = "Swap those that the map rings for kinds that complete a quest with their neighbours."
        yield Advice("consider", "idle-icons", finding, remedy, icons=ids)


def _is(things: Sequence[str]) -> str:
    return "is" if len(things) == 1 else "are"


def _on_accidents(sheet: Appraisal) -> Iterator[Advice]:
    if sheet.marks["hands"] < _FORGIVING:
        scores = f"{sheet.expected(USUAL_HAND):.0f} where par is {sheet.par():.0f}"
        yield Advice(
            "consider", "tight", f"The sheet is tight: an {USUAL_HAND} hand scores {scores}.", _room(USUAL_HAND)
        )
    if sheet.marks["print"] < _MISPRINT_PROOF and (ids := tuple(sheet.misprint["losses"])[:CULPRITS]):
        finding = f"A back printed {JUDGED_OFFSET} mm off costs {1 - sheet.marks['print']:.0%} of par."
        remedy = f"Start with {listed(ids)}: centre treasure behind a larger icon, and move curses away from the tears."
        yield Advice("consider", "misprint", finding, remedy, icons=ids)


def _room(hand: str) -> str:
    return f"Use fewer or smaller icons, to leave {NECK + 2 * HANDS[hand].clearance:g} mm between them."
