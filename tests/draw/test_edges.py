"""Torn edges are only a look: they keep near the true ones, fit each other, and never contradict a verdict."""

import itertools

import numpy as np
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import tearsim
from tearsim.draw.edges import EdgeMaker

MEADOW = tearsim.load_sheet("meadow")
MAKER = EdgeMaker.of_sheet(MEADOW)
SILHOUETTES = dict(zip((icon.id for icon in MEADOW.icons), MEADOW.silhouettes, strict=True))
POINT = st.tuples(st.floats(-10, 158), st.floats(-10, 220)).map(lambda point: np.round(point, 2).tolist())
TEARS = st.lists(st.lists(POINT, min_size=2, max_size=4), min_size=1, max_size=3)
ACROSS = [[-1, 60], [70, 83], [149, 71]]


def drawn(tears, paper=MEADOW):
    return [(piece, MAKER.edges(piece.paper)) for piece in tearsim.score(paper, tears, []).pieces]


def furthest(points, shape):
    return shapely.distance(shapely.points(np.reshape(points, (-1, 2))), shape).max(initial=0)


def bevel(edges, side):
    bands = [shapely.Polygon([*edge, *skin[::-1]]) for edge, skin in zip(edges.torn, edges.skins[side], strict=True)]
    return shapely.union_all(shapely.make_valid(bands, method="structure", keep_collapsed=False)) & shapely.make_valid(
        edges.outline
    )


def grazing(icon, depth, angle):
    """A tear across the sheet that reaches so deep into an icon."""
    along, across = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    points = shapely.get_coordinates(SILHOUETTES[icon.id])
    spot = points[(points @ across).argmax()] - depth * across
    return [spot - 300 * along, spot + 300 * along]


@settings(max_examples=12)
@given(TEARS)
def test_all_that_is_drawn_of_an_edge_is_within_half_a_millimetre_of_the_true_one(tears):
    for piece, edges in drawn(tears):
        rims = edges.outline.boundary
        assert furthest(shapely.get_coordinates(shapely.segmentize(rims, 0.2)), piece.geometry.boundary) <= 0.5
        assert furthest(shapely.get_coordinates(shapely.segmentize(piece.geometry.boundary, 3)), rims) <= 0.5
        assert furthest(np.vstack([edges.fibres.reshape(-1, 2), *edges.gaps]), piece.paper.edges) <= 0.5


@settings(max_examples=12)
@given(TEARS)
def test_neighbours_fit_with_no_gap_and_no_overlap(tears):
    pieces = drawn(tears)
    shapes = [shapely.make_valid(edges.outline) for _, edges in pieces]
    crumbs = MEADOW.paper.shape - shapely.union_all([piece.geometry for piece, _ in pieces])
    assert all((one & other).area < 0.1 for one, other in itertools.combinations(shapes, 2))
    assert ((MEADOW.paper.shape ^ shapely.union_all(shapes)) - crumbs.buffer(0.5)).area < 0.1


@settings(max_examples=15)
@given(st.sampled_from(MEADOW.icons), st.sampled_from([-0.5, -0.1, 0, 0.08, 0.15, 0.4, 1]), st.floats(0, 6.28))
def test_no_icon_looks_other_than_its_verdict(icon, depth, angle):
    tear = shapely.LineString(grazing(icon, depth, angle))
    for piece, edges in drawn([tear]):
        paper = shapely.make_valid(edges.outline)
        for side, face in (("front", piece.front), ("back", piece.back)):
            shown = paper - bevel(edges, side)
            for whole in (each for each in face.whole if tear.distance(SILHOUETTES[each.id]) < 4):
                assert (SILHOUETTES[whole.id].buffer(-0.12) - shown).area < 1e-6
            for torn in face.partial:
                true = SILHOUETTES[torn.id] & piece.geometry
                assert (SILHOUETTES[torn.id] - shown).area >= 0.5 * (SILHOUETTES[torn.id] - true).area
                assert (true & shown).area >= 0.2 * true.area


def test_a_tear_is_ragged_and_a_factory_edge_is_straight():
    for piece, edges in drawn([ACROSS]):
        (torn,) = edges.torn
        assert 0.3 < furthest(torn, shapely.LineString(ACROSS)) <= 0.5
        factory = piece.geometry.boundary - shapely.LineString(ACROSS).buffer(0.01)
        assert edges.outline.boundary.buffer(0.002).contains(factory)


def test_a_bevel_shows_on_one_side_of_a_tear_and_on_the_back_of_the_other():
    maker = EdgeMaker.of(MEADOW.paper.shape)
    one, other = (maker.edges(piece.paper) for piece in tearsim.score(MEADOW, [ACROSS], []).pieces)
    strips = shapely.box(np.arange(4, 144, 4), 0, np.arange(8, 148, 4), 210)
    ours, our_back, theirs, their_back = (
        shapely.area(shapely.intersection(bevel(edges, side), strips))
        for edges in (one, other)
        for side in ("front", "back")
    )
    assert min(np.corrcoef(ours, their_back)[0, 1], np.corrcoef(our_back, theirs)[0, 1]) > 0.9
    assert np.corrcoef(ours, theirs)[0, 1] < -0.3
    widths = np.hypot(*(one.skins["front"][0] - one.torn[0]).T)
    assert widths.max() > 2 * widths.min() > 0


def test_an_edge_keeps_its_look_whichever_way_it_was_torn_and_into_the_next_round():
    kept, edges = drawn([ACROSS])[0]
    from_behind = {"side": "back", "points": [[148 - x, y] for x, y in ACROSS[::-1]]}
    assert drawn([from_behind])[0][1].outline.hausdorff_distance(edges.outline) < 0.001
    later = shapely.union_all([after.outline.boundary for _, after in drawn([[[55, 0], [48, 211]]], kept)])
    assert furthest(edges.torn[0], later) < 0.001


def test_a_slit_gapes_at_its_mouth_and_closes_at_its_tip():
    (piece,) = tearsim.score(MEADOW, [[[-1, 100], [40, 100]]], []).pieces
    gap = shapely.make_valid(shapely.Polygon(EdgeMaker.of(MEADOW.paper.shape).edges(piece.paper).gaps[0]))
    mouth, tip = ((gap & shapely.box(x, 90, x + 1, 110)).area for x in (3, 39))
    assert 0.25 < mouth < 0.5
    assert tip < mouth / 2
