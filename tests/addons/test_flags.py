import shlex
import sys
from pathlib import Path

import pytest

from tearsim.addons.playing import how_to_resume
from tearsim.cli.addon_flags import read_seats


@pytest.mark.parametrize(
    ("words", "seats"),
    [
        (["Pip", "BOT"], [("Pip", None), ("Blue", "careful")]),
        (["greedy", " Tin : Bot "], [("Red", "greedy"), ("Tin", "careful")]),
        (["blue", "bot", "bot"], [("blue", None), ("Bot", "careful"), ("Bot 2", "careful")]),
        (["R2:D2:greedy"], [("R2:D2", "greedy")]),
    ],
)
def test_seats(words, seats):
    assert read_seats(words, ("careful", "greedy"), ("Red", "Blue")) == seats


@pytest.mark.skipif(sys.platform == "win32", reason="Windows quotes differently")
def test_the_resume_command_can_be_pasted():
    told = how_to_resume("apart", Path("Pip's $1 game.json"))
    assert shlex.split(told.partition(": ")[2]) == ["tearsim", "apart", "play", "--save", "Pip's $1 game.json"]
