"""Holding pinned ends in place while the rest of a tear wobbles."""

import numpy as np

from tearsim.paper.units import GRID, Indices, Points
from tearsim.paper.wobble_pins import Pin, distances

_SETTLING_ROUNDS = 200


class Pulls:
    """Pulls wobbled ends back onto what they met. The pull fades along the tear, so that it stays smooth."""

    def __init__(self, lines: list[Points], fixed: int, pins: list[Pin], fade: float) -> None:
        self._points = np.concatenate(lines)
        self.fixed_points = sum(map(len, lines[:fixed]))
        # One ruler runs along all the lines, with a gap between each and the next.
        along = [distances(line) for line in lines]
        lengths = np.array([a[-1] for a in along])
        zero = np.concatenate([[0], (lengths + 1).cumsum()])
        self._ruler = np.concatenate([a + z for a, z in zip(along, zero, strict=False)])
        line, target = (np.array([getattr(pin, key) for pin in pins], dtype=np.intp) for key in ("line", "target"))
        self._own = zero[line] + np.array([pin.along for pin in pins])
        self._met = zero[target] + np.array([pin.met for pin in pins])
        self._first, self._length = zero[target], lengths[target]
        self._ring = np.array(
            [pin.target < fixed and (lines[pin.target][0] == lines[pin.target][-1]).all() for pin in pins]
        )
        meant = self._points[None]
        self._gap = self._at(meant, self._own) - self._at(meant, self._met)
        self._gap[np.abs(self._gap) < 1e-9] = 0
        ahead = self._at(meant, self._slid(1.0)) - self._at(meant, self._slid(-1.0))
        slides = np.array([pin.slides for pin in pins])[:, None]
        self._heading = slides * ahead / np.maximum(np.linalg.norm(ahead, axis=2, keepdims=True), GRID)
        self._pulls = self._fading(pins, along, fade)

    def _fading(self, pins: list[Pin], along: list[Points], fade: float) -> list[tuple[Indices, Indices, Points]]:
        """For starts, then ends: the points that are pulled, the pin that pulls each, and by what share."""
        firsts = np.cumsum([0, *map(len, along)])
        spots = {(pin.line, pin.end): pin.along for pin in pins}
        pulls: tuple[list[Points], list[Points]] = ([np.empty((3, 0))], [np.empty((3, 0))])
        for n, pin in enumerate(pins):
            inward = (along[pin.line] - pin.along) * (-1 if pin.end else 1)
            other = abs(spots.get((pin.line, 1 - pin.end), np.inf) - pin.along)
            held = inward[inward >= -1e-9].min()  # the whole segment of a crossing moves with its pin
            share = 1 - ((inward - held) / max(min(fade, other - held), GRID)).clip(0, 1)
            moved = np.flatnonzero(share)
            share = share[moved] ** 2 * (3 - 2 * share[moved])
            pulls[pin.end].append(np.array([firsts[pin.line] + moved, np.full(len(moved), n), share]))
        joined = (np.concatenate(part, axis=1) for part in pulls)
        return [(point.astype(np.intp), by.astype(np.intp), share[:, None]) for point, by, share in joined]

    def _slid(self, by: Points | float) -> Points:
        """The spots that are met after sliding: round a rim, but not off the end of a tear."""
        spot = self._met - self._first + by
        slid: Points = self._first + np.where(self._ring, spot % self._length, spot.clip(0, self._length))
        return slid

    def _at(self, points: Points, spots: Points) -> Points:
        """Where spots on the ruler are, in each attempt."""
        before = (np.searchsorted(self._ruler, spots, side="right") - 1).clip(0, len(self._ruler) - 2)
        share = (spots - self._ruler[before]) / np.maximum(self._ruler[before + 1] - self._ruler[before], 1e-12)
        attempt = np.arange(len(points))[:, None]
        start = points[attempt, before]
        found: Points = start + share[..., None] * (points[attempt, before + 1] - start)
        return found

    def hold(self, tears: Points) -> Points:
        if not len(self._own):
            return tears
        points = np.repeat(self._points[None], len(tears), axis=0)
        points[:, self.fixed_points :] = tears
        drift = self._at(points, self._own) - self._gap - self._at(points, self._met)
        met = self._slid((drift * self._heading).sum(axis=2))
        # A pull moves a tear that other ends are pinned to, so pull until all is still.
        for _ in range(_SETTLING_ROUNDS):
            still = True
            for point, pin, share in self._pulls:
                miss = self._at(points, met) + self._gap - self._at(points, self._own)
                pull = np.where(np.abs(miss) < 1e-11, 0, miss)[:, pin]
                if pull.any():
                    points[:, point] += share * pull
                    still = False
            if still:
                break
        return points[:, self.fixed_points :]
