"""`simulate`: whole games between bots, with the deals drawn from a seed."""

import base64
import json
import uuid
import warnings
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np

from tearsim.errors import InputError, InputWarning, as_count, blame, quote, within_limit
from tearsim.files.text import PathLike, as_path
from tearsim.formats.loading import deck_for
from tearsim.formats.saving import save_game
from tearsim.paper.wobble import as_hand
from tearsim.play.batch import batch, task
from tearsim.play.bots import as_bot, bot_move
from tearsim.play.observation import observe
from tearsim.play.own_bots import OwnBot, name_of, packed, play_round, unpacked
from tearsim.play.tasks import cards_text, read_cards_text, read_sheet_text, sheet_text
from tearsim.processes import WorkerError, worker_count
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


#: The players of the simulation that this thread runs. Played here, a function is the caller's own and not a copy.
_PLAYERS_HERE: ContextVar[tuple[str | OwnBot, ...]] = ContextVar("players", default=())


@dataclass(frozen=True)
class _Setup:
    """All that decides a game between bots, but for its seed."""

    sheet: Sheet
    deck: Deck
    players: tuple[str | OwnBot, ...]
    settings: Settings
    hand: str | None
    bonuses: bool
    boss: str | Card | None

    @classmethod
    def of(
        cls,
        sheet: Sheet,
        deck: Deck,
        players: Iterable[str | OwnBot],
        length: float,
        neck: float,
        hand: str | None,
        bonuses: bool,
        boss: str | Card | None,
    ) -> "_Setup":
        if isinstance(players, str) or not isinstance(players, Iterable):
            raise InputError(f"players must be a list of bots, such as ['expert', 'novice'], not {quote(players)}")
        settings = Settings(neck=neck, from_edge=True, meter=as_amount("length", length))
        seated = tuple(player if callable(player) else as_bot(player).name for player in players)
        pile = [card for card in deck.suited("bonus", sheet) if len(seated) > 1 or not card.goal]
        hand = None if hand is None else as_hand(hand).name
        return cls(sheet, deck, seated, settings, hand, bool(bonuses) and len(pile) >= ROUNDS, boss)

    @property
    def bots(self) -> list[str]:
        return [player if isinstance(player, str) else name_of(player) for player in self.players]

    @property
    def names(self) -> list[str]:
        """The players' names: "Expert", "Novice", "Novice 2", "my_bot"."""
        seated, names = Counter[str](), []
        for player in self.players:
            name = player.title() if isinstance(player, str) else name_of(player)
            seated[name] += 1
            names.append(name if seated[name] == 1 else f"{name} {seated[name]}")
        return names

    def dealt(self, seed: int) -> Game:
        bosses = self.deck.suited("boss", self.sheet)
        boss = bosses[_seed(seed) % len(bosses)] if bosses and self.boss is None else self.boss
        game = new_game(
            self.sheet, self.deck, self.names, boss=boss, bonuses=self.bonuses, seed=seed, settings=self.settings
        )
        seats = zip(game.players, self.bots, strict=True)
        return replace(game, players=tuple(replace(player, bot=bot) for player, bot in seats))

    def played(self, seed: int, label: str = "a game") -> tuple[Game, Counter[str]]:
        """The finished game, and by player the number of tears that were refused."""
        game, refused = self.dealt(seed), Counter[str]()
        for number in range(1, ROUNDS + 1):
            for seat, (name, player) in enumerate(zip(game.names, self.players, strict=True)):
                if isinstance(player, str):
                    move = bot_move(player, observe(game, name), _seed(seed, number, seat), hand=self.hand)
                    game = game.play(name, move.tears, keep=move.keep)
                else:
                    with blame(f"player {quote(name)}, {label}, round {number}"):
                        game, count = play_round(game, name, player, _seed(seed, number, seat), self.hand)
                    refused[name] += count
        return game, +refused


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
    return _Setup.of(sheet, deck, bots, length, neck, hand, bonuses, boss).played(seed)[0]


@dataclass(frozen=True)
class _Summary:
    """What a simulation keeps of a game: far less than the game itself, and enough to play it again."""

    seed: int
    #: Tears and kept pieces by seat and round, as compressed JSON: 10,000 games have to fit in memory.
    moves: str
    rows: list[Row]
    totals: list[int]
    #: Each seat's share of the win.
    wins: list[float]
    refused: dict[str, int]

    def replayed(self, setup: _Setup) -> Game:
        game = setup.dealt(self.seed)
        for name, moves in zip(game.names, json.loads(zlib.decompress(base64.b64decode(self.moves))), strict=True):
            for tears, keep in moves:
                game = game.play(name, tears, keep=keep)
        return game


def play_task(sheet: str, cards: str, players: list[Any], rules: dict[str, Any], seed: int, number: int) -> object:
    """The batch task for one game. A player is a bot's name, or a function's name and text."""
    seated = _PLAYERS_HERE.get() or [each if isinstance(each, str) else unpacked(*each) for each in players]
    return asdict(_summary(_Setup.of(read_sheet_text(sheet), read_cards_text(cards), seated, **rules), seed, number))


def _summary(setup: _Setup, seed: int, number: int) -> _Summary:
    game, refused = setup.played(seed, f"game {number}")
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
    moves = [
        [
            ([{"side": tear.side, "points": tear.points.tolist()} for tear in played.result.tears], played.keep)
            for played in player.rounds
        ]
        for player in game.players
    ]
    text = base64.b64encode(zlib.compress(json.dumps(moves, separators=(",", ":")).encode())).decode()
    totals = [player.total for player in standings.players]
    return _Summary(seed, text, rows, totals, [(name in winners) / len(winners) for name in game.names], dict(refused))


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
        return (summary.replayed(self._setup) for summary in self._games)

    def rows(self) -> list[Row]:
        """A row for each round of each player in each game."""
        return [dict(row) for game in self._games for row in game.rows]

    def to_dict(self) -> dict[str, Any]:
        return {"games": len(self._games), "seed": self.seed, "players": [each.to_dict() for each in self.players]}


class SimulationError(WorkerError):
    """A game could not be played. `finished` has the games that were, or is None."""

    finished: Simulation | None = None


def simulate(
    sheet: Sheet,
    players: Iterable[str | OwnBot],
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
    scheduler: str | None = None,
    resume: PathLike | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Play whole games between bots: each of `players` is "novice", "regular", "expert" or a function.

    A function is given a turn with `paper`, `cards`, `round`, `length` and `neck`. It returns tears, or something with
    `tears` and perhaps `keep`. If it fails, the error's `finished` has the games that were played.

    Each game's cards are drawn from `seed`: the boss unless one is named, and bonus cards, goals included, if `bonuses`
    is true and the deck has three. `length` is the meter of a round. `hand` gives every bot that hand in place of its
    own. The folder `out` gets a record of each game. Games run on `workers` processes or on the Dask cluster at
    `scheduler`, with the same results. The file `resume` keeps finished games, and they are not played again.
    """
    sheet, seed, report = as_sheet(sheet), as_count("seed", seed), as_progress(progress)
    setup = _Setup.of(sheet, deck_for(sheet, deck), players, length, neck, hand, bonuses, boss)
    within_limit(games := as_count("games", games, least=1), MAX_GAMES, "games")
    first = setup.dealt(seed)  # refuses a deck or a table that can't be played before any process starts
    seats, workers = _seats(setup, games, workers, scheduler)
    rules = {"length": setup.settings.meter, "neck": setup.settings.neck, "hand": setup.hand, "bonuses": setup.bonuses}
    rules["boss"] = None if boss is None else first.boss.id
    given = {"sheet": sheet_text(sheet), "cards": cards_text(setup.deck.cards), "players": seats, "rules": rules}
    folder = None if out is None else _made_folder(out)
    done: dict[int, _Summary] = {}

    def game_task(index: int) -> str:
        return task(play_task, **given, seed=_seed(seed, index + 1), number=index + 1)

    def so_far() -> Simulation:
        return Simulation(seed, setup, tuple(done[index] for index in sorted(done)))

    token = _PLAYERS_HERE.set(setup.players)
    try:
        with batch(workers=workers, scheduler=scheduler, resume=resume) as tasks:
            for index, result in tasks.as_finished(game_task, games):
                done[index] = _Summary(**result)
                if folder:
                    path = folder / f"game-{index + 1:0{max(3, len(str(games)))}}.json"
                    save_game(done[index].replayed(setup), path)
                if report:
                    report(len(done) / games, f"{len(done)} of {counted(games, 'game')}")
    except WorkerError as error:
        failure = SimulationError(str(error))
        failure.finished = so_far() if done else None
        raise failure from None
    finally:
        _PLAYERS_HERE.reset(token)
    for name, count in sum((Counter(summary.refused) for summary in done.values()), Counter[str]()).items():
        note = f"player {quote(name)}: {counted(count, 'tear')} began at no edge or earlier tear, and tore nothing"
        warnings.warn(note, InputWarning, stacklevel=2)
    return so_far()


def _seats(setup: _Setup, games: int, workers: int | None, scheduler: str | None) -> tuple[list[Any], int | None]:
    """The players as a task takes them, and the number of workers. A function that can't be sent is played here."""
    size = workers if scheduler is not None else min(worker_count(workers), games)
    seats: list[Any] = []
    for player in setup.players:
        try:
            seats.append(player if isinstance(player, str) else [packed(player), name_of(player)])
        except InputError:
            if scheduler is not None or (workers is not None and size != 1):
                raise
            seats.append([uuid.uuid4().hex, ""])  # it can't be told from another function, so nothing is resumed
            size = 1
    return seats, size


def _made_folder(out: PathLike) -> Path:
    folder = as_path(out)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"the folder can't be made: {error.strerror}", source=str(out)) from None
    return folder.absolute()
