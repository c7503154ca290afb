"""Checks on the values that Python callers pass."""

import unicodedata
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import TypeVar

from tearsim.errors import InputError, quote, suggest, within_limit

MAX_NAME = 60
MAX_SEED = 2**128 - 1

T = TypeVar("T")


def whole_number(value: object, what: str, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{what} must be a whole number from {low} to {high:,}, got {quote(value)}")
    return int(value)


def as_seed(seed: object) -> int:
    return whole_number(seed, "the seed", 0, MAX_SEED)


def as_bot(word: object, bots: Sequence[str]) -> str:
    bot = word.strip().casefold() if isinstance(word, str) else ""
    if bot not in bots:
        raise InputError(f"unknown bot {quote(word)}; {suggest(bot, bots)}")
    return bot


def check_progress(progress: object) -> None:
    if not (progress is None or callable(progress)):
        raise InputError(f"expected a function for progress, got {quote(progress)}")


def instance(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise InputError(f"expected a {kind.__name__}, got {quote(value)}")
    return value


def several(values: object, what: str) -> tuple[object, ...]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"expected a list of {what}, got {quote(values)}")
    return tuple(values)


def clean_name(name: object) -> str:
    """The name of a card or player, with single spaces."""
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"expected a name, got {quote(name)}")
    # Bytes that were not text on the command line can't be saved.
    cleaned = unicodedata.normalize("NFC", " ".join(name.split())).encode(errors="replace").decode()
    within_limit(len(cleaned), MAX_NAME, "characters in a name")
    return cleaned


def repeated(names: Iterable[str]) -> list[str]:
    """Each name that came before, whatever its letter case."""
    seen: set[str] = set()
    again = []
    for name in names:
        if name.casefold() in seen:
            again.append(name)
        seen.add(name.casefold())
    return again
