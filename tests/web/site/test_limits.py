"""Each limit of a site refuses in clear words, spares other visitors, and loses nothing."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.requests import Request

from support.table import DECK, SHEET, RefusedError, eventually, refused, strip
from tearsim.table.refusal import Refusal
from tearsim.web import app
from tearsim.web.addresses import client_address
from tearsim.web.rooms import session

PRACTICE = {"sheet": "strips.json", "deck": "deck.json", "cards": ["giant"]}
FILE_MB = len(json.dumps(SHEET)) / 1e6


def new_room(device):
    if (response := device.http.post("/rooms")).is_error:
        raise RefusedError(response)


def guess(device):
    if (response := device.http.get("/r/AAAAAA/api/table")).status_code != 404:
        raise RefusedError(response)


def upload(device):
    device.ask("upload/sheet", content=json.dumps(SHEET).encode() + b" " * 990_000, name="a.json")


@pytest.mark.parametrize(
    ("limit", "action", "words"),
    [
        ("rooms_an_hour", new_room, "too many rooms. Try again in 30 minutes."),
        ("wrong_codes_an_hour", guess, "wrong codes"),
        ("upload_mb_an_hour", upload, "uploaded too much"),
        ("stored_mb_a_day", upload, "stored too much"),
    ],
)
def test_an_allowance_is_counted_for_each_visitor_and_each_address_behind_the_proxy(open_site, limit, action, words):
    site = open_site("https://club.test/", visitors_at_address=2, **{limit: 2})
    # A visitor can write anything before the address that the proxy adds.
    first, second, third = (site.device(address=f"198.51.100.{n}, 192.0.2.1") for n in range(3))
    for device in (first, second):
        action(device)
        action(device)
        with refused("too-many", words):
            action(device)
    with refused("too-many"):
        action(third)
    action(site.device(address="192.0.2.2"))


def test_only_a_proxy_on_this_machine_is_believed():
    assert client_address("192.0.2.7", "198.51.100.1") == "192.0.2.7"
    assert client_address("127.0.0.1", "198.51.100.1, 192.0.2.7, ::1") == "192.0.2.7"
    assert client_address("::1", "2001:db8::1") == client_address("::1", "2001:db8::2") != client_address("::1", "")


def test_a_guesser_gets_nothing_from_the_right_code_and_players_at_that_address_play_on(open_site):
    site = open_site(wrong_codes_an_hour=2, visitors_at_address=1)
    room = site.open_room()
    _, bob = room.with_friend()
    guesser = site.device(address="192.0.2.2")
    assert [guesser.http.get(f"/r/{code}/").status_code for code in ("A", "B", "C", room.code)] == [404, 404, 429, 429]
    with refused("too-many"):
        room.device(address="192.0.2.2").ask("table")
    assert bob.seat("Bob")["mine"]


def test_a_flood_of_requests_is_turned_away_and_a_player_at_the_same_address_is_not(open_site):
    site = open_site(requests_a_minute=30, visitors_at_address=1)
    ann, bob = site.open_room().with_friend()
    ann.move("start")
    flooder = site.device(address="192.0.2.2")
    with refused("busy", "Too many requests"):
        for _ in range(1000):
            flooder.ask("table")
    assert bob.tear("Bob", strip(1))["tears"] == 1


def test_a_full_site_opens_no_more_rooms(open_site):
    site = open_site(rooms=1)
    room = site.open_room()
    with refused("too-many", "site is full"):
        new_room(site.device())
    room.host.new_game("Ann")


def test_a_large_upload_is_refused_by_its_size(open_site):
    with refused("too-large", "limit of 0.5 MB"):
        upload(open_site(upload_mb=0.5).device())


def test_with_too_much_being_uploaded_large_requests_wait_and_small_ones_do_not(open_site):
    device, sheet = open_site(held_mb=0.5).device(), json.dumps(SHEET).encode()
    with refused("busy"):
        upload(device)
    for _ in range(2):  # a finished request holds nothing
        device.ask("upload/sheet", content=sheet + b" " * 400_000, name="a.json")
    open_site(held_mb=0).device().ask("upload/sheet", content=sheet, name="a.json")


def test_an_upload_that_stalls_is_given_up(monkeypatch):
    monkeypatch.setattr(app, "STALL_SECONDS", 0.01)
    messages = asyncio.Queue()
    messages.put_nowait({"type": "http.request", "body": b"{", "more_body": True})
    # In a thread, as the browser's driver may hold this one's event loop.
    with ThreadPoolExecutor() as threads, pytest.raises(Refusal, match="Try again"):
        threads.submit(asyncio.run, app.read_body(Request({"type": "http"}, messages.get))).result()


def test_a_visitor_out_of_space_keeps_what_they_have_and_can_make_more(open_site):
    site = open_site(disk_mb=2.5 * FILE_MB, shares=1)
    maker = site.device()
    share = maker.ask("shares", SHEET)
    with refused("too-many", "Take one down"):
        maker.ask("shares", SHEET)
    maker.ask("upload/sheet", SHEET, name="a.json")
    with refused("too-many", "MB here"):
        maker.ask("upload/sheet", SHEET, name="b.json")
    site.device().ask("upload/sheet", SHEET, name="b.json")
    maker.ask(f"shares/{share['id']}/remove", {})
    maker.ask("upload/sheet", SHEET, name="b.json")
    assert maker.ask("site")["sheets"][-2:] == ["a.json", "b.json"]


def test_a_full_history_stops_new_games_until_one_is_removed(open_site):
    host = open_site(disk_mb=FILE_MB).open_room().host
    host.new_game("Ann")
    host.finish_game()
    with refused("too-many", "MB here"):
        host.new_game("Ann")
    host.ask("history/remove", {"id": host.table["id"]})
    host.new_game("Ann")
    assert host.ask("history")["count"] == 0


def test_a_nearly_full_disk_is_left_to_the_games_under_way(open_site):
    roomy, full = open_site(), open_site(free_mb=10**12)
    room = roomy.open_room()
    ann, bob = room.with_friend()
    bob.http.base_url = ann.http.base_url = f"{full.url}r/{room.code}/"
    for action in (lambda: new_room(full.device()), lambda: ann.ask("upload/deck", DECK), lambda: ann.new_game("Ann")):
        with refused("disk", "disk is full"):
            action()
    ann.move("start")
    assert bob.tear("Bob", strip(1))["tears"] == 1


def test_a_game_with_too_many_moves_takes_no_more_and_a_new_one_can_start(open_site, monkeypatch):
    host = open_site().open_room().host
    host.new_game("Ann")
    with monkeypatch.context() as patch, refused("over-limit", "too many moves"):
        patch.setattr(session, "MOST_JOURNAL_MB", 0)
        host.move("start")
    host.new_game("Ann")
    host.move("start")


def test_par_and_the_coach_share_a_budget_that_leaves_play_alone(open_site):
    room = open_site(search_seconds_an_hour=0.001).open_room()
    ann = room.host
    ann.new_game("Ann")
    ann.play_round("Ann", strip(1))
    assert ann.result("par/practice", PRACTICE)["rounds"]
    for path, body in (("par/practice", PRACTICE), ("coach", {"name": "Ann"})):
        with refused("too-many", "computing time"):
            ann.ask(path, body)
    ann.move("next")
    job = (other := room.device(address="192.0.2.2")).ask("par/practice", PRACTICE)["job"]
    assert eventually(lambda: other.ask(f"jobs/{job}").get("result"), 120)
