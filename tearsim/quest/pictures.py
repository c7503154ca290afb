"""A picture that a sheet carries: an icon's, a background or a scan."""

import base64
import hashlib
import io
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

from tearsim.paper.pickling import PicklesFields

if TYPE_CHECKING:
    from PIL.Image import Image

#: Left, top, right and bottom.
Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Picture(PicklesFields):
    """The bytes of a PNG, JPEG or WebP file, and the box that it is stretched over."""

    data: bytes = field(repr=False)
    media_type: str
    #: Width and height.
    pixels: tuple[int, int]
    box: Box
    notes: str = field(default="", repr=False)

    @cached_property
    def key(self) -> str:
        """The same for the same bytes, wherever they lie, so that each picture is embedded once."""
        return hashlib.sha256(self.data).hexdigest()[:16]

    @property
    def uri(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"

    def image(self) -> "Image":
        """Its pixels, as RGBA."""
        from PIL import Image  # late: scoring needs no pixels

        return Image.open(io.BytesIO(self.data)).convert("RGBA")

    def moved_to(self, box: Box) -> Self:
        return replace(self, box=box)

    def covering(self, box: Box) -> Self:
        """Centred on a box and just large enough to cover it, in its own proportions."""
        left, top, right, bottom = box
        scale = max((right - left) / self.pixels[0], (bottom - top) / self.pixels[1])
        half_width, half_height = (scale * side / 2 for side in self.pixels)
        x, y = (left + right) / 2, (top + bottom) / 2
        return self.moved_to((x - half_width, y - half_height, x + half_width, y + half_height))
