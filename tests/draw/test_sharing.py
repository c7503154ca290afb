"""Pictures for people to use: one piece, backgrounds, widths, a given Axes, animations and the card for a chat."""

import io
import itertools
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageSequence

import tearsim
from support.drawing import COLOURS, flat_deck, flat_sheet, pixels, texts, where
from tearsim.draw import chat_card as sharing
from tearsim.draw import palette

SHEET, DECK = flat_sheet(), flat_deck()
ACROSS = [[-1, 60], [101, 70]]
RESULT = tearsim.score(SHEET, [ACROSS], [DECK["ogre"], DECK["imp-5"]])


def opened(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA"))


def frames_of(path):
    with Image.open(path) as image:
        return [np.asarray(frame.convert("RGBA")) for frame in ImageSequence.Iterator(image)]


def game(rounds):
    played = tearsim.new_game(SHEET, DECK, ["Red", "Blue"], monsters=["imp-5", "imp-6", "imp-7"])
    for _, name in itertools.product(range(rounds), ["Red", "Blue"]):
        played = played.play(name, [ACROSS] if name == "Red" else [])
    return played


@pytest.fixture
def show(cli, tmp_path):
    tearsim.save_sheet(SHEET, tmp_path / "sheet.json")
    tearsim.save_tears([ACROSS], tmp_path / "tears.json")
    return lambda name, *flags: cli(
        "show", tmp_path / "sheet.json", tmp_path / "tears.json", "--out", tmp_path / name, *flags
    )


def test_one_piece_is_shown_alone_from_either_side_on_nothing(show, tmp_path):
    for side, kinds in (("front", {"wand", "imp"}), ("back", {"gem"})):
        assert show("a.png", "--piece", "2", "--side", side, "--pixels", "500").exit_code == 0
        image = opened(tmp_path / "a.png")
        assert image.shape[1] == 500
        assert {kind for kind, colour in COLOURS.items() if len(where(image, colour, slack=2))} == kinds
        assert image[[0, -1], :, 3].max() == image[:, [0, -1], 3].max() == 0
        left, right = (image[:, x, 3] > 128 for x in (50, 450))
        assert (left.sum() < right.sum()) == (side == "front")
    assert set(texts(tearsim.plot(RESULT.pieces[0]))) <= {SHEET.name}


def test_clean_edges_are_exactly_the_scored_ones(tmp_path):
    piece, covered = RESULT.pieces[1], {}
    for edges in ("clean", "torn"):
        tearsim.plot(piece, tmp_path / "a.png", edges=edges, pixels=1000)
        covered[edges] = opened(tmp_path / "a.png")[..., 3] > 128
    per_mm = covered["clean"].any(axis=0).sum() / 100
    assert covered["clean"].sum() / per_mm**2 == pytest.approx(piece.area, rel=0.003)
    columns = np.arange(50, 950)
    heights = [covered[edges][:, columns].sum(axis=0) for edges in ("clean", "torn")]
    clean, torn = (abs(down - np.polyval(np.polyfit(columns, down, 1), columns)).max() / per_mm for down in heights)
    assert clean < 0.1 < 0.25 < torn < 0.65


@pytest.mark.parametrize(("background", "alpha"), [("light", 255), ("none", 0)])
def test_a_background_is_chosen_and_the_words_read_on_it(tmp_path, background, alpha):
    for subject in (RESULT, SHEET, game(1), tearsim.check(SHEET)):
        figure = tearsim.plot(
            subject, tmp_path / "a.png" if subject is RESULT else None, background=background, pixels=333
        )
        assert not {palette.CHALK, palette.FADED_CHALK} & {text.get_color() for text in figure.axes[0].texts}
    image = opened(tmp_path / "a.png")
    assert (image.shape[1], image[0, 0, 3]) == (333, alpha)
    assert not alpha or image[0, 0].min() > 240


def test_a_width_holds_for_svg_and_the_same_tears_give_the_same_file(tmp_path):
    for name in ("a.svg", "b.svg"):
        tearsim.plot(RESULT.pieces[0], tmp_path / name, pixels=640)
    assert ET.parse(tmp_path / "a.svg").getroot().get("width") == "640"
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


def test_pieces_go_onto_given_axes_in_millimetres():
    figure = Figure(figsize=(8, 6))
    left, right = figure.subplots(1, 2)
    for piece in RESULT.pieces:
        assert tearsim.plot(piece, ax=left) is figure
    image = pixels(figure, dpi=figure.dpi)
    for icon in SHEET.front:
        x, y = where(image, COLOURS[icon.kind.name]).mean(axis=0)
        found = left.transData.inverted().transform((x, len(image) - y))
        assert found == pytest.approx(icon.silhouette.centroid.coords[0], abs=0.7)
    assert left.yaxis_inverted()
    assert not right.has_data()
    left.set(xlim=(0, 40), ylim=(40, 0))
    assert not len(where(pixels(figure), COLOURS["imp"]))  # it would lie on the other Axes


def test_a_piece_shows_itself_in_a_notebook():
    assert len(where(opened(io.BytesIO(RESULT.pieces[0]._repr_png_())), COLOURS["ogre"]))


@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
def test_in_an_animation_the_tears_run_in_order_the_pieces_part_and_the_points_appear(tmp_path, name):
    result = tearsim.score(SHEET, [[[-1, 45], [101, 45]], [[101, 95], [-1, 95]]], RESULT.cards)
    tearsim.plot(result, tmp_path / name, pixels=400)
    frames = frames_of(tmp_path / name)
    assert {frame.shape[1] for frame in frames} == {400}
    paper = where(frames[0][:, :270], palette.SHEET["front"]).astype(int)
    (left, top), (right, bottom) = np.percentile(paper, [1, 99], axis=0).astype(int)

    def torn(frame, y):
        """The share of the tear at this height that has darkened, on the left and on the right."""
        row = round(top + y / 140 * (bottom - top))
        dark = (frames[0].astype(int) - frame)[row - 6 : row + 7, left:right, 0].max(axis=0) > 40
        return [round(half.mean()) for half in np.array_split(dark, 2)]

    states = [state for state, _ in itertools.groupby(torn(frame, 45) + torn(frame, 95) for frame in frames[:36])]
    assert states == [[0, 0, 0, 0], [1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 0, 1], [1, 1, 1, 1]]
    heights = [np.ptp(where(frame[:, left:right], palette.SHEET["front"])[:, 1]) for frame in (frames[0], frames[-1])]
    assert heights[1] > heights[0] + 10
    gold = [
        len(where(frame[top + 10 : bottom, left:right], palette.GOLD, slack=30)) for frame in (frames[0], frames[-1])
    ]
    assert gold[0] == 0 < gold[1]


def test_a_game_is_animated_round_by_round_and_a_piece_turns_over(tmp_path):
    lengths = []
    for rounds in (0, 2):
        tearsim.plot(game(rounds), tmp_path / "a.gif", pixels=200, background="none")
        lengths.append(len(frames_of(tmp_path / "a.gif")))
    assert lengths[0] < 4 < 20 < lengths[1]
    tearsim.plot(RESULT.pieces[1], tmp_path / "a.gif", pixels=320)
    frames = frames_of(tmp_path / "a.gif")
    assert [bool(len(where(frames[n], COLOURS["gem"], slack=30))) for n in (0, len(frames) // 2)] == [False, True]
    covered = [(frame[..., 3] > 0).mean() for frame in frames]
    assert min(covered) < 0.4 * covered[0] < 0.4  # no frame is left showing under the next


@pytest.mark.parametrize(
    ("name", "flags", "words"),
    [
        ("a.png", ["--piece", "3"], "there is no piece 3; these tears make 2 pieces"),
        ("a.png", ["--piece", "0"], "numbered from 1"),
        ("a.png", ["--piece", "1", "--view", "light"], "choose its side"),
        ("a.png", ["--pixels", "0"], "16<=x<=8000"),
        ("a.png", ["--pixels", "1000000"], "16<=x<=8000"),
        ("a.png", ["--pixels", "8000", "--side", "front"], "64,000,000 pixels in a picture"),
        ("a.gif", ["--pixels", "4000"], "1,600 pixels across an animation"),
    ],
)
def test_a_wrong_piece_or_width_is_refused(show, tmp_path, name, flags, words):
    run = show(name, *flags)
    assert run.exit_code == 2
    assert words in run.stderr
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"edges": "tron"}, "did you mean 'torn'"),
        ({"background": "red"}, "unknown background"),
        ({"side": 1}, "unknown side"),
        ({"pixels": 2.5}, "pixels"),
        ({"pixels": 10**9}, "8,000 pixels across"),
        ({"ax": "left"}, "one matplotlib Axes"),
    ],
)
def test_bad_options_are_refused_in_python(options, words):
    with pytest.raises(tearsim.InputError, match=words):
        tearsim.plot(RESULT, **options)


def test_the_card_for_a_chat_has_the_score_the_best_pieces_and_only_the_cards_that_were_dealt(monkeypatch):
    image = opened(io.BytesIO(sharing.chat_card(RESULT)))
    assert image.shape[:2] == (1350, 1080)
    assert all(len(where(image[250:900], COLOURS[kind])) for kind in ("wand", "imp", "ogre"))

    monkeypatch.setattr(sharing, "sized_bytes", lambda figure, *_: set(texts(figure)))
    standings = tearsim.replay(game(2))
    assert {"15 points", "+8", "+7", "Against Blue (0)", "Imp 6", "Daily"} <= sharing.chat_card(standings, note="Daily")
    first = sharing.chat_card(standings, player="Blue", round=1)
    assert {"0 points", "Blue · Round 1 · Flat", "Imp 5"} <= first
    assert "Imp 6" not in first
    with pytest.raises(tearsim.InputError, match="has not played round 3"):
        sharing.chat_card(standings, round=3)
