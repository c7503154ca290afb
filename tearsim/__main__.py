"""The `tearsim` process: a quick start, Ctrl-C during it, and standard streams that fail."""

import atexit
import gc
import io
import os
import signal
import sys
from typing import TYPE_CHECKING, NoReturn, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _Output(io.FileIO):
    """Redirected output. After one failed write it drops the rest, so that Python's last flush can't fail too."""

    failed = False

    def write(self, data: "ReadableBuffer", /) -> int:
        if not self.failed:
            try:
                return super().write(data)
            except OSError as error:
                self.failed = True
                # A reader that has left, like `head`, is no fault: the command finishes, with its own exit status.
                if self.fileno() == 1 and not isinstance(error, BrokenPipeError):
                    from tearsim.errors import TearsimError

                    raise TearsimError(f"the output can't be written: {error.strerror}") from error
        return memoryview(data).nbytes


def _checked(stream: TextIO) -> TextIO:
    """Always buffered, because under PYTHONUNBUFFERED Python loses the rest of a partial write."""
    if stream is None or stream.isatty():
        return stream
    buffer = io.BufferedWriter(_Output(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, stream.encoding, "replace", line_buffering=True)


def _stop_at_once(*_: object) -> NoReturn:
    """Libraries turn a KeyboardInterrupt during their import into other errors, and nothing is open yet."""
    os.write(2, b"\nStopped.\n")
    os._exit(128 + signal.SIGINT)


def run() -> None:
    # Imports make many objects and little garbage. By default, collecting takes a sixth of a short command's time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, _stop_at_once)
    sys.stdout, sys.stderr = _checked(sys.stdout), _checked(sys.stderr)

    from tearsim.cli.main import main

    main(prog_name="tearsim", obj=lambda: signal.signal(signal.SIGINT, usual))


if __name__ == "__main__":
    run()
