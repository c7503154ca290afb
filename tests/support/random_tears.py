"""Hypothesis strategies for tears on a sheet 100 mm square."""

from itertools import groupby

from hypothesis import strategies as st

# Whole tens make tears that retrace, touch and share ends; the offsets make near misses, hit or not.
_AWKWARD = st.builds(lambda n, off: 10 * n + off, st.integers(-1, 11), st.sampled_from([0, 0, 0, 0.25, -0.375, 0.75]))
_ANYWHERE = st.integers(-1_000, 11_000).map(lambda n: n / 100)


def _strokes(coordinate):
    points = st.lists(st.tuples(coordinate, coordinate), min_size=2, max_size=6)
    return points.map(lambda line: [list(point) for point, _ in groupby(line)]).filter(lambda line: len(line) > 1)


tear = _strokes(_AWKWARD) | _strokes(_ANYWHERE)
tears = st.lists(tear, min_size=1, max_size=8)
