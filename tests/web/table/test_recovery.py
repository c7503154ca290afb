"""Nothing is lost."""

import json
import os
import shutil
import signal
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import tearsim
from support.table import Device, eventually, refused, strip
from tearsim.errors import InputWarning
from tearsim.web.rooms import session
from tearsim.web.rooms.files import HomeTable
from tearsim.web.rooms.journal import Journal
from tearsim.web.server import listen

SAMPLE = Path(__file__).parents[2] / "samples" / "journal-v1.jsonl"


@pytest.fixture
def journal(tmp_path):
    """Ann and Bob, 30 seconds into round 2."""
    (tmp_path / "games").mkdir()
    return Path(shutil.copy(SAMPLE, tmp_path / "games" / "table-1.jsonl"))


def test_a_server_killed_in_the_lobby_in_a_round_and_between_games_loses_nothing(play):
    server = play("--url", "https://table.invalid/")
    ann = Device(server.url, server.key)
    bob = Device(f"{server.url}r/{ann.ask('table')['room']['code']}/")

    def restarted():
        server.kill()
        server.wait()
        return play("--url", "https://table.invalid/", port=server.port)

    ann.new_game("Ann", friends=True, rivals=["novice"], minutes=3)
    bob.move("join", "Bob")
    server = restarted()
    # The invitation has ended with its server, but not the seat.
    with refused("no-room"):
        Device(str(bob.http.base_url)).ask("table")
    with refused("moved"):
        bob.ask("table")
    bob = Device(server.url, bob.token)
    assert [(seat["name"], seat["mine"]) for seat in bob.table["seats"]] == [
        ("Ann", False),
        ("Novice", False),
        ("Bob", True),
    ]
    assert ann.ask("table")["setup"]["minutes"] == 3

    ann.move("deal")
    ann.move("start")
    paper, table = bob.tear("Bob", strip(1), id="last"), bob.table
    server = restarted()
    assert bob.seat("Bob")["seconds"] > table["seats"][2]["seconds"] - 5
    assert bob.table["cards"] == table["cards"]
    assert bob.ask("paper", name="Bob", round=1) == paper == bob.tear("Bob", strip(1), id="last")

    ann.finish_game()
    assert bob.table["final"]
    totals, tally = ann.totals, ann.tally
    assert (totals["Bob"], tally["Bob"][2], tally["Novice"][2]) == (8, 8, totals["Novice"])
    server = restarted()
    ann.ask("new-game", {"lobby": True})
    assert (bob.tally, bob.seat("Bob")["mine"], bob.seat("Novice")["bot"]) == (tally, True, "novice")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows can't send Ctrl+C to one process")
def test_ctrl_c_stops_the_server_and_its_bots_quietly(play):
    server = play()
    Device(server.url, server.key).new_game("Ann", rivals=["expert"])
    eventually(psutil.Process(server.pid).children)
    server.send_signal(signal.SIGINT)
    assert (server.communicate(timeout=30)[1], server.returncode) == ("", 0)


def test_the_sample_journal_resumes_with_its_clock_held_until_a_player_is_back(journal, serve):
    served = serve()
    served.seconds += 3600
    served.device().ask("table")
    served.seconds += 3600
    table = served.device("bob-bob-bob-bob-bob").table
    assert (table["round"], [seat["total"] for seat in table["seats"]]) == (2, [8, 0])
    assert [(seat["mine"], seat["seconds"]) for seat in table["seats"]] == [(False, 90), (True, 90)]
    served.seconds += 10
    assert served.host.seat("Bob")["seconds"] == 80


def test_the_running_clock_is_noted_between_strokes(served):
    served.host.new_game("Ann")
    served.host.move("ready", "Ann")
    served.seconds += 45
    assert eventually(lambda: Journal(served.journal).read()[1]) == 45


@pytest.mark.parametrize("tail", [b'{"event":"stroke","at":31,"na', b"\0\0\0\0]]}\n"])
def test_a_half_written_last_line_is_dropped_and_written_over(journal, serve, tail):
    journal.write_bytes(journal.read_bytes() + tail)
    serve().device("bob-bob-bob-bob-bob").tear("Bob", [[-1, 10], [5, 10]])
    assert len(Journal(journal).read()[0].seat("Bob").turn.tears) == 1
    assert all(map(json.loads, journal.read_text().splitlines()))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"event":"deal"', '"event":"dial"', "line 7: not an event"),
        ('"name":"Bob"', '"name":"Rob"', "line 4: Nobody called"),
        ('"version":1', '"version":4', "upgrade tearsim"),
    ],
)
def test_a_damaged_journal_is_named_and_kept(journal, serve, old, new, words):
    damaged = journal.read_text().replace(old, new, 1)
    journal.write_text(damaged)
    with pytest.warns(InputWarning, match=words):
        assert serve().host.table is None
    assert [path.read_text() for path in journal.parent.glob("*.jsonl")] == [damaged]


def test_a_stroke_that_cannot_be_synced_is_not_acknowledged(served, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    host = served.host
    host.new_game("Ann")
    host.move("ready", "Ann")
    with monkeypatch.context() as patch, refused("disk", "disk is full"):
        patch.setattr(os, "fsync", full)
        host.tear("Ann", strip(1), id="again")
    assert host.seat("Ann")["tears"] == 0
    assert host.tear("Ann", strip(1), id="again")["tears"] == 1
    assert len(Journal(served.journal).read()[0].seat("Ann").turn.tears) == 1


def test_a_new_game_keeps_the_unfinished_one(journal, serve):
    serve().host.new_game("Cy")
    (kept,) = journal.parent.glob("unfinished-*.jsonl")
    assert kept.read_bytes() == SAMPLE.read_bytes()


def test_two_servers_share_a_folder_without_sharing_a_table(tmp_path):
    first, second = HomeTable(tmp_path).files, HomeTable(tmp_path).files
    assert first.journal != second.journal
    key = first.host_key()
    first.unlock()
    again = HomeTable(tmp_path).files
    assert (again.journal, again.host_key()) == (first.journal, key)


def test_play_names_a_bad_flag_before_it_starts(cli, tmp_path):
    (tmp_path / "file").write_text("")
    with closing(listen()) as taken:
        for flags, words in [
            (["--games", "file/games"], "games can't be kept here"),
            (["--games", "games", "--url", "table.example"], "--url: expected an address"),
            (["--games", "games", "--url", "https://table.example", "--lan"], "leave out --lan"),
            (["--games", "games", "--deck", "none.json"], "none.json: no such file"),
            (["--games", "games", "--port", taken.getsockname()[1]], "another program is using it"),
        ]:
            result = cli("play", "--no-browser", *flags)
            assert (result.exit_code, words in result.stderr) == (2, True)


def test_a_first_release_journal_is_played_out_and_joins_the_history(journal, serve):
    host = serve().host
    host.move("pause", on=True)
    assert Journal(journal).read()[0].header.version == 3
    host.finish_game()
    host.ask("new-game", {"force": True})
    (game,) = host.ask("history")["games"]
    assert [(player["name"], player["total"]) for player in game["players"]] == [("Ann", 12), ("Bob", 8)]
    assert (host.table["phase"], host.seat("Bob")["left"], host.tally["Ann"]) == ("tearing", False, (1, 1, 12))


def test_the_second_releases_sample_journal_resumes():
    table, now = Journal(SAMPLE.with_name("journal-v2.jsonl")).read()
    assert [(seat.name, seat.bot, seat.left) for seat in table.seats] == [
        ("Ann", None, False),
        ("Bob", None, True),
        ("Ann’s ghost", "ghost", False),
        ("Cy", None, False),
    ]
    assert [player.total for player in tearsim.replay(table.game).players] == [0, 8, 8, 0]
    assert (table.round, table.paused_at, table.header.tally["Ann"].wins) == (2, now, 1)


def test_the_third_releases_sample_journals_resume():
    table, _ = Journal(SAMPLE.with_name("journal-v3.jsonl")).read()
    assert [player.total for player in tearsim.replay(table.game).players] == [0, 12]
    assert (table.round, table.unsettled, table.game.player("Bob").rounds[0].keep) == (2, ["Ann", "Bob"], (5, 100))
    table, _ = Journal(SAMPLE.with_name("journal-v3-real-paper.jsonl")).read()
    assert (table.real_paper, table.seat("Bob").typed) == (True, (7, None, None))


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text + b"\n",
        lambda text: b"\n" + text.replace(b"\n", b"\n \n"),
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        bytes.rstrip,
    ],
    ids=["blank-last-line", "blank-lines", "windows", "no-last-newline"],
)
def test_a_journal_saved_by_a_text_editor_resumes_and_goes_on(journal, serve, edit):
    journal.write_bytes(edit(journal.read_bytes()))
    served = serve()
    served.device("bob-bob-bob-bob-bob").tear("Bob", [[-1, 10], [5, 10]])
    served.host.move("pause", on=True)
    table, now = Journal(journal).read()
    assert ([len(seat.turn.tears) for seat in table.seats], now, table.paused_at) == ([1, 1], 130, 130)


@pytest.mark.parametrize("files_that_fit", [0, 1])
def test_a_new_game_on_a_full_disk_leaves_the_running_one_alone(journal, serve, monkeypatch, files_that_fit):
    room_left = iter(range(files_that_fit))

    def nearly_full(_):
        if next(room_left, None) is None:
            raise OSError(28, "No space left on device")

    served = serve()
    with monkeypatch.context() as patch, refused("disk", "disk is full"):
        patch.setattr(os, "fsync", nearly_full)
        served.host.new_game("Cy")
    assert [path.read_bytes() for path in journal.parent.glob("*.jsonl")] == [SAMPLE.read_bytes()]
    assert served.device("bob-bob-bob-bob-bob").tear("Bob", [[-1, 10], [5, 10]])["tears"] == 1


def test_a_game_left_at_another_table_is_resumed_or_else_named(journal, play):
    second = journal.rename(journal.with_name("table-2.jsonl"))
    shutil.copy(second, third := journal.with_name("table-3.jsonl"))
    server = play()
    assert Device(server.url, server.key).table["round"] == 2
    assert "The game in table-2.jsonl goes on" in server.stdout.readline()
    assert "Another game is waiting in table-3.jsonl" in server.stdout.readline()
    home = HomeTable(journal.parent)
    assert (home.files.journal, home.other_games) == (third, [])


def test_the_clock_does_not_run_on_while_the_server_is_frozen(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(session, "time", SimpleNamespace(monotonic=iter([10, 10.25, 10.5, 300, 300.25]).__next__))
        seconds = session.RunningTime()
        assert [seconds() for _ in range(4)] == [0.25, 0.5, 1.5, 1.75]
