"""A game through the routes that the page uses."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tearsim
from support.table import DECK, MONSTERS, SHEET, STRIP_POINTS, eventually, refused, scribble, strip
from tearsim.table.strokes import make_stroke
from tearsim.web.rooms import session


def test_a_finished_game_is_a_record_with_the_tables_settings(served):
    host = served.host
    host.new_game("Ann", bonuses=True)
    for number in (1, 2, 3):
        with refused("not-now"):
            host.ask("record", id=host.table["id"])
        host.play_round("Ann", strip(number))
        if number < 3:
            host.move("next")
    record = host.ask("record", id=host.table["id"])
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
    (kept,) = served.site.folder.glob("game-*.json")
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


def test_a_late_stroke_does_not_count_and_one_on_its_way_is_not(served):
    ann, _ = served.with_friend()
    ann.move("start")
    served.seconds += 121
    ann.tear("Ann", strip(1))
    served.seconds += 1
    assert ann.tear("Ann", strip(2)) == {"late": True}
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


def test_a_page_that_has_the_paper_is_sent_only_the_pieces_that_changed(served):
    host = served.host
    host.new_game("Ann", meter=False)
    host.move("ready", "Ann")
    # Two strips, a slit in one, and two cuts that make pieces of one size.
    tears = [
        strip(1),
        strip(2),
        [[-1, 10], [30, 15]],
        [[-1, 100], [121, 100]],
        [[0, 100], [120, 160]],
        [[-1, 2], [9, 2]],
    ]
    held, counts = [], []
    for number, points in enumerate(tears):
        stroke = {"event": "stroke", "name": "Ann", "id": f"new {number}", "side": "front", "points": points}
        answer = host.ask("move", {"game": host.table["id"], "round": 1, "move": stroke, "have": number})
        counts.append(sum(isinstance(piece, dict) for piece in answer["pieces"]))
        held = [held[piece] if isinstance(piece, int) else piece for piece in answer["pieces"]]
        whole = host.ask("paper", name="Ann", round=1)["pieces"]
        assert [(p["area"], len(p["slits"]), p["partial"]) for p in held] == [
            (p["area"], len(p["slits"]), p["partial"]) for p in whole
        ]
        for piece, same in zip(held, whole, strict=True):
            lines = [np.reshape(steps, (-1, 2)).cumsum(axis=0) / 1000 for steps in piece["rings"] + piece["slits"]]
            assert [line.tolist() for line in lines] == same["rings"] + same["slits"]
    assert counts == [2, 2, 1, 2, 2, 1]
    assert ["sword-1"] in [piece["partial"] for piece in held]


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
    with refused("not-now", "not Bob’s turn"):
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
            ann.move("next", force=True)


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
    record = host.ask("record", id=host.table["id"])
    (player,) = record["players"]
    misses = [abs(y - 30) for _, y in player["rounds"][0]["tears"][0]]
    assert player["hand"] == "shaky"
    assert 0.3 < max(misses) < 6
    assert tearsim.replay(record).players[0].total == host.seat("Ann")["total"] == 8


def test_a_costly_stroke_holds_up_nobodys_score_and_still_counts(served, monkeypatch):
    ann, bob = served.with_friend()
    ann.move("start")
    ann.tear("Ann", strip(1))
    began, go_on = threading.Event(), threading.Event()

    def slowly(stroke, table):
        began.set()
        go_on.wait(60)
        return make_stroke(stroke, table)

    monkeypatch.setattr(session, "make_stroke", slowly)
    with ThreadPoolExecutor() as pool:
        costly = pool.submit(bob.tear, "Bob", strip(1))
        began.wait(60)
        served.seconds += 123
        try:
            eventually(lambda: ann.table["phase"] == "keeping")
            assert ann.totals == {"Ann": 8, "Bob": 0}
        finally:
            go_on.set()
        costly.result()
    assert ann.totals == {"Ann": 8, "Bob": 8}


@pytest.mark.parametrize(("yes", "total"), [(True, 12), (False, 8)])
@pytest.mark.parametrize("minutes", [2, None])
def test_late_tears_wait_for_the_hosts_answer(served, minutes, yes, total):
    ann, bob = served.with_friend(minutes=minutes)
    ann.move("start")
    bob.tear("Bob", strip(1))
    ann.move("stop")
    served.seconds += 5
    for _ in range(2):
        assert bob.tear("Bob", strip(2), id="offline") == {"late": True}
    assert (ann.seat("Bob")["late"], ann.totals["Bob"]) == (1, 8)
    ann.move("accept", "Bob", yes=yes)
    assert (ann.seat("Bob")["late"], ann.totals["Bob"]) == (0, total)


def test_late_tears_in_the_last_round_change_the_winner_the_record_and_the_tally(served):
    ann, bob = served.with_friend()
    for event in ("stop", "next", "stop", "next", "start", "stop"):
        ann.move(event)
    assert [ann.table["final"], bob.table["final"]] == [False, True]
    assert ann.ask("history")["games"][0]["winners"] == ["Ann", "Bob"]
    served.seconds += 5
    bob.tear("Bob", strip(1))
    ann.move("accept", "Bob")
    assert ann.table["winners"] == ann.ask("history")["games"][0]["winners"] == ["Bob"]
    assert ann.tally == {"Ann": (1, 0, 0), "Bob": (1, 1, 8)}


def test_late_tears_keep_to_the_meter(served):
    ann, bob = served.with_friend()
    ann.move("start")
    ann.move("stop")
    served.seconds += 5
    bob.tear("Bob", [[(-1, 121)[n % 2], 10 * n] for n in range(1, 9)])
    with refused("rule", "meter is empty"):
        bob.tear("Bob", strip(3))


def test_a_pause_stops_every_clock_and_all_tearing(served):
    ann, bob = served.with_friend()
    ann.move("start")
    served.seconds += 20
    ann.move("pause", on=True)
    bob.tear("Bob", strip(1))  # it was on its way
    served.seconds += 500
    with refused("paused"):
        bob.tear("Bob", strip(2))
    ann.move("pause", on=False)
    served.seconds += 10
    assert bob.tear("Bob", strip(2))["tears"] == 2
    assert [seat["seconds"] for seat in ann.table["seats"]] == [90, 90]


def test_the_cost_of_keeping_a_piece_includes_a_goal(served):
    ann, _ = served.with_friend(deck=served.goal_deck(), bonuses=True)
    ann.move("start")
    ann.tear("Ann", strip(1))
    ann.move("stop")
    assert ann.ask("keeping", {"name": "Ann", "point": [5, 5]}) == {"cost": 11, "goal": 3}
    assert ann.totals["Ann"] == 11


def test_the_coach_speaks_after_a_round_and_its_change_scores_what_it_says(served):
    host, whose = served.host, {"name": "Ann", "round": 1}
    host.new_game("Ann")
    with refused("not-now"):
        host.ask("coach", whose)
    host.play_round("Ann", strip(1))
    coaching = host.result("coach", whose)
    change = coaching["change"]
    assert coaching["best"]["total"] >= change["paper"]["total"] == 8 + change["gain"] > 8
    tears = [*([] if change["dropped"] else [strip(1)]), *change["added"]]
    cards = [tearsim.load_deck(DECK)[card["id"]] for card in host.table["cards"][0]]
    assert tearsim.score(tearsim.load_sheet(SHEET), tears, cards, neck=3).total == 8 + change["gain"]
