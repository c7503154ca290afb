import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import shapely

import tearsim
from support.by_hand import Hand
from tearsim.design.generate.fresh import fresh_sheet
from tearsim.design.generate.remedies import FitError
from tearsim.draw.scenery import title_box

SPACE = Path(__file__).parents[2] / "examples" / "space"
ELL = [(0, 0), (70, 0), (70, 80), (140, 80), (140, 150), (0, 150)]
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{}</svg>'


def census(icons):
    return Counter(icon.kind.name for icon in icons)


def least_gap(icons):
    shapes = shapely.convex_hull([icon.silhouette for icon in icons])
    return shapely.distance(shapes[:, None], shapes)[np.triu_indices(len(shapes), 1)].min()


def space_kinds():
    roles = {"weapon": "laser wrench", "monster": "alien robot comet", "boss": "mothership"}
    roles |= {"treasure": "crystal", "curse": "black-hole"}
    return [tearsim.load_kind(name, role, SPACE / f"{name}.svg") for role in roles for name in roles[role].split()]


@pytest.mark.parametrize("first", range(0, 60, 20))
@pytest.mark.parametrize("preset", ["meadow", "den"])
def test_many_seeds_of_each_preset_pass_the_check(preset, first):
    for seed in range(first, first + 20):
        sheet = tearsim.generate(preset, seed=seed)
        assert (len(sheet.front), len(sheet.back)) == (70, 30)
        assert tearsim.check(sheet).to_dict() == {"errors": [], "warnings": []}, seed


def test_a_seed_gives_the_same_bytes_whatever_the_hash_seed(tmp_path):
    tearsim.save_sheet(tearsim.generate("den", seed=7), tmp_path / "here.json")
    for salt in ("1", "2"):
        command = [sys.executable, "-m", "tearsim", "generate", "--preset=den", "--seed=7", "--out=there.json"]
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": salt}, check=True)
        assert (tmp_path / "there.json").read_bytes() == (tmp_path / "here.json").read_bytes()


def test_another_seed_gives_another_layout():
    assert tearsim.generate(seed=1, size="a6").front != tearsim.generate(seed=2, size="a6").front


def test_counts_and_sizes_go_by_kind_or_category_and_the_gap_holds_on_both_faces():
    counts = {" Sword ": 3, "weapon": 6, "monster": 8, "bird": 0, "dragon": 1, "cyclops": 0, "coin": 9}
    sheet = tearsim.generate(size=(130, 150), counts=counts, sizes={"weapon": 20, "axe": 10}, scale=0.9, gap=9)
    found = census(sheet.icons)
    assert [found[name] for name in ("sword", "axe", "bird", "dragon", "cyclops", "coin")] == [3, 1, 0, 1, 0, 9]
    assert sum(icon.kind.category == "monster" for icon in sheet.front) == 8
    assert {icon.size for icon in sheet.front if icon.kind.category == "weapon"} == {18, 9}
    assert sheet.size == (130, 150)
    assert min(least_gap(sheet.front), least_gap(sheet.back)) >= 9


def test_counts_grow_with_the_paper():
    assert len(tearsim.generate(size="A4").front) == pytest.approx(140, abs=5)


def test_counts_follow_the_size_of_icons_and_the_gap_on_both_faces():
    large, small = tearsim.generate(size="a4", scale=1.8, gap=14), tearsim.generate(size="a6", scale=0.7, gap=4)
    assert 30 < len(large.front) < 45
    assert least_gap(large.front) >= 14
    assert len(small.front) > 1.6 * len(tearsim.generate(size="a6").front)
    for sheet in (large, small):
        assert len(sheet.back) / len(sheet.front) == pytest.approx(30 / 70, abs=0.06)


def test_a_front_of_few_icons_gets_a_back_of_few():
    sheet = tearsim.generate(size="a4", counts={"weapon": 14, "monster": 18, "boss": 3})
    assert len(sheet.back) == pytest.approx(15, abs=1)


@pytest.mark.parametrize("seed", range(5))
def test_a_sheet_for_children_has_few_large_icons_far_apart_and_easy_cards(seed):
    sheet = tearsim.generate("kids", seed=seed)
    quests = [quest for card in sheet.deck.cards for quest in card.quests]
    assert 24 <= len(sheet.front) <= 40
    assert min(icon.size for icon in sheet.front) > 22
    assert least_gap(sheet.front) >= 14
    assert max(quest.difficulty for quest in quests) <= 3
    assert str(tearsim.check(sheet, clearance=2.5)) == "No errors and no warnings."


def test_a_gap_that_is_given_holds_for_children_too():
    assert least_gap(tearsim.generate("kids", size="a6", gap=6.0).front) < 14


@pytest.mark.parametrize("seed", range(3))
def test_quests_that_need_icons_on_the_back_or_a_small_piece_get_a_place(seed):
    quests = [
        {"front": {"cyclops": 1}, "back": {"chest": 1, "coin": 1}, "points": 5},
        {"front": {"dragon": 1, "bow": 1}, "back": {"any-curse": 1}, "points": 5},
        {"front": {"slime": 2, "axe": 1}, "max_area": 1300, "points": 5},
    ]
    deck = tearsim.load_deck({"cards": [{"id": f"c{n}", "type": "boss", "quests": [q]} for n, q in enumerate(quests)]})
    sheet = tearsim.generate(seed=seed, size="a6", deck=deck)
    for card in deck.cards:
        assert tearsim.solve(sheet, [card], clearance=1, effort=0.3).total > 0, card.id


def test_a_small_sheet_still_has_what_wilds_and_backs_need():
    quest = {"front": {"any-monster": 5}, "same": ["monster"], "back": {"chest": 3}, "points": 9}
    deck = tearsim.load_deck({"cards": [{"id": "many", "type": "boss", "quests": [quest]}]})
    sheet = tearsim.generate(size=(90, 100), deck=deck)
    assert deck["many"].suits(sheet)
    assert census(sheet.back)["chest"] == 3


def test_a_plain_sheet_has_room_for_its_title():
    sheet = tearsim.generate("den", seed=2)
    left, top, right, bottom = title_box(sheet, "front").bounds
    assert ((left + right) / 2, top, bottom) == pytest.approx((74, 0, 12))


@pytest.mark.parametrize("name", ["meadow", "den", "kids"])
def test_a_fresh_sheet_has_the_same_icons_and_cards_in_new_places(name):
    old = tearsim.generate(name) if name == "kids" else tearsim.load_sheet(name)
    new = fresh_sheet(old, 5)
    assert new == fresh_sheet(old, 5) != fresh_sheet(old, 6)
    assert (census(new.icons), new.outline, new.name, new.deck) == (census(old.icons), old.outline, old.name, old.deck)
    assert least_gap(new.front) >= (14 if name == "kids" else 6)
    assert str(tearsim.check(new)) == "No errors and no warnings."


def test_a_fresh_sheet_is_the_same_on_every_machine():
    """A daily sheet is shared by its seed alone. These change only with the generator."""
    icons = fresh_sheet(tearsim.load_sheet("meadow"), 20261225).icons
    assert [(icon.id, icon.at, icon.rotate) for icon in icons[::33]] == [
        ("slime-1", (12.1, 10.8), -9),
        ("bow-4", (12.0, 101.9), -3),
        ("skeleton-9", (69.1, 197.0), -12),
        ("coin-16", (69.1, 197.7), 4),
    ]


def test_a_fresh_sheet_moves_icons_that_are_polygons():
    front = [{"kind": "sword", "polygon": [[x, 5], [x + 9, 5], [x, 17]]} for x in (5, 25, 45)]
    old = tearsim.load_sheet({"outline": ELL, "front": front})
    new = fresh_sheet(old, 1)
    assert [icon.silhouette.area for icon in new.front] == pytest.approx([54] * 3)
    assert [icon.id for icon in new.front] == ["sword-1", "sword-2", "sword-3"]
    assert new.front != old.front
    assert not tearsim.check(new).errors


@pytest.mark.parametrize("outline", [ELL, np.array(ELL), shapely.Polygon(ELL)], ids=["list", "array", "polygon"])
def test_icons_stay_inside_an_outline_that_is_not_symmetric(outline):
    sheet = tearsim.generate(outline=outline)
    assert sheet.paper.shape.equals(shapely.Polygon(ELL))
    assert sheet.back
    assert not tearsim.check(sheet).errors


def test_an_outline_comes_with_its_corners_from_a_sheet_in_either_format(tmp_path):
    source = tearsim.load_sheet({"outline": ELL, "corners": [[70, 0]], "front": []})
    for name in ("ell.json", "ell.svg"):
        tearsim.save_sheet(source, tmp_path / name)
        sheet = tearsim.generate(outline=tmp_path / name)
        assert (sheet.outline, sheet.corners) == (source.outline, ((70, 0),))


def test_an_svg_drawing_is_scaled_to_the_page(tmp_path):
    (tmp_path / "oval.svg").write_text(SVG.format('<ellipse cx="50" cy="50" rx="30" ry="45"/>'))
    sheet = tearsim.generate(outline=tmp_path / "oval.svg", size=(120, 300))
    assert sheet.size == pytest.approx((120, 180), abs=0.2)
    assert not tearsim.check(sheet).errors
    (tmp_path / "dots.svg").write_text(SVG.format('<circle cx="20" cy="20" r="9"/><circle cx="70" cy="70" r="9"/>'))
    with pytest.raises(tearsim.InputError, match=r"dots.svg: an outline must be in one piece; this drawing has 2"):
        tearsim.generate(outline=tmp_path / "dots.svg")


def test_a_theme_replaces_the_built_in_kinds_and_its_quests_can_be_torn(tmp_path):
    kinds, deck = space_kinds(), tearsim.load_deck(SPACE / "deck.json")
    tearsim.save_sheet(tearsim.generate(kinds=kinds, deck=deck), tmp_path / "space.json")
    sheet = tearsim.load_sheet(tmp_path / "space.json")
    assert set(census(sheet.icons)) == {kind.name for kind in kinds}
    assert str(tearsim.check(sheet, deck=deck)) == "No errors and no warnings."
    hand = Hand(sheet)
    assert all(hand.complete(quest) for card in deck.cards for quest in card.quests)


def test_an_own_kind_joins_the_built_in_ones_unless_they_are_turned_off():
    laser = tearsim.load_kind("laser", "weapon", SPACE / "laser.svg")
    assert {"laser", "sword", "coin"} <= set(census(tearsim.generate(size="a6", kinds=[laser]).icons))
    assert set(census(tearsim.generate(size="a6", kinds=[laser], built_in=False).icons)) == {"laser"}


def test_bulky_art_gets_lower_counts_rather_than_a_refusal(tmp_path):
    (tmp_path / "box.svg").write_text(SVG.format('<rect width="100" height="100"/>'))
    kinds = [tearsim.load_kind(role + "-box", role, tmp_path / "box.svg") for role in ("weapon", "monster", "boss")]
    assert 50 < len(tearsim.generate(kinds=kinds, built_in=False).front) < 70


@pytest.mark.parametrize(
    ("asked", "first_change"),
    [
        ({"counts": {"sword": 60}}, "counts"),
        ({"counts": {"monster": 90, "bird": 30}}, "counts"),
        ({"gap": 10, "counts": {"monster": 24}}, "counts"),
        ({"sizes": {"boss": 300}}, "sizes"),
        ({"size": (10, 10)}, "size"),
    ],
    ids=str,
)
def test_every_remedy_for_a_request_that_does_not_fit_does_fit(asked, first_change):
    asked = {"size": "a6"} | asked
    with pytest.raises(FitError, match=r"has no room for \d+ front icons") as caught:
        tearsim.generate(**asked)
    assert first_change in caught.value.remedies[0].options
    for remedy in caught.value.remedies:
        assert str(remedy) in str(caught.value)
        assert tearsim.generate(**asked | remedy.options).front


def test_a_crowded_back_is_named_and_only_the_count_that_was_asked_for_is_cut():
    with pytest.raises(FitError, match="back icons") as caught:
        tearsim.generate(size="a6", counts={"coin": 900})
    assert list(caught.value.remedies[0].options["counts"]) == ["coin"]


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"preset": "medow"}, "did you mean 'meadow'"),
        ({"seed": -1}, "seed must be a whole number"),
        ({"seed": 1.5}, "seed must be a whole number"),
        ({"size": "a55"}, "no page 'a55'"),
        ({"size": (0, 100)}, "size"),
        ({"size": (float("nan"), 100)}, "size"),
        ({"size": (99_000, 99_000)}, "limit of 5,000 icons"),
        ({"size": "a4", "outline": ELL}, "not both"),
        ({"outline": [(0, 0), (99, 99), (99, 0), (0, 99)]}, "outline: the ring crosses"),
        ({"outline": shapely.box(0, 0, 99, 99) - shapely.box(9, 9, 19, 19)}, "holes"),
        ({"outline": "nowhere.svg"}, "no such file"),
        ({"counts": {"swrod": 3}}, "did you mean 'sword'"),
        ({"counts": ["sword"]}, "must map kinds to numbers"),
        ({"counts": {"sword": True}}, "count of sword"),
        ({"counts": {"sword": 10**400}}, "limit of 5,000 icons"),
        ({"counts": {"weapon": 10**400}}, "limit of 5,000 icons"),
        ({"counts": {"weapon": 2, "sword": 3}}, "weapon is 2, but its kinds add up to 3"),
        ({"counts": {"weapon": 0, "monster": 0, "boss": 0}}, "front would be empty"),
        ({"sizes": {"coin": 0}}, "'coin' is too thin to score at 0 mm"),
        ({"scale": float("inf")}, "scale must be a number"),
        ({"gap": -1}, "gap must be a number"),
        ({"kinds": ["laser"]}, "kinds from load_kind"),
        ({"kinds": [tearsim.load_kind("laser", "weapon")]}, "'laser' has no art"),
        ({"deck": "deck.json"}, "deck"),
        ({"scenery": "see"}, "did you mean 'sea'"),
        ({"name": 3}, "name must be text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_is_refused_with_its_cause(asked, words):
    with pytest.raises(tearsim.InputError, match=words):
        tearsim.generate(**asked)


def sheet_for_quest(seed, **rules):
    """With its one dragon, and its swords."""
    quest = {"front": {"dragon": 1, "sword": 1}, "points": 5} | rules
    deck = tearsim.load_deck({"cards": [{"id": "big", "type": "boss", "quests": [quest]}]})
    sheet = tearsim.generate(seed=seed, deck=deck, counts={"dragon": 1})
    assert not tearsim.check(sheet).errors
    [dragon] = (icon for icon in sheet.front if icon.kind.name == "dragon")
    return sheet, dragon, [icon for icon in sheet.front if icon.kind.name == "sword"]


def own_paper(sheet, icons):
    """The open paper that has all of these icons and no other, as a list of one or none."""
    others = shapely.union_all([icon.silhouette.convex_hull for icon in sheet.front if icon not in icons])
    roomy = (sheet.paper.shape - others.buffer(1)).buffer(-5).buffer(5)  # without the gaps between icons
    return [part for part in shapely.get_parts(roomy) if all(part.contains(shapely.Point(icon.at)) for icon in icons)]


@pytest.mark.parametrize("seed", range(4))
def test_a_quest_for_a_large_piece_gets_a_clearing(seed):
    sheet, dragon, swords = sheet_for_quest(seed, min_area=3000)
    assert max(part.area for sword in swords for part in own_paper(sheet, [dragon, sword])) > 2700


@pytest.mark.parametrize("seed", range(4))
def test_a_quest_for_a_long_piece_gets_a_clear_run_between_its_icons(seed):
    sheet, dragon, swords = sheet_for_quest(seed, min_length=100)
    joined = [sword for sword in swords if own_paper(sheet, [dragon, sword])]
    assert max(np.hypot(*np.subtract(dragon.at, sword.at)) for sword in joined) > 65


@pytest.mark.parametrize("seed", range(4))
def test_an_inland_quests_icons_lie_away_from_the_edge(seed):
    sheet, dragon, _ = sheet_for_quest(seed, inland=True)
    assert sheet.paper.shape.exterior.distance(shapely.Point(dragon.at)) > 20
