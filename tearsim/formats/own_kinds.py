"""A designer's own kinds: a name, a category and art from an SVG file."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from tearsim.errors import InputError, quote, suggest
from tearsim.files.models import Defects
from tearsim.files.text import PathLike
from tearsim.formats.kinds_json import KindReader, RingReader, built_in_kinds, kind_to_dict
from tearsim.formats.svg.decoding import read_svg_text
from tearsim.quest.icons import CATEGORIES, FRONT_CATEGORIES, Kind, fold

KIND_FLAG = "NAME=CATEGORY[:VALUE][:FILE]"
# The file comes last and takes all that is left, so a drive's colon is no trouble.
_FLAG = re.compile(r"([^=]*)=([^:]*)(?::\s*([-+]?[\d.,]{1,20})\s*(?=:|$))?(?::(.*))?", re.DOTALL)


def load_kind(name: str, category: str, svg_path: PathLike | None = None, *, value: int | None = None) -> Kind:
    """A kind of icon, with the drawing in an SVG file as its art.

    `value` is what a treasure earns or a curse costs: by default 1, or that of the built-in kind of this name.
    Without a file, the kind only gives a category to a name in an SVG sheet.
    """
    if svg_path is None:
        return parse_kind(name, category, None, "", value=value)
    return parse_kind(name, category, read_svg_text(svg_path), str(svg_path), value=value)


def parse_kind(name: str, category: str, svg_text: str | None, source: str, *, value: int | None = None) -> Kind:
    """As `load_kind`, from a file's text. `source` names it in errors, and is never opened."""
    if not isinstance(name, str):
        raise InputError(f"expected the name of a kind, got {quote(name)}")
    if not isinstance(category, str) or fold(category) not in CATEGORIES:
        raise InputError(f"unknown category {quote(category)}; {suggest(str(category), CATEGORIES)}")
    data: dict[str, Any] = {"category": category, "value": _value(name, fold(category)) if value is None else value}
    if svg_text is not None:
        from tearsim.formats.svg.art import read_art  # late: few commands need it

        data["art"] = read_art(svg_text, source)
    defects = Defects(source)
    kind = KindReader(defects, RingReader()).kinds({name: data})[fold(name)]
    if kind is None or defects.found:
        defects.refuse()
    return kind


def _value(name: str, category: str) -> int | None:
    if category in FRONT_CATEGORIES:
        return None
    built_in = built_in_kinds().get(fold(name))
    return built_in.value if built_in and built_in.category == category else 1


def kind_from_flag(flag: str) -> Kind:
    """A kind from `laser=weapon`, `laser=weapon:laser.svg` or `crystal=treasure:2:crystal.svg`."""
    found = _FLAG.fullmatch(flag)
    if not found:
        raise InputError(f"expected {KIND_FLAG}, such as laser=weapon:laser.svg or gem=treasure:2:gem.svg")
    name, category, value, path = found.groups()
    if value and not value.isdecimal():
        raise InputError(f"a value is a whole number above 0 (a curse's too), got {quote(value)}")
    return load_kind(name, category, path or None, value=int(value) if value else None)


def as_kinds(kinds: Iterable[Kind]) -> tuple[Kind, ...]:
    """A caller's own kinds, checked."""
    given = tuple(kinds) if isinstance(kinds, Iterable) else (kinds,)
    seen: dict[str, Kind] = {}
    for kind in given:
        if not isinstance(kind, Kind):
            raise InputError(f"expected a list of kinds from load_kind, got {quote(kinds)}")
        if seen.setdefault(kind.name, kind) != kind:
            raise InputError(f"the kind {quote(kind.name)} is given twice")
    return tuple(seen.values())


def with_kinds(data: Any, kinds: tuple[Kind, ...]) -> Any:
    """A sheet file's content with these kinds in place of its own. One that has no art keeps the art it had."""
    own = data.get("kinds", {}) if isinstance(data, Mapping) else None
    if not kinds or not isinstance(own, Mapping):
        return data
    merged = dict(own)
    keys = {fold(str(key)): key for key in own}
    for kind in kinds:
        key = keys.get(kind.name, kind.name)
        if key not in own and not kind.art and kind.name in built_in_kinds():
            merged[key] = kind_to_dict(replace(kind, art=built_in_kinds()[kind.name].art))
        else:
            old = own[key] if isinstance(own.get(key), Mapping) else {}
            kept = ("notes",) if kind.art else ("art", "picture", "notes")
            merged[key] = {part: old[part] for part in kept if part in old} | kind_to_dict(kind)
    return {**data, "kinds": merged}
