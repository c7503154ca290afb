"""A path's `d`. Where a browser would stop at a fault and draw the rest as nothing, this names the fault."""

import re
from collections.abc import Iterator

from tearsim.errors import InputError, quote
from tearsim.formats.svg.budget import Budget, Cost
from tearsim.formats.svg.curves import Subpath, usable
from tearsim.formats.svg.measures import NUMBER

_COUNTS = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 7, "Z": 0}
_GAP = r"[\s,]*+"
_NUMBER = re.compile(NUMBER)
_TOKEN = re.compile(f"{NUMBER}|[A-Za-z]")
_NUMBERS = re.compile(f"{_GAP}(?:{NUMBER}{_GAP})*+")
# An arc's two flags need nothing between them and the next number: `a1 1 0 011 1`.
_ARC = re.compile(f"({NUMBER}){_GAP}" * 3 + f"([01]){_GAP}" * 2 + f"({NUMBER}){_GAP}" * 2)
_ARCS = re.compile(f"{_GAP}(?:{_ARC.pattern.replace('(', '(?:').replace('(?:?:', '(?:')})*+")
_COMMAND = re.compile(r"([MLHVCSQTAZ])([^MLHVCSQTAZ]*+)", re.I | re.ASCII)


def read_path(data: str, budget: Budget) -> list[Subpath]:
    _pay(data, budget)
    data = data.strip()
    if data in ("", "none"):
        return []
    if data[0] not in "Mm":
        raise InputError(f"path data must start with M, got {quote(data)}")
    budget.spend(Cost.SUBPATHS, sum(map(data.count, "MmZz")) // 2)
    pen = _Pen()
    for letter, values in _steps(data, budget):
        pen.step(letter, values)
    return [subpath for subpath in pen.subpaths if len(subpath.nodes) > 1 or subpath.closed]


def read_points(text: str, budget: Budget) -> list[complex]:
    _pay(text, budget)
    values = _numbers(text)
    if values is None or len(values) % 2:
        raise InputError(f"its points must be pairs of numbers, got {quote(text)}")
    return list(map(complex, values[::2], values[1::2]))


def _pay(text: str, budget: Budget) -> None:
    budget.spend(Cost.NUMBERS, _TOKEN.subn("", text, count=Cost.NUMBERS.limit + 1)[1])


def _numbers(text: str) -> list[float] | None:
    return usable(list(map(float, _NUMBER.findall(text)))) if _NUMBERS.fullmatch(text) else None


def _steps(data: str, budget: Budget) -> Iterator[tuple[str, list[float]]]:
    for command in _COMMAND.finditer(data):
        letter, text = command.groups()
        count = _COUNTS[letter.upper()]
        if letter in "Aa" and _ARCS.fullmatch(text):
            values = usable([float(value) for arc in _ARC.findall(text) for value in arc])
            budget.spend(Cost.NUMBERS, 5 * len(values))  # an arc becomes up to eight curves
        elif letter in "Aa" or (given := _numbers(text)) is None:
            raise _broken(command)
        else:
            values = given
        if bool(values) != bool(count) or len(values) % (count or 1):
            raise _broken(command)
        yield letter, values[:count]
        letter = {"M": "L", "m": "l"}.get(letter, letter)
        for start in range(count, len(values), count or 1):
            yield letter, values[start : start + count]


def _broken(command: re.Match[str]) -> InputError:
    return InputError(f"its path data is broken at character {command.start() + 1}: {quote(command[0].strip())}")


class _Pen:
    def __init__(self) -> None:
        self.subpaths: list[Subpath] = []
        self._at = 0j
        #: The last step's handle, under the command that would mirror it.
        self._handle: dict[str, complex] = {}

    def step(self, letter: str, values: list[float]) -> None:
        command, at = letter.upper(), self._at
        origin = 0j if letter == command else at
        if command == "M":
            self.subpaths.append(Subpath([origin + complex(*values)]))
        elif self.subpaths[-1].closed and command != "Z":
            self.subpaths.append(Subpath([at]))
        line, handle, self._handle = self.subpaths[-1], self._handle, {}
        if command == "L":
            line.nodes.append(origin + complex(*values))
        elif command == "H":
            line.nodes.append(complex(origin.real + values[0], at.imag))
        elif command == "V":
            line.nodes.append(complex(at.real, origin.imag + values[0]))
        elif command == "A":
            rx, ry, degrees, large, sweep, x, y = values
            line.arc_to(rx, ry, degrees, bool(large), bool(sweep), origin + complex(x, y))
        elif command == "Z":
            line.closed = True
        elif command != "M":
            mirrored = [2 * at - handle.get(command, at)] if command in "ST" else []
            self._curve(line, mirrored + [origin + point for point in map(complex, values[::2], values[1::2])])
        self._at = line.nodes[0 if line.closed else -1]

    def _curve(self, line: Subpath, points: list[complex]) -> None:
        if len(points) == 3:
            line.curve_to(*points)
            self._handle = {"S": points[1]}
        else:
            handle, end = points
            line.curve_to((self._at + 2 * handle) / 3, (end + 2 * handle) / 3, end)
            self._handle = {"T": handle}
