"""A designer's own kinds: a name, a category and art from a picture or an SVG file."""

import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

from tearsim.errors import InputError, InputWarning, blame, quote, suggest
from tearsim.files.models import Defects
from tearsim.files.text import PathLike, read_bytes
from tearsim.formats.backgrounds import drawn_page
from tearsim.formats.kinds_json import KindReader, RingReader, art_to_list, built_in_kinds, picture_to_dict
from tearsim.formats.pictures.coding import preview
from tearsim.formats.pictures.cutout import DEFAULT_CUTOUT, FAINT, SEVERAL, TILE_DROPPED, UNCLEAR, Cutout
from tearsim.formats.svg.decoding import decode_svg, is_svg_file
from tearsim.language import _
from tearsim.paper.units import Point
from tearsim.quest.icons import CATEGORIES, FRONT_CATEGORIES, Kind, fold
from tearsim.quest.pictures import Box, Picture

if TYPE_CHECKING:
    from PIL.Image import Image

KIND_FLAG = "NAME=CATEGORY[:VALUE][:FILE]"
KEEP_TILE = "+tile"
# The file comes last and takes all that is left, so a drive's colon is no trouble.
_FLAG = re.compile(r"([^=]*)=([^:]*)(?::\s*([-+]?[\d.,]{1,20})\s*(?=:|$))?(?::(.*))?", re.DOTALL)
_SVG_PIXELS = 1200

#: A picture file's bytes, the text of an SVG file, or upright pixels.
Content: TypeAlias = "bytes | str | Image"


class _CutOptions(TypedDict, total=False):
    value: int | None
    cutout: Cutout


@dataclass(frozen=True)
class CutKind:
    """A kind that was cut out of a picture, and what its maker should know about that."""

    kind: Kind
    #: The settings that give this result again.
    cutout: Cutout
    #: Notes from `pictures.cutout`, not yet translated.
    remarks: tuple[str, ...] = ()
    #: How many were found in the picture.
    drawings: int = 1
    #: Where the whole picture lies, in the coordinates of the kind's art. None if the art is an SVG file's shapes.
    frame: Box | None = None

    @property
    def doubtful(self) -> bool:
        """Whether its maker should look at it. `notes` then says what to do."""
        return bool({UNCLEAR, SEVERAL, FAINT} & set(self.remarks))

    @property
    def notes(self) -> list[str]:
        return [_(remark, count=self.drawings) for remark in self.remarks]

    @property
    def kept(self) -> list[list[Point]]:
        """The silhouette's rings, as shares of the whole picture's width and height."""
        if self.frame is None:
            return []
        left, top, right, bottom = self.frame
        rings = (shape.polygon for shape in self.kind.art)
        return [[((x - left) / (right - left), (y - top) / (bottom - top)) for x, y in ring] for ring in rings]

    def warn(self, source: str) -> None:
        """Give the notes as warnings, with what a command line can do about them."""
        more = {
            TILE_DROPPED: f" To keep it, add {KEEP_TILE} to the kind's name, as in bat{KEEP_TILE}.",
            SEVERAL: " The editor offers each as a kind.",
        }
        for remark, note in zip(self.remarks, self.notes, strict=True):
            warnings.warn(f"{source}: {note}{more.get(remark, '')}", InputWarning, stacklevel=2)


def load_kind(
    name: str, category: str, svg_path: PathLike | None = None, *, value: int | None = None, keep_tile: bool = False
) -> Kind:
    """A kind of icon, with the figure in a PNG, JPEG, WebP, HEIC, AVIF, GIF or SVG file as its art.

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
    """As `load_kind`, from a file's content. `source` names it in errors and warnings, and is never opened."""
    if content is None:
        return _kind(*_checked(name, category, cutout)[:2], value, {}, source)
    cut = cut_kind(name, category, content, source, value=value, cutout=cutout)
    cut.warn(source)
    return cut.kind


def cut_kind(name: str, category: str, content: Content, source: str, **options: Unpack[_CutOptions]) -> CutKind:
    """The picture's figure as a kind. Of several drawings it is the main one, or the one that `cutout` chooses."""
    return _cut_kinds(name, category, content, source, split=False, **options)[0]


def cut_kinds(name: str, category: str, content: Content, source: str, **options: Unpack[_CutOptions]) -> list[CutKind]:
    """A kind for each drawing in the picture, in reading order. All have the same name."""
    return _cut_kinds(name, category, content, source, split=True, **options)


def _cut_kinds(
    name: str, category: str, content: Content, source: str, *, split: bool, **options: Unpack[_CutOptions]
) -> list[CutKind]:
    value, cutout = options.get("value"), options.get("cutout", DEFAULT_CUTOUT)
    name, category, cutout = _checked(name, category, cutout)
    if (svg := _svg_text(content, source)) is not None:
        if not (cutout.crop or cutout.strokes):
            from tearsim.formats.svg.art import read_art  # late: few commands need it

            remarks: list[str] = []
            kind = _kind(name, category, value, read_art(svg, source, cutout, remarks.append), source)
            return [CutKind(kind, cutout, tuple(dict.fromkeys(remarks)))]
        content = drawn_page(svg, source, _SVG_PIXELS)
    assert not isinstance(content, str)
    from tearsim.formats.pictures.icon import cut_figures  # late: it needs SciPy

    with blame(source):
        cuts = cut_figures(content, cutout, split=split)
    arts = ({"art": art_to_list(cut.art), "picture": picture_to_dict(cut.picture)} for cut in cuts)
    return [
        CutKind(_kind(name, category, value, art, source), cut.cutout, cut.remarks, cut.drawings, cut.frame)
        for cut, art in zip(cuts, arts, strict=True)
    ]


def original_preview(content: bytes, source: str) -> Picture:
    """The whole picture that a crop and brush strokes refer to, as any browser shows it."""
    svg = _svg_text(content, source)
    if svg is not None:
        return preview(drawn_page(svg, source, _SVG_PIXELS))
    with blame(source):
        return preview(content)


def _svg_text(content: Content, source: str) -> str | None:
    if isinstance(content, bytes) and is_svg_file(content, source):
        return decode_svg(content, source)
    return content if isinstance(content, str) else None


def _checked(name: str, category: str, cutout: Cutout) -> tuple[str, str, Cutout]:
    if not isinstance(name, str):
        raise InputError(f"expected the name of a kind, got {quote(name)}")
    if not isinstance(category, str) or fold(category) not in CATEGORIES:
        raise InputError(f"unknown category {quote(category)}; {suggest(str(category), CATEGORIES)}")
    if fold(name).endswith(KEEP_TILE):
        return fold(name).removesuffix(KEEP_TILE), category, replace(cutout, keep_tile=True)
    return name, category, cutout


def _kind(name: str, category: str, value: int | None, art: dict[str, Any], source: str) -> Kind:
    data = {"category": category, "value": _value(name, fold(category)) if value is None else value} | art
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
