"""The widget's Python half, without a browser."""

import re
import subprocess
import sys
from collections import Counter

import pytest

import tearsim
from support.table import DECK, SHEET, STRIP_POINTS, scribble, strip

STRIPS, CARDS = tearsim.load_sheet(SHEET), list(tearsim.load_deck(DECK).values())


@pytest.fixture
def widget():
    made = tearsim.widget(STRIPS, CARDS, tears=[strip(1)])
    made.replies = []
    made.send = made.replies.append
    return made


def ask(widget, what, points=None):
    widget._handle_custom_msg({"ask": what, "id": "n", "side": "front", "points": points}, [])


@pytest.mark.parametrize("options", [{}, {"neck": 40}, {"snap": 3}, {"tolerance": 2}])
def test_its_result_is_the_scorers(options):
    tears = [strip(1), [[0, 49.5], [120, 49.5]], [[2.5, 90], [117.5, 90]]]
    result = tearsim.widget(STRIPS, CARDS, tears=tears, **options).result
    assert result.to_dict() == tearsim.score(STRIPS, tears, CARDS, **options).to_dict()
    assert (result.to_dict() == tearsim.score(STRIPS, tears, CARDS).to_dict()) == (not options)


@pytest.mark.parametrize("tears", ["mine.json", [[[0, 0], [1, float("nan")]]], [scribble(1000)], None])
def test_refused_tears_change_nothing(widget, tears):
    before = widget.result
    with pytest.raises(tearsim.InputError):
        widget.tears = tears
    assert widget.result is before


@pytest.mark.parametrize("arguments", [("meadow", CARDS), (STRIPS, ["giant"])])
def test_names_are_not_sheets_or_cards(arguments):
    with pytest.raises(tearsim.InputError, match="expected a"):
        tearsim.widget(*arguments)


def test_a_preview_or_a_refused_stroke_changes_nothing(widget):
    ask(widget, "preview", strip(2))
    ask(widget, "tear", scribble(1000))
    preview, refused = widget.replies
    assert preview["preview"]["total"] == sum(STRIP_POINTS[:2])
    assert "over the limit" in refused["refusal"]
    assert widget.tears == tearsim.load_tears([strip(1)])


def test_an_observer_hears_each_change_and_undo_retraces_them(widget):
    totals = []
    widget.observe(lambda change: totals.append(change.new.total), "result")
    ask(widget, "tear", strip(2))
    widget.tears = [*widget.tears, strip(3)]
    ask(widget, "clear")
    ask(widget, "clear")
    for _ in range(5):
        ask(widget, "undo")
    assert totals == [12, 18, 0, 18, 12, 8, 0]


def test_it_leaves_a_picture_for_readers_without_a_kernel(widget):
    shown, _ = widget._repr_mimebundle_()
    assert shown["image/png"] == widget.result._repr_png_()
    assert shown["text/plain"] == "<Widget on 'Strips': 1 tear, 8 points>"


def test_the_joined_scripts_declare_each_name_once_and_import_nothing(widget):
    names = Counter(re.findall(r"^(?:export )?(?:async )?(?:const|let|function|class) (\w+)", widget._esm, re.M))
    assert [name for name, count in names.items() if count > 1] == []
    assert not re.search(r"^import\b", widget._esm, re.M)


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


def test_the_extra_is_loaded_late_and_the_server_never():
    loaded = "print(sorted({'anywidget', 'starlette'} & set(sys.modules)))"
    printed = python(f"import sys, tearsim; {loaded}; tearsim.widget(tearsim.load_sheet('den'), []); {loaded}")
    assert printed.splitlines() == ["[]", "['anywidget']"]


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(tearsim.TearsimError, match=r"pip install .*\[notebook\]"):
        tearsim.widget(STRIPS, CARDS)
