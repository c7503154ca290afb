"""What a reader left out or assumed, caught for the page instead of the terminal."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from tearsim.errors import InputWarning

_ONE_AT_A_TIME = threading.Lock()  # the warnings module's state is shared by all threads


@contextmanager
def remarks() -> Iterator[list[str]]:
    """A list that is filled when the block ends."""
    told: list[str] = []
    with _ONE_AT_A_TIME, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        yield told
    told += [str(warning.message) for warning in caught if issubclass(warning.category, InputWarning)]
