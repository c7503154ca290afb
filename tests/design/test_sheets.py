"""What must hold for the built-in sheets, whichever seeds they come from."""

import pytest

import tearsim
from support.by_hand import Hand
from tearsim.design.generate.presets import quests_of
from tearsim.formats.builtin import example_tears_file
from tearsim.solver.solve import solve

DECK = tearsim.load_deck()
BOSSES = {
    "meadow": {"tough-cyclops", "sly-cyclops", "playful-phantom", "lonely-phantom"},
    "den": {"cursed-dragon", "greedy-dragon", "playful-phantom", "lonely-phantom"},
}


def solved(sheet, quest):
    """The solver is slower than `Hand`, but also finds winding pieces."""
    return solve(sheet, [tearsim.Card("only", "bonus", "Only", (quest,))], clearance=1, neck=3, effort=1).total > 0


@pytest.mark.parametrize("seed", [None, 37], ids=["built-in", "generated"])
@pytest.mark.parametrize("name", BOSSES)
def test_a_hand_can_complete_every_suitable_quest(name, seed):
    sheet = tearsim.load_sheet(name) if seed is None else tearsim.generate(name, seed=seed)
    cards = [card for card in DECK.cards if card.type != "boss" or card.id in BOSSES[name]]
    assert {card.id for card in DECK.suited("boss", sheet)} == BOSSES[name]
    hand = Hand(sheet)
    far_apart = [quest for card in cards for quest in card.quests if not hand.complete(quest)]
    assert [quest for quest in far_apart if not solved(sheet, quest)] == []


@pytest.mark.parametrize("name", BOSSES)
def test_a_hand_can_win_nearly_all_the_treasure(name):
    sheet = tearsim.load_sheet(name)
    hand, quests = Hand(sheet), [quest for quest in quests_of(DECK) if quest.suits(sheet) and not quest.blank_back]
    treasure = sorted(set(hand.back) - set(hand.curses))
    assert sum(any(hand.complete(quest, holding=n) for quest in quests) for n in treasure) >= 0.85 * len(treasure)


@pytest.mark.parametrize("name", BOSSES)
def test_it_is_a_full_a5_sheet_without_a_defect(name):
    sheet = tearsim.load_sheet(name)
    assert sheet.size == (148, 210)
    assert (len(sheet.front), len(sheet.back)) == pytest.approx((70, 30), abs=5)
    assert tearsim.check(sheet).to_dict() == {"errors": [], "warnings": []}


@pytest.mark.parametrize(("name", "cards"), [("meadow", ["tough-cyclops", "skeleton"]), ("den", ["cursed-dragon"])])
def test_its_example_tears_score_with_each_card(name, cards):
    tears = tearsim.load_tears(example_tears_file(name))
    result = tearsim.score(tearsim.load_sheet(name), tears, [DECK[card] for card in cards])
    assert {piece["card"] for piece in result.to_dict()["pieces"] if piece["points"]} == set(cards)
