import functools
import itertools
import json
import random
from collections import Counter
from fractions import Fraction

import pytest
from scipy import stats

from tearsim.addons.pentaquest import Card, odds
from tearsim.errors import InputError


@pytest.mark.parametrize(
    ("need", "rerolls", "chance"),
    [("AAAAA", 1, "221/17496"), ("AAAAA", 2, "347897/7558272"), ("AAABB", 2, "5485535/15116544")],
)
def test_the_published_figures(cli, need, rerolls, chance):
    assert json.loads(cli("pentaquest", "odds", need, "--rerolls", rerolls, "--json").stdout) == {"probability": chance}


@pytest.mark.parametrize("rerolls", [0, 1, 100])
def test_one_face_has_a_closed_form(rerolls):
    assert odds("6", rerolls=rerolls).probability == 1 - Fraction(5, 6) ** (5 * (rerolls + 1))


@pytest.mark.parametrize(
    ("zone", "rerolls"), [(["66AA"], 1), (["1166"], 2), (["135"], 1), (["55AAA"], 3), (["111", "3456", "AAABB"], 1)]
)
def test_the_odds_agree_with_rolling_dice_and_keeping_as_advised(zone, rerolls):
    source, trials = random.Random(1), 6000
    cards = [Card(need, need, "plus") for need in zone]
    advice = functools.cache(lambda dice, left: odds(zone, rerolls=left, dice=dice).keep)

    def rolled(kept):
        return tuple(sorted([*kept, *source.choices(range(1, 7), k=5 - len(kept))]))

    hits = 0
    for _ in range(trials):
        dice = rolled(())
        for left in range(rerolls, 0, -1):
            dice = rolled(advice(dice, left))
        hits += any(card.is_met(dice) for card in cards)
    assert stats.binomtest(hits, trials, float(odds(zone, rerolls=rerolls).probability)).pvalue > 0.005


def plain_search(cards):
    """The best chance by trying every move, with none of the code under test."""
    steps = {"plus": lambda f: [f + 1], "minus": lambda f: [f - 1], "either": lambda f: [f - 1, f + 1]}
    steps["flip"] = lambda f: [7 - f]
    throws = [Counter(tuple(sorted(t)) for t in itertools.product(range(1, 7), repeat=n)) for n in range(6)]

    @functools.cache
    def mean(kept, free, army):
        thrown = throws[5 - len(kept)]
        return Fraction(sum(n * best(tuple(sorted(kept + t)), free, army) for t, n in thrown.items()), thrown.total())

    @functools.cache
    def best(dice, free, army):
        if any(card.is_met(dice) for card in cards):
            return 1
        keeps = {kept for size in range(5) for kept in itertools.combinations(dice, size)}
        found = [0, *(mean(kept, 0, army) for kept in keeps if free)]
        for n, power in enumerate(army):
            left = army[:n] + army[n + 1 :]
            if power == "reroll":
                found += [mean(kept, 0, left) for kept in keeps]
                continue
            for die, face in enumerate(dice):
                hands = [(*dice[:die], to, *dice[die + 1 :]) for to in steps[power](face) if 1 <= to <= 6]
                found += [best(tuple(sorted(hand)), 0, left) for hand in hands]
        return max(found)

    return mean


@pytest.mark.parametrize(
    ("zone", "army"),
    [(["1166", "AAAA"], ()), (["AAAAA"], ("either", "reroll")), (["6666", "11AAA"], ("plus", "minus", "flip"))],
)
def test_the_odds_equal_a_plain_search(zone, army):
    search = plain_search([Card(need, need, "plus") for need in zone])
    assert odds(zone, army=army).probability == search((), 1, army)


@pytest.mark.parametrize(
    ("need", "dice", "keep", "chance"),
    [("66AA", "12256", [2, 2, 6], "11/36"), ("AA", "11234", [1, 1, 2, 3, 4], "1/1"), ("66666", "12345", [], "1/7776")],
)
def test_which_dice_to_keep(need, dice, keep, chance):
    assert odds(need, dice=dice).to_dict() == {"probability": chance, "keep": keep}


def test_with_no_reroll_there_is_nothing_to_keep():
    assert odds("66", dice="12346", rerolls=0).to_dict() == {"probability": "0/1"}
    assert odds("66", dice="12346", rerolls=0, army=["flip"]).to_dict() == {"probability": "1/1"}


@pytest.mark.parametrize(
    "options",
    [{"rerolls": -1}, {"rerolls": 101}, {"rerolls": 1.5}, {"dice": "1234"}, {"dice": [0] * 5}, {"army": ["plus"] * 16}],
)
def test_bad_options(options):
    with pytest.raises(InputError):
        odds("AA", **options)
