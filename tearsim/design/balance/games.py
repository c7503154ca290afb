"""Whole games between an expert bot and a novice, and what they show about a sheet."""

import json
from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, TypedDict

import numpy as np

from tearsim.design.balance.solving import (
    Method,
    Progress,
    SolvedSheet,
    cards_text,
    read_cards_text,
    read_sheet_text,
    run_part,
    sheet_text,
)
from tearsim.play.batch import Batch, task
from tearsim.play.simulate import play_game
from tearsim.quest.game import ROUNDS

BOTS = ("expert", "novice")
#: Games at an effort of 1 or more.
GAMES = 6
MAX_GAMES = 1000


class BotGame(TypedDict):
    """One bot's part in a game. The lists have an entry for each round."""

    points: list[int]
    #: The share of the sheet's area that the round began with.
    paper: list[float]
    #: Whether the paper still had the icons for one of the round's quests.
    playable: list[bool]


class PlayedGame(TypedDict):
    boss: str
    monsters: list[str]
    bots: dict[str, BotGame]


@dataclass(frozen=True)
class WholeGames:
    games: tuple[PlayedGame, ...]

    def points(self, bot: str) -> list[float]:
        """The mean for each round."""
        return [fmean(game["bots"][bot]["points"][n] for game in self.games) for n in range(ROUNDS)]

    def paper(self, bot: str) -> list[float]:
        return [fmean(game["bots"][bot]["paper"][n] for game in self.games) for n in range(ROUNDS)]

    def total(self, bot: str) -> float:
        return sum(self.points(bot))

    def out_of_paper(self, bot: str) -> float:
        """The share of games with a round in which the bot's paper could complete no quest."""
        return fmean(not all(game["bots"][bot]["playable"]) for game in self.games)

    @cached_property
    def _totals(self) -> np.ndarray:
        return np.array([[sum(game["bots"][bot]["points"]) for bot in BOTS] for game in self.games])

    @property
    def skill(self) -> float:
        """The expert's mean lead."""
        return self.total("expert") - self.total("novice")

    @property
    def expert_wins(self) -> float:
        """A tie counts as half a win."""
        return float((np.sign(self._totals @ [1, -1]).mean() + 1) / 2)

    @property
    def deal_share(self) -> float | None:
        """Of the variance in a bot's total between games, the share that the deal causes. None from too few games.

        Both bots get the same deal and nothing else in common, so this is the correlation of their totals.
        """
        if len(self.games) < 3 or not self._totals.std(axis=0).all():
            return None
        return max(0.0, float(np.corrcoef(self._totals.T)[0, 1]))

    def to_dict(self) -> dict[str, Any]:
        bots = {
            bot: {
                "mean": round(self.total(bot), 2),
                "rounds": [round(points, 2) for points in self.points(bot)],
                "paper": [round(share, 3) for share in self.paper(bot)],
                "out_of_paper": round(self.out_of_paper(bot), 3),
            }
            for bot in BOTS
        }
        return {
            "count": len(self.games),
            "bots": bots,
            "skill": round(self.skill, 2),
            "expert_wins": round(self.expert_wins, 3),
            "deal_share": self.deal_share and round(self.deal_share, 3),
            "played": json.loads(json.dumps(self.games)),
        }


def play_games(solved: SolvedSheet, count: int, batch: Batch, progress: Progress) -> WholeGames | None:
    """None if no game is asked for, or the deck has too few cards to deal one."""
    sheet, deck = solved.sheet, solved.deck
    if not count or not deck.suited("boss", sheet) or len(deck.suited("monster", sheet)) < ROUNDS:
        return None
    given = {"sheet": sheet_text(sheet), "cards": cards_text(deck.cards), "method": asdict(solved.method)}
    tasks = [task(play_one, number=number, **given) for number in range(count)]
    return WholeGames(tuple(run_part(batch, tasks, "whole games", progress)))


def play_one(sheet: str, cards: str, method: dict[str, Any], number: int) -> PlayedGame:
    """A task. Bonus cards are left out, as they are of par."""
    how, page, deck = Method(**method), read_sheet_text(sheet), read_cards_text(cards)
    bosses = deck.suited("boss", page)
    seed, boss = how.seed * MAX_GAMES + number, bosses[number % len(bosses)].id
    game = play_game(page, deck, BOTS, seed, length=how.length, hand=how.hand, bonuses=False, boss=boss)
    bots = {}
    for bot, player in zip(BOTS, game.players, strict=True):
        kept = [one.result.kept for one in player.rounds[:-1]]
        supplies = [page.supply, *(Counter(icon.kind for icon in piece.front.whole) if piece else {} for piece in kept)]
        bots[bot] = BotGame(
            points=[one.result.total for one in player.rounds],
            paper=[1.0, *(round(piece.area / page.paper.shape.area, 3) if piece else 0.0 for piece in kept)],
            playable=[
                any(not quest.fit(supply).missing for card in game.cards(n) for quest in card.quests)
                for n, supply in enumerate(supplies, 1)
            ],
        )
    return PlayedGame(boss=game.boss.id, monsters=[card.id for card in game.monsters], bots=bots)
