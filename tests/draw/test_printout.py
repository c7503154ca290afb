"""What is on which page, and what is refused."""

import io
import math
from pathlib import Path

import numpy as np
import pytest

import tearsim
from support.drawing import AWKWARD, COLOURS, Page, card, flat_deck, flat_sheet, page_texts, sheet_pdf
from tearsim.draw import palette
from tearsim.errors import InputWarning

WHOLE_GAME = {"cards": flat_deck(), "rules": True, "score_sheet": True, "calibration": True, "copies": 2}
PAGES = {
    "Flat · front": "Flat front",
    "Flat · back": "Flat back",
    "BOSS": "cards",
    "Boss Flat": "card backs",
    "Flat How to play": "rules",
    "Flat Tear out": "cover",
    "Score sheet": "Score sheet",
    "Calibration: front": "Calibration front",
    "Calibration 1.": "Calibration back",
}


def contents(pdf):
    def name(text):
        return next(page for words, page in PAGES.items() if words in text)

    return [name(text) for text in page_texts(pdf)]


def test_in_duplex_every_front_is_on_an_odd_page_with_its_back_after_it():
    pdf = io.BytesIO()
    steps = tearsim.print_sheet(flat_sheet(), pdf, **WHOLE_GAME)
    assert contents(pdf.getvalue()) == [
        *["Flat front", "Flat back"] * 2,
        *[
            "cards",
            "card backs",
            "rules",
            "cover",
            "Score sheet",
            "Score sheet",
            "Calibration front",
            "Calibration back",
        ],
    ]
    assert [step.split(":")[0] for step in steps[1:]] == [f"Pages {n}" for n in ("1-4", "5-6", "7-8", "9-10", "11-12")]


@pytest.mark.parametrize(("flip", "end"), [("long", "same"), ("short", "other")])
def test_for_a_one_sided_printer_all_fronts_come_first_with_steps_to_feed_them_again(flip, end):
    pdf = io.BytesIO()
    steps = tearsim.print_sheet(flat_sheet(), pdf, one_sided=True, flip=flip, copies=3, score_sheet=True)
    assert contents(pdf.getvalue()) == ["Flat front"] * 3 + ["Flat back"] * 3 + ["Score sheet"]
    assert [step[:20] for step in steps[1::2]] == ["Pages 1-3: the front", "Pages 4-6: the back "]
    assert f"the {end} end going in first" in steps[2]


def test_copies_add_almost_nothing_to_the_file():
    one, fifty = (sheet_pdf(flat_sheet(), copies=copies) for copies in (1, 50))
    assert len(page_texts(fifty)) == 100
    assert len(fifty) - len(one) < 50_000


@pytest.mark.parametrize("flip", ["long", "short"])
def test_each_card_has_the_back_of_its_own_type(flip):
    deck = flat_deck(card("duo", "bonus", {"any-weapon": 1, "any-boss": 1}))
    pdf = sheet_pdf(flat_sheet(), cards=deck, copies=0, flip=flip)
    front, back = Page(pdf, 0, 2), Page(pdf, 1, 2)
    for colour in palette.CARD_COLOURS.values():
        places = []
        for page in (front, back):
            spots = (
                np.argwhere((page.image == list(bytes.fromhex(colour[1:]))).all(axis=2))[:, ::-1] + 0.5
            ) * page.pixel
            spots = page.through(spots, flip) if page is back else spots
            cells, counts = np.unique(np.round((spots - page.size / 2) / (63, 84)), axis=0, return_counts=True)
            places.append(cells[counts > 1500].tolist())
        assert places[0] == places[1] != []


def test_cards_show_own_art_and_all_their_rules_and_leave_out_what_the_sheet_lacks():
    rules = {"corner": True, "whole_curses": 2, "treasure_factor": 3, "curse_factor": 0}
    quests = [{"front": {"wand": 1, "any-monster": n}, "points": 1000 + n, **rules} for n in (1, 2, 3)]
    deck = flat_deck(
        {"id": "x", "name": "$a$ <b>", "type": "bonus", "quests": quests}, card("yeti", "boss", {"yeti": 1})
    )
    pdf = sheet_pdf(flat_sheet(), cards=deck, copies=0)
    text = page_texts(pdf)[0]
    assert "$a$ <b>" in text
    assert "1003" in text
    assert text.count("curses cost nothing") == 3
    assert "Yeti" not in text
    assert len(Page(pdf, 0, 2).spots(COLOURS["ogre"])) > 100


def test_the_rules_give_each_kind_its_category_and_value():
    text = page_texts(sheet_pdf(flat_sheet(), rules=True, copies=0))[0]
    for entry in ("wand weapon", "imp monster", "ogre boss", "gem treasure +3", "hex curse −2", "unofficial", "bonus"):
        assert entry in text


def test_the_rules_page_takes_any_number_of_kinds():
    front = [{"kind": f"k{n}", "polygon": [[n, 0], [n + 0.9, 0], [n, 9]]} for n in range(70)]
    kinds = {icon["kind"]: {"category": "weapon"} for icon in front}
    for icons, words in ((front, "60 of 70 kinds"), ([], "The icons")):
        sheet = tearsim.load_sheet({"size": [80, 20], "kinds": kinds, "front": icons})
        assert words in page_texts(sheet_pdf(sheet, rules=True, copies=0))[0]


def test_what_a_printout_lacks_is_said():
    long_card = {
        "id": "saga",
        "type": "boss",
        "quests": [{"front": {"ogre": n}, "points": n, "corner": True} for n in range(1, 13)],
    }
    with pytest.warns(InputWarning) as caught:
        sheet_pdf(flat_sheet(199, 286), cards=tearsim.load_deck({"cards": [long_card]}))
    said = " ".join(str(warning.message) for warning in caught)
    for words in ("no room for a ruler", "0 monster cards", "'saga' is too long for one card, and is printed on 2"):
        assert words in said


def test_a_name_stays_text():
    assert "$x_1$ <b>&\\frac Пещера" in page_texts(sheet_pdf(flat_sheet(name=AWKWARD)))[0]


@pytest.mark.parametrize(
    ("size", "options", "words"),
    [
        ((300, 300), {}, "300 × 300 mm the sheet does not fit on A4, which holds 200 × 287 mm.*never shrunk"),
        ((100, 280), {"page": "Letter"}, "fits with --page a4"),
        ((204, 204), {}, "fits with --page letter"),
        ((210, 290), {}, "fits with --margin 0,"),
        ((215.9, 279.4), {}, "fits with --page letter"),
        ((290, 205), {}, "fits with --margin 2.5,"),
        ((198, 280), {"back_offset": (2, 0)}, "196 × 287 mm with a margin of 5 mm and this back offset"),
        ((100, 140), {"page": "a3"}, "unknown page 'a3'"),
        ((100, 140), {"flip": "lnog"}, "did you mean 'long'"),
        ((100, 140), {"back_offset": 2}, "two numbers"),
        ((100, 140), {"back_offset": (0, math.nan)}, "two numbers"),
        ((100, 140), {"back_offset": (21, 0)}, "±20"),
        ((100, 140), {"margin": -1}, "margin must be"),
        ((100, 140), {"copies": 1.5}, "whole number"),
        ((100, 140), {"copies": 501}, "limit of 500 copies"),
        ((100, 140), {"copies": 0}, "nothing to print"),
        ((100, 140), {"cards": True}, "load_deck"),
        ((100, 140), {"cards": tearsim.load_deck({"cards": [card("y", "boss", {"yeti": 1})]})}, "none of the deck's"),
    ],
)
def test_a_refusal_says_why_and_leaves_the_old_file(tmp_path, size, options, words):
    path = tmp_path / "old.pdf"
    path.write_bytes(b"old")
    with pytest.raises(tearsim.InputError, match=words):
        tearsim.print_sheet(flat_sheet(*size), path, **options)
    assert path.read_bytes() == b"old"


def test_a_sheet_as_large_as_the_paper_is_printed_whole_with_a_note_on_icons_out_of_reach():
    with pytest.warns(InputWarning, match="margin of 40 mm cuts 5 icons"):
        front = Page(sheet_pdf(flat_sheet(210, 297), margin=40), 0, 5)
    wand = flat_sheet(210, 297).front[0].silhouette.centroid.coords[0]
    assert front.spots(COLOURS["wand"]).mean(axis=0) == pytest.approx(wand, abs=0.1)


def test_a_game_is_printed_in_words_for_the_table():
    name = "big_bad_witch_of_the_far_west"
    art = tearsim.load_kind(name, "boss", Path(__file__).parents[2] / "examples/space/robot.svg")
    sheet = tearsim.load_sheet({"size": [60, 40], "front": [{"kind": name, "at": [30, 20], "size": 18}]}, kinds=[art])
    quests = [{"front": {name: 1}, "points": 1, "max_area": 900}]
    deck = flat_deck({"id": "witch", "type": "boss", "quests": quests})
    with pytest.warns(InputWarning, match="a game needs"):
        cards, _, rules, _ = page_texts(sheet_pdf(sheet, cards=deck, rules=True, copies=0))
    assert "about 3 × 3 cm" in cards
    assert "big bad witch of the far west" in cards
    assert "big bad witch of the far west" in rules
    assert "bonus" not in rules
    assert "[" not in rules
