"""A worker process: tasks in on stdin, answers out on stdout."""

import os
import sys
import threading
from queue import SimpleQueue

from tearsim.design.batch.task import perform


def _listen(tasks: SimpleQueue[str]) -> None:
    """Input ends when the parent does, even a killed one. Leave then, in mid-task if need be."""
    with os.fdopen(os.dup(sys.stdin.fileno())) as lines:  # not sys.stdin, whose lock would be held at exit
        for line in lines:
            if line.endswith("\n"):
                tasks.put(line)
    os._exit(0)


def _serve() -> None:
    tasks = SimpleQueue[str]()
    threading.Thread(target=_listen, args=(tasks,), daemon=True).start()
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as answers:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # native solvers print there at times
        while True:
            answer = perform(tasks.get())
            try:
                print(answer, file=answers, flush=True)
            except BrokenPipeError:
                os._exit(0)


if __name__ == "__main__":
    _serve()
