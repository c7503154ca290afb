"""The batch task that improves a draft by simulated annealing on modelled games."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any, TypedDict

import numpy as np

from tearsim.design.balance.games import PlayedGame
from tearsim.design.balance.measures import BONUS_SHARES, TARGETS, Figures, Tally
from tearsim.design.balance.model import Forecast, Sample, ScoreModel
from tearsim.design.balance.piles import Piles
from tearsim.design.balance.prices import Prices
from tearsim.design.tune.constraints import Box, Part, Spacing
from tearsim.design.tune.drafts import Variant
from tearsim.design.tune.moves import Moves, State
from tearsim.play.tasks import read_cards_text, read_sheet_text
from tearsim.quest.icons import Kind
from tearsim.solver.geometry import Numbers
from tearsim.solver.limits import CLEARANCE

#: The expert's mean may change by this share.
SCALE = 0.2
#: With more skill than this, a game is harsh on novices.
_HARSH = 2.7
#: How far a measure strays between runs of games: as the logarithm of a ratio, or as a share.
_SPREADS = {"bosses": 0.04, "monsters": 0.025, "rounds": 0.055, "skill": 0.05, "scale": 0.035}
_SPREADS |= {"share": 0.025, "late": 0.09, "bonus": 0.05}
#: A run is taken to have so many rounds with each monster.
_ROUNDS_JUDGED = 20

# The costs of changes, in the unit of `risk`. A change must lower the risk by this much to be made at all:
_PER_ICON, _PER_POINT = 0.008, 0.008
#: An icon that is smaller than its kind's others, or than the one that it replaces, for each tenth.
_PER_TENTH_SMALLER = 0.008
#: Each unit of clumping beyond the original's. Patches of one kind, or bare parts of the back, don't look hand-placed.
_PER_FRONT_CLUMP, _PER_BACK_CLUMP = 0.01, 0.02
#: Treasure that `check` would warn of, treasure that is never taken, and a quest that is never completed.
_PER_BLOCKED, _PER_IDLE, _PER_DEAD = 1.0, 0.01, 0.06

#: The size of a clump, in icons' widths.
_CLUMP = 2.5
_COLDEST = 0.004
#: Games on a draft say as much about one that differs in a single icon as this many games on that one would.
_GAMES_A_CHANGE = 120
_MOST_SAMPLES = 6
_TINY = 1e-3


class Trial(TypedDict):
    """A draft, and the games that were played on it."""

    draft: Variant
    games: list[PlayedGame]


def risk(figures: Figures, piles: Piles, expert: float) -> float:
    """Roughly the number of measures that other games would fail. Far from a target, it grows with the distance.

    `expert` is the mean to keep near to.
    """
    needed = {name: target.needed for name, target in TARGETS.items()}

    def evenness(means: Numbers, least: float) -> Numbers:
        logs = np.log(means + _TINY)
        return np.asarray((logs[:, None] - logs)[~np.eye(len(logs), dtype=bool)] - math.log(least))

    def between(values: Numbers, least: float, most: float) -> Numbers:
        return np.append(values - least, most - values)

    late, skill = np.minimum(figures.late[piles.is_boss], 1), (figures.expert + _TINY) / (figures.novice.sum() + _TINY)
    shares = between(figures.shares[piles.is_boss], needed["least_boss_share"], needed["most_boss_share"])
    scale = np.log((figures.expert + 1) / (expert + 1))
    # A monster whose rounds vary widely needs more margin, so steady ones are preferred.
    variances = ((figures.deviations / (figures.scores + _TINY))[piles.is_monster] ** 2) / _ROUNDS_JUDGED
    monster_spreads = (_SPREADS["monsters"] ** 2 + variances[:, None] + variances)[
        ~np.eye(len(variances), dtype=bool)
    ] ** 0.5
    # Each with its weight, and by how many spreads it is met.
    margins = [
        (1, evenness(figures.scores[piles.is_boss], needed["even_bosses"]) / _SPREADS["bosses"]),
        (1, evenness(figures.scores[piles.is_monster], needed["even_monsters"]) / monster_spreads),
        (1, evenness(figures.rounds, needed["even_rounds"]) / _SPREADS["rounds"]),
        (1, shares / _SPREADS["share"]),
        (1 / max(len(late), 1), (late - needed["boss_after_round_1"]) / _SPREADS["late"]),
        (1, np.log(skill / needed["skill"]) / _SPREADS["skill"]),
        (0.02, np.log(_HARSH / skill) / _SPREADS["skill"]),
        (1, between(scale, math.log(1 - SCALE), math.log(1 + SCALE)) / _SPREADS["scale"]),
        (0.1, between(figures.shares[piles.is_bonus], *BONUS_SHARES) / _SPREADS["bonus"]),
    ]
    # The logistic curve stands in for the normal one, whose tail would let one hopeless measure outweigh all others.
    return float(sum(weight * np.logaddexp(0, -1.7 * np.nan_to_num(room, nan=9)).sum() for weight, room in margins))


class ChangeCosts:
    """What counts against a draft apart from its balance."""

    def __init__(self, model: ScoreModel, original: State) -> None:
        self._original, self._width = original, model.finder.width
        self._usual_clumping = self._clumping(original)
        holders = [quest for quest in model.piles.quests if not quest.hints.clear_back]

        @cache
        def can_hold(*kinds: Kind) -> bool:
            return any(quest.takes(Counter(kinds)) for quest in holders)

        self._can_hold = can_hold

    def __call__(self, state: State, forecast: Forecast) -> float:
        draft, original = state.draft, self._original.draft
        cost = _PER_ICON * sum(placement.changed for placement in (*draft.front, *draft.back))
        cost += _PER_POINT * np.abs(np.subtract(draft.points, original.points)).sum() * 8 / max(8, *original.points)
        cost += _PER_DEAD * np.exp(-forecast.tally.pieces.sum(axis=(0, 1, 2)) / 2).sum()
        cost += _PER_IDLE * (state.layout.treasure & ~forecast.collected.any(axis=0)).sum()
        return float(cost + self._looks(state) + self._blocked(state))

    def _looks(self, state: State) -> float:
        front, placements = state.layout.front, state.draft.front
        smaller = np.maximum(0.85 - front.radii / self._original.layout.front.radii, 0).sum()
        smaller += sum(1 - one.scale for one in placements)
        clumps = np.maximum(self._clumping(state) - self._usual_clumping, 0)
        return float(10 * _PER_TENTH_SMALLER * smaller + clumps @ [_PER_FRONT_CLUMP, _PER_BACK_CLUMP, _PER_BACK_CLUMP])

    def _clumping(self, state: State) -> Numbers:
        """Sums over near pairs: of front icons of one kind (less what chance gives), of treasure and of curses."""
        layout = state.layout
        front, back = (np.exp(-((face.apart / (_CLUMP * self._width)) ** 2)) for face in (layout.front, layout.back))
        names = np.array([kind.name for kind in layout.front.kinds])
        alike = names[:, None] == names
        excess = (front * (alike - alike.mean())).sum()
        return np.array([excess, *(back[chosen][:, chosen].sum() for chosen in (layout.treasure, ~layout.treasure))])

    def _blocked(self, state: State) -> float:
        layout, hosts = state.layout, dict[int, list[Kind]]()
        for front, back in np.argwhere((layout.gaps < 2 * CLEARANCE) & layout.treasure).tolist():
            hosts.setdefault(back, []).append(layout.front.kinds[front])
        return _PER_BLOCKED * sum(not self._can_hold(*kinds) for kinds in hosts.values())


def _weights(trials: Sequence[Trial], draft: Variant) -> Numbers:
    """For each trial, the number of games on this draft that it is worth."""
    return np.array([1 / (1 / len(one["games"]) + draft.distance(one["draft"]) / _GAMES_A_CHANGE) for one in trials])


def anneal(
    *,
    sheet: str,
    cards: str,
    length: float,
    locks: list[str],
    only: Part | None,
    title: Box | None,
    history: Sequence[dict[str, Any]],
    steps: int,
    heat: float,
    caution: float,
    seed: list[int],
) -> dict[str, Any]:
    """A task. `history` has the trials so far, the original first.

    It returns, as `tried`, each trial's risk without and with the costs of its changes; and a `draft` that promises a
    `gain` on the best of them. `caution` is the cost of each change that no game has tried.
    """
    page, deck, random = read_sheet_text(sheet), read_cards_text(cards), np.random.default_rng(seed)
    piles = Piles(page, deck)
    model, prices = ScoreModel(page, piles, length, seed), Prices(piles, deck if only == "layout" else locks)
    moves = Moves(page, model, prices, Spacing(page, deck, locks, only, title), random)
    trials = [Trial(draft=Variant.from_json(one["draft"]), games=one["games"]) for one in history]
    states = [moves.placer.state(one["draft"]) for one in trials]
    samples = [
        Sample(s.draft.sheet(page), s.layout, s.draft.points, one["games"])
        for s, one in zip(states, trials, strict=True)
    ]
    latest = _weights(trials, trials[-1]["draft"])
    nearest = np.argsort(-latest, kind="stable")[:_MOST_SAMPLES]
    model.learn([samples[n] for n in nearest], latest[nearest])
    errors, costs = [model.errors(sample) for sample in samples], ChangeCosts(model, states[0])
    expert = float(Tally.of(piles, trials[0]["games"]).figures().expert)

    def correction(draft: Variant) -> list[Numbers]:
        weights = _weights(trials, draft)
        known = ((np.nan_to_num(part), weights @ np.isfinite(part)) for part in zip(*errors, strict=True))
        return [weights @ part / (total + 1) for part, total in known]

    def judged(state: State, corrected: list[Numbers]) -> tuple[float, float, Forecast]:
        """The risk, and that with the costs."""
        forecast = model.forecast(state.layout, state.draft.points)
        found = risk(forecast.tally.figures().plus(corrected), piles, expert)
        return found, found + costs(state, forecast) + len(prices.broken(state.draft.points)), forecast

    tried = [judged(state, correction(state.draft))[:2] for state in states]
    best = min(range(len(trials)), key=lambda n: tried[n][1])
    start, corrected = states[best].draft, correction(states[best].draft)

    def scored(state: State) -> tuple[float, Forecast]:
        _, loss, forecast = judged(state, corrected)
        return loss + caution * state.draft.distance(start), forecast

    state = State(start._replace(points=prices.repaired(start.points)), states[best].layout)
    loss, forecast = scored(state)
    draft, least = state.draft, loss
    for step in range(steps):
        if (changed := moves.propose(state, forecast, repricing=step < steps / 6)) is None:
            continue
        (new_loss, guess), temperature = scored(changed), heat * (_COLDEST / heat) ** (step / steps)
        if loss - new_loss > temperature * math.log(1 - random.random()):
            state, forecast, loss = changed, guess, new_loss
            if loss < least:
                draft, least = state.draft, loss
    return {"tried": tried, "draft": draft, "gain": tried[best][1] - least}
