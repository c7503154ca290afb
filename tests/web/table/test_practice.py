"""Practice, par and own files."""

import json

import pytest

import tearsim
from support.table import DECK, SHEET, eventually, refused, scribble, strip

PRACTICE = {"sheet": "strips.json", "deck": "deck.json", "cards": ["giant"]}


def test_practice_scores_a_stroke_under_real_paper(served):
    guest = served.device()
    paper = guest.ask("practice", PRACTICE | {"tears": [strip(1)], "strokes": [[[3, 60], [122, 60]]]})
    assert (paper["total"], paper["made"]) == (12, [[[0, 60], [3, 60], [122, 60]]])
    with refused("over-limit"):
        guest.ask("practice", PRACTICE | {"strokes": [scribble(1000)]})


def test_a_verdict_marks_the_icon_that_spoiled_it(served):
    paper = served.host.ask("practice", PRACTICE | {"tears": [[[-2, 30], [80, 30], [80, -2]]]})
    assert paper["pieces"][1]["marks"] == [{"icon": "cyclops-1", "mark": "spoiled", "label": "×"}]


def test_practice_par_is_torn_under_the_same_settings(served):
    par = eventually(lambda: served.host.ask("par/practice", PRACTICE | {"hand": "shaky"}).get("par"), 90)
    assert 14 <= par["rounds"][0]["total"] <= 20
    assert "2 mm from the icons" in par["remark"]


def test_par_waits_for_the_end_of_the_game(served):
    host = served.host
    host.new_game("Ann")
    host.move("ready", "Ann")
    for path, body in (("par/game", {"name": "Ann"}), ("par/practice", PRACTICE)):
        with refused("not-now"):
            host.ask(path, body)
    for event in ("stop", "next", "stop", "next", "stop"):
        host.move(event)
    par = eventually(lambda: host.ask("par/game", {"name": "Ann"}).get("par"), 90)
    assert len(par["rounds"]) == 3
    assert sum(paper["total"] for paper in par["rounds"]) >= 14


@pytest.mark.parametrize("suffix", ["json", "svg"])
def test_an_uploaded_sheet_can_be_played_also_after_a_restart(serve, tmp_path, suffix):
    path = tmp_path / f"mine.{suffix}"
    tearsim.save_sheet(tearsim.load_sheet(SHEET), path)
    first = serve()
    assert first.host.ask("upload/sheet", content=path.read_bytes(), name=f"../{path.name}")["label"] == "mine.json"
    host = serve().host
    host.new_game("Ann", sheet="mine.json")
    host.play_round("Ann", strip(1))
    assert host.seat("Ann")["total"] == 8


def test_a_bad_upload_is_named_and_a_utf16_one_is_read(served):
    with refused("bad-input", "mine.json: line 1"):
        served.host.ask("upload/deck", content=b"{oops", name="mine.json")
    label = served.host.ask("upload/deck", content=json.dumps(DECK).encode("utf-16"), name="deck.json")["label"]
    assert served.host.ask("shelves")["decks"] == ["deck.json", "built-in", label]
