"""What to change in a request whose icons don't fit. Each change is laid out before it is suggested."""

import bisect
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from tearsim.design.generate.blank import blank_sheet
from tearsim.design.generate.layout import EASY_FILL, LayoutSpec, lay_out
from tearsim.design.generate.request import Request
from tearsim.errors import InputError
from tearsim.paper.units import SIDES, Side
from tearsim.quest.grammar import counted, listed
from tearsim.quest.icons import Kind
from tearsim.quest.sheet import rectangle

_LAYOUTS = 3  # tried for each remedy
_ICONS_LAID_OUT = 1_000  # past this, one remedy will do
_NARROWEST_GAP = 2
_SMALLEST_ICON = 5
#: Ever larger changes, as factors.
_STEPS = tuple(0.96**n for n in range(1, 220))


@dataclass(frozen=True)
class Remedy:
    #: The options of `generate` that change. `counts` and `sizes` have only the entries that do.
    changes: dict[str, Any]
    #: The same, with the entries that the request had already.
    options: dict[str, Any]
    #: For a remedy that takes icons away, how many it leaves on each face that loses some.
    icons_left: dict[Side, int] = field(default_factory=dict)

    @property
    def words(self) -> str:
        match self.changes:
            case {"gap": gap}:
                return f"gaps of {gap:g} mm"
            case {"scale": scale}:
                return f"icons at a scale of {scale:g}"
            case {"sizes": sizes}:
                return f"smaller icons ({listed(f'{name} {size} mm' for name, size in sizes.items())})"
            case {"size": (width, height)}:
                return f"the same icons on {width} × {height} mm"
        return "only " + listed(counted(count, f"{side} icon") for side, count in self.icons_left.items())

    def __str__(self) -> str:
        return f"{self.words}: " + ", ".join(f"{option}={value}" for option, value in self.options.items())


class FitError(InputError):
    """The icons don't fit on the paper."""

    problem = ""
    remedies: tuple[Remedy, ...] = ()


def advice(problem: str, remedies: Iterable[str]) -> str:
    lines = "".join(f"\n  {remedy}" for remedy in remedies)
    return f"{problem} " + (f"This would fit:{lines}" if lines else "Try more paper, with smaller icons.")


def fit_error(request: Request) -> FitError:
    spec = request.spec()
    remedies: list[Remedy] = []
    for ways in ((_fewer_as_asked, _fewer), (_narrower,), (_smaller_as_asked, _smaller), (_larger_page,)):
        if not remedies or spec.counts.total() * (len(remedies) + 1) <= _ICONS_LAID_OUT:
            found = next(filter(None, (_mildest(request, list(way(request, spec))) for way in ways)), None)
            remedies += [found] if found else []
    side, (width, height) = max(SIDES, key=spec.fill_of), (round(length, 1) for length in request.blank.size)
    icons = counted(spec.supply(side).total(), f"{side} icon")
    problem = f"{width:g} × {height:g} mm has no room for {icons} with gaps of {request.gap:g} mm."
    error = FitError(advice(problem, map(str, remedies)))
    error.problem, error.remedies = problem, tuple(remedies)
    return error


def _mildest(request: Request, remedies: list[Remedy]) -> Remedy | None:
    """The first of these ever larger changes that leaves room to spare and can be laid out."""

    def spec_for(remedy: Remedy) -> LayoutSpec:
        options = dict(remedy.options)
        blank = blank_sheet(options.pop("size")) if "size" in options else request.blank
        return replace(request, blank=blank, **options).spec()

    def roomy(remedy: Remedy) -> bool:
        with suppress(InputError):  # too small to score, or past a limit
            return spec_for(remedy).fill <= ceiling
        return True

    ceiling = EASY_FILL
    for _ in range(_LAYOUTS):
        if (n := bisect.bisect(remedies, False, key=roomy)) == len(remedies):
            break
        try:
            if lay_out(spec := spec_for(remedies[n])):
                return remedies[n]
        except InputError:
            break
        ceiling = 0.8 * spec.fill
    return None


def _remedy(request: Request, **changes: Any) -> Remedy:
    merged = {name: {**getattr(request, name), **changes[name]} for name in ("counts", "sizes") if name in changes}
    return Remedy(changes, changes | merged)


def _narrower(request: Request, _spec: LayoutSpec) -> Iterator[Remedy]:
    for gap in dict.fromkeys(math.floor(2 * request.gap * step) / 2 for step in _STEPS):
        if gap >= _NARROWEST_GAP:
            yield _remedy(request, gap=gap)


def _smaller_as_asked(request: Request, _spec: LayoutSpec) -> Iterator[Remedy]:
    for step in _STEPS:
        sizes = {name: math.floor(size * step) for name, size in request.sizes.items()}
        if sizes and min(sizes.values()) * request.scale * request.preset.scale >= _SMALLEST_ICON:
            yield _remedy(request, sizes=sizes)


def _smaller(request: Request, spec: LayoutSpec) -> Iterator[Remedy]:
    for step in _STEPS:
        if step * min(model.size for model in spec.models.values()) >= _SMALLEST_ICON:
            yield _remedy(request, scale=float(f"{request.scale * step:.2g}"))


def _fewer_as_asked(request: Request, spec: LayoutSpec) -> Iterator[Remedy]:
    return _thinned(request, spec, lambda kind: kind.name in request.counts or kind.category in request.counts)


def _fewer(request: Request, spec: LayoutSpec) -> Iterator[Remedy]:
    return _thinned(request, spec, lambda _: True)


def _thinned(request: Request, spec: LayoutSpec, may_go: Callable[[Kind], bool]) -> Iterator[Remedy]:
    """A face with room to spare keeps its icons, and of two full faces the fuller loses more."""
    if math.isinf(spec.fill):
        return
    full = min(EASY_FILL, spec.fill)
    factors = {side: spec.fill / spec.fill_of(side) for side in SIDES if spec.fill_of(side) >= full}
    kinds = [kind for kind in spec.counts if kind.side in factors and may_go(kind)]
    for step in _STEPS:
        thinned = {kind: max(1, math.floor(spec.counts[kind] * min(1, step * factors[kind.side]))) for kind in kinds}
        if counts := _as_counts(request, spec, thinned):
            left = replace(spec, counts=Counter({**spec.counts, **thinned}))
            icons_left = {side: left.supply(side).total() for side in factors}
            yield replace(_remedy(request, counts=counts), icons_left=icons_left)


def _as_counts(request: Request, spec: LayoutSpec, thinned: Mapping[Kind, int]) -> dict[str, int]:
    """Counts that give these numbers, in the request's own terms: by category where it used one."""
    names = {kind.name for kind in spec.counts}
    totals: Counter[str] = Counter()
    counts = {}
    for kind, count in thinned.items():
        by_category = kind.category in request.counts and kind.category not in names
        totals[kind.category] += count * by_category
        if count != spec.counts[kind] and (kind.name in request.counts or not by_category):
            counts[kind.name] = count
    return counts | {category: total for category, total in (+totals).items() if total != request.counts[category]}


def _larger_page(request: Request, spec: LayoutSpec) -> Iterator[Remedy]:
    """Counts that are left open would grow with the page, so it states them."""
    width, height = request.blank.size
    names = {kind.name for kind in spec.counts}
    counts: Counter[str] = Counter()
    for kind, count in spec.counts.items():
        if kind.category in names or kind.category not in request.counts:
            counts[kind.name if kind.category in names else kind.category] += count
    if request.blank.outline == rectangle(width, height):
        for step in _STEPS:
            size = math.ceil(width / step), math.ceil(height / step)
            yield _remedy(request, size=size, counts=dict(counts))
