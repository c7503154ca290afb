"""The history: its list, personal bests, replays, pictures, and records from elsewhere."""

import io
import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

import tearsim
from support.table import DECK, SHEET, refused, strip

RECORD = Path(__file__).parents[2] / "samples" / "game-v1.json"


def save_solo_game(folder, day, name, *strips):
    game = tearsim.new_game(tearsim.load_sheet(SHEET), tearsim.load_deck(DECK), [name])
    folder.mkdir(exist_ok=True)
    game = game.play(name, list(map(strip, strips))).play(name, []).play(name, [])
    tearsim.save_game(game, folder / f"game-2026-01-{day:02}-2030-abc123.json")


def test_only_the_games_on_view_are_read_at_first_and_none_twice(serve, tmp_path):
    for day in range(1, 13):
        save_solo_game(tmp_path / "games", day, "ann" if day == 1 else "Ann", *range(1, 3 if day == 2 else 2))
    host = serve().host
    page = host.ask("history")
    assert (page["count"], page["unread"], page["games"][0]["date"]) == (12, 2, "2026-01-12T20:30")
    while page["unread"]:
        page = host.ask("history", more=1)
    best = {"name": "Ann", "games": 12, "wins": 0, "total": 12, "round": 12, "piece": 8}
    assert page["bests"] == [best | {"game": "2026-01-02-2030-abc123"}]
    assert len(host.ask("history", first=10)["games"]) == 2

    with (tmp_path / "games" / "history.cache").open("a") as cache:
        cache.write('[]\n{"cut sh')
    cached = (tmp_path / "games" / "history.cache").read_bytes()
    assert serve().host.ask("history") == page
    assert (tmp_path / "games" / "history.cache").read_bytes() == cached


def test_a_damaged_record_is_named_and_a_mended_or_deleted_one_is_noticed(serve, tmp_path):
    host, path = serve().host, tmp_path / "games" / "game-2026-01-01-2030-abc123.json"
    path.write_text("{oops")
    assert f"{path.name}: line 1" in host.ask("history")["games"][0]["error"]
    save_solo_game(path.parent, 1, "Ann", 1)
    assert host.ask("history")["bests"][0]["total"] == 8
    path.unlink()
    assert (host.ask("history")["games"], host.ask("history")["bests"]) == ([], [])


def test_a_first_release_record_appears_and_opens_once_from_elsewhere(serve, tmp_path):
    totals = {player.name: player.total for player in tearsim.replay(RECORD).players}
    here, there = serve().host, serve(folder="elsewhere").host
    shutil.copy(RECORD, tmp_path / "games" / "game-2026-12-25-1900-a1b2c3.json")
    reordered = json.dumps(json.loads(RECORD.read_bytes(), object_pairs_hook=lambda pairs: dict(pairs[::-1])))
    for content in (RECORD.read_bytes(), RECORD.read_text("utf-8").encode("utf-16"), reordered.encode()):
        there.ask("upload/record", content=content, name="../from a friend.json")
        here.ask("upload/record", content=content, name="renamed.json")
    for host in (here, there):
        (game,) = host.ask("history")["games"]
        assert {player["name"]: player["total"] for player in game["players"]} == totals


def test_an_upload_that_is_no_whole_record_is_refused_and_opens_no_other_file(served, tmp_path):
    (tmp_path / "sheet.json").write_text(json.dumps(SHEET))
    record = json.loads(RECORD.read_text("utf-8"))
    with refused("bad-input", "is another file"):
        served.host.ask("upload/record", record | {"sheet": str(tmp_path / "sheet.json")}, name="game.json")
    with refused("bad-input", "sheet.json: "):
        served.host.ask("upload/record", SHEET, name="sheet.json")
    with refused("no-file"):
        served.host.ask("record", id="../sheet")
    assert served.host.ask("history")["count"] == 0


def test_a_replay_has_the_paper_after_each_tear(serve, tmp_path):
    save_solo_game(tmp_path / "games", 1, "Ann", 1, 2)
    host, asked = serve().host, {"id": "2026-01-01-2030-abc123", "name": "Ann", "round": 1}
    assert host.ask("history/replay", id=asked["id"])["tears"] == [[[strip(1), strip(2)], [], []]]
    assert [len(host.ask("history/paper", **asked, tears=n)["pieces"]) for n in (0, 1, 2)] == [1, 2, 3]
    assert host.ask("history/paper", **asked)["total"] == 12


@pytest.mark.parametrize("route", ["picture", "history/paper"])
def test_a_round_under_way_has_no_picture_or_replay(served, route):
    ann, bob = served.with_friend()
    ann.move("start")
    bob.tear("Bob", strip(1))
    with refused("hidden"):
        ann.ask(route, id=ann.table["id"], name="Bob", round=1)


def test_a_scored_round_has_a_picture_and_the_game_only_once_it_is_over(served):
    host = served.host
    host.new_game("Ann")
    host.play_round("Ann", strip(1))
    asked = {"id": host.table["id"], "name": "Ann"}
    with refused("not-now"):
        host.ask("picture", **asked)
    picture = Image.open(io.BytesIO(host.http.get("/api/picture", params=asked | {"round": 1}).content))
    assert (picture.format, picture.width) == ("PNG", 1080)


def test_a_record_copied_under_another_name_counts_once_and_can_be_removed(serve, tmp_path):
    save_solo_game(tmp_path / "games", 1, "Ann", 1)
    shutil.copy(next((tmp_path / "games").glob("game-*")), tmp_path / "games" / "game-my best.json")
    host = serve().host
    assert host.ask("history")["bests"][0]["games"] == 1
    host.ask("history/remove", {"id": "my best"})
    assert [game["id"] for game in host.ask("history")["games"]] == ["2026-01-01-2030-abc123"]


def test_a_replay_has_the_points_for_goals(served):
    host = served.host
    host.new_game("Ann", "Bob", deck=served.goal_deck(), bonuses=True)
    host.play_round("Ann", strip(1))
    host.finish_game()
    ann, _ = host.ask("history/replay", id=host.table["id"])["players"]
    assert (ann["rounds"], ann["goals"]) == ([11, 0, 0], [3, 0, 0])
