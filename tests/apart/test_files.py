import json
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest

from support.apart import moments
from tearsim.addons.apart import Claim, Settings, load_campaign, load_settings, new_campaign, save_campaign
from tearsim.addons.apart.saves import CampaignModel
from tearsim.addons.apart.settings import SettingsFile
from tearsim.errors import InputError

SAMPLES = Path(__file__).parent.parent / "samples"
CAMPAIGN, SETTINGS = SAMPLES / "apart-campaign-v1.json", SAMPLES / "apart-settings-v1.json"


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def test_a_version_1_campaign_opens_and_plays_on():
    campaign = load_campaign(CAMPAIGN)
    assert (len(campaign.games), campaign.phase, campaign.player.name, campaign.totals) == (2, "claim", "Red", (23, 25))
    assert campaign.player.hand == ("4D", "5D", "7D", "10D", "KH")
    assert campaign.player.throw.touched == ("7S", "7C", "8C")
    assert campaign.apply(Claim("7S")).totals == (23 + 6 // 2, 25)
    assert list(moments(campaign, "greedy"))[-1].outcome


def test_saving_loses_nothing(tmp_path):
    save_campaign(load_campaign(CAMPAIGN), tmp_path / "again.json")
    assert read(tmp_path / "again.json") == read(CAMPAIGN)


def test_what_luck_has_settled_does_not_hang_on_the_seed(tmp_path):
    (tmp_path / "other.json").write_text(json.dumps(read(CAMPAIGN) | {"seed": 12345, "moves": 0}))
    assert load_campaign(tmp_path / "other.json").players == load_campaign(CAMPAIGN).players


def test_version_1_settings_open():
    assert load_settings(SETTINGS) == Settings(points=(1, 3, 6, 10, 15), each_further=10, scatter=42.5)


def test_settings_left_out_keep_their_house_values(tmp_path):
    (tmp_path / "settings.json").write_text('{"scatter": 5}', encoding="utf-16")
    assert load_settings(tmp_path / "settings.json") == Settings(scatter=5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"point": [2]}', "did you mean 'points'"),
        ('{"points": []}', "points: .*at least 1"),
        ('{"points": [2, -1]}', r"points\[1\]"),
        ('{"scatter": NaN}', "scatter: .*finite"),
        ('{"format": "tearsim-apart-campaign"}', "expected 'tearsim-apart-settings'"),
    ],
)
def test_bad_settings_are_refused(tmp_path, text, cause):
    (tmp_path / "settings.json").write_text(text)
    with pytest.raises(InputError, match=rf"settings\.json: .*{cause}"):
        load_settings(tmp_path / "settings.json")


@pytest.mark.parametrize(
    ("name", "model", "sample"), [("campaign", CampaignModel, CAMPAIGN), ("settings", SettingsFile, SETTINGS)]
)
def test_the_shipped_schemas_describe_the_files(name, model, sample):
    schema = read(files("tearsim.addons.apart") / f"{name}.schema.json")
    jsonschema.validate(read(sample), schema)
    del schema["$schema"]
    assert schema == model.model_json_schema()


def damaged(folder, path, value):
    data = owner = read(CAMPAIGN)
    for key in path[:-1]:
        owner = owner[key]
    owner[path[-1]] = value
    (folder / "damaged.json").write_text(json.dumps(data))
    return folder / "damaged.json"


BLACK = read(CAMPAIGN)["players"][1]


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["version"], 2, "newer"),
        (["phase"], "over", "only with its last turn"),
        (["phase"], "discard", "cards are owed"),
        (["last_turn"], 999, "last_turn"),
        (["games", 0, "scores"], [0, 0], "scoreless game closes"),
        (
            ["games", 0, "scores"],
            [999, 0] if read(CAMPAIGN)["games"][1]["starter"] == "red" else [0, 999],
            "lower total",
        ),
        (["players", 0, "bot"], "carful", "did you mean 'careful'"),
        (["players", 0, "name"], "black", "two players are named"),
        (["players", 0, "hand"], [], "lies in 0"),
        (["players", 0, "hand", 0], "1H", r"players\[0\].hand\[0\]: '1H' is not a card"),
        (["players", 0, "hand", 0], "AS", "owns the red cards"),
        (["players", 0, "throw"], None, "a claim needs a throw"),
        (["players", 0, "throw", "card"], "AS", "thrown no half"),
        (["players", 0, "throw", "touched"], ["AH"], "other player's cards"),
        (["players", 1, "discards"], BLACK["discards"] + BLACK["hand"][:1], "lies in 2"),
        (["players", 1, "tableau", 1, "at"], BLACK["tableau"][0]["at"], "may not overlap"),
        (["players", 1, "torn", 0, "halves", 0, "outline"], [[0, 0], [9, 0], [0, 9]], "do not fit together"),
        (["players", 1, "torn", 0, "halves", 0, "outline"], [[0, 0], [9, 9], [9, 0], [0, 9]], "crosses itself"),
    ],
)
def test_a_damaged_campaign_is_refused_with_its_cause(tmp_path, path, value, cause):
    with pytest.raises(InputError, match=rf"(?s)damaged\.json: .*{cause}"):
        load_campaign(damaged(tmp_path, path, value))


def test_a_failed_save_leaves_the_old_one(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    save_campaign(new_campaign(seed=1), tmp_path / "campaign.json")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        save_campaign(new_campaign(seed=2), tmp_path / "campaign.json")
    assert [load_campaign(path) for path in tmp_path.iterdir()] == [new_campaign(seed=1)]
