"""`simulate`: whole games between bots, with the deals drawn from a seed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np

from tearsim.errors import InputError, as_count, quote, within_limit
from tearsim.files.text import PathLike, as_path
from tearsim.formats.loading import deck_for
from tearsim.formats.saving import save_game
from tearsim.paper.wobble import as_hand
from tearsim.play.bots import Move, as_bot, bot_move
from tearsim.play.observation import observe
from tearsim.processes import map_in_processes, worker_count
from tearsim.quest.cards import Card, Deck
from tearsim.quest.game import ROUNDS, Game, new_game
from tearsim.quest.grammar import counted
from tearsim.quest.scoring import as_sheet
from tearsim.quest.settings import Settings, as_amount
from tearsim.quest.sheet import Sheet
from tearsim.quest.standings import Standings
from tearsim.solver.budget import Progress, as_progress
from tearsim.solver.limits import LENGTH, NECK

GAMES = 12
MAX_GAMES = 10_000

Row = dict[str, str | int | float | bool | None]


@dataclass(frozen=True)
class _Setup:
    """All that decides a game between bots, but for its seed."""

    sheet: Sheet
    deck: Deck
    bots: tuple[str, ...]
    settings: Settings
    hand: str | None
    bonuses: bool
    boss: str | Card | None

    @classmethod
    def of(
        cls,
        sheet: Sheet,
        deck: Deck,
        bots: Iterable[str],
        length: float,
        neck: float,
        hand: str | None,
        bonuses: bool,
        boss: str | Card | None,
    ) -> "_Setup":
        if isinstance(bots, str) or not isinstance(bots, Iterable):
            raise InputError(f"players must be a list of bots, such as ['expert', 'novice'], not {quote(bots)}")
        settings = Settings(neck=neck, from_edge=True, meter=as_amount("length", length))
        names, hand = tuple(as_bot(bot).name for bot in bots), None if hand is None else as_hand(hand).name
        pile = [card for card in deck.suited("bonus", sheet) if len(names) > 1 or not card.goal]
        return cls(sheet, deck, names, settings, hand, bool(bonuses) and len(pile) >= ROUNDS, boss)

    @property
    def names(self) -> list[str]:
        """The players' names: "Expert", "Novice", "Novice 2"."""
        seated, names = Counter[str](), []
        for bot in self.bots:
            seated[bot] += 1
            names.append(bot.title() if seated[bot] == 1 else f"{bot.title()} {seated[bot]}")
        return names

    def dealt(self, seed: int) -> Game:
        bosses = self.deck.suited("boss", self.sheet)
        boss = bosses[_seed(seed) % len(bosses)] if bosses and self.boss is None else self.boss
        return new_game(
            self.sheet, self.deck, self.names, boss=boss, bonuses=self.bonuses, seed=seed, settings=self.settings
        )

    def played(self, seed: int) -> Game:
        game = self.dealt(seed)
        for number in range(1, ROUNDS + 1):
            for seat, (name, bot) in enumerate(zip(game.names, self.bots, strict=True)):
                move = bot_move(bot, observe(game, name), _seed(seed, number, seat), hand=self.hand)
                game = game.play(name, move.tears, keep=move.keep)
        return game


def _seed(*numbers: int) -> int:
    return int(np.random.SeedSequence(numbers).generate_state(1)[0])


def play_game(
    sheet: Sheet,
    deck: Deck,
    bots: Sequence[str],
    seed: int,
    *,
    length: float = LENGTH,
    neck: float = NECK,
    hand: str | None = None,
    bonuses: bool = True,
    boss: str | Card | None = None,
) -> Game:
    """One finished game, played in this process. The options are those of `simulate`."""
    return _Setup.of(sheet, deck, bots, length, neck, hand, bonuses, boss).played(seed)


@dataclass(frozen=True)
class _Summary:
    """What a simulation keeps of a game: far less than the game itself, and enough to play it again."""

    seed: int
    #: By seat, and then by round.
    moves: list[list[Move]]
    rows: list[Row]
    totals: list[int]
    #: Each seat's share of the win.
    wins: list[float]


def _summary(setup: _Setup, job: tuple[int, int, Path | None]) -> _Summary:
    number, seed, path = job
    game = setup.played(seed)
    if path:
        save_game(game, path)
    standings = Standings.of(game)
    winners = standings.winners
    rows: list[Row] = [
        {
            "game": number,
            "player": player.name,
            "bot": bot,
            "round": index + 1,
            "boss": game.boss.id,
            "monster": game.monsters[index].id,
            "bonus": game.bonuses[index].id if game.bonuses else None,
            "score": played.score,
            "goal_points": played.goal_points,
            "pieces": sum(bool(piece.points) for piece in played.result.pieces),
            "length": round(float(sum(tear.length for tear in played.result.tears)), 1),
            "paper": round(paper.shape.area, 1) if (paper := played.result.paper) else 0.0,
            "total": player.total,
            "won": player.name in winners,
        }
        for player, bot in zip(standings.players, setup.bots, strict=True)
        for index, played in enumerate(player.rounds)
    ]
    moves = [[Move(played.result.tears, played.keep) for played in player.rounds] for player in game.players]
    totals = [player.total for player in standings.players]
    return _Summary(seed, moves, rows, totals, [(name in winners) / len(winners) for name in game.names])


@dataclass(frozen=True)
class BotResults:
    """How one seat did over all the games."""

    name: str
    bot: str
    #: One for each game.
    totals: tuple[int, ...]
    #: Those who share a win share it here too.
    win_rate: float
    #: The mean score of each round.
    rounds: tuple[float, ...]

    @property
    def mean(self) -> float:
        return fmean(self.totals)

    @property
    def error(self) -> float | None:
        """The standard error of the mean. One game gives none."""
        return stdev(self.totals) / len(self.totals) ** 0.5 if len(self.totals) > 1 else None

    def to_dict(self) -> dict[str, Any]:
        figures = {"mean": self.mean, "win_rate": self.win_rate, "error": self.error}
        return {"bot": self.bot, "name": self.name, **figures, "rounds": [*self.rounds], "totals": [*self.totals]}


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """Games between bots."""

    seed: int
    _setup: _Setup
    _games: tuple[_Summary, ...]

    def __repr__(self) -> str:
        means = ", ".join(f"{player.name} {player.mean:.1f}" for player in self.players)
        return f"<Simulation of {counted(len(self._games), 'game')}: {means}>"

    @property
    def players(self) -> tuple[BotResults, ...]:
        """In the order given."""
        scores = np.reshape([row["score"] for row in self.rows()], (len(self._games), -1, ROUNDS)).mean(axis=0)
        return tuple(
            BotResults(
                name,
                bot,
                tuple(game.totals[seat] for game in self._games),
                fmean(game.wins[seat] for game in self._games),
                tuple(scores[seat].tolist()),
            )
            for seat, (name, bot) in enumerate(zip(self._setup.names, self._setup.bots, strict=True))
        )

    def games(self) -> Iterator[Game]:
        """Each finished game, scored again from its tears."""
        for summary in self._games:
            game = self._setup.dealt(summary.seed)
            for name, moves in zip(game.names, summary.moves, strict=True):
                for move in moves:
                    game = game.play(name, move.tears, keep=move.keep)
            yield game

    def rows(self) -> list[Row]:
        """A row for each round of each player in each game."""
        return [dict(row) for game in self._games for row in game.rows]

    def to_dict(self) -> dict[str, Any]:
        return {"games": len(self._games), "seed": self.seed, "players": [each.to_dict() for each in self.players]}


def simulate(
    sheet: Sheet,
    players: Iterable[str],
    *,
    games: int = GAMES,
    seed: int = 0,
    deck: Deck | None = None,
    boss: str | Card | None = None,
    bonuses: bool = True,
    length: float = LENGTH,
    neck: float = NECK,
    hand: str | None = None,
    out: PathLike | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Play whole games between bots: each of `players` is "novice", "regular" or "expert".

    Each game's cards are drawn from `seed`: the boss unless one is named, and bonus cards, goals included, if `bonuses`
    is true and the deck has three. `length` is the meter of a round. `hand` gives every bot that hand in place of its
    own. The folder `out` gets a record of each game. The results don't depend on the number of `workers`.
    """
    sheet, seed, report = as_sheet(sheet), as_count("seed", seed), as_progress(progress)
    setup = _Setup.of(sheet, deck_for(sheet, deck), players, length, neck, hand, bonuses, boss)
    within_limit(games := as_count("games", games, least=1), MAX_GAMES, "games")
    workers = worker_count(workers)
    setup.dealt(seed)  # refuses a deck or a table that can't be played before any process starts
    folder = None if out is None else _made_folder(out)
    jobs = [
        (number, _seed(seed, number), folder and folder / f"game-{number:0{max(3, len(str(games)))}}.json")
        for number in range(1, games + 1)
    ]
    done: list[_Summary] = []
    for summary in map_in_processes(partial(_summary, setup), jobs, workers=workers):
        done.append(summary)
        if report:
            report(len(done) / games, f"{len(done)} of {counted(games, 'game')}")
    return Simulation(seed, setup, tuple(done))


def _made_folder(out: PathLike) -> Path:
    folder = as_path(out)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"the folder can't be made: {error.strerror}", source=str(out)) from None
    return folder.absolute()
