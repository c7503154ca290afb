"""Rules S1 to S9, and the sentence that each verdict gives."""

import pytest

from support.plain import across, behind, card, down, icon, row, score, sheet

CYCLOPS = row("sword", "sword", "cyclops")


def strip(front, back=(), *cards, tears=(), **settings):
    """The piece above y = 20."""
    result = score(sheet(front, back), [across(20), *tears], *(cards or ["tough-cyclops"]), **settings)
    return next(piece for piece in result.pieces if piece.geometry.bounds[:2] == (0, 0))


def verdict(piece):
    return piece.points, piece.reason, piece.message


def test_s1_the_front_carries_the_recipe_whole_and_nothing_else():
    assert verdict(strip(CYCLOPS)) == (6, None, "Tough Cyclops: 6 points.")
    assert verdict(strip([*CYCLOPS, icon("bird", 80, 20)])) == (0, "partial-icon", "Spoiled: a bird is torn.")
    start = "For Tough Cyclops (2 swords + 1 cyclops) it "
    assert verdict(strip(CYCLOPS[1:])) == (0, "no-quest", start + "still needs 1 sword.")
    assert verdict(strip([*CYCLOPS, icon("bird", 80, 10)])) == (0, "no-quest", start + "has 1 bird too many.")


@pytest.mark.parametrize(
    ("rule", "kinds", "points"),
    [
        ({}, ["sword", "axe", "bow"], 3),
        ({}, ["sword", "sword", "sword"], 3),
        ({}, ["axe", "axe", "bow"], 0),
        ({"same": ["weapon"]}, ["axe", "sword", "axe"], 3),
        ({"same": ["weapon"]}, ["sword", "sword", "axe"], 0),
        ({"different": ["weapon"]}, ["sword", "sword", "axe"], 3),
        ({"different": ["weapon"]}, ["sword", "axe", "axe"], 0),
    ],
)
def test_s2_named_icons_go_first_and_same_and_different_bind_only_the_wilds(rule, kinds, points):
    assert strip(row(*kinds), [], card({"front": {"any-weapon": 2, "sword": 1}, "points": 3, **rule})).points == points


def test_s3_whole_treasure_adds_its_value_and_partial_treasure_nothing():
    piece = strip(CYCLOPS, [behind("chest", 10, 10), behind("coin", 50, 20)])
    assert verdict(piece) == (8, None, "Tough Cyclops: 6 + chest 2 = 8. Nothing for a torn coin.")


def test_s4_each_curse_costs_two_whole_or_partial():
    piece = strip(CYCLOPS, [behind("chest", 10, 10), behind("curse", 30, 10), behind("curse", 50, 22)])
    assert verdict(piece) == (4, None, "Tough Cyclops: 6 + chest 2 - curse 2 - curse 2 = 4.")


@pytest.mark.parametrize("curses", [3, 4])
def test_s5_a_piece_left_with_nothing_does_not_complete_the_quest(curses):
    piece = strip(CYCLOPS, [behind("curse", 10 + 10 * n, 10) for n in range(curses)])
    assert (piece.points, piece.reason, piece.card, piece.quest) == (0, "cursed", None, None)


def test_s6_the_back_of_a_failed_piece_is_ignored():
    assert score(sheet(row("bird"), [behind("chest", 9, 9), behind("curse", 9, 60)]), [across(20)], "duel").total == 0


def test_s7_many_pieces_may_complete_one_quest():
    page = sheet([*CYCLOPS, *row("sword", "sword", "cyclops", y=60)])
    assert score(page, [across(20)], "tough-cyclops").total == 12


def test_s8_a_piece_scores_once_for_the_quest_worth_most_after_its_back():
    plain = card({"front": {"dragon": 1}, "points": 3})
    assert strip(row("dragon"), [], plain, "greedy-dragon").card == "test"
    piece = strip(row("dragon"), [behind("chest", 50, 10)], plain, "greedy-dragon")
    assert (piece.card, piece.message) == ("greedy-dragon", "Greedy Dragon: 2 + chest 2×2 = 6.")


def test_s8_a_tie_goes_to_the_first_card_and_its_first_quest():
    quests = {"front": {"bird": 2}, "points": 9}, {"front": {"any-boss": 1}, "points": 2}
    mine = card(*quests, {"front": {"dragon": 1}, "points": 2})
    assert strip(row("dragon"), [], "greedy-dragon", mine).card == "greedy-dragon"
    piece = strip(row("dragon"), [], mine, "greedy-dragon")
    assert (piece.card, piece.quest) == ("test", 1)


@pytest.mark.parametrize(("width", "reason"), [(2.9, "flimsy"), (3, None), (3.1, None)])
def test_s9_a_slit_counts_as_an_edge_of_a_neck(width, reason):
    assert strip(CYCLOPS, tears=[[[15, 20], [15, width]]], neck=3).reason == reason


def test_s9_treasure_on_a_thread_earns_nothing_but_a_curse_there_still_costs():
    back, slit = [behind("chest", 80, 10), behind("curse", 90, 10)], [[60, 20], [60, 2]]
    assert strip(CYCLOPS, back, tears=[slit]).points == 6
    message = "Tough Cyclops: 6 - curse 2 = 4. Nothing for a chest hanging by a thread."
    assert verdict(strip(CYCLOPS, back, tears=[slit], neck=3)) == (4, None, message)


def test_s9_a_corner_on_a_thread_does_not_count():
    tears = [down(60), [[20, 20], [20, 2]]]
    assert strip([icon("dragon", 40, 10)], [], "lonely-phantom", tears=tears).points == 7
    assert strip([icon("dragon", 40, 10)], [], "lonely-phantom", tears=tears, neck=3).reason == "condition"


def test_a_failed_condition_is_named():
    blank = strip(row("dragon"), [behind("coin", 50, 21)], "lonely-phantom")
    assert blank.message == "Fits Lonely Phantom, but its back must be blank and shows a coin."
    cursed = strip(row("dragon"), [behind("curse", 50, 21)], "cursed-dragon")
    assert cursed.message == "Fits Cursed Dragon, but it needs 1 whole curse on its back."


def test_a_piece_that_one_quest_curses_and_another_refuses_is_cursed():
    piece = strip(row("dragon"), [behind("curse", 50, 10)], "lonely-phantom", "greedy-dragon")
    assert verdict(piece) == (0, "cursed", "Fits Greedy Dragon, but nothing is left: 2 - curse 2 = 0.")
