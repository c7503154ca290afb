"""Input at and past the limits. The tests check the refusals, and benchmarks/limits.py times everything."""

import numpy as np

BLANK = {"size": [148, 210], "front": []}


def _lines(array):
    return np.asarray(array, dtype=float).round(5).tolist()


def lattice(across, down):
    rows = [[[-1, y], [149, y]] for y in np.linspace(1, 209, across)]
    return _lines(rows + [[[x, -1], [x, 211]] for x in np.linspace(1, 147, down)])


def shading(points):
    """A diagonal zigzag, whose segments' boxes nearly all overlap."""
    along = np.linspace(0, 60, points)
    far = np.arange(points) % 2 * 80
    return _lines([np.c_[5 + along + far, 5 + 1.5 * far]])


def retraces(count):
    return [[[3.1, 7.3], [141.7, 199.9]]] * count


def star(count):
    """Ends that all but meet on one spot."""
    turns = np.exp(1j * np.linspace(0, 2 * np.pi, count, endpoint=False))[:, None] * [0.2, 60] + (74 + 105j)
    return _lines(np.stack([turns.real, turns.imag], axis=-1))


def waves(count, points):
    x = np.linspace(-1, 149, points)
    return _lines([np.c_[x, y + 0.05 * np.sin(x)] for y in np.linspace(1, 209, count)])


def jittery_slits(count, points):
    """Side by side below y = 150, clear of every icon of `crowd(1, ...)` and of the edges."""
    jitter = np.random.default_rng(0).uniform(-0.03, 0.03, (count, points))
    y = np.linspace(150, 205, points)
    return _lines([np.c_[x + off, y] for x, off in zip(np.linspace(5, 143, count), jitter, strict=True)])


def resting_pen(points):
    return _lines([np.random.default_rng(0).normal(70, 0.05, (points, 2))])


def ring(vertices, x=74, y=105, radius=60, noise=0.0):
    turn = np.linspace(0, 2 * np.pi, vertices, endpoint=False)
    reach = radius + np.random.default_rng(0).uniform(-noise, noise, vertices)
    return _lines(np.c_[x + reach * np.cos(turn), y + reach * np.sin(turn)])


def crowd(icons, vertices, noise=0.0):
    """A sheet of round icons on a grid."""
    side = int(np.ceil(np.sqrt(icons)))
    pitch = 148 / side
    spots = [((n % side + 0.5) * pitch, (n // side + 0.5) * pitch) for n in range(icons)]
    rings = (ring(vertices, x, y, 0.4 * pitch, noise) for x, y in spots)
    return BLANK | {"front": [{"kind": "dragon", "polygon": polygon} for polygon in rings]}


def dragons(count):
    spots = ([2 + n % 60 * 2.4, 2 + n // 60 * 2.4] for n in range(count))
    return BLANK | {"front": [{"kind": "dragon", "at": spot, "size": 2.3} for spot in spots]}


def record(*rounds, players=1):
    kinds = ["sword", "sword", "cyclops", "bird"]
    front = [{"kind": kind, "at": [20 + 20 * n, 3], "size": 5} for n, kind in enumerate(kinds)]
    seats = [{"name": f"P{n}", "rounds": [{"tears": tears} for tears in rounds]} for n in range(players)]
    cards = {"boss": "tough-cyclops", "monsters": ["skeleton", "slime", "bird"]}
    return {"sheet": BLANK | {"front": front}, **cards, "players": seats}


def crossed_slits(count):
    first = [[[5, y], [143, y]] for y in np.linspace(10, 200, count)]
    second = [[[x, 8], [x, 202]] for x in np.linspace(6, 142, count)]
    return record(_lines(first), _lines(second)) | {"settings": {"snap": 0}}


#: Name: (what it is, how to make it, the limit that its refusal names).
REFUSED = {
    "1,001 tears": ("tears", lambda: waves(1001, 2), "1,000 tears"),
    "200,400 points": ("tears", lambda: waves(200, 1002), "200,000 points"),
    "10,000 points of shading": ("tears", lambda: shading(10_000), "5,000,000 pairs"),
    "200,000 points of shading": ("tears", lambda: shading(200_000), "over the limit"),
    "250 tears across 250": ("tears", lambda: lattice(250, 250), "50,000 pairs"),
    "200 retraces": ("tears", lambda: retraces(200), "5,000 pairs"),
    "80 ends on one spot": ("tears", lambda: star(80), "over the limit"),
    "1,000 ends on one spot": ("tears", lambda: star(1000), "over the limit"),
    "a resting pen": ("tears", lambda: resting_pen(200_000), "over the limit"),
    "a far coordinate": ("tears", lambda: [[[0, 0], [100_001, 0]]], "100,000 mm"),
    "5,001 icons": ("sheet", lambda: crowd(5001, 3), "5,000 icons"),
    "an outline of 5,001 vertices": ("sheet", lambda: {"outline": ring(5001), "front": []}, "5,000 vertices"),
    "505,000 icon vertices": ("sheet", lambda: crowd(101, 5000), "500,000 vertices"),
    "icons with ragged edges": ("sheet", lambda: crowd(10, 20_000, noise=0.05), "crowd each other"),
    "1,000 slits across 1,000": ("game", lambda: crossed_slits(1000), "50,000 pairs"),
    "51 players": ("game", lambda: record(players=51), "50 players"),
}
