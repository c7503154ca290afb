"""The quick tests of rule S9 give what shrinking the piece gives."""

import numpy as np
import pytest
import shapely

from tearsim.paper.neck import Reach, reaches
from tearsim.paper.paper import Paper
from tearsim.paper.tearing import tear_apart

PAPER = Paper(shapely.box(0, 0, 60, 40))
ANCHORS = np.array([shapely.box(8, 28, 12, 32), shapely.box(28, 28, 32, 32)])
EXTRAS = np.array([shapely.box(48, 28, 52, 32)])


def slit(x, gap, random):
    """From the bottom edge, with jitter, to about `gap` from the top."""
    return np.column_stack([np.full(150, x), np.linspace(41, gap, 150)]) + random.normal(0, 0.04, (150, 2))


def by_shrinking(piece, neck):
    """Segment by segment, straight from the rule."""
    lines = map(shapely.get_coordinates, piece.edge_lines)
    segments = shapely.linestrings(np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines]))
    bodies = shapely.get_parts(piece.shape - shapely.union_all(shapely.buffer(segments, neck / 2)))
    return [
        Reach((bool(body.intersects(EXTRAS[0])),), bool(body.distance(shapely.Point(60, 0)) <= neck))
        for body in bodies
        if shapely.intersects(body, ANCHORS).all()
    ]


@pytest.mark.parametrize("first", [1, 2.85, 3.15, 8, 38])
@pytest.mark.parametrize("second", [1, 2.85, 3.15, 38])
def test_a_body_reaches_what_shrinking_says(first, second):
    random = np.random.default_rng(0)
    piece = tear_apart(PAPER, [slit(20, first, random), slit(40, second, random)]).pieces[0]
    expected = [Reach((second > 3,), second > 3)] if first > 3 else []
    assert reaches(piece, 3, ANCHORS, EXTRAS, [(60, 0)]) == expected == by_shrinking(piece, 3)


def test_a_dense_zigzag_takes_away_the_paper_round_it():
    zigzag = np.column_stack([np.linspace(20, 40, 1500), 10 + 20 * (np.arange(1500) % 2)])
    (body,) = tear_apart(PAPER, [zigzag], snap=0).pieces[0].bodies(3)
    assert body.area == pytest.approx(57 * 37 - shapely.box(20, 10, 40, 30).buffer(1.5).area, abs=1)
