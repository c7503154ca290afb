"""What `generate` was asked for, and the counts and sizes that follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import shapely

from tearsim.design.generate.counts import icon_counts, shares
from tearsim.design.generate.layout import EASY_FILL, LayoutSpec, fill, model_of
from tearsim.design.generate.presets import PAGES, Preset, known_kinds, size_of
from tearsim.errors import InputError, quote, within_limit
from tearsim.formats.sheet_json import MAX_ICONS
from tearsim.paper.units import SIDES
from tearsim.quest.cards import Deck, Quest
from tearsim.quest.icons import Icon, Kind
from tearsim.quest.sheet import TOLERANCE, Sheet

_TOO_MANY = "icons on a sheet; ask for a smaller page or lower counts"
_A5 = shapely.box(0, 0, *PAGES["a5"])
_FULLEST_FRONT, _FULLEST_BACK = 0.985 * EASY_FILL, 0.6 * EASY_FILL  # with room for a title, and to aim the back
_MOST_GROWTH = 3  # times the usual icons on an area, however small the icons and gaps


@dataclass(frozen=True)
class Request:
    """The fields that a remedy may change have the names of `generate`'s options."""

    preset: Preset
    seed: int
    blank: Sheet
    gap: float
    kinds: tuple[Kind, ...]
    quests: tuple[Quest, ...]
    #: The deck of those quests, unless it is the built-in one by default, of whose bosses a sheet gets the preset's.
    deck: Deck | None = None
    counts: Mapping[str, int] = field(default_factory=dict)
    sizes: Mapping[str, float] = field(default_factory=dict)
    scale: float = 1
    built_in: bool = True
    #: A factor on the counts that are left open.
    density: float = 1

    def spec(self) -> LayoutSpec:
        """Counts that are left open give way to the spots that quests for large pieces leave empty."""
        spec = self._spec()
        icons, empty = spec.supply("front").total(), sum(spec.empty_spots.values())
        return replace(self, density=self.density * icons / (icons + empty))._spec() if empty else spec

    def _spec(self) -> LayoutSpec:
        within_limit(max(self.counts.values(), default=0), MAX_ICONS, _TOO_MANY)
        usual = shares(self.preset, self.kinds, self.quests, built_in=self.built_in, all_named=self.deck is not None)
        known, scale = known_kinds(self.kinds), self.scale * self.preset.scale
        models = {kind: model_of(kind, round(size_of(kind, self.sizes) * scale, 2)) for kind in known.values()}
        counts = icon_counts(usual, *self._pages(usual, models), self.counts, known, self.quests)
        if artless := [kind.name for kind in counts if not kind.art]:
            raise InputError(*(f"the kind {quote(name)} has no art to place; give it a picture" for name in artless))
        if not any(kind.side == "front" for kind in counts):
            raise InputError("the front would be empty; a sheet needs at least one weapon, monster or boss")
        within_limit(counts.total(), MAX_ICONS, _TOO_MANY)
        if tiny := [kind for kind in counts if not _has_core(kind, models[kind].size)]:
            raise InputError(*(f"{quote(kind.name)} is too thin to score at {models[kind].size:g} mm" for kind in tiny))
        models = {kind: models[kind] for kind in counts}
        return LayoutSpec(self.blank, counts, models, self.gap, self.preset, self.quests, self.seed)

    def _pages(self, usual: Mapping[Kind, float], models: Mapping[Kind, Icon]) -> tuple[float, float]:
        """How many times the preset's counts the front gets, and the most that the back has room for.

        The front is as full as the preset's is on A5, whatever the paper, the gap and the sizes of icons.
        """
        paper, preset = self.blank.paper.shape, self.preset
        placed = [kind for kind in usual if kind.art and models[kind].size and self.counts.get(kind.name) != 0]
        front, back = ({kind: usual[kind] for kind in placed if kind.side == side} for side in SIDES)
        if not front:
            return paper.area / _A5.area, paper.area / _A5.area
        standard = {kind: model_of(kind, size_of(kind, {}) * preset.scale) for kind in front}
        wanted = min(fill(_A5, front, standard, preset.gap), _FULLEST_FRONT)
        pages = min(wanted / fill(paper, front, models, self.gap), _MOST_GROWTH * paper.area / _A5.area)
        if self.counts:  # or the room that smaller icons make for a stated count would go to the others
            pages = min(pages, wanted / fill(paper, front, standard, preset.gap) or pages)
        pages *= self.density
        # Where there are many kinds, the least that each needs takes room from the rest.
        for _ in range(20):
            if fill(paper, icon_counts(front, pages, 0, {}, {}, self.quests), models, self.gap) <= EASY_FILL:
                break
            pages *= 0.93
        return pages, _FULLEST_BACK / fill(paper, back, models, self.gap) if back else pages


def _has_core(kind: Kind, size: float) -> bool:
    return size > 0 and not kind.silhouette.buffer(-1.1 * TOLERANCE / size, quad_segs=2).is_empty
