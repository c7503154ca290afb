import pytest

from support.editor import DECK, SHEET, STAR, Command, Designer, write


@pytest.fixture
def path(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return write(tmp_path / "work" / "small.json", SHEET)


@pytest.fixture
def command(path, tmp_path_factory, workers):
    return lambda sheet, deck=DECK: Command(tmp_path_factory.mktemp("games"), workers(), sheet, deck)


@pytest.fixture
def lopsided(path):
    """A small game in which one monster card pays for everything."""
    quests = {"cyclops": ("boss", 1), "slime": ("monster", 12), "bird": ("monster", 1), "imp": ("monster", 1)}
    cards = [
        {"id": kind, "type": of, "quests": [{"front": {kind: 1}, "points": n}]} for kind, (of, n) in quests.items()
    ]
    kinds = [*quests, "slime", "sword"]
    front = [{"kind": kind, "at": [15 + 30 * (n % 3), 15 + 40 * (n // 3)], "size": 12} for n, kind in enumerate(kinds)]
    back = [{"kind": "coin", "at": [75, 15], "size": 8}]
    own = {"imp": STAR | {"category": "monster"}}
    return write(path, {"size": [90, 70], "kinds": own, "front": front, "back": back, "deck": {"cards": cards}})


@pytest.fixture
def edit(path, command, run_app, open_page):
    """`edit()` is a designer in front of the small sheet. Their `command` is the server."""

    def start(sheet=path, deck=DECK, **device):
        running = command(sheet, deck)
        designer = Designer(open_page(run_app(running), **device))
        designer.command = running
        return designer

    return start
