"""`generate`: a new sheet from a seed."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from tearsim.design.generate.blank import Outline, Size, blank_sheet
from tearsim.design.generate.counts import by_name
from tearsim.design.generate.layout import lay_out
from tearsim.design.generate.presets import GAP, as_preset, known_kinds, quests_of
from tearsim.design.generate.remedies import FitError, fit_error
from tearsim.design.generate.request import Request
from tearsim.design.invent import invent_deck
from tearsim.errors import InputError, as_count, quote, suggest
from tearsim.formats.loading import load_deck
from tearsim.formats.own_kinds import as_kinds
from tearsim.quest.cards import Deck
from tearsim.quest.game import as_deck
from tearsim.quest.icons import Kind, fold
from tearsim.quest.settings import as_amount
from tearsim.quest.sheet import SCENERIES, Sheet

__all__ = ["FitError", "generate", "plain_request", "sheet_for"]

#: For counts that are left open, tried in turn if the icons jam.
_DENSITIES = (1, 0.88, 0.75)
#: Words in the names of a designer's kinds that suggest a background. With none of them it is a map.
_SCENERY_WORDS = {
    "sea": "sea ocean pirate shark crab fish whale octopus kraken squid anchor jellyfish mermaid pearl ship shell",
    "stars": "space alien rocket robot comet laser planet ufo star mothership astronaut moon meteor",
    "den": "dungeon cave castle ghost witch vampire zombie skeleton pumpkin bat spider troll mummy halloween",
    "meadow": "garden forest farm bee snail slug frog rabbit fox mole flower mushroom acorn caterpillar cow sheep",
}


class _PresetGap(float):
    """The type of `gap`'s default, which is 6 for compatibility. An omitted gap is the preset's, and a given 6 is 6."""


_PRESET_GAP = _PresetGap(GAP)


def generate(
    preset: str = "meadow",
    *,
    seed: int = 0,
    size: Size | None = None,
    outline: Outline | None = None,
    counts: Mapping[str, int] | None = None,
    sizes: Mapping[str, float] | None = None,
    scale: float = 1,
    gap: float = _PRESET_GAP,
    kinds: Iterable[Kind] = (),
    built_in: bool = True,
    deck: Deck | None = None,
    name: str | None = None,
    scenery: str | None = None,
) -> Sheet:
    """Lay out a sheet for a deck's cards. The same arguments give the same sheet.

    `preset` is "meadow", "den" or "kids". The paper is the preset's, or `size` (a page's name, or width and height), or
    `outline`: points, a sheet to take them from, or a drawing, which is scaled to `size`. `counts` and `sizes` are by
    kind or by category, and `scale` multiplies every size. `gap` is the least distance between two icons of a face;
    for "kids" it is 14 by default. Lengths are millimetres. Counts that are left open follow all of these.

    `kinds` adds kinds from `load_kind`; with `built_in=False` they are the only ones. A `deck` gets icons for all its
    bosses, and the sheet carries it; "kids" without one invents easy cards. `scenery` names the background.

    If the icons don't fit, the error says what would.
    """
    request = plain_request(preset, seed, size, outline, as_kinds(kinds), deck)
    known = known_kinds(request.kinds)
    counted, sized = by_name("counts", counts, known), by_name("sizes", sizes, known)
    request = replace(
        request,
        counts={key: as_count(f"the count of {key}", count) for key, count in counted.items()},
        sizes={key: as_amount(f"the size of {key}", length) for key, length in sized.items()},
        scale=as_amount("scale", scale, most=1000),
        gap=request.gap if gap is _PRESET_GAP else as_amount("gap", gap),
        built_in=bool(built_in),
    )
    if deck is None and request.preset.easy:
        kinds = replace(request, quests=()).spec().counts
        request = with_deck(request, invent_deck(kinds, seed=request.seed, easy=True))
    sheet = sheet_for(request, name, scenery)
    if sheet is None:
        raise fit_error(request)
    return sheet


def plain_request(
    preset: str, seed: int, size: Size | None, outline: Outline | None, kinds: tuple[Kind, ...], deck: Deck | None
) -> Request:
    """These options checked, and the preset's for the rest."""
    style = as_preset(preset)
    blank = blank_sheet(style.size if size is None and outline is None else size, outline, kinds)
    request = Request(style, as_count("seed", seed), blank, style.gap, kinds, quests_of(load_deck()))
    return request if deck is None else with_deck(request, as_deck(deck))


def with_deck(request: Request, deck: Deck) -> Request:
    return replace(request, deck=deck, quests=quests_of(deck))


def sheet_for(request: Request, name: str | None, scenery: str | None) -> Sheet | None:
    """None if the icons don't fit."""
    if not isinstance(name, str | None):
        raise InputError(f"name must be text, not {quote(name)}")
    if scenery is not None and (not isinstance(scenery, str) or fold(scenery) not in SCENERIES):
        raise InputError(f"there is no scenery {quote(scenery)}; {suggest(str(scenery), SCENERIES)}")
    specs = (replace(request, density=density).spec() for density in _DENSITIES[: 1 if request.counts else None])
    sheet = next(filter(None, map(lay_out, specs)), None)
    if sheet is None:
        return None
    own, preset = request.kinds, request.preset
    title = f"{'Sheet' if own else preset.title} {request.seed}"
    sheet = replace(sheet, name=title if name is None else name, own_kinds=own, deck=request.deck)
    scenery = fold(scenery) if scenery else _scenery_for(sheet) if own else preset.scenery
    return replace(sheet, scenery=scenery)


def _scenery_for(sheet: Sheet) -> str:
    names = " ".join([fold(sheet.name), *(kind.name for kind in sheet.own_kinds)])
    words = [word.removesuffix("s") for word in re.findall(r"[a-z]+", names)]
    votes = {name: sum(word in known.split() for word in words) for name, known in _SCENERY_WORDS.items()}
    return max(votes, key=votes.__getitem__) if any(votes.values()) else "map"
