"""A task and its answer are always lines of JSON, so runners and the journal all give the same values."""

import hashlib
import importlib
import json
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from tearsim.errors import TearsimError

#: Takes tasks by key, and yields each key with its answer as soon as that is ready.
Runner = Callable[[Mapping[str, str]], Iterator[tuple[str, str]]]

_DECIDING_PARTS = ("paper", "quest", "formats", "solver", "design/balance")


class BatchError(TearsimError):
    """A task failed, or the processes or the cluster that should run it did."""


def task(function: Callable[..., object], **arguments: object) -> str:
    """A call of a module's function. Its arguments and its result must be JSON values."""
    return json.dumps([function.__module__, function.__name__, arguments], allow_nan=False)


def perform(line: str) -> str:
    module, name, arguments = json.loads(line)
    try:
        return json.dumps({"result": getattr(importlib.import_module(module), name)(**arguments)}, allow_nan=False)
    except TearsimError as error:
        return json.dumps({"error": str(error)})


def result_of(answer: str) -> Any:
    reply = json.loads(answer)
    if "error" in reply:
        raise BatchError(reply["error"])
    return reply["result"]


def key_of(line: str) -> str:
    """Differs for any change to the task, or to the code that would answer it."""
    return hashlib.sha256(_code() + line.encode()).hexdigest()


@cache
def _code() -> bytes:
    digest = hashlib.sha256(" ".join(map(version, ("numpy", "scipy", "shapely"))).encode())
    package = Path(__file__).parents[2]
    for part in _DECIDING_PARTS:
        for path in sorted((package / part).glob("*.py")):
            digest.update(path.read_bytes())
    return digest.digest()
