"""Practice, par and own files."""

import json

import pytest

import tearsim
from support.table import DECK, MONSTERS, SHEET, refused, scribble, strip

PRACTICE = {"sheet": "strips.json", "deck": "deck.json", "cards": ["giant"]}


def test_practice_scores_a_stroke_under_real_paper(served):
    guest = served.device()
    paper = guest.ask("practice", PRACTICE | {"tears": [strip(1)], "strokes": [[[3, 60], [122, 60]]]})
    assert (paper["total"], paper["made"]) == (12, [[[0, 60], [3, 60], [122, 60]]])
    with refused("over-limit"):
        guest.ask("practice", PRACTICE | {"strokes": [scribble(1000)]})


def test_a_verdict_marks_the_icon_that_spoiled_it(served):
    paper = served.host.ask("practice", PRACTICE | {"tears": [[[-2, 30], [80, 30], [80, -2]]]})
    assert [(mark["icon"], mark["mark"]) for mark in paper["pieces"][1]["marks"]] == [("cyclops-1", "spoiled")]


def test_practice_par_is_torn_under_the_same_settings(served):
    par = served.host.result("par/practice", PRACTICE | {"hand": "shaky"})
    assert 14 <= par["rounds"][0]["total"] <= 20
    assert "a shaky hand" in par["text"]


def test_practice_par_starts_from_the_players_tears(served):
    """They pass 0.3 mm under the icons, closer than the solver would dare."""
    gapless = SHEET | {
        "front": [*SHEET["front"][:3], *(icon | {"at": [icon["at"][0], 27.6]} for icon in SHEET["front"][3:6])]
    }
    label = served.host.ask("upload/sheet", gapless, name="tight.json")["label"]
    practice = PRACTICE | {"sheet": label, "hand": "shaky", "tears": [[[-2, 21.3], [122, 21.3]]]}
    yours = served.host.ask("practice", practice)["total"]
    par = served.host.result("par/practice", practice)
    assert par["rounds"][0]["total"] >= yours == 12


def test_a_sheets_own_deck_is_used_and_added_cards_extend_any_deck(serve):
    dearer = {
        "cards": [DECK["cards"][0] | {"quests": [{"front": {"sword": 2, "cyclops": 1}, "points": 9}], "text": "Fee"}]
    }
    host = serve(added={"more.json": tearsim.load_deck(dearer)}).host
    host.new_game("Ann", sheet=host.ask("upload/sheet", SHEET | {"deck": DECK}, name="own.json")["label"], deck=None)
    host.play_round("Ann", strip(3), strip(2))
    assert (host.table["boss"]["text"], host.totals) == ("Fee", {"Ann": 9})
    assert host.table["cards"][0][1]["id"] in MONSTERS


def test_a_deck_can_be_uploaded_as_a_table(served):
    table = b"card;type;needs;points\r\nOld Giant;boss;2 swords + 1 cyclops;7\r\n"
    label = served.host.ask("upload/deck", content=table, name="cards.csv")["label"]
    assert (
        served.host.ask("practice", PRACTICE | {"deck": label, "cards": ["old-giant"], "tears": [strip(1)]})["total"]
        == 9
    )


def test_par_waits_for_the_end_of_the_game(served):
    host, bob = served.with_friend()
    for path, body in (("par/game", {"name": "Ann"}), ("par/practice", PRACTICE)):
        for device in (host, bob, served.device()):
            with refused("not-now"):
                device.ask(path, body)
    for event in ("stop", "next", "stop", "next", "stop"):
        host.move(event)
    par = host.result("par/game", {"name": "Ann"})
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
    assert served.host.ask("site")["decks"] == ["deck.json", "built-in", label]
