"""What to change on a sheet and its cards, the most pressing first."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from statistics import median_low
from typing import Any, Literal, get_args

from tearsim.design.balance.cards import SHARES, CardStats, QuestStats
from tearsim.design.balance.games import EXPERT, NOVICE
from tearsim.design.balance.measures import TARGETS
from tearsim.design.balance.rating import RATED_OFFSET, RatedSheet
from tearsim.design.balance.sheet_report import SheetReport
from tearsim.paper.wobble import HANDS
from tearsim.play.bots import BOTS
from tearsim.quest.cards import Card
from tearsim.quest.game import ROUNDS
from tearsim.quest.grammar import counted, listed
from tearsim.solver.limits import NECK

Level = Literal["fix", "consider"]

#: A mark under these gets advice, and so does a second plan's share of the expert's points.
_FORGIVING, _MISPRINT_PROOF, _CHOICE = 0.8, 0.8, 0.5
#: So does a larger share of unused icons, or of games in which the expert has no paper left for a round.
_UNUSED_FRONT, _UNUSED_TREASURE, _OUT_OF_PAPER = 0.35, 0.25, 0.25
#: The advice names this many of the icons or kinds that cause a fault.
MOST_NAMED = 3


@dataclass(frozen=True)
class Action:
    """A command that carries out a remedy, with its option."""

    command: Literal["tune", "balance"]
    only: Literal["points", "layout"] | None = None
    length: float | None = None

    def __str__(self) -> str:
        return f"tearsim {self.command}" + (
            f" --only {self.only}" if self.only else f" --length {self.length:g}" if self.length else ""
        )


_TUNE, _TUNE_POINTS, _TUNE_LAYOUT = Action("tune"), Action("tune", "points"), Action("tune", "layout")


@dataclass(frozen=True)
class Recommendation:
    level: Level
    code: str
    finding: str
    remedy: str
    action: Action | None = None
    #: The id of the card that it is about.
    card: str | None = None
    #: The ids of the icons to look at.
    icons: tuple[str, ...] = ()
    #: The points that it suggests for the card's quests, in order.
    points: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.finding} {self.remedy}" + (f" Try `{self.action}`." if self.action else "")

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"icons": list(self.icons), "points": list(self.points)}


def standing(rated: RatedSheet) -> str:
    """Whether the game is balanced, in a sentence."""
    if rated.balanced:
        return "It is balanced."
    if rated.passes:
        closest = TARGETS[min(TARGETS, key=rated.chances.__getitem__)].title.lower()
        return f"It may be balanced, but {counted(len(rated.games), 'game')} can’t tell: it is closest on {closest}."
    if not rated.piles.can_deal:
        return "It is not balanced: it has too few cards for a game."
    missed = [TARGETS[name].title.lower() for name in rated.failed]
    missed += ["points for each icon"] * any(rule.name == "per-icon" for rule in rated.mispriced)
    return f"It is not balanced: it falls short on {listed(missed)}."


def verdict(ranked: Sequence[SheetReport]) -> str:
    """The whole report in a few sentences."""
    best, *others = (report.rated for report in ranked)
    levels = Counter(advice.level for advice in on_sheet(ranked[0]))
    to_do = [f"{counted(levels[level], 'thing')} to {level}" for level in get_args(Level) if levels[level]]
    state = standing(best) + (f" It has {listed(to_do)}." if to_do else "")
    rated = f"rates {best.rating:.0f} ± {best.error:.0f} of 100 in {counted(len(best.games), 'whole game')}"
    if not others:
        return f"This game {rated}. {state}"
    close = [other.name for other in others if best.rating - other.rating <= (best.error**2 + other.error**2) ** 0.5]
    tie = f" {listed(close)} {_is(close)} too close to tell from it." if close else ""
    return f"Choose {best.name}: it {rated}. {state}{tie}"


def on_deck(reports: Sequence[SheetReport]) -> list[Recommendation]:
    """A card that is dominant or weak on most of the layouts has the wrong points."""
    by_card: dict[Card, list[CardStats]] = defaultdict(list)
    for stats in (stats for report in reports for stats in report.cards):
        by_card[stats.card].append(stats)
    found = []
    for card, on_sheets in by_card.items():
        for word, statuses in (("dominant", ("dominant",)), ("weak", ("weak", "dead"))):
            alike = [stats for stats in on_sheets if stats.status in statuses]
            if len(alike) > max(1, len(on_sheets) / 2):
                finding = f"{card.name} is {word} on {len(alike)} of {len(on_sheets)} layouts."
                points = tuple(map(median_low, zip(*filter(None, (one.suggested for one in alike)), strict=True)))
                change = _repricing(card, points) or "change its recipe"
                remedy = f"The cause is more likely the card than a layout: {change}."
                found.append(Recommendation("fix", f"{word}-card", finding, remedy, card=card.id, points=points))
    return found


def on_sheet(report: SheetReport) -> list[Recommendation]:
    rated = report.rated
    found = list(_on_piles(rated))
    if not rated.pieces:
        finding = "Nothing can be scored: no piece could be torn out within the hand limits."
        remedy = f"{_room(rated.method.hands[0])} Bring each quest’s icons together."
        return [Recommendation("fix", "no-score", finding, remedy), *found]
    found += [advice for stats in report.cards for advice in _on_card(stats, rated)]
    found += [*_on_prices(rated), *_on_games(report), *_on_choices(report), *_on_icons(rated), *_on_tolerances(report)]
    return sorted(found, key=lambda advice: get_args(Level).index(advice.level))


def _on_piles(rated: RatedSheet) -> Iterator[Recommendation]:
    if not rated.piles.can_deal:
        have = (
            f"{counted(len(rated.piles.bosses), 'boss card')} and {counted(len(rated.piles.monsters), 'monster card')}"
        )
        remedy = f"A game needs a boss and {ROUNDS} monsters. Add the icons that more cards ask for, or add cards."
        yield Recommendation("fix", "few-cards", f"No game can be dealt: the sheet can supply {have}.", remedy)


def _on_card(stats: CardStats, rated: RatedSheet) -> Iterator[Recommendation]:
    card, points = stats.card, stats.suggested
    level: Level = "consider" if card.type == "bonus" else "fix"
    main = min(stats.quests, key=lambda one: (-one.share, one.length is None, one.quest.size))
    if stats.status == "dead":
        finding = f"{card.name} is dead: {_cause(main)}."
    elif SHARES[card.type][0] <= stats.share <= SHARES[card.type][1]:
        scores = f"{stats.score or 0:.0f} points, and all rounds {rated.figures.expert / ROUNDS:.0f}"
        finding = f"{card.name} is {stats.status}: its rounds average {scores}."
    else:
        finding = (
            f"{card.name} is {stats.status}: it takes {math.floor(100 * stats.share)}% of the points in its rounds."
        )
    if stats.needs_recipe:
        remedy = (
            f"The recipe is the trouble, not the price: ask for fewer or commoner icons, or {_placing(main, rated)}."
        )
        yield Recommendation(level, "hard-recipe", finding, remedy, None, card.id, _icons_for(main, rated))
    elif stats.status == "dominant":
        remedy = _either(_repricing(card, points), f"break up its commonest piece, {listed(stats.favourite)}")
        yield Recommendation(level, "dominant-card", finding, remedy, _TUNE, card.id, stats.favourite, points)
    elif stats.status != "fair":
        remedy, icons = _either(_repricing(card, points), _placing(main, rated)), _icons_for(main, rated)
        yield Recommendation(level, f"{stats.status}-card", finding, remedy, _TUNE, card.id, icons, points)
    for one in stats.quests if stats.status != "dead" else ():
        # A card's lesser quests are fallbacks for people, which bots may well pass over.
        fallback = one.cause == "outbid" and any(o.pieces and o.quest.points > one.quest.points for o in stats.quests)
        if one.status == "dead" and not fallback:
            finding = f"{card.name}’s quest “{one.quest.recipe(rated.sheet.names)}” is dead: {_cause(one)}."
            remedy = _either("raise its points" * (one.cause == "outbid"), _placing(one, rated))
            yield Recommendation("consider", "dead-quest", finding, remedy, None, card.id, _icons_for(one, rated))


def _on_prices(rated: RatedSheet) -> Iterator[Recommendation]:
    piles, names = rated.piles, rated.sheet.names
    for rule in {(rule.name, piles.card_of[rule.higher]): rule for rule in rated.mispriced}.values():
        card, rival = (piles.cards[piles.card_of[n]] for n in (rule.higher, rule.lower))
        ours, theirs = (f"{piles.points[n]} for “{piles.quests[n].recipe(names)}”" for n in (rule.higher, rule.lower))
        first = piles.quest_number(card.id, 0)
        points = rated.prices.repaired(piles.points)[first : first + len(card.quests)]
        remedy = _either(_repricing(card, points), "lower the other")
        if rule.name == "per-icon":
            finding = f"{card.name} pays less for each icon of a larger quest: {ours}, but {theirs}."
            yield Recommendation("fix", "falling-points", finding, remedy, _TUNE_POINTS, card.id, points=points)
        else:
            finding = f"{card.name} pays no more than a monster quest of its size: {ours}, and {rival.name} {theirs}."
            yield Recommendation("consider", "cheap-boss", finding, remedy, _TUNE_POINTS, card.id, points=points)


def _on_games(report: SheetReport) -> Iterator[Recommendation]:
    rated, expert = report.rated, report.bot(EXPERT)
    piles, novice = rated.piles, report.bot(NOVICE)
    if "boss_after_round_1" in rated.failed and piles.bosses:
        late = dict(zip(piles.bosses, rated.figures.late, strict=False))
        card = min(late, key=lambda boss: late[boss] if late[boss] >= 0 else 1)
        share = rated.measures["boss_after_round_1"]
        finding = f"The boss scores after round 1 in only {share:.0%} of games, and {card.name} does worst."
        remedy = "Add boss icons, and put their quests’ icons together away from the edge."
        if max(quest.size for quest in card.quests) == 1:
            remedy += " Its recipe is part of the trouble: with one icon a piece, round 1 can take them all."
        yield Recommendation("fix", "spent-boss", finding, remedy, _TUNE, card.id)
    if "even_rounds" in rated.failed:
        finding = (
            f"The rounds are uneven: the expert averages {listed(f'{points:.0f}' for points in expert['rounds'])}."
        )
        remedy = "Move treasure from behind bosses and weapons, which every round can take, to behind monsters."
        yield Recommendation("fix", "uneven-rounds", finding, remedy, _TUNE)
    if "skill" in rated.failed:
        finding = f"Skill counts for too little: the expert gets {expert['mean']:.0f}, the novice {novice['mean']:.0f}."
        remedy = (
            "Pay less for small quests, put curses behind the easiest pieces, and let treasure stick out from its icon."
        )
        if max(quest.size for quest in piles.quests) <= (small := BOTS[NOVICE].largest_quest):
            remedy += f" The recipes are part of the trouble: none has more than {small:g} icons."
        yield Recommendation("fix", "little-skill", finding, remedy, _TUNE)
    if expert["out_of_paper"] > _OUT_OF_PAPER:
        finding = f"The paper runs out: {expert['out_of_paper']:.0%} of games had a round with no quest to go for."
        shorter = Action("balance", length=max(10, round(rated.method.length * 0.7, -1)))
        yield Recommendation(
            "consider", "out-of-paper", finding, "Use a larger sheet, or play shorter rounds.", shorter
        )


def _on_choices(report: SheetReport) -> Iterator[Recommendation]:
    for key, code, when in (("opening", "one-opening", "round 1"), ("last_round", "no-late-choice", f"round {ROUNDS}")):
        if (others := report.games[key]) and others["share"] < _CHOICE:
            finding = f"There is seldom a second good plan in {when}: another scores {others['share']:.0%} of the best."
            yield Recommendation(
                "consider", code, finding, "Add icons or wilds, so that a quest can be met in more places."
            )


def _on_icons(rated: RatedSheet) -> Iterator[Recommendation]:
    page, front, treasure = rated.sheet, rated.unused("front"), rated.unused("back")
    treasures = len(rated.wanted) - len(page.front)
    if len(treasure) > _UNUSED_TREASURE * treasures:
        ids = tuple(icon.id for icon in treasure)
        finding = f"{len(treasure)} of {counted(treasures, 'treasure')} {_is(ids)} never collected: {listed(ids)}."
        remedy = "Move each wholly behind one front icon, clear of the neighbouring icons."
        yield Recommendation("consider", "idle-treasure", finding, remedy, _TUNE_LAYOUT, icons=ids)
    if len(front) > _UNUSED_FRONT * len(page.front):
        ids, kinds = tuple(icon.id for icon in front), Counter(icon.kind.name for icon in front).most_common(MOST_NAMED)
        which = page.names.counts(dict(kinds))
        finding = f"{len(front)} of {len(page.front)} front icons {_is(ids)} never taken, above all {which}."
        remedy = "Change them to kinds that complete a quest with their neighbours."
        yield Recommendation("consider", "idle-icons", finding, remedy, icons=ids)


def _on_tolerances(report: SheetReport) -> Iterator[Recommendation]:
    marks = report.rated.marks
    if marks["hands"] < _FORGIVING:
        finding = f"The sheet is tight: the novice scores nothing in {1 - marks['hands']:.0%} of its rounds."
        yield Recommendation("consider", "tight", finding, _room(report.rated.method.hands[-1]))
    losses: dict[str, float] = next((one["losses"] for one in report.misprints if one["offset"] == RATED_OFFSET), {})
    if marks["print"] < _MISPRINT_PROOF and (ids := tuple(losses)[:MOST_NAMED]):
        finding = f"A back printed {RATED_OFFSET} mm off costs the expert {1 - marks['print']:.0%} of its points."
        remedy = f"Start with {listed(ids)}: centre treasure behind a larger icon, and move curses away from the tears."
        yield Recommendation("consider", "misprint", finding, remedy, icons=ids)


def _repricing(card: Card, new: Sequence[int]) -> str:
    """`raise its points from 2/4/7 to 3/5/7`, or nothing."""
    old = [quest.points for quest in card.quests]
    verb = "raise" if sum(new) > sum(old) else "lower"
    return f"{verb} its points from {slashed(old)} to {slashed(new)}" if new and list(new) != old else ""


def slashed(points: Iterable[int]) -> str:
    return "/".join(map(str, points))


def _icons_for(stats: QuestStats, rated: RatedSheet) -> tuple[str, ...]:
    """The unused icons that the quest could take."""
    return tuple(icon.id for icon in rated.unused("front") if stats.quest.takes({icon.kind: 1}))


def _cause(quest: QuestStats) -> str:
    if quest.cause == "outbid":
        return f"its best piece takes {quest.length:.0f} mm of tearing, which always earns more elsewhere"
    if quest.cause == "unreachable":
        return "no scoring piece was found for it, even with nothing else to go for"
    return "the sheet lacks the icons for it"


def _placing(stats: QuestStats, rated: RatedSheet) -> str:
    quest, names = stats.quest, rated.sheet.names
    if missing := quest.fit(rated.sheet.supply).missing:
        return f"add {names.counts(missing)}"
    place = "in a corner" if quest.hints.corners else "away from the edge" if quest.hints.inland else "near an edge"
    behind = f", with {listed(phrases)}" if (phrases := quest.hints.placing(names)) else ""
    return f"put {quest.recipe(names)} {'side by side ' * (quest.size > 1)}{place}{behind}"


def _either(value: str, layout: str) -> str:
    text = f"{value}; or {layout}." if value else f"{layout}."
    return text[0].upper() + text[1:]


def _is(things: Sequence[str]) -> str:
    return "is" if len(things) == 1 else "are"


def _room(hand: str) -> str:
    return f"Use fewer or smaller icons, to leave {NECK + 2 * HANDS[hand].clearance:g} mm between them."
