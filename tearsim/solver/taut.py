"""Pulling a string taut among pegs without lifting it over any."""

import cmath

import numpy as np

from tearsim.solver.rings import Spots

#: A spot on a string, with the side that its peg is on: 1 is left, -1 right, and 0 no peg.
Bend = tuple[complex, int]

_FLAT = 1e-10
_SIXTY = cmath.rect(1, cmath.pi / 3)


def turn(a: complex, b: complex, c: complex) -> float:
    """Positive if `c` is to the left of the line from `a` to `b`."""
    return ((b - a).conjugate() * (c - a)).imag


def funnel(start: complex, gates: list[tuple[complex, complex]], end: complex) -> list[Bend]:
    """The shortest string through a row of gates, each a left and a right peg."""
    gates = [*gates, (end, end)]
    string = [(start, 0)]
    apex, left, right = start, 0j, 0j
    at_left = at_right = n = 0
    while n < len(gates):
        new_left, new_right = gates[n][0] - apex, gates[n][1] - apex
        side = 0
        if (right.conjugate() * new_right).imag >= 0:
            if (left.conjugate() * new_right).imag > 0:
                side = 1
            else:
                right, at_right = new_right, n
        if not side and (left.conjugate() * new_left).imag <= 0:
            if (right.conjugate() * new_left).imag < 0:
                side = -1
            else:
                left, at_left = new_left, n
        if side:
            n = at_left = at_right = at_left if side > 0 else at_right
            apex, left, right = gates[n][side < 0], 0j, 0j
            if apex != end or n < len(gates) - 1:
                string.append((apex, side))
        n += 1
    return [*string, (end, 0)]


def tighten(string: list[Bend], pegs: Spots, first: int = 1) -> None:
    """Let go of each bend from `first` on that no peg holds. The string catches on the pegs that it sweeps over."""
    n = max(first, 1)
    for _ in range(20 * len(string) + 200):  # rounding could otherwise catch and free one peg for ever
        if n >= len(string) - 1:
            return
        (a, _), (b, side), (c, _) = string[n - 1 : n + 2]
        bend = turn(a, b, c)
        if side and bend * side >= -_FLAT:
            n += 1
        else:
            string[n : n + 1] = _caught(a, b, c, pegs, 1 if bend > 0 else -1) if abs(bend) > _FLAT else []
            n = max(n - 1, 1)


def _caught(a: complex, b: complex, c: complex, pegs: Spots, side: int) -> list[Bend]:
    """The hull, from `a` to `c`, of the pegs inside the triangle."""
    chord = c - a
    seen = (pegs - a) / chord
    tip = (b - a) / chord
    # With the chord as the unit, the triangle is 0, tip, 1.
    height = -side * seen.imag
    near = np.flatnonzero((height > _FLAT) & (height < abs(tip.imag) - _FLAT))
    along = height[near] / abs(tip.imag)
    x = seen.real[near] - along * tip.real
    near = near[(x > -_FLAT) & (x < 1 - along + _FLAT)]
    hull = [a]
    for peg in [*pegs[near[np.argsort(-np.abs(np.angle(seen[near])), kind="stable")]].tolist(), c]:
        while len(hull) > 1 and turn(hull[-2], hull[-1], peg) * side <= 0:
            hull.pop()
        hull.append(peg)
    return [(peg, side) for peg in hull[1:-1]]


def reverse(string: list[Bend]) -> list[Bend]:
    return [(spot, -side) for spot, side in reversed(string)]


def fermat(a: complex, b: complex, c: complex) -> complex:
    """The spot with the least total distance to three others."""
    for corner, p, q in ((a, b, c), (b, c, a), (c, a, b)):
        if ((p - corner).conjugate() * (q - corner)).real <= -0.5 * abs(p - corner) * abs(q - corner) + _FLAT:
            return corner
    if turn(a, b, c) < 0:
        b, c = c, b
    facing_a, facing_b = c + (b - c) * _SIXTY, a + (c - a) * _SIXTY
    return a + (facing_a - a) * turn(a, b, facing_b) / ((facing_a - a).conjugate() * (facing_b - b)).imag
