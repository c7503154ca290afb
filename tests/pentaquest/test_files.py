import json
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest

from tearsim.addons.pentaquest import Card, Reroll, load_deck, load_game, save_deck, save_game
from tearsim.addons.pentaquest.files import DeckModel, GameModel
from tearsim.errors import InputError, LimitError

SAMPLES = Path(__file__).parents[1] / "samples"
PACKAGE = files("tearsim.addons.pentaquest")
GAME = SAMPLES / "pentaquest-game-v1.json"
CARDS = (
    Card("Mud Imp", "AA", "plus"),
    Card("Café Ghost", "22", "minus"),
    Card("Old Troll", "66AA", "either"),
    Card("Stair Snake", "1234", "reroll"),
    Card("Owl, the Wise", "AABB", "flip"),
    Card("Cave Bear", "6", "plus"),
    Card("Marsh Light", "AAA", "flip"),
    Card("Tin Soldier", "ABC", "minus"),
)


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["pentaquest-deck-v1.json", "pentaquest-deck.csv"])
def test_the_sample_decks_open(name):
    assert load_deck(SAMPLES / name) == CARDS


def test_full_width_letters_read_like_plain_ones():
    def wide(text):
        return "".join(chr(ord(sign) + 0xFEE0) for sign in text)

    assert Card("Old Troll", wide("66aa"), wide("Either")) == CARDS[2]


def test_the_sample_game_opens_and_rolls_the_dice_that_it_always_did(tmp_path):
    game = load_game(GAME)
    assert [(each.name, each.bot, len(each.army)) for each in game.players] == [
        ("Red", None, 1),
        ("Blue", "careful", 1),
    ]
    assert (game.turn, game.dice, game.apply(Reroll(game.dice)).dice) == (3, (3, 3, 5, 5, 6), (4, 4, 5, 5, 5))
    save_game(game, tmp_path / "again.json")
    assert read(tmp_path / "again.json") == read(GAME)


@pytest.mark.parametrize(
    ("name", "model", "documents"),
    [
        ("deck", DeckModel, [PACKAGE / "deck.json", SAMPLES / "pentaquest-deck-v1.json"]),
        ("game", GameModel, [GAME]),
    ],
)
def test_the_schemas_match_the_readers_and_the_files(name, model, documents):
    schema = read(PACKAGE / f"{name}.schema.json")
    assert schema == {"$schema": "https://json-schema.org/draft/2020-12/schema", **model.model_json_schema()}
    for document in documents:
        jsonschema.validate(read(document), schema)


def test_a_saved_deck_loads_the_same(tmp_path):
    save_deck(CARDS, tmp_path / "deck.json")
    assert load_deck(tmp_path / "deck.json") == CARDS
    with pytest.raises(InputError, match=r"end in \.json"):
        save_deck(CARDS, tmp_path / "deck.csv")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_deck_as_a_spreadsheet_saves_it(tmp_path, encoding):
    text = "My deck;;\r\n\r\nPower; NAME ;Requirement;Art\r\n1;Mud Imp;a a;x\r\n;;\r\n-1;Café Ghost;22,00\r\n"
    (tmp_path / "deck.csv").write_bytes((text + "±1;Old Troll;'66aa\r\nRe-roll;Stair Snake;1,234").encode(encoding))
    assert load_deck(tmp_path / "deck.csv") == CARDS[:4]


def test_a_hand_written_deck_needs_no_header_and_no_quotes_round_digits(tmp_path):
    (tmp_path / "deck").write_text('{"cards": [{"name": "Cave Bear", "requirement": 6, "power": " PLUS"}]}')
    assert load_deck(tmp_path / "deck") == CARDS[5:6]


@pytest.mark.parametrize(
    ("name", "text", "causes"),
    [
        (
            "deck.csv",
            "name,requirement,power\nImp,77,flop\nElf,AA,plus\nelf,AA,plus\n,AA,plus\nOwl, Wise,AA,plus",
            ["line 2: '77'", "line 2: unknown power 'flop'; did you mean 'flip'", "line 4: two", "line 5", "line 6"],
        ),
        (
            "deck.json",
            '{"nme": "", "cards": [{"name": "I", "requirement": "AA"}, {"name": "E", "requirement": 7, "power": "+"}]}',
            ["did you mean 'name'", "cards[0]: the key 'power' is missing", "cards[1]: '7'"],
        ),
        ("deck.csv", 'name,requirement,power,text\nImp,AA,plus,"Boo\nElf,AA,plus,\n', ["line 2: a quotation mark"]),
        ("deck.csv", "name,requirement,power\n", ["at least one card"]),
        ("deck.csv", "name,power\nImp,plus", ["missing: requirement"]),
        ("deck.json", '{"cards": []}', ["at least 1"]),
        ("deck.json", "[]", ["expected an object"]),
        ("deck.json", '{"format": "tearsim-deck", "cards": [{}]}', ["expected 'tearsim-pentaquest-deck'"]),
    ],
)
def test_every_defect_of_a_deck_is_named_and_placed(tmp_path, name, text, causes):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=name) as error:
        load_deck(tmp_path / name)
    assert len(error.value.defects) == len(causes)
    for cause, defect in zip(causes, error.value.defects, strict=True):
        assert cause in defect


def test_a_deck_past_the_limit(tmp_path):
    (tmp_path / "deck.csv").write_text("name,requirement,power\n" + "".join(f"{n},AA,plus\n" for n in range(251)))
    with pytest.raises(LimitError, match="250 cards"):
        load_deck(tmp_path / "deck.csv")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data["deck"].pop(), "lies in 0"),
        (lambda data: data["discards"].append(data["zone"][0]), "lies in 2"),
        (lambda data: data["deck"].append("Stranger"), r"deck\[1\]: 'Stranger' is not among"),
        (lambda data: data["deck"].append(data["zone"].pop()), "holds five cards"),
        (lambda data: data["dice"].pop(), "dice"),
        (lambda data: data.update(dice=[1, 2, 3, 4, 7]), r"dice\[4\]"),
        (lambda data: data.update(lost=True), "only a solo game"),
        (lambda data: data.update(turn=1), "can't have been claimed"),
        (lambda data: data.update(rolls=1), "too few"),
        (lambda data: data.update(version=2), "newer"),
        (lambda data: data.pop("seed"), "'seed' is missing"),
        (lambda data: data["players"][1].update(bot="carefull"), "did you mean 'careful'"),
        (lambda data: data["players"][1].update(name="RED"), "two players"),
        (lambda data: data["cards"][0].update(requirement="9"), r"cards\[0\]"),
    ],
)
def test_a_damaged_save_is_refused(tmp_path, damage, cause):
    data = read(GAME)
    damage(data)
    (tmp_path / "game.json").write_text(json.dumps(data))
    with pytest.raises(InputError, match=rf"(?s)game\.json.*{cause}"):
        load_game(tmp_path / "game.json")
