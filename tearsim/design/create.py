"""`create`: a whole game from a folder of pictures, or from photographs of drawing pages."""

import os
import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from io import BytesIO
from typing import Any

from tearsim.design.generate.blank import Outline, Size
from tearsim.design.generate.counts import named_kinds
from tearsim.design.generate.generator import plain_request, sheet_for
from tearsim.design.generate.presets import as_preset, quests_of
from tearsim.design.invent import invent_deck, with_missing_categories
from tearsim.design.tune.tuning import CREATE_EFFORT, Tuning, tune
from tearsim.draw.print.document import print_sheet
from tearsim.draw.print.printer import MARGIN, Printer, paper_named
from tearsim.draw.saving import picture_format
from tearsim.errors import InputError, InputWarning, LimitError, RuleError, quote
from tearsim.files.models import Defects
from tearsim.files.text import PathLike, as_path
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.formats.materials import Materials, load_materials
from tearsim.formats.own_kinds import as_kinds
from tearsim.formats.pictures.fitting import fitted_kinds
from tearsim.formats.sheet_json import read_sheet, sheet_to_dict
from tearsim.formats.wording import Wording, Words
from tearsim.language import _, using_language
from tearsim.quest.cards import Card, Deck
from tearsim.quest.game import ROUNDS, as_deck
from tearsim.quest.grammar import counted, listed
from tearsim.quest.icons import CATEGORIES, Kind
from tearsim.quest.settings import as_amount
from tearsim.quest.sheet import Sheet

_ICONS_A_KIND = 4  # fewer than this on average, and the sheet gets a whole page
_SHRINKS = (1, 0.85, 0.7, 0.55, 0.45)  # factors on icons and gaps, tried in turn
_KINDS_AT_FULL_SIZE = 14
_NARROWEST_GAP = 4
_CARDS_NEEDED = {"boss": 1, "monster": ROUNDS}


class _UnchosenPreset(str):
    """The type of `preset`'s default, which stands for "kids" where there are drawing pages."""


_UNCHOSEN = _UnchosenPreset("meadow")


def create(
    folder: PathLike | Iterable[PathLike],
    *,
    seed: int = 0,
    size: Size | None = None,
    outline: Outline | None = None,
    preset: str = _UNCHOSEN,
    name: str | None = None,
    scenery: str | None = None,
    language: str | None = None,
    author: str | None = None,
    words: Words | None = None,
    plot: PathLike | None = None,
    effort: float | None = None,
    workers: int | None = None,
    progress: Callable[[float, str], None] | None = None,
) -> Sheet:
    """Make a game from pictures: a tuned sheet that carries its art and its deck.

    `folder` is a photograph or PDF scan of a drawing page, a folder of pictures, a zip of one, or a list of those.
    A folder has the subfolders `weapons`, `monsters`, `bosses`, `treasure` and `curses`, and may hold `cards*`,
    `front.*`, `back.*` and `words.txt`. Without cards, a deck is invented. With them, their points stay as they are.

    `seed`, `size`, `outline`, `preset` and `scenery` are as for `generate`; drawing pages get "kids" by default.
    `name` is the title. `words` renames categories and kinds, and gives plurals:
    `{"weapon": "tool", "monster 1": ("pez", "peces")}`. `plot` is a file in which to draw each picture beside its
    cut-out. `effort`, `workers` and `progress` are as for `tune`; an effort of 0 leaves the game untuned.
    """
    effort = None if effort is None else as_amount("effort", effort)
    paths = list(folder) if isinstance(folder, Iterable) and not isinstance(folder, str | os.PathLike) else [folder]
    if not paths:
        raise InputError(f"expected a folder or pictures, got {quote(folder)}")
    materials = read_materials(paths, Wording.checked(language, author, words), plot=plot)
    chosen = None if preset is _UNCHOSEN else preset
    sheet = untuned_game(materials, seed=seed, size=size, outline=outline, preset=chosen, name=name, scenery=scenery)
    tuning = tune_new_game(
        sheet, keep_points=materials.deck is not None, effort=effort, seed=seed, workers=workers, progress=progress
    )
    if tuning and tuning.stopped:
        warnings.warn("tuning was stopped early; the game is the best found until then", InputWarning, stacklevel=2)
    return tuning.sheet if tuning else sheet


def read_materials(
    paths: list[PathLike], wording: Wording, *, plot: PathLike | None, outputs: Iterable[PathLike | None] = ()
) -> Materials:
    """Reads the pictures, and draws their cut-outs in `plot`."""
    if plot is not None:
        picture_format(plot)
    materials = load_materials(paths, wording, outputs=[as_path(path) for path in (plot, *outputs) if path])
    if plot is not None:
        from tearsim.draw.cutouts_picture import save_cutouts  # late: matplotlib is slow to import

        save_cutouts(materials.cuts, plot)
    return materials


def untuned_game(materials: Materials, *, preset: str | None, name: str | None, **layout: Any) -> Sheet:
    """A game that is known to save. Notes say what in it is not its maker's own."""
    wording, backgrounds = materials.wording, materials.backgrounds
    own = fitted_kinds((one.cut.kind for one in materials.cuts), beside=backgrounds.values())
    if preset is None:
        preset = "kids" if materials.has_pages else "meadow"
    with using_language(wording.language):
        name = materials.name or _("Our Game") if name is None else name
    sheet = lay_out_game(own, deck=materials.deck, preset=preset, name=name, wording=wording, **layout)
    sheet = replace(sheet, front_picture=backgrounds.get("front"), back_picture=backgrounds.get("back"))
    read_sheet(sheet_to_dict(sheet), Defects(""))
    for category in CATEGORIES:
        placed = sorted({icon.kind.name for icon in sheet.icons if icon.kind.category == category})
        if placed and all(kind.category != category for kind in own):
            message = f"there is no picture of a {category}, so the game uses the built-in {listed(placed)}"
            warnings.warn(message, InputWarning, stacklevel=3)
    return sheet


def tune_new_game(sheet: Sheet, *, keep_points: bool, effort: float | None, **options: Any) -> Tuning | None:
    """None if the effort is 0 or the game can't be tuned. `options` are those of `tune`."""
    if effort == 0:
        return None
    try:
        return tune(sheet, effort=effort or CREATE_EFFORT, only="layout" if keep_points else None, **options)
    except (LimitError, RuleError) as error:
        warnings.warn(f"the game is not tuned: {error}", InputWarning, stacklevel=3)
        return None


def print_game(sheet: Sheet, path: PathLike | BytesIO, page: str | None) -> tuple[str, ...]:
    """The sheet, as many to a page as fit, with its cards, rules and score sheet. Returns the steps for printing."""
    printer = Printer.checked(paper_named(sheet.size) or page, "long", (0, 0), MARGIN)
    fill = printer.fit(sheet.size, fill=True)[1:] != (1, 1)
    return print_sheet(sheet, path, page=printer.page, fill=fill, cards=sheet.deck, rules=True, score_sheet=True)


def lay_out_game(
    kinds: Iterable[Kind],
    *,
    deck: Deck | None = None,
    seed: int = 0,
    size: Size | None = None,
    outline: Outline | None = None,
    preset: str = "meadow",
    name: str | None = None,
    scenery: str | None = None,
    wording: Wording | None = None,
) -> Sheet:
    """An untuned game from these kinds, with built-in ones where a category has none, and invented cards if need be."""
    own, style, wording = as_kinds(kinds), as_preset(preset), wording or Wording()
    everything = _kinds_to_place(own, None if deck is None else as_deck(deck), easy=style.easy)
    with using_language(wording.language):
        invented = invent_deck(everything, seed=seed, easy=style.easy)
    deck = invented if deck is None else _completed(deck, invented)
    usual = sum(count for kind, count in style.counts.items() if built_in_kinds()[kind].side == "front")
    if size is None and outline is None and sum(kind.side == "front" for kind in everything) * _ICONS_A_KIND > usual:
        size = "page"
    request = replace(plain_request(preset, seed, size, outline, everything, deck), built_in=False)
    # Large icons would leave room for only one of each drawing of a class.
    is_crowded = style.easy and sum(kind.side == "front" for kind in everything) > _KINDS_AT_FULL_SIZE
    for shrink in _SHRINKS[2 * is_crowded :]:
        gap = max(_NARROWEST_GAP, round(style.gap * shrink, 1))
        if sheet := sheet_for(replace(request, scale=shrink, gap=gap), name, scenery):
            if shrink < 1:
                message = f"the icons are at {shrink:.0%} of their usual size, as {len(everything)} kinds need the room"
                warnings.warn(message, InputWarning, stacklevel=2)
            renamed = (kind for kind in everything if kind not in own and kind.name not in built_in_kinds())
            sheet = replace(sheet, language=wording.language, author=wording.author, words=wording.category_words)
            return replace(sheet, own_kinds=(*own, *renamed))
    raise LimitError(
        f"the icons that {counted(len(everything), 'kind')} and their cards need don't fit on the paper; "
        "choose a larger size of paper, or use fewer pictures"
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
