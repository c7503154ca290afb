"""Par: the solver's best first round for each deal and hand. A report shows it, but the rating doesn't use it."""

from dataclasses import asdict, dataclass
from itertools import product
from statistics import fmean
from typing import Any, NamedTuple, TypedDict

from tearsim.design.balance.piles import Piles
from tearsim.design.balance.tasks import Method, ScoredPiece, scored_pieces
from tearsim.paper.wobble import HANDS, Hand
from tearsim.play.batch import task
from tearsim.play.tasks import cards_text, read_cards_text, read_sheet_text, sheet_text
from tearsim.play.wobble import Trials
from tearsim.quest.cards import Card
from tearsim.quest.scoring import score
from tearsim.quest.sheet import Sheet
from tearsim.solver.limits import NECK, Limits, held_points
from tearsim.solver.solve import Plan, solve

TRIALS = 100
_DEALS_A_BONUS = 2


class HandPlan(TypedDict):
    """One hand's best plan for one round."""

    par: int
    #: How many of those points survive that hand's wobble, on average.
    expected: float
    pieces: list[ScoredPiece]
    tears: list[list[list[float]]]


class Deal(NamedTuple):
    """A round's cards. A boss or a monster is missing only if none suits the sheet."""

    boss: Card | None
    monster: Card | None
    bonus: Card | None = None

    @property
    def cards(self) -> tuple[Card, ...]:
        return tuple(card for card in self if card)


def par_tasks(sheet: Sheet, piles: Piles, method: Method) -> dict[Deal, str]:
    """Every boss with every monster; and for the usual hand, each bonus quest beside a few of those pairs."""
    rows: tuple[Card | None, ...] = piles.bosses or (None,)
    columns: tuple[Card | None, ...] = piles.monsters or (None,)
    deals = [Deal(boss, monster) for boss, monster in product(rows, columns)]
    for n, bonus in enumerate(bonus for bonus in piles.bonuses if bonus.quests for _ in range(_DEALS_A_BONUS)):
        deals.append(Deal(rows[n % len(rows)], columns[n % len(columns)], bonus))
    given = {"sheet": sheet_text(sheet), "method": asdict(method)}
    return {
        deal: task(play, cards=cards_text(deal.cards), hands=[method.hand] if deal.bonus else method.hands, **given)
        for deal in deals
    }


def play(sheet: str, cards: str, hands: list[str], method: dict[str, Any]) -> dict[str, HandPlan]:
    """A task: each hand's best plan. A steadier hand may take a shakier hand's, so its par is never lower."""
    page, dealt, how = read_sheet_text(sheet), read_cards_text(cards).cards, Method(**method)
    plays: dict[str, HandPlan] = {}
    plans: list[tuple[Plan, Hand]] = []
    for hand in sorted((HANDS[name] for name in hands), key=lambda hand: -hand.clearance):
        plans.append((_solve(page, dealt, hand, how), hand))
        best, made_by = max(plans, key=lambda pair: pair[0].total)  # of equals, the one furthest from the icons
        pieces, tears = _held_pieces(best, made_by, how), [line.tolist() for line in page.front_lines(best.tears)]
        # Points won by accident don't count.
        trials = Trials(score(page, tears, dealt), hand.sigma).scores(TRIALS, seed=how.seed)
        kept = sum(min(won.get(tuple(piece["front"]), 0), piece["points"]) for won in trials for piece in pieces)
        plays[hand.name] = HandPlan(par=best.total, expected=kept / TRIALS, pieces=pieces, tears=tears)
    return {name: plays[name] for name in hands}


def play_alone(sheet: str, cards: str, method: dict[str, Any]) -> list[ScoredPiece]:
    """A task: the steadiest hand's pieces when there is only one quest to go for."""
    how = Method(**method)
    hand = HANDS[how.hands[0]]
    return _held_pieces(_solve(read_sheet_text(sheet), read_cards_text(cards).cards, hand, how), hand, how)


def _solve(sheet: Sheet, cards: tuple[Card, ...], hand: Hand, how: Method) -> Plan:
    return solve(sheet, cards, length=how.length, clearance=hand.clearance, effort=how.effort, seed=how.seed)


def _held_pieces(plan: Plan, hand: Hand, how: Method) -> list[ScoredPiece]:
    limits = Limits(how.length, hand.clearance, NECK)
    return scored_pieces(plan.result, [held_points(piece, plan.result, limits) for piece in plan.result.pieces])


@dataclass(frozen=True)
class Pars:
    method: Method
    #: By deal and hand.
    plays: dict[Deal, dict[str, HandPlan]]

    @property
    def rounds(self) -> dict[Deal, dict[str, HandPlan]]:
        """The deals without a bonus card."""
        return {deal: plays for deal, plays in self.plays.items() if not deal.bonus}

    def mean(self, hand: str) -> dict[str, float]:
        plays = [plays[hand] for plays in self.rounds.values()]
        return {
            "par": round(fmean(p["par"] for p in plays), 2),
            "expected": round(fmean(p["expected"] for p in plays), 2),
        }

    def of_card(self, card: Card) -> float:
        plays, hand = (self.plays, self.method.hand) if card.type == "bonus" else (self.rounds, self.method.hands[0])
        return round(fmean(by_hand[hand]["par"] for deal, by_hand in plays.items() if card in deal), 1)

    def to_list(self) -> list[dict[str, Any]]:
        def figures(plan: HandPlan, deal: Deal) -> dict[str, Any]:
            points = {c.id: sum(p["points"] for p in plan["pieces"] if p["card"] == c.id) for c in deal.cards}
            return {"par": plan["par"], "expected": plan["expected"], "points": points}

        return [
            {slot: card and card.id for slot, card in deal._asdict().items()}
            | {"hands": {hand: figures(plan, deal) for hand, plan in plays.items()}}
            for deal, plays in self.plays.items()
        ]
