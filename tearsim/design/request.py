"""A designer's request for a sheet, checked, and the brief that follows from it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import shapely

from tearsim.design.cast import head_count, known_kinds, shares, size_of
from tearsim.design.layout import Brief
from tearsim.design.presets import GAP, PAGES, SIZES, Preset
from tearsim.design.spacing import room
from tearsim.errors import InputError, quote, suggest, within_limit
from tearsim.formats.loading import load_sheet
from tearsim.formats.rings import VERTICES
from tearsim.formats.sheet_json import MAX_ICONS
from tearsim.quest.cards import Quest
from tearsim.quest.kinds import Kind, fold
from tearsim.quest.sheet import Sheet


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
        usual = shares(self.preset, self.kinds, self.quests, built_in=self.built_in)
        pages = _usual_room(self.blank.paper.shape) / _usual_room(shapely.box(0, 0, *PAGES["a5"]))
        stock = head_count(usual, pages, self.counts, known_kinds(self.kinds), self.quests)
        _check_stock(stock)
        sizes = {kind: round(size_of(kind, self.sizes) * self.scale, 2) for kind in stock}
        if tiny := [kind for kind in stock if kind.silhouette.buffer(-0.11 / max(sizes[kind], 0.01)).is_empty]:
            raise InputError(*(f"{quote(kind.name)} is too thin to score at {sizes[kind]:g} mm" for kind in tiny))
        return Brief(self.blank, stock, sizes, self.gap, self.preset, self.quests, self.seed)


def _usual_room(paper: shapely.Polygon) -> float:
    return room(paper, SIZES["monster"] / 2, GAP)


def _check_stock(stock: Counter[Kind]) -> None:
    if artless := [kind for kind in stock if not kind.art]:
        raise InputError(*(f"the kind {quote(kind.name)} has no art to place; give it an SVG file" for kind in artless))
    if not any(kind.side == "front" for kind in stock):
        raise InputError("the front would be empty; a sheet needs at least one weapon, monster or boss")
    within_limit(stock.total(), MAX_ICONS, "icons on a sheet; ask for a smaller page or lower counts")
    vertices = sum(count * int(shapely.get_num_coordinates(kind.silhouette)) for kind, count in stock.items())
    within_limit(vertices, VERTICES["all icons"], "vertices of all icons; ask for lower counts or simpler art")


def blank_sheet(size: object, outline: object) -> Sheet:
    """The paper, with no icons yet."""
    if size is not None and outline is not None:
        raise InputError("give a size or an outline, not both")
    if isinstance(outline, Sheet):
        return Sheet("", outline.outline, (), listed_corners=outline.listed_corners)
    if outline is not None:
        points = shapely.get_coordinates(outline.exterior) if isinstance(outline, shapely.Polygon) else outline
        return load_sheet({"outline": points, "front": []})
    if isinstance(size, str) and fold(size) not in PAGES:
        raise InputError(f"size: there is no page {quote(size)}; {suggest(size, PAGES)}")
    size = PAGES["a5"] if size is None else PAGES[fold(size)] if isinstance(size, str) else size
    return load_sheet({"size": size, "front": []})
