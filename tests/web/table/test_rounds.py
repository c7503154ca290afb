"""A game through the routes that the page uses."""

import json

import pytest

import tearsim
from support.table import MONSTERS, STRIP_POINTS, eventually, refused, scribble, strip


def test_a_finished_game_is_a_record_with_the_tables_settings(served):
    host = served.host
    host.new_game("Ann", bonuses=True)
    for number in (1, 2, 3):
        with refused("not-now"):
            host.ask("record")
        host.play_round("Ann", strip(number))
        if number < 3:
            host.move("next")
    record = host.ask("record")
    assert [played.score for played in tearsim.replay(record).players[0].rounds] == STRIP_POINTS
    assert (host.seat("Ann")["total"], host.table["winners"]) == (18, ["Ann"])
    assert record["settings"] == {
        "snap": 0.5,
        "tolerance": 0.1,
        "neck": 3,
        "minutes": 2,
        "from_edge": True,
        "meter": 600,
    }
    (kept,) = served.folder.path.glob("game-*.json")
    assert json.loads(kept.read_text("utf-8")) == record


def test_the_clock_starts_once_all_are_ready(served):
    ann, bob = served.with_friend()
    ann.move("ready", "Ann")
    served.seconds += 50
    with refused("not-now"):
        ann.tear("Ann", strip(1))
    bob.move("ready", "Bob")
    served.seconds += 20
    assert [(seat["tearing"], seat["seconds"]) for seat in ann.table["seats"]] == [(True, 100), (True, 100)]


def test_a_late_stroke_is_refused_and_one_on_its_way_is_not(served):
    ann, _ = served.with_friend()
    ann.move("start")
    served.seconds += 121
    ann.tear("Ann", strip(1))
    served.seconds += 1
    with refused("late"):
        ann.tear("Ann", strip(2))
    eventually(lambda: ann.table["phase"] == "keeping")
    assert ann.seat("Ann")["total"] == 8


def test_a_stroke_meant_for_an_earlier_round_is_late(served):
    host = served.host
    host.new_game("Ann")
    host.play_round("Ann")
    host.move("next")
    host.move("ready", "Ann")
    stroke = {"event": "stroke", "name": "Ann", "id": "x", "side": "front", "points": strip(1)}
    with refused("late"):
        host.ask("move", {"game": host.table["id"], "round": 1, "move": stroke})


def test_a_repeated_stroke_is_acknowledged_again_and_torn_once(served):
    ann, _ = served.with_friend()
    ann.move("start")
    first = ann.tear("Ann", strip(1), id="same")
    assert ann.tear("Ann", strip(1), id="same") == first
    ann.move("done", "Ann")
    assert ann.tear("Ann", strip(1), id="same") == first
    assert (first["tears"], len(first["pieces"]), round(first["length"])) == (1, 2, 120)


@pytest.mark.parametrize(
    ("points", "code"),
    [
        (scribble(1000), "over-limit"),
        ([[x / 100, 5] for x in range(2001)], "over-limit"),
        ([[0, 0], [1e9, 5]], "bad-input"),
        ([[0, 0], ["5", 5]], "bad-input"),
        ([[0, 9]], "rule"),
        ([[60, 90], [60, 95]], "rule"),
    ],
    ids=["scribble", "long", "far", "text", "click", "no-edge"],
)
def test_a_refused_stroke_leaves_the_round_unharmed(served, points, code):
    host = served.host
    host.new_game("Ann")
    host.move("ready", "Ann")
    before = host.tear("Ann", strip(1))
    with refused(code):
        host.tear("Ann", points)
    assert host.ask("paper", name="Ann", round=1) == before
    host.tear("Ann", strip(2))
    host.move("done", "Ann")
    assert host.seat("Ann")["total"] == 12


def test_strokes_that_only_together_make_too_many_pieces_are_refused(served):
    host = served.host
    host.new_game("Ann", meter=False)
    host.move("ready", "Ann")
    zigzag = [[(-5, 165)[n % 2], 2 * n] for n in range(60)]
    host.tear("Ann", zigzag)
    with refused("over-limit", "1,000 pieces"):
        host.tear("Ann", [point[::-1] for point in zigzag])
    assert host.seat("Ann")["tears"] == 1


def test_the_meter_cuts_a_tear_short_and_then_refuses(served):
    host = served.host
    host.new_game("Ann")
    host.move("ready", "Ann")
    paper = host.tear("Ann", [[(-1, 121)[n % 2], 10 * n] for n in range(1, 9)], side="back")
    assert paper["length"] == pytest.approx(600, abs=0.01)
    with refused("rule", "meter is empty"):
        host.tear("Ann", strip(3))


def test_real_paper_can_be_turned_off(served):
    host = served.host
    host.new_game("Ann", minutes=None, from_edge=False, neck=False, meter=False)
    host.move("ready", "Ann")
    served.seconds += 10_000
    assert len(host.tear("Ann", [[60, 90], [70, 90], [70, 99], [60, 90]])["pieces"]) == 2
    assert [host.table["settings"][key] for key in ("minutes", "meter", "neck")] == [None, None, 0]


def test_a_player_may_keep_a_scoring_piece_and_the_host_applies_the_default_for_the_rest(served):
    ann, bob = served.with_friend()
    ann.move("start")
    for device, name in ((ann, "Ann"), (bob, "Bob")):
        device.tear(name, strip(1))
        device.move("done", name)
    with refused("rule", "not inside any piece"):
        ann.move("keep", "Ann", point=[-5, 5])
    ann.move("keep", "Ann", point=[5, 5])
    ann.move("next")
    assert [seat["total"] for seat in ann.table["seats"]] == [0, 8]
    areas = [
        device.ask("paper", name=name, round=2)["pieces"][0]["area"] for device, name in ((ann, "Ann"), (bob, "Bob"))
    ]
    assert areas == pytest.approx([3660, 15540], abs=5)


def test_players_on_one_device_take_turns_each_with_a_full_clock(served):
    host = served.host
    host.new_game("Ann", "Bob")
    with refused("not-now", "not Bob's turn"):
        host.move("ready", "Bob")
    host.move("ready", "Ann")
    served.seconds += 200
    eventually(lambda: host.seat("Ann")["done"])
    served.seconds += 200
    host.move("ready", "Bob")
    assert host.seat("Bob")["seconds"] == 120
    host.move("done", "Bob")
    assert host.table["phase"] == "keeping"


def test_nobody_waits_for_a_player_without_paper(served):
    host = served.host
    sheet = {"size": [40, 40], "front": [{"kind": "cyclops", "at": [20, 20], "size": 12}]}
    quests = [{"front": {"cyclops": 1}, "points": 1}]
    deck = {"cards": [{"id": str(n), "type": "monster" if n else "boss", "quests": quests} for n in range(4)]}
    host.new_game(
        "Ann",
        sheet=host.ask("upload/sheet", sheet, name="one.json")["label"],
        deck=host.ask("upload/deck", deck, name="one.json")["label"],
    )
    host.play_round("Ann")
    host.move("next")
    host.move("next")
    assert (host.table["phase"], host.seat("Ann")["total"]) == ("over", 1)


def test_face_down_cards_are_never_sent(served):
    ann, bob = served.with_friend(bonuses=True)
    for number in (1, 2, 3):
        ann.move("start")
        sent = json.dumps([bob.tear("Bob", strip(number)), ann.move("stop"), bob.table, bob.ask("sheet")])
        assert sum(f'"{card}"' in sent for card in MONSTERS) == number
        assert sum(f"extra-{n}" in sent for n in (1, 2, 3)) == number
        if number < 3:
            ann.move("next")


def test_others_tears_stay_hidden_until_time_is_up(served):
    ann, bob = served.with_friend()
    ann.move("start")
    before = ann.ask("table")
    assert "total" not in bob.tear("Bob", strip(1))
    assert ann.ask("table") == before
    bob.move("done", "Bob")
    with refused("hidden"):
        ann.ask("paper", name="Bob", round=1)
    ann.move("done", "Ann")
    assert ann.ask("paper", name="Bob", round=1)["total"] == 8


def test_a_handicap_wobbles_the_stored_tears_and_still_frees_the_piece(served):
    host = served.host
    host.new_game("Ann")
    host.move("handicap", "Ann", hand="shaky")
    host.play_round("Ann", [[0, 30], [120, 30]])
    with refused("not-now"):
        host.move("handicap", "Ann", hand=None)
    for _ in range(2):
        host.move("next")
        host.move("stop")
    record = host.ask("record")
    (player,) = record["players"]
    misses = [abs(y - 30) for _, y in player["rounds"][0]["tears"][0]]
    assert player["hand"] == "shaky"
    assert 0.3 < max(misses) < 6
    assert tearsim.replay(record).players[0].total == host.seat("Ann")["total"] == 8
