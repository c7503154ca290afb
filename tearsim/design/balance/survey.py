"""Which rounds to solve for a report, and the batch tasks that solve them."""

import cmath
import json
import math
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import product
from statistics import fmean
from typing import Any

import numpy as np

from tearsim.design.balance.rating import OFFSETS, PAR_HAND, TRIALS, USUAL_HAND, Deal, Misprint, Play, Prize, Survey
from tearsim.design.batch import Batch, task
from tearsim.errors import RuleError, within_limit
from tearsim.formats.deck_json import deck_to_dict
from tearsim.formats.loading import load_deck, load_sheet
from tearsim.formats.sheet_json import sheet_to_dict
from tearsim.paper.wobble import HANDS, Hand
from tearsim.quest.cards import Card, Deck
from tearsim.quest.icons import Icon
from tearsim.quest.scoring import Piece, Result, score
from tearsim.quest.sheet import Sheet
from tearsim.quest.verdict import of_category
from tearsim.solver.limits import LENGTH, NECK, Limits, held_points
from tearsim.solver.solve import Plan, solve
from tearsim.solver.wobble import Trials, front_ids

_DIRECTIONS = 8
_OFF_THE_RIM = 0.01  # mm


def play(sheet: str, cards: str, hands: list[str], effort: float, seed: int) -> dict[str, Play]:
    """Each hand's best plan. A steadier hand may take a shakier hand's, so its par is never lower."""
    page, dealt = _sheet(sheet), _cards(cards)
    plays: dict[str, Play] = {}
    plans: list[tuple[Plan, Hand]] = []
    for hand in sorted((HANDS[name] for name in hands), key=lambda hand: -hand.clearance):
        plans.append((_solve(page, dealt, hand, effort, seed), hand))
        best, made_by = max(plans, key=lambda pair: pair[0].total)  # of equals, the one furthest from the icons
        prizes, tears = _prizes(best, made_by), [line.tolist() for line in page.front_lines(best.tears)]
        expected = _kept(score(page, tears, dealt), prizes, hand, seed)
        plays[hand.name] = Play(par=best.total, expected=expected, prizes=prizes, tears=tears)
    return {name: plays[name] for name in hands}


def _kept(meant: Result, prizes: list[Prize], hand: Hand, seed: int) -> float:
    """How many of the plan's points survive the hand's wobble, on average. Flukes don't count."""
    hauls = Trials(meant, hand.sigma).hauls(TRIALS, seed=seed)
    return sum(min(haul.get(tuple(p["front"]), 0), p["points"]) for haul in hauls for p in prizes) / TRIALS


def probe(sheet: str, cards: str, hand: str, effort: float, seed: int) -> list[Prize]:
    return _prizes(_solve(_sheet(sheet), _cards(cards), HANDS[hand], effort, seed), HANDS[hand])


def _solve(sheet: Sheet, cards: tuple[Card, ...], hand: Hand, effort: float, seed: int) -> Plan:
    return solve(sheet, cards, clearance=hand.clearance, effort=effort, seed=seed)


def _prizes(plan: Plan, hand: Hand) -> list[Prize]:
    """The plan's tearing is shared out by the length of each piece's torn edge."""
    inland = plan.result.sheet.paper.shape.buffer(-_OFF_THE_RIM)
    held = [
        (piece, held_points(piece, plan.result, Limits(LENGTH, hand.clearance, NECK))) for piece in plan.result.pieces
    ]
    won = [(piece, done, points) for piece, points in held if points and (done := piece.completed)]
    torn = [(piece.geometry.boundary & inland).length for piece, _, _ in won]
    return [
        Prize(
            card=done.card.id,
            quest=done.number,
            points=points,
            front=[icon.id for icon in piece.front.whole],
            back=[icon.id for icon in (*done.treasure, *done.curses)],
            length=round(max(1, plan.length * edge / max(sum(torn), 1)), 1),
        )
        for (piece, done, points), edge in zip(won, torn, strict=True)
    ]


def misprint(sheet: str, rounds: list[tuple[str, Play]]) -> list[Misprint]:
    """Each round's cards and plan, scored on a true print and then with the back further and further off."""
    page, plans = _sheet(sheet), [(_cards(cards), plan) for cards, plan in rounds]

    def prized(printed: Sheet) -> list[list[Piece]]:
        return [_prized(score(printed, plan["tears"], cards), plan) for cards, plan in plans]

    true, par = prized(page), fmean(plan["par"] for _, plan in plans)
    found = [Misprint(offset=0, mean=round(par, 2), worst=round(par, 2), changed=0, losses={})]
    for offset in OFFSETS:
        losses, changes = Counter[str](), np.zeros((_DIRECTIONS, len(plans)))
        for direction in range(_DIRECTIONS):
            slip = cmath.rect(offset, math.tau * direction / _DIRECTIONS)
            for number, pieces in enumerate(prized(_shifted(page, slip.real, slip.imag))):
                for before, after in zip(true[number], pieces, strict=True):
                    changes[direction, number] += after.points - before.points
                    losses.update(_loss(before, after))
        found.append(
            Misprint(
                offset=offset,
                mean=round(max(0, par + changes.mean()), 2),
                worst=round(max(0, par + changes.mean(axis=1).min()), 2),
                changed=round(np.count_nonzero(changes) / changes.size, 3),
                losses={icon: round(lost / changes.size, 3) for icon, lost in losses.most_common()},
            )
        )
    return found


def _prized(result: Result, plan: Play) -> list[Piece]:
    fronts = {tuple(prize["front"]) for prize in plan["prizes"]}
    return [piece for piece in result.pieces if front_ids(piece.front) in fronts]


def _shifted(sheet: Sheet, right: float, down: float) -> Sheet:
    def moved(icon: Icon) -> Icon:
        rings = tuple(tuple((x + right, y + down) for x, y in ring) for ring in icon.rings)
        return replace(icon, at=icon.at and (icon.at[0] + right, icon.at[1] + down), rings=rings, art=())

    return replace(sheet, back=tuple(map(moved, sheet.back)))


def _loss(before: Piece, after: Piece) -> dict[str, int]:
    """A piece's lost points, laid to the weightiest back icon that slid on or off it."""
    if after.points >= before.points:
        return {}
    whole, carried = {icon.id for icon in after.back.whole}, {icon.id for icon in before.back.icons}
    off = [icon for icon in before.back.whole if icon.id not in whole]
    on = [icon for icon in after.back.icons if icon.id not in carried]
    culprits = [*of_category(off, "treasure"), *of_category(on, "curse")] or off + on
    return {max(culprits, key=lambda icon: icon.kind.value).id: before.points - after.points} if culprits else {}


def _sheet(text: str) -> Sheet:
    return _opened(text, threading.get_ident())


@lru_cache(maxsize=8)
def _opened(text: str, _thread: int) -> Sheet:
    """Tasks on one sheet share what it has worked out, but a cluster's threads don't share geometry."""
    return load_sheet(json.loads(text))


def _cards(text: str) -> tuple[Card, ...]:
    return load_deck(json.loads(text)).cards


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
        task(play, sheet=texts[name], cards=cards_text(deal.cards), hands=hands_for(deal), effort=effort, seed=seed)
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
        lines.append(task(misprint, sheet=texts[one.name], rounds=rounds))
        for card, number in _unused(one):
            alone = cards_text([replace(card, quests=(card.quests[number],))])
            lines.append(task(probe, sheet=texts[one.name], cards=alone, hand=PAR_HAND, effort=effort, seed=seed))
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
