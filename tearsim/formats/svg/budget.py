"""How much work one SVG file may ask for. A few bytes can ask for a lot, so each step pays before it starts."""

from collections import Counter
from enum import Enum

from tearsim.errors import within_limit


class Cost(Enum):
    ELEMENTS = 100_000, "elements drawn, counting each copy that <use> makes"
    STYLE = 1_000_000, "style declarations and selector tests"
    NUMBERS = 1_200_000, "numbers and commands in paths and transforms"
    SUBPATHS = 50_000, "separate lines and rings"
    NODES = 3_000_000, "points in paths, counting each copy that <use> makes"
    POINTS = 500_000, "points once curves are made straight"
    SHAPES = 12_000, "painted shapes and the areas that their own lines enclose"
    STROKE_PARTS = 25_000, "corners and stretches of strokes; turn strokes into paths, or simplify them"
    NEIGHBOURS = 3_000_000, "pairs of edges that crowd each other; simplify the drawing"
    CROSSINGS = 20_000, "crossings of edges; simplify the drawing"
    WINDINGS = 100_000_000, "pairs of a path's edges and the areas between them; simplify the drawing"

    def __init__(self, limit: int, what: str) -> None:
        self.limit, self.what = limit, what


class Budget:
    def __init__(self) -> None:
        self._spent: Counter[Cost] = Counter()

    def spend(self, cost: Cost, count: int = 1) -> None:
        self._spent[cost] += count
        within_limit(self._spent[cost], cost.limit, cost.what)
