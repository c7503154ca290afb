"""The conditions on a piece's back and shape, the hints that all conditions give, and verdicts in players' words."""

import pickle
import re
from collections import Counter
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
import shapely

import tearsim
from support.plain import DECK, across, behind, card, down, icon, row, score, sheet
from tearsim.paper.paper import Paper
from tearsim.quest.conditions import CONDITIONS, Conditions
from tearsim.quest.grammar import plural


def dragon(**rules):
    return card({"front": {"dragon": 1}, "points": 5, **rules})


def strip(front, back=(), *cards, tears=(), **settings):
    """The piece above y = 20."""
    result = score(sheet(front, back), [across(20), *tears], *cards, **settings)
    return next(piece for piece in result.pieces if piece.geometry.bounds[:2] == (0, 0))


@pytest.mark.parametrize(
    ("needed", "back", "points"),
    [
        ({"coin": 2}, ["coin", "coin", "chest"], 9),
        ({"Coin": 2}, ["coin", "chest"], 0),
        ({"any-treasure": 2}, ["coin", "chest"], 8),
        ({"any-treasure": 1, "chest": 1}, ["chest"], 0),
        ({"any-treasure": 1, "chest": 1}, ["chest", "coin"], 8),
        ({"any-curse": 1}, ["curse"], 3),
        ({"any-curse": 1}, ["coin"], 0),
        ({"ruby": 1}, ["coin"], 0),
    ],
)
def test_back_asks_for_at_least_so_many_icons(needed, back, points):
    piece = strip(row("dragon"), [behind(kind, 30 + 10 * n, 10) for n, kind in enumerate(back)], dragon(back=needed))
    assert (piece.points, piece.reason) == (points, None if points else "condition")


def test_back_counts_neither_a_torn_icon_nor_treasure_on_a_thread():
    two, back = dragon(back={"coin": 2}), [behind("coin", 30, 10), behind("coin", 80, 10)]
    torn = strip(row("dragon"), back, two, tears=[[[80, 0], [80, 10]]])
    assert torn.message == "Fits Test, but it needs 2 whole coins on its back, and is 1 coin short."
    slit = [[60, 20], [60, 2]]
    assert [strip(row("dragon"), back, two, tears=[slit], neck=neck).points for neck in (0, 3)] == [7, 0]


def test_max_area_is_inclusive():
    assert strip(row("dragon"), [], dragon(max_area=2000)).points == 5
    piece = strip(row("dragon"), [], dragon(max_area=1999.5))
    assert piece.reason == "condition"
    assert piece.message == "Fits Test, but it is too large: 2,000 mm², where 1,999.5 is the most."


def test_min_area_is_inclusive():
    assert strip(row("dragon"), [], dragon(min_area=2000)).points == 5
    piece = strip(row("dragon"), [], dragon(min_area=2000.5))
    assert piece.reason == "condition"
    assert piece.message == "Fits Test, but it is too small: 2,000 mm², where 2,000.5 is the least."


def test_min_length_is_the_greatest_span_and_inclusive():
    page, tears = sheet(row("dragon")), [[[0, 30], [40, 30], [40, 0]]]
    assert score(page, tears, dragon(min_length=50)).total == 5
    piece = score(page, tears, dragon(min_length=50.001)).pieces[1]
    assert piece.reason == "condition"
    assert piece.message == "Fits Test, but it is too short: 50 mm, where 50.001 is the least."


def test_a_span_is_the_distance_between_the_two_furthest_vertices():
    random = np.random.default_rng(0)
    for count in [3, 4, 5, 9, 40, 300] * 10:
        points = (random.normal(size=(count, 2)) * random.uniform(5, 50, 2)).round()
        hull = shapely.MultiPoint(points).convex_hull
        assert Paper(hull).span == pytest.approx(np.linalg.norm(points[:, None] - points, axis=2).max())


@pytest.mark.parametrize(
    ("tears", "points"),
    [
        ([[[30, 30], [70, 30], [70, 70], [30, 70], [30, 30]]], 5),
        ([[[0, 50], [50, 0], [100, 50], [50, 100], [0, 50]]], 5),  # it meets the edge at single points
        ([[[0, 49.99], [50, 20], [80, 50], [50, 80], [0, 50.01]]], 0),
        ([[[0, 0], [70, 30], [70, 70], [0, 100]]], 0),
        ([], 0),
    ],
)
def test_inland_allows_only_single_points_of_the_sheets_edge(tears, points):
    assert score(sheet([icon("dragon", 50, 50)]), tears, dragon(inland=True)).total == points


def test_inland_knows_a_slanted_printed_edge_from_a_torn_one_in_later_rounds():
    data = {"outline": [[0, 0], [100.00003, 7], [93, 100], [3, 91]], "front": [icon("dragon", 50, 50)]}
    page, cards = tearsim.load_sheet(data), [dragon(inland=True)]
    kept = tearsim.score(page, [[[30, -5], [31, 105]]], cards).pieces[0]
    assert tearsim.score(kept, [[[70, -5], [71, 105]]], cards).total == 0
    assert tearsim.score(kept, [[[20, 30], [70, 30], [70, 70], [20, 70]]], cards).total == 5


def test_a_sheet_is_pickled_without_what_it_has_cached():
    """Another thread may be adding to the caches."""
    page = replace(sheet(row("dragon")), deck=DECK)
    fresh = len(pickle.dumps(page))
    total = score(page, [across(20)], page.deck["greedy-dragon"]).total
    tearsim.check(page)
    assert len(pickle.dumps(page)) == fresh
    assert score(pickle.loads(pickle.dumps(page)), [across(20)], "greedy-dragon").total == total == 2


def test_wobble_judges_each_shape_afresh():
    page, cards = sheet(row("dragon")), [dragon(max_area=2000)]
    spread = tearsim.wobble(page, [across(20)], cards, trials=30)
    assert set(spread.totals) == {0, 5}
    assert spread.totals == tuple(tearsim.score(page, tears, cards).total for tears in spread.attempts())


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"back": {"any-monster": 1}}, r"back: unknown wild 'any-monster'"),
        ({"back": {"coin": 0}}, r"back.coin: should be greater"),
        ({"back": {"coin": 1}, "blank_back": True}, "can't be blank"),
        ({"max_area": 0}, "max_area: should be greater than 0"),
        ({"min_length": -1}, "min_length: should be greater than 0"),
        ({"min_area": 900, "max_area": 800}, "min_area: the smallest area is above the largest"),
        ({"inland": True, "corner": True}, "inland: a piece can't have a corner"),
        ({"max_area": "9"}, "max_area: should be a valid number"),
    ],
)
def test_a_bad_condition_is_named(rules, cause):
    with pytest.raises(tearsim.InputError, match=cause):
        dragon(**rules)


def test_hints_choose_back_icons_that_meet_every_condition():
    coin, chest, curse = (i.kind for i in sheet(back=[behind(k, 9, 9) for k in ("coin", "chest", "curse")]).back)
    hints = dragon(back={"any-treasure": 1, "chest": 1, "curse": 1}, whole_curses=2).quests[0].hints
    assert sorted(hints.pick([chest, curse, coin, coin, curse, curse])) == [0, 1, 2, 4]
    assert hints.pick([chest, curse, curse]) is None
    assert hints.missing([chest, curse]) == Counter(treasure=1, curse=1)
    blank = DECK["lonely-phantom"].quests[0].hints
    assert (blank.corners, blank.shuns(coin), blank.worth(coin), blank.placing()) == (1, True, 0, ["nothing behind"])


def test_a_quest_is_harder_if_it_asks_for_all_that_another_does_and_more():
    plain, roomy, tight, rich = (
        dragon(**rules).quests[0] for rules in ({}, {"max_area": 900}, {"max_area": 500}, {"treasure_factor": 2})
    )
    quests = [plain, roomy, tight, rich]
    assert [(a, b) for a in quests for b in quests if a.harder_than(b)] == [
        (roomy, plain),
        (tight, plain),
        (tight, roomy),
    ]
    assert plain.difficulty < roomy.difficulty < tight.difficulty


def test_only_one_module_names_a_condition():
    assert [field.name for field in fields(Conditions)] == list(CONDITIONS)
    # "back" and "corner" are everyday words and `min_length` is pydantic's too, so only their use on a quest counts.
    pattern = "|".join(rf"quest\.{key}\b" if "_" not in key else rf"\.{key}\b" for key in CONDITIONS)
    # invent.py writes cards, as a designer does.
    sources = (path for path in Path(tearsim.__file__).parent.rglob("*.py") if path.name != "invent.py")
    assert [path.name for path in sources if re.search(pattern, path.read_text("utf-8"))] == []


def test_a_cards_quests_can_be_read():
    (quest,) = DECK["cursed-dragon"].quests
    assert (quest.front, quest.points, quest.needs) == ((("dragon", 1),), 4, "1 dragon")
    assert quest.rules == ("needs 1 whole curse on the back", "curses cost nothing")
    assert quest.to_dict() == {"front": {"dragon": 1}, "points": 4, "whole_curses": 1, "curse_factor": 0}


@pytest.mark.parametrize(
    ("kinds", "card_id", "fault"),
    [
        (["dragon", "slime", "bird"], "playful-phantom", "the monsters must match."),
        (["slime", "bird"], "playful-phantom", "it still needs 1 boss, and the monsters must match."),
        (["axe", "axe", "bow"], "armoury", "the weapons must all differ."),
    ],
)
def test_wilds_that_break_their_rule_are_told_so(kinds, card_id, fault):
    assert strip(row(*kinds), [], card_id).message.endswith(f") {fault}")


def test_torn_icons_go_by_kind_in_words_and_by_id_in_marks():
    page = sheet([icon("ray gun", 10, 20), icon("ray gun", 30, 20)], kinds={"ray gun": {"category": "weapon"}})
    piece = score(page, [across(20)], "duel").pieces[1]
    assert piece.message == "Spoiled: 2 ray guns are torn."
    assert [(mark["icon"], mark["mark"]) for mark in piece.explanation.to_dict()["marks"]] == [
        ("ray gun-1", "spoiled"),
        ("ray gun-2", "spoiled"),
    ]


def test_plurals_are_those_that_a_player_would_write():
    nouns = "cutlass, cyclops, bones, werewolf, mummy, bag of gold, café, 剣"
    expected = "cutlasses, cyclops, bones, werewolves, mummies, bags of gold, cafés, 剣"
    assert ", ".join(map(plural, nouns.split(", "))) == expected


def test_the_rest_of_the_sheet_is_not_spoiled():
    rest, small = score(sheet([icon("tome", 10, 20), *row("axe", "bow", y=70)]), [across(20)], "slime").pieces
    assert (rest.reason, rest.message) == ("partial-icon", "The rest of the sheet: 2 whole icons and 1 torn.")
    assert small.message == "Spoiled: a tome is torn."
    meant = score(sheet([icon("tome", 10, 20), icon("slime", 10, 70)]), [across(20)], "slime").pieces[0]
    assert meant.explanation.status == "spoiled"


def test_marks_say_what_each_back_icon_adds():
    back = [behind("chest", 30, 10), behind("curse", 40, 10), behind("coin", 50, 20)]
    marks = strip(row("dragon"), back, "greedy-dragon", tears=[down(90)]).explanation.marks
    assert [(mark.role, mark.label) for mark in marks] == [("treasure", "+4"), ("curse", "-2"), ("lost", "+0")]
