import io
import itertools
import math
import xml.etree.ElementTree as ET

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from shapely.affinity import translate

import tearsim
from support.drawing import AWKWARD, COLOURS, card, flat_deck, flat_sheet, page_texts, pixels, texts, where
from tearsim.draw import faces as icons
from tearsim.draw import palette
from tearsim.draw.layout import spread
from tearsim.draw.lettering import printable
from tearsim.draw.marks import BadgePlacer
from tearsim.errors import InputWarning

SHEET, DECK = flat_sheet(), flat_deck()
CARDS = [DECK["ogre"], DECK["imp-5"]]
ACROSS, THROUGH_WAND, SLIT = [[-1, 60], [101, 70]], [[17, -1], [17, 65]], [[101, 100], [80, 105]]


def scored(*tears, sheet=SHEET, cards=CARDS):
    return tearsim.score(sheet, tears, cards)


def middle(image, kind):
    return where(image, COLOURS[kind]).mean(axis=0)


def test_each_face_is_shown_as_seen_from_its_own_side():
    image = pixels(tearsim.plot(SHEET))
    wand, imp, ogre, gem, curse = (middle(image, kind) for kind in COLOURS)
    assert wand[0] < ogre[0] < imp[0] < curse[0] < gem[0]
    assert wand[1] == pytest.approx(gem[1], abs=10)


def test_held_to_the_light_a_back_icon_shows_pale_behind_its_front_position():
    image = pixels(tearsim.plot(flat_sheet(back=[{"kind": "gem", "at": [80, 70], "size": 12}]), view="light"))
    assert not len(where(image, COLOURS["gem"]))
    assert where(image, "#938fef").mean(axis=0)[0] == pytest.approx(middle(image, "wand")[0] + 16, abs=3)


def test_a_result_gives_each_sum_and_what_each_back_icon_does():
    figure = tearsim.plot(scored(ACROSS))
    words = texts(figure)
    assert {"15 points", "5 + gem 3 = 8.", "9 - hex 2 = 7.", "+8", "+7", "+3", "−2"} <= set(words)
    image = pixels(figure)
    assert all(len(where(image, colour)) for colour in COLOURS.values())
    assert not len(where(image, palette.RED, slack=2))


def test_torn_icons_and_slits_are_marked_and_explained():
    figure = tearsim.plot(scored(ACROSS, THROUGH_WAND, SLIT))
    assert {"Spoiled: a wand is torn.", "a torn icon", "a slit, which frees nothing"} <= set(texts(figure))
    image = pixels(figure)
    red = where(image, palette.RED, slack=2)
    assert (red[:, 1] < image.shape[0] / 2).sum() > 300  # the key is at the foot


def test_a_slit_is_drawn_in_its_piece():
    without = pixels(tearsim.plot(scored().pieces[0]))
    paper = where(without, palette.SHEET["front"]).astype(int)
    for edges in ("torn", "clean"):
        with_slit = pixels(tearsim.plot(scored(SLIT).pieces[0], edges=edges))
        assert (with_slit[paper[:, 1], paper[:, 0]].sum(axis=1) < 450).sum() > 60


def test_without_cards_both_faces_of_every_piece_are_shown():
    words = texts(tearsim.plot(scored(ACROSS, cards=[])))
    assert {"2 pieces", "FRONTS", "BACKS", "6,500 mm², with 1 wand and 1 imp."} <= set(words)


def test_a_result_can_be_shown_as_tears_on_the_whole_sheet():
    for view in ("sides", "light"):
        assert len(where(pixels(tearsim.plot(scored(ACROSS), view=view)), palette.RED, slack=30)) > 300


@pytest.mark.parametrize(("lines", "pieces"), [(6, 49), (19, 400)])
def test_of_many_pieces_only_some_are_listed_and_the_rest_are_counted(lines, pieces):
    cuts = np.linspace(0, 1, lines + 2)[1:-1]
    tears = [[[100 * at, -1], [100 * at, 141]] for at in cuts] + [[[-1, 140 * at], [101, 140 * at]] for at in cuts]
    words = texts(tearsim.plot(scored(*tears)))
    assert any(f"{pieces} pieces" in text for text in words)
    assert any(text.startswith("… and") for text in words)
    assert len([text for text in words if text != SHEET.name]) < 100


def test_a_sheet_torn_to_crumbs_says_so():
    crumbs = scored([[0.6, -1], [0.6, 2]], sheet=tearsim.load_sheet({"size": [1.2, 1.2], "front": []}))
    assert "No paper is left." in texts(tearsim.plot(crumbs))


def test_numbers_and_sums_are_never_cut_short():
    deck = tearsim.load_deck({"cards": [card("ogre", "boss", {"ogre": 1}, 123456) | {"name": "Very long " * 20}]})
    words = texts(tearsim.plot(scored(ACROSS, sheet=flat_sheet(name="Long " * 40), cards=deck.cards)))
    assert {"+123454", "123456 - hex 2 = 123454."} <= set(words)
    assert any(text.endswith("2 pieces, 1 scoring") for text in words)


@pytest.mark.parametrize(
    "outline",
    [
        [[50 + 90 * math.cos(n / 10), 70 + 90 * math.sin(n / 10)] for n in range(62)],
        [[0, 0], [900, 0], [900, 40], [45, 40], [45, 140], [0, 140]],
    ],
    ids=["round", "concave"],
)
def test_a_shaped_sheet_with_a_hole_stays_within_the_picture(outline):
    loop = [[18, 108], [42, 108], [42, 130], [18, 130], [18, 108]]
    image = pixels(tearsim.plot(scored(loop, sheet=flat_sheet(outline=outline))), dpi=50)
    assert len(where(image, COLOURS["ogre"]))
    frame = np.concatenate([image[2], image[-3], image[:, 2], image[:, -3]])
    assert len(where(frame[None], palette.TABLE, slack=0)) == len(frame)


def test_names_stay_text_in_every_format(tmp_path):
    kinds = {AWKWARD[:-1]: {"category": "weapon"}}
    front = [{"kind": AWKWARD[:-1], "polygon": [[5, 5], [95, 5], [95, 40], [5, 40]]}]
    result = scored([[50, -1], [50, 141]], sheet=flat_sheet(name=AWKWARD, kinds=kinds, front=front, back=[]))
    for name in ("a.svg", "a.PDF", "a.png"):
        tearsim.plot(result, tmp_path / name)
    assert not ET.parse(tmp_path / "a.svg").findall(".//{*}b")
    assert "$x_1$ <b>&\\frac Пещера" in page_texts((tmp_path / "a.PDF").read_bytes())[0]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_art_that_would_fill_the_memory_is_drawn_as_silhouettes():
    turns = np.linspace(0, 2 * np.pi, 9000, endpoint=False)
    detail = {"polygon": (5 + 4 * np.column_stack([np.cos(turns), np.sin(turns)])).tolist(), "fill": "#ff00ff"}
    art = [{"polygon": [[0, 0], [10, 0], [10, 10], [0, 10]], "fill": "#000000"}, detail]
    front = [{"kind": "wand", "at": [2.5 + n % 20 * 5, 3 + n // 20 * 6], "size": 4} for n in range(460)]
    sheet = flat_sheet(kinds={"wand": {"category": "weapon", "art": art}}, front=front, back=[])
    with pytest.warns(InputWarning, match="only silhouettes"):
        assert len(where(pixels(tearsim.plot(sheet)), "#ff00ff"))


def test_hundreds_of_icons_are_painted_in_few_coats_and_none_is_lost():
    front = [{"kind": "wand", "at": [2.5 + n % 20 * 5, 3 + n // 20 * 6], "size": 4} for n in range(400)]
    many = flat_sheet(front=front)
    (path, colour), *others = icons.IconPainter().paths(many.front)
    assert (len(others), colour) == (1, COLOURS["wand"])
    assert len(path.to_polygons()) + len(others[0][0].to_polygons()) == 400


def game(names, rounds):
    played = tearsim.new_game(SHEET, DECK, names, monsters=["imp-5", "imp-6", "imp-7"])
    for _, name in itertools.product(range(rounds), names):
        played = played.play(name, [ACROSS] if name == "Red" else [THROUGH_WAND])
    return played


def test_a_game_has_a_score_sheet_and_a_picture_for_each_round():
    words = texts(tearsim.plot(tearsim.replay(game(["Red", AWKWARD[:-1]], 3))))
    assert {"Red wins with 15 points", "Round 1 · 15 points", "No paper is left.", "kept", AWKWARD[:-1]} <= set(words)
    assert sum(text.startswith("Round") and "·" in text for text in words) == 6


def test_an_unfinished_game_keeps_later_cards_face_down():
    words = texts(tearsim.plot(game(["Red"], 1)))
    assert {"Imp 6", "Face down", "Not played", "Round 2 of 3 is still to finish"} <= set(words)
    assert "Imp 7" not in words


def test_a_crowd_that_shares_the_win_is_counted():
    names = [f"Player {n}" for n in range(13)]
    words = texts(tearsim.plot(game(names, 3)))
    assert "13 players share the win with 0 points" in words
    assert all(words.count(name) == 2 for name in names)


def test_sheets_results_standings_and_figures_show_themselves_in_a_notebook():
    from IPython.core.formatters import DisplayFormatter

    for subject in (SHEET, scored(ACROSS), tearsim.replay(game(["Red"], 1)), tearsim.plot(SHEET, view="light")):
        assert len(subject._repr_png_()) < 150_000
    png = DisplayFormatter().format(SHEET)[0]["image/png"]
    assert len(where(np.asarray(Image.open(io.BytesIO(png)).convert("RGB")), COLOURS["wand"]))


@pytest.mark.parametrize(
    ("subject", "path", "view", "words"),
    [
        ("meadow", None, None, "expected a sheet"),
        (SHEET, None, "pieces", "no pieces until it is torn"),
        (SHEET, None, "ligth", "did you mean 'light'"),
        (game(["Red"], 0), None, "light", "plot its sheet"),
        (SHEET, "a.jpg", None, r"a\.jpg: .* \.png or \.svg or \.pdf"),
        (SHEET, "nowhere/a.png", None, "folder does not exist"),
    ],
)
def test_what_cannot_be_drawn_is_refused(subject, path, view, words):
    with pytest.raises(tearsim.InputError, match=words):
        tearsim.plot(subject, path, view=view)


POINT = st.tuples(st.integers(-10, 110), st.integers(-10, 150))


@settings(max_examples=8)
@given(st.lists(st.lists(POINT, min_size=2, max_size=5), min_size=1, max_size=4))
def test_pieces_pulled_apart_never_touch(tears):
    shapes = [piece.geometry for piece in scored(*tears).pieces]
    moved = [translate(shape, *shift) for shape, shift in zip(shapes, spread(shapes), strict=True)]
    assert all(one.distance(other) > 0.5 for one, other in itertools.combinations(moved, 2))
    assert len(texts(tearsim.plot(scored(*tears)))) > 5


def test_badges_keep_off_holes_icons_and_each_other():
    wand, ring = SHEET.front[0], shapely.box(0, 0, 100, 140) - shapely.box(30, 40, 70, 100)
    spots = BadgePlacer([ring])
    first, second = (shapely.Point(spots.on_piece(ring, [wand], (0, 0), 0, 5)).buffer(4.9) for _ in range(2))
    assert ring.contains(first | second)
    assert not first.intersects(second)
    tight = wand.silhouette.convex_hull.buffer(1)
    assert wand.silhouette.distance(shapely.Point(BadgePlacer([tight]).on_piece(tight, [wand], (0, 0), 0, 5))) > 3.5


def test_a_name_cannot_reverse_the_words_after_it():
    assert printable("Red\u202e wins") == "Red wins"
