"""A whole SVG file as the art of one kind."""

import io
from typing import Any

import svgelements

from tearsim.errors import InputError


def read_art(text: str, source: str) -> list[dict[str, Any]]:
    """Its filled shapes, in the form of a sheet file's `art`."""
    try:
        shapes = [shape for shape in svgelements.SVG.parse(io.StringIO(text)).elements() if hasattr(shape, "d")]
    except SyntaxError as error:
        raise InputError(f"not valid SVG: {error}", source=source) from None
    return [
        {"polygon": [[*part.point(n / 8)] for part in ring[1:] for n in range(8)], "fill": shape.fill.hexrgb}
        for shape in shapes
        if shape.fill.value is not None
        for ring in map(svgelements.Path, abs(svgelements.Path(shape)).as_subpaths())
    ]
