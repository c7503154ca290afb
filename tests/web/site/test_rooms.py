"""Many rooms on one site: codes, locks, expiry, and what each visitor can reach."""

import json
import os
import re
import time

import httpx
import pytest

from support.catalogues import MADE_UP, english_in, write_made_up_language
from support.table import DECK, SHEET, Device, RefusedError, eventually, refused, strip
from tearsim.web import site_routes
from tearsim.web.editor.sheet_folder import SheetFolder
from tearsim.web.table import game_routes, history_routes, practice_routes, room_routes, setup_routes


def age(folder, days):
    then = time.time() - days * 86400
    for path in (folder, *folder.rglob("*")):
        os.utime(path, (then, then))


def status(url, **headers):
    return httpx.get(url, headers=headers, verify=False).status_code


def finish(ann, bob):
    ann.move("start")
    bob.tear("Bob", strip(1))
    bob.move("done", "Bob")
    ann.finish_game()


def test_the_public_routes(open_site):
    site = open_site()
    made = httpx.post(f"{site.url}rooms", verify=False)
    code, host_url, join_url = (made.json()[key] for key in ("code", "host_url", "join_url"))
    assert (made.status_code, join_url, host_url.split("#")[0]) == (201, f"{site.url}r/{code}/", join_url)
    assert re.fullmatch(r"[0-9A-Z]{6}", code)
    paths = ["healthz", "", f"r/{code}/", f"r/{code.lower()}/", "r/AAAAAA/", "r/%2e%2e/", "s/0123456789abcdef/"]
    assert [status(site.url + path) for path in paths] == [200, 200, 200, 200, 404, 404, 404]
    assert httpx.get(join_url.rstrip("/"), follow_redirects=True, verify=False).url == join_url


def test_rooms_play_apart_and_each_visitor_keeps_their_own_history(open_site):
    site = open_site()
    (ann, bob), (other_ann, other_bob) = site.open_room().with_friend(), site.open_room().with_friend()
    finish(ann, bob)
    assert (other_bob.table["round"], other_bob.seat("Bob")["tears"]) == (1, 0)
    at_home = [site.device(device.token) for device in (ann, bob, other_ann)]
    assert [device.ask("history")["count"] for device in at_home] == [1, 1, 0]
    at_home[0].ask("history/remove", {"id": ann.table["id"]})
    assert [device.ask("history")["count"] for device in at_home] == [0, 1, 0]


def test_a_locked_room_keeps_its_players_and_screens_and_lets_nobody_else_in(open_site):
    room = open_site().open_room()
    ann, bob = room.with_friend()
    screen, watcher = room.device(), room.device()
    screen.ask("screen", {})
    assert watcher.table["round"] == 1
    with refused("not-host"):
        bob.ask("room", {"locked": True})
    ann.ask("room", {"locked": True})
    assert (bob.table["round"], screen.table["round"]) == (1, 1)
    with refused("locked"):
        watcher.ask("table")
    ann.ask("room", {"locked": False})
    watcher.move("join", "Cy")
    assert ann.table["waiting"] == [{"name": "Cy", "mine": False, "taken": False}]


def test_only_members_follow_a_room_to_its_new_code(open_site):
    site = open_site()
    room = site.open_room()
    ann, bob = room.with_friend()
    code = ann.ask("room", {"new_code": True})["room"]["code"]
    with refused("moved") as caught:
        bob.ask("table")
    assert caught.value.details["to"] == code != room.code
    with refused("no-room"):
        room.device().ask("table")
    assert (status(room.url), status(f"{site.url}r/{code}/")) == (404, 200)
    bob.http.base_url = f"{site.url}r/{code}/"
    assert bob.seat("Bob")["mine"]


def test_an_idle_room_leaves_memory_and_comes_back_whole(open_site):
    site = open_site()
    ann, bob = site.open_room().with_friend(minutes=None)
    ann.move("start")
    paper = bob.tear("Bob", strip(1))
    site.site.timeouts.idle = 0
    eventually(lambda: not site.site.rooms)
    site.site.timeouts.idle = 3600
    assert bob.ask("paper", name="Bob", round=1)["pieces"] == paper["pieces"]


def test_things_expire_after_their_stated_times(open_site):
    site = open_site()
    room, folder = site.open_room(), site.site.folder
    ann, bob = room.with_friend()
    finish(ann, bob)
    share = ann.ask("shares", SHEET)
    site.site.timeouts.idle = 0
    eventually(lambda: not site.site.rooms)
    maker = site.device(ann.token)

    def left_after(days):
        age(folder, days)
        site.run(site.site.sweep())
        return status(room.url), maker.ask("history")["count"], status(share["url"])

    assert left_after(6.9) == (200, 1, 307)
    assert left_after(7.1) == (404, 1, 307)
    assert not [*folder.glob("rooms/*"), *folder.glob("codes/*")]
    assert left_after(91) == (404, 0, 307)
    assert maker.ask(f"shares/{share['id']}")["mine"]
    assert left_after(366) == (404, 0, 404)


def test_anyone_plays_or_prints_a_shared_game_until_its_maker_takes_it_down(open_site):
    site = open_site()
    maker, room = site.device(), site.open_room()
    share = maker.ask("shares", SHEET | {"deck": DECK})
    path, stranger = f"shares/{share['id']}", room.host
    assert (stranger.ask("shares")["shares"], maker.ask("shares")["shares"]) == ([], [share])
    assert share["label"] not in stranger.ask("site")["sheets"]
    assert stranger.http.get(f"/api/{path}/pdf").content.startswith(b"%PDF")
    stranger.new_game("Cy", sheet=share["label"], deck=None)
    with refused("no-share", "its maker"):
        stranger.ask(f"{path}/remove", {})
    maker.ask(f"{path}/remove", {})
    for route, query in ((path, {}), (f"{path}/file", {}), ("preview", {"sheet": share["label"]})):
        with refused("no-share"):
            stranger.ask(route, **query)
    stranger.play_round("Cy", strip(1))
    assert (stranger.totals, status(share["url"])) == ({"Cy": 8}, 404)


def every_request(game, job, share):
    """Each route of the table's page, asking for what is Ann's and Bob's."""
    whose = {"name": "Bob", "round": 1}
    practice = {"sheet": "secret.json", "cards": []}
    moves = [{"event": event} for event in ("deal", "start", "stop", "next", "tick")]
    moves += [{"event": event, "name": "Bob"} for event in ("ready", "done", "leave", "admit", "accept", "settle")]
    moves += [{"event": "stroke", "name": "Bob", "id": "x", "side": "front", "points": strip(2)}]
    moves += [{"event": "score", "points": 1} | whose, {"event": "end-party", "host": ""}]
    bodies = {
        "move": [{"game": game, "round": 2, "move": move} for move in moves],
        "keeping": [{"name": "Bob", "point": [5, 5]}],
        "new-game": [{}, {"setup": {"sheet": "secret.json"}}, {"ghost": {"id": game, "name": "Bob"}}],
        "room": [{"locked": False}],
        "history/remove": [{"id": game}],
        **{route: [whose] for route in ("coach", "par/game")},
        **{route: [practice] for route in ("practice", "practice/file", "practice/picture", "par/practice")},
    }
    for module in (game_routes, history_routes, practice_routes, room_routes, setup_routes, site_routes):
        for route in module.ROUTES:
            path = route.path.removeprefix("/api/").format(job=job, share=share)
            for body in [None] if "GET" in route.methods else bodies.get(path, [{}]):
                yield path, body, whose | {"id": game, "sheet": "secret.json"}


@pytest.mark.parametrize("who", ["another room's host", "without a seat", "removed", "locked out"])
def test_no_route_lets_an_outsider_read_or_change_what_is_not_theirs(open_site, who):
    site = open_site(wrong_codes_an_hour=1000)
    room = site.open_room()
    room.host.ask("upload/sheet", SHEET | {"name": "Secret"}, name="secret.json")
    ann, bob = room.with_friend()
    outsider = site.open_room().host if who == "another room's host" else room.device()
    if who == "removed":
        outsider.move("join", "Cy")
        ann.move("admit", "Cy")
        ann.move("leave", "Cy")
    for event in ("stop", "next", "start"):
        ann.move(event)
    bob.tear("Bob", strip(1))
    ann.ask("room", {"locked": who == "locked out"})
    before, job = ann.table, bob.ask("coach", {"name": "Bob"})["job"]
    answered = {}
    for path, body, query in every_request(before["id"], job, "0" * 16):
        response = outsider.http.request("GET" if body is None else "POST", f"/api/{path}", json=body, params=query)
        assert response.status_code < 500
        assert str(site.site.folder) not in response.text
        if response.is_success:
            answered[path.replace(job, "ID")] = response.content
    own = {"site", "table", "history", "lesson", "shares", "screen", "jobs/ID/stop", "par/practice"}
    own |= {"room", "invite"} if who == "another room's host" else set()
    # With the code, anyone may watch: the sheet, and the rounds that are over.
    watching = (
        {"sheet", "pdf", "paper", "coach", "jobs/ID", "history/paper", "picture"} if who == "without a seat" else set()
    )
    assert set(answered) <= (set() if who == "locked out" else own | watching)
    assert b"secret" not in answered.get("site", b"")
    assert (b"Bob" in answered.get("table", b"")) == (who == "without a seat")
    assert (ann.table, bob.seat("Bob")["tears"]) == (before, 1)
    with pytest.raises(RefusedError):
        outsider.ask("paper", name="Bob", round=2)
    assert eventually(lambda: bob.ask(f"jobs/{job}").get("result"), 120)


def test_the_editor_reaches_files_only_for_the_host_at_the_machine(serve, tmp_path):
    (path := tmp_path / "mine.json").write_text(json.dumps(SHEET))

    def reaches(served, token=None, **headers):
        device = Device(f"{served.url}editor/", token)
        with device.http:
            reply = device.http.get("/api/sheets", headers={key.replace("_", "-"): headers[key] for key in headers})
        return "mine.json" in reply.text

    play, proxied, site = (
        serve(folder=str(n), editor_folder=SheetFolder(str(path)), **options)
        for n, options in enumerate([{}, {"lan": False, "url": "https://table.test/"}, {"reach": "serve"}])
    )
    assert (reaches(play), reaches(proxied, proxied.key)) == (True, True)
    _, bob = play.with_friend()
    assert not any(
        [
            reaches(play, bob.token),
            reaches(play, play.key, x_forwarded_for="192.0.2.9"),
            reaches(proxied),
            reaches(proxied, proxied.key, host="table.test"),
            reaches(proxied, proxied.key, referer="https://table.test/editor/"),
            reaches(site),
        ]
    )


def test_one_room_mixes_languages_and_stores_none(serve, tmp_path, monkeypatch):
    for name, value in write_made_up_language(tmp_path).items():
        monkeypatch.setenv(name, value)
    served = serve()
    ann, bob = served.host, served.device(address="192.0.2.2")
    bob.http.headers["accept-language"] = MADE_UP
    served.device(served.key).http.post(
        "/api/new-game",
        json={"setup": {"sheet": "meadow"}, "players": ["Ann"], "rivals": ["novice"], "friends": True, "lobby": True},
        headers={"accept-language": MADE_UP},
    )
    with refused("name-taken") as caught:
        bob.move("join", "Ann")
    words = [caught.value.message, bob.table["boss"]["name"], bob.seat("Novice")["title"], bob.ask("sheet")["name"]]
    assert not english_in(" ".join(words), but=["Ann"])
    assert (ann.table["boss"]["name"], ann.seat("Novice")["title"]) == ("Tough Cyclops", "Novice")
    assert served.journal.read_bytes().isascii()
    assert words[1] not in served.journal.read_text()


def test_a_sheets_art_and_the_scripts_are_compressed_and_never_asked_for_again(served):
    host = served.host
    host.new_game("Ann", sheet="meadow", deck=None, layout="fresh")
    kinds = host.ask("sheet")["parts"]["kinds"]
    host.ask("new-game", {})
    assert host.ask("sheet")["parts"]["kinds"] == kinds
    script = re.search(r'src="\./([^"]*main\.js)"', host.http.get("/").text)[1]
    for path in (kinds, script):
        headers = host.http.get(f"/{path}").headers
        assert (headers["content-encoding"], "immutable" in headers["cache-control"]) == ("gzip", True)
    assert "sword" in host.http.get(f"/{kinds}", headers={"accept-encoding": "identity"}).json()


def test_under_a_sub_path_a_page_finds_its_files_whatever_the_proxy_strips(open_site):
    site = open_site("https://club.test/games/tear/")
    http = site.device().http
    assert http.get("/games/tear").headers["location"] == "/games/tear/"
    for path in ("/", "/games/tear/"):
        assert 'src="/games/tear/static/' in http.get(path).text
    assert http.post("/games/tear/rooms").json()["join_url"].startswith("https://club.test/games/tear/r/")
