"""Rules P1 to P8."""

import math

import pytest
import shapely

import tearsim
from support.plain import DECK, across, areas, behind, box, down, icon, ids, row, score, sheet


def test_p1_the_origin_is_top_left_and_icons_turn_clockwise():
    arrow = {"category": "weapon", "art": [{"polygon": [[0, 0], [10, 0], [0, 2]], "fill": "#000000"}]}
    page = sheet([{"kind": "arrow", "at": [50, 50], "size": 20, "rotate": 90}], kinds={"arrow": arrow})
    assert sorted(page.front[0].silhouette.exterior.coords[:3]) == [(48, 40), (52, 40), (52, 60)]


def test_p2_the_back_mirrors_about_the_outline_and_not_about_the_origin():
    page = sheet(back=[icon("coin", 30, 50)], outline=box(20, 0, 120, 100))
    big, small = score(page, [{"side": "back", "points": [[40, 0], [40, 100]]}]).pieces
    assert (small.geometry.bounds, ids(small.back.whole), big.back.icons) == ((100, 0, 120, 100), ["coin-1"], ())


@pytest.mark.parametrize(
    ("tears", "expected"),
    [
        pytest.param([box(10, 10, 30, 30)], [9600, 400], id="a loop leaves an island and a hole"),
        pytest.param([[[0, 50], [50, 0], [100, 50]]], [7500, 1250, 1250], id="parts that meet at a point"),
        pytest.param([[[0, 0], [100, 0], [100, 100]]], [10000], id="along the edge"),
        pytest.param([box(110, 10, 130, 30)], [10000], id="a loop off the paper"),
        pytest.param([box(-10, -10, 110, 110)], [10000], id="a loop round the paper"),
        pytest.param([box(10, 10, 90, 90), box(20, 20, 80, 80)], [3600, 3600, 2800], id="a loop in a loop"),
    ],
)
def test_p3_pieces_are_the_connected_parts(tears, expected):
    assert areas(tears) == expected


def test_p3_a_notch_in_the_outline_is_not_paper():
    page = sheet(outline=[[0, 0], [30, 0], [30, 60], [70, 60], [70, 0], [100, 0], [100, 100], [0, 100]])
    assert areas([across(30)], page) == [5800, 900, 900]


def test_p4_a_slit_stays_in_the_paper_and_spoils_what_it_enters():
    (piece,) = score(sheet(row("sword", "axe")), [[[10, 0], [10, 10]]]).pieces
    assert (piece.paper.slits.length, ids(piece.front.partial), ids(piece.front.whole)) == (10, ["sword-1"], ["axe-1"])


@pytest.mark.parametrize(("short", "pieces"), [(0.49, 2), (0.5, 2), (0.501, 1)])
def test_p5_the_snap_distance_is_inclusive(short, pieces):
    assert len(areas([[[0, 40], [100 - short, 40]]])) == pieces


def test_p5_an_end_off_the_paper_gets_no_link():
    bend = [[0, 10], [9, 10], [0.2, 40], [9, 70]]
    assert len(areas([bend, [[-9, 40], [0, 40]]])) == 2
    assert len(areas([bend, [[-9, 40], [-0.1, 40]]])) == 1


def test_p5_an_end_ignores_the_last_millimetre_of_its_own_stroke():
    (piece,) = score(sheet(), [[[20, 50], [50, 50], [50.2, 50], [50.2, 50.2], [50, 50.2]]]).pieces
    assert piece.paper.slits.length == pytest.approx(30.6)


def test_p5_an_end_links_to_its_own_stroke_from_a_millimetre_away():
    assert areas([[[50, 50], [56, 50], [56, 56], [50, 56], [50, 50.3]]]) == [9964, 36]
    assert areas([[[50, 50], [51.1, 50], [51.1, 51.1], [50, 51.1], [50, 50.3]]]) == [9998.8, 1.2]


def test_p5_a_link_spoils_an_icon_like_any_tear():
    page = sheet([{"kind": "sword", "polygon": box(40, 0, 60, 0.4)}])
    assert ids(score(page, [[[50, 30], [50, 0.45]]]).pieces[0].front.partial) == ["sword-1"]
    assert ids(score(page, [[[50, 30], [50, 0.45]]], snap=0).pieces[0].front.whole) == ["sword-1"]


def test_p5_nothing_links_to_a_link():
    # The second tear's end is 1.9 mm from the first one's link, and further than 2 mm from all else.
    tears = [[[0, 50], [49, 50]], [[51, 50], [100, 50]], [[50, 100], [50, 51.9]]]
    assert areas(tears, snap=2) == [5000, 5000]


def _two_rounds(first, second, keep=None):
    page = sheet(row("cyclops", "sword", "sword", "bird", y=90))
    game = tearsim.new_game(page, DECK, ["A"], monsters=["skeleton", "slime", "bird"]).play("A", first, keep=keep)
    return [round(piece.area) for piece in game.preview("A", second).pieces]


def test_p5_an_old_end_links_to_a_new_tear():
    assert _two_rounds([[[0, 50], [49.7, 50]]], [down(50)]) == [5000, 2500, 2500]


def test_p5_an_old_end_on_the_kept_pieces_rim_links_to_a_new_tear():
    notch = [[[0, 10], [50, 40]], [[100, 10], [50, 40]]]
    assert _two_rounds(notch, [across(40.3)], keep=(50, 80)) == [5970, 765, 765]
    assert _two_rounds([[[0, 10], [50, 40], [100, 10]]], [across(40.3)], keep=(50, 80)) == [5970, 1530]


def test_p5_an_old_end_off_the_kept_piece_does_not_link():
    first = [across(40), [[50, 0], [50, 39.9]]]
    assert _two_rounds(first, [across(40.3)], keep=(50, 80)) == [5970, 30]


def test_p5_a_new_end_links_to_an_old_slit_and_to_a_hole():
    assert _two_rounds([[[0, 50], [70, 50]]], [[[30, 0], [30, 49.7]]]) == [8500, 1500]
    assert _two_rounds([box(40, 40, 60, 60)], [[[0, 50], [39.7, 50]], [[60.3, 50], [100, 50]]]) == [4800, 4800]


def test_p5_an_old_end_does_not_link_to_an_old_link():
    first = [[[0, 50], [49.75, 50]], [[50.25, 50], [70, 50]], [[50, 100], [50, 50.49]]]
    assert _two_rounds(first, [[[90, 10], [95, 10]]]) == [10000]


@pytest.mark.parametrize(("side", "listed"), [(0.99, 1), (1, 2)])
def test_p6_a_crumb_is_under_one_square_millimetre(side, listed):
    assert len(areas([box(50, 50, 50 + side, 51)], snap=0)) == listed


def test_p6_equal_pieces_go_higher_first_and_then_left_first():
    corners = [piece.geometry.bounds[:2] for piece in score(sheet(), [down(50), across(50)]).pieces]
    assert corners == [(0, 0), (50, 0), (0, 50), (50, 50)]


@pytest.mark.parametrize(("depth", "whole"), [(0.09, True), (0.1, False), (3, False)])
def test_p7_a_tear_spoils_an_icon_when_it_touches_the_core(depth, whole):
    strip = score(sheet(row("sword")), [across(13 - depth)]).pieces[1]
    assert (ids(strip.front.whole), ids(strip.front.partial)) == ((["sword-1"], []) if whole else ([], ["sword-1"]))


def test_p7_touching_a_core_is_not_carrying_it():
    assert score(sheet(row("sword")), [across(12.9)]).pieces[0].front.icons == ()


def test_p7_the_edge_of_the_sheet_tears_an_icon_that_hangs_over():
    assert ids(score(sheet([icon("sword", 1, 50)]), []).pieces[0].front.partial) == ["sword-1"]


def test_p7_a_loop_inside_the_hole_of_an_icon_spoils_it():
    art = [{"polygon": box(0, 0, 10, 10), "holes": [box(1, 1, 9, 9)], "fill": "#000000"}]
    page = sheet([{"kind": "ring", "at": [50, 50], "size": 20}], kinds={"ring": {"category": "weapon", "art": art}})
    assert [ids(piece.front.partial) for piece in score(page, [box(48, 48, 52, 52)]).pieces] == [["ring-1"]] * 2


def _regular(sides):
    return [[50 + 40 * math.cos(n * math.tau / sides), 50 + 40 * math.sin(n * math.tau / sides)] for n in range(sides)]


@pytest.mark.parametrize(
    ("keys", "corners"),
    [
        ({"outline": _regular(6)}, 6),
        ({"outline": _regular(6)[::-1]}, 6),
        ({"outline": _regular(7)}, 0),
        ({"outline": [[0, 0], [50, 0], [50, 50], [100, 50], [100, 100], [0, 100]]}, 5),
        ({"corners": []}, 0),
        ({"corners": [[50, 0]]}, 1),
    ],
)
def test_p8_corners_are_listed_or_are_angles_of_120_degrees_or_less(keys, corners):
    assert score(sheet(**keys), []).pieces[0].corners == corners


@pytest.mark.parametrize(("x", "corners"), [(0.6, [2, 2]), (0.4, [2, 0])])
def test_p8_a_piece_needs_all_the_paper_near_a_corner_and_tearing_makes_none(x, corners):
    assert [piece.corners for piece in score(sheet(back=[behind("coin", 9, 9)]), [down(x)]).pieces] == corners


@pytest.mark.parametrize(
    ("outline", "tears", "expected"),
    [
        pytest.param(
            [[0, 0], [49.99999, 0], [50, 60], [50.00001, 0], [100, 0], [100, 100], [0, 100]],
            [[[5, 5], [6, 6]]],
            [10000],
            id="a crack through the middle of a piece",
        ),
        pytest.param(
            box(0, 0, 100.00004, 100),
            [[[100, 10], [150, 10], [150, 20], [100.0001, 20], [100, 80]]],
            [10000],
            id="a loop that hugs the rim from outside",
        ),
    ],
)
def test_p3_a_rim_between_the_lines_of_the_grid_loses_and_gains_no_paper(outline, tears, expected):
    assert [round(piece.area) for piece in score(sheet(outline=outline), tears).pieces] == expected


def test_p7_long_slits_past_a_thousand_icons_tear_just_those_that_they_enter():
    front = [icon("slime", 10 + n % 32 * 10, 10 + n // 32 * 10, size=2) for n in range(1024)]
    slits = [[[2 + n / 20, 2], [318 + n / 20, 328]] for n in range(120)]
    page = sheet(front, size=[330, 330])
    (piece,) = score(page, slits, snap=0).pieces
    entered = [
        each.id for each in page.front if each.silhouette.buffer(-0.1).intersects(shapely.MultiLineString(slits))
    ]
    assert ids(piece.front.partial) == entered
    assert 0 < len(entered) == 1024 - len(piece.front.whole)
