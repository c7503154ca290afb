"""How the `tearsim` process ends when its output fails or it is interrupted, and what it says of repeated flags."""

import os
import signal
import subprocess
import sys

import pytest

from tearsim.formats.builtin import DECK_FILE, example_tears_file

TEARSIM = [sys.executable, "-m", "tearsim"]
SCORE = ["score", "meadow", example_tears_file("meadow"), "--card", "skeleton", "--json"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@posix
@pytest.mark.parametrize(("arguments", "unbuffered"), [(SCORE, ""), (SCORE, "1"), (["list"], "1"), (["--help"], "")])
def test_output_that_is_cut_short_is_an_error(tmp_path, arguments, unbuffered):
    limited = ["sh", "-c", 'ulimit -f 1; exec "$@" >out', "sh", *TEARSIM, *arguments]
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"}
    run = subprocess.run(limited, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert (run.returncode, run.stderr) == (2, "Error: the output can't be written: File too large\n")


@pytest.mark.parametrize(("sheet", "status"), [("meadow", 0), ("overlap.json", 1), ("missing.json", 2)])
def test_a_reader_that_has_left_does_not_change_the_exit_status(tmp_path, sheet, status):
    icon = '{"kind": "sword", "at": [20, 20], "size": 16}'
    (tmp_path / "overlap.json").write_text(f'{{"size": [50, 50], "front": [{icon}, {icon}]}}')
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*TEARSIM, "check", sheet], cwd=tmp_path, stdout=writer, stderr=writer, check=False)
    os.close(writer)
    assert run.returncode == status


@posix
@pytest.mark.parametrize("library", ["click", "numpy", "shapely"])
def test_ctrl_c_during_start_up_prints_no_traceback(library):
    program = f"""
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda event, args: event == "import" and args[0] == {library!r} and signal.raise_signal(2))
from tearsim.__main__ import run
run()
"""
    run = subprocess.run([sys.executable, "-c", program, *SCORE], capture_output=True, text=True, check=False)
    assert (run.returncode, run.stderr) == (128 + signal.SIGINT, "\nStopped.\n")


@pytest.mark.parametrize("during_import", [False, True])
def test_a_check_that_is_interrupted_does_not_exit_as_if_it_found_errors(cli, monkeypatch, during_import):
    def fail(_):
        if during_import:
            raise ImportError("initialization failed") from KeyboardInterrupt()
        raise KeyboardInterrupt

    monkeypatch.setattr("tearsim.cli.check.print_json", fail)
    result = cli("check", "meadow", "--json")
    assert (result.exit_code, result.stderr) == (130, "\nStopped.\n")


def test_a_second_deck_is_refused(cli):
    result = cli(*SCORE, "--deck", DECK_FILE, f"--deck={DECK_FILE}")
    assert result.exit_code == 2
    assert "--deck can be given only once" in result.stderr


@pytest.mark.parametrize("line", [SCORE, ["pentaquest", "odds", "pair"]])
def test_another_repeated_flag_gets_a_note(cli, line):
    flag = "--neck" if line is SCORE else "--rerolls"
    result = cli(*line, flag, 1, flag, 2)
    assert result.exit_code == 0
    assert result.stderr == f"Note: {flag} is given more than once. Only the last one counts.\n"
