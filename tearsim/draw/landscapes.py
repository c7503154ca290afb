"""Our own backgrounds, drawn from shapes. They are pale and have no outlines, so nothing in them looks like an icon."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from tearsim.paper.units import Points, Side
from tearsim.quest.icons import Area, areas_only

Layer = tuple[Area, str]
Bounds = tuple[float, float, float, float]
Random = np.random.RandomState  # its streams never change, so a sheet always looks the same

_A5_AREA = 148 * 210
_LONGEST = 420  # units; it bounds the work for a long, thin sheet


@dataclass(frozen=True)
class Canvas:
    """The area to fill, from (0, 0), in units that are millimetres on an A5 sheet."""

    width: float
    height: float
    random: Random

    def wave(self, y: float, swing: float, length: float) -> Points:
        """A line across the canvas that rises and falls about `y`."""
        x = np.arange(-12, self.width + 15, 3.0)
        first, second = self.random.uniform(0, 2 * math.pi, 2)
        turns = 2 * math.pi * x / length
        return np.column_stack([x, y + swing * (np.sin(turns + first) + 0.35 * np.sin(2.3 * turns + second))])

    def below(self, line: Points) -> shapely.Polygon:
        floor = max(self.height, line[:, 1].max()) + 20
        return shapely.Polygon([*line, (line[-1, 0], floor), (line[0, 0], floor)])

    def blob(self, across: float, down: float, radius: float) -> shapely.Polygon:
        """A rounded, uneven shape. Its place is given as shares of the width and height."""
        angles = np.linspace(0, 2 * math.pi, 56, endpoint=False)
        phases = self.random.uniform(0, 2 * math.pi, 3)
        radii = radius * (1 + sum(np.sin(n * angles + phases[n - 2]) * 0.26 / n for n in (2, 3, 4)))
        x, y = across * self.width + 1.15 * radii * np.cos(angles), down * self.height + radii * np.sin(angles)
        return shapely.Polygon(np.column_stack([x, y]))

    def trail(self, bends: float) -> shapely.LineString:
        """A line that winds from the top edge to the bottom."""
        along = np.linspace(-0.1, 1.1, 70)
        x = 0.5 + 0.27 * np.sin(math.pi * bends * along + 2.4) + 0.05 * np.sin(2.7 * math.pi * bends * along)
        return shapely.LineString(np.column_stack([x * self.width, along * self.height]))


def _merged(shapes: Iterable[shapely.Geometry]) -> Area:
    return areas_only(shapely.union_all(list(shapes)))


def _grown(shape: Area | shapely.LineString, by: float) -> Area:
    return shape.buffer(by, quad_segs=3)


def _disc(x: float, y: float, radius: float) -> Area:
    return shapely.Point(x, y).buffer(radius, quad_segs=3 if radius < 5 else 20)


def _stroke(points: Sequence[Sequence[float]] | Points, width: float) -> Area:
    return shapely.LineString(points).buffer(width / 2, quad_segs=1)


def _dashes(line: shapely.LineString, step: float, width: float) -> Area:
    starts = np.arange(0, line.length, step)
    ends = (shapely.get_coordinates(shapely.line_interpolate_point(line, at)) for at in (starts, starts + step / 2))
    return _merged(_stroke(pair, width) for pair in zip(*ends, strict=True))


def _bands(canvas: Canvas, colours: Sequence[str], step: float, swing: float, length: float) -> list[Layer]:
    levels = np.arange(0.7 * step, canvas.height, step)
    return [(canvas.below(canvas.wave(y, swing, length)), colours[n % len(colours)]) for n, y in enumerate(levels)]


def _meadow(canvas: Canvas) -> list[Layer]:
    path, pond = canvas.trail(2.6), canvas.blob(0.06, 0.8, 27)
    return [
        *_bands(canvas, ("#d9edb4", "#e3f2c4", "#d2e9ab", "#deefbc"), 33, 6, 125),
        (_grown(path, 8.6), "#e6e8b4"),
        (_grown(path, 7), "#f8efcf"),
        (_grown(pond, 2.2), "#f3efcb"),
        (pond, "#cdebf0"),
        (_grown(pond, -7), "#bfe4ee"),
    ]


def _den(canvas: Canvas) -> list[Layer]:
    step = 25
    x, y = np.meshgrid(np.arange(-step, canvas.width + 2 * step, step), np.arange(-20, canvas.height + 40, 20.0))
    x = x + step / 2 * (np.arange(len(x)) % 2)[:, None]
    middles = np.column_stack([x.ravel(), y.ravel()]) + canvas.random.uniform(-6.5, 6.5, (x.size, 2))
    cells = shapely.get_parts(shapely.voronoi_polygons(shapely.MultiPoint(middles), ordered=True))
    stones = shapely.buffer(shapely.buffer(cells, -3.4), 2.6, quad_segs=3)
    tones = canvas.random.randint(4, size=len(stones))
    colours = ("#ebe5f0", "#e5deec", "#f0eaf0", "#efe4e2")
    return [(_merged(stones[tones == n]), colour) for n, colour in enumerate(colours)]


def _sea(canvas: Canvas) -> list[Layer]:
    layers: list[Layer] = []
    colours = ("#daf1f6", "#d2edf5", "#c9e9f3", "#c1e5f1", "#b9e1ef", "#b2ddec")
    x = np.arange(-12, canvas.width + 14, 1.5)
    for n, colour in enumerate(colours):
        level = canvas.height * (n + 0.75) / (len(colours) + 1)
        crests = np.column_stack([x, level + 4.2 * np.abs(np.sin(math.pi * (x + 10.5 * n) / 21))])
        layers += [(canvas.below(crests - [0, 0.9]), "#eef9fb"), (canvas.below(crests), colour)]
    shore = canvas.below(canvas.wave(0.9 * canvas.height, 4.5, 130))
    return [
        *layers,
        (_grown(shore, 2), "#eef9fb"),
        (shore, "#f9edc8"),
        (canvas.below(canvas.wave(0.97 * canvas.height, 2.5, 90)), "#f4e2b2"),
    ]


def _stars(canvas: Canvas) -> list[Layer]:
    milky_way = canvas.trail(1.3)
    x, y = 0.96 * canvas.width, 0.99 * canvas.height
    planet = _disc(x, y, 52)
    stripes = _merged(_stroke(canvas.wave(y - rise, 2, 70), width) for rise, width in ((40, 4), (27, 7), (11, 5)))
    return [
        (_grown(milky_way, 36), "#e1dff6"),
        (_grown(milky_way, 23), "#e9e4f8"),
        (_grown(milky_way, 10), "#f2ebfa"),
        (_merged(_disc(x, y, radius + 0.25) - _disc(x, y, radius - 0.25) for radius in (74, 116, 165, 215)), "#fbfaff"),
        (_disc(x, y, 55), "#efe6f4"),
        (planet, "#fbe3d6"),
        (areas_only(stripes & planet), "#f8d5c6"),
        (_disc(0.02 * canvas.width, 0.06 * canvas.height, 30), "#f7f3e2"),
    ]


def _map(canvas: Canvas) -> list[Layer]:
    places = ((0.2, 0.17, 40), (0.82, 0.36, 36), (0.36, 0.58, 42), (0.78, 0.9, 38), (0.02, 0.95, 22))
    land = _grown(_grown(_merged(canvas.blob(*place) for place in places), 5), -5)
    lines = [_stroke([(x, -20), (x, canvas.height + 20)], 0.25) for x in np.arange(14, canvas.width, 30)]
    lines += [_stroke([(-20, y), (canvas.width + 20, y)], 0.25) for y in np.arange(15, canvas.height, 30)]
    return [
        (_merged(lines), "#c9e0da"),
        (_merged(_grown(land, by + 0.2) - _grown(land, by - 0.2) for by in (2.4, 5.2)), "#f1f8f2"),
        (_grown(land, 0.5), "#e4d2a4"),
        (land, "#faf0d4"),
        (_grown(land, -11), "#f4e8c3"),
        (_grown(land, -23), "#ede0b2"),
        (_dashes(canvas.trail(3.2), 5, 0.7), "#e2bfa0"),
    ]


# Details are 1 wide about (0, 0). They go where no icon is.
Detail = tuple[Layer, ...]


def _tuft(colour: str) -> Detail:
    blades = (((0, 0.4), (0, -0.35)), ((-0.16, 0.4), (-0.42, -0.12)), ((0.16, 0.4), (0.44, -0.18)))
    return ((_merged(_stroke(blade, 0.13) for blade in blades), colour),)


def _flower(colour: str) -> Detail:
    petals = (_disc(0.24 * math.sin(turn), 0.24 * math.cos(turn), 0.17) for turn in np.arange(5) * 0.4 * math.pi)
    return (_merged(petals), colour), (_disc(0, 0, 0.12), "#f6dd8c")


def _pebbles(colour: str) -> Detail:
    return ((_merged([_grown(shapely.LineString([(-0.24, 0), (-0.06, 0)]), 0.17), _disc(0.33, 0.14, 0.11)]), colour),)


def _dot(colour: str) -> Detail:
    return ((_disc(0, 0, 0.14), colour),)


def _crack(colour: str) -> Detail:
    return ((_stroke([(-0.5, -0.2), (-0.15, 0.05), (0.1, -0.1), (0.5, 0.22)], 0.08), colour),)


def _bubbles(colour: str) -> Detail:
    return ((_merged([_disc(-0.1, 0.14, 0.3) - _disc(-0.1, 0.14, 0.21), _disc(0.3, -0.32, 0.12)]), colour),)


def _ripple(colour: str) -> Detail:
    x = np.linspace(-0.6, 0.6, 9)
    return ((_stroke(np.column_stack([x, 0.1 * np.sin(2.5 * math.pi * x)]), 0.11), colour),)


def _sparkle(colour: str) -> Detail:
    turns, radii = np.arange(8) * math.pi / 4, np.array([0.5, 0.14] * 4)
    return ((shapely.Polygon(np.column_stack([radii * np.sin(turns), radii * np.cos(turns)])), colour),)


@dataclass(frozen=True)
class Landscape:
    #: The title's plaque, and the front's border.
    accent: str
    border: str = ""
    ground: str = ""
    draw: Callable[[Canvas], list[Layer]] = lambda _: []
    details: Callable[[], Sequence[Detail]] = tuple
    #: The back is layers of these colours, paler than the front, as light must pass through. The last is for pebbles.
    beneath: tuple[str, ...] = ()


LANDSCAPES = {
    "meadow": Landscape(
        "#3d7a3f",
        "#9fcb7f",
        "#e6f4ca",
        _meadow,
        lambda: [*[_tuft("#b2d68c")] * 3, _flower("#ffffff"), _dot("#ffffff"), _flower("#f9d9df")],
        ("#fcf6e6", "#f8eed8", "#faf2de", "#f5e9d0", "#eadbbb"),
    ),
    "den": Landscape(
        "#5b3f7d",
        "#b3a3c8",
        "#d5cbe0",
        _den,
        lambda: [_pebbles("#cfc3dc"), _crack("#cfc3dc"), _dot("#cfc3dc")],
        ("#f8f5fa", "#f1ecf5", "#f5f1f7", "#ede7f2", "#ded5e8"),
    ),
    "sea": Landscape(
        "#17607f",
        "#79bcd6",
        "#e3f5f8",
        _sea,
        lambda: [_bubbles("#ffffff"), _ripple("#ffffff"), _dot("#ffffff")],
        ("#fdf8e8", "#faf1d8", "#fcf5e0", "#f8edd0", "#eddeb8"),
    ),
    "stars": Landscape(
        "#3b3a86",
        "#9d9bd6",
        "#d8daf3",
        _stars,
        lambda: [_sparkle("#ffffff"), _dot("#ffffff"), _dot("#bdbbe8"), _sparkle("#fff6cf")],
        ("#f8f8fe", "#f0f0fb", "#f5f4fc", "#ececf9", "#dcdbf2"),
    ),
    "map": Landscape(
        "#8a4b2a",
        "#d2ae7c",
        "#dcede6",
        _map,
        lambda: [_dot("#d9cfa8"), _tuft("#d3cfa0"), _dot("#ffffff")],
        ("#fdf8ea", "#f9f0da", "#fbf4e1", "#f6ebd1", "#eadcbc"),
    ),
    "plain": Landscape("#4a3a5c"),
}


def landscape_layers(
    name: str, side: Side, bounds: Bounds, bleed: float, spots: Points, size: float
) -> tuple[str, list[Layer]]:
    """The ground's colour and the layers on it, which fill `bounds` and `bleed` more, with a detail at each spot."""
    landscape = LANDSCAPES[name]
    if side == "front":
        ground, details = landscape.ground, landscape.details()
    else:
        ground, details = landscape.beneath[0], [_pebbles(landscape.beneath[-1]), _dot(landscape.beneath[-1])]
        spots = spots[::2]
    layers = list(_large_shapes(name, side, bounds, bleed))
    for n, detail in enumerate(details):
        for shape, colour in detail:
            layers.append((_repeated(shape, spots[n :: len(details)], size), colour))
    return ground, layers


def _repeated(shape: Area, spots: Points, size: float) -> Area:
    copies = np.full(len(spots), shape, dtype=object)
    shifts = np.repeat(spots, shapely.get_num_coordinates(shape), axis=0)
    return shapely.MultiPolygon(list(shapely.get_parts(shapely.transform(copies, lambda xy: xy * size + shifts))))


@lru_cache(maxsize=8)
def _large_shapes(name: str, side: Side, bounds: Bounds, bleed: float) -> tuple[Layer, ...]:
    left, top, right, bottom = bounds
    width, height = right - left, bottom - top
    unit = max(math.sqrt(width * height / _A5_AREA), max(width, height) / _LONGEST)
    canvas, landscape = Canvas(width / unit, height / unit, Random(3)), LANDSCAPES[name]
    layers = landscape.draw(canvas) if side == "front" else _bands(canvas, landscape.beneath[-2::-1], 21, 3, 95)
    reach = shapely.box(left - bleed, top - bleed, right + bleed, bottom + bleed)
    placed = ((shapely.transform(area, lambda xy: xy * unit + [left, top]), colour) for area, colour in layers)
    return tuple((areas_only(area & reach), colour) for area, colour in placed)
