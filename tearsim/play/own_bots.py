"""Anyone's bot: a function that is given a turn and returns tears."""

import base64
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tearsim.errors import InputError, TearsimError
from tearsim.paper.tear import Tear, as_tears
from tearsim.paper.wobble import HANDS, wobbled
from tearsim.play.strokes import StrokeRules, check_pieces
from tearsim.quest.cards import Card
from tearsim.quest.game import Game
from tearsim.quest.scoring import Piece
from tearsim.quest.sheet import Sheet

_LONGEST_NAME, _LONGEST_CAUSE = 60, 300


@dataclass(frozen=True, eq=False)
class BotTurn:
    """What a function that plays is given. It holds nothing that is face down."""

    #: The fresh sheet or the kept piece, as `score` and `solve` take it.
    paper: Sheet | Piece
    cards: tuple[Card, ...]
    #: From 1.
    round: int
    #: The meter and the neck, in millimetres.
    length: float
    neck: float


OwnBot = Callable[[BotTurn], object]


def name_of(function: OwnBot) -> str:
    named = function.func if isinstance(function, partial) else function
    name = str(getattr(named, "__name__", type(named).__name__))
    return name.strip("<> ")[:_LONGEST_NAME].strip() or "bot"


def play_round(game: Game, name: str, function: OwnBot, seed: int, hand: str | None) -> tuple[Game, int]:
    """The game after the function's round, and how many of its tears were refused. Any fault is an InputError."""
    rounds, settings = game.player(name).rounds, game.settings
    subject = rounds[-1].result.kept if rounds else game.sheet
    if subject is None:
        return game.play(name, ()), 0
    turn = BotTurn(subject, game.cards(len(rounds) + 1), len(rounds) + 1, settings.meter or 0, settings.neck)
    with _errors_as("it raised"):
        answer = function(turn)
    try:
        with _errors_as("reading it raised", passing=InputError):
            strokes, keep = _read_answer(answer)
        if hand:
            lines, sigma = game.sheet.front_lines(strokes), HANDS[hand].sigma
            strokes = tuple(map(Tear, wobbled(subject.paper, lines, sigma=sigma, seed=seed, snap=settings.snap)))
        tears, refused = StrokeRules(game.sheet, subject.paper, turn.cards, settings).tears(strokes)
        game = game.play(name, tears, keep=keep)
        check_pieces(game.player(name).rounds[-1].torn)
    except InputError as error:
        raise InputError(f"its answer can't be played: {_short(error.defects[0])}") from None
    return game, refused


def _read_answer(answer: Any) -> tuple[tuple[Tear, ...], Any]:
    if isinstance(answer, Mapping) and "tears" in answer:
        return as_tears(answer["tears"]), answer.get("keep")
    return as_tears(getattr(answer, "tears", answer)), getattr(answer, "keep", None)


@contextmanager
def _errors_as(words: str, passing: type[TearsimError] | tuple[()] = ()) -> Iterator[None]:
    """A worker can't send a traceback, so the message gives the last line that is not tearsim's."""
    try:
        yield
    except passing:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if Path(__file__).parents[1] not in Path(frame.filename).parents]
        place = f" (in {theirs[-1].name}, line {theirs[-1].lineno})" if len(theirs) > 1 else ""  # 1 is contextlib's
        raise InputError(f"{words} {type(error).__name__}: {_short(str(error))}{place}") from error


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_CAUSE else text[:_LONGEST_CAUSE] + "..."


def packed(function: OwnBot) -> str:
    """The function as text for another process. Its own module goes with it, so an edit there makes other text."""
    import cloudpickle

    named = function.func if isinstance(function, partial) else function
    module = sys.modules.get(getattr(named, "__module__", None) or "")
    registered = cloudpickle.list_registry_pickle_by_value()
    if module and (module.__name__.partition(".")[0] == "tearsim" or module.__name__ in registered):
        module = None
    if module:
        cloudpickle.register_pickle_by_value(module)
    try:
        return base64.b64encode(cloudpickle.dumps(function)).decode()
    except Exception as error:
        cause = f"{name_of(function)} can't be sent to another process ({_short(str(error))}); use workers=1"
        raise InputError(cause) from error
    finally:
        if module:
            cloudpickle.unregister_pickle_by_value(module)


def unpacked(text: str, name: str) -> OwnBot:
    import cloudpickle

    with _errors_as(f"{name} needs what its worker lacks; use workers=1. Loading it raised"):
        function: OwnBot = cloudpickle.loads(base64.b64decode(text))
    return function
