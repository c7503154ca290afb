import pickle
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tearsim
from support.judge_plan import judge
from support.plain import DECK, behind, box, card, icon, row, sheet
from support.solver import OUTLINES, assert_a_hand_could, small_sheet, sure_points

BENCH = Path(__file__).parents[2] / "benchmarks" / "sheets"
CYCLOPS = [DECK["tough-cyclops"], DECK["skeleton"]]
BOSSES = [card.id for card in DECK.cards if card.type == "boss"]


def solve(page, *cards, **options):
    return tearsim.solve(page, [DECK[c] if isinstance(c, str) else c for c in cards], **{"effort": 1, **options})


@settings(max_examples=30)
@given(
    seed=st.integers(0, 10_000),
    outline=st.sampled_from(sorted(OUTLINES)),
    boss=st.sampled_from(BOSSES),
    other=st.sampled_from(["skeleton", "duel", "horde"]),
    length=st.sampled_from([600, 150, 70]),
    clearance=st.sampled_from([1, 0, 2]),
    neck=st.sampled_from([3, 0, 5]),
    snap=st.sampled_from([0.5, 0]),
)
def test_a_plan_obeys_the_limits_scores_its_claim_and_is_within_the_bound(
    seed, outline, boss, other, length, clearance, neck, snap
):
    page = small_sheet(seed, outline)
    plan = solve(page, boss, other, length=length, clearance=clearance, neck=neck, snap=snap, effort=0.5)
    assert_a_hand_could(plan.tears, page.paper, length)
    result = tearsim.score(page, plan.tears, [DECK[boss], DECK[other]], neck=neck, snap=snap)
    assert result.to_dict() == plan.result.to_dict()
    assert plan.total <= sure_points(result, clearance) <= result.total
    assert plan.total <= plan.bound
    assert plan.length == pytest.approx(sum(tear.length for tear in plan.tears))


def test_the_independent_judge_agrees_on_a_full_sheet(tmp_path):
    plan = solve(tearsim.load_sheet(BENCH / "sheet-0.json"), *CYCLOPS)
    tearsim.save_tears(plan.tears, tmp_path / "plan.json")
    points, length = judge(BENCH / "sheet-0.json", tmp_path / "plan.json")
    assert 28 <= points == plan.total <= plan.bound <= 45
    assert length == pytest.approx(plan.length, abs=0.1)
    assert len(plan.tears) <= 6


SLIMES = [icon("slime", x, y) for x, y in ((50, 30), (30, 50), (70, 50), (50, 70))]
KNOWN_BEST = {
    # 6, and the chest that is worth a detour; the curse between the swords can be dodged.
    "tough-cyclops": (
        [*row("sword", "cyclops"), icon("sword", 50, 10)],
        [behind("chest", 20, 40), behind("curse", 35, 10)],
        8,
    ),
    # Two swords won't do, so the piece goes past one for the axe.
    "sly-cyclops": (row("cyclops", "sword", "sword", "axe"), [], 4),
    # A skeleton and a bird are no pair, so each boss takes two slimes. The cyclops has a coin.
    "playful-phantom": ([*row("dragon", "skeleton", "bird"), icon("cyclops", 50, 50)], [behind("coin", 50, 50)], 11),
    # The cyclops has a coin behind it. The dragon reaches a corner past the other coin.
    "lonely-phantom": (
        [icon("dragon", 25, 25), icon("cyclops", 90, 90)],
        [behind("coin", 90, 90), behind("coin", 12, 12)],
        7,
    ),
    # One curse for two dragons, and the coin too.
    "cursed-dragon": (
        [icon("dragon", 20, 20), icon("dragon", 80, 80)],
        [behind("curse", 35, 15), behind("coin", 10, 35)],
        5,
    ),
    # 2 + 2 × (2 + 1), less the curse behind the dragon.
    "greedy-dragon": (
        [icon("dragon", 20, 20)],
        [behind("chest", 40, 15), behind("coin", 12, 40), behind("curse", 20, 20)],
        6,
    ),
}


@pytest.mark.parametrize("boss", KNOWN_BEST)
def test_each_boss_reaches_its_known_best(boss):
    front, back, best = KNOWN_BEST[boss]
    plan = solve(sheet([*front, *SLIMES], back), boss)
    assert plan.total == best <= plan.bound


@pytest.mark.parametrize(
    ("back", "total"),
    [
        ({"chest": 1}, 5 + 2 + 1),
        ({"any-curse": 1, "coin": 1}, 5 + 2 + 1 - 2),
        ({"any-treasure": 3}, 0),
        ({"coin": 2}, 0),
    ],
)
def test_a_piece_goes_for_the_back_icons_that_its_quest_needs(back, total):
    icons = [behind("chest", 40, 10), behind("coin", 10, 30), behind("curse", 90, 10)]
    plan = solve(
        sheet([icon("dragon", 10, 10), *SLIMES], icons), card({"front": {"dragon": 1}, "back": back, "points": 5})
    )
    assert plan.total == total <= plan.bound
    assert total or not plan.bound


@pytest.mark.parametrize(("area", "total"), [(3000, 6), (900, 6), (500, 6), (60, 0)])
def test_a_piece_is_made_as_small_as_its_quest_needs(area, total):
    front = [icon("axe", 10, 10), icon("skeleton", 45, 10), icon("skeleton", 10, 45)]
    front += [icon("axe", 90, 90), icon("skeleton", 80, 90), icon("skeleton", 90, 80), icon("slime", 60, 60)]
    plan = solve(sheet(front), card({"front": {"axe": 1, "skeleton": 2}, "max_area": area, "points": 3}))
    assert plan.total == plan.bound == total
    assert all(piece.area <= area for piece in plan.result.pieces if piece.points)


SHAPES = [
    {"inland": True},
    {"min_length": 70},
    {"min_length": 125},
    {"min_area": 900},
    {"min_area": 4000},
    {"min_area": 700, "max_area": 800},
    {"min_area": 900, "min_length": 50, "inland": True},
]


@pytest.mark.parametrize("rules", SHAPES, ids=str)
def test_a_piece_is_shaped_as_its_quest_needs(rules):
    page = sheet([*row("axe", "skeleton"), *SLIMES])
    plan = solve(page, card({"front": {"axe": 1, "skeleton": 1}, "points": 3, **rules}))
    assert plan.total == 3
    assert_a_hand_could(plan.tears, page.paper, 600)


@pytest.mark.parametrize("rules", [{"inland": True}, {"min_length": 70}, {"min_area": 900}], ids=str)
def test_several_pieces_are_shaped_on_a_full_sheet(rules):
    plan = solve(tearsim.load_sheet("meadow"), card({"front": {"axe": 1, "skeleton": 1}, "points": 5, **rules}))
    assert sum(piece.points > 0 for piece in plan.result.pieces) >= 3


def test_a_piece_takes_more_treasure_than_a_handful():
    page = sheet([icon("dragon", 10, 10), *SLIMES], [behind("coin", x, 10) for x in range(20, 100, 10)])
    assert solve(page, "greedy-dragon").total == 2 + 2 * 8


@pytest.mark.parametrize(("gap", "total"), [(5.1, 2), (4.8, 0)])
def test_a_strip_passes_a_gap_of_a_neck_and_two_clearances(gap, total):
    walls = [[[0, 45], [48, 45], [48, 55], [0, 55]], [[48 + gap, 45], [100, 45], [100, 55], [48 + gap, 55]]]
    page = sheet([icon("axe", 30, 30), icon("skeleton", 70, 70), *({"kind": "slime", "polygon": w} for w in walls)])
    plan = solve(page, "skeleton")
    assert plan.total == plan.bound == total


def test_an_icon_in_two_parts_and_coins_on_one_spot_are_taken_whole():
    axe = {"kind": "axe", "polygon": [box(10, 10, 14, 14), box(24, 10, 28, 14)]}
    page = sheet([axe, icon("skeleton", 10, 30), *SLIMES], [behind("coin", 15, 45)] * 2)
    assert solve(page, "skeleton").total == 2 + 2


def test_two_pieces_take_opposite_corners():
    page = sheet([icon("dragon", 15, 15), icon("cyclops", 85, 85), *SLIMES])
    assert solve(page, "lonely-phantom").total == 14


def test_a_corner_is_torn_off_rather_than_looped_round():
    plan = solve(sheet([*row("axe", "skeleton"), *SLIMES]), "skeleton", length=40)
    assert (plan.total, len(plan.tears)) == (2, 1)


def test_one_foreign_icon_is_torn_off_when_that_is_shorter():
    page = sheet([icon("axe", 10, 90), icon("skeleton", 90, 10), icon("slime", 6, 6)])
    assert solve(page, "skeleton", length=25).total == 2


def test_neighbours_share_a_tear():
    page = sheet([*row("axe", "skeleton"), *row("axe", "skeleton", y=20)], size=[30, 30])
    plan = solve(page, card({"front": {"axe": 1, "skeleton": 1}, "points": 2}), length=31)
    assert (plan.total, len(plan.tears)) == (4, 1)


def test_a_sheet_that_already_scores_needs_no_tear():
    plan = solve(sheet(row("axe", "skeleton")), "skeleton")
    assert (plan.total, plan.tears) == (2, ())


@pytest.mark.parametrize("scale", [0.1, 300])
def test_the_size_of_the_page_makes_no_difference(scale):
    spots = [("axe", 20, 20), ("slime", 35, 30), ("skeleton", 50, 40), ("skeleton", 20, 60), ("slime", 80, 80)]
    page = sheet([icon(kind, x * scale, y * scale, 9 * scale) for kind, x, y in spots], size=[100 * scale] * 2)
    assert solve(page, "skeleton", length=250 * scale, clearance=scale, neck=3 * scale, snap=0).total == 5


def test_a_sheet_of_many_icons_is_searched_by_regions():
    kinds = ("axe", "skeleton", "slime")
    page = sheet([icon(kinds[n % 3], 6 + n % 20 * 12, 6 + n // 20 * 12) for n in range(300)], size=[240, 180])
    plan = solve(page, "skeleton")
    assert 20 <= plan.total <= plan.bound
    assert_a_hand_could(plan.tears, page.paper, 600)


@pytest.mark.parametrize("cards", [[], ["most-pieces"], ["bird"]])
def test_with_nothing_to_go_for_the_plan_is_empty(cards):
    assert solve(sheet(SLIMES), *cards).to_dict() == {"total": 0, "bound": 0, "length": 0}


def test_only_a_plan_that_meets_its_bound_is_called_optimal():
    assert "optimal" in str(solve(sheet([*row("axe", "skeleton"), *SLIMES]), "skeleton"))
    plan = solve(small_sheet(3), *CYCLOPS, length=100)
    assert plan.total < plan.bound
    assert "optimal" not in str(plan)
    assert "best found" in repr(plan)


def test_effort_and_seed_repeat_exactly_and_a_plan_can_cross_processes():
    first, second = (solve(small_sheet(5), *CYCLOPS, effort=2, seed=7) for _ in range(2))
    assert first.total
    assert first.tears == second.tears
    assert pickle.loads(pickle.dumps(first)).to_dict() == second.to_dict()


@pytest.mark.parametrize("length", [70, 110, 300])
def test_a_search_with_no_budget_still_finds_a_set_that_fits(length):
    plan = solve(tearsim.load_sheet("meadow"), DECK["duel"], length=length, effort=0)
    assert plan.total > 0
    assert plan.length <= length


def test_there_is_a_plan_even_with_no_time():
    page, heard = small_sheet(5), []
    plan = tearsim.solve(page, CYCLOPS, seconds=0, progress=lambda *report: heard.append(report))
    assert 0 < plan.total <= plan.bound
    assert heard[-1] == (1, f"best found: {plan.total} points")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"length": -1}, "length must be"),
        ({"clearance": float("nan")}, "clearance must be"),
        ({"neck": "3"}, "neck must be"),
        ({"seed": 1.5}, "seed must be"),
        ({"seconds": 1}, "seconds or effort, not both"),
        ({"hand": "shaky", "clearance": 2}, "clearance or hand, not both"),
        ({"start": "mine.json"}, "expected a list of tears"),
        ({"progress": True}, "progress must be"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(tearsim.InputError, match=message):
        solve(sheet(SLIMES), "slime", **options)
