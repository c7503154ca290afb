"""A designer's request for a sheet, checked, and the brief that follows from it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import shapely

from tearsim.design.cast import head_count, known_kinds, shares, size_of
from tearsim.design.layout import EASY_FILL, Brief, fill
from tearsim.design.presets import GAP, PAGES, SIZES, Preset
from tearsim.design.spacing import room
from tearsim.errors import InputError, quote, within_limit
from tearsim.formats.sheet_json import MAX_ICONS
from tearsim.quest.cards import Quest
from tearsim.quest.cores import TOLERANCE
from tearsim.quest.kinds import Kind
from tearsim.quest.sheet import Sheet

_TOO_MANY = "icons on a sheet; ask for a smaller page or lower counts"


@dataclass(frozen=True)
class Request:
    """The fields that a remedy may change have the names of `generate`'s options."""

    preset: Preset
    seed: int
    blank: Sheet
    counts: Mapping[str, int]
    sizes: Mapping[str, float]
    scale: float
    gap: float
    kinds: tuple[Kind, ...]
    built_in: bool
    quests: tuple[Quest, ...]

    def brief(self) -> Brief:
        within_limit(max(self.counts.values(), default=0), MAX_ICONS, _TOO_MANY)
        usual = shares(self.preset, self.kinds, self.quests, built_in=self.built_in)
        pages = _pages(self.blank.paper.shape, usual)
        stock = head_count(usual, pages, self.counts, known_kinds(self.kinds), self.quests)
        _check_stock(stock)
        sizes = {kind: round(size_of(kind, self.sizes) * self.scale, 2) for kind in stock}
        if tiny := [kind for kind in stock if not _has_core(kind, sizes[kind])]:
            raise InputError(*(f"{quote(kind.name)} is too thin to score at {sizes[kind]:g} mm" for kind in tiny))
        return Brief(self.blank, stock, sizes, self.gap, self.preset, self.quests, self.seed)


def _pages(paper: shapely.Polygon, usual: Mapping[Kind, float]) -> float:
    """How many times an A5 sheet's icons the paper gets: by its room, but fewer if the art is bulky."""
    here, on_a5 = (room(each, SIZES["monster"] / 2, GAP) for each in (paper, shapely.box(0, 0, *PAGES["a5"])))
    front = {kind: share for kind, share in usual.items() if kind.side == "front" and kind.art}
    once = fill(paper, front, {kind: size_of(kind, {}) for kind in front}, GAP)
    return min(here / on_a5, EASY_FILL / once) if once else here / on_a5


def _has_core(kind: Kind, size: float) -> bool:
    return size > 0 and not kind.silhouette.buffer(-1.1 * TOLERANCE / size, quad_segs=2).is_empty


def _check_stock(stock: Counter[Kind]) -> None:
    if artless := [kind for kind in stock if not kind.art]:
        raise InputError(*(f"the kind {quote(kind.name)} has no art to place; give it an SVG file" for kind in artless))
    if not any(kind.side == "front" for kind in stock):
        raise InputError("the front would be empty; a sheet needs at least one weapon, monster or boss")
    within_limit(stock.total(), MAX_ICONS, _TOO_MANY)
