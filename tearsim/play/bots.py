"""Three bots. Each plans with the solver, from an observation alone, and then tears with an unsteady hand."""

from dataclasses import dataclass, replace
from functools import lru_cache
from types import MappingProxyType

from tearsim.errors import InputError, quote, suggest
from tearsim.language import N_
from tearsim.paper.tear import Tear
from tearsim.paper.units import Point
from tearsim.paper.wobble import HANDS, Hand, as_hand, wobbled
from tearsim.play.observation import Observation
from tearsim.play.strokes import StrokeRules
from tearsim.quest.cards import Card
from tearsim.quest.settings import SPEED, Settings
from tearsim.quest.sheet import Sheet
from tearsim.solver.budget import SearchBudget
from tearsim.solver.limits import LENGTH, Limits, Task, scored

#: A plan takes this share of the length, since a wobbled tear is a little longer.
_PLANNED_LENGTH = 0.99
#: Wobble narrows a strip, so a bot plans it wider than the neck by this many sigmas.
_NECK_SIGMAS = 2.5


@dataclass(frozen=True)
class Bot:
    name: str
    description: str
    hand: Hand
    #: How many sigmas it keeps from icons, up to its hand's clearance. With fewer, it spoils more pieces.
    care: float
    #: Of its search in each round.
    effort: float
    #: The share of the length allowed that it gets through.
    speed: float
    looks_at_back: bool = True
    #: It passes over a card's quests of more icons than this, if the card has smaller ones.
    largest_quest: float = float("inf")
    #: The share of an icon's expected points that it counts on if the icon is saved for a later round.
    saving: float = 0


_BOTS = (
    Bot(
        "novice",
        N_("Goes for small quests close at hand, and never looks at the back."),
        HANDS["shaky"],
        care=2,
        effort=0.6,
        speed=0.7,
        looks_at_back=False,
        largest_quest=3,
    ),
    Bot(
        "regular",
        N_("Goes for big quests and treasure, with no thought for the next round."),
        HANDS["average"],
        care=2.2,
        effort=0.8,
        speed=0.8,
    ),
    Bot(
        "expert",
        N_("Plans ahead, and saves icons for the rounds to come."),
        HANDS["steady"],
        care=2.8,
        effort=0.9,
        speed=1,
        saving=0.6,
    ),
)
BOTS = MappingProxyType({bot.name: bot for bot in _BOTS})


@dataclass(frozen=True)
class Move:
    """A round as `Game.play` takes it."""

    tears: tuple[Tear, ...]
    keep: Point | None


def as_bot(name: object) -> Bot:
    if isinstance(name, str) and (bot := BOTS.get(name.strip().casefold())):
        return bot
    raise InputError(f"unknown bot {quote(name)}; {suggest(str(name), BOTS)}")


def bot_move(bot: str, seen: Observation, seed: int, *, hand: str | None = None) -> Move:
    """The bot's round, which is the same for a seed. `hand` takes the place of its own."""
    player = as_bot(bot)
    return move_of(replace(player, hand=as_hand(hand)) if hand else player, seen, seed)


def move_of(bot: Bot, seen: Observation, seed: int) -> Move:
    if seen.paper is None:
        return Move((), None)
    from tearsim.solver.keeping import icon_worth, with_kept
    from tearsim.solver.search import best_outcome

    settings, sigma = seen.settings, bot.hand.sigma
    sheet = seen.sheet if bot.looks_at_back else _front_of(seen.sheet)
    length = _PLANNED_LENGTH * bot.speed * _length_allowed(settings)
    clearance = min(bot.hand.clearance, bot.care * sigma)
    limits = Limits(length, clearance, settings.neck + _NECK_SIGMAS * sigma, old_edges=False)
    worth = icon_worth(sheet, seen.later, bot.saving) if seen.later and bot.saving else None
    cards = tuple(_considered(bot, card) for card in seen.cards)
    task = Task(sheet, seen.paper, cards, limits, settings, worth, goal=seen.goal)
    planned = best_outcome(task, SearchBudget.of(effort=bot.effort), seed).result.tears
    lines = wobbled(seen.paper, sheet.front_lines(planned), sigma=sigma, seed=seed, snap=settings.snap)
    rules = StrokeRules(sheet, seen.paper, cards, replace(settings, from_edge=True, meter=_length_allowed(settings)))
    tears = rules.tears([*map(Tear, lines)])[0]
    if worth is None:
        return Move(tears, None)
    task = replace(task.within(neck=settings.neck), cards=seen.cards)
    return Move(tears, with_kept(task, scored(task, tears, given=len(tears)))[0].keep)


@lru_cache(maxsize=2)
def _front_of(sheet: Sheet) -> Sheet:
    """Cached, so that the icons' cores aren't worked out again in each round."""
    return replace(sheet, back=())


def _length_allowed(settings: Settings) -> float:
    """Without a meter, a bot tears no more than a person is assumed to in the time."""
    if settings.meter is not None:
        return settings.meter
    return LENGTH if settings.minutes is None else SPEED * 60 * settings.minutes


def _considered(bot: Bot, card: Card) -> Card:
    return replace(card, quests=tuple(q for q in card.quests if q.size <= bot.largest_quest) or card.quests)
