"""Which rounds to solve, and running them as a batch: first every deal, then the questions that those raise."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from tearsim.design.balance import tasks
from tearsim.design.balance.records import PAR_HAND, USUAL_HAND, Deal, Survey
from tearsim.design.batch.running import Batch
from tearsim.design.batch.task import task
from tearsim.errors import RuleError, within_limit
from tearsim.formats.deck_json import deck_to_dict
from tearsim.formats.sheet_json import sheet_to_dict
from tearsim.paper.hands import HANDS
from tearsim.quest.cards import Card, Deck
from tearsim.quest.sheet import Sheet

MAX_DEALS = 500
_DEALS_A_BONUS = 2
#: The part of the progress bar that solving the deals fills.
_DEALS_SHARE = 0.88


def deals_on(sheet: Sheet, deck: Deck) -> list[Deal]:
    """Every boss with every monster, and each bonus quest beside a few of those pairs."""
    bosses, monsters = deck.suited("boss", sheet), deck.suited("monster", sheet)
    if not bosses and not monsters:
        raise RuleError("no boss or monster card of the deck can be completed on this sheet; is it the right deck?")
    bonuses = [card for card in deck.suited("bonus", sheet) if card.quests]
    within_limit(len(bosses) * len(monsters) + len(bonuses), MAX_DEALS, "deals of cards to solve on a sheet")
    rows: tuple[Card | None, ...] = bosses or (None,)
    columns: tuple[Card | None, ...] = monsters or (None,)
    deals = [Deal(boss, monster) for boss, monster in product(rows, columns)]
    for n, bonus in enumerate(bonus for bonus in bonuses for _ in range(_DEALS_A_BONUS)):
        deals.append(Deal(rows[n % len(rows)], columns[n % len(columns)], bonus))
    return list(dict.fromkeys(deals))


def hands_for(deal: Deal) -> list[str]:
    return [USUAL_HAND] if deal.bonus else list(HANDS)


def survey(
    sheets: Mapping[str, tuple[Sheet, list[Deal]]],
    batch: Batch,
    *,
    effort: float,
    seed: int,
    progress: Callable[[float, str], None],
) -> list[Survey]:
    def run(lines: list[str], start: float, stop: float, what: str) -> Iterator[Any]:
        def report(done: int, reused: int) -> None:
            earlier = f" ({reused} from an earlier run)" if reused else ""
            progress(start + (stop - start) * done / len(lines), f"{done} of {len(lines)} {what}{earlier}")

        return iter(batch.results(lines, report))

    texts = {name: sheet_text(sheet) for name, (sheet, _) in sheets.items()}
    lines = [
        task(
            tasks.play, sheet=texts[name], cards=cards_text(deal.cards), hands=hands_for(deal), effort=effort, seed=seed
        )
        for name, (_, deals) in sheets.items()
        for deal in deals
    ]
    solved = run(lines, 0, _DEALS_SHARE, "deals")
    played = [
        Survey(name, sheet, {deal: next(solved) for deal in deals}, {}, []) for name, (sheet, deals) in sheets.items()
    ]

    lines = []
    for one in played:
        rounds = [(cards_text(deal.cards), plays[PAR_HAND]) for deal, plays in one.rounds.items()]
        lines.append(task(tasks.misprint, sheet=texts[one.name], rounds=rounds))
        for card, number in _unused(one):
            alone = cards_text([replace(card, quests=(card.quests[number],))])
            lines.append(task(tasks.probe, sheet=texts[one.name], cards=alone, hand=PAR_HAND, effort=effort, seed=seed))
    found = run(lines, _DEALS_SHARE, 1, "follow-ups")
    return [
        replace(one, misprints=next(found), probes={(card.id, number): next(found) for card, number in _unused(one)})
        for one in played
    ]


def _unused(played: Survey) -> Iterator[tuple[Card, int]]:
    for card in played.cards:
        used = {
            prize["quest"] for play in played.plays_with(card) for prize in play["prizes"] if prize["card"] == card.id
        }
        yield from ((card, n) for n, quest in enumerate(card.quests) if n not in used and quest.suits(played.sheet))


def cards_text(cards: Iterable[Card]) -> str:
    return json.dumps(deck_to_dict(Deck(tuple(cards))))


def sheet_text(sheet: Sheet) -> str:
    return json.dumps(sheet_to_dict(sheet, embed_art=True))
