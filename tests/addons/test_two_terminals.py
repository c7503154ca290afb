import subprocess
import sys

import pytest


@pytest.mark.parametrize("game", ["pentaquest", "apart"])
def test_a_game_that_one_terminal_plays_is_refused_to_another(cli, tmp_path, game):
    play = [game, "play", "--player", "Ann", "--seed", "1", "--save"]
    command = [sys.executable, "-m", "tearsim", *play, "saved.json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as first:
        assert "saved in saved.json" in first.stdout.readline()
        second = cli(*play, tmp_path / "saved.json", "--new", input="quit\n")
        elsewhere = cli(*play, "other.json", input="quit\n")
        first.kill()
    assert (second.exit_code, elsewhere.exit_code) == (2, 0)
    assert "saved.json: is being played in another terminal" in second.stderr
    assert "Resuming saved.json" in cli(*play, "saved.json", input="quit\n").stdout
    assert sorted(path.name for path in tmp_path.glob("[!.]*")) == ["other.json", "saved.json"]
