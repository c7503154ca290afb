"""What to change on a sheet, in plain words, the most pressing first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from tearsim.design.balance.advice import Advice, Level
from tearsim.design.balance.appraisal import JUDGED_OFFSET, Appraisal
from tearsim.design.balance.card_advice import on_card, on_poorest
from tearsim.design.balance.records import USUAL_HAND, Deal
from tearsim.paper.hands import HANDS
from tearsim.quest.game import ROUNDS
from tearsim.quest.words import counted, listed
from tearsim.solver.limits import NECK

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
