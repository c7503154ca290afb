import json
from statistics import NormalDist

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import tearsim
from support import plain, random_tears

# Cutting across at 15 frees a duel with 2 mm to spare; the other duel has plenty of room.
SHEET = plain.sheet([*plain.row("sword", "slime"), *plain.row("axe", "bird", y=90)], [plain.behind("coin", 60, 90)])
TEARS = [plain.across(15), plain.across(70)]
CARDS = [plain.DECK["duel"]]

CROWDED = plain.sheet(
    [plain.icon("sword", x, y, 8) for x in range(5, 100, 20) for y in range(5, 100, 30)] + [plain.icon("axe", 99, 50)],
    [
        plain.behind(kind, x, y, 8)
        for x in range(15, 100, 20)
        for kind, y in (("chest", 15), ("curse", 45), ("coin", 75))
    ],
)
ANYTHING = [
    plain.card(
        *({"front": {"sword": n}, "points": 3 + n} for n in range(1, 17)),
        *({"front": {"sword": n}, "points": 30, "corner": True, "blank_back": True} for n in range(1, 4)),
    )
]


def looped(spread, **rules):
    meant = spread.result
    return tuple(tearsim.score(meant.sheet, tears, meant.cards, **rules).total for tears in spread.attempts())


@settings(max_examples=40)
@given(
    random_tears.tears,
    st.sampled_from([0.01, 0.5, 3]),
    st.sampled_from([{}, {}, {"neck": 3}, {"snap": 0}, {"snap": 4, "tolerance": 1}]),
)
def test_totals_are_those_of_a_loop_over_score(tears, sigma, rules):
    grid = [plain.across(20), plain.down(30), plain.down(70)]
    spread = tearsim.wobble(CROWDED, grid + tears, ANYTHING, sigma=sigma, trials=6, **rules)
    assert spread.totals == looped(spread, **rules)


@pytest.mark.parametrize(
    "sheet, tears",
    [
        (CROWDED, [plain.across(10.5), {"side": "back", "points": plain.down(30)}]),
        (CROWDED, [[[-90_000, 10.5], [90_000, 10.5]]]),
        (plain.sheet(plain.row("sword"), outline=[[-50, -20], [60, -20], [60, 9], [30, 9], [0, 70]]), [plain.down(14)]),
    ],
    ids=["on the back", "far off the paper", "an odd outline"],
)
def test_totals_vary_and_match_the_loop(sheet, tears):
    spread = tearsim.wobble(sheet, tears, ANYTHING, sigma=1, trials=40)
    assert spread.totals == looped(spread)
    assert len(set(spread.totals)) > 1


def test_sigma_0_gives_the_plain_score():
    spread = tearsim.wobble(SHEET, TEARS, CARDS, sigma=0, trials=5)
    assert spread.totals == (3,) * 5
    assert (spread.mean, spread.stdev, spread.chances) == (3, 0, (0, 1, 1))


def test_no_tears_or_no_icons_score_what_they_always_do():
    assert tearsim.wobble(plain.sheet(plain.row("sword", "slime")), [], CARDS, trials=5).totals == (1,) * 5
    assert tearsim.wobble(plain.sheet(), TEARS, CARDS, trials=5).totals == (0,) * 5


def test_a_piece_survives_as_often_as_the_tear_misses_its_icon():
    dot = plain.sheet([plain.icon("sword", 50, 10, 0.4)])
    spread = tearsim.wobble(dot, [plain.across(11.1)], ANYTHING, sigma=1, trials=2000)
    # Straying past the icon frees it on the other piece, so only the width of its core is fatal.
    assert spread.chances[1] == pytest.approx(1 - (NormalDist().cdf(1.2) - NormalDist().cdf(1)), abs=0.015)


def test_only_the_tight_piece_is_at_risk():
    spread = tearsim.wobble(SHEET, TEARS, CARDS, sigma=1.5, trials=200)
    _, roomy, tight = spread.chances
    assert roomy == 1 and 0.5 < tight < 0.95
    assert spread.mean == pytest.approx(2 + tight)


def test_a_seed_repeats_and_more_trials_only_add_to_it():
    few, many, other = (
        tearsim.wobble(SHEET, TEARS, CARDS, sigma=2, trials=n, seed=s).totals for n, s in ((30, 1), (230, 1), (30, 2))
    )
    assert few == many[:30] != other


@pytest.mark.parametrize(
    "options, words",
    [
        ({"sigma": -1}, "sigma must be a number from 0 to 50"),
        ({"sigma": float("nan")}, "sigma must be"),
        ({"trials": 0}, "trials must be a whole number from 1"),
        ({"trials": 10**7}, "limit of 1,000,000 trials"),
        ({"hand": "shakey"}, "did you mean 'shaky'"),
        ({"hand": "shaky", "sigma": 1}, "not both"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(tearsim.InputError, match=words):
        tearsim.wobble(SHEET, TEARS, CARDS, **options)


@pytest.fixture
def command(cli):
    tearsim.save_sheet(SHEET, "s.json")
    tearsim.save_tears(TEARS, "t.json")
    tearsim.save_deck(plain.DECK, "d.json")
    return lambda *flags: cli("wobble", "s.json", "t.json", "--card", "duel", "--deck", "d.json", *flags)


def test_the_command_prints_what_python_gives(command):
    printed = json.loads(command("--sigma", 1.5, "--trials", 40, "--seed", 3, "--json").stdout)
    assert printed == tearsim.wobble(SHEET, TEARS, CARDS, sigma=1.5, trials=40, seed=3).to_dict()
    assert printed["trials"] == len(printed["totals"]) == 40
    assert printed["mean"] == sum(printed["totals"]) / 40
    assert [piece["front"] for piece in printed["pieces"]] == [["axe-1", "bird-1"], ["sword-1", "slime-1"]]


def test_the_command_takes_a_hand_and_draws(command):
    text = command("--hand", "Steady", "--trials", 20, "--plot", "w.png").stdout
    assert "100%   an axe and a bird" in text
    assert "Mean: 3.0 ± 0.0 of the 3 points drawn, in 20 trials at sigma 0.3 mm" in text
    with Image.open("w.png") as picture:
        assert picture.width > 1000


@pytest.mark.parametrize("flags", [("--sigma", "nan"), ("--sigma", 1, "--hand", "shaky"), ("--plot", "no/w.png")])
def test_the_command_refuses_bad_flags_before_it_starts(command, flags):
    done = command(*flags)
    assert done.exit_code == 2 and "Wobbling" not in done.stderr
