import json
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import tearsim
from support import balance as tiny
from support import plain
from support.tune import DECK, QUICK, SHEET, deck
from tearsim.design.balance import solving
from tearsim.design.tune import search


def points(game):
    return {card.id: [quest.points for quest in card.quests] for card in game.cards}


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    """Tests share the ratings that they have in common."""
    return tmp_path_factory.mktemp("tune") / "progress"


@pytest.fixture(scope="module")
def tuning(work):
    return tearsim.tune(SHEET, deck=DECK, resume=work, **QUICK)


def test_the_ratings_are_those_that_balance_gives_and_the_game_is_better(tuning, work):
    same = {"effort": tuning.to_dict()["rating_effort"], "length": QUICK["length"], "workers": 1, "resume": work}
    report = tearsim.balance({"old": replace(SHEET, deck=DECK), "new": tuning.sheet}, **same)
    assert report.ranking == {"old": tuning.before, "new": tuning.after}
    assert tuning.improved and not tuning.stopped and tuning.after > tuning.before + 10
    assert f"from {tuning.before} to {tuning.after}" in str(tuning)


def test_the_changes_list_every_difference_and_no_other(tuning):
    changes = tuning.to_dict()["changes"]
    assert [one["text"] for one in changes] == tuning.changes
    assert points(DECK) | {one["card"]: one["to"] for one in changes if one["card"]} == points(tuning.deck)
    named = {one["icon"] for one in changes if one["change"] in ("kind", "move")}
    assert named == {icon.id for icon in tuning.sheet.icons if icon not in SHEET.icons}
    assert sum(one["change"] == "remove" for one in changes) == len(SHEET.icons) - len(tuning.sheet.icons)


def test_only_points_leaves_the_layout_and_a_locked_card(work):
    tuning = tearsim.tune(SHEET, deck=DECK, only="points", lock=["Giant"], resume=work, **QUICK)
    assert tuning.improved and tuning.sheet.icons == SHEET.icons and tuning.deck["giant"] == DECK["giant"]


def test_the_original_comes_back_if_the_solver_finds_the_result_worse(work, monkeypatch):
    worse = (1, 9, 10, 1)
    monkeypatch.setattr(search.Search, "_anneal", lambda self, *_: self._original._replace(points=worse))
    tuning = tearsim.tune(SHEET, deck=DECK, resume=work, **QUICK)
    assert tuning.sheet == replace(SHEET, deck=DECK) and tuning.after == tuning.before and not tuning.changes
    assert str(tuning).startswith("Nothing better was found")


def test_with_everything_locked_nothing_changes(work):
    tuning = tearsim.tune(SHEET, deck=DECK, only="layout", lock=plain.ids(SHEET.icons), resume=work, **QUICK)
    assert not tuning.improved and tuning.sheet == replace(SHEET, deck=DECK)


def test_a_pool_gives_the_same_game():
    here, pooled = (tearsim.tune(tiny.SHEET, deck=tiny.DECK, effort=0.02, workers=count) for count in (1, 2))
    assert here.improved and (pooled.sheet, pooled.to_dict()) == (here.sheet, here.to_dict())


@pytest.fixture
def short_rounds(monkeypatch):
    monkeypatch.setattr(search.Budget, "of_effort", lambda _: search.Budget(2, float("inf"), 80, 0.2))


def test_a_cancelled_run_keeps_its_best_and_goes_on_without_the_seed_of_its_ratings(work, short_rounds, monkeypatch):
    remarks, seeds, solve = [], [], solving.solve
    monkeypatch.setattr(solving, "solve", lambda *args, **how: seeds.append(how["seed"]) or solve(*args, **how))
    options = {"deck": DECK, "resume": work, "progress": lambda _, remark: remarks.append(remark)} | QUICK
    tearsim.tune(SHEET, cancel=lambda: remarks[-1].startswith("round"), **options)
    seeds.clear()
    stopped = tearsim.tune(SHEET, cancel=lambda: remarks[-1].startswith("round 2"), **options)
    assert stopped.stopped and stopped.improved and "stopped early" in str(stopped)
    assert len(seeds) == 6 and 0 not in seeds
    (first,) = set(seeds)
    seeds.clear()
    assert not tearsim.tune(SHEET, **options).stopped and first not in seeds


@pytest.mark.parametrize("seconds, rounds, ratings", [(1, 1, 2), (50, 2, 3), (110, 5, 7)])
def test_seconds_are_filled_with_rounds_and_leave_room_for_the_last_rating(seconds, rounds, ratings, monkeypatch):
    """On a clock of its own, by which annealing takes 6 s and a rating 10 s."""
    spent = []

    def anneal(self, number, *_):
        spent.append(6)
        return self._original._replace(points=(number + 3, 1, 2, 1))

    monkeypatch.setattr(search.Search, "_elapsed", property(lambda _: sum(spent)))
    monkeypatch.setattr(search.Search, "_anneal", anneal)
    monkeypatch.setattr(search.Search, "_rate", lambda *_: spent.append(10) or SimpleNamespace(rating=50))
    tearsim.tune(SHEET, deck=DECK, seconds=seconds, workers=1)
    assert (spent.count(6), spent.count(10)) == (rounds, ratings) and sum(spent) <= max(seconds, 26)


def test_a_cancel_before_the_first_rating_returns_the_original():
    tuning = tearsim.tune(SHEET, deck=DECK, cancel=lambda: True, **QUICK)
    assert (tuning.stopped, tuning.before, tuning.after, tuning.sheet.icons) == (True, None, None, SHEET.icons)


def test_a_sheet_on_which_nothing_scores_is_no_error():
    hopeless = plain.sheet([plain.icon("cyclops", 10, 10), plain.icon("bow", 12, 12)], size=[18, 18])
    assert tearsim.tune(hopeless, deck=DECK, **QUICK).after == 0


@pytest.mark.parametrize(
    "options, words",
    [
        ({"lock": ["slim-1"]}, "can't lock 'slim-1'.*did you mean 'slime-1'"),
        ({"only": "cards"}, "can't tune only 'cards'"),
        ({"seconds": 5, "effort": 1}, "not both"),
        ({"seconds": 0}, "seconds must be more than 0"),
        ({"hand": "robot"}, "unknown hand"),
        ({"length": 0}, "length must be more than 0"),
        ({"cancel": True}, "cancel must be a function"),
        ({"sheet": replace(SHEET, front=SHEET.front * 51)}, "limit of 600 icons"),
        ({"sheet": plain.sheet()}, "no boss or monster card"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(tearsim.InputError, match=words):
        tearsim.tune(**{"sheet": SHEET, "deck": DECK} | options)


@pytest.fixture
def command(cli):
    tearsim.save_sheet(replace(SHEET, deck=DECK), "s.json")
    return lambda *flags: cli("tune", "s.json", *(x for key in QUICK for x in (f"--{key}", QUICK[key])), *flags)


def test_the_command_writes_one_file_with_no_new_key_but_the_deck(command, tuning, work):
    done = command("--out", "t.json", "--resume", work, "--json")
    assert json.loads(done.stdout) == tuning.to_dict()
    assert tearsim.load_sheet("t.json") == tuning.sheet
    tearsim.save_sheet(SHEET, "bare.json")
    old, new = (json.loads(Path(name).read_text(encoding="utf-8")) for name in ("bare.json", "t.json"))
    assert new.keys() - old.keys() == {"deck"}
    text = " ".join(command("--out", "t.json", "--resume", work).stdout.split())
    assert str(tuning) in text and tuning.changes[0] in text


def test_ctrl_c_writes_the_best_so_far_and_keeps_the_work(command, short_rounds, work, monkeypatch):
    anneal = search.Search._anneal

    def interrupted(self, number, *others):
        if number:
            raise KeyboardInterrupt
        return anneal(self, number, *others)

    monkeypatch.setattr(search.Search, "_anneal", interrupted)
    Path("t.json.progress").write_bytes(work.read_bytes() if work.exists() else b"")
    done = command("--out", "t.json")
    assert done.exit_code == 130 and "t.json.progress" in done.stderr and Path("t.json.progress").exists()
    assert tearsim.load_sheet("t.json").deck != DECK


@pytest.mark.parametrize(
    "flags, words",
    [
        (["--out", "s.json"], "would overwrite s.json"),
        (["--out", "t.svg"], "must end in .json"),
        (["--out", "t.json", "--seconds", "3"], "not both"),
    ],
)
def test_the_command_refuses_bad_flags_before_it_starts(command, flags, words):
    done = command(*flags)
    assert done.exit_code == 2 and words in done.stderr and not list(Path().glob("*.progress"))


def test_a_rating_is_estimated_again_without_solving(work, monkeypatch):
    options = {"effort": 0.2, "length": QUICK["length"], "workers": 1, "resume": work}
    fairer = deck(giant=[4], slime=[4, 6], bird=[4])
    report, fresh = (tearsim.balance(SHEET, deck=cards, **options) for cards in (DECK, fairer))
    monkeypatch.setattr(solving, "solve", None)
    assert report.rerate() == report.ranking["Small"] < fresh.ranking["Small"] - 15
    assert report.rerate(deck=fairer) == pytest.approx(fresh.ranking["Small"], abs=8)
    assert report.rerate(replace(SHEET, deck=fairer)) == report.rerate(deck=fairer)
    assert report.rerate(replace(SHEET, front=SHEET.front[1:])) < report.rerate()
    with pytest.raises(tearsim.InputError, match="run balance again"):
        report.rerate(deck=tearsim.load_deck())
