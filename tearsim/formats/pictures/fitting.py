"""Scales kinds' pictures down, so that a sheet with many photographs stays within a file's limits."""

from collections.abc import Iterable
from dataclasses import replace

from tearsim.files.text import FILE_MB
from tearsim.formats.pictures.coding import MAX_SHEET_PIXELS, encoded
from tearsim.quest.icons import Kind
from tearsim.quest.pictures import Picture

#: Base64 makes a picture a third larger, and the art, icons and deck get 3 MB.
_PICTURE_BYTES = (FILE_MB - 3) * 750_000
_SMALLEST = 64  # pixels on the longer side


def fitted_kinds(kinds: Iterable[Kind], *, beside: Iterable[Picture | None] = ()) -> tuple[Kind, ...]:
    """The kinds, with pictures small enough to share a file with those `beside` them. The largest shrink first."""
    given = fitted = tuple(kinds)
    others = list(beside)
    size = max((max(kind.picture.pixels) for kind in given if kind.picture), default=0)
    while size > _SMALLEST and (excess := _excess([*others, *(kind.picture for kind in fitted)])) > 1:
        size = max(_SMALLEST, int(0.95 * size / excess**0.5))
        fitted = tuple(replace(kind, picture=kind.picture and _scaled(kind.picture, size)) for kind in given)
    return fitted


def _excess(pictures: list[Picture | None]) -> float:
    """How many times over they fill the tighter of the two limits."""
    return max(
        sum(len(one.data) for one in pictures if one) / _PICTURE_BYTES,
        sum(one.pixels[0] * one.pixels[1] for one in pictures if one) / MAX_SHEET_PIXELS,
    )


def _scaled(picture: Picture, size: int) -> Picture:
    if max(picture.pixels) <= size:
        return picture
    image = picture.image()
    image.thumbnail((size, size))
    return replace(encoded(image), box=picture.box, notes=picture.notes)
