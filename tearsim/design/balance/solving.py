"""Which rounds to solve for a rating, and the batch tasks that solve them."""

import cmath
import json
import math
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from itertools import product
from statistics import fmean
from typing import Any, Self, TypedDict

import numpy as np

from tearsim.errors import InputError, RuleError, as_count, within_limit
from tearsim.formats.deck_json import deck_to_dict
from tearsim.formats.loading import load_deck, load_sheet
from tearsim.formats.sheet_json import sheet_to_dict
from tearsim.paper.wobble import HANDS, Hand, as_hand
from tearsim.play.batch import Batch, task
from tearsim.play.wobble import Trials, front_ids
from tearsim.quest.cards import Card, Deck
from tearsim.quest.scoring import Piece, Result, misprinted, score
from tearsim.quest.settings import as_amount
from tearsim.quest.sheet import Sheet
from tearsim.solver.limits import LENGTH, NECK, Limits, held_points
from tearsim.solver.solve import Plan, solve

EFFORT = 1.0
HAND = "average"
MAX_DEALS = 500
#: How far off the back is printed, in millimetres, and the offset that the rating goes by.
OFFSETS, RATED_OFFSET = (1, 2, 3), 2
TRIALS = 100
_DIRECTIONS = 8
_DEALS_A_BONUS = 2
_OFF_THE_RIM = 0.01  # mm
#: The part of the progress bar that solving the deals fills.
_DEALS_SHARE = 0.88


@dataclass(frozen=True)
class Method:
    """How the rounds are solved."""

    effort: float = EFFORT
    seed: int = 0
    length: float = LENGTH
    #: The hand that stands for most players.
    hand: str = HAND
    trials: int = TRIALS

    @classmethod
    def checked(cls, effort: float, seed: int, length: float, hand: str) -> Self:
        method = cls(
            as_amount("effort", effort), as_count("seed", seed), as_amount("length", length), as_hand(hand).name
        )
        for name in ("effort", "length"):
            if not getattr(method, name):
                raise InputError(f"{name} must be more than 0")
        return method

    @property
    def hands(self) -> list[str]:
        """The usual hand and the two that are most like it, steadiest first."""
        nearest = sorted(HANDS, key=lambda name: abs(HANDS[name].sigma - HANDS[self.hand].sigma))[:3]
        return [name for name in HANDS if name in nearest]

    @property
    def par_hand(self) -> str:
        return self.hands[0]


class ScoredPiece(TypedDict):
    card: str
    quest: int
    points: int
    front: list[str]
    #: The treasure and curses that count.
    back: list[str]
    #: Its share of the plan's tearing, in millimetres.
    length: float


class HandPlan(TypedDict):
    """One hand's best plan for one round."""

    par: int
    #: How many of those points survive that hand's wobble, on average.
    expected: float
    pieces: list[ScoredPiece]
    tears: list[list[list[float]]]


class Misprint(TypedDict):
    """The plans scored again with the back `offset` millimetres off, in each of eight directions."""

    offset: int
    #: The mean score, and that of the worst direction.
    mean: float
    worst: float
    #: The share of cases in which the score changes.
    changed: float
    #: The mean points lost to each back icon, largest first.
    losses: dict[str, float]


@dataclass(frozen=True)
class Deal:
    """A round's cards. A boss or a monster is missing only if none suits the sheet."""

    boss: Card | None
    monster: Card | None
    bonus: Card | None = None

    @property
    def cards(self) -> tuple[Card, ...]:
        return tuple(card for card in (self.boss, self.monster, self.bonus) if card)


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


def cards_of(deals: Iterable[Deal]) -> list[Card]:
    """Each card once: bosses, then monsters, then bonus cards."""
    dealt = dict.fromkeys(card for deal in deals for card in deal.cards)
    return sorted(dealt, key=lambda card: ("boss", "monster", "bonus").index(card.type))


def points_of(cards: Iterable[Card]) -> tuple[int, ...]:
    return tuple(quest.points for card in cards for quest in card.quests)


@dataclass(frozen=True)
class SolvedSheet:
    name: str
    sheet: Sheet
    deck: Deck
    method: Method
    #: By deal and hand.
    plays: dict[Deal, dict[str, HandPlan]]
    #: By card and quest number, for each quest that no play used: its pieces when it is the only one to go for.
    alone: dict[tuple[str, int], list[ScoredPiece]]
    #: The first is for a true print.
    misprints: list[Misprint]

    @property
    def rounds(self) -> dict[Deal, dict[str, HandPlan]]:
        """The deals without a bonus card."""
        return {deal: plays for deal, plays in self.plays.items() if not deal.bonus}

    @property
    def cards(self) -> list[Card]:
        return cards_of(self.plays)

    def deals_with(self, card: Card) -> list[Deal]:
        """A boss or a monster is judged only by the deals without a bonus card."""
        return [deal for deal in (self.plays if card.type == "bonus" else self.rounds) if card in deal.cards]

    def plays_in(self, deals: Iterable[Deal]) -> list[HandPlan]:
        return [play for deal in deals for play in self.plays[deal].values()]

    def pieces_in(self, deals: Iterable[Deal]) -> list[ScoredPiece]:
        return [piece for play in self.plays_in(deals) for piece in play["pieces"]]

    def unused_quests(self) -> Iterator[tuple[Card, int]]:
        for card in self.cards:
            used = {piece["quest"] for piece in self.pieces_in(self.deals_with(card)) if piece["card"] == card.id}
            yield from ((card, n) for n, quest in enumerate(card.quests) if n not in used and quest.suits(self.sheet))


Progress = Callable[[float, str], None]


def run_part(batch: Batch, tasks: Sequence[str], what: str, progress: Progress) -> list[Any]:
    def report(done: int, reused: int) -> None:
        earlier = f" ({reused} from an earlier run)" if reused else ""
        progress(done / max(1, len(tasks)), f"{done} of {len(tasks)} {what}{earlier}")

    return batch.results(tasks, report)


def part_of(progress: Progress, start: float, stop: float) -> Progress:
    """Progress for one step of the work, which fills the bar from `start` to `stop`."""
    return lambda fraction, remark: progress(start + (stop - start) * fraction, remark)


def solve_sheets(
    games: Mapping[str, tuple[Sheet, Deck]], method: Method, batch: Batch, progress: Progress, *, explain: bool = True
) -> list[SolvedSheet]:
    """Without `explain`, it does only what the rating needs."""
    texts, settings = {name: sheet_text(sheet) for name, (sheet, _) in games.items()}, asdict(method)
    deals = {name: deals_on(sheet, deck) for name, (sheet, deck) in games.items()}
    tasks = [
        task(play, sheet=texts[name], cards=cards_text(deal.cards), hands=hands, method=settings)
        for name in games
        for deal in deals[name]
        for hands in [[method.hand] if deal.bonus else method.hands]
    ]
    plays = iter(run_part(batch, tasks, "deals", part_of(progress, 0, _DEALS_SHARE)))
    solved = [
        SolvedSheet(name, sheet, deck, method, {deal: next(plays) for deal in deals[name]}, {}, [])
        for name, (sheet, deck) in games.items()
    ]

    tasks, offsets = [], OFFSETS if explain else (RATED_OFFSET,)
    unused = {one.name: list(one.unused_quests()) if explain else [] for one in solved}
    for one in solved:
        rounds = [(cards_text(deal.cards), plays[method.par_hand]) for deal, plays in one.rounds.items()]
        tasks.append(task(misprint, sheet=texts[one.name], rounds=rounds, offsets=offsets))
        for card, number in unused[one.name]:
            only = cards_text([replace(card, quests=(card.quests[number],))])
            tasks.append(task(play_alone, sheet=texts[one.name], cards=only, method=settings))
    found = iter(run_part(batch, tasks, "follow-ups", part_of(progress, _DEALS_SHARE, 1)))
    return [
        replace(one, misprints=next(found), alone={(card.id, n): next(found) for card, n in unused[one.name]})
        for one in solved
    ]


def play(sheet: str, cards: str, hands: list[str], method: dict[str, Any]) -> dict[str, HandPlan]:
    """A task: each hand's best plan. A steadier hand may take a shakier hand's, so its par is never lower."""
    page, dealt, how = read_sheet_text(sheet), read_cards_text(cards).cards, Method(**method)
    plays: dict[str, HandPlan] = {}
    plans: list[tuple[Plan, Hand]] = []
    for hand in sorted((HANDS[name] for name in hands), key=lambda hand: -hand.clearance):
        plans.append((_solve(page, dealt, hand, how), hand))
        best, made_by = max(plans, key=lambda pair: pair[0].total)  # of equals, the one furthest from the icons
        pieces, tears = _scored_pieces(best, made_by, how), [line.tolist() for line in page.front_lines(best.tears)]
        expected = _after_wobble(score(page, tears, dealt), pieces, hand, how) if how.trials else best.total
        plays[hand.name] = HandPlan(par=best.total, expected=expected, pieces=pieces, tears=tears)
    return {name: plays[name] for name in hands}


def play_alone(sheet: str, cards: str, method: dict[str, Any]) -> list[ScoredPiece]:
    """A task: par's pieces for one quest."""
    how = Method(**method)
    hand = HANDS[how.par_hand]
    return _scored_pieces(_solve(read_sheet_text(sheet), read_cards_text(cards).cards, hand, how), hand, how)


def _solve(sheet: Sheet, cards: tuple[Card, ...], hand: Hand, how: Method) -> Plan:
    return solve(sheet, cards, length=how.length, clearance=hand.clearance, effort=how.effort, seed=how.seed)


def _after_wobble(meant: Result, pieces: list[ScoredPiece], hand: Hand, how: Method) -> float:
    """How many of the plan's points survive the hand's wobble, on average. Points won by accident don't count."""
    trials = Trials(meant, hand.sigma).scores(how.trials, seed=how.seed)
    return sum(min(won.get(tuple(p["front"]), 0), p["points"]) for won in trials for p in pieces) / how.trials


def _scored_pieces(plan: Plan, hand: Hand, how: Method) -> list[ScoredPiece]:
    """The plan's tearing is shared out by the length of each piece's torn edge."""
    inside, limits = plan.result.sheet.paper.shape.buffer(-_OFF_THE_RIM), Limits(how.length, hand.clearance, NECK)
    held = [(piece, held_points(piece, plan.result, limits)) for piece in plan.result.pieces]
    won = [(piece, done, points) for piece, points in held if points and (done := piece.completed)]
    torn = [(piece.geometry.boundary & inside).length for piece, _, _ in won]
    return [
        ScoredPiece(
            card=done.card.id,
            quest=done.number,
            points=points,
            front=[icon.id for icon in piece.front.whole],
            back=[icon.id for icon in (*done.treasure, *done.curses)],
            length=round(max(1, plan.length * edge / max(sum(torn), 1)), 1),
        )
        for (piece, done, points), edge in zip(won, torn, strict=True)
    ]


def misprint(sheet: str, rounds: list[tuple[str, HandPlan]], offsets: Sequence[int] = OFFSETS) -> list[Misprint]:
    """A task: each round's plan, scored on a true print and then with the back further and further off."""
    page, plans = read_sheet_text(sheet), [(read_cards_text(cards).cards, plan) for cards, plan in rounds]

    def scoring(printed: Sheet) -> list[list[Piece]]:
        return [_planned(score(printed, plan["tears"], cards), plan) for cards, plan in plans]

    true, par = scoring(page), fmean(plan["par"] for _, plan in plans)
    found = [Misprint(offset=0, mean=round(par, 2), worst=round(par, 2), changed=0, losses={})]
    for offset in offsets:
        losses, changes = Counter[str](), np.zeros((_DIRECTIONS, len(plans)))
        for direction in range(_DIRECTIONS):
            slip = cmath.rect(offset, math.tau * direction / _DIRECTIONS)
            for number, pieces in enumerate(scoring(misprinted(page, (slip.real, slip.imag)))):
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


def _planned(result: Result, plan: HandPlan) -> list[Piece]:
    fronts = {tuple(piece["front"]) for piece in plan["pieces"]}
    return [piece for piece in result.pieces if front_ids(piece.front) in fronts]


def _loss(before: Piece, after: Piece) -> dict[str, int]:
    """A piece's lost points, counted against the back icon of highest value that moved on or off it."""
    if after.points >= before.points:
        return {}
    whole, carried = {icon.id for icon in after.back.whole}, {icon.id for icon in before.back.icons}
    off = [icon for icon in before.back.whole if icon.id not in whole]
    on = [icon for icon in after.back.icons if icon.id not in carried]
    causes = [icon for icon in off if icon.kind.category == "treasure"]
    causes += [icon for icon in on if icon.kind.category == "curse"]
    worst = max(causes or off + on, key=lambda icon: icon.kind.value, default=None)
    return {worst.id: before.points - after.points} if worst else {}


def sheet_text(sheet: Sheet) -> str:
    """For a task: only what decides scores, so that a new name, deck or background costs no new work."""
    bare = Sheet("", sheet.outline, sheet.front, sheet.back, listed_corners=sheet.listed_corners)
    data = sheet_to_dict(bare, embed_art=True)
    for entry in (*data.get("kinds", {}).values(), *data["front"], *data["back"]):
        entry.pop("picture", None)
    return json.dumps(data)


def read_sheet_text(text: str) -> Sheet:
    return _read_once(text, threading.get_ident())


@lru_cache(maxsize=8)
def _read_once(text: str, _thread: int) -> Sheet:
    """Tasks on one sheet share what it has worked out, but a cluster's threads don't share geometry."""
    return load_sheet(json.loads(text))


def cards_text(cards: Iterable[Card]) -> str:
    return json.dumps(deck_to_dict(Deck(tuple(cards))))


def read_cards_text(text: str) -> Deck:
    return load_deck(json.loads(text))
