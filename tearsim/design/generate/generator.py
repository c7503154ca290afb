"""`generate`: a new sheet from a seed, or what to change in a request that doesn't fit."""

import bisect
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import shapely

from tearsim.design.generate.layout import EASY_FILL, Brief, fill, lay_out
from tearsim.design.generate.presets import (
    GAP,
    PAGES,
    SIZES,
    Outline,
    Preset,
    Size,
    as_preset,
    blank_sheet,
    by_name,
    deck_or_built_in,
    head_count,
    known_kinds,
    quests_of,
    shares,
    size_of,
)
from tearsim.design.generate.spacing import room
from tearsim.errors import InputError, as_count, quote, within_limit
from tearsim.formats.own_kinds import as_kinds
from tearsim.formats.sheet_json import MAX_ICONS
from tearsim.paper.units import SIDES
from tearsim.quest.cards import Deck, Quest
from tearsim.quest.icons import Kind, fold
from tearsim.quest.settings import as_amount
from tearsim.quest.sheet import TOLERANCE, Sheet, rectangle
from tearsim.quest.words import counted, listed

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


_LAYOUTS = 3  # tried for each remedy
_ICONS_LAID_OUT = 1_000  # past this, one remedy will do
_NARROWEST_GAP = 2
_SMALLEST_ICON = 5
#: Ever bolder changes, as factors.
_STEPS = tuple(0.96**n for n in range(1, 220))


@dataclass(frozen=True)
class Remedy:
    words: str
    #: The options of `generate` that change. `counts` and `sizes` have only the entries that do.
    changes: dict[str, Any]
    #: The same, with the entries that the request had already.
    options: dict[str, Any]

    def __str__(self) -> str:
        return f"{self.words}: " + ", ".join(f"{option}={value}" for option, value in self.options.items())


class FitError(InputError):
    """The icons don't fit on the paper."""

    problem = ""
    remedies: tuple[Remedy, ...] = ()


def advice(problem: str, remedies: Iterable[str]) -> str:
    lines = "".join(f"\n  {remedy}" for remedy in remedies)
    return f"{problem} " + (f"This would fit:{lines}" if lines else "Try more paper, with smaller icons.")


def refusal(request: Request) -> FitError:
    brief = request.brief()
    remedies: list[Remedy] = []
    for ways in ((_fewer_as_asked, _fewer), (_narrower,), (_smaller_as_asked, _smaller), (_larger_page,)):
        if not remedies or brief.stock.total() * (len(remedies) + 1) <= _ICONS_LAID_OUT:
            found = next(filter(None, (_mildest(request, list(way(request, brief))) for way in ways)), None)
            remedies += [found] if found else []
    side, (width, height) = max(SIDES, key=brief.fill_of), (round(length, 1) for length in request.blank.size)
    icons = counted(brief.supply(side).total(), f"{side} icon")
    problem = f"{width:g} × {height:g} mm has no room for {icons} with gaps of {request.gap:g} mm."
    error = FitError(advice(problem, map(str, remedies)))
    error.problem, error.remedies = problem, tuple(remedies)
    return error


def _mildest(request: Request, remedies: list[Remedy]) -> Remedy | None:
    """The first of these ever bolder remedies that leaves room to spare and can be laid out."""

    def brief_for(remedy: Remedy) -> Brief:
        options = dict(remedy.options)
        blank = blank_sheet(options.pop("size")) if "size" in options else request.blank
        return replace(request, blank=blank, **options).brief()

    def roomy(remedy: Remedy) -> bool:
        with suppress(InputError):  # too bold: too small to score, or past a limit
            return brief_for(remedy).fill <= ceiling
        return True

    ceiling = EASY_FILL
    for _ in range(_LAYOUTS):
        if (n := bisect.bisect(remedies, False, key=roomy)) == len(remedies):
            break
        try:
            if lay_out(brief := brief_for(remedies[n])):
                return remedies[n]
        except InputError:
            break
        ceiling = 0.8 * brief.fill
    return None


def _remedy(words: str, request: Request, **changes: Any) -> Remedy:
    merged = {name: {**getattr(request, name), **changes[name]} for name in ("counts", "sizes") if name in changes}
    return Remedy(words, changes, changes | merged)


def _narrower(request: Request, _brief: Brief) -> Iterator[Remedy]:
    for gap in dict.fromkeys(math.floor(2 * request.gap * step) / 2 for step in _STEPS):
        if gap >= _NARROWEST_GAP:
            yield _remedy(f"gaps of {gap:g} mm", request, gap=gap)


def _smaller_as_asked(request: Request, _brief: Brief) -> Iterator[Remedy]:
    for step in _STEPS:
        sizes = {name: math.floor(size * step) for name, size in request.sizes.items()}
        if sizes and min(sizes.values()) * request.scale >= _SMALLEST_ICON:
            words = listed(f"{name} {size} mm" for name, size in sizes.items())
            yield _remedy(f"smaller icons ({words})", request, sizes=sizes)


def _smaller(request: Request, brief: Brief) -> Iterator[Remedy]:
    for step in _STEPS:
        if step * min(brief.sizes.values()) >= _SMALLEST_ICON:
            scale = float(f"{request.scale * step:.2g}")
            yield _remedy(f"icons at a scale of {scale:g}", request, scale=scale)


def _fewer_as_asked(request: Request, brief: Brief) -> Iterator[Remedy]:
    return _thinned(request, brief, lambda kind: kind.name in request.counts or kind.category in request.counts)


def _fewer(request: Request, brief: Brief) -> Iterator[Remedy]:
    return _thinned(request, brief, lambda _: True)


def _thinned(request: Request, brief: Brief, may_go: Callable[[Kind], bool]) -> Iterator[Remedy]:
    """A face with room to spare keeps its icons, and of two full faces the fuller loses more."""
    if math.isinf(brief.fill):
        return
    full = min(EASY_FILL, brief.fill)
    factors = {side: brief.fill / brief.fill_of(side) for side in SIDES if brief.fill_of(side) >= full}
    kinds = [kind for kind in brief.stock if kind.side in factors and may_go(kind)]
    for step in _STEPS:
        stock = {kind: max(1, math.floor(brief.stock[kind] * min(1, step * factors[kind.side]))) for kind in kinds}
        if counts := _as_counts(request, brief, stock):
            left = replace(brief, stock=Counter({**brief.stock, **stock}))
            words = listed(counted(left.supply(side).total(), f"{side} icon") for side in factors)
            yield _remedy(f"only {words}", request, counts=counts)


def _as_counts(request: Request, brief: Brief, stock: Mapping[Kind, int]) -> dict[str, int]:
    """Counts that change the stock so, in the request's own terms: by category where it used one."""
    names = {kind.name for kind in brief.stock}
    totals: Counter[str] = Counter()
    counts = {}
    for kind, count in stock.items():
        by_category = kind.category in request.counts and kind.category not in names
        totals[kind.category] += count * by_category
        if count != brief.stock[kind] and (kind.name in request.counts or not by_category):
            counts[kind.name] = count
    return counts | {category: total for category, total in (+totals).items() if total != request.counts[category]}


def _larger_page(request: Request, brief: Brief) -> Iterator[Remedy]:
    """Counts that are left open would grow with the page, so it states them."""
    width, height = request.blank.size
    names = {kind.name for kind in brief.stock}
    counts: Counter[str] = Counter()
    for kind, count in brief.stock.items():
        if kind.category in names or kind.category not in request.counts:
            counts[kind.name if kind.category in names else kind.category] += count
    if request.blank.outline == rectangle(width, height):
        for step in _STEPS:
            size = math.ceil(width / step), math.ceil(height / step)
            yield _remedy(f"the same icons on {size[0]} × {size[1]} mm", request, size=size, counts=dict(counts))


def generate(
    preset: str = "meadow",
    *,
    seed: int = 0,
    size: Size | None = None,
    outline: Outline | None = None,
    counts: Mapping[str, int] | None = None,
    sizes: Mapping[str, float] | None = None,
    scale: float = 1,
    gap: float = GAP,
    kinds: Iterable[Kind] = (),
    built_in: bool = True,
    deck: Deck | None = None,
    name: str | None = None,
) -> Sheet:
    """Lay out a sheet for a deck's cards. The same arguments give the same sheet.

    The paper is A5, or `size` (a page's name, or width and height), or `outline`: points, a sheet to take them from,
    or an SVG drawing, which is scaled to `size`. The preset's counts grow with the paper. `counts` and `sizes` are by
    kind or by category, and `scale` multiplies every size. `gap` is the least distance between two icons of a face.
    Lengths are millimetres.
    `kinds` adds kinds from `load_kind`; with `built_in=False` they are the only ones.

    If the icons don't fit, the error says what would.
    """
    own = as_kinds(kinds)
    known = known_kinds(own)
    if not isinstance(name, str | None):
        raise InputError(f"name must be text, not {quote(name)}")
    counted, sized = by_name("counts", counts, known), by_name("sizes", sizes, known)
    request = Request(
        preset=as_preset(preset),
        seed=as_count("seed", seed),
        blank=blank_sheet(size, outline, own),
        counts={key: as_count(f"the count of {key}", count) for key, count in counted.items()},
        sizes={key: as_amount(f"the size of {key}", length) for key, length in sized.items()},
        scale=as_amount("scale", scale, most=1000),
        gap=as_amount("gap", gap),
        kinds=own,
        built_in=bool(built_in),
        quests=quests_of(deck_or_built_in(deck)),
    )
    sheet = lay_out(request.brief())
    if sheet is None:
        raise refusal(request)
    title = f"{'Sheet' if own else fold(preset).title()} {request.seed}"
    return replace(sheet, name=title if name is None else name, own_kinds=own)
