"""Every error that tearsim raises on purpose, and the words that they share."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral


class TearsimError(Exception):
    """The root of all errors that bad input raises."""


class InputError(TearsimError):
    """A file or value that can't be used. `defects` lists all that is wrong with it."""

    def __init__(self, *defects: str, source: str | None = None) -> None:
        super().__init__(*defects)
        self.defects = defects
        self.source = source

    def __str__(self) -> str:
        prefix = f"{self.source}: " if self.source else ""
        if len(self.defects) == 1:
            return prefix + self.defects[0]
        return f"{prefix}{len(self.defects)} defects" + "".join(f"\n  {defect}" for defect in self.defects)


class LimitError(InputError):
    """Input that is past one of the documented limits."""


class RuleError(InputError):
    """A move or set-up that the game's rules forbid."""


class MissingExtraError(TearsimError):
    """A feature needs an optional extra that is not installed."""

    def __str__(self) -> str:
        extra = self.args[0]
        return f'this needs the "{extra}" extra. In tearsim\'s source folder, run: pip install ".[{extra}]"'


class InputWarning(UserWarning):
    """Something in a file that was left out or assumed. Commands show it on stderr."""


@contextmanager
def blame(source: str) -> Iterator[None]:
    """Name the file or place in any input error raised inside."""
    try:
        yield
    except InputError as error:
        error.source = ": ".join(filter(None, (source, error.source)))
        raise


def quote(value: object) -> str:
    """A user's value, short and with control characters spelled out."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def suggest(word: str, known: Iterable[str]) -> str:
    """The tail of a message about an unknown name: the nearest known one, or else the choices."""
    names = list(known)
    if nearest := difflib.get_close_matches(word[:100].strip().casefold(), names, n=1):
        return f"did you mean {quote(nearest[0])}?"
    return "choose from " + ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")


def within_limit(count: int, limit: int, what: str) -> None:
    """Refuse a count that is past its limit."""
    if count > limit:
        raise LimitError(f"over the limit of {limit:,} {what}")


def as_count(name: str, value: object, *, least: int = 0) -> int:
    """An option that is a seed or a count."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number from {least} up, not {quote(value)}")
    return int(value)
