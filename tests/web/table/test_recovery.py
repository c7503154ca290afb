"""Nothing is lost."""

import json
import os
import shutil
import signal
import sys
from contextlib import closing
from pathlib import Path

import pytest

from support.table import Device, eventually, refused, strip
from tearsim.errors import InputWarning
from tearsim.web.server import listen
from tearsim.web.table.folder import Folder
from tearsim.web.table.journal import Journal
from tearsim.web.table.keeper import Keeper

SAMPLE = Path(__file__).parents[2] / "samples" / "journal-v1.jsonl"


@pytest.fixture
def journal(tmp_path):
    """Ann and Bob, 30 seconds into round 2."""
    (tmp_path / "games").mkdir()
    return Path(shutil.copy(SAMPLE, tmp_path / "games" / "table-1.jsonl"))


def test_a_killed_server_goes_on_where_it_stood(play):
    server = play()
    before = Device(server.url, server.key)
    before.new_game("Ann")
    before.play_round("Ann", strip(1))
    before.move("next")
    before.move("ready", "Ann")
    paper, table = before.tear("Ann", strip(2), id="last"), before.table
    server.kill()
    server.wait()

    again = play()
    after = Device(again.url, server.key)
    assert after.seat("Ann")["seconds"] > table["seats"][0]["seconds"] - 1
    assert after.table["cards"] == table["cards"]
    assert after.ask("paper", name="Ann", round=2) == paper == after.tear("Ann", strip(2), id="last")
    after.move("done", "Ann")
    assert after.seat("Ann")["total"] == 12


@pytest.mark.skipif(sys.platform == "win32", reason="Windows can't send Ctrl+C to one process")
def test_ctrl_c_stops_the_server_quietly(play):
    server = play()
    Device(server.url, server.key).new_game("Ann")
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
    assert eventually(lambda: Journal(served.folder.journal).read()[1]) == 45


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
        ('"name":"Bob"', '"name":"Rob"', "line 4: nobody called"),
        ('"version":1', '"version":2', "upgrade tearsim"),
    ],
)
def test_a_damaged_journal_is_named_and_kept(journal, old, new, words):
    damaged = journal.read_text().replace(old, new, 1)
    journal.write_text(damaged)
    with closing(Folder(journal.parent)) as folder, pytest.warns(InputWarning, match=words):
        assert Keeper(folder).current is None
    assert [path.read_text() for path in journal.parent.glob("*.jsonl")] == [damaged]


def test_a_stroke_that_cannot_be_synced_is_not_acknowledged(served, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    host = served.host
    host.new_game("Ann")
    host.move("ready", "Ann")
    with monkeypatch.context() as patch, refused("disk", "No space"):
        patch.setattr(os, "fsync", full)
        host.tear("Ann", strip(1), id="again")
    assert host.seat("Ann")["tears"] == 0
    assert host.tear("Ann", strip(1), id="again")["tears"] == 1
    assert len(Journal(served.folder.journal).read()[0].seat("Ann").turn.tears) == 1


def test_a_new_game_keeps_the_unfinished_one(journal, serve):
    serve().host.new_game("Cy")
    (kept,) = journal.parent.glob("unfinished-*.jsonl")
    assert kept.read_bytes() == SAMPLE.read_bytes()


def test_two_servers_share_a_folder_without_sharing_a_table(tmp_path):
    with closing(Folder(tmp_path)) as first, closing(Folder(tmp_path)) as second:
        assert first.journal != second.journal
    with closing(Folder(tmp_path)) as again:
        assert (again.journal, again.host_key) == (first.journal, first.host_key)


def test_play_names_a_bad_flag_before_it_starts(cli, tmp_path):
    (tmp_path / "file").write_text("")
    with closing(listen()) as taken:
        for flags, words in [
            (["--games", "file/games"], "games can't be kept here"),
            (["--games", "games", "--deck", "none.json"], "none.json: no such file"),
            (["--games", "games", "--port", taken.getsockname()[1]], "another program is using it"),
        ]:
            result = cli("play", "--no-browser", *flags)
            assert (result.exit_code, words in result.stderr) == (2, True)
