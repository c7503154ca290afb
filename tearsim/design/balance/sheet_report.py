"""All that a report says about one sheet, beyond its rating."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np

from tearsim.design.balance.cards import CardStats, card_stats
from tearsim.design.balance.games import BOTS, DIRECTIONS, EXPERT, NOVICE
from tearsim.design.balance.par import Pars
from tearsim.design.balance.rating import RatedSheet
from tearsim.quest.game import ROUNDS
from tearsim.solver.geometry import Numbers

#: Another plan is a good one if it scores this share of the expert's.
GOOD_PLAN = 0.7


@dataclass(frozen=True, eq=False)
class SheetReport:
    rated: RatedSheet
    #: None for a sheet that was only rated.
    pars: Pars | None = None

    @cached_property
    def cards(self) -> list[CardStats]:
        return [card_stats(self.rated, card) for card in self.rated.piles.cards]

    @cached_property
    def _points(self) -> Numbers:
        """By bot, game and round."""
        return np.array([[game["bots"][bot]["points"] for game in self.rated.games] for bot in BOTS], dtype=float)

    def bot(self, name: str) -> dict[str, Any]:
        """Its means over the games without bonus cards."""
        parts = [game["bots"][name] for game in self.rated.games if not game["bonuses"]]
        rounds = np.mean([part["points"] for part in parts], axis=0)
        return {
            "mean": round(float(rounds.sum()), 2),
            "rounds": rounds.round(2).tolist(),
            "paper": np.mean([part["paper"] for part in parts], axis=0).round(3).tolist(),
            "out_of_paper": round(fmean(not all(part["playable"]) for part in parts), 3),
        }

    @cached_property
    def games(self) -> dict[str, Any]:
        bots, totals = {bot: self.bot(bot) for bot in BOTS}, self._points.sum(axis=2)
        # Both bots get the same deal and nothing else in common, so its share is their totals' correlation.
        varied = totals.shape[1] >= 3 and totals.std(axis=1).all()
        return {
            "count": totals.shape[1],
            "bots": bots,
            "skill": round(bots[EXPERT]["mean"] - bots[NOVICE]["mean"], 2),
            "expert_wins": round(float(np.sign(totals[0] - totals[1]).mean() + 1) / 2, 3),
            "deal_share": round(max(0.0, float(np.corrcoef(totals)[0, 1])), 3) if varied else None,
            "opening": self._other_plans(0),
            "last_round": self._other_plans(-1),
            "comebacks": self._comebacks(),
        }

    def _other_plans(self, place: int) -> dict[str, float] | None:
        """What the expert's second-choice plans score as a share of its first, and how often that is good."""
        probed = [game for game in self.rated.games if game["others"]]
        if not probed:
            return None
        first = np.array([sum(one["points"] for one in game["bots"][EXPERT]["pieces"][place]) for game in probed])
        second = np.array([game["others"][place] for game in probed])
        share, good = second.sum() / max(first.sum(), 1), np.mean((second >= GOOD_PLAN * first) & (second > 0))
        return {"share": round(float(share), 3), "good": round(float(good), 3)}

    def _comebacks(self) -> float | None:
        """Of two novices, how often the one who trails before the last round wins.

        Any two games make a pair, once the mean effects of their monsters and bosses are taken out.
        """
        tally = self.rated.tally
        points, cards = self._points[1, tally.plain], tally.dealt[tally.plain].reshape(-1, tally.dealt.shape[2])
        luck = points - (cards @ np.linalg.lstsq(cards * 1.0, points.ravel(), rcond=None)[0]).reshape(-1, ROUNDS)
        before, after = (np.subtract.outer(lead, lead).round() for lead in (luck[:, :-1].sum(axis=1), luck.sum(axis=1)))
        return round(float((after[before < 0] > 0).mean()), 3) if (before < 0).any() else None

    @cached_property
    def misprints(self) -> list[dict[str, Any]]:
        """The expert's mean round, on a true print and then with the back further and further off."""
        games, true = self.rated.games, float(self.rated.tally.points[0].sum(axis=2).mean())
        found = [{"offset": 0, "mean": round(true, 2), "worst": round(true, 2), "changed": 0, "losses": {}}]
        for misprints in zip(*(game["misprints"] for game in games), strict=True):
            changes, losses = np.array([one["changes"] for one in misprints]), Counter[str]()
            by_direction: dict[int, list[int]] = defaultdict(list)
            for number, one in enumerate(misprints):
                losses.update(one["losses"])
                by_direction[number % DIRECTIONS] += one["changes"]
            found.append(
                {
                    "offset": misprints[0]["offset"],
                    "mean": round(true + float(changes.mean()), 2),
                    "worst": round(max(0, true + min(map(fmean, by_direction.values()))), 2),
                    "changed": round(np.count_nonzero(changes) / changes.size, 3),
                    "losses": {icon: round(lost / changes.size, 3) for icon, lost in losses.most_common()},
                }
            )
        return found

    def to_dict(self) -> dict[str, Any]:
        rated, pars = self.rated, self.pars
        played = [
            {"boss": game["boss"], "monsters": game["monsters"], "bonuses": game["bonuses"]}
            | {"bots": {bot: {k: v for k, v in part.items() if k != "pieces"} for bot, part in game["bots"].items()}}
            for game in rated.games
        ]
        return {
            "name": rated.name,
            "rating": rated.rating,
            "error": rated.error,
            "balanced": rated.balanced,
            "marks": rated.marks,
            "measures": rated.measures,
            "hands": {hand: pars.mean(hand) for hand in rated.method.hands} if pars else {},
            "rounds": pars.to_list() if pars else [],
            "cards": [self._card(stats) for stats in self.cards],
            "uses": {icon.id: rated.uses[icon.id] for icon in rated.sheet.icons},
            "unused": {side: [icon.id for icon in rated.unused(side)] for side in ("front", "back")},
            "misprint": self.misprints,
            "games": self.games | {"played": played},
        }

    def _card(self, stats: CardStats) -> dict[str, Any]:
        card, names = stats.card, self.rated.sheet.names
        return {"id": card.id, "name": card.name, "type": card.type, "status": stats.status} | {
            "share": round(stats.share, 3),
            "score": stats.score and round(stats.score, 1),
            "par": self.pars and self.pars.of_card(card),
            "quests": [{"recipe": one.quest.recipe(names)} | one.to_dict() for one in stats.quests],
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        """One for each deal and hand."""
        for deal in self.pars.to_list() if self.pars else ():
            for hand, play in deal.pop("hands").items():
                points = {f"{slot}_points": play["points"].get(card) for slot, card in deal.items()}
                figures = {"hand": hand, "par": play["par"], "expected": play["expected"]}
                yield {"sheet": self.rated.name, "rating": self.rated.rating} | deal | figures | points
