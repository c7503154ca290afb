"""Whatever changes are drawn, a draft keeps what tuning promises. No game is needed to show that."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
import shapely

import tearsim
from support import plain
from tearsim.design.balance.model import ScoreModel
from tearsim.design.balance.piles import Piles
from tearsim.design.balance.prices import Prices
from tearsim.design.tune.constraints import Spacing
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


def margin(sheet, side):
    shapes = [shape for shape, icon in zip(sheet.silhouettes, sheet.icons, strict=True) if icon.side == side]
    return shapely.distance(shapes, sheet.paper.shape.exterior).min()


@pytest.mark.parametrize("make", [lambda: tearsim.load_sheet("den"), polygons_on_an_l])
def test_any_run_of_changes_keeps_gaps_margins_locks_counts_and_the_rules_of_points(make, tmp_path):
    sheet, deck = make(), tearsim.load_deck()
    locks, piles = ["skeleton", *plain.ids(sheet.icons[::5])], Piles(sheet, deck)
    model = ScoreModel(sheet, piles, 600)
    moves = Moves(
        sheet, model, Prices(piles, locks), Spacing(sheet, deck, locks, None, TITLE), np.random.default_rng(1)
    )
    state = moves.placer.state(Variant.unchanged(sheet, piles))
    forecast, least = model.forecast(state.layout, state.draft.points), [np.inf, np.inf]
    for _ in range(500):
        state = moves.propose(state, forecast) or state
        faces = (state.layout.front, state.layout.back)
        least = np.minimum(least, [face.to_rim.min() for face in faces])

    assert np.allclose(state.layout.gaps, moves.placer.state(state.draft).layout.gaps)
    tearsim.save_sheet(state.draft.sheet(sheet), tmp_path / "s.json")
    new, cards = tearsim.load_sheet(tmp_path / "s.json"), state.draft.deck(deck, piles)
    assert len(set(new.icons) - set(sheet.icons)) > len(sheet.icons) / 3 and cards != deck
    assert not tearsim.check(new, deck=cards).errors
    assert set(sheet.icons[::5]) <= set(new.icons) and cards["skeleton"] == deck["skeleton"]
    assert (len(new.front), len(new.back)) == (len(sheet.front), len(sheet.back))
    assert narrowest(new.front) >= narrowest(sheet.front) and narrowest(new.back) >= min(narrowest(sheet.back), 10)
    for side, on_the_way in zip(("front", "back"), least, strict=True):
        assert min(margin(new, side), on_the_way) >= min(margin(sheet, side), 8) - 0.01
    assert not any(shapely.box(*TITLE).intersects(icon.silhouette) for icon in set(new.front) - set(sheet.front))
    assert new.supply.keys() == sheet.supply.keys()
    for old, card in zip(deck.cards, cards.cards, strict=True):
        assert card.suits(new) == old.suits(sheet)
        assert [replace(quest, points=0) for quest in card.quests] == [replace(quest, points=0) for quest in old.quests]
        assert all(1 <= quest.points <= 10 for quest in card.quests)
        assert all(a.points / a.size <= b.points / b.size for a, b in pairwise(card.quests))
        if card.type == "boss" and card.suits(new):
            rivals = [quest for monster in cards.suited("monster", new) for quest in monster.quests]
            assert all(card.quests[0].points > one.points for one in rivals if one.size == card.quests[0].size)


def test_a_sheet_for_children_gets_no_curse_behind_an_icon():
    sheet = tearsim.generate("kids", seed=1)
    piles, random = Piles(sheet, sheet.deck), np.random.default_rng(0)
    model = ScoreModel(sheet, piles, 600)
    moves = Moves(sheet, model, Prices(piles), Spacing(sheet, sheet.deck, [], None), random)
    state = moves.placer.state(Variant.unchanged(sheet, piles))
    forecast = model.forecast(state.layout, piles.points)
    for changed in filter(None, (moves.propose(state, forecast) for _ in range(300))):
        new = changed.draft.sheet(sheet)
        (curse,) = (new.mirror(icon.silhouette) for icon in new.back if icon.kind.category == "curse")
        assert not any(curse.buffer(-2).intersects(icon.silhouette) for icon in new.front)


def modelled_pieces(sheet, **quest):
    card = replace(plain.card({"front": {"cyclops": 1}, "points": 5} | quest), type="boss")
    model = ScoreModel(sheet, Piles(sheet, tearsim.Deck((card,))), 600)
    return model.forecast(model.finder.layout(sheet), [5]).tally.pieces.mean(axis=1).sum(axis=2)


def test_a_quest_that_needs_a_back_icon_is_modelled_dead_without_one_and_for_the_novice():
    backs = [], [plain.behind("coin", 10, 10)], [plain.behind("curse", 10, 10)]
    found = [modelled_pieces(plain.sheet(plain.row("cyclops"), back), whole_curses=1).sum(axis=1) for back in backs]
    assert np.array(found).tolist() == [[0, 0], [0, 0], [1, 0]]


def test_a_modelled_icon_is_torn_out_only_once():
    assert modelled_pieces(plain.sheet(plain.row("cyclops", "cyclops"))).tolist() == [[2, 0, 0]] * 2
