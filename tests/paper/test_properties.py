from itertools import combinations

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from support.plain import behind, icon, score, sheet
from support.random_tears import tear, tears
from tearsim.paper import tearing
from tearsim.paper.crossings import CrossingFinder
from tearsim.paper.faces import find_faces
from tearsim.paper.noding import noded
from tearsim.paper.segments import BoxIndex, Segments, as_multiline
from tearsim.paper.units import GRID

SHEET = sheet(
    [icon(kind, 15 + 20 * n, 15 + 15 * n) for n, kind in enumerate(["axe", "skeleton", "sword", "cyclops", "sword"])],
    [behind("coin", 25, 25), behind("curse", 75, 65)],
)
NOTCHED = sheet(outline=[[0, 0], [30, 0], [45, 60], [70, 0], [100, 10], [90, 100], [0, 100]])


def pieces(lines, page=SHEET):
    return score(page, lines, "duel", "tough-cyclops").pieces


def assert_same(ours, theirs):
    assert [(p.front, p.back, p.corners, p.points) for p in ours] == [
        (p.front, p.back, p.corners, p.points) for p in theirs
    ]
    assert all((a.geometry ^ b.geometry).area < 0.05 for a, b in zip(ours, theirs, strict=True))


@given(tears, st.sampled_from([SHEET, NOTCHED]))
def test_area_is_conserved(lines, page):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tearing, "CRUMB", 0)
        assert sum(piece.area for piece in pieces(lines, page)) == pytest.approx(page.paper.shape.area, abs=0.05)


@given(tears, st.sampled_from([SHEET, NOTCHED]))
def test_pieces_are_valid_and_never_overlap(lines, page):
    shapes = [piece.geometry for piece in pieces(lines, page)]
    assert shapely.is_valid(shapes).all()
    assert all(a.disjoint(b) or a.touches(b) for a, b in combinations(shapes, 2))


@given(tears)
def test_faces_are_those_that_shapely_polygonizes(lines):
    edges = tearing.tear_apart(SHEET.paper, [np.array(line, dtype=float) for line in lines]).edges
    theirs = shapely.get_parts(shapely.polygonize(edges.lines(np.arange(len(edges.first)))))
    ours = find_faces(edges).shapes
    assert sorted(shapely.to_wkb(shapely.normalize(ours))) == sorted(shapely.to_wkb(shapely.normalize(theirs)))


@given(tears, st.randoms(use_true_random=False))
def test_order_and_direction_change_nothing(lines, random):
    others = [line[:: random.choice([1, -1])] for line in random.sample(lines, len(lines))]
    assert_same(pieces(lines), pieces(others))


@given(tears, tear)
def test_one_more_tear_never_rejoins_paper(lines, extra):
    before = [piece.geometry for piece in pieces(lines)]
    for piece in pieces([*lines, extra]):
        assert min((piece.geometry - old).area for old in before) < 0.05


@given(tears)
def test_a_tear_on_the_back_equals_its_mirror_on_the_front(lines):
    mirrored = [{"side": "back", "points": [[100 - x, y] for x, y in line]} for line in lines]
    assert_same(pieces(lines), pieces(mirrored))


@given(tears)
def test_noded_edges_meet_only_at_their_ends_and_follow_the_lines(lines):
    arrays, crossings = [np.array(line, dtype=float) for line in lines], CrossingFinder()
    crossings.add(Segments.of(arrays))
    drawn = as_multiline(arrays)
    edges = shapely.multilinestrings((found := noded(crossings)).lines(np.arange(len(found.first))))
    for a, b in combinations(edges.geoms, 2):
        ends = shapely.multipoints([a.coords[0], a.coords[-1]]) & shapely.multipoints([b.coords[0], b.coords[-1]])
        assert ((a & b) - ends).is_empty
    assert shapely.hausdorff_distance(edges, drawn) <= GRID


@pytest.mark.parametrize("largest", [0.1, 5, 200])
def test_the_box_index_finds_the_pairs_that_a_tree_finds(largest):
    rng = np.random.default_rng(0)
    low = rng.integers(0, 400, (2, 600)) / 4
    boxes = np.concatenate([low, low + rng.uniform(0, largest, low.shape)])
    shapes = shapely.box(*boxes)
    expected = {(i, j) for i, j in shapely.STRtree(shapes).query(shapes).T.tolist() if i < j}
    found = [pair for chunk in BoxIndex(boxes).pairs() for pair in zip(*chunk, strict=True)]
    assert sorted(found) == sorted(expected)


class NumpyOn32Bits:
    """NumPy with the index type of a 32-bit platform."""

    intp = np.int32

    def __getattr__(self, name):
        return getattr(np, name)

    def arange(self, *limits):
        return np.arange(*limits, dtype=np.int32)

    def searchsorted(self, *arrays, **options):
        return np.searchsorted(*arrays, **options).astype(np.int32)

    def repeat(self, values, counts):
        return np.repeat(values, counts.astype(np.int32, casting="safe"))


def test_the_box_grid_finds_every_pair_on_32_bits(monkeypatch):
    monkeypatch.setattr("tearsim.paper.segments.np", NumpyOn32Bits())
    along = np.arange(1000.0)
    index = BoxIndex(np.array([along, along, along + 1, along + 1]))
    assert sorted(pair for i, j in index.pairs() for pair in zip(i, j, strict=True)) == [(n, n + 1) for n in range(999)]
    assert sum(len(i) for i, _ in index.query(index.boxes)) == 1000 + 2 * 999
