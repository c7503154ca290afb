"""Decks as tables: read the same however a spreadsheet saves them, and written so that they read back."""

import csv
import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tearsim
from tearsim.formats.deck_needs import Vocabulary
from tearsim.formats.deck_table import deck_to_csv, read_deck_file
from tearsim.formats.kinds_json import built_in_kinds

SAMPLES = Path(__file__).parent.parent / "samples"
DECK = tearsim.load_deck(SAMPLES / "deck-v2.json")
ROWS = list(csv.reader(io.StringIO((SAMPLES / "deck.csv").read_text("utf-8"))))
HEADER = "card,type,needs,points"


def parse_needs(text, kinds):
    return Vocabulary(kinds).read(text, "front")


def as_csv(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def as_xlsx(*sheets, far=None):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        page = book.create_sheet(f"Tab {number}")
        for row in rows:
            page.append(row)
    if far:
        page[far] = "x"
    book.save(out)
    return out.getvalue()


def read(content, kinds=()):
    return read_deck_file(content.encode() if isinstance(content, str) else content, "cards", kinds)


@pytest.mark.parametrize("name", ["deck.csv", "deck-libreoffice.xlsx", "deck-libreoffice.ods"])
def test_a_table_is_the_same_deck_as_its_json(name):
    assert tearsim.load_deck(SAMPLES / name) == DECK


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(as_csv(ROWS, delimiter=";").replace("912.5", "912,5").encode("cp1252"), id="German Excel"),
        pytest.param(as_csv(ROWS, delimiter="\t").encode("utf-16"), id="Unicode text"),
        pytest.param(as_csv(ROWS, quoting=csv.QUOTE_ALL).replace('"6"', '"6.00"'), id="quoted, with decimals"),
        pytest.param(as_csv(row[::-1] for row in ROWS), id="columns reversed"),
        pytest.param(as_csv([*ROWS[:5], ROWS[2], *ROWS[5:]]), id="the header again"),
        pytest.param(as_csv(ROWS).replace("\n,,1 axe", "\nBONE PILE,monsters,1 axe"), id="the same name"),
        pytest.param(as_xlsx([["Read me first"]], [["", *row] for row in ROWS]), id="a second worksheet"),
    ],
)
def test_however_it_was_saved(content):
    assert read(content) == DECK


def test_a_table_gives_the_deck_that_its_json_file_does():
    assert tearsim.load_deck(SAMPLES / "deck-v2.json") == DECK


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Two Axes and a skeleton.", {"front": {"axe": 2, "skeleton": 1}}),
        ("axe x2; 2x bird & 3 × bow", {"front": {"axe": 2, "bird": 2, "bow": 3}}),
        ("sword, sword, any-boss", {"front": {"sword": 2, "any-boss": 1}}),
        ("2 cyclopes + 2 bosses", {"front": {"cyclops": 2, "any-boss": 2}}),
        ("2 monsters of one kind", {"front": {"any-monster": 2}, "same": ["monster"]}),
        ("any 3 different weapons", {"front": {"any-weapon": 3}, "different": ["weapon"]}),
        ("2 cutlasses + 2 wolves + 2 octopi", {"front": {"cutlass": 2, "wolf": 2, "octopus": 2}}),
        ("2 Ray-Guns + ball and chain + 8 ball", {"front": {"ray gun": 2, "ball and chain": 1, "8 ball": 1}}),
        ("2 剣、竜×3", {"front": {"剣": 2, "竜": 3}}),
        ("2 [Moon + Star]", {"front": {"moon + star": 2}}),
    ],
)
def test_needs_are_written_as_on_the_cards(text, expected):
    assert (
        parse_needs(text, ["cutlass", "wolf", "octopus", "ray gun", "ball and chain", "8 ball", "剣", "竜"]) == expected
    )


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("\nA,boss,2 swrods,1", "line 2: column needs: unknown kind 'swrods'; did you mean 'sword'.*brackets"),
        ("\nA,boss,2 bones,1", "line 2: .*'bones' could be 'bone' or 'bones'"),
        ("\nA,boss,dragon + coin,1", "line 2: .*'coin' is an icon of the back; put it under `back`"),
        ("\nA,boss,2 different weapons + any weapon,1", "line 2: .*in two ways"),
        ("\nA,boss,axe, skeleton,2", "line 2: more cells than columns; put quotes"),
        ("\nA,boss,,2", "line 2: column needs: no icons are named"),
        ("\nA,boss,axe,", "line 2: column points: the number is missing"),
        ("\nA,boss,axe,2.5", "line 2: column points: '2.5' should be a whole number"),
        ("\nA,boss,axe,-2", "line 2: points: should be greater"),
        ("\nA,bos,axe,2", "line 2: unknown type 'bos'; did you mean 'boss'"),
        ("\nA,,axe,2", "line 2: 'A' has no type"),
        ("\nA,boss,axe,2\n,bonus,bow,2", "line 3: 'A' is a boss card above"),
        ("\n,boss,axe,2", "line 2: .*no card above it"),
        ("\nA B,boss,axe,2\nA-B,boss,bow,2", "line 3: 'A-B' has the same id as 'A B' in line 2"),
        ("\nA,boss,most pieces,2", "line 2: only a bonus card"),
        (",goal\nA,bonus,,2,biggest", "line 2: unknown goal 'biggest'"),
        (",corner\nA,boss,axe,2,maybe", "line 2: column corner: expected yes or no"),
        (',max area\nA,boss,axe,2,"1,200"', "line 2: .*thousands or decimals"),
        (",back,blank back\nA,boss,axe,2,coin,x", "line 2: back: the back can't be blank"),
        (",treasure facter\nA,boss,axe,2,2", "did you mean 'treasure factor'"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_bad_row_is_named_with_what_to_do(rows, cause):
    with pytest.raises(tearsim.InputError, match=f"cards: .*{cause}"):
        read(HEADER + rows, ["bone", "bones"])


def test_every_bad_row_of_a_workbook_is_named_by_its_number():
    rows = [[], [], HEADER.split(","), ["A", "boss", "kraken", 1], ["B", "boss", "axe", "many"]]
    with pytest.raises(tearsim.InputError) as caught:
        read(as_xlsx(rows))
    assert [defect[:20] for defect in caught.value.defects] == ["row 4: column needs:", "row 5: column points"]


def zipped(parts):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def stretched_ods():
    with zipfile.ZipFile(SAMPLES / "deck-libreoffice.ods") as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    row = b"<table:table-row "
    return zipped(
        parts | {"content.xml": parts["content.xml"].replace(row, row + b'table:number-rows-repeated="999999" ', 1)}
    )


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: as_xlsx([["card", "type", "cost"]]), r"missing: needs, points\); write them in a row above"),
        (lambda: as_xlsx([]), "empty"),
        (lambda: as_xlsx(ROWS)[:2000], "damaged"),
        (lambda: zipped({"word/document.xml": "<a/>"}), "not a workbook"),
        (lambda: zipped({"xl/a.xml": " " * 50_000_001}), "limit of 50 MB"),
        (lambda: as_xlsx(ROWS, far="BZ1000000"), "limit of 2,000,000 cells.*row 1,000,000 and column 78"),
        (stretched_ods, "limit of 2,000,000 cells"),
    ],
)
def test_a_bad_workbook_is_named_with_what_to_do(make, cause):
    with pytest.raises(tearsim.InputError, match=f"cards: .*{cause}"):
        read(make())


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (f"{HEADER},artist\nA,boss,axe,2,Kim", "passed over: 'artist'"),
        (f"{HEADER}\nBOSSES,,,\nA,boss,axe,2", "line 2: 'BOSSES' has no type and no needs"),
        (as_xlsx(*[[HEADER.split(","), ["A", "boss", "axe", 2]]] * 2), "only the worksheet 'Tab 0' was read"),
    ],
    ids=["column", "row", "worksheet"],
)
def test_what_is_left_out_gets_a_note(content, note):
    with pytest.warns(tearsim.InputWarning, match=note):
        assert list(read(content)) == ["a"]


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    names = ["=1+1", "+cmd", "-x", "@a", "007", "1/2", "TRUE", "3 Mar", "'=x"]
    cards = [
        {"id": name, "name": name, "type": "boss", "quests": [{"front": {"axe": 1}, "points": 1}]} for name in names
    ]
    tearsim.save_deck(deck := tearsim.load_deck({"cards": cards}), tmp_path / "d.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "d.csv").read_text("utf-8-sig"))))
    assert [row["card"] for row in rows] == [f"'{name}" for name in names]
    assert tearsim.load_deck(tmp_path / "d.csv") == deck


words = st.lists(st.sampled_from([*"a2 ,;+'\"[]=-\né竜", "swords", "and", "weapon", "x", "card"]), max_size=4).map(
    "".join
)
names = words.filter(str.strip)
categories = st.lists(st.sampled_from(["weapon", "monster"]), max_size=2)


def counts(*known, **sizes):
    keys = st.sampled_from(known) | names.map(str.strip)
    return st.dictionaries(keys, st.integers(1, 3), max_size=3, **sizes)


quests = st.fixed_dictionaries(
    {"front": counts("sword", "coin", "any-weapon", "any-boss", min_size=1), "points": st.integers(0, 1000)},
    optional={
        "same": categories,
        "different": st.just(["boss"]),
        "corner": st.booleans(),
        "whole_curses": st.integers(0, 2),
        "curse_factor": st.integers(0, 2),
        "back": counts("curse", "any-curse", "any-treasure"),
        "max_area": st.sampled_from([1200, 1.125, 0.00001, 912.5]),
        "min_length": st.sampled_from([80, 62.125]),
        "notes": words,
    },
)
goals = st.fixed_dictionaries({"measure": st.just("paper-left"), "best": st.just("most"), "notes": words})
about = {"name": names, "text": words, "notes": words}
cards = st.fixed_dictionaries(
    {"id": names, "type": st.just("boss"), "quests": st.lists(quests, min_size=1, max_size=2)}, optional=about
) | st.fixed_dictionaries({"id": names, "type": st.just("bonus"), "goal": goals, "points": st.just(3)}, optional=about)


@given(st.lists(cards, min_size=1, max_size=3, unique_by=lambda card: card["id"].strip()), words)
def test_every_deck_reads_back_from_csv_the_same(cards, notes):
    deck = tearsim.load_deck({"cards": cards, "notes": notes})
    assert read(deck_to_csv(deck)) == deck


def test_list_shows_a_sheets_own_cards_and_writes_them_as_a_table(cli):
    own = {"cards": [{"id": "kraken", "type": "boss", "quests": [{"front": {"cutlass": 2}, "points": 9}]}]}
    sheet = {"size": [99, 99], "kinds": {"cutlass": {"category": "weapon"}}, "front": [], "deck": own}
    Path("game.json").write_text(json.dumps(sheet))
    Path("more.csv").write_text(f"{HEADER}\nCrab,monster,3 cutlasses,2\nKraken,boss,cutlass,4\n")
    assert "2 cutlasses" in cli("list", "game.json").stdout
    cli("list", "game.json", "--add-deck", "more.csv", "--csv", "all.csv")
    assert [(card.id, card.quests[0].needs) for card in tearsim.load_deck("all.csv").cards] == [
        ("kraken", "1 cutlass"),
        ("crab", "3 cutlasses"),
    ]


@pytest.mark.parametrize(
    ("kind", "typed"),
    [
        ("crabs", "1 crab"),
        ("wolves", "a wolf"),
        ("piñata", "1 pinata"),
        ("epee", "1 épée"),
        ("the-kraken", "kraken"),
        ("kraken", "the kraken"),
    ],
)
def test_a_kind_is_found_whatever_the_number_accents_or_article_of_its_files_name(kind, typed):
    assert parse_needs(typed, [kind]) == {"front": {kind: 1}}


def test_an_exact_name_comes_before_a_near_one_and_two_near_ones_are_named():
    assert parse_needs("2 roses + rosé", ["rose", "rosé"]) == {"front": {"rose": 2, "rosé": 1}}
    with pytest.raises(tearsim.InputError, match="could be 'pâte' or 'pâté'"):
        parse_needs("pate", ["pâte", "pâté"])


def test_an_area_may_be_in_square_centimetres():
    assert read(f"{HEADER},max area\nA,boss,dragon,1,12.3 cm²")["a"].quests[0].max_area == 1230


def test_a_designers_plural_of_a_built_in_name_means_their_own_kind_unless_the_sheet_has_both():
    goblin = built_in_kinds()["goblin"]
    own = replace(goblin, name="goblins")
    assert parse_needs("1 goblin + 2 goblins", [own]) == {"front": {"goblins": 3}}
    with pytest.raises(tearsim.InputError, match="could be 'goblin' or 'goblins'"):
        parse_needs("2 goblins", [own, goblin])
