import shlex
import sys

import pytest

from tearsim.addons.pentaquest.game import SEATING
from tearsim.terminal import shell_line


@pytest.mark.parametrize(
    ("words", "seats"),
    [
        (["Pip", "BOT"], [("Pip", None), ("Blue", "careful")]),
        (["greedy", " Tin : Bot "], [("Red", "greedy"), ("Tin", "careful")]),
        (["blue", "bot", "bot"], [("blue", None), ("Bot", "careful"), ("Green", "careful")]),
        (["R2:D2:greedy"], [("R2:D2", "greedy")]),
    ],
)
def test_seats(words, seats):
    assert [(seat.name, seat.bot) for seat in SEATING.from_words(words)] == seats


@pytest.mark.skipif(sys.platform == "win32", reason="Windows quotes differently")
def test_the_resume_command_can_be_pasted(cli):
    told = cli("apart", "play", "--save", "Pip's $1 game.json", input="quit\n").stdout.rpartition("To resume: ")[2]
    assert shlex.split(told) == ["tearsim", "apart", "play", "--save", "Pip's $1 game.json"]


def test_commands_are_quoted_for_windows_there(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("os.name", "nt")
        line = shell_line("tearsim", "print", r"C:\games\a.json", "Pip's game.json", "R&D.json")
    assert line == r'''tearsim print C:\games\a.json "Pip's game.json" "R&D.json"'''
