"""What to change on a sheet and its cards, the most pressing first."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median_low
from typing import Literal, get_args

from tearsim.design.balance.rating import CardStats, QuestStats, RatedSheet
from tearsim.design.balance.solving import RATED_OFFSET, Deal
from tearsim.paper.wobble import HANDS
from tearsim.quest.cards import WILDS, Card
from tearsim.quest.game import ROUNDS
from tearsim.quest.grammar import counted, listed, some
from tearsim.quest.words import recipe
from tearsim.solver.limits import NECK

Level = Literal["fix", "consider"]

#: A mark under these gets advice.
_EVEN_DEALS, _FORGIVING, _MISPRINT_PROOF = 0.6, 0.65, 0.8
#: So does a larger share of unused icons, or of games in which the expert has no paper left for a round.
_UNUSED_FRONT, _UNUSED_TREASURE, _OUT_OF_PAPER = 0.35, 0.25, 0.25
#: The advice names this many of the icons or kinds that cause a fault.
MOST_NAMED = 3
#: Another seed moves a rating by about this much.
_NOISE = 2
_LARGEST_RAISE = 4
_TUNE_LAYOUT = "`tearsim tune --only layout` does this for you."


@dataclass(frozen=True)
class Recommendation:
    level: Level
    code: str
    finding: str
    remedy: str
    #: The id of the card that it is about.
    card: str | None = None
    #: The ids of the icons to look at.
    icons: tuple[str, ...] = ()
    #: The points that it suggests for the card's quests, in order.
    points: tuple[int, ...] = ()


def on_deck(sheets: Sequence[RatedSheet]) -> list[Recommendation]:
    """A card that is dominant or weak on most of the layouts has the wrong points."""
    by_card: dict[Card, list[CardStats]] = defaultdict(list)
    for sheet in sheets:
        for stats in sheet.cards:
            by_card[stats.card].append(stats)
    found = []
    for card, on_sheets in by_card.items():
        for word, statuses in (("dominant", ("dominant",)), ("weak", ("weak", "dead"))):
            alike = [stats for stats in on_sheets if stats.status in statuses]
            if len(alike) > max(1, len(on_sheets) / 2):
                share = fmean(stats.share for stats in on_sheets)
                where = f"on {len(alike)} of {len(on_sheets)} layouts"
                finding = f"{card.name} is {word} {where}, with {share:.0%} of the points in its rounds."
                points = _suggested(alike)
                change = _repricing(card, points) or "change its recipe"
                remedy = f"The cause is more likely the card than a layout: {change}."
                found.append(Recommendation("fix", f"{word}-card", finding, remedy, card.id, points=points))
    return found


def on_card(stats: CardStats, sheet: RatedSheet) -> Iterator[Recommendation]:
    card, points = stats.card, _suggested([stats])
    repricing = _repricing(card, points)
    level: Level = "consider" if card.type == "bonus" else "fix"
    takes = f"takes {stats.share:.0%} of the points in its rounds"
    if stats.status == "dominant" and stats.favourite:
        icons, times = stats.favourite
        move = f"move or remove {listed(icons)}" if len(icons) == 1 else f"move {listed(icons)} apart"
        remedy = _either(repricing, f"{move}: that piece is in {times} of its {stats.plans} plans")
        yield Recommendation(
            level, "dominant-card", f"{card.name} is dominant: it {takes}.", remedy, card.id, icons, points
        )
    elif stats.status == "weak":
        main = max(stats.quests, key=lambda quest: quest.share)
        finding, remedy = (
            f"{card.name} is hardly worth going for: it {takes}.",
            _either(repricing, _placing(main, sheet)),
        )
        yield Recommendation("fix", "weak-card", finding, remedy, card.id, _icons_for(main, sheet), points)
    elif stats.status == "dead":
        easiest = min(stats.quests, key=lambda quest: (quest.length is None, quest.quest.size))
        finding, remedy = f"{card.name} is dead: {_cause(easiest)}.", _either(repricing, _placing(easiest, sheet))
        yield Recommendation(level, "dead-card", finding, remedy, card.id, _icons_for(easiest, sheet), points)
    for quest in stats.quests if stats.status != "dead" else ():
        # A card's lesser quests are fallbacks for people, which the best plans may well pass over.
        fallback = quest.cause == "outbid" and any(
            other.pieces and other.quest.points > quest.quest.points for other in stats.quests
        )
        if quest.status == "dead" and not fallback:
            finding = f"{card.name}’s quest “{recipe(quest.quest)}” is dead: {_cause(quest)}."
            value = f"raise it from {quest.quest.points} to {quest.suggested} points" if quest.suggested else ""
            raised = tuple((one is quest and one.suggested) or one.quest.points for one in stats.quests)
            remedy, icons = _either(value, _placing(quest, sheet)), _icons_for(quest, sheet)
            yield Recommendation("consider", "dead-quest", finding, remedy, card.id, icons, raised if value else ())


def _on_poorest(sheet: RatedSheet, finding: str) -> Recommendation:
    """What to do for the card whose deals lag furthest behind those of the best card of its type."""
    cards = [stats for stats in sheet.cards if stats.card.type != "bonus"]
    pairs = [(poor, rich) for poor in cards for rich in cards if poor.card.type == rich.card.type]
    poor, rich = max(pairs, key=lambda pair: pair[1].par - pair[0].par)
    # Half the gap: a card that pays more is also torn more often.
    pieces = max(1, sum(quest.pieces for quest in poor.quests))
    most = min(_LARGEST_RAISE, max(quest.points for quest in poor.card.quests))
    step = max(1, min(round((rich.par - poor.par) / 2 / pieces), most))
    points = tuple(quest.points + step for quest in poor.card.quests)
    main = max(poor.quests, key=lambda quest: quest.share)
    change = _either(_repricing(poor.card, points, f"the points of {poor.card.name}"), _placing(main, sheet))
    behind = f"Deals with {poor.card.name} average {poor.par:.0f}, and those with {rich.card.name} {rich.par:.0f}."
    remedy = f"{behind} {change} `tearsim tune` evens out all the deals at once."
    return Recommendation("consider", "uneven-deals", finding, remedy, poor.card.id, _icons_for(main, sheet), points)


def _suggested(card_on_sheets: Sequence[CardStats]) -> tuple[int, ...]:
    """New points for one card's quests, in the order that they had; none if points can't help."""
    old = [quest.points for quest in card_on_sheets[0].card.quests]
    new = [median_low(one.quests[n].suggested or points for one in card_on_sheets) for n, points in enumerate(old)]
    for n in sorted(range(len(old)), key=old.__getitem__):
        new[n] = max([new[n], *(new[lower] + 1 for lower in range(len(old)) if old[lower] < old[n])])
    return () if new == old else tuple(new)


def _repricing(card: Card, new: tuple[int, ...], whose: str = "its points") -> str:
    """`raise its points from 2/4/7 to 3/5/7`, or nothing."""
    old = tuple(quest.points for quest in card.quests)
    verb = "raise" if sum(new) > sum(old) else "lower"
    return f"{verb} {whose} from {slashed(old)} to {slashed(new)}" if new else ""


def slashed(points: Sequence[int]) -> str:
    return "/".join(map(str, points))


def _icons_for(stats: QuestStats, sheet: RatedSheet) -> tuple[str, ...]:
    """The unused icons that the quest could take."""
    return tuple(icon.id for icon in sheet.unused("front") if stats.quest.takes({icon.kind: 1}))


def _cause(quest: QuestStats) -> str:
    if quest.cause == "outbid":
        return f"its best piece takes {quest.length:.0f} mm of tearing, which always earns more elsewhere"
    if quest.cause == "unreachable":
        return "no scoring piece was found for it, even with nothing else to go for"
    return "the sheet lacks the icons for it"


def _placing(stats: QuestStats, sheet: RatedSheet) -> str:
    quest = stats.quest
    if missing := quest.fit(sheet.solved.sheet.supply).missing:
        return "add " + listed(counted(count, WILDS.get(name, name)) for name, count in missing.items())
    behind = quest.hints.placing()
    what = recipe(quest) if quest.size > 1 else f"one {WILDS.get(quest.front[0][0], quest.front[0][0])} icon"
    place = ("side by side " if quest.size > 1 else "") + ("in a corner" if quest.hints.corners else "near an edge")
    return f"put {what} {place}" + (f", with {listed(behind)}" if behind else "")


def _either(value: str, layout: str) -> str:
    text = f"{value}; or {layout}." if value else f"{layout}."
    return text[0].upper() + text[1:]


def verdict(ranked: Sequence[RatedSheet]) -> str:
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


def on_sheet(sheet: RatedSheet) -> list[Recommendation]:
    found = list(_on_deal(sheet))
    if not sheet.par():
        finding = "Nothing can be scored: no piece could be torn out within the hand limits."
        return [
            Recommendation(
                "fix", "no-score", finding, f"{_room(sheet.solved.method.par_hand)} Bring each quest’s icons together."
            ),
            *found,
        ]
    found += [advice for card in sheet.cards for advice in on_card(card, sheet)]
    found += [*_on_rounds(sheet), *_on_icons(sheet), *_on_tolerances(sheet), *_on_games(sheet)]
    return sorted(found, key=lambda advice: get_args(Level).index(advice.level))


def _on_deal(sheet: RatedSheet) -> Iterator[Recommendation]:
    suited = Counter(stats.card.type for stats in sheet.cards)
    if not suited["boss"] or suited["monster"] < ROUNDS:
        have = f"{counted(suited['boss'], 'boss card')} and {counted(suited['monster'], 'monster card')}"
        remedy = f"A game needs a boss and {ROUNDS} monsters. Add the icons that more cards ask for, or add cards."
        yield Recommendation("fix", "few-cards", f"No game can be dealt: the sheet can supply {have}.", remedy)


def _on_rounds(sheet: RatedSheet) -> Iterator[Recommendation]:
    if sheet.marks["rounds"] < _EVEN_DEALS:
        poorest, richest = (pick(sheet.pars, key=sheet.pars.__getitem__) for pick in (min, max))
        finding = (
            f"The deal matters too much: par is {sheet.pars[poorest]} for {_names(poorest)}, "
            f"but {sheet.pars[richest]} for {_names(richest)}."
        )
        yield _on_poorest(sheet, finding)


def _names(deal: Deal) -> str:
    return listed(card.name for card in deal.cards)


def _on_icons(sheet: RatedSheet) -> Iterator[Recommendation]:
    page, front, treasure = sheet.solved.sheet, sheet.unused("front"), sheet.unused("back")
    treasures = len(sheet.wanted) - len(page.front)
    if len(treasure) > _UNUSED_TREASURE * treasures:
        ids = tuple(icon.id for icon in treasure)
        finding = f"{len(treasure)} of {counted(treasures, 'treasure')} {_is(ids)} never collected: {listed(ids)}."
        remedy = f"Move each wholly behind one front icon, clear of the neighbouring icons. {_TUNE_LAYOUT}"
        yield Recommendation("consider", "idle-treasure", finding, remedy, icons=ids)
    if len(front) > _UNUSED_FRONT * len(page.front):
        ids, kinds = tuple(icon.id for icon in front), Counter(icon.kind.name for icon in front).most_common()
        which = listed(counted(count, name) for name, count in kinds[:MOST_NAMED])
        finding = f"{len(front)} of {len(page.front)} front icons {_is(ids)} never taken, above all {which}."
        remedy = f"Change them to kinds that complete a quest with their neighbours. {_TUNE_LAYOUT}"
        yield Recommendation("consider", "idle-icons", finding, remedy, icons=ids)


def _is(things: Sequence[str]) -> str:
    return "is" if len(things) == 1 else "are"


def _on_tolerances(sheet: RatedSheet) -> Iterator[Recommendation]:
    hand = sheet.solved.method.hand
    if sheet.marks["hands"] < _FORGIVING:
        scores = f"{sheet.expected(hand):.0f} where par is {sheet.par():.0f}"
        yield Recommendation(
            "consider", "tight", f"The sheet is tight: {some(1, hand)} hand scores {scores}.", _room(hand)
        )
    if sheet.marks["print"] < _MISPRINT_PROOF and (ids := tuple(sheet.misprint["losses"])[:MOST_NAMED]):
        finding = f"A back printed {RATED_OFFSET} mm off costs {1 - sheet.marks['print']:.0%} of par."
        remedy = f"Start with {listed(ids)}: centre treasure behind a larger icon, and move curses away from the tears."
        yield Recommendation("consider", "misprint", finding, f"{remedy} {_TUNE_LAYOUT}", icons=ids)


def _on_games(sheet: RatedSheet) -> Iterator[Recommendation]:
    if sheet.games and (share := sheet.games.out_of_paper("expert")) > _OUT_OF_PAPER:
        finding = f"The paper runs out: in {share:.0%} of its games, the expert had a round with no quest to go for."
        shorter = round(sheet.solved.method.length * 0.7, -1)
        remedy = (
            f"Use a larger sheet with more icons, or play shorter rounds: try `tearsim balance --length {shorter:g}`."
        )
        yield Recommendation("consider", "out-of-paper", finding, remedy)


def _room(hand: str) -> str:
    return f"Use fewer or smaller icons, to leave {NECK + 2 * HANDS[hand].clearance:g} mm between them."
