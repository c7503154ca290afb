"""A designer's own kinds: a name, a category and art from a picture or an SVG file."""

import re
import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tearsim.errors import InputError, InputWarning, blame, quote, suggest
from tearsim.files.models import Defects
from tearsim.files.text import PathLike, read_bytes
from tearsim.formats.kinds_json import (
    KindReader,
    RingReader,
    art_to_list,
    built_in_kinds,
    picture_to_dict,
)
from tearsim.formats.pictures.cutout import DEFAULT_CUTOUT, Cutout
from tearsim.formats.svg.decoding import decode_svg, is_svg_file
from tearsim.quest.icons import CATEGORIES, FRONT_CATEGORIES, Kind, fold

KIND_FLAG = "NAME=CATEGORY[:VALUE][:FILE]"
KEEP_TILE = "+tile"
# The file comes last and takes all that is left, so a drive's colon is no trouble.
_FLAG = re.compile(r"([^=]*)=([^:]*)(?::\s*([-+]?[\d.,]{1,20})\s*(?=:|$))?(?::(.*))?", re.DOTALL)


def load_kind(
    name: str, category: str, svg_path: PathLike | None = None, *, value: int | None = None, keep_tile: bool = False
) -> Kind:
    """A kind of icon, with the figure in a PNG, JPEG, WebP or SVG file as its art.

    `value` is what a treasure earns or a curse costs: by default 1, or that of the built-in kind of this name.
    A tile behind the figure is left out, unless `keep_tile` is true.
    Without a file, the kind only gives a category to a name in an SVG sheet.
    """
    content, source = (None, "") if svg_path is None else (read_bytes(svg_path), str(svg_path))
    return parse_kind(name, category, content, source, value=value, cutout=Cutout(keep_tile=keep_tile))


def parse_kind(
    name: str,
    category: str,
    content: bytes | str | None,
    source: str,
    *,
    value: int | None = None,
    cutout: Cutout = DEFAULT_CUTOUT,
) -> Kind:
    """As `load_kind`, from a file's content. `source` names it in errors, and is never opened."""
    if not isinstance(name, str):
        raise InputError(f"expected the name of a kind, got {quote(name)}")
    if not isinstance(category, str) or fold(category) not in CATEGORIES:
        raise InputError(f"unknown category {quote(category)}; {suggest(str(category), CATEGORIES)}")
    if fold(name).endswith(KEEP_TILE):
        name, cutout = fold(name).removesuffix(KEEP_TILE), replace(cutout, keep_tile=True)
    data: dict[str, Any] = {"category": category, "value": _value(name, fold(category)) if value is None else value}
    if content is not None:
        data |= _art(content, source, cutout)
    defects = Defects(source)
    kind = KindReader(defects, RingReader()).kinds({name: data})[fold(name)]
    if kind is None or defects.found:
        defects.refuse()
    return kind


def _art(content: bytes | str, source: str, cutout: Cutout) -> dict[str, Any]:
    if isinstance(content, str) or is_svg_file(content, source):
        from tearsim.formats.svg.art import read_art  # late: few commands need it

        return read_art(content if isinstance(content, str) else decode_svg(content, source), source, cutout)
    from tearsim.formats.pictures.icon import cut_file  # late: it needs SciPy

    with blame(source):
        cut = cut_file(content, cutout, lambda cause: warnings.warn(f"{source}: {cause}", InputWarning, stacklevel=2))
    return {"art": art_to_list(cut.art), "picture": picture_to_dict(cut.picture)}


def _value(name: str, category: str) -> int | None:
    if category in FRONT_CATEGORIES:
        return None
    built_in = built_in_kinds().get(fold(name))
    return built_in.value if built_in and built_in.category == category else 1


def kind_from_flag(flag: str) -> Kind:
    """A kind from `laser=weapon`, `laser=weapon:laser.svg` or `crystal=treasure:2:crystal.svg`."""
    found = _FLAG.fullmatch(flag)
    if not found:
        raise InputError(f"expected {KIND_FLAG}, such as laser=weapon:laser.png or gem=treasure:2:gem.svg")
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
