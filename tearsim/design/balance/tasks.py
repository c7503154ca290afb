"""The work that a batch hands out. Sheets and cards arrive as JSON text, and results leave as JSON values."""

import json
import math
import threading
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from statistics import fmean

import numpy as np

from tearsim.design.balance.records import OFFSETS, TRIALS, Misprint, Play, Prize
from tearsim.formats.loading import load_deck, load_sheet
from tearsim.paper.hands import HANDS, Hand
from tearsim.quest.cards import Card
from tearsim.quest.icon import Icon
from tearsim.quest.result import Result
from tearsim.quest.scoring import score
from tearsim.quest.sheet import Sheet
from tearsim.solver.limits import LENGTH, NECK, Limits, held_points
from tearsim.solver.plan import Plan
from tearsim.solver.solve import solve
from tearsim.solver.wobble import wobble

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
        spread = wobble(page, best.tears, dealt, sigma=hand.sigma, trials=TRIALS, seed=seed)
        tears = [line.round(3).tolist() for line in page.front_lines(best.tears)]
        plays[hand.name] = Play(par=best.total, expected=spread.mean, prizes=_prizes(best, made_by), tears=tears)
    return {name: plays[name] for name in hands}


def probe(sheet: str, cards: str, hand: str, effort: float, seed: int) -> list[Prize]:
    return _prizes(_solve(_sheet(sheet), _cards(cards), HANDS[hand], effort, seed), HANDS[hand])


def _solve(sheet: Sheet, cards: tuple[Card, ...], hand: Hand, effort: float, seed: int) -> Plan:
    return solve(sheet, cards, clearance=hand.clearance, effort=effort, seed=seed, _tight_bound=False)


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


def misprint(sheet: str, rounds: list[tuple[str, list[list[list[float]]]]]) -> list[Misprint]:
    """Each round's cards and tears, scored on a true print and then with the back further and further off."""
    page, plans = _sheet(sheet), [(tears, _cards(cards)) for cards, tears in rounds]
    true = [score(page, *plan) for plan in plans]
    found = []
    for offset in (0, *OFFSETS):
        turns = [2 * math.pi * n / _DIRECTIONS for n in range(_DIRECTIONS if offset else 1)]
        prints = (_shifted(page, offset * math.cos(turn), offset * math.sin(turn)) for turn in turns)
        losses, totals = Counter[str](), []
        for printed in prints:
            results = [score(printed, *plan) for plan in plans]
            totals.append([result.total for result in results])
            for before, after in zip(true, results, strict=True):
                losses.update(_losses(before, after))
        found.append(
            Misprint(
                offset=offset,
                mean=round(fmean(map(fmean, totals)), 2),
                worst=round(min(map(fmean, totals)), 2),
                changed=round(float(np.mean(np.array(totals) != [result.total for result in true])), 3),
                losses={icon: round(lost / np.size(totals), 3) for icon, lost in losses.most_common()},
            )
        )
    return found


def _shifted(sheet: Sheet, right: float, down: float) -> Sheet:
    def moved(icon: Icon) -> Icon:
        rings = tuple(tuple((x + right, y + down) for x, y in ring) for ring in icon.rings)
        return replace(icon, at=icon.at and (icon.at[0] + right, icon.at[1] + down), rings=rings, art=())

    return replace(sheet, back=tuple(map(moved, sheet.back)))


def _losses(true: Result, misprinted: Result) -> Counter[str]:
    """Each piece's lost points, laid to the back icons that slid on, off or across its edge."""
    losses = Counter[str]()
    for before, after in zip(true.pieces, misprinted.pieces, strict=True):
        if (lost := before.points - after.points) > 0:
            slid = [icon for icon in before.back.whole if icon.id not in {kept.id for kept in after.back.whole}]
            came = [icon for icon in after.back.icons if icon.id not in {was.id for was in before.back.icons}]
            harmful = [icon for icon in slid if icon.kind.category == "treasure"]
            harmful += [icon for icon in came if icon.kind.category == "curse"]
            if culprits := harmful or slid + came:
                losses[max(culprits, key=lambda icon: icon.kind.value).id] += lost
    return losses


def _sheet(text: str) -> Sheet:
    return _opened(text, threading.get_ident())


@lru_cache(maxsize=8)
def _opened(text: str, _thread: int) -> Sheet:
    """Tasks on one sheet share what it has worked out, but a cluster's threads don't share geometry."""
    return load_sheet(json.loads(text))


def _cards(text: str) -> tuple[Card, ...]:
    return load_deck(json.loads(text)).cards
