"""What to change in a request that doesn't fit. Each remedy is laid out before it is offered."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from tearsim.design.layout import lay_out
from tearsim.design.request import Request, blank_sheet
from tearsim.errors import InputError
from tearsim.paper.units import SIDES
from tearsim.quest.sheet import rectangle

_COMFORTABLE = 0.82  # a fill that nearly always works
_LAYOUTS = 3  # tried for each remedy
_ICONS_LAID_OUT = 1_500  # past this, one remedy will do
_NARROWEST_GAP = 2
#: Ever bolder changes, as factors.
_STEPS = (0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.15, 0.1, 0.05, 0.02, 0.01)


@dataclass(frozen=True)
class Remedy:
    words: str
    #: The options of `generate` to set.
    options: dict[str, Any]


class FitError(InputError):
    """The icons don't fit on the paper."""

    remedies: tuple[Remedy, ...] = ()


def refusal(request: Request) -> FitError:
    brief = request.brief()
    remedies: list[Remedy] = []
    for way in (_fewer, _narrower, _smaller, _larger_page):
        if not remedies or brief.stock.total() * (len(remedies) + 1) <= _ICONS_LAID_OUT:
            remedies += _first_that_works(request, way)
    side = max(SIDES, key=brief.fill_of)
    width, height = request.blank.size
    problem = f"{brief.supply(side).total():,} {side} icons, {request.gap:g} mm apart, don't fit on"
    problem += f" {width:g} × {height:g} mm. "
    advice = "".join(f"\n  {remedy.words}" for remedy in remedies)
    error = FitError(problem + (f"This would fit:{advice}" if remedies else "Try more paper, with smaller icons."))
    error.remedies = tuple(remedies)
    return error


def _first_that_works(request: Request, way: Callable[[Request], Iterator[Remedy]]) -> list[Remedy]:
    ceiling = _COMFORTABLE
    tries = 0
    for remedy in way(request):
        options = dict(remedy.options)
        blank = blank_sheet(options.pop("size"), None) if "size" in options else request.blank
        try:
            brief = replace(request, blank=blank, **options).brief()
        except InputError:  # too small to score, or past a limit
            break
        if brief.fill <= ceiling:
            if lay_out(brief):
                return [remedy]
            ceiling, tries = 0.75 * brief.fill, tries + 1
            if tries == _LAYOUTS:
                break
    return []


def _narrower(request: Request) -> Iterator[Remedy]:
    for gap in dict.fromkeys(math.floor(2 * request.gap * step) / 2 for step in _STEPS):
        if gap >= _NARROWEST_GAP:
            yield Remedy(f"a gap of {gap:g} mm", {"gap": gap})


def _smaller(request: Request) -> Iterator[Remedy]:
    for step in _STEPS:
        scale = float(f"{request.scale * step:.2g}")
        yield Remedy(f"smaller icons, at a scale of {scale:g}", {"scale": scale})


def _fewer(request: Request) -> Iterator[Remedy]:
    brief = request.brief()
    for step in _STEPS:
        counts: Counter[str] = Counter()
        for kind, count in brief.stock.items():
            # A face with room to spare keeps its icons, unless the other has been thinned out a lot.
            if brief.fill_of(kind.side) > _COMFORTABLE * step:
                counts[kind.name] = max(1, math.floor(count * step))
        if counts:
            words = ", ".join(f"{name}={count}" for name, count in counts.items())
            kept = {kind.name: count for kind, count in brief.stock.items()}
            dropped = {name: 0 for name, count in request.counts.items() if not count}
            yield Remedy(f"fewer icons, with the counts {words}", {"counts": dropped | kept | counts})


def _larger_page(request: Request) -> Iterator[Remedy]:
    width, height = request.blank.size
    if request.blank.outline == rectangle(width, height):
        for step in _STEPS:
            size = math.ceil(width / step), math.ceil(height / step)
            yield Remedy(f"a page size of {size[0]}x{size[1]} mm", {"size": size})
