"""`create`: a whole game from a folder of pictures."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from tearsim.design.balance.solving import deals_on
from tearsim.design.generate.blank import Size
from tearsim.design.generate.counts import named_kinds
from tearsim.design.generate.generator import plain_request, sheet_for
from tearsim.design.generate.presets import as_preset, quests_of
from tearsim.design.invent import invent_deck, with_missing_categories
from tearsim.design.tune.tuning import Tuning, tune
from tearsim.errors import InputError, InputWarning, LimitError, RuleError, blame, within_limit
from tearsim.files.text import PathLike
from tearsim.formats.folder import load_folder
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.formats.loading import deck_for
from tearsim.formats.own_kinds import as_kinds
from tearsim.quest.cards import Card, Deck
from tearsim.quest.game import ROUNDS, as_deck
from tearsim.quest.grammar import counted, listed
from tearsim.quest.icons import Kind
from tearsim.quest.settings import as_amount
from tearsim.quest.sheet import Sheet

_LEAST_EFFORT, _MOST_EFFORT = 0.2, 0.6  # one round of tuning, and three
_WORK, _MOST_DEALS = 6, 60  # the work is effort times deals
_ICONS_A_KIND = 4  # fewer than this on average, and the sheet gets a whole page
_SHRINKS = (1, 0.85, 0.7, 0.55)  # factors on icons and gaps, tried in turn
_NARROWEST_GAP = 4
_CARDS_NEEDED = {"boss": 1, "monster": ROUNDS}


def create(
    folder: PathLike,
    *,
    seed: int = 0,
    size: Size | None = None,
    preset: str = "meadow",
    name: str | None = None,
    scenery: str | None = None,
    effort: float | None = None,
    workers: int | None = None,
    progress: Callable[[float, str], None] | None = None,
) -> Sheet:
    """Make a game from a folder of pictures: a tuned sheet that carries its art and its deck.

    The folder has the subfolders `weapons`, `monsters`, `bosses`, `treasure` and `curses`, and may hold `cards.*`,
    `front.*` and `back.*`. Without cards, a deck is invented. With them, their points stay as they are.

    `seed`, `size`, `preset` and `scenery` are as for `generate`, and `name` is the folder's by default. `effort`,
    `workers` and `progress` are as for `tune`; the effort suits the deck by default, and 0 leaves the game untuned.
    """
    options: dict[str, Any] = {"size": size, "name": name, "scenery": scenery, "workers": workers, "progress": progress}
    return create_and_rate(folder, seed=seed, preset=preset, effort=effort, **options)[0]


def create_and_rate(
    folder: PathLike,
    *,
    seed: int,
    preset: str,
    name: str | None,
    effort: float | None,
    workers: int | None = None,
    progress: Callable[[float, str], None] | None = None,
    **layout: Any,
) -> tuple[Sheet, Tuning | None]:
    """As `create`, with what tuning made of it."""
    effort = None if effort is None else as_amount("effort", effort)
    found = load_folder(folder)
    name = game_name(found.name) if name is None else name
    with blame(str(folder)):
        sheet = lay_out_game(found.kinds, deck=found.deck, seed=seed, preset=preset, name=name, **layout)
    sheet = replace(sheet, front_picture=found.front, back_picture=found.back)
    if effort == 0:
        return sheet, None
    try:
        tuning = tune(
            sheet,
            effort=effort or _usual_effort(sheet),
            seed=seed,
            only=None if found.deck is None else "layout",
            hand="child" if as_preset(preset).easy else "average",
            workers=workers,
            progress=progress,
        )
    except (LimitError, RuleError) as error:
        warnings.warn(f"the game is not tuned: {error}", InputWarning, stacklevel=3)
        return sheet, None
    if tuning.stopped:
        warnings.warn("tuning was stopped early; the game is the best found until then", InputWarning, stacklevel=3)
    return tuning.sheet, tuning


def _usual_effort(sheet: Sheet) -> float:
    """Less for more cards, so that a large deck does not take many minutes."""
    deals = len(deals_on(sheet, deck_for(sheet)))
    within_limit(deals, _MOST_DEALS, "deals of cards to tune unasked; give an --effort, or run tune")
    return min(max(_WORK / deals, _LEAST_EFFORT), _MOST_EFFORT)


def game_name(folder_name: str) -> str:
    """`Haunted House` for "haunted_house". A name with capitals is as its owner wants it."""
    if folder_name != folder_name.lower():
        return folder_name
    return " ".join(word.capitalize() for word in folder_name.replace("_", " ").replace("-", " ").split())


def lay_out_game(
    kinds: Iterable[Kind],
    *,
    deck: Deck | None = None,
    seed: int = 0,
    size: Size | None = None,
    preset: str = "meadow",
    name: str | None = None,
    scenery: str | None = None,
) -> Sheet:
    """An untuned game from these kinds, with built-in ones where a category has none, and invented cards if need be."""
    own, style = as_kinds(kinds), as_preset(preset)
    everything = _kinds_to_place(own, None if deck is None else as_deck(deck), easy=style.easy)
    invented = invent_deck(everything, seed=seed, easy=style.easy)
    deck = invented if deck is None else _completed(deck, invented)
    usual = sum(count for kind, count in style.counts.items() if built_in_kinds()[kind].side == "front")
    if size is None and sum(kind.side == "front" for kind in everything) * _ICONS_A_KIND > usual:
        size = "page"
    request = replace(plain_request(preset, seed, size, None, everything, deck), built_in=False)
    for shrink in _SHRINKS:
        gap = max(_NARROWEST_GAP, round(style.gap * shrink, 1))
        if sheet := sheet_for(replace(request, scale=shrink, gap=gap), name, scenery):
            if shrink < 1:
                message = f"the icons are at {shrink:.0%} of their usual size, as {len(everything)} kinds need the room"
                warnings.warn(message, InputWarning, stacklevel=2)
            renamed = (kind for kind in everything if kind not in own and kind.name not in built_in_kinds())
            return replace(sheet, own_kinds=(*own, *renamed))
    raise InputError(
        f"the icons that {counted(len(everything), 'kind')} and their cards need don't fit on the paper; "
        "give a larger --size, or use fewer pictures"
    )


def _kinds_to_place(own: tuple[Kind, ...], deck: Deck | None, *, easy: bool) -> tuple[Kind, ...]:
    """Built-in kinds join if the cards name them, and fill a missing category unless the cards ask for just some."""
    named = named_kinds(quests_of(deck)) - {kind.name for kind in own} if deck else set()
    borrowed = [kind for kind in built_in_kinds().values() if kind.name in named]
    settled = {kind.category for kind in borrowed if kind.side == "front" and f"any-{kind.category}" not in named}
    usual = [kind for kind in with_missing_categories(own, easy=easy) if kind.category not in settled]
    return tuple(dict.fromkeys([*own, *borrowed, *usual]))


def _completed(deck: Deck, invented: Deck) -> Deck:
    """The designer's deck, with as many invented cards as it takes to play a game."""
    added: list[Card] = []
    for card_type, needed in _CARDS_NEEDED.items():
        lacking = max(0, needed - sum(card.type == card_type for card in deck.cards))
        added += [card for card in invented.cards if card.type == card_type and card.id not in deck][:lacking]
    if added:
        names = listed(card.name for card in added)
        message = f"a game needs a boss card and {ROUNDS} monster cards, so the deck also gets {names}"
        warnings.warn(message, InputWarning, stacklevel=3)
    return replace(deck, cards=(*deck.cards, *added))
