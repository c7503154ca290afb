"""A test for each rule, and properties of random play."""

import copy
import itertools
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from support.pentaquest import table
from tearsim.addons import pentaquest
from tearsim.addons.pentaquest import Card, Claim, GiveUp, Player, Reroll, Spend, load_deck, new_game
from tearsim.addons.pentaquest.cards import HANDS, Power, roll
from tearsim.errors import InputError, RuleError

DECK = load_deck()


@pytest.mark.parametrize(
    ("need", "met", "unmet"),
    [
        ("22", "12224", "12345"),
        ("AAA", "55551", "55112"),
        ("AABB", "33666", "44441"),
        ("66AA", "66661", "66612"),
        ("6 a, a", "66612", "66123"),
        ("ABCDE", "12346", "12344"),
    ],
)
def test_requirements(need, met, unmet):
    card = Card("Imp", need, "plus")
    assert card.is_met(tuple(map(int, met)))
    assert not card.is_met(tuple(map(int, unmet)))


@given(st.text("1256ABC", min_size=1, max_size=5))
@settings(max_examples=25)
def test_requirements_agree_with_trying_every_face_for_every_letter(need):
    letters = sorted(set(filter(str.isalpha, need)))
    ways = [
        Counter(map(int, need.translate(str.maketrans("".join(letters), "".join(faces)))))
        for faces in itertools.permutations("123456", len(letters))
    ]
    card = Card("Imp", need, "plus")
    for hand in HANDS:
        have = Counter(hand)
        assert card.is_met(hand) == any(way <= have for way in ways)


@pytest.mark.parametrize("need", ["", "AAAAAA", "7", "0A", "A-A", "ß", "٣", 22, None])
def test_what_is_no_requirement(need):
    with pytest.raises(InputError, match="requirement"):
        Card("Imp", need, "plus")


def test_a_game_starts_with_five_cards_face_up_and_five_dice_rolled():
    game = new_game(DECK, seed=1)
    assert (len(game.zone), len(game.deck), len(game.dice), game.player.army) == (5, 37, 5, ())
    assert game == new_game(DECK, seed=1)
    assert game.zone != new_game(DECK, seed=2).zone


def test_the_dice_and_the_shuffle_are_fair():
    faces = Counter(face for number in range(3000) for face in roll((), 0, number))
    first = Counter(new_game(DECK[:6], seed=seed).zone[0] for seed in range(600))
    for counts in (faces, first):
        assert len(counts) == 6
        assert stats.chisquare(list(counts.values())).pvalue > 0.01


@pytest.mark.parametrize("count", [0, 9])
def test_one_to_eight_play(count):
    with pytest.raises(RuleError, match="1 to 8 players"):
        new_game(DECK, players=[f"Seat {n}" for n in range(count)])


def test_the_free_reroll_keeps_the_other_dice():
    after = table("12666").apply(Reroll((1, 2)))
    assert after.dice[2:] == (6, 6, 6)
    assert not after.free_reroll


@pytest.mark.parametrize(
    ("move", "dice"),
    [
        (Spend("plus", (3,)), (1, 3, 4, 4, 6)),
        (Spend("minus", (3,)), (1, 2, 3, 4, 6)),
        (Spend("either", (3,), to=4), (1, 3, 4, 4, 6)),
        (Spend("either", (3,), to=2), (1, 2, 3, 4, 6)),
        (Spend("either", (6,)), (1, 3, 3, 4, 5)),
        (Spend("FLIP", [1]), (3, 3, 4, 6, 6)),
    ],
)
def test_a_power_sets_one_die_and_its_card_is_discarded(move, dice):
    after = table("13346", army=Power).apply(move)
    assert after.dice == dice
    assert [card.name for card in after.discards] == [move.card.lower()]
    assert len(after.player.army) == 4


def test_the_reroll_power_rolls_any_dice_afresh_each_time():
    game = table("12345", army=["reroll"] * 4, free_reroll=False)
    seen = set()
    for card in game.player.army:
        game = game.apply(Spend(card.name, game.dice))
        seen.add(game.dice)
    assert (len(seen), game.player.army, game.turn) == (4, (), 5)


def test_spending_gives_up_the_free_reroll():
    with pytest.raises(RuleError, match="before any card is spent"):
        table("12345", army=["plus"]).apply(Spend("plus", (1,))).apply(Reroll((2,)))


def test_a_claim_takes_one_chosen_card_ends_the_turn_and_refills_the_zone():
    after = table("11223", zone=["11", "22", "AA", "3", "6"], deck=["55", "44"], others=1).apply(Claim("22"))
    assert [card.name for card in after.players[0].army] == ["22"]
    assert [card.name for card in after.zone] == ["11", "AA", "3", "6", "55"]
    assert (after.player.name, after.free_reroll, len(after.deck)) == ("Blue", True, 1)


def test_the_zone_shrinks_once_the_deck_is_empty():
    after = table("11223", zone=["11", "22"]).apply(Claim("11"))
    assert (len(after.zone), after.outcome) == (1, None)


def test_a_solo_turn_with_no_claim_loses_even_when_a_card_is_met():
    outcome = table("11223", zone=["11"], army=["plus"]).apply(GiveUp()).outcome
    assert (outcome.winners, outcome.scores) == ((), (0,))


def test_clearing_the_cards_wins_and_scores_the_army_that_is_left():
    outcome = table("12345", zone=["22"], army=["plus", "flip"]).apply(Spend("plus", (1,))).apply(Claim("22")).outcome
    assert (outcome.winners, outcome.scores) == (("Red",), (2,))


def test_a_miss_costs_the_army_card_of_the_players_choice_and_turns_go_round():
    game = table("12345", army=["plus", "flip"], others=2).apply(GiveUp(discard="flip"))
    assert [card.name for card in game.players[0].army] == ["plus"]
    for name in ("Blue", "Green"):
        assert game.player.name == name
        game = game.apply(GiveUp())
    assert (game.player.name, game.outcome) == ("Red", None)


@pytest.mark.parametrize(("army", "winners"), [([], ("Blue",)), (["plus"], ("Red", "Blue")), (["plus"] * 2, ("Red",))])
def test_the_largest_army_wins_and_ties_are_shared(army, winners):
    game = table("12345", zone=["A"], army=["flip", *army], others=1)
    assert game.apply(GiveUp(discard="flip")).apply(Claim("A")).outcome.winners == winners


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        (Reroll((1,)), "one free reroll"),
        (Spend("plus", (6,)), "stays within 1 to 6"),
        (Spend("minus", (1,)), "stays within 1 to 6"),
        (Spend("either", (6,), to=1), "turns a 6 into a 5"),
        (Spend("either", (3,)), "into a 2 or a 4"),
        (Spend("flip", (3, 3)), "exactly one die"),
        (Spend("flip", (2,)), "only dice on the table"),
        (Spend("reroll", (1, 1)), "only dice on the table"),
        (Spend("reroll", ()), "at least one die"),
        (Spend("reroll", (1,), to=6), "to chance"),
        (Spend("AAAAA", (1,)), "your own army"),
        (Claim("AAAAA"), "must meet the card's requirement"),
        (Claim("A"), "only a face-up card"),
        (GiveUp(), "must discard"),
        (GiveUp(discard="A"), "your own army"),
    ],
)
def test_an_illegal_move_names_the_rule_and_changes_nothing(move, rule):
    game = table("13346", army=Power, deck=["A"], others=1, free_reroll=False)
    before = copy.deepcopy(game)
    with pytest.raises(RuleError, match=rule):
        game.apply(move)
    assert game == before
    assert move not in game.legal_moves()


def test_no_discard_saves_a_solo_game_and_no_move_follows_the_end():
    game = table("12345", army=["plus"])
    with pytest.raises(RuleError, match="loses the game"):
        game.apply(GiveUp(discard="plus"))
    over = game.apply(GiveUp())
    assert over.legal_moves() == []
    for move in (lambda: over.apply(GiveUp()), lambda: pentaquest.choose_move(over)):
        with pytest.raises(RuleError, match="game is over"):
            move()


@pytest.mark.parametrize(
    "call",
    [
        lambda: new_game("deck.json"),
        lambda: new_game([]),
        lambda: new_game([DECK[0]] * 2),
        lambda: new_game(DECK, players="Red"),
        lambda: new_game(DECK, players=["Red", " red"]),
        lambda: new_game(DECK, players=[Player("Red", bot="clever")]),
        lambda: new_game(DECK, players=[Player("Red", army=DECK[:1])]),
        lambda: new_game(DECK, seed=-1),
        lambda: new_game(DECK, seed=True),
        lambda: new_game(DECK).apply("claim"),
        lambda: new_game(DECK).apply(Reroll(3)),
        lambda: new_game(DECK).apply(Claim(None)),
        lambda: DECK[0].is_met([1, 1]),
        lambda: pentaquest.choose_move(None),
        lambda: pentaquest.save_game(None, "game.json"),
        lambda: pentaquest.load_deck(3),
        lambda: pentaquest.simulate(DECK, games=0),
        lambda: pentaquest.simulate(DECK, players=[Player("Red")]),
        lambda: pentaquest.simulate(DECK, progress=True),
    ],
)
def test_bad_values_from_python_are_input_errors(call):
    with pytest.raises(InputError):
        call()


def random_play(game, random, moves):
    """Each position of a game played at random. Claims are favoured, or few games would get far."""
    for _ in range(moves):
        if legal := game.legal_moves():
            kind = Claim if isinstance(legal[0], Claim) and random.random() < 0.8 else type(random.choice(legal))
            move = random.choice([move for move in legal if isinstance(move, kind)])
            game = game.apply(move)
            yield move, game


games = st.builds(
    lambda cards, seats, seed: new_game(DECK[:cards], players=list("ABCDEFGH"[:seats]), seed=seed),
    st.integers(1, 42),
    st.integers(1, 8),
    st.integers(0, 2**128 - 1),
)


def all_cards(game):
    return Counter([*game.deck, *game.zone, *game.discards, *(card for each in game.players for card in each.army)])


@given(games, st.randoms(use_true_random=True))
def test_no_card_is_ever_made_or_lost(game, random):
    for _, after in random_play(game, random, 200):
        assert all_cards(after) == all_cards(game)
        assert len(after.zone) == min(5, len(after.zone) + len(after.deck))
        assert after.dice in HANDS


@given(games, st.randoms(use_true_random=True))
@settings(max_examples=20)
def test_a_game_saved_and_resumed_after_every_move_equals_an_unbroken_one(tmp_path, game, random):
    for move, unbroken in random_play(game, random, 40):
        pentaquest.save_game(game.apply(move), tmp_path / "game.json")
        game = pentaquest.load_game(tmp_path / "game.json")
        assert game == unbroken
