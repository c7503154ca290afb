"""A game's rating, from whole games of it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tearsim.design.balance.games import PlayedGame, game_tasks
from tearsim.design.balance.measures import BONUS_SHARES, TARGETS, Figures, Tally, Target
from tearsim.design.balance.par import play_alone
from tearsim.design.balance.piles import Piles
from tearsim.design.balance.prices import PriceRule, Prices
from tearsim.design.balance.tasks import Method, Progress, ScoredPiece, part_of, run_part
from tearsim.play.batch import Batch, task
from tearsim.play.tasks import cards_text, sheet_text
from tearsim.quest.cards import Deck
from tearsim.quest.icons import Icon
from tearsim.quest.sheet import Sheet
from tearsim.solver.geometry import Numbers

#: Games without bonus cards, at an effort of 1.
GAMES = 30
MAX_GAMES = 1000
#: Every rating plays the same seed, so that one game has one rating.
SEED = 0
#: How far off the back is printed, in millimetres, and the offset that the rating goes by.
OFFSETS, RATED_OFFSET = (1, 2, 3), 2
#: The mark for a measure that is only just met.
_PASS_MARK = 0.75
#: A game is called balanced if it meets every measure in this share of the resamples, of at least so many games.
_SURE, _RESAMPLES, _FEWEST_GAMES = 0.75, 400, 12


class Criterion(NamedTuple):
    title: str
    weight: int
    meaning: str
    #: The keys of the TARGETS that it goes by, if any.
    measures: tuple[str, ...] = ()


MARKS = {
    "cards": Criterion(
        "Card balance", 10, "each boss earns 20% to 50% of the points", ("least_boss_share", "most_boss_share")
    ),
    "rounds": Criterion(
        "Even deals", 15, "no boss or monster pays far more than another", ("even_bosses", "even_monsters")
    ),
    "pace": Criterion("Even rounds", 10, "all three rounds score alike", ("even_rounds",)),
    "boss": Criterion("Lasting boss", 10, "the boss still scores after round 1", ("boss_after_round_1",)),
    "skill": Criterion("Skill counts", 10, "an expert scores far more than a novice", ("skill",)),
    "weakest": Criterion("No weak spot", 20, "the lowest of the five marks above"),
    "prices": Criterion("Fair prices", 5, "larger quests and bosses pay more"),
    "bonus": Criterion("Bonus cards", 5, "bonus quests are worth going for, and don’t take over"),
    "quests": Criterion("Live quests", 4, "the quests that a bot completes"),
    "icons": Criterion("Icons in use", 4, "the front icons and treasure that a bot takes"),
    "hands": Criterion("Forgiving", 4, "the rounds in which the novice scores"),
    "print": Criterion("Misprint-proof", 3, f"the expert’s points left when the back prints {RATED_OFFSET} mm off"),
}


def _mark(target: Target, value: Numbers) -> Numbers:
    sign = np.sign(target.best - target.worst)
    steps = sign * np.array([target.worst, target.needed, target.best])
    return np.asarray(np.interp(sign * value, steps, [0, _PASS_MARK, 1]))


@dataclass(frozen=True, eq=False)
class RatedSheet:
    name: str
    sheet: Sheet
    deck: Deck
    method: Method
    games: Sequence[PlayedGame]
    #: By number, for each quest that no bot completed: its pieces when it is the only one to go for.
    alone: Mapping[int, list[ScoredPiece]]

    @cached_property
    def piles(self) -> Piles:
        return Piles(self.sheet, self.deck)

    @cached_property
    def tally(self) -> Tally:
        return Tally.of(self.piles, self.games)

    @cached_property
    def figures(self) -> Figures:
        return self.tally.figures()

    @cached_property
    def measures(self) -> dict[str, float]:
        return {name: round(float(value), 3) for name, value in self.figures.measures(self.piles).items()}

    @cached_property
    def prices(self) -> Prices:
        return Prices(self.piles)

    @cached_property
    def mispriced(self) -> list[PriceRule]:
        return [rule for rule in self.prices.broken(self.piles.points) if rule.name != "order"]

    @cached_property
    def pieces(self) -> dict[int, list[ScoredPiece]]:
        """Those of both bots, by the number of their quest."""
        found = defaultdict(list)
        for pieces in (pieces for game in self.games for part in game["bots"].values() for pieces in part["pieces"]):
            for piece in pieces:
                found[self.piles.quest_number(piece["card"], piece["quest"])].append(piece)
        return dict(found)

    @cached_property
    def uses(self) -> Counter[str]:
        """By icon, the number of scoring pieces on which it counts."""
        return Counter(
            icon for found in self.pieces.values() for one in found for icon in (*one["front"], *one["back"])
        )

    @cached_property
    def wanted(self) -> list[Icon]:
        """All but the curses, which do their job by being avoided."""
        return [icon for icon in self.sheet.icons if icon.kind.category != "curse"]

    def unused(self, side: str) -> list[Icon]:
        return [icon for icon in self.wanted if icon.side == side and not self.uses[icon.id]]

    def marks_for(self, figures: Figures) -> dict[str, Numbers]:
        """Each from 0 to 1, and 0 if nothing scores. The marks that `figures` don't bear on come from the games."""
        measures, piles = figures.measures(self.piles), self.piles
        marks = {
            key: np.min([_mark(TARGETS[name], measures[name]) for name in mark.measures], axis=0)
            for key, mark in MARKS.items()
            if mark.measures
        }
        low, high = BONUS_SHARES
        bonus = np.interp(figures.shares[..., piles.is_bonus], [0, low, high, 1], [0, 1, 1, 0])
        lost = sum(sum(one["changes"]) for g in self.games for one in g["misprints"] if one["offset"] == RATED_OFFSET)
        marks |= {
            "weakest": np.min(list(marks.values()), axis=0),
            "prices": 1 - len({piles.card_of[rule.higher] for rule in self.mispriced}) / len(piles.cards),
            "bonus": np.nan_to_num(bonus, nan=1).mean(axis=-1) if piles.is_bonus.any() else 1,
            "quests": len(self.pieces) / len(piles.quests),
            "icons": np.mean([self.uses[icon.id] > 0 for icon in self.wanted]),
            "hands": np.mean(self.tally.points[1, self.tally.played[1]].sum(axis=-1) > 0),
            "print": np.clip(1 + lost / max(self.tally.points[0].sum(), 1), 0, 1),
        }
        return {key: marks[key] * (figures.expert > 0) for key in MARKS}

    def rating_for(self, figures: Figures) -> Numbers:
        return np.asarray(sum(MARKS[key].weight * mark for key, mark in self.marks_for(figures).items()))

    @cached_property
    def marks(self) -> dict[str, float]:
        return {key: round(float(mark), 3) for key, mark in self.marks_for(self.figures).items()}

    @cached_property
    def rating(self) -> float:
        """Out of 100."""
        return round(float(self.rating_for(self.figures)), 1)

    @cached_property
    def _resampled(self) -> Figures:
        """What other runs of as many games might have given: a bootstrap."""
        count = len(self.games)
        drawn = np.random.default_rng(SEED).multinomial(count, [1 / count] * count, _RESAMPLES)
        return self.tally.figures(drawn.astype(float))

    @cached_property
    def error(self) -> float:
        """Two standard errors of the rating."""
        return round(2 * float(self.rating_for(self._resampled).std()), 1)

    @cached_property
    def failed(self) -> list[str]:
        """The keys of the targets that it misses."""
        return [name for name, value in self.measures.items() if not TARGETS[name].is_met(value)]

    @cached_property
    def chances(self) -> dict[str, float]:
        """The share of resamples that meet each target, and `all` of them."""
        met = {name: TARGETS[name].is_met(value) for name, value in self._resampled.measures(self.piles).items()}
        return {name: float(np.mean(each)) for name, each in (met | {"all": np.all([*met.values()], axis=0)}).items()}

    @property
    def passes(self) -> bool:
        """Whether these games met every target, on a deck that can be dealt and has no falling points."""
        return self.piles.can_deal and not self.failed and all(rule.name != "per-icon" for rule in self.mispriced)

    @property
    def balanced(self) -> bool:
        """Whether other games would very likely pass too."""
        return self.passes and self.tally.plain.sum() >= _FEWEST_GAMES and self.chances["all"] >= _SURE


def game_count(piles: Piles, effort: float) -> int:
    return min(piles.game_count(max(2, round(GAMES * effort))), MAX_GAMES)


def rate(
    games: Mapping[str, tuple[Sheet, Deck]],
    method: Method,
    batch: Batch,
    progress: Progress,
    *,
    count: int = 0,
    explain: bool = False,
) -> list[RatedSheet]:
    """`explain` adds what only a report shows, and doesn't change the rating. `count` is of games on each sheet."""
    playing, offsets = replace(method, seed=SEED), OFFSETS if explain else (RATED_OFFSET,)
    tasks = [
        game_tasks(
            sheet, deck, playing, count or game_count(Piles(sheet, deck), method.effort), offsets=offsets, probe=explain
        )
        for sheet, deck in games.values()
    ]
    played = iter(run_part(batch, [one for some in tasks for one in some], "games", part_of(progress, 0, 0.96)))
    rated = [
        RatedSheet(name, sheet, deck, method, [next(played) for _ in some], {})
        for (name, (sheet, deck)), some in zip(games.items(), tasks, strict=True)
    ]
    dead = [_dead_quest_tasks(one, playing) for one in rated]
    alone = iter(
        run_part(batch, [one for some in dead for one in some.values()], "follow-ups", part_of(progress, 0.96, 1))
    )
    return [replace(one, alone={n: next(alone) for n in some}) for one, some in zip(rated, dead, strict=True)]


def _dead_quest_tasks(rated: RatedSheet, method: Method) -> dict[int, str]:
    piles, given = rated.piles, {"sheet": sheet_text(rated.sheet), "method": asdict(method)}
    return {
        n: task(play_alone, cards=cards_text([replace(piles.cards[piles.card_of[n]], quests=(quest,))]), **given)
        for n, quest in enumerate(piles.quests)
        if n not in rated.pieces and quest.suits(rated.sheet)
    }
