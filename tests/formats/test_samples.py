"""Files saved by a release open, whole, in every later one. Never edit a sample: add one for each new version."""

import json
from pathlib import Path

import jsonschema
import pytest

import tearsim
from support.schemas import MODELS, schema, schema_file
from tearsim.formats import builtin

SAMPLES = Path(__file__).parent.parent / "samples"
VERSIONS = [(name, version + 1) for name, model in MODELS.items() for version in range(model.VERSION)]


def read(path):
    return json.loads(path.read_text("utf-8"))


def upgraded(data):
    """A document, and those inside it, with the newest version's number."""
    model = MODELS[data["format"].removeprefix("tearsim-")]
    return data | {"version": model.VERSION} | {key: upgraded(data[key]) for key in ("sheet", "deck") if key in data}


@pytest.mark.parametrize(("name", "version"), VERSIONS)
def test_a_sample_opens_and_saves_again_with_nothing_lost(name, version, tmp_path):
    loaded = getattr(tearsim, f"load_{name}")(SAMPLES / f"{name}-v{version}.json")
    getattr(tearsim, f"save_{name}")(loaded, tmp_path / "again.json")
    assert read(tmp_path / "again.json") == upgraded(read(SAMPLES / f"{name}-v{version}.json"))


@pytest.mark.parametrize("name", ["sheet-v2", "sheet-v3"])
def test_a_sample_svg_opens_whole(name):
    assert tearsim.load_sheet(SAMPLES / f"{name}.svg") == tearsim.load_sheet(SAMPLES / f"{name}.json")


@pytest.mark.parametrize("tears", ["tears-v1.json", "tears.csv"])
def test_the_samples_score_as_they_did(tears):
    sheet, deck = tearsim.load_sheet(SAMPLES / "sheet-v1.json"), tearsim.load_deck(SAMPLES / "deck-v1.json")
    result = tearsim.score(sheet, tearsim.load_tears(SAMPLES / tears), deck.values())
    assert [(piece.card, piece.points) for piece in result.pieces] == [(None, 0), ("slime", 2), ("one-eye", 4)]


def test_the_sample_record_replays_as_it_did():
    standings = tearsim.replay(SAMPLES / "game-v1.json")
    assert [[played.score for played in player.rounds] for player in standings.players] == [[7, 4, 0], [0, 4, 0]]


@pytest.mark.parametrize("name", MODELS)
def test_the_shipped_schema_is_the_readers(name):
    assert read(schema_file(name)) == schema(name), "run `make schemas`"
    jsonschema.Draft202012Validator.check_schema(schema(name))


@pytest.mark.parametrize(
    ("name", "path"),
    [
        *((name, SAMPLES / f"{name}-v{version}.json") for name, version in VERSIONS),
        ("deck", builtin.DECK_FILE),
        *(("sheet", builtin.sheet_file(name)) for name in builtin.SHEET_NAMES),
        *(("tears", builtin.example_tears_file(name)) for name in builtin.SHEET_NAMES),
    ],
    ids=lambda value: Path(value).name,
)
def test_the_schemas_take_good_files_and_refuse_unknown_keys(name, path):
    validator = jsonschema.Draft202012Validator(read(schema_file(name)))
    validator.validate(read(path))
    assert not validator.is_valid(read(path) | {"colour": "red"})


def test_the_tears_schema_takes_a_bare_list():
    assert jsonschema.Draft202012Validator(read(schema_file("tears"))).is_valid([[[0, 1], [2, 3]]])
