import json
import re
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest
from PIL import Image

import tearsim
from support import plain
from support.balance import DECK, NAME, QUICK, SHEET, deck
from tearsim.design.balance import games, par

ROOT = Path(__file__).parents[2]


def advice_of(sheet):
    return {one["code"]: one for one in sheet["advice"]}


def test_par_is_the_known_best_for_each_hand(report):
    (only,) = report.to_dict()["sheets"][0]["rounds"]
    assert (only["boss"], only["monster"], list(only["hands"])) == ("giant", "blob", ["steady", "average", "shaky"])
    for hand in only["hands"].values():
        assert (hand["par"], hand["points"]) == (12, {"giant": 11, "blob": 1})
        assert 10 < hand["expected"] <= 12


def test_icons_and_treasure_that_no_plan_takes_are_listed(report):
    (sheet,) = report.to_dict()["sheets"]
    assert sheet["unused"] == {"front": ["bow-1"], "back": ["coin-1"]}
    assert sheet["uses"]["cyclops-1"] == 2 * sheet["games"]["count"]
    assert advice_of(sheet)["idle-treasure"]["icons"] == ["coin-1"]


def test_there_is_a_row_for_each_deal_and_hand(report):
    steady, *others = report.rows()
    assert [row["hand"] for row in others] == ["average", "shaky"]
    assert [steady[key] for key in ("sheet", "boss", "par", "boss_points", "bonus_points")] == [
        NAME,
        "giant",
        12,
        11,
        None,
    ]


def test_a_sheets_own_deck_a_length_and_a_childs_hand_are_used():
    report = tearsim.balance(replace(SHEET, deck=DECK), length=45, hand="child", workers=1, **QUICK)
    assert {row["hand"]: row["par"] for row in report.rows()} == {"average": 11, "shaky": 11, "child": 11}


def test_dead_quests_get_their_causes(report):
    giant, blob = report.to_dict()["sheets"][0]["cards"]
    assert (giant["status"], giant["share"], blob["share"], blob["par"]) == ("dominant", 0.917, 0.083, 12)
    assert [quest["cause"] for quest in blob["quests"]] == [None, "unsupplied", "unreachable"]


def test_one_game_has_one_rating_whatever_the_seed(report):
    again = tearsim.balance(SHEET, deck=DECK, workers=1, seed=5, **QUICK).to_dict()["sheets"][0]
    assert again["games"] == report.to_dict()["sheets"][0]["games"]


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """The sheet, and one without its treasure, for a deck whose boss is worth less."""
    journal = tmp_path_factory.mktemp("pair") / "progress"
    sheets = [SHEET, replace(SHEET, back=())]
    return tearsim.balance(sheets, deck=deck(1), workers=1, resume=journal, **QUICK), sheets, journal


def test_the_better_balanced_layout_ranks_first(pair):
    report, sheets, _ = pair
    assert list(report.ranking) == [f"{NAME} (2)", NAME]
    assert report.best is sheets[1]
    assert report.advice[0].startswith(f"Choose {NAME} (2)")
    assert [sheet["measures"]["most_boss_share"] for sheet in report.to_dict()["sheets"]] == [0.5, 0.75]


def test_finished_work_is_reused_only_for_the_same_input(pair, monkeypatch):
    first, sheets, journal = pair
    monkeypatch.setattr(par, "solve", lambda *_, **__: pytest.fail("solved again"))
    monkeypatch.setattr(games, "bot_move", lambda *_, **__: pytest.fail("played again"))
    assert tearsim.balance(sheets, deck=deck(1), workers=1, resume=journal, **QUICK).to_html() == first.to_html()
    moved = replace(SHEET, back=SHEET.back[:1])
    for changed in ({"seed": 1}, {"effort": 0.06}, {"sheets": moved}):
        with pytest.raises(pytest.fail.Exception):
            tearsim.balance(**{"sheets": SHEET, "deck": deck(1), "workers": 1, "resume": journal} | QUICK | changed)


def test_one_worker_two_workers_and_dask_give_identical_reports(report, local_cluster):
    pooled = tearsim.balance(SHEET, deck=DECK, workers=2, **QUICK)
    with local_cluster(n_workers=1, threads_per_worker=2, processes=True) as cluster:
        spread = tearsim.balance(SHEET, deck=DECK, scheduler=cluster.scheduler_address, **QUICK)
    assert report.to_dict() == pooled.to_dict() == spread.to_dict()
    assert report.to_html() == pooled.to_html() == spread.to_html()


def test_a_notebook_runs_a_pool_and_shows_the_report(report):
    from nbclient import NotebookClient
    from nbformat import v4

    code = "from support.balance import *\ntearsim.balance(SHEET, deck=DECK, workers=2, **QUICK)"
    book = v4.new_notebook(cells=[v4.new_code_cell(code)])
    NotebookClient(book, resources={"metadata": {"path": ROOT / "tests"}}).execute()
    assert book.cells[0].outputs[-1].data["text/html"] == report._repr_html_()


def test_the_json_keeps_the_keys_of_its_sample(report):
    def keys(data, place=""):
        if isinstance(data, list):
            return {key for item in data for key in keys(item, place)}
        inner = data.items() if isinstance(data, dict) and not place.endswith("losses") else ()
        return {place}.union(*(keys(value, f"{place}.{key}") for key, value in inner))

    sample = json.loads((ROOT / "tests" / "samples" / "balance-v1.json").read_text(encoding="utf-8"))
    assert keys(sample) <= keys(report.to_dict())


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_the_page_is_whole_in_itself_and_keeps_names_as_text(report, pair):
    for html in (report.to_html(), pair[0].to_html()):
        page = Page(html)
        assert NAME in page.text and "Giant </style>&" in page.text
        assert not page.tags & {"img", "script", "link", "iframe"} and not re.search(r"url\(|https?:", html)
        targets = {f"#{value}" for key, value in page.attributes if key == "id"}
        assert {value for key, value in page.attributes if key in ("href", "src")} <= targets
        assert page.text.index("What to change") < page.text.index("Never used")
    assert dict(Page(report._repr_html_()).attributes)["srcdoc"] == report.to_html()


def test_a_sheet_on_which_nothing_scores_still_gets_a_report():
    hopeless = plain.sheet([plain.icon("cyclops", 10, 10), plain.icon("bow", 12, 12)], size=[30, 30])
    report = tearsim.balance(hopeless, deck=DECK, workers=1, **QUICK)
    assert report.ranking == {"Sheet": 0}
    assert "Nothing can be scored" in report.advice[1] and "Nothing can be scored" in report.to_html()


def test_it_runs_on_the_space_theme():
    categories = {"laser": "weapon", "wrench": "weapon", "robot": "monster", "mothership": "boss"}
    space = ROOT / "examples" / "space"
    kinds = [tearsim.load_kind(name, kind, space / f"{name}.svg") for name, kind in categories.items()]
    spots = zip(categories, [(30, 10), (10, 10), (10, 30), (30, 30)], strict=True)
    sheet = tearsim.load_sheet(
        {"size": [42, 42], "front": [{"kind": k, "at": at, "size": 10} for k, at in spots]}, kinds=kinds
    )
    report = tearsim.balance(sheet, deck=tearsim.load_deck(space / "deck.json"), workers=1, **QUICK)
    (only,) = report.to_dict()["sheets"][0]["rounds"]
    assert (only["boss"], only["monster"], only["hands"]["steady"]["par"]) == ("rusty-mothership", "robot", 5)
    assert kinds[0].art[-1].fill in report.to_html()


def test_the_page_shows_a_picture_kind(tmp_path):
    Image.new("RGBA", (40, 40), "red").rotate(45, expand=True).save(tmp_path / "cyclops.png")
    kind = tearsim.load_kind("cyclops", "boss", tmp_path / "cyclops.png")
    sheet = tearsim.load_sheet(
        {"size": [30, 30], "front": [{"kind": "cyclops", "at": [12, 12], "size": 9}]}, kinds=[kind]
    )
    assert tearsim.balance(sheet, deck=DECK, workers=1, **QUICK).to_html().count(kind.picture.uri) == 1


@pytest.mark.parametrize(
    "options, words",
    [
        ({"sheets": []}, "at least one sheet"),
        ({"sheets": "meadow"}, "expected a sheet from load_sheet"),
        ({"sheets": [SHEET] * 201}, "limit of 200 sheets"),
        ({"sheets": {"bare": plain.sheet()}}, "bare: no boss or monster card"),
        ({"deck": "deck.json"}, "expected a deck"),
        ({"effort": 0}, "effort must be more than 0"),
        ({"workers": 0}, "workers must be"),
        ({"workers": 2, "scheduler": "tcp://127.0.0.1:1"}, "not both"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(tearsim.InputError, match=words):
        tearsim.balance(**{"sheets": SHEET, "deck": DECK} | options)


@pytest.fixture
def command(cli):
    tearsim.save_sheet(SHEET, "s.json")
    tearsim.save_deck(DECK, "d.json")
    return lambda *flags: cli("balance", "--deck", "d.json", "--workers", 1, "--effort", QUICK["effort"], *flags)


def test_the_command_resumes_after_ctrl_c_and_then_tidies_up(command, report, monkeypatch):
    def interrupt(**_):
        raise KeyboardInterrupt

    interrupt.__module__, interrupt.__name__ = par.__name__, "play"
    with monkeypatch.context() as patch:
        patch.setattr(par, "play", interrupt)
        stopped = command("s.json", "--out", "r.html")
    assert stopped.exit_code == 130 and "r.html.progress" in stopped.stderr and not Path("r.html").exists()
    done = command("s.json", "--out", "r.html", "--json", "--csv", "r.csv")
    assert "2 from an earlier run" in done.stderr
    assert json.loads(done.stdout) == report.to_dict()
    assert Path("r.html").read_text(encoding="utf-8") == report.to_html()
    assert not Path("r.html.progress").exists()
    assert Path("r.csv").read_text(encoding="utf-8-sig").startswith("sheet,rating,boss,monster,bonus,hand,par,")


def test_the_command_judges_generator_seeds_beside_files(command, report, monkeypatch):
    given = {}
    monkeypatch.setattr(tearsim, "generate", lambda preset, seed, **_: replace(SHEET, name=f"{preset} {seed}"))
    monkeypatch.setattr(tearsim, "balance", lambda sheets, **_: given.update(sheets) or report)
    tearsim.save_sheet(SHEET, "t.json")
    done = command("s.json", "t.json", "--seeds", "2-3, 7,3", "--preset", "den", "--out", "r.json")
    assert list(given) == ["s.json", "t.json", "Seed 2", "Seed 3", "Seed 7"]
    assert given["Seed 7"].name == "den 7"
    assert "is dominant" in done.stdout
    assert json.loads(Path("r.json").read_text(encoding="utf-8")) == report.to_dict()


@pytest.mark.parametrize(
    "flags, words",
    [
        (["--out", "r.html"], "Give a SHEET"),
        (["s.json"], "Give --out"),
        (["s.json", "--out", "r.pdf"], "must end in .html or .json"),
        (["s.json", "--out", "no/r.html"], "folder does not exist"),
        (["s.json", "--out", "s.json"], "would overwrite it"),
        (["s.json", "--json", "--resume", "d.json"], "not a progress file"),
        (["--seeds", "5-1", "--json"], "expected seeds"),
        (["--seeds", "1-99999999999999999999999", "--json"], "limit of 200"),
    ],
)
def test_the_command_refuses_bad_flags_before_it_starts(command, flags, words):
    done = command(*flags)
    assert done.exit_code == 2 and words in done.stderr and "Playing" not in done.stderr
