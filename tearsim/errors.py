"""Every error that tearsim raises on purpose, and the words that they share."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Self

_ALIKE = 3  # more defects of one kind than this share a line of the message
_QUOTED = re.compile(r"""(?<!\w)(['"]).*?\1(?!\w)|\d+""")

#: The keys and indices that lead to a value in a document.
KeyPath = tuple[str | int, ...]


class Place(str):
    """A place in a document as a message names it, such as `front[3].kind`, with its `path`."""

    path: KeyPath

    def __new__(cls, text: str, path: KeyPath = ()) -> Self:
        place = super().__new__(cls, text)
        place.path = path
        return place


def _path(place: str) -> KeyPath:
    return place.path if isinstance(place, Place) else (place,) if place else ()


def step(place: str, key: str | int) -> Place:
    """The place one key or index further into a document."""
    text = f"{place}[{key}]" if isinstance(key, int) else f"{place}.{key[:60]}" if place else key[:60]
    return Place(text, (*_path(place), key))


def labelled(place: str, label: str) -> Place:
    """The same place, with the name of what is there: `front[3] (sword-2)`."""
    return Place(place and f"{place} ({label})", _path(place))


class Defect(str):
    """One thing that is wrong: a line of text, with its parts as fields."""

    cause: str
    place: str
    path: KeyPath

    def __new__(cls, cause: str, place: str = "") -> Self:
        """If `cause` is a defect already, its own place lies within `place`."""
        defect = super().__new__(cls, f"{place}: {cause}" if place else cause)
        defect.cause, defect.place, defect.path = cause, place, _path(place)
        if isinstance(cause, Defect):
            defect.cause, defect.path = cause.cause, defect.path + cause.path
            defect.place = ": ".join(filter(None, (place, cause.place)))
        return defect


class TearsimError(Exception):
    """The root of all errors that bad input raises."""


class InputError(TearsimError):
    """A file or value that can't be used. `defects` lists all that is wrong with it."""

    def __init__(self, *defects: str, source: str | None = None) -> None:
        super().__init__(*defects)
        self.defects = tuple(map(Defect, defects))
        self.source = source

    def __str__(self) -> str:
        prefix = f"{self.source}: " if self.source else ""
        if len(lines := list(_merged(self.defects))) == 1:
            return prefix + lines[0]
        return f"{prefix}{len(self.defects)} defects" + "".join(f"\n  {line}" for line in lines)


def _merged(defects: Iterable[Defect]) -> Iterator[str]:
    """A line for each defect, or one for many whose causes differ only in their values."""
    kinds: dict[str, list[Defect]] = {}
    for defect in defects:
        kinds.setdefault(_QUOTED.sub("", defect.cause) if defect.place else defect, []).append(defect)
    for first, *others in kinds.values():
        if len(others) < _ALIKE or not first.place:
            yield from (first, *others)
        else:
            more = f" and {len(others) - _ALIKE:,} more" if len(others) > _ALIKE else ""
            yield f"{first} (likewise {', '.join(other.place for other in others[:_ALIKE])}{more})"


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


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known name that the word may be a slip for."""
    return next(iter(difflib.get_close_matches(word[:100].strip().casefold(), list(known), n=1)), None)


def suggest(word: str, known: Iterable[str]) -> str:
    """The tail of a message about an unknown name: the nearest known one, or else the choices."""
    names = list(known)
    if meant := nearest(word, names):
        return f"did you mean {quote(meant)}?"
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
