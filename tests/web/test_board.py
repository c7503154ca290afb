"""The board that the table, the editor and the widget share, in a real browser."""

import numpy as np
import pytest
import shapely
from matplotlib.figure import Figure
from playwright.sync_api import expect

import tearsim
from support.board import BoardPage
from support.drawing import flat_deck, flat_sheet, pixels, where
from support.pictured import BLUE, GREEN, RED, pictured_sheet
from tearsim.draw.edges import EdgeMaker
from tearsim.table.views import result_view, unscored_view

SHEET, DECK = flat_sheet(), flat_deck()
CARDS = [DECK["ogre"], DECK["imp-5"]]
ACROSS = [[-1, 60], [40, 72], [101, 66]]
EDGES = """async (pieces) => {
  const { EdgeMaker } = await import("/draw/edges.js");
  return pieces.map((piece) => EdgeMaker.of(board.sheet).edges(piece)).map(({ outline, torn, gaps }) =>
    ({ outline, gaps, back: torn.map((points) => points.map((point) => point.back)) }));
}"""


def unscored(result):
    return unscored_view(result.sheet, [piece.paper for piece in result.pieces])


@pytest.fixture
def board_of(open_page):
    return lambda sheet=SHEET: BoardPage(open_page("about:blank"), sheet)


def scored(*tears, sheet=SHEET):
    return tearsim.score(sheet, tears, CARDS)


def furthest_apart(ours, theirs):
    return shapely.hausdorff_distance(
        shapely.multilinestrings([shapely.linestrings(line) for line in ours]),
        shapely.multilinestrings([shapely.linestrings(line) for line in theirs]),
    )


def test_the_page_works_out_the_edges_that_pictures_have(board_of):
    meadow = tearsim.load_sheet("meadow")
    loop = [[60, 100], [80, 95], [85, 120], [62, 118], [60, 100]]
    result = tearsim.score(meadow, [[[-1, 30], [40, 41.5], [52, -1]], loop, [[149, 150], [120, 160]]], [])
    drawn = board_of(meadow)(EDGES, result_view(result)["pieces"])
    maker = EdgeMaker.of_sheet(meadow)
    for piece, page in zip(result.pieces, drawn, strict=True):
        edges = maker.edges(piece.paper)
        assert furthest_apart([ring.coords for ring in shapely.get_rings(edges.outline)], page["outline"]) < 0.01
        assert furthest_apart(edges.skins["back"], page["back"]) < 0.02
        assert len(edges.gaps) == len(page["gaps"])
        assert not edges.gaps or furthest_apart(edges.gaps, page["gaps"]) < 0.05


@pytest.mark.parametrize("side", ["front", "back"])
def test_page_and_picture_agree_on_an_edge_pixel_by_pixel(board_of, side):
    result, board = scored(ACROSS), board_of()
    board("(result) => board.setResult({ pieces: result.pieces.slice(0, 1) })", unscored(result))
    board("(side) => { board.setSide(side); board.zoomBy(6); }", side)
    page = board.image()
    height, width, _ = page.shape
    (left, top), (right, bottom) = (board("(pixel) => board.pointAt(pixel)", at) for at in ([0, 0], [width, height]))

    def picture(edges):
        figure = Figure(figsize=(width / 100, height / 100), facecolor="#1f3a40")
        axes = figure.add_axes((0, 0, 1, 1), xlim=(left, right), ylim=(bottom, top))
        axes.set_axis_off()
        tearsim.plot(result.pieces[0], ax=axes, side=side, edges=edges)
        return pixels(figure, dpi=100)

    torn, clean = picture("torn"), picture("clean")
    for least in (128, 238):  # of blue: any paper, and the white bevel
        on_page, in_torn, in_clean = (image[..., 2] > least for image in (page, torn, clean))
        assert (on_page ^ in_clean).sum() > 2000
        assert (on_page ^ in_torn).sum() < 0.2 * (on_page ^ in_clean).sum()


def test_the_paper_opens_behind_the_finger_and_not_ahead_of_it(board_of):
    board = board_of()
    board("board.zoomBy(2)")
    board.drag([-5, 70], [20, 70], [50, 70], lift=False)
    dark = board.image().sum(axis=2) < 200
    (left, y), (finger, _), (right, _) = board.pixels([2, 70], [45, 70], [98, 70]).astype(int)
    assert dark[y - 8 : y + 8, left:finger].any(axis=0).all()
    assert not dark[y - 8 : y + 8, finger + 70 : right].any()


def test_two_hundred_pieces_and_more_are_drawn(board_of):
    cuts = np.linspace(0, 1, 16)[1:-1]
    tears = [[[100 * at, -1], [100 * at, 141]] for at in cuts] + [[[-1, 140 * at], [101, 140 * at]] for at in cuts]
    board = board_of()
    board("(result) => board.setResult(result)", unscored(scored(*tears)))
    expect(board.page.locator(".ts-piece")).to_have_count(225)
    assert len(where(board.image(), "#00ff00"))


def test_a_picture_kind_is_cut_to_its_silhouette_over_a_scan_and_beyond_the_paper(board_of):
    board = board_of(pictured_sheet())
    image = board.image()
    assert where(image, RED)[0] == pytest.approx(board.pixels([35, 15])[0], abs=3)
    assert not len(where(image, GREEN))

    scan = board.view["kinds"]["flag"]["picture"] | {"box": [0, 0, 100, 140], "opacity": 1}
    board("(scan) => board.setUnderlay('front', scan)", scan)
    (x, y), (across, down) = board.pixels([5, 70], [40, 105]).astype(int)
    board.page.wait_for_function("document.querySelector('#board').getAnimations({ subtree: true }).length === 0")
    image = board.image()
    assert (image[y, x].argmax(), image[down, across].argmax()) == (1, 2)
    board("board.setUnderlay('front', null)")

    board("board.sheet.icons[0].at = [300, -80]; board.setSheet(board.sheet); board.include([285, -95, 315, -65])")
    assert where(board.image(), BLUE)[0] == pytest.approx(board.pixels([300, -80])[0], abs=3)


def test_a_background_shows_on_the_board(board_of):
    board = board_of(tearsim.load_sheet("meadow"))
    assert len(where(board.image(), board.view["backgrounds"]["front"]["colour"])) > 20_000


def test_treasure_behind_an_icon_does_not_hide_it(board_of):
    board = board_of()
    bare = len(where(board.image(), "#ff00ff"))
    board("(result) => board.setResult({ pieces: result.pieces.slice(1) })", result_view(scored(ACROSS)))
    expect(board.page.locator(".ts-treasure[data-marks=gem-1]")).to_have_count(1)
    assert len(where(board.image(), "#ff00ff")) == pytest.approx(bare, rel=0.02)


COUNT = """async () => {
  const { countUp } = await import("/draw/counting.js");
  window.totals = [];
  window.counting = countUp(board, (total) => totals.push(total));
}"""
HOLD = """() => {
  const { animate } = Element.prototype;
  Element.prototype.animate = function (...given) {
    const motion = animate.apply(this, given);
    motion.pause();
    return motion;
  };
}"""
SKIP = "document.getAnimations().forEach((motion) => motion.finish())"


def test_points_are_counted_piece_by_piece_with_the_back_turned_up(board_of):
    board = board_of()
    board.show(scored(ACROSS))
    board(COUNT)
    assert board("totals") == [15]  # reduced motion
    board.page.emulate_media(reduced_motion="no-preference")
    board(HOLD)
    board(COUNT)
    for total, label in ((0, "−2"), (7, "+3")):
        expect(board.page.locator(".ts-raised[data-side=back] .ts-mark")).to_have_text(label)
        assert board("totals.at(-1)") == total
        expect(board.page.locator(".ts-points:visible")).to_have_count(total // 7)
        board(SKIP)
    assert board("counting.then(() => totals)") == [0, 7, 15]
    board(COUNT)
    board.page.mouse.click(5, 5)
    assert board("counting.then(() => totals)") == [0, 15]
    expect(board.page.locator(".ts-raised")).to_have_count(0)
    expect(board.page.locator(".ts-points:visible")).to_have_count(2)


def test_a_freed_piece_slides_out_of_its_notch_and_moves_only_if_motion_is_wanted(board_of):
    board, notch = board_of(), [[-1, 5], [40, 5], [40, 35], [-1, 35]]
    board.show(scored(notch))
    assert board("document.getAnimations().length") == 0
    assert board("board.offsetOf(1)") == pytest.approx([-2.3, 0], abs=0.7)
    board.page.emulate_media(reduced_motion="no-preference")
    assert board(
        "(result) => (board.setResult(result), document.getAnimations().length)", result_view(scored(notch, ACROSS))
    )


LISTEN = """async () => {
  const { soundButton } = await import("/draw/sound.js");
  document.body.append(Object.assign(soundButton("Sound"), { style: "position: fixed; top: 0" }));
  window.levels = [];
  const { setTargetAtTime } = AudioParam.prototype;
  AudioParam.prototype.setTargetAtTime = function (value, ...rest) {
    if (this.defaultValue === 1 && rest[1] < 0.02) levels.push(value);
    return setTargetAtTime.call(this, value, ...rest);
  };
  window.now = 0;
  performance.now = () => now;
}"""


def loudest(board, millimetres):
    """Of a stroke that goes so far in each twentieth of a second."""
    board("levels.length = 0")
    for n, pixel in enumerate(board.pixels(*([10 + step * millimetres, 70] for step in range(5)))):
        board("now += 50")
        board.pointer("move" if n else "down", "mouse", 1, pixel)
    board.pointer("up", "mouse", 1, pixel)
    return max(board("levels"), default=None)


def test_the_sound_follows_the_speed_and_a_mute_is_remembered(board_of):
    board = board_of()
    board(LISTEN)
    assert 0 < 2 * loudest(board, 1) < loudest(board, 10)
    board.page.get_by_role("button", name="Sound", pressed=True).click()
    board.load()
    board(LISTEN)
    assert loudest(board, 10) is None
    board.page.get_by_role("button", name="Sound", pressed=False).click()
    assert loudest(board, 10)


def stroke(board, kind, number, *points):
    for n, pixel in enumerate(board.pixels(*points)):
        board.pointer("move" if n else "down", kind, number, pixel)
    return lambda: board.pointer("up", kind, number, pixel)


@pytest.mark.parametrize("palm", [[[80, 120]], [[80, 120], [82, 100]]], ids=["resting", "sliding"])
def test_a_palm_that_lands_before_the_pen_neither_tears_nor_loses_the_tear(board_of, palm):
    board = board_of()
    lift_palm = stroke(board, "touch", 5, *palm)
    lift_pen = stroke(board, "pen", 6, [-2, 60], [30, 60])
    board.pointer("move", "touch", 5, board.pixels([70, 110])[0])
    lift_pen()
    lift_palm()
    assert [np.round(tear["points"]).tolist() for tear in board("tears")] == [[[-2, 60], [30, 60]]]


def test_a_second_finger_that_lands_late_pans_but_a_resting_palm_does_not(board_of):
    board = board_of()
    board("board.zoomBy(2)")
    before = board.pixels([50, 70])
    lifts = [
        stroke(board, "touch", 5, [30, 60], [40, 60], [50, 60]),
        stroke(board, "touch", 6, [50, 80], [50, 85], [50, 90]),
    ]
    for lift in lifts:
        lift()
    assert board("tears") == []
    assert abs(board.pixels([50, 70]) - before).max() > 10
    for lift in [stroke(board, "touch", 7, [30, 60], [50, 60]), stroke(board, "touch", 8, [60, 80], [60.3, 80])]:
        lift()
    assert len(board("tears")) == 1


def test_a_drag_that_can_not_tear_is_told_of_once(board_of):
    board = board_of()
    board("window.heard = []; board.tool = { drag: () => heard.push('drag'), tap: () => heard.push('tap') }; 0")
    board.drag([10, 60], [30, 60], [50, 70])
    board.drag([10, 60])
    assert board("heard") == ["drag", "tap"]


def test_a_tear_that_stops_just_short_is_marked(board_of):
    board = board_of()
    board("board.showAttached = true")
    short = [[-1, 40], [40, 40], [40, 4.5]]
    for tears, attached, marks in [
        ([short], 4.5, 1),
        ([short, [[101, 90], [97, 90]], [[101, 100], [60, 100]]], None, 1),
        ([short, [[40, 4.5], [40, -1]]], None, 0),
        ([[[40, 60], [70, 60], [70, 90], [40, 90], [40, 63]]], 3, 1),
        ([[[-1, 70], [48, 70]], [[101, 70], [52, 70]]], 4, 1),
    ]:
        board.show(scored(*tears))
        assert board("board.attached") == attached
        expect(board.page.locator(".ts-attached")).to_have_count(marks)


def test_the_view_fits_a_kept_piece_from_either_face(board_of):
    board = board_of()
    whole = board("board.scale")
    board(
        "(result) => board.setResult({ pieces: result.pieces.slice(1) })",
        result_view(scored([[-1, 50], [40, 50], [40, -1]])),
    )
    board("board.fitPaper()")
    assert board("board.scale") > 2 * whole
    assert board.pixels([20, 25])[0] == pytest.approx([640, 400], abs=1)
    board("board.flip()")
    assert board.pixels([80, 25])[0] == pytest.approx([640, 400], abs=1)
    board("board.setSheet(board.sheet)")
    assert board("board.scale") == whole
