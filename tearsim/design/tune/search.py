"""The search in rounds: anneal on modelled games, play the result, correct the model by those games, and go on."""

import math
import time
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

import numpy as np

from tearsim.design.balance.games import game_tasks
from tearsim.design.balance.piles import Piles
from tearsim.design.balance.rating import SEED, RatedSheet, rate
from tearsim.design.balance.tasks import EFFORT, Method, Progress, part_of, run_part
from tearsim.design.tune.annealing import Trial, anneal
from tearsim.design.tune.constraints import Part
from tearsim.design.tune.drafts import Variant
from tearsim.draw.scenery import title_box
from tearsim.play.batch import Batch, task
from tearsim.play.tasks import cards_text, sheet_text
from tearsim.quest.cards import Deck
from tearsim.quest.sheet import Sheet

ROUNDS_AN_EFFORT = 10
#: From this effort up, the ratings are those of a default `balance`.
_FULL_RATING_EFFORT = 0.2
#: Each round anneals this many times, whatever the number of workers, and plays the most promising result.
_CHAINS = 2
_STEPS, _FEWEST_STEPS = 600, 80
#: Games in a round, and how many of them the novice plays too.
_GAMES, _NOVICE_GAMES = 22, 6
#: At the search's start and at its end: the temperature that annealing starts at, and the cost of an untried change.
_HEATS, _CAUTIONS = (0.06, 0.02), (0.01, 0.03)
#: A draft is played again, instead of a new one that promises less than this.
_LEAST_GAIN = 0.05
#: The search ends once a draft has had so many games and has this little risk. Given seconds to use, it asks for more.
_SAFE_BY_EFFORT, _SAFE_BY_SECONDS = (44, 0.2), (88, 0.06)
#: It also ends once a draft has had so many games, and none promises to be better.
_MOST_GAMES = 120
#: On a usual processor, for one game.
_GAME_SECONDS = 0.6
#: The work to come may take this much longer than the like of it did.
_SAFETY = 1.1


@dataclass(frozen=True)
class TuningLimit:
    """Rounds, or else seconds."""

    rounds: float
    seconds: float
    #: Of the usual steps, games and ratings.
    share: float = 1
    workers: int = 1

    @classmethod
    def of_effort(cls, effort: float) -> Self:
        return cls(max(1, round(ROUNDS_AN_EFFORT * effort)), math.inf, min(effort / _FULL_RATING_EFFORT, 1))

    @property
    def rating_effort(self) -> float:
        return round(EFFORT * self.share, 6)


class TuningSearch:
    """Its attributes hold what has been found so far, even if `run` is interrupted."""

    def __init__(
        self, sheet: Sheet, deck: Deck, method: Method, limit: TuningLimit, *, locks: list[str], only: Part | None
    ) -> None:
        self.sheet, self.deck, self.piles = sheet, deck, Piles(sheet, deck)
        self._method, self._limit, self._began = method, limit, time.monotonic()
        title = title_box(sheet, "front")
        self._given = {
            "sheet": sheet_text(sheet),
            "cards": cards_text(deck.cards),
            "length": method.length,
            "locks": locks,
            "only": only,
            "title": title.bounds if title else None,
        }
        self._trials: list[Trial] = []
        self.before: RatedSheet | None = None
        #: The best draft, and its rating: by the search's own games, until `confirmed` by games that it has not seen.
        self.draft = Variant.unchanged(sheet, self.piles)
        self.after: RatedSheet | None = None
        self.confirmed = False

    def run(self, batch: Batch, progress: Progress) -> None:
        # A rating takes about as long as two rounds.
        limit, step = self._limit, 1 / (4 + self._limit.rounds)

        def part(what: str, start: float, steps: float) -> Progress:
            def report(fraction: float, _remark: str) -> None:
                progress(min(max(fraction, self._elapsed / limit.seconds), 0.99), what)

            return part_of(report, start * step, (start + steps) * step)

        original = self.draft
        self.before = self.after = self._rate(original, batch, part("rating the game as it is", 0, 2))
        self._trials.append(Trial(draft=original, games=list(self.before.games)))
        # If an earlier run played these games, they can't be timed.
        rating_seconds = max(self._elapsed, _GAME_SECONDS * len(self.before.games) / limit.workers / 2)
        deadline, round_seconds = limit.seconds - _SAFETY * rating_seconds, 0.8 * rating_seconds
        for number in count(1):
            began = self._elapsed
            done = max((number - 1) / limit.rounds, (began - rating_seconds) / max(deadline - rating_seconds, 1e-9))
            # With no time to play a draft, the first is taken on trust, since it nearly always gains.
            last = number > limit.rounds or began + _SAFETY * round_seconds > deadline
            blind = number == 1 and (last or limit.rounds == 1)
            draft = self._anneal(
                number, done, batch, part(f"round {number}, trying changes", number + 1, 0.4), propose=blind or not last
            )
            if draft is None or blind:
                break
            self._play(draft, number, batch, part(f"round {number}, playing", number + 1.4, 0.6))
            round_seconds = self._elapsed - began
        if (chosen := draft or self.draft) != original:
            self.after = self._rate(chosen, batch, part("rating the result", min(limit.rounds, 1e9) + 2, 2))
        self.draft, self.confirmed = chosen, True

    @property
    def _elapsed(self) -> float:
        return time.monotonic() - self._began

    def _anneal(self, number: int, done: float, batch: Batch, progress: Progress, *, propose: bool) -> Variant | None:
        """Choose the best draft so far, and return the one to play next, if any."""
        heat, caution = (float(np.interp(done, (0, 1), ends)) for ends in (_HEATS, _CAUTIONS))
        given: dict[str, Any] = {
            "history": self._trials,
            "heat": heat,
            "caution": caution,
            **self._given,
        }
        steps = max(round(_STEPS * self._limit.share), _FEWEST_STEPS) * propose
        tasks = [
            task(anneal, steps=steps, seed=[self._method.seed, chain, number], **given) for chain in range(_CHAINS)
        ]
        found = run_part(batch, tasks, "searches", progress)
        risks, losses = np.mean([one["tried"] for one in found], axis=0).T
        best, proposed = self._trials[losses.argmin()], max(found, key=lambda one: one["gain"])
        if best["draft"] != self.draft:
            self.draft = best["draft"]
            self.after = RatedSheet(self.sheet.name, *self._game(self.draft), self._method, best["games"], {})
        games, settled = len(best["games"]), proposed["gain"] < _LEAST_GAIN
        safe_games, safe_risk = _SAFE_BY_EFFORT if math.isinf(self._limit.seconds) else _SAFE_BY_SECONDS
        is_safe = games >= safe_games and risks[losses.argmin()] < safe_risk and proposed["gain"] < 0.5
        if not propose or is_safe or (settled and games >= _MOST_GAMES):
            return None
        return self.draft if settled else Variant.from_json(proposed["draft"])

    def _play(self, draft: Variant, number: int, batch: Batch, progress: Progress) -> None:
        method = replace(self._method, seed=SEED + 1 + 1000 * self._method.seed + number)
        sheet, deck = self._game(draft)
        # The measures go by games without bonus cards, and only skill needs the novice.
        deck = replace(deck, cards=tuple(card for card in deck.cards if card.type != "bonus"))
        how_many = Piles(sheet, deck).game_count(math.ceil(_GAMES * self._limit.share))
        tasks = game_tasks(sheet, deck, method, how_many, with_novice=_NOVICE_GAMES)
        games = run_part(batch, tasks, "games", progress)
        earlier = [game for trial in self._trials if trial["draft"] == draft for game in trial["games"]]
        # The original stays first, as its games set the scale.
        if draft == self._trials[0]["draft"]:
            self._trials[0] = Trial(draft=draft, games=earlier + games)
        else:
            self._trials = [
                *(one for one in self._trials if one["draft"] != draft),
                Trial(draft=draft, games=earlier + games),
            ]

    def _game(self, draft: Variant) -> tuple[Sheet, Deck]:
        return draft.sheet(self.sheet), draft.deck(self.deck, self.piles)

    def _rate(self, draft: Variant, batch: Batch, progress: Progress) -> RatedSheet:
        return rate({self.sheet.name: self._game(draft)}, self._method, batch, progress)[0]
