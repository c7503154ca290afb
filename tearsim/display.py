"""How sheets and results show themselves in a notebook, without the rules importing the drawing code."""

from collections.abc import Callable
from typing import ClassVar


class Drawable:
    #: Set by the package's `__init__`, which may import every layer.
    _to_png: ClassVar[Callable[["Drawable"], bytes]]

    def _repr_png_(self) -> bytes:
        return Drawable._to_png(self)
