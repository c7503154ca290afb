"""Lines made of straight and curved steps, and the points that stand for them."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from tearsim.errors import InputError
from tearsim.formats.svg.budget import Budget, Cost
from tearsim.formats.svg.measures import HUGE
from tearsim.paper.units import Points

Complex = NDArray[np.complex128]
_ARC_STEP = math.pi / 4  # a cubic this short is within 5 millionths of the radius


@dataclass
class Subpath:
    """Points are complex numbers, x + yj. A step that has no handles is straight."""

    nodes: list[complex]
    handles: dict[int, tuple[complex, complex]] = field(default_factory=dict)
    closed: bool = False

    def curve_to(self, first: complex, second: complex, end: complex) -> None:
        self.handles[len(self.nodes) - 1] = first, second
        self.nodes.append(end)

    def arc_to(self, rx: float, ry: float, degrees: float, large: bool, sweep: bool, end: complex) -> None:
        start, rx, ry = self.nodes[-1], abs(rx), abs(ry)
        if min(rx, ry, abs(end - start)) < 1 / HUGE:
            self.nodes.append(end)
            return
        # Work where the ellipse is the unit circle, and the chord's middle is 0.
        axis = _on_circle(math.radians(degrees))
        half = (end - start) / 2 / axis
        half = complex(half.real / rx, half.imag / ry)
        if (reach := abs(half)) > 1:
            rx, ry, half = rx * reach, ry * reach, half / reach
        centre = half / abs(half) * math.sqrt(max(0, 1 - abs(half) ** 2)) * (1j if large != sweep else -1j)
        angle = 2 * math.asin(min(1, abs(half)))
        angle = (math.tau - angle if large else angle) * (1 if sweep else -1)
        steps = math.ceil(abs(angle) / _ARC_STEP)
        turn, lever = _on_circle(angle / steps), 4j / 3 * math.tan(angle / steps / 4)
        spoke = -half - centre
        for _ in range(steps):
            points = (centre + spoke * factor for factor in (1 + lever, turn * (1 - lever), turn))
            self.curve_to(*(complex(p.real * rx, p.imag * ry) * axis + (start + end) / 2 for p in points))
            spoke *= turn
        self.nodes[-1] = end

    def controls(self) -> Points:
        points = [*self.nodes, *(handle for pair in self.handles.values() for handle in pair)]
        return np.array(points, dtype=np.complex128).view(np.float64).reshape(-1, 2)

    def flattened(self, tolerance: float, budget: Budget, *, true_ends: bool = False) -> Points:
        """Points within `tolerance` of the line. A closed line ends where it starts.

        With `true_ends`, each curve's first and last steps point as it does, which a stroke's sharp corners need.
        """
        budget.spend(Cost.SUBPATHS)
        budget.spend(Cost.POINTS, len(self.nodes))
        ends_apart = self.closed and self.nodes[-1] != self.nodes[0]
        points = np.array([*self.nodes, self.nodes[0]] if ends_apart else self.nodes, dtype=np.complex128)
        if self.handles:
            points = self._with_curves(points, tolerance, budget, true_ends)
        return points.view(np.float64).reshape(-1, 2)

    def _with_curves(self, nodes: Complex, tolerance: float, budget: Budget, true_ends: bool) -> Complex:
        curved = np.array(list(self.handles))
        a, (b, c), d = nodes[curved], np.array(list(self.handles.values())).T, nodes[curved + 1]
        bend = np.maximum(abs(a - 2 * b + c), abs(b - 2 * c + d))
        steps = (
            np.ceil(np.sqrt(0.75 * bend / tolerance) * (1.5 if true_ends else 1))
            .clip(1, Cost.POINTS.limit + 2)
            .astype(np.intp)
        )
        budget.spend(Cost.POINTS, int((steps - 1).sum()))
        which = np.repeat(np.arange(len(curved)), steps - 1)
        t = (np.arange(len(which)) - (np.cumsum(steps - 1) - steps)[which]) / steps[which]
        t = t * t * (3 - 2 * t) if true_ends else t
        between = (1 - t) ** 3 * a[which] + 3 * t * (1 - t) * ((1 - t) * b[which] + t * c[which]) + t**3 * d[which]
        return np.insert(nodes, curved[which] + 1, between)


def _on_circle(angle: float) -> complex:
    return complex(math.cos(angle), math.sin(angle))


def usable(values: list[float]) -> list[float]:
    if values and not max(map(abs, values)) <= HUGE:
        raise InputError("a number in it is too large to measure")
    return values
