"""Printouts and pictures in other languages, and with a maker's words."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
import shapely
from scipy.ndimage import label

import tearsim
from support.catalogues import MADE_UP, english_in, write_made_up_language
from support.drawing import COLOURS, FLAG, Page, card, flat_deck, flat_sheet, page_texts, sheet_pdf, texts
from tearsim.draw.lettering import printable, width_of, wrapped
from tearsim.formats.builtin import example_tears_file


@pytest.fixture
def made_up(monkeypatch, tmp_path):
    for name, value in write_made_up_language(tmp_path).items():
        monkeypatch.setenv(name, value)


def assert_whole(pdf):
    """No text is shortened, leaves the trimmed page, or lies on other text."""
    assert "…" not in "".join(page_texts(pdf))
    for page in pypdfium2.PdfDocument(pdf):
        letters = page.get_textpage()
        shown = [n for n in range(letters.count_chars()) if letters.get_text_range(n, 1).strip()]
        boxes = shapely.box(*np.reshape([letters.get_charbox(n) for n in shown], (-1, 4)).T)
        assert shapely.contains(shapely.box(*page.get_trimbox()).buffer(-2), boxes).all() or len(shown) < 30
        one, other = shapely.STRtree(boxes).query(shapely.centroid(boxes), "within")
        assert np.abs(one - other).max(initial=0) <= 2


def test_a_game_in_a_longer_language_has_no_english_and_nothing_cut_off(made_up):
    rules = {"back": {"coin": 1, "any-curse": 1}, "min_area": 400, "max_area": 900, "min_length": 30, "inland": True}
    deck = tearsim.load_deck().adding(tearsim.load_deck({"cards": [card("7", "boss", {"axe": 1}, **rules)]}))
    sheet = replace(tearsim.load_sheet("meadow"), author="12", rules="34")
    pdf = sheet_pdf(sheet, cards=deck, rules=True, score_sheet=True, language=MADE_UP, bleed=3)
    home = sheet_pdf(sheet, language=MADE_UP, back_offset=(1, 0.5))
    assert english_in(" ".join(page_texts(pdf) + page_texts(home)), but=["Shintaro Ono Allplay cm"]) == []
    assert_whole(pdf)
    assert_whole(home)


def test_pictures_in_a_longer_language_have_no_english(made_up):
    deck, sheet = tearsim.load_deck(), tearsim.load_sheet("meadow")
    tears = tearsim.load_tears(example_tears_file("meadow"))
    result = tearsim.score(sheet, tears, [deck["tough-cyclops"], deck["skeleton"]])
    players = [{"name": name, "rounds": [{"tears": [[[0, 50], [148, 50]]], "keep": [70, 100]}]} for name in "12"]
    record = {"sheet": "meadow", "boss": "sly-cyclops", "monsters": ["skeleton", "slime", "bird"], "players": players}
    for subject in (result, sheet, tearsim.load_game(record)):
        words = " ".join(texts(tearsim.plot(subject, language=MADE_UP, edges="clean")))
        assert english_in(words) == []
        assert "…" not in words


def test_a_printout_follows_the_sheets_language_and_has_the_makers_words_as_text():
    words = {"monster": {"name": "bicho", "plural": "bichos"}, "boss": "$jefa$ {x}"}
    sheet = flat_sheet(language="es", author="Ana <b> 🐙", rules="Nada de {tijeras} ni $x_1$.", words=words)
    deck = flat_deck(card("dúo", "bonus", {"any-monster": 2, "wand": 1}), card("par", "boss", {"ogre": 1}, 3))
    sheet = replace(sheet, front=(*sheet.front, replace(sheet.front[1].moved(0, 50), id="imp-2")))
    pdf = sheet_pdf(sheet, cards=deck, rules=True, score_sheet=True, copies=0)
    cards, _, rules, cover, scores, _ = page_texts(pdf)
    assert "2 bichos de cualquier tipo" in cards
    assert "Elige una carta de $jefa$ {x}." in rules
    assert "Nada de {tijeras} ni $x_1$." in rules
    assert all("de Ana <b>" in page for page in (rules, cover))
    assert "$jefa$ {x}" in scores
    assert pypdfium2.PdfDocument(pdf).get_metadata_value("Author") == "Ana <b>"
    assert "How to play" in page_texts(sheet_pdf(sheet, rules=True, copies=0, language="EN"))[0]


def test_a_long_text_of_the_makers_is_printed_whole():
    sentences = [f"Rule {n} says that nobody may use scissors." for n in range(220)]
    pdf = sheet_pdf(flat_sheet(rules=" ".join(sentences)), rules=True, copies=0, one_sided=True)
    first, *others = page_texts(pdf)
    assert "Rule 0" not in first
    assert " ".join(others).replace("This game’s own rules ", "") == " ".join(sentences)


def many_kinds(count):
    art = [{"polygon": FLAG, "fill": COLOURS["imp"]}]
    kinds = {f"thing{n}z": {"category": "monster", "art": art} for n in range(count)}
    front = [{"kind": name, "at": [8 + n % 6 * 15, 8 + n // 6 * 15], "size": 9} for n, name in enumerate(kinds)]
    return tearsim.load_sheet({"size": [100, 100], "kinds": kinds, "front": front}), list(kinds)


@pytest.mark.filterwarnings("ignore:the deck has")
@pytest.mark.parametrize("count", [5, 8, 12, 20])
def test_a_card_with_a_quest_for_each_of_many_kinds_is_one_card_with_every_icon(count):
    sheet, names = many_kinds(count)
    quests = [{"front": {name: 1, names[n - 1]: 1}, "points": 100 + n} for n, name in enumerate(names)]
    deck = tearsim.load_deck({"cards": [{"id": "herd", "type": "monster", "quests": quests}]})
    pdf = sheet_pdf(sheet, cards=deck, copies=0, bleed=0)
    front, _ = page_texts(pdf)
    assert all(str(100 + n) in front for n in range(count))
    assert label((Page(pdf, 0).image == [0, 255, 255]).all(axis=2))[1] == 2 * count
    assert_whole(pdf)


@pytest.mark.filterwarnings("ignore:the deck has")
def test_a_recipe_of_many_kinds_is_printed_whole():
    sheet, names = many_kinds(30)
    deck = tearsim.load_deck({"cards": [card("all", "boss", dict.fromkeys(names, 1))]})
    pdf = sheet_pdf(sheet, cards=deck, copies=0, bleed=0)
    assert all(name in page_texts(pdf)[0] for name in names)
    assert_whole(pdf)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_japanese_wraps_without_spaces_and_no_line_starts_with_punctuation():
    text = "クエストの点をもらい、ピースをうら返します。「ボス」と「モンスター」はべつのなかまです。"
    for letters in range(7, 16):
        width = (letters + 0.5) * width_of("あ", 1)  # with no Japanese font installed, each is a wider box
        lines = wrapped(text, width, 1)
        assert "".join(lines) == text
        assert not any(line[0] in "、。」ー" or line[-1] == "「" or width_of(line, 1) > width for line in lines)


def test_japanese_without_a_font_is_refused_with_the_font_to_install(tmp_path):
    script = (
        "import sys, matplotlib.font_manager as fonts\n"
        "fonts.findSystemFonts = lambda: []\n"
        "fonts.fontManager.ttflist[:] = [font for font in fonts.fontManager.ttflist if 'mpl-data' in font.fname]\n"
        "from tearsim.__main__ import run\n"
        "run()"
    )
    command = [sys.executable, "-c", script, "print", "meadow", "--language", "ja", "--out", tmp_path / "a.pdf"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    assert (done.returncode, "Install Noto Sans CJK JP" in done.stderr) == (2, True)
    assert not (tmp_path / "a.pdf").exists()


@pytest.mark.filterwarnings("error::tearsim.errors.InputWarning")
def test_emoji_are_drawn_or_left_out_with_no_advice_on_fonts():
    names = ["Zoo 🦖 park", "Pirates 🏴‍☠️", "Ana 👍🏽 🇪🇸", "I ❤️ it", "1️⃣ go", "🐙"]
    assert list(map(printable, names)) == ["Zoo park", "Pirates", "Ana", "I ❤ it", "1 go", "octopus"]
    assert "Zoo park" in page_texts(sheet_pdf(flat_sheet(name=names[0])))[0]
