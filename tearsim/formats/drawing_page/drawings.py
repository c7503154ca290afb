"""A drawing from a box of the drawing page, and the plain name that it gets."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TYPE_CHECKING

from tearsim.formats.own_kinds import CutKind, cut_kind
from tearsim.formats.pictures.cutout import Cutout
from tearsim.quest.icons import Category, fold
from tearsim.quest.names import USUAL_NAMES, Names

if TYPE_CHECKING:
    from PIL.Image import Image

_BOXED = Cutout(boxed=True)


@dataclass(frozen=True)
class Drawing:
    category: Category
    value: int | None
    #: The drawing alone on white, straightened and evenly lit.
    image: "Image" = field(repr=False)
    #: That of the printed page.
    language: str
    source: str
    name: str = ""
    cutout: Cutout = _BOXED

    def as_file(self) -> bytes:
        file = io.BytesIO()
        self.image.save(file, "PNG", compress_level=1)
        return file.getvalue()

    def cut(self) -> CutKind:
        name = self.name or self.category
        return cut_kind(name, self.category, self.image, self.source, value=self.value, cutout=self.cutout)


def named(drawings: Iterable[Drawing], *, taken: Iterable[str] = (), names: Names = USUAL_NAMES) -> list[Drawing]:
    given = list(drawings)
    chosen = plain_names([drawing.category for drawing in given], taken, names)
    return [replace(drawing, name=name) for drawing, name in zip(given, chosen, strict=True)]


def plain_names(categories: list[Category], taken: Iterable[str], names: Names) -> Iterator[str]:
    """`monster 1`, `monster 2` and so on, in the current language. A lone one needs no number."""
    used = set(map(fold, taken))
    for category in categories:
        word = name = fold(names.category(category))
        if categories.count(category) > 1 or {word, f"{word} 1"} & used:
            name = next(name for n in count(1 + (word in used)) if (name := f"{word} {n}") not in used)
        used.add(name)
        yield name
