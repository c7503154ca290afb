"""A party over several games: seats, the tally, rivals, fresh sheets, codes and ghosts."""

import os
import time
from datetime import UTC, datetime

import psutil
import pytest

import tearsim
from support.table import eventually, refused, strip
from tearsim.quest.settings import torn_length


def names(device):
    return [seat["name"] for seat in device.table["seats"]]


def play_strip(host, device, name):
    """One player tears off 8 points in round 1, and nothing else happens in the game."""
    host.move("start")
    device.tear(name, strip(1))
    host.finish_game()


def test_guests_stay_seated_through_rematches_on_any_sheet_and_the_tally_runs_on(served):
    ann, bob = served.with_friend()
    bob.move("handicap", "Bob", hand="steady")
    play_strip(ann, bob, "Bob")
    ann.ask("new-game", {})
    assert (bob.table["phase"], bob.seat("Bob")["mine"], bob.seat("Bob")["hand"]) == ("tearing", True, "steady")
    play_strip(ann, ann, "Ann")
    ann.ask("new-game", {"lobby": True})
    ann.ask("new-game", {"setup": {"sheet": "den", "minutes": 5}, "lobby": True})
    assert (bob.table["title"], names(bob)) == (tearsim.load_sheet("den").name, ["Ann", "Bob"])
    assert bob.tally == {"Ann": (2, 1, 8), "Bob": (2, 1, 8)}
    assert ann.ask("table")["setup"]["minutes"] == 5
    ann.ask("new-game", {"lobby": True, "new_tally": True})
    assert (bob.tally, names(bob)) == ({}, ["Ann", "Bob"])


def test_a_guest_may_join_while_the_host_changes_the_set_up(served):
    served.host.new_game("Ann", friends=True)
    seen = served.host.table
    served.host.ask("new-game", {"setup": {"sheet": "den"}, "lobby": True})
    served.device().ask("move", {"game": seen["id"], "round": 0, "move": {"event": "join", "name": "Bob"}})
    assert names(served.host) == ["Ann", "Bob"]


def test_the_next_day_is_a_new_evening_without_those_who_went_home(served, quick_presence):
    ann, bob = served.with_friend()
    play_strip(ann, bob, "Bob")
    eventually(lambda: ann.seat("Bob")["offline"])
    yesterday = time.time() - 24 * 3600
    os.utime(served.journal, (yesterday, yesterday))
    ann.ask("new-game", {"lobby": True})
    assert (names(ann), ann.tally) == (["Ann"], {})


def test_a_latecomer_is_seated_by_the_host_with_a_whole_sheet_and_a_full_clock(served):
    ann, _ = served.with_friend()
    for event in ("stop", "next", "start"):
        ann.move(event)
    served.seconds += 60
    cy, di = served.device(), served.device()
    cy.move("join", "Cy")
    di.move("join", "Di")
    with refused("no-seat"):
        cy.move("ready", "Cy")
    ann.move("admit", "Cy")
    cy.move("ready", "Cy")
    assert cy.seat("Cy")["seconds"] == 120
    cy.tear("Cy", strip(1))
    ann.finish_game()
    (*_, latecomer) = tearsim.replay(ann.ask("record", id=ann.table["id"])).players
    assert [played.score for played in latecomer.rounds] == [0, 8, 0]
    ann.ask("new-game", {})
    assert (names(di), di.seat("Di")["mine"]) == (["Ann", "Bob", "Cy", "Di"], True)


def test_nobody_waits_for_someone_who_was_removed_and_their_points_stay(served):
    ann, bob = served.with_friend()
    ann.move("start")
    bob.tear("Bob", strip(1))
    ann.move("stop")
    ann.move("next", force=True)
    ann.move("ready", "Ann")
    ann.move("leave", "Bob")
    assert ann.seat("Ann")["tearing"]
    ann.move("done", "Ann")
    ann.move("next")
    ann.play_round("Ann")
    assert (ann.table["phase"], ann.totals) == ("over", {"Ann": 0, "Bob": 8})
    ann.ask("new-game", {})
    assert names(ann) == ["Ann"]


def test_the_host_hands_a_seat_back_with_its_tears(served):
    ann, lost = served.with_friend()
    ann.move("start")
    lost.tear("Bob", strip(1))
    stranger, found = served.device(), served.device()
    stranger.move("ask", "Bob")
    with refused("not-now", "Another device"):
        found.move("ask", "bob")
    ann.move("admit", "Bob", yes=False)
    found.move("ask", "bob")
    assert not found.seat("Bob")["mine"]
    ann.move("admit", "Bob")
    assert found.tear("Bob", strip(2))["tears"] == 2
    for device in (lost, stranger):
        with refused("wrong-seat"):
            device.move("done", "Bob")


def test_bots_think_in_another_process_keep_to_the_meter_and_outlive_its_death(served):
    host = served.host
    host.new_game("Novice", friends=True, rivals=["novice"])
    for bot in ("regular", "expert"):
        host.move("join", "any", bot=bot)
    with refused("bad-input", "did you mean 'expert'"):
        host.move("join", "any", bot="export")
    host.move("deal")
    with refused("wrong-seat"):
        host.move("rival", "Expert", played={"tears": []})
    eventually(lambda: all(seat["done"] for seat in host.table["seats"][1:]), 120)
    with refused("hidden"):
        host.ask("paper", name="Expert", round=1)
    workers = [child for child in psutil.Process().children() if child.nice() > psutil.Process().nice()]
    assert workers
    for worker in workers:
        worker.kill()
    host.finish_game()
    game = tearsim.load_game(host.ask("record", id=host.table["id"]))
    assert {player.name: player.total for player in tearsim.replay(game).players} == host.totals
    assert game.names == ("Novice", "Novice 2", "Regular", "Expert")
    assert host.totals["Expert"] >= 8
    assert any(played.result.tears for player in game.players for played in player.rounds[1:])
    for played in (played.result for player in game.players for played in player.rounds if played.result.tears):
        assert sum(torn_length(played.paper, tear.points) for tear in played.tears) <= 600.01
    assert [best["name"] for best in host.ask("history")["bests"]] == ["Novice"]


def finished(host, **request):
    host.ask("new-game", {"players": ["Ann", "Bob"]} | request)
    assert host.table["code"] is None
    host.finish_game()
    record = host.ask("record", id=host.table["id"])
    return host.table["code"], {key: record[key] for key in ("sheet", "boss", "monsters", "bonuses", "settings")}


@pytest.mark.parametrize(
    "setup",
    [
        {"sheet": "meadow"},
        {"sheet": "den", "layout": "fresh", "boss": "greedy-dragon", "bonuses": True, "minutes": None, "neck": False},
        {"sheet": "strips.json", "deck": "deck.json", "layout": "fresh", "minutes": 4},
    ],
    ids=["built-in", "fresh", "own"],
)
def test_a_code_gives_a_friend_the_same_sheet_and_deal(serve, setup):
    code, game = finished(serve().host, setup=setup)
    friend = serve(folder="elsewhere").host
    assert len(code) <= 19
    assert finished(friend, code=f" {code.lower().replace('-', ' ').replace('0', 'o')} ") == (code, game)
    assert friend.ask("history")["games"][0]["code"] == code
    for wrong in ("ZY"[code[0] == "Z"] + code[1:], "hello!", ""):
        with refused("bad-input", "code"):
            friend.ask("new-game", {"code": wrong})


def test_a_code_with_goals_can_be_played_alone(served):
    codes = (finished(served.host, setup={"sheet": "meadow", "bonuses": True}) for _ in range(20))
    code, game = next((code, game) for code, game in codes if {"most-pieces", "most-treasure"} & set(game["bonuses"]))
    assert served.host.table["notes"] == []
    first, second = (finished(served.host, code=code, players=["Ann"])[1] for _ in range(2))
    assert (first["monsters"], first["bonuses"]) == (game["monsters"], second["bonuses"])
    assert "other bonus cards" in served.host.table["notes"][0]


def test_the_daily_sheet_is_the_same_at_every_table_and_a_fresh_one_is_new_each_game(serve):
    here, there, meadow = serve().host, serve(folder="elsewhere").host, {"sheet": "meadow"}
    today = datetime.now(UTC).date()
    todays, elsewhere = (finished(host, setup=meadow, daily=True) for host in (here, there))
    if datetime.now(UTC).date() == today:
        assert (todays, here.table["layout"]) == (elsewhere, f"daily sheet of {today}")
    games = [todays, finished(here, setup=meadow | {"layout": "fresh"}), finished(here)]
    assert len({str(game["sheet"]["front"]) for _, game in games}) == 3


def test_a_ghost_tears_its_record_again_on_the_same_deal(served):
    host = served.host
    host.new_game("Ann", bonuses=True)
    host.play_round("Ann", strip(1), strip(2))
    host.move("keep", "Ann", point=[5, 45])
    host.finish_game()
    first = host.table
    for request in ({"ghost": {"id": first["id"], "name": "Ann"}}, {}):
        host.ask("new-game", request)
        host.finish_game()
        assert host.table["cards"] == first["cards"]
        assert host.seat("Ann’s ghost")["rounds"] == first["seats"][0]["rounds"]
        assert host.totals == {"Ann": 0, "Ann’s ghost": 12}
