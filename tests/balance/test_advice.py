"""Advice on made-up plans, so that each case is certain whatever the solver finds."""

import tearsim
from support import plain
from tearsim.design.balance.advice import on_deck, on_sheet, verdict
from tearsim.design.balance.rating import RatedSheet
from tearsim.design.balance.solving import Method, SolvedSheet, deals_on

SHEET = plain.sheet(plain.row("cyclops", "dragon", "slime", "bird", "bird", "goblin"))
RECIPES = {"cyclops": [5], "dragon": [5], "slime": [4], "bird": [2, 5], "goblin": [4]}
DECK = tearsim.load_deck(
    {
        "cards": [
            {
                "id": kind,
                "type": "boss" if kind in ("cyclops", "dragon") else "monster",
                "quests": [{"front": {kind: n}, "points": points} for n, points in enumerate(ladder, 1)],
            }
            for kind, ladder in RECIPES.items()
        ]
    }
)


def piece(card, points, length=100):
    quest = len(RECIPES[card]) - 1
    return {"card": card, "quest": quest, "points": points, "front": [f"{card}-1"], "back": [], "length": length}


def rated(probes=(), kept=1, misprinted=10, **points):
    """Each card's top quest earns the points given for it, or else 5, in every plan."""

    def play(deal):
        pieces = [piece(card.id, won) for card in deal.cards if (won := points.get(card.id, 5))]
        par = sum(one["points"] for one in pieces)
        return {"par": par, "expected": kept * par, "pieces": pieces, "tears": []}

    plays = {deal: dict.fromkeys(Method().hands, play(deal)) for deal in deals_on(SHEET, DECK)}
    misprints = [{"offset": 0, "mean": 10}, {"offset": 2, "mean": misprinted, "losses": {"coin-4": 1}}]
    return RatedSheet(
        SolvedSheet("Test", SHEET, DECK, Method(), plays, {("bird", 0): [piece("bird", 2)]} | dict(probes), misprints)
    )


def advice(**figures):
    return {(one.code, one.card): one for one in on_sheet(rated(**figures))}


def test_an_even_sheet_needs_no_advice_though_a_fallback_quest_is_unused():
    assert advice() == {}
    assert [quest.status for quest in rated().cards[3].quests] == ["dead", "fair"]


def test_a_dead_card_gets_the_value_that_would_match_its_partners():
    found = advice(dragon=0, probes={("dragon", 0): [piece("dragon", 5, length=150)]})
    assert found["dead-card", "dragon"].remedy.startswith("Raise its points from 5 to 8; or put one dragon icon")


def test_a_card_that_would_need_an_absurd_value_gets_advice_on_the_layout_only():
    found = advice(dragon=0, probes={("dragon", 0): [piece("dragon", 5, length=500)]})
    assert found["dead-card", "dragon"].remedy == "Put one dragon icon near an edge, with treasure behind."


def test_a_dead_partner_makes_no_card_dominant():
    assert [card.share for card in rated(dragon=0).cards] == [0.5, 0, 0.5, 0.5, 0.5]


def test_uneven_deals_name_the_card_that_lags():
    remedy = advice(cyclops=10, dragon=3)["uneven-deals", "dragon"].remedy
    assert remedy.startswith(
        "Deals with Dragon average 8, and those with Cyclops 15. Raise the points of Dragon from 5 to 9"
    )


def test_a_cards_par_is_the_steady_hands_like_the_headline():
    sheet = rated()
    for plays in sheet.solved.plays.values():
        plays["shaky"] = plays["shaky"] | {"par": 1}
    assert {card.par for card in sheet.cards} == {sheet.par()} == {10}


def test_the_verdict_counts_what_there_is_to_consider():
    assert verdict([rated()]).endswith("Its balance needs no fixing.")
    assert verdict([rated(misprinted=7)]).endswith("It has 1 thing to consider.")


def test_a_tight_sheet_and_a_costly_misprint_are_named():
    found = advice(kept=0.5, misprinted=7)
    assert "leave 6 mm between them" in found["tight", None].remedy
    assert found["misprint", None].finding == "A back printed 2 mm off costs 30% of par."
    assert found["misprint", None].icons == ("coin-4",)


def test_a_card_is_blamed_only_if_it_is_out_of_line_on_most_layouts():
    even, skewed = rated(), rated(cyclops=15)
    assert on_deck([skewed]) == on_deck([skewed, even]) == []
    (found,) = on_deck([skewed, skewed, even])
    assert found.finding.startswith("Cyclops is dominant on 2 of 3 layouts")
    assert "lower its points from 5 to" in found.remedy
