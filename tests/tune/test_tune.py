import json
from dataclasses import replace
from functools import wraps
from pathlib import Path
from types import SimpleNamespace

import pytest

import tearsim
from support import balance as tiny
from support import plain
from support.tune import DECK, QUICK, SHEET, deck
from tearsim.design.balance import games
from tearsim.design.tune import annealing, search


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
    assert tuning.improved and not tuning.stopped and tuning.after > tuning.before + 5
    assert f"from {tuning.before:.0f} to {tuning.after:.0f} ±" in str(tuning)
    assert not tuning.balanced and "too few cards" in str(tuning) and "No game can be dealt" in tuning.advice[0]


def test_the_changes_list_every_difference_and_no_other(tuning):
    changes = tuning.to_dict()["changes"]
    assert [one["text"] for one in changes] == tuning.changes
    assert points(DECK) | {one["card"]: one["to"] for one in changes if one["card"]} == points(tuning.deck)
    named = {one["icon"] for one in changes if one["change"] in ("kind", "move")}
    assert named == {icon.id for icon in tuning.sheet.icons if icon not in SHEET.icons}


def test_only_points_leaves_the_layout_and_a_locked_card(work):
    tuning = tearsim.tune(SHEET, deck=DECK, only="points", lock=["Giant"], resume=work, **QUICK)
    assert tuning.improved and tuning.sheet.icons == SHEET.icons and tuning.deck["giant"] == DECK["giant"]


def test_with_everything_locked_nothing_changes(work):
    tuning = tearsim.tune(SHEET, deck=DECK, only="layout", lock=plain.ids(SHEET.icons), resume=work, **QUICK)
    assert not tuning.improved and tuning.sheet == replace(SHEET, deck=DECK)


def test_a_pool_gives_the_same_game():
    here, pooled = (tearsim.tune(tiny.SHEET, deck=tiny.DECK, effort=0.02, workers=count) for count in (1, 2))
    assert here.improved and (pooled.sheet, pooled.to_dict()) == (here.sheet, here.to_dict())


def test_the_original_comes_back_if_fresh_games_find_the_result_worse(work, monkeypatch):
    def anneal(*, history, **_):
        front, back, _points = history[0]["draft"]
        return {"tried": [[9, 9]], "draft": [front, back, [1, 10, 3, 1]], "gain": 5}

    anneal.__module__ = annealing.__name__
    for module in (annealing, search):
        monkeypatch.setattr(module, "anneal", anneal)
    tuning = tearsim.tune(SHEET, deck=deck(giant=[4], slime=[3, 5], bird=[3]), **QUICK)
    assert tuning.sheet.icons == SHEET.icons and tuning.after == tuning.before and not tuning.changes
    assert str(tuning).startswith("Nothing better was found")


@pytest.fixture
def played(monkeypatch):
    """The seed of each game that is played."""
    seeds, play_one = [], games.play_one

    @wraps(play_one)
    def noted(**given):
        seeds.append(given["method"]["seed"])
        return play_one(**given)

    monkeypatch.setattr(games, "play_one", noted)
    return seeds


def test_the_search_plays_no_seed_twice_and_a_cancelled_run_goes_on_from_its_best(played, tmp_path):
    remarks = []
    options = {"deck": tiny.DECK, "effort": 0.15, "workers": 1, "resume": tmp_path / "work"}
    options["progress"] = lambda _, remark: remarks.append(remark)
    stopped = tearsim.tune(tiny.SHEET, cancel=lambda: remarks[-1] == "round 2, playing", **options)
    assert stopped.stopped and stopped.improved and not stopped.balanced and "stopped early" in str(stopped)
    assert list(dict.fromkeys(played)) == [0, played[-1]] != [0, 0]
    first = played[-1]
    played.clear()
    assert not tearsim.tune(tiny.SHEET, **options).stopped
    assert list(dict.fromkeys(played)) == [first + 1, 0]


@pytest.mark.parametrize("seconds", [1, 110])
def test_seconds_are_filled_with_rounds_and_leave_room_for_the_last_rating(seconds, played, monkeypatch):
    """On a clock of its own, by which a game takes a second."""
    monkeypatch.setattr(search, "time", SimpleNamespace(monotonic=lambda: len(played)))
    sheet = replace(tiny.SHEET, front=tiny.SHEET.front[:1], back=())
    tearsim.tune(sheet, deck=tiny.DECK, seconds=seconds, only="points", workers=1)
    assert len(played) <= max(seconds, 60) and (len(set(played)) > 1) == (seconds > 1)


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
    tearsim.save_deck(DECK, "d.json")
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


@pytest.mark.parametrize(
    "flags, words",
    [
        (["--out", "d.json", "--deck", "d.json"], "would overwrite it"),
        (["--out", "t.svg"], "must end in .json"),
        (["--out", "t.json", "--seconds", "3"], "not both"),
    ],
)
def test_the_command_refuses_bad_flags_before_it_starts(command, flags, words):
    done = command(*flags)
    assert done.exit_code == 2 and words in done.stderr and not list(Path().glob("*.progress"))


def test_the_command_may_revise_its_sheet_and_keeps_a_copy(command, tuning, work):
    assert command("--out", "s.json", "--resume", work).exit_code == 0
    assert tearsim.load_sheet("s.json") == tuning.sheet
    assert tearsim.load_sheet(".tearsim-old/s.1.json").deck == DECK


def test_ctrl_c_writes_the_game_and_keeps_the_work(command, work, monkeypatch):
    def anneal(**_):
        raise KeyboardInterrupt

    monkeypatch.setattr(annealing, "anneal", anneal)
    done = command("--out", "t.json")
    assert done.exit_code == 130 and "t.json.progress" in done.stderr and Path("t.json.progress").exists()
    assert tearsim.load_sheet("t.json").deck == DECK


def test_a_rating_is_estimated_again_without_playing(work, monkeypatch):
    options = {"effort": 0.2, "length": QUICK["length"], "workers": 1, "resume": work}
    fairer = deck(giant=[4], slime=[3, 5], bird=[3])
    report, fresh = (tearsim.balance(SHEET, deck=cards, **options) for cards in (DECK, fairer))
    monkeypatch.setattr(games, "bot_move", None)
    assert report.rerate() == report.ranking["Small"] < fresh.ranking["Small"] - 5
    assert report.rerate(deck=fairer) == pytest.approx(fresh.ranking["Small"], abs=6)
    assert report.rerate(replace(SHEET, deck=fairer)) == report.rerate(deck=fairer)
    assert report.rerate(replace(SHEET, front=SHEET.front[1:])) != report.rerate()
    with pytest.raises(tearsim.InputError, match="run balance again"):
        report.rerate(deck=tearsim.load_deck())
