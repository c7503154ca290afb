"""A party over several games: seats, the tally, rivals, fresh sheets, codes and ghosts."""

import os
import sys
import time
from dataclasses import replace
from datetime import UTC, datetime

import psutil
import pytest

import tearsim
from support.site import Place
from support.table import SHEET, eventually, refused, strip
from tearsim.formats.sheet_json import sheet_to_dict
from tearsim.quest.settings import torn_length
from tearsim.table.codes import GameCode, game_code
from tearsim.web.rooms.journal import Journal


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


def test_a_code_deals_nothing_from_a_deck_with_other_points():
    sheet, deck = tearsim.load_sheet("meadow"), tearsim.load_deck()
    game = tearsim.new_game(sheet, deck, ["Red"])
    code = GameCode.read(game_code(game, None))
    dearer = replace(game.boss, quests=tuple(replace(quest, points=quest.points + 1) for quest in game.boss.quests))
    assert code.cards(sheet, deck) == [game.boss, *game.monsters]
    assert code.cards(sheet, deck.adding(tearsim.Deck((dearer,)))) is None


def test_a_code_with_goals_can_be_played_alone(served):
    codes = (finished(served.host, setup={"sheet": "meadow", "bonuses": True}) for _ in range(20))
    code, game = next((code, game) for code, game in codes if {"most-pieces", "most-treasure"} & set(game["bonuses"]))
    assert served.host.table["notes"] == []
    first, second = (finished(served.host, code=code, players=["Ann"])[1] for _ in range(2))
    assert (first["monsters"], first["bonuses"]) == (game["monsters"], second["bonuses"])
    assert "other bonus cards" in served.host.table["notes"][0]


def test_alone_with_only_goals_in_the_deck_a_game_has_no_bonus_cards_and_says_so(served):
    served.host.new_game("Ann", deck=served.goal_deck(), bonuses=True)
    table = served.host.table
    assert (len(table["cards"][0]), "no bonus cards" in table["notes"][0]) == (2, True)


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


def to_the_last_round(ann):
    for event in ("stop", "next", "stop", "next", "start"):
        ann.move(event)


def test_a_result_is_not_final_while_a_guests_tears_may_still_come(served):
    ann, bob = served.with_friend()
    to_the_last_round(ann)
    ann.tear("Ann", strip(2))
    ann.move("stop")
    served.seconds += 5
    stroke = {"event": "stroke", "name": "Bob", "id": "offline", "side": "front", "points": strip(1)}
    for step in (
        lambda: bob.ask("table", unsent=1),
        lambda: bob.ask("move", {"game": ann.table["id"], "round": 3, "move": stroke}),
        lambda: bob.ask("table", unsent=0),
    ):
        step()
        table = ann.table
        assert (table["final"], table["unsettled"], table["winners"], table["tally"]) == (False, ["Bob"], [], [])
        assert ann.ask("history")["games"] == []
        for request in ({}, {"setup": {"sheet": "den"}, "lobby": True}):
            with refused("unsettled", "Bob"):
                ann.ask("new-game", request)
    ann.move("accept", "Bob")
    assert ann.table["winners"] == ann.ask("history")["games"][0]["winners"] == ["Bob"]


def test_the_host_may_go_on_without_an_offline_guest(served):
    ann, _ = served.with_friend()
    ann.move("start")
    ann.move("stop")
    with refused("unsettled", "Bob"):
        ann.move("next")
    ann.move("next", force=True)
    for event in ("stop", "next", "start", "stop"):
        ann.move(event)
    ann.ask("new-game", {"force": True})
    assert (ann.tally["Bob"][0], ann.ask("history")["count"]) == (1, 1)


def test_accepting_late_tears_leaves_the_chosen_piece_chosen(served):
    ann, bob = served.with_friend()
    ann.move("start")
    bob.tear("Bob", strip(1))
    ann.move("stop")
    bob.move("keep", "Bob", point=[5, 5])
    served.seconds += 5
    bob.tear("Bob", strip(2))
    ann.move("accept", "Bob")
    assert [bob.seat("Bob")[key] for key in ("kept", "chosen", "total")] == [[5, 5], True, 4]
    assert Journal(served.journal).read()[0].game.player("Bob").rounds[0].keep == (5, 5)


def test_last_weeks_party_is_gone_also_when_a_guest_comes_first(served, quick_presence):
    ann, bob = served.with_friend()
    play_strip(ann, bob, "Bob")
    eventually(lambda: ann.seat("Bob")["offline"])
    last_week = time.time() - 7 * 24 * 3600
    os.utime(served.journal, (last_week, last_week))
    cy = served.device(address="192.0.2.3")
    assert cy.table is None
    cy.move("join", "Cy")
    ann.ask("new-game", {"lobby": True})
    assert (names(cy), cy.tally, bob.ask("table")["notice"]) == (["Ann", "Cy"], {}, "ended")


def test_a_guest_who_comes_back_in_another_letter_case_has_one_row(served):
    ann, bob = served.with_friend()
    play_strip(ann, bob, "Bob")
    ann.ask("new-game", {"lobby": True})
    bob.move("leave", "Bob")
    bob.move("join", "BOB")
    ann.move("deal")
    play_strip(ann, bob, "BOB")
    assert ann.tally == {"Ann": (2, 0, 0), "BOB": (2, 2, 16)}


def test_nobody_wins_a_game_played_alone(served):
    served.host.new_game("Ann")
    play_strip(served.host, served.host, "Ann")
    assert (served.host.tally, served.host.ask("history")["bests"][0]["wins"]) == ({"Ann": (1, 0, 8)}, 0)


@pytest.mark.parametrize("then", ["the asker takes another name", "the owner moves", "a new game starts"])
def test_a_stale_request_for_a_seat_unseats_nobody(served, then):
    ann, bob = served.with_friend()
    other = served.device(address="192.0.2.3")
    other.move("ask", "Bob")
    assert ann.table["waiting"][0]["taken"]
    {
        "the asker takes another name": lambda: other.move("join", "Bob B"),
        "the owner moves": lambda: bob.move("ready", "Bob"),
        "a new game starts": lambda: ann.ask("new-game", {}),
    }[then]()
    ann.move("admit", "Bob")
    assert bob.seat("Bob")["mine"]


def test_guests_are_told_that_they_were_refused_replaced_or_removed(served):
    ann, bob = served.with_friend()
    cy = served.device(address="192.0.2.3")

    def seen(device):
        view = device.ask("table")
        return view["notice"], view["asking"], view["table"] is not None

    cy.move("join", "Cy")
    ann.move("admit", "Cy", yes=False)
    assert seen(cy) == ("refused", False, True)
    cy.move("ask", "Bob")
    assert seen(cy) == (None, True, True)
    ann.move("admit", "Bob")
    ann.move("leave", "Bob")
    assert (seen(bob), seen(cy)) == (("replaced", False, True), ("removed", False, False))
    cy.move("join", "Cy")
    ann.ask("new-game", {"lobby": True})
    assert seen(cy) == ("removed", True, False)
    ann.move("admit", "Cy")
    assert seen(cy) == (None, False, True)


def test_a_guest_reaches_neither_the_hosts_past_games_nor_their_uploads_nor_a_game_without_friends(served):
    host, guest = served.host, served.device(address="192.0.2.2")
    host.new_game("Ann", sheet=host.ask("upload/sheet", SHEET, name="own.json")["label"])
    host.finish_game()
    assert (guest.table, guest.ask("history")["games"], "own.json" in guest.ask("site")["sheets"]) == (None, [], False)
    for route in ("record", "history/replay", "preview"):
        with refused("no-file"):
            guest.ask(route, id=host.table["id"], sheet="own.json")


def test_a_code_a_ghost_or_todays_sheet_leaves_the_hosts_own_set_up_alone(served):
    host = served.host
    code, _ = finished(host, setup={"sheet": "den", "minutes": 5})
    ghost = {"id": host.table["id"], "name": "Ann"}
    host.new_game("Ann", minutes=3)
    own = host.ask("table")["setup"]
    for source, request in [
        ("code", {"code": code}),
        ("ghost", {"ghost": ghost}),
        ("daily", {"setup": own, "daily": True}),
    ]:
        host.ask("new-game", request)
        assert (host.table["source"], host.ask("table")["setup"]) == (source, own)


def test_a_kids_sheet_gets_gentle_rules_unless_the_host_says_otherwise(served):
    host, kids = served.host, tearsim.generate(seed=1, preset="kids")
    label = host.ask("upload/sheet", sheet_to_dict(kids), name="kids.json")["label"]

    def rules(**setup):
        host.ask("new-game", {"setup": setup, "players": ["Ann"]})
        return host.table["settings"]["from_edge"], host.table["settings"]["meter"]

    assert (rules(sheet="meadow"), rules(sheet="den")) == ((True, 600), (True, 600))
    assert rules(sheet=label) == (False, pytest.approx(600 * kids.paper.shape.area / (148 * 210), abs=30))
    assert rules(sheet=label, from_edge=True, meter=False) == (True, None)


def test_on_real_paper_the_table_deals_runs_one_clock_and_adds_up_typed_scores(served):
    host = served.host
    host.new_game("Ann", "Cy", friends=True, rivals=["novice"], real_paper=True)
    bob = served.device(address="192.0.2.2")
    bob.move("join", "Bob")
    host.move("deal")
    host.move("start")
    assert [seat["tearing"] for seat in host.table["seats"]] == [True] * 3
    for move in (lambda: bob.tear("Bob", strip(1)), lambda: bob.move("score", "Bob", round=1, points=5)):
        with refused("not-now", "real paper"):
            move()
    served.seconds += 125
    eventually(lambda: host.table["phase"] == "keeping")
    with refused("wrong-seat"):
        bob.move("score", "Ann", round=1, points=0)
    host.finish_game()
    for number in (1, 2, 3):
        assert host.table["winners"] == []
        bob.move("score", "Bob", round=number, points=number)
        for name, points in (("Ann", 9), ("Ann", 2), ("Cy", 0)):
            host.move("score", name, round=number, points=points)
    assert (host.table["winners"], host.tally) == (["Bob"], {"Ann": (1, 0, 6), "Cy": (1, 0, 0), "Bob": (1, 1, 6)})
    assert host.ask("history")["games"] == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a second loopback address to stand for the LAN")
def test_inviting_friends_opens_the_lan_without_a_restart(serve, started):
    served = serve(lan=False)
    assert served.host.ask("table")["room"]["invites"] == []
    (invite,) = served.host.ask("invite", {})["room"]["invites"]
    assert invite["url"].startswith(served.url.replace("127.0.0.1", "127.0.0.2"))
    served.host.new_game("Ann", friends=True)
    started(Place(invite["url"], None, [])).device().move("join", "Bob")
    assert names(served.host) == ["Ann", "Bob"]
