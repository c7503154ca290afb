"""JSON text in and out: strict on the way in, easy to edit on the way out."""

import gc
import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from tearsim.errors import InputError, blame, quote, step, within_limit
from tearsim.files.text import FILE_MB, PathLike, check_size, write_whole

MAX_VALUES = 10_000_000
MAX_KEYS = 10_000
_LINE_WIDTH = 110
_SURROGATE = re.compile("[\ud800-\udfff]")


class _Repeating(dict[str, Any]):
    """An object in which some keys were given twice."""

    repeated: list[str]


def parse_json(text: str, source: str) -> tuple[Any, list[str]]:
    """The document, and a defect for each key that is given twice."""
    _check_values(text, source)
    repeats: list[_Repeating] = []

    def as_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        plain = dict(pairs)
        if len(plain) == len(pairs) <= MAX_KEYS:
            return plain
        within_limit(len(pairs), MAX_KEYS, "keys in an object")
        marked = _Repeating(plain)
        marked.repeated = [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]
        repeats.append(marked)
        within_limit(len(repeats), MAX_KEYS, "keys given twice")
        return marked

    collecting = gc.isenabled()
    gc.disable()  # collection passes would triple the time for a file of a million points
    try:
        with blame(source):
            data = json.loads(text, object_pairs_hook=as_object)
        return data, list(_repeated_keys(data, "")) if repeats else []
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno}, column {error.colno}: not valid JSON: {_cause(error)}"
        raise InputError(cause if text.strip() else "the file is empty", source=source) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply", source=source) from None
    except ValueError:
        raise InputError("a number has too many digits", source=source) from None
    finally:
        if collecting:
            gc.enable()


def _cause(error: json.JSONDecodeError) -> str:
    """The commonest slips in a hand-written file, in plainer words than the parser's."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if before.endswith(",") and after.startswith(("]", "}")):
        return "remove the trailing comma"
    if after.startswith(("//", "/*", "#")):
        return 'JSON has no comments; use a "notes" key'
    if after.startswith(tuple("'\u2018\u2019\u201c\u201d\u201e")):
        return f'use straight double quotes ("), not {after[0]}'
    if after.startswith("```"):
        return "remove the ``` lines round it"
    if error.msg.startswith("Invalid \\"):
        return "write a backslash twice, or use / in a path"
    if after and not after[0].isprintable() and after[0] not in "\t\r\n":
        return f"remove the invisible character U+{ord(after[0]):04X}"
    return error.msg.removesuffix(" at").removesuffix(" starting")


def _check_values(text: str, source: str) -> None:
    with blame(source):
        within_limit(sum(map(text.count, ",[{")), MAX_VALUES, "values in a JSON file")


def _repeated_keys(data: object, place: str) -> Iterator[str]:
    if isinstance(data, _Repeating):
        yield from (f"{place or 'top level'}: the key {quote(key)} is given twice" for key in data.repeated)
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            if value and isinstance(value, dict | list):
                yield from _repeated_keys(value, step(place, key))


def dump_json(data: object) -> str:
    """JSON with one icon, card or tear a line."""
    return _SURROGATE.sub("\ufffd", _dump(data, "")) + "\n"


def _dump(data: object, indent: str) -> str:
    flat = json.dumps(data, ensure_ascii=False, allow_nan=False)
    if not isinstance(data, dict | list | tuple) or (indent and len(flat) <= _LINE_WIDTH) or not data:
        return flat
    inner = indent + "  "
    if isinstance(data, dict):
        lines = [f"{inner}{json.dumps(key, ensure_ascii=False)}: {_dump(value, inner)}" for key, value in data.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if _is_numbers(data) or _is_numbers(data[0]):
        return flat.replace(" ", "") if '"' not in flat else flat
    return "[\n" + ",\n".join(inner + _dump(item, inner) for item in data) + f"\n{indent}]"


def _is_numbers(data: object) -> bool:
    return isinstance(data, list | tuple) and bool(data) and isinstance(data[0], int | float)


def write_json(path: PathLike, data: object, *, limit_mb: int = FILE_MB) -> None:
    """Write a document, unless it is one that tearsim would refuse to read."""
    text = dump_json(data)
    content = text.encode()
    check_size(len(content), str(path), limit_mb)
    _check_values(text, str(path))
    write_whole(path, content)
