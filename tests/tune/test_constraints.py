"""Whatever changes are drawn, a draft keeps what tuning promises. No solving is needed to show that."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import shapely

import tearsim
from support import plain
from tearsim.design.balance.estimate import Estimator
from tearsim.design.balance.solving import deals_on
from tearsim.design.tune.constraints import Prices, Spacing
from tearsim.design.tune.drafts import Variant
from tearsim.design.tune.moves import Moves

TITLE = 15, 0, 21, 30


def polygons_on_an_l():
    kinds = ["cyclops", "sword", "sword", "goblin", "axe", "skeleton", "skeleton"]
    spots = [(x, y) for x in range(10, 100, 16) for y in range(10, 100, 16) if x < 45 or y > 55]
    front = [plain.icon(kinds[n % 7], x, y, 7 + n % 3) for n, (x, y) in enumerate(spots)]
    back = [plain.behind("coin", 10, 10), plain.behind("chest", 34, 50), plain.behind("curse", 70, 80)]
    return plain.sheet(front, back, outline=[[0, 0], [50, 0], [50, 50], [100, 50], [100, 100], [0, 100]])


def narrowest(icons):
    return min(a.silhouette.distance(b.silhouette) for a, b in combinations(icons, 2))


@pytest.mark.parametrize("make", [lambda: tearsim.load_sheet("den"), polygons_on_an_l])
def test_any_run_of_changes_keeps_gaps_locks_counts_and_the_order_of_points(make, tmp_path):
    sheet, deck = make(), tearsim.load_deck()
    locks = ["skeleton", *plain.ids(sheet.icons[::5])]
    estimator = Estimator(sheet, deals_on(sheet, deck), 600)
    prices, spacing = Prices(estimator.cards, locks, None), Spacing(sheet, deck, locks, None, TITLE)
    moves = Moves(sheet, estimator, prices, spacing, np.random.default_rng(1))
    state = moves.placer.state(Variant.unchanged(sheet, estimator.cards))
    estimate = estimator.estimate(state.layout, state.draft.points)
    for _ in range(400):
        if changed := moves.propose(state, estimate):
            if len(changed.draft.front) < len(state.draft.front):
                estimate = estimator.estimate(changed.layout, changed.draft.points)
            state = changed

    tearsim.save_sheet(state.draft.sheet(sheet), tmp_path / "s.json")
    new, cards = tearsim.load_sheet(tmp_path / "s.json"), state.draft.deck(deck, estimator.cards)
    assert len(set(new.icons) - set(sheet.icons)) > len(sheet.icons) / 3 and cards != deck
    assert not tearsim.check(new, deck=cards).errors
    assert set(sheet.icons[::5]) <= set(new.icons) and cards["skeleton"] == deck["skeleton"]
    assert 0.9 * len(sheet.front) <= len(new.front) <= len(sheet.front) and len(new.back) == len(sheet.back)
    assert narrowest(new.front) >= narrowest(sheet.front) and narrowest(new.back) >= min(narrowest(sheet.back), 10)
    assert not any(shapely.box(*TITLE).intersects(icon.silhouette) for icon in set(new.front) - set(sheet.front))
    assert new.supply.keys() == sheet.supply.keys()
    for old, card in zip(deck.cards, cards.cards, strict=True):
        assert card.suits(new) == old.suits(sheet)
        assert [replace(quest, points=0) for quest in card.quests] == [replace(quest, points=0) for quest in old.quests]
        points = [quest.points for quest in card.quests]
        assert points == sorted(set(points)) and all(1 <= value <= 8 for value in points)


@pytest.mark.parametrize(
    "quests, repaired",
    [
        ([({"slime": 1}, 5), ({"slime": 2}, 3)], (5, 6)),
        ([({"slime": 1}, 2), ({"slime": 2}, 10), ({"slime": 3}, 40)], (2, 9, 10)),
        ([({"slime": 1}, 20), ({"slime": 2}, 50)], (20, 50)),
        ([({"slime": 2}, 6), ({"bird": 2}, 3)], (6, 3)),
    ],
)
def test_points_are_brought_into_order_and_into_the_decks_range(quests, repaired):
    card = plain.card(*({"front": front, "points": points} for front, points in quests))
    assert Prices([card], [], None).repaired([points for _, points in quests]) == repaired


def test_a_quest_that_needs_a_back_icon_is_estimated_dead_without_one():
    card = replace(plain.card({"front": {"cyclops": 1}, "points": 5, "whole_curses": 1}), type="boss")
    live = []
    for back in [], [plain.behind("coin", 10, 10)], [plain.behind("curse", 10, 10)]:
        sheet = plain.sheet(plain.row("cyclops"), back)
        estimator = Estimator(sheet, deals_on(sheet, tearsim.Deck((card,))), 600)
        live.append(estimator.estimate(estimator.finder.layout(sheet), [5]).marks["quests"] > 0.5)
    assert live == [False, False, True]


def test_a_condition_makes_a_quest_harder():
    card = plain.card({"front": {"slime": 1}, "points": 2, "max_area": 400}, {"front": {"slime": 1}, "points": 4})
    assert Prices([card], [], None).repaired([2, 4]) == (5, 4)
