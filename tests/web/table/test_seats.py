"""Who may do what."""

import pytest

from support.table import refused, strip
from tearsim.web.addresses import likeliest_first
from tearsim.web.server import listen


def test_only_a_seats_holder_acts_for_it(served):
    ann, bob = served.with_friend()
    ann.move("start")
    for other in (ann, served.device()):
        with refused("wrong-seat"):
            other.tear("Bob", strip(1))
        with refused("wrong-seat"):
            other.move("done", "Bob")
    with refused("no-token"):
        served.device("short").ask("table")
    assert (bob.seat("Bob")["tears"], bob.seat("Bob")["tearing"]) == (0, True)


def test_only_the_host_starts_and_ends_rounds_or_games(served):
    _, bob = served.with_friend()
    for event in ("deal", "start", "stop", "next", "tick"):
        with refused("not-host"):
            bob.move(event)
    for event, details in [("pause", {"on": True}), ("admit", {"name": "Bob"}), ("accept", {"name": "Bob"})]:
        with refused("not-host"):
            bob.move(event, **details)
    with refused("not-host"):
        bob.move("join", "x", bot="novice")
    with refused("not-host"):
        bob.new_game("Bob")
    with refused("not-host"):
        bob.ask("host", {})


def test_without_friends_any_browser_on_this_machine_may_take_over(serve):
    table = serve(lan=False)
    table.host.new_game("Ann")
    other = table.device()
    other.ask("host", {})
    assert other.seat("Ann")["mine"]


def test_the_host_cannot_choose_the_deal(served):
    served.host.new_game("Ann", friends=True)
    served.host.move("deal", monsters=["no", "such", "cards"])
    assert served.host.table["phase"] == "tearing"


def test_joining_needs_a_free_name_and_after_the_deal_the_hosts_consent(served):
    served.host.new_game("Ann", friends=True)
    bob = served.device()
    with refused("name-taken"):
        bob.move("join", " ANN ")
    with refused("bad-input", "needs a name"):
        bob.move("join", " \n")
    for name in ("Bob", "Bob", "Cy"):
        bob.move("join", name)
    with refused("wrong-seat"):
        bob.move("leave", "Ann")
    served.host.move("leave", "Cy")
    served.host.move("deal")
    served.device().move("join", "Di")
    assert [seat["name"] for seat in bob.table["seats"]] == ["Ann", "Bob"]


def test_a_table_seats_fifty(served):
    served.host.new_game(*map(str, range(49)), friends=True)
    served.device().move("join", "last")
    with refused("over-limit", "50 players"):
        served.device().move("join", "one too many")


def test_a_set_up_that_cannot_be_dealt_leaves_the_game_in_progress(served):
    served.host.new_game("Ann")
    before = served.host.table
    with refused("rule", "rule G2"):
        served.host.new_game("Ann", deck="built-in", boss="greedy-dragon")
    with refused("name-taken"):
        served.host.new_game("Ann", "ann")
    with refused("rule", "at least one player"):
        served.host.new_game()
    assert served.host.table == before


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://other.invalid"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"host": "other.invalid"},
    ],
)
def test_pages_from_other_origins_cannot_act(served, headers):
    response = served.host.http.post("/api/host", json={}, headers=headers)
    assert response.status_code == 403


def test_no_request_reads_a_file_by_path(served, tmp_path):
    path = tmp_path / "deck.json"
    path.write_text("{}")
    for label in (str(path), "../../deck.json"):
        with refused("no-file"):
            served.host.ask("preview", sheet="meadow", deck=label)
        with refused("no-file"):
            served.host.new_game("Ann", sheet=label)
    assert served.host.http.get("/static/%2e%2e/app.py").status_code == 404


def test_without_lan_the_server_listens_on_loopback_only():
    with listen() as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(
    "routing_table",
    [
        "Iface Destination Gateway Flags RefCnt Use Metric Mask\n"
        "vboxnet0 0038A8C0 00000000 0001 0 0 0 00FFFFFF\nwlan0 00000000 0100000A 0003 0 0 600 00000000 0 0 0",
        "Destination Gateway Flags Netif\ndefault link#17 UCSg utun3\ndefault 10.0.0.1 UGScg en0",
        "0.0.0.0 0.0.0.0 172.17.0.2 172.17.0.1 281\n0.0.0.0 0.0.0.0 10.0.0.1 10.0.0.7 35",
    ],
    ids=["linux", "macos", "windows"],
)
def test_friends_are_invited_to_the_address_on_the_default_route(routing_table):
    own = ["127.0.0.1/8", "172.17.0.1/255.255.0.0", "192.168.56.1/24", "10.0.0.7/24", "169.254.1.1/16"]
    assert likeliest_first(own, routing_table) == ["10.0.0.7", "192.168.56.1", "172.17.0.1"]


@pytest.mark.parametrize("name", ["\u3164", "\u200d\u2060", "\u2800 \ufe0f", "\u00ad", "\u0301"])
def test_a_name_must_be_visible(served, name):
    served.host.new_game("Ann", friends=True)
    with refused("bad-input", "can be seen"):
        served.device().move("join", name)
    with refused("bad-input", "can be seen"):
        served.host.new_game(name)


@pytest.mark.parametrize("twin", ["Jose\u0301", "JOSÉ", "Jo\u200dsé\u3164", "\uff2aosé"])
def test_names_that_look_the_same_are_one_seat(served, twin):
    served.host.new_game("José", friends=True)
    with refused("name-taken"):
        served.device().move("join", twin)
    with refused("name-taken"):
        served.host.new_game("José", twin)


def test_a_name_is_measured_in_characters(served):
    served.host.new_game("🐉" * 60, "e\u0301" * 60, friends=True)
    assert [seat["name"] for seat in served.host.table["seats"]] == ["🐉" * 60, "é" * 60]
    with refused("over-limit", "60 characters"):
        served.device().move("join", "x" * 61)


def test_the_right_key_keeps_a_guests_seat_and_a_wrong_one_is_refused(served):
    ann, bob = served.with_friend()
    with refused("not-host"):
        bob.ask("host", {"key": "0" * 32})
    assert bob.seat("Bob")["mine"]
    bob.ask("host", {"key": served.key})
    assert [seat["mine"] for device in (ann, bob) for seat in device.table["seats"]] == [True] * 4
