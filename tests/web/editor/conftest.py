import pytest

from support.editor import DECK, SHEET, Command, Designer, write


@pytest.fixture
def path(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return write(tmp_path / "work" / "small.json", SHEET)


@pytest.fixture
def edit(path, run_app, open_page):
    """`edit()` is a designer in front of the small sheet. Their `command` is the server."""

    def start(sheet=path, deck=DECK, **device):
        command = Command(sheet, deck)
        designer = Designer(open_page(run_app(command), **device))
        designer.command = command
        return designer

    return start
