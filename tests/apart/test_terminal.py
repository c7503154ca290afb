"""The game through a real pseudo-terminal."""

import os
import signal
import sys
from functools import partial

import pytest

from support.apart import moments
from tearsim.addons.apart import Player, load_campaign, new_campaign

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")

SEED = 3  # Red wins the toss


@pytest.fixture
def start(tmp_path):
    children = []

    def spawn(*flags):
        arguments = ["-m", "tearsim", "apart", "play", *map(str, flags)]
        env = os.environ | {"TERM": "xterm", "PYTHONUTF8": "1"}
        options = {"cwd": tmp_path, "env": env, "encoding": "utf-8", "timeout": 60}
        # A test run in the background ignores Ctrl-C, and its children would too.
        heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        children.append(pexpect.spawn(sys.executable, arguments, preexec_fn=heed_ctrl_c, **options))
        children[-1].delaybeforesend = None
        return children[-1]

    yield spawn
    for child in children:
        child.close(force=True)


def finish(child):
    child.expect(pexpect.EOF)
    child.wait()
    assert "Traceback" not in child.before
    return child.exitstatus


def test_a_campaign_played_to_the_end_with_a_break_equals_an_unbroken_one(start, tmp_path):
    child, moves = start("--seed", SEED), 0
    while (seen := child.expect_exact(["Red> ", "next game, or type quit. ", "closes the campaign"])) < 2:
        if seen:
            child.sendline()
            continue
        child.sendline("hint")
        child.expect(r"Hint: ([\w ]+)[\x1b\r]")
        hint = child.match[1]
        child.expect_exact("Red> ")
        moves += 1
        if moves == 20:
            child.sendintr()
            assert finish(child) == 0
            child = start()
        else:
            child.sendline(hint)
    assert finish(child) == 0
    *_, unbroken = moments(new_campaign(players=["Red", Player("Black", bot="careful")], seed=SEED), "careful")
    assert load_campaign(tmp_path / "apart-campaign.json") == unbroken
    assert f"{unbroken.outcome.winners[0]} wins" in child.before


@pytest.mark.parametrize("leave", ["sendintr", "sendeof"])
def test_a_slip_asks_again_and_leaving_in_mid_turn_resumes(start, leave):
    child = start("--seed", SEED, "--save", "ours.json")
    for line, reply in [("darw 2", "did you mean 'draw'"), ("draw 7", "from 1 to 5"), ("draw 2", "Name 2 to discard")]:
        child.expect_exact("Red> ")
        child.sendline(line)
        child.expect_exact(reply)
    child.expect_exact("Red> ")
    getattr(child, leave)()
    assert finish(child) == 0
    assert "To resume: tearsim apart play --save ours.json" in child.before
    assert start("--save", "ours.json").expect_exact("Name 2 to discard") == 0


def test_the_screen_is_cleared_between_two_people(start):
    first, second = new_campaign(seed=SEED).players
    child = start("--seed", SEED, "--player", "Red", "--player", "Black")
    child.expect_exact("to Red, then press Enter. ")
    child.sendline()
    child.expect_exact("Red> ")
    child.sendline(f"play {first.hand[0]}")
    child.expect_exact("to Black, then press Enter. ")
    assert f"Red plays {first.hand[0]}" in child.before.split("\x1b[2J")[1]
    assert second.hand[0] not in child.before


@pytest.mark.parametrize("flags", [[], ["--new"]])
def test_a_damaged_save_is_refused_and_left_untouched(start, tmp_path, flags):
    damaged = b'{"format": "tearsim-apart-campaign", "version": 1, "seed": 3, "mov'
    (tmp_path / "apart-campaign.json").write_bytes(damaged)
    child = start(*flags)
    assert finish(child) == 2
    assert "apart-campaign.json: line 1" in child.before
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [damaged]
