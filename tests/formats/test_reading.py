"""Files as people save them read like clean ones, and bad ones get every defect named and placed."""

import json

import numpy as np
import pytest
import shapely

import tearsim
from support.plain import box, icon

TEARS = tearsim.load_tears([[[0, 40.5], [35, 42]], {"side": "back", "points": [[0, 90], [30.25, 90]]}])
CSV = "tear,x,y,side\na,0,40.5,\na,35,42,\nb,0,90,back\nb,30.25,90,back\n"


@pytest.fixture
def saved(tmp_path):
    def save(name, content, encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


def defects(load, source):
    with pytest.raises(tearsim.InputError) as caught:
        load(source)
    return list(caught.value.defects)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_any_usual_encoding_reads_the_same(saved, encoding):
    assert tearsim.load_sheet(saved("s.json", {"name": "Prée", "size": [9, 9], "front": []}, encoding)).name == "Prée"
    assert tearsim.load_tears(saved("t.csv", CSV, encoding)) == TEARS


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(CSV.replace(",", ";").replace(".", ","), id="semicolons and decimal commas"),
        pytest.param(CSV.replace(",", "\t"), id="tabs"),
        pytest.param(CSV.replace(",", " , "), id="spaces"),
        pytest.param(CSV.upper(), id="capitals"),
        pytest.param(CSV.replace("\n", "\r"), id="old Mac line ends"),
        pytest.param(CSV.replace("\n", ",,\r\n,,,,,\r\n"), id="empty rows and columns"),
        pytest.param("My tears, first try\n\n" + CSV, id="a title"),
        pytest.param("sep=;\n" + CSV.replace(",", ";"), id="Excel's separator line"),
        pytest.param(CSV.replace("x,y", "X (mm),Y [mm]"), id="units"),
        pytest.param(CSV.replace("40.5", '"40,5"'), id="a quoted decimal comma"),
        pytest.param(CSV.replace("b,0", "Tear,X,Y,Side\nb,0"), id="a second header"),
        pytest.param(CSV.replace("x,y", '"x\n(mm)","y\n(mm)"'), id="wrapped header cells"),
        pytest.param('"My tears\n' + CSV, id="a quotation mark in the title"),
        pytest.param(CSV.replace("side", "side,note").replace("42,", '42,,"a, b,\nc, d, e, f, g" '), id="a long note"),
        pytest.param("y,note,x,side,tear\n40.5,hi,0,,a\n90,,0,Back,b\n42,,35,,a\n90,,30.25,,b", id="mixed rows"),
    ],
)
def test_csv_as_spreadsheets_save_it(saved, text):
    assert tearsim.load_tears(saved("t.csv", text)) == TEARS


@pytest.mark.parametrize(
    ("text", "note", "sides"),
    [
        (CSV.replace("side", "Side (front/back)"), r"line 4: the column 'side \(front/back\)' was ignored", "ff"),
        (CSV.replace("a,35", "a.,35"), r"only one row .*: 'a' \(line 2\), 'a.' \(line 3\)", "b"),
        (CSV.replace("b,", "A,"), r"only in letter case .*: 'A' \(line 4\)", "fb"),
        ("tear,x,y,a,0,40\na,9,40\na,35,42\n", "the numbers in the header were ignored", "f"),
        (CSV.replace(",side", ",,side"), "line 4: a column with no heading was ignored", "ff"),
        (CSV.replace(",side", ",note,side"), "line 4: the column 'note' was ignored", "ff"),
        ("tear,x,y,notes\na,117,0,start\na,119,5,22\n", "line 3: read as x 119 and y 5, with 22 left over", "f"),
        ("tear,x,y\n1,0,4\n1,9,4\n\ntear,x,y\n1,0,9\n1,9,9\n", "line 6: .*'1' of line 2 .*second header", "f"),
        ("tear,x,y\n1,0,4\n1,9,4\n2,1,1\n2,3,3\n1,0,9\n1,9,9\n", "line 6: .*after other tears", "ff"),
        ("who,tear,x,y\nA,1,0,4\nA,1,9,4\nB,1,0,9\nB,1,9,9\n", "line 4: .*with another 'who'", "f"),
        ("player,tear,x,y\nA,1,0,4\n,1,9,4\nB,1,0,9\n,1,9,9\n", "line 4: .*with another 'player'", "f"),
        ("Anna\ntear,x,y\n1,0,4\n1,9,4\nBob\ntear,x,y\n1,0,9\n1,9,9\n", "line 7: .*second header", "f"),
    ],
    ids=[
        "side",
        "lone row",
        "letter case",
        "a row in the header",
        "shifted",
        "shifted onto a note",
        "split decimal",
        "two tables",
        "a label again",
        "two players",
        "two players in merged cells",
        "two tables with titles",
    ],
)
def test_a_csv_that_may_not_mean_what_it_says_gets_a_note(saved, text, note, sides):
    with pytest.warns(tearsim.InputWarning, match=f"t.csv: .*{note}"):
        assert "".join(tear.side[0] for tear in tearsim.load_tears(saved("t.csv", text))) == sides


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("tear,x,y,side\n1,0,4,,back\n", "line 2: 'back' is in a column with no heading"),
        ("tear,x,y\n1,0,4\n1,,\n1,9,4\n", "line 3: column x: the number is missing"),
        ("tear,x,y\n1,0,4\n1,9,4\n1,,\n", "line 4: column x: the number is missing"),
    ],
)
def test_a_row_that_is_neither_a_point_nor_a_title_is_refused(saved, text, words):
    with pytest.raises(tearsim.InputError, match=words):
        tearsim.load_tears(saved("t.csv", text))


@pytest.mark.filterwarnings("error")
def test_a_column_of_numbers_beside_y_is_no_split_decimal(saved):
    assert len(tearsim.load_tears(saved("t.csv", "tear,x,y,pressure\na,0,40,3\na,9,40,3\na,35,42,7\n"))) == 1


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["ゴブリンのリーダー", "竜王", "スライム"], "cp932"),
        (["Größe", "“Hi” – €3", "Räuber"], "cp1252"),
        (["Smok żółty", "Wąż", "Złośliwy duch"], "cp1250"),
        (["Дракон", "Скелет", "Призрак"], "cp1251"),
        (["Δράκος", "Σκελετός", "Φάντασμα"], "cp1253"),
        (["巨龙之王", "骷髅战士", "幽灵"], "gbk"),
    ],
)
def test_windows_code_pages_are_told_apart_and_named_once(saved, names, encoding):
    text = "card,type,needs,points\n" + "".join(f"{name},boss,cyclops,3\n" for name in names)
    with pytest.warns(tearsim.InputWarning, match="d.csv: read as code page") as notes:
        deck = tearsim.load_deck(saved("d.csv", text, encoding))
    assert ([card.name for card in deck.values()], len(notes)) == (names, 1)


@pytest.mark.parametrize("encoding", ["utf-32-le", "utf-32-be"])
def test_utf_32_needs_no_mark(saved, encoding):
    assert tearsim.load_tears(saved("t.csv", CSV, encoding)) == TEARS


def painted(fill):
    front = [icon("axe", 10, 10, art=[{"polygon": box(0, 0, 20, 20), "fill": fill}])]
    return tearsim.load_sheet({"size": [99, 99], "front": front}).front[0].art[0].fill


@pytest.mark.parametrize(
    ("fill", "expected"),
    [
        (" Teal", "#008080"),
        ("#F00", "#ff0000"),
        ("rgba(255, 0, 0, 1)", "#ff0000"),
        ("rgba(0, 0, 0, 0.8)", "#333333"),
        ("rgb(0 128 0)", "#008000"),
    ],
)
def test_a_fill_is_read_as_css_reads_it(fill, expected):
    assert painted(fill) == expected


@pytest.mark.parametrize("fill", ["hsv(1,200%,3%)", "red orange", "rgb(1, 2)", "none", 3])
def test_a_fill_that_is_no_colour(fill):
    with pytest.raises(tearsim.InputError, match=r"fill: .* is not a colour"):
        painted(fill)


def test_every_bad_csv_row_is_named(saved):
    path = saved("t.csv", "tear,x,y,side\n1,0,zero,\n1,0,5,3,back\n,1,1,\n2,1,1,front\n2,2,2,back\n2,nan,2,\n")
    assert [defect[:26] for defect in defects(tearsim.load_tears, path)] == [
        "line 2: column y: 'zero' i",
        "line 3: more cells than co",
        "line 4: the `tear` cell is",
        "line 6: tear '2' began on ",
        "line 7: column x: 'nan' is",
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.csv", "tear,x\n1,2\n", "missing: y"),
        ("t.csv", "tear,x,y,sdie\n", "did you mean 'side'"),
        ("t.csv", "tear,x,y,X\n", "'x' is given twice"),
        ("t.csv", "\n", "empty"),
        ("t.csv", 'tear,x,y,note\n1,0,0,\n1,5,5,"long\n1,9,9,\n', "line 3: a quotation mark"),
        ("t.csv", 'tear,x,y,note\n1,0,0,"long\n1,5,5,\n1,9,9,"short"\n', "line 2: a quotation mark"),
        ("t.csv", 'tear,x,y,note\n1,0,0,boss\n1,5,5,"\n1,9,9,"\n', "line 3: a quotation mark"),
        ("t.csv", 'tear,x,y,"note\n1,0,0,\n1,5,5,\n', "line 1: a quotation mark"),
        ("t.csv", 'tear,x,y,note\n1,0,0,"long\n' + "1,5,5,\n" * 20_000, "line 2: a quotation mark"),
        ("t.xlsx", "PK\x03\x04\x14\x00", "workbook.*save a table as CSV"),
        ("t.json", "{\\rtf1\\ansi []}", "rich text"),
        ("t.json", "{\u201ctears\u201d: []}", "column 2.*straight double quotes"),
        ("t.json", '{"tears":\xa0[]}', "column 10.*invisible character U.00A0"),
        ("t.json", '{"notes": "C:\\Users"}', "backslash twice"),
        ("t.json", "```json\n[]\n```", "remove the ```"),
        ("t.json", "", "empty"),
        ("t.json", "[\n[[0, 1],]]", "line 2, column .*trailing comma"),
        ("t.json", "// mine\n[]", "no comments"),
        ("t.json", "[" * 100_000, "nested too deeply"),
        ("t.json", "[[[0, 1], [1" + "0" * 5000 + ", 2]]]", "too many digits"),
        ("t.json", "[[[0, 1], [true, 2]]]", r"tears\[0\]: point 2"),
        ("t.json", "[[[0, 1], [NaN, 2]]]", "finite"),
        ("t.json", "[[[0, 1], [1e999, 2]]]", "finite"),
        ("t.json", '{"tears": [], "tears": []}', "'tears' is given twice"),
        ("t.json", '{"tears": [{"side": "rear", "points": []}]}', r"tears\[0\].side: unknown side 'rear'"),
        ("t.json", '{"format": "tearsim-sheet"}', "expected 'tearsim-tears'"),
        ("t.json", '{"version": 2, "tears": []}', "newer"),
        ("t.json", "\x00\x01\x00\x00\x00", "not a text file"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named_with_its_cause(saved, name, text, cause):
    with pytest.raises(tearsim.InputError, match=f"{name}: .*{cause}"):
        tearsim.load_tears(saved(name, text))


def test_all_of_a_sheets_defects_come_in_one_go():
    front = [
        icon("swrod", 10, 10),
        icon("coin", 20, 10),
        icon("axe", 30, 10, size=0.15),
        icon("axe", 40, 10, id="axe-1"),
        {"kind": "bow", "polygon": [[0, 0], [9, 9], [9, 0], [0, 9]]},
        {"kind": "wand", "at": [5, 5], "size": 9},
        {"kind": "tome", "at": [5, 5], "size": 9, "rotation": 3},
    ]
    kinds = {"wand": {"category": "weapon"}, "gem": {"category": "treasure"}}
    found = defects(tearsim.load_sheet, {"size": [99, 99], "corners": [[5, 5]], "kinds": kinds, "front": front})
    causes = ["positive value", "not on the outline", "'sword'?", "belongs on the back", "used twice", "crosses"]
    causes += ["no art", "'rotate'?", "no core"]
    assert [cause in defect for cause, defect in zip(causes, found, strict=True)] == [True] * 9


def test_all_of_a_decks_defects_come_in_one_go():
    cards = [
        {"id": "a", "type": "boss", "quests": [{"front": {"any-wepon": 1}, "points": 1.0}]},
        {"id": "b", "type": "boss", "quests": [{"front": {"axe": 1}, "points": 1.5}]},
        {"id": "c", "type": "boss", "goal": {"measure": "pieces", "best": "most"}, "points": 3},
        {"id": " A", "type": "Bonus", "quests": [{"front": {"axe": 1}, "points": 1, "conrer": True}]},
    ]
    causes = ["'any-weapon'?", "points: should be a valid integer", "only a bonus card", "'corner'?", "used twice"]
    found = defects(tearsim.load_deck, {"cards": cards})
    assert [cause in defect for cause, defect in zip(causes, found, strict=True)] == [True] * 5


def test_ids_count_within_a_kind_and_an_own_kind_replaces_a_built_in_one():
    front = [icon("Sword ", 10, 10, id="first"), icon("axe", 20, 10), icon("sword", 30, 10)]
    page = tearsim.load_sheet({"size": [99, 99], "kinds": {"AXE": {"category": "Boss"}}, "front": front})
    assert [(i.id, i.kind.category) for i in page.front] == [
        ("first", "weapon"),
        ("axe-1", "boss"),
        ("sword-2", "weapon"),
    ]


def test_tears_come_as_lists_arrays_and_lines():
    loop = box(0, 0, 9, 9)
    given = [
        loop,
        np.array(loop),
        shapely.LineString(loop),
        shapely.LinearRing(loop),
        [tuple(p) for p in loop],
        [[1, 1]],
    ]
    assert tearsim.load_tears(given) == tearsim.load_tears([loop] * 5)


def test_a_record_finds_its_sheet_beside_it(saved):
    saved("own.json", {"size": [50, 50], "front": [icon("dragon", 20, 20)]})
    record = {"sheet": ".\\own.json", "boss": "Greedy-Dragon", "monsters": ["slime", "bird", "goblin"]}
    assert tearsim.load_game(saved("g.json", record | {"players": [{"name": "A", "rounds": []}]})).sheet.size == (
        50,
        50,
    )


@pytest.mark.parametrize("path", ["a\0b", "\ud800", 7])
def test_what_cannot_be_a_path_is_refused(path):
    with pytest.raises(tearsim.InputError, match="expected the path"):
        tearsim.load_deck(path)


def test_points_of_a_ring_that_differ_only_by_rounding_are_one():
    assert len(tearsim.load_sheet({"outline": [[0, 0], [1e-300, 0], [9, 0], [0, 9]], "front": []}).outline) == 3
