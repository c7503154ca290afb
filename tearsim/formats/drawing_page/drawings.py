"""A drawing from a box of the drawing page, and the plain name that it gets."""

import io
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TYPE_CHECKING

from tearsim.formats.own_kinds import CutKind, cut_kind
from tearsim.formats.pictures.cutout import Cutout
from tearsim.quest.icons import Category, fold
from tearsim.quest.names import USUAL_NAMES, Names

if TYPE_CHECKING:
    from PIL.Image import Image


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

    def as_file(self) -> bytes:
        file = io.BytesIO()
        self.image.save(file, "PNG", compress_level=1)
        return file.getvalue()

    def cut(self) -> CutKind:
        name = self.name or self.category
        return cut_kind(name, self.category, self.image, self.source, value=self.value, cutout=Cutout(boxed=True))


def named(drawings: Iterable[Drawing], *, taken: Iterable[str] = (), names: Names = USUAL_NAMES) -> list[Drawing]:
    """The drawings as "monster 1", "monster 2" and so on, in the current language. A lone one needs no number."""
    given, used = list(drawings), set(map(fold, taken))
    counts = Counter(drawing.category for drawing in given)
    renamed = []
    for drawing in given:
        word = name = fold(names.category(drawing.category))
        if counts[drawing.category] > 1 or {word, f"{word} 1"} & used:
            name = next(name for n in count(1 + (word in used)) if (name := f"{word} {n}") not in used)
        used.add(name)
        renamed.append(replace(drawing, name=name))
    return renamed
