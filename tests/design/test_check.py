import itertools

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import tearsim
from tearsim.design import findings

WIDTH = 100
DUEL = {"front": {"sword": 1, "slime": 1}}


def box(kind, x, y, width=10, height=10):
    return {"kind": kind, "polygon": [[x, y], [x + width, y], [x + width, y + height], [x, y + height]]}


def behind(kind, x, y, width=6, height=6):
    """A back icon, placed in front coordinates."""
    return box(kind, WIDTH - x - width, y, width, height)


def deck_of(*quests, card_type="monster"):
    cards = [{"id": f"card-{n}", "type": card_type, "quests": [{"points": 5} | q]} for n, q in enumerate(quests)]
    return tearsim.load_deck({"cards": cards})


def sheet_of(front, back=(), **more):
    return tearsim.load_sheet({"size": [WIDTH, 100], "front": front, "back": list(back)} | more)


def named(found, code=None):
    return [(each.code, *each.icons) for each in found if code in (None, each.code)]


def warnings(front, back=(), quests=(DUEL,), **options):
    return tearsim.check(sheet_of(front, back), deck=deck_of(*quests), **options).warnings


PAIR = [box("sword", 10, 10), box("slime", 30, 10)]


def test_all_defects_are_found_at_once_on_both_faces():
    front = [*PAIR, box("sword", 15, 15), box("slime", 41, 10), box("axe", 95, 50), box("axe", 200, 50)]
    back = [behind("coin", 60, 60), behind("curse", 63, 63), behind("coin", 50, -1)]
    found = tearsim.check(sheet_of(front, back), deck=deck_of(DUEL))
    assert named(found.errors) == [
        ("overlap", "sword-1", "sword-2"),
        ("overlap", "coin-1", "curse-1"),
        *(("off-sheet", name) for name in ("axe-1", "axe-2", "coin-2")),
    ]
    assert named(found.warnings) == [("narrow-gap", "slime-1", "slime-2"), ("unused-kind", "axe-1", "axe-2")]
    assert "axe-1, on the front, crosses the edge of the sheet." in str(found)
    assert "axe-2, on the front, lies outside the sheet." in str(found)
    assert "slime-1 and slime-2 are 1 mm apart; a tear needs 2 mm." in str(found)


def test_touching_is_no_error_and_neither_is_lying_back_to_back():
    sheet = sheet_of([box("sword", 0, 0), box("slime", 10, 0)], [behind("coin", 2, 2)])
    found = tearsim.check(sheet, deck=deck_of(DUEL))
    assert (named(found.errors), named(found.warnings)) == ([], [("narrow-gap", "sword-1", "slime-1")])


def test_an_icon_inside_another_overlaps_it():
    assert named(tearsim.check(sheet_of([box("sword", 9, 9, 30, 30), box("axe", 20, 20)])).errors) == [
        ("overlap", "sword-1", "axe-1")
    ]


def test_the_back_is_mirrored_before_it_is_held_against_the_outline():
    outline = [[0, 0], [WIDTH, 0], [0, 100]]
    sheet = tearsim.load_sheet({"outline": outline, "front": [], "back": [box("coin", 2, 60), box("coin", 85, 60)]})
    assert named(tearsim.check(sheet).errors) == [("off-sheet", "coin-1")]


@pytest.mark.parametrize(("clearance", "narrow"), [(0, False), (5, False), (5.01, True)])
def test_a_gap_of_twice_the_clearance_is_wide_enough(clearance, narrow):
    assert bool(warnings(PAIR, clearance=clearance)) == narrow


@given(st.lists(st.tuples(*[st.integers(0, 30)] * 2, *[st.integers(1, 12)] * 2), max_size=8))
def test_overlaps_and_gaps_agree_with_trying_every_pair(boxes):
    sheet = sheet_of([box("sword", *each) for each in boxes])
    found = tearsim.check(sheet, deck=deck_of(DUEL))
    overlaps, gaps = [], []
    for a, b in itertools.combinations(sheet.front, 2):
        if shapely.intersection(a.silhouette, b.silhouette).area:
            overlaps.append(("overlap", a.id, b.id))
        elif a.silhouette.distance(b.silhouette) < 2:
            gaps.append(("narrow-gap", a.id, b.id))
    assert (named(found.errors), named(found.warnings, "narrow-gap")) == (overlaps, gaps)


@pytest.mark.parametrize(
    ("quest", "back", "cause"),
    [
        ({"front": {"sword": 3}}, [], "the front needs 2 swords more"),
        ({"front": {"any-monster": 2}, "same": ["monster"]}, [], "the front needs 1 monster more"),
        ({"front": {"any-monster": 2}, "different": ["monster"]}, [], None),
        (DUEL | {"blank_back": True}, [behind("curse", 12, 12)], "needs a blank back"),
        (DUEL | {"blank_back": True}, [behind("curse", 19.9, 12)], None),
        (DUEL | {"whole_curses": 2}, [behind("curse", 12, 12)], "the back needs 1 curse more"),
        (DUEL | {"whole_curses": 1}, [behind("curse", 52, 12)], "curses lie behind icons that it can't take"),
        (DUEL | {"whole_curses": 1}, [behind("curse", 43.9, 12)], None),
        (DUEL | {"corner": True}, [], None),
    ],
)
def test_a_quest_is_unsupplied_only_if_no_piece_could_complete_it(quest, back, cause):
    found = [w.message for w in warnings([*PAIR, box("bird", 50, 10)], back, [quest]) if w.code == "unsupplied-quest"]
    assert [cause in message for message in found] == ([True] if cause else [])


def test_a_corner_quest_needs_a_sheet_with_corners():
    found = tearsim.check(sheet_of(PAIR, corners=[]), deck=deck_of(DUEL | {"corner": True}))
    assert "the sheet has no corner" in str(found)


@pytest.mark.parametrize(
    ("bosses", "unsupplied"), [(["cyclops", "dragon"], 0), (["cyclops", "dargon"], 1), (["dragon"], 1)]
)
def test_another_sheets_boss_is_no_defect_while_this_sheet_has_one(bosses, unsupplied):
    deck = deck_of(*({"front": {boss: 1}} for boss in bosses), card_type="boss")
    found = tearsim.check(sheet_of([box("cyclops", 10, 10)]), deck=deck)
    assert len(named(found.warnings, "unsupplied-quest")) == unsupplied


@pytest.mark.parametrize(
    ("coin", "expected"),
    [
        ((18, 12, 14), []),  # behind both icons of the quest
        ((70, 70, 6), []),  # behind nothing
        ((38, 12, 14), [("blocked-treasure", "slime-1", "slime-2", "coin-1")]),
        ((38, 12, 11), [("narrow-gap", "slime-1", "slime-2", "coin-1")]),
    ],
)
def test_treasure_is_blocked_only_by_icons_that_no_quest_takes_together(coin, expected):
    assert named(warnings([*PAIR, box("slime", 50, 10)], [behind("coin", *coin)])) == expected


def test_treasure_that_the_scorer_can_pay_for_is_never_called_blocked():
    sheet = sheet_of([*PAIR, box("slime", 50, 10)], [behind("coin", 38, 12, 12.15)])
    deck = deck_of(DUEL)
    assert tearsim.score(sheet, [[(50.075, 0), (50.075, 100)]], deck.cards).total == 6
    assert named(tearsim.check(sheet, deck=deck).warnings, "blocked-treasure") == []


def test_one_warning_names_all_treasure_when_no_quest_allows_any():
    back = [behind("coin", 60, 60), behind("chest", 80, 80)]
    assert named(warnings(PAIR, back, [DUEL | {"blank_back": True}])) == [("blocked-treasure", "coin-1", "chest-1")]


def test_a_wild_uses_every_kind_of_its_category():
    assert named(warnings(PAIR, quests=[{"front": {"any-weapon": 1}}])) == [("unused-kind", "slime-1")]


def test_a_huge_pile_names_every_icon_and_invents_no_gap():
    found = tearsim.check(sheet_of([box("sword", 10 + n / 1000, 10) for n in range(400)]), deck=deck_of(DUEL))
    assert len(found.errors) == findings.LISTED + 1
    assert found.errors[-1].message.startswith("At least")
    assert len({name for error in found.errors for name in error.icons}) == 400
    assert named(found.warnings, "narrow-gap") == []
    assert len(str(found).splitlines()) < 110


def test_a_check_that_would_take_too_long_is_refused():
    sliver = [*([step, step] for step in range(990)), [989.6, 989], [0.6, 0]]
    slivers = [{"kind": "sword", "polygon": [[x + n, y] for x, y in sliver]} for n in range(400)]
    with pytest.raises(tearsim.LimitError, match="vertices compared in one check"):
        tearsim.check(sheet_of(slivers, size=[1400, 1000]))


@pytest.mark.parametrize("asked", [{"sheet": "meadow"}, {"deck": "deck.json"}, {"clearance": -1}], ids=str)
def test_a_bad_argument_is_refused(asked):
    with pytest.raises(tearsim.InputError, match=next(iter(asked))):
        tearsim.check(**{"sheet": sheet_of(PAIR)} | asked)


def test_the_picture_numbers_each_finding_on_its_icons_and_in_the_list():
    front = [*PAIR, box("sword", 15, 15) | {"id": "$x^$"}, box("slime", 900, 50)]
    figure = tearsim.plot(tearsim.check(sheet_of(front), deck=deck_of(DUEL)))
    texts = [text.get_text() for text in figure.axes[0].texts]
    assert "Error: sword-1 and $x^$ overlap on the front." in texts
    assert (texts.count("1"), texts.count("2")) == (3, 2)


def test_a_quest_is_ruled_out_by_what_its_back_needs_or_by_its_largest_area():
    def causes(back=(), **rules):
        found = warnings(PAIR, back, [DUEL | rules])
        return [each.message.partition(": ")[2] for each in found if each.code == "unsupplied-quest"]

    coin = [behind("coin", 12, 12)]
    assert causes(coin, max_area=300) == []
    assert causes(max_area=150) == ["its icons alone cover 192 mm², and the piece may have 150."]
    rules = {"back": {"coin": 2, "any-treasure": 1}}
    found = warnings(PAIR, coin, [DUEL | rules])
    assert found[0].message.endswith("the back needs 1 coin and 1 treasure more.")
    found = warnings([*PAIR, box("axe", 60, 60)], [behind("coin", 62, 62)], [DUEL | {"back": {"coin": 1}}])
    assert named(found, "unsupplied-quest") == [("unsupplied-quest", "coin-1")]


def test_a_quest_is_ruled_out_by_a_size_or_an_outline_that_no_piece_can_have():
    def causes(front=PAIR, **rules):
        found = warnings(front, (), [DUEL | rules])
        return [each.message.partition(": ")[2] for each in found if each.code == "unsupplied-quest"]

    assert causes(min_area=10_000, min_length=141) == causes(inland=True) == []
    crowded = [*PAIR, box("sword", 50, 50, 40, 40), box("sword", 5, 50, 40, 40)]
    assert causes(crowded, min_area=8_300) == []
    assert causes(crowded, min_area=8_400) == ["the other icons leave it 8,320 mm², and it must have 8,400."]
    assert causes(min_length=142) == ["the sheet is 141 mm long from end to end, and the piece must be 142."]
    over_the_edge = [box("sword", -2, 10), box("slime", 30, 10)]
    assert causes(over_the_edge, inland=True) == ["it must keep off the sheet's edge, and its icons lie on that."]
