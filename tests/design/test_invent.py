"""Invented decks."""

import warnings
from dataclasses import replace
from math import comb

import pytest

import tearsim
from support.catalogues import MADE_UP, english_in, write_made_up_language
from tearsim.design.create import lay_out_game
from tearsim.design.invent import invent_deck
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.language import using_language

COUNTS = [(1, 1, 1), (2, 2, 2), (3, 4, 1), (7, 5, 4), (2, 7, 3), (4, 24, 6), (30, 60, 1)]


def kind(name, category):
    return replace(built_in_kinds()["slime"], name=name, category=category)


def kinds_of(counts):
    roles = zip(("weapon", "monster", "boss"), counts, strict=True)
    return [kind(f"{role[0]}{n}", role) for role, count in roles for n in range(count)]


def cards(deck, card_type):
    return [card for card in deck.cards if card.type == card_type]


@pytest.mark.parametrize("easy", [False, True])
@pytest.mark.parametrize("counts", COUNTS, ids=str)
def test_every_kind_can_score_in_most_games(counts, easy):
    kinds = kinds_of(counts)
    for seed in range(4):
        deck = invent_deck(kinds, seed=seed, easy=easy)
        bosses, monsters = cards(deck, "boss"), cards(deck, "monster")
        for one in kinds:
            boss, monster = (
                sum(not any(quest.takes({one: 1}) for quest in card.quests) for card in pile)
                for pile in (bosses, monsters)
            )
            idle = boss / len(bosses) * comb(monster, 3) / comb(len(monsters), 3)
            assert idle < 0.5, (seed, one.name)
        named = {name for card in monsters for quest in card.quests for name, _ in quest.front}
        assert {one.name for one in kinds if one.category == "monster"} <= named
        assert max(len(card.quests) for card in deck.cards) <= 4


def test_seeds_vary_the_recipes_and_use_every_geometric_rule():
    decks = [invent_deck(kinds_of((3, 4, 1)), seed=seed) for seed in range(12)]
    assert len({tuple(card.quests for card in deck.cards) for deck in decks}) == len(decks)
    assert decks[0] == invent_deck(kinds_of((3, 4, 1)))
    for card_type in ("boss", "monster", "bonus"):
        keys = {key for deck in decks for card in cards(deck, card_type) for q in card.quests for key in q.to_dict()}
        assert {"min_area", "min_length", "inland"} <= keys
    for deck in decks:
        ladders = {repr(card.quests).replace(card.id, "") for card in cards(deck, "monster")}
        assert len(ladders) == 4


@pytest.mark.parametrize("counts", COUNTS, ids=str)
def test_an_easy_deck_has_nothing_that_must_be_read(counts):
    for card in invent_deck(kinds_of(counts), easy=True).cards:
        assert card.quests and not card.text
        assert all(quest.to_dict().keys() == {"front", "points"} and quest.size <= 3 for quest in card.quests)


def test_a_small_easy_deck_fits_one_page_of_cards():
    assert len(invent_deck(kinds_of((2, 4, 1)), easy=True).cards) == 9


@pytest.mark.parametrize("easy", [False, True])
@pytest.mark.parametrize("counts", [(0, 1, 0), (1, 0, 0), (2, 2, 2), (1, 14, 6)], ids=str)
def test_an_invented_deck_makes_a_whole_game(counts, easy, tmp_path):
    with warnings.catch_warnings(action="ignore"):
        sheet = lay_out_game(kinds_of(counts), preset="kids" if easy else "meadow")
    assert all(card.suits(sheet) for card in sheet.deck.cards)
    assert len({card.quests for card in cards(sheet.deck, "monster")}) >= 3
    tearsim.new_game(sheet, sheet.deck, ["Solo"], bonuses=True)
    assert str(tearsim.check(sheet)) == "No errors and no warnings."
    tearsim.save_deck(sheet.deck, tmp_path / "deck.json")
    assert tearsim.load_deck(tmp_path / "deck.json") == sheet.deck


@pytest.mark.parametrize("counts", [(1, 1, 1), (3, 9, 2)], ids=str)
def test_another_language_changes_names_and_texts_and_nothing_else(counts, tmp_path, monkeypatch):
    for name, value in write_made_up_language(tmp_path).items():
        monkeypatch.setenv(name, value)
    kinds = kinds_of(counts)
    for seed in range(6):
        english = invent_deck(kinds, seed=seed)
        with using_language(MADE_UP):
            other = invent_deck(kinds, seed=seed)
        assert [(card.id, card.quests) for card in other.cards] == [(card.id, card.quests) for card in english.cards]
        words = " ".join(f"{card.name} {card.text}" for card in other.cards)
        assert not english_in(words, but=[one.name.title() for one in kinds])


def test_kinds_whose_names_clash_with_cards_or_built_in_kinds_still_get_their_cards():
    deck = invent_deck(kind(name, "monster") for name in ("most pieces", "sea cow", "sea-cow", "cyclops"))
    assert len(set(deck)) == len(deck.cards)
    assert all("dragon" in dict(card.quests[0].front) for card in cards(deck, "boss"))


def test_cards_read_well_for_names_of_several_words():
    deck = invent_deck([kind("the witch of the west", "boss")], easy=True)
    assert "Witch of the West on Guard" in [card.name for card in deck.cards]
