"""Ratings and advice on made-up games, so that each case is certain whatever the bots do."""

from dataclasses import replace

import pytest

import tearsim
from support import plain
from tearsim.design.balance.advice import Action, on_deck, on_sheet, verdict
from tearsim.design.balance.piles import Piles
from tearsim.design.balance.rating import MARKS, RatedSheet
from tearsim.design.balance.sheet_report import SheetReport
from tearsim.design.balance.tasks import Method

SHEET = plain.sheet(plain.row("cyclops", "dragon", "slime", "bird", "bird", "goblin"))
USUAL = {"cyclops": 3, "dragon": 3, "slime": 7, "bird": 7, "goblin": 7, "duel": 3}


def deck(**points):
    ladders = {"cyclops": [5], "dragon": [5], "slime": [4], "bird": [2, 5], "goblin": [4], "duel": [2]} | points
    types = {"cyclops": "boss", "dragon": "boss", "duel": "bonus"}
    cards = [
        {
            "id": name,
            "type": types.get(name, "monster"),
            "quests": [{"front": {name.replace("duel", "slime"): n}, "points": p} for n, p in enumerate(ladder, 1)],
        }
        for name, ladder in ladders.items()
    ]
    return tearsim.load_deck({"cards": cards})


def report(*, cards=None, count=30, novice=0.5, factor=lambda game, round, card: 1, others=9, lost=0, **points):
    """Each card's top quest earns the expert the points given for it in every round, times `factor`."""
    cards, points = cards or deck(), USUAL | points
    piles = Piles(SHEET, cards)

    def part(number, deal, scale):
        pieces = [
            [
                {"card": card, "quest": len(cards[card].quests) - 1, "points": won, "length": 50}
                | {"front": [icon.id for icon in SHEET.front if icon.kind.name == card], "back": []}
                for card in (deal["boss"], deal["monsters"][n], *deal["bonuses"][n : n + 1])
                if (won := scale * points[card] * factor(number, n, card))
            ]
            for n in range(3)
        ]
        totals = [sum(piece["points"] for piece in torn) for torn in pieces]
        return {"points": totals, "paper": [1, 0.5, 0.25], "playable": [True] * 3, "pieces": pieces}

    misprints = [{"offset": 2, "changes": [-lost] * 3, "losses": {"coin-4": 3 * lost}}]
    games = [
        deal
        | {"bots": {"expert": part(n, deal, 1), "novice": part(n, deal, novice)}}
        | {"misprints": misprints, "others": [others] * 2}
        for n in range(count)
        for deal in [piles.deal(0, n)]
    ]
    alone = {n: [{"length": 150}] for n in range(len(piles.quests))}
    return SheetReport(RatedSheet("Test", SHEET, cards, Method(), games, alone))


def advice(**figures):
    return {(one.code, one.card): one for one in on_sheet(report(**figures))}


def test_an_even_game_is_balanced_though_a_fallback_quest_is_unused():
    even = report()
    assert even.rated.measures == {
        "even_bosses": 1,
        "even_monsters": 1,
        "even_rounds": 1,
        "least_boss_share": 0.3,
        "most_boss_share": 0.3,
        "boss_after_round_1": 1,
        "skill": 2,
    }
    assert [quest.status for quest in even.cards[3].quests] == ["dead", "fair"]
    assert verdict([even]) == "This game rates 99 ± 0 of 100 in 30 whole games. It is balanced."
    assert sum(mark.weight for mark in MARKS.values()) == 100


def uneven_luck(game, round, card):
    return 1 + 0.3 * ((game * 7 + round * 4) % 11 / 5 - 1)


def only_in_round_1(game, round, card):
    return (1, 1.2, 1.2)[round] if card not in ("cyclops", "dragon") else (2, 0, 0)[round]


@pytest.mark.parametrize(
    "figures, failed, code",
    [
        ({"goblin": 5}, "even_monsters", ("weak-card", "goblin")),
        ({"slime": 9}, "even_monsters", ("dominant-card", "slime")),
        ({"cyclops": 5}, "even_bosses", ("dominant-card", "cyclops")),
        ({"cyclops": 1.5, "dragon": 2}, "least_boss_share", ("weak-card", "cyclops")),
        ({"cyclops": 8, "dragon": 8}, "most_boss_share", ("dominant-card", "dragon")),
        ({"novice": 0.6}, "skill", ("little-skill", None)),
        ({"factor": lambda game, round, card: (1, 1, 0.7)[round]}, "even_rounds", ("uneven-rounds", None)),
        ({"factor": only_in_round_1, "slime": 8, "bird": 8, "goblin": 8, "cyclops": 3.6, "dragon": 3.6}, None, None),
    ],
)
def test_a_game_that_misses_one_measure_is_not_called_balanced(figures, failed, code):
    found = report(**figures)
    if failed:
        assert found.rated.failed == [failed]
    assert (failed or "boss_after_round_1") in found.rated.failed
    assert not found.rated.balanced and found.rated.rating < 93 and "It is not balanced" in verdict([found])
    assert advice(**figures)[code or ("spent-boss", "cyclops")].level == "fix"


def test_a_narrow_pass_or_too_few_games_are_not_called_balanced():
    narrow = report(novice=0.585, goblin=5.55)
    lucky = report(factor=lambda game, round, card: 1 + 0.45 * (-1) ** (game // 7) * (round == 2), goblin=5.9)
    assert narrow.rated.passes and narrow.rated.error < lucky.rated.error
    for unsure in (lucky, report(count=7)):
        assert unsure.rated.passes and not unsure.rated.balanced and "It may be balanced" in verdict([unsure])


def test_the_error_shrinks_with_more_games():
    few, many = (report(count=n, factor=uneven_luck, goblin=5.7, novice=0.56) for n in (15, 240))
    assert few.rated.error > 2 * many.rated.error > 0


def test_falling_points_are_a_fault_and_a_cheap_boss_a_warning():
    found = advice(cards=deck(bird=[3, 5], dragon=[4]))
    assert (found["falling-points", "bird"].points, found["cheap-boss", "dragon"].points) == ((3, 6), (5,))
    assert found["falling-points", "bird"].action == Action("tune", only="points")
    assert not report(cards=deck(bird=[3, 5])).rated.passes and report(cards=deck(dragon=[4])).rated.balanced


def test_bonus_cards_count_but_leave_the_other_measures_alone():
    for points, code in ((0.3, "weak-card"), (20, "dominant-card")):
        found = report(duel=points)
        assert found.rated.measures == report().rated.measures and found.rated.rating < report().rated.rating
        assert list(advice(duel=points)) == [(code, "duel")]


def test_suggested_points_close_the_gap():
    assert advice(goblin=5)["weak-card", "goblin"].points == (6,)
    assert advice(slime=9)["dominant-card", "slime"].remedy.startswith("Lower its points from 4 to 2;")


def test_a_card_that_no_price_would_save_is_blamed_on_its_recipe():
    found = advice(cards=deck(dragon=[9]), dragon=0)
    assert found["hard-recipe", "dragon"].remedy.startswith("The recipe is the trouble")
    assert ("weak-card", "dragon") in advice(cards=deck(dragon=[6], slime=[9]), dragon=1)
    assert advice(dragon=0)["dead-card", "dragon"].points == (10,)


def test_the_designers_questions():
    assert report(others=8).games["opening"] == {"share": 0.755, "good": 0.8}
    assert set(advice(others=4)) == {("one-opening", None), ("no-late-choice", None)}
    assert (report().games["skill"], report().games["expert_wins"]) == (15, 1)
    early, late = ((3, 1, 1), (3, 1, 0.2))
    kept = report(factor=lambda game, round, card: (early if game % 3 else (1, 1, 1))[round])
    lost = report(factor=lambda game, round, card: (late if game % 3 else (1, 1, 6))[round])
    assert kept.games["comebacks"] < 0.2 and lost.games["comebacks"] > 0.5


def test_a_tight_sheet_and_a_costly_misprint_are_named():
    found = advice(novice=0, lost=3)
    assert "leave 7 mm between them" in found["tight", None].remedy
    assert found["misprint", None].finding == "A back printed 2 mm off costs the expert 28% of its points."
    assert found["misprint", None].icons == ("coin-4",)


def test_a_card_is_blamed_only_if_it_is_out_of_line_on_most_layouts():
    even, skewed = report(), report(slime=9)
    assert on_deck([skewed]) == on_deck([skewed, even]) == []
    (found,) = on_deck([skewed, skewed, even])
    assert found.finding.startswith("Slime is dominant on 2 of 3 layouts")
    assert "lower its points from 4 to" in found.remedy


def test_layouts_within_the_error_are_too_close_to_tell():
    best = report(factor=uneven_luck)
    near, far = (SheetReport(replace(one.rated, name=name)) for name, one in (("B", best), ("C", report(novice=1))))
    assert verdict([best, near, far]).endswith("B is too close to tell from it.")
