import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import tearsim
from support.balance import die, refuse, square
from support.solver import game_sheet
from tearsim.play import batch as batches
from tearsim.play.batch import batch
from tearsim.processes import map_in_processes

TESTS = Path(__file__).parent.parent


def run(tasks, workers=1, scheduler=None, resume=None):
    with batch(workers=workers, scheduler=scheduler, resume=resume) as runner:
        return runner.results(tasks, lambda *_: None)


def squares(numbers, **more):
    return [batches.task(square, number=number, **more) for number in numbers]


def calls(folder):
    log = folder / "calls"
    return [tuple(map(int, line.split())) for line in log.read_text().splitlines()] if log.exists() else []


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_pool_answers_in_order_and_does_a_repeated_task_once(tmp_path):
    numbers = [3, 1, 2, 3, 0]
    assert run(squares(numbers, log=str(tmp_path)), workers=2) == [{"square": n * n / 3} for n in numbers]
    assert sorted(number for number, _ in calls(tmp_path)) == [0, 1, 2, 3]
    assert os.getpid() not in [pid for _, pid in calls(tmp_path)]


def test_mapping_keeps_the_order_and_stays_in_this_process_for_one_worker():
    assert list(map_in_processes(abs, [-3, 1, -2], workers=2)) == [3, 1, 2]
    assert list(map_in_processes(lambda _: os.getpid(), "ab", workers=1)) == [os.getpid()] * 2


def test_a_failed_task_is_named_and_not_recorded(tmp_path):
    with pytest.raises(tearsim.TearsimError, match="sheet 3: no good"):
        run([batches.task(refuse)], resume=tmp_path / "p")
    assert "no good" not in (tmp_path / "p").read_text()


def test_a_worker_that_dies_is_a_clear_error():
    with pytest.raises(tearsim.TearsimError, match="worker process stopped"):
        run([batches.task(die)], workers=2)


def test_only_new_tasks_are_done_again_and_all_are_after_the_code_changes(tmp_path, monkeypatch):
    for numbers in ([1, 2], [1, 2, 3]):
        run(squares(numbers, log=str(tmp_path)), resume=tmp_path / "p")
    monkeypatch.setattr(batches, "code_digest", lambda: b"another release")
    run(squares([1], log=str(tmp_path)), resume=tmp_path / "p")
    assert [number for number, _ in calls(tmp_path)] == [1, 2, 3, 1]


def test_a_cut_or_damaged_line_costs_only_its_task(tmp_path):
    tasks, journal = squares([3, 6, 9], log=str(tmp_path)), tmp_path / "p"
    right = run(tasks, resume=journal)
    journal.write_bytes(journal.read_bytes().replace(b": 3.0", b": 4.0")[:-5])
    assert run(tasks, resume=journal) == run(tasks, resume=journal) == right
    assert [number for number, _ in calls(tmp_path)] == [3, 6, 9, 3, 9]


def test_the_sample_progress_file_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "code_digest", lambda: b"")
    journal = Path(shutil.copy(TESTS / "samples" / "progress-v1.txt", tmp_path))
    assert run(squares([3]), resume=journal) == [{"square": 3}]
    assert len(journal.read_text().splitlines()) == 2


def test_another_file_is_not_taken_for_progress(tmp_path):
    (tmp_path / "notes").write_text("precious")
    with pytest.raises(tearsim.InputError, match="notes: not a progress file"):
        run(squares([1]), resume=tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "precious"


UNGUARDED = """
import multiprocessing, sys
from support.balance import square
from tearsim.play.batch import batch
from tearsim.play.batch import task

multiprocessing.set_start_method("spawn")
tasks = [task(square, number=n, log=".", wait_for="go" if n > 2 else None) for n in range(5)]
try:
    with batch(workers=2, scheduler=None, resume="p") as runner:
        print([round(one["square"] * 3) for one in runner.results(tasks, lambda *_: None)])
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_interrupted_script_with_no_main_guard_leaves_no_workers_and_resumes(tmp_path, name):
    (tmp_path / "script.py").write_text("import signal; signal.signal(2, signal.default_int_handler)" + UNGUARDED)
    start = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(TESTS)}, "text": True}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "script.py"], **start, **pipes) as first:
        try:
            wait_until(lambda: len(calls(tmp_path)) == 5 and (tmp_path / "p").read_text().count("\n") == 3)
            first.send_signal(getattr(signal, name))
            # The workers hold stderr too, so it closes only when they have gone.
            output, errors = first.communicate(timeout=60)
            assert (output, errors) == ("stopped\n", "") if name == "SIGINT" else "Traceback" not in errors
        finally:
            first.kill()
            (tmp_path / "go").touch()
    assert subprocess.check_output([sys.executable, "script.py"], **start) == "[0, 1, 4, 9, 16]\n"
    assert sorted(number for number, _ in calls(tmp_path)[5:]) == [3, 4]


def test_without_dask_the_error_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(tearsim.TearsimError, match=r"pip install .*\[dask\]"):
        run([], workers=None, scheduler="tcp://127.0.0.1:1")


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(batches, "CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:  # bound, so that nothing else is there, but not listening
        ours.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(tearsim.TearsimError, match=f"can't reach the Dask scheduler at '{address}'"):
            run([], workers=None, scheduler=address)


@pytest.mark.parametrize("address", ["pigeon://127.0.0.1", "tcp://127.0.0.1:port", "tcp://127.0.0.1", " "])
def test_a_malformed_address_is_a_clear_error_and_leaves_no_client_running(address):
    before = set(threading.enumerate())
    with pytest.raises(tearsim.InputError, match=r"tcp://127\.0\.0\.1:8786"):
        run([], workers=None, scheduler=address)
    assert [thread for thread in set(threading.enumerate()) - before if thread.name == "IO loop"] == []


def test_a_cluster_without_workers_is_a_clear_error(monkeypatch, local_cluster):
    monkeypatch.setattr(batches, "WORKER_SECONDS", 0.2)
    with local_cluster(n_workers=0) as empty, pytest.raises(tearsim.TearsimError, match="has no workers"):
        run([], workers=None, scheduler=empty.scheduler_address)


def test_a_cluster_that_goes_away_is_a_clear_error(monkeypatch, local_cluster):
    monkeypatch.setattr(batches, "CONNECT_SECONDS", 2)
    ours = local_cluster(n_workers=1)
    with batch(workers=None, scheduler=ours.scheduler_address, resume=None) as runner:
        with ours:
            assert runner.results(squares([3]), lambda *_: None) == [{"square": 3}]
        with pytest.raises(tearsim.TearsimError, match="lost the Dask scheduler"):
            runner.results(squares([4]), lambda *_: None)


def test_simulate_runs_on_a_cluster_and_resumes_without_it(cli, tmp_path, local_cluster):
    tearsim.save_sheet(page := game_sheet(4), tmp_path / "sheet.json")
    flags = ["simulate", "sheet.json", "--player", "novice", "--games", 2, "--length", 80, "--resume", "p", "--json"]
    with local_cluster(n_workers=1) as cluster:
        first = cli(*flags, "--scheduler", cluster.scheduler_address)
    kept = (tmp_path / "p").read_bytes()
    here = tearsim.simulate(page, ["novice"], games=2, length=80, workers=1)
    assert json.loads(first.stdout) == json.loads(cli(*flags).stdout) == here.to_dict()
    assert (tmp_path / "p").read_bytes() == kept
