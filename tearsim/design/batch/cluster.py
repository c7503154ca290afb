"""Tasks on a Dask cluster."""

from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from tearsim.design.batch.task import BatchError, Runner, perform
from tearsim.errors import InputError, MissingExtraError, quote

CONNECT_SECONDS = 5.0
WORKER_SECONDS = 60.0


@contextmanager
def cluster(address: str) -> Iterator[Runner]:
    try:
        import distributed
    except ImportError:
        raise MissingExtraError("dask") from None
    dask: Any = distributed  # it has few annotations
    name = f"the Dask scheduler at {quote(address)}"

    def run(tasks: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        try:
            keys = {client.submit(perform, line, pure=False): key for key, line in tasks.items()}
            for future in dask.as_completed(keys, loop=client.loop):
                yield keys[future], future.result()
        except (CancelledError, OSError, dask.KilledWorker, dask.client.ClosedClientError) as error:
            raise BatchError(f"lost {name}, or its workers: {error}") from None

    try:
        client = _connect(dask, address)
    except OSError:
        raise BatchError(f"can't reach {name}; check that `dask scheduler` is running there") from None
    except (ValueError, TypeError, RuntimeError, OverflowError) as error:
        raise InputError(f"can't use {name}: {error}; an address looks like tcp://127.0.0.1:8786") from None
    with client:
        _check_workers(client, name)
        yield run


def _connect(dask: Any, address: str) -> Any:
    class Client(dask.Client):  # type: ignore[misc]
        def start(self, **options: Any) -> None:
            try:
                super().start(**options)
            except BaseException:
                # Left to the garbage collector, it could close while Dask holds a lock that closing needs.
                self.close()
                raise

    return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)


def _check_workers(client: Any, name: str) -> None:
    from importlib.metadata import version

    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise BatchError(f"{name} has no workers; start some with `dask worker ADDRESS`") from None
    ours = version("tearsim")
    if any(theirs != ours for theirs in client.run(version, "tearsim", on_error="return").values()):
        raise BatchError(f"{name} has workers without tearsim {ours}; install it for them and for the scheduler")
