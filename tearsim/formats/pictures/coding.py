"""Decodes PNG, JPEG and WebP files as people's devices save them, and encodes the pictures that a sheet carries."""

import base64
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from tearsim.errors import InputError, LimitError, quote
from tearsim.quest.pictures import Picture

if TYPE_CHECKING:
    from PIL.Image import Image

SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".webp")
#: Formats that people will try, and that have to be exported first.
OTHER_SUFFIXES = (".heic", ".heif", ".avif", ".gif", ".bmp", ".tif", ".tiff", ".psd", ".xcf", ".ai", ".pdf", ".svgz")
#: Pixels on the longer side of an icon's picture: 400 to the inch at 40 mm.
STORED_SIZE = 640
MAX_PIXELS = 65_000_000
MAX_EMBEDDED_PIXELS = 16_000_000

_SIGNATURE = re.compile(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP", re.DOTALL)
_DATA_URI = re.compile(r"\s*data:[^,]{0,100};base64,", re.IGNORECASE)
_ORIENTATION = 0x0112
_QUALITY = 88
_FEW_COLOURS = 4096  # drawn art has fewer than this, and a photograph more


def is_picture(data: bytes) -> bool:
    return _SIGNATURE.match(data) is not None


@contextmanager
def _opened(data: bytes, limit: int) -> Iterator["Image"]:
    """Only the header has been read. Damage that is found inside becomes an input error."""
    from PIL import Image  # late: few commands need pixels

    if not data:
        raise InputError("the file is empty; save the picture again")
    if not is_picture(data):
        raise InputError("this is not a PNG, JPEG, WebP or SVG picture; export it as one of those")
    too_large = f"over the limit of {limit:,} pixels in a picture; scale it down"
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's own, about size and odd metadata
            image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
            if image.width * image.height > limit:
                raise LimitError(f"{image.width:,} × {image.height:,} is {too_large}")
            yield image
    except Image.DecompressionBombError:
        raise LimitError(too_large) from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise InputError("the picture is damaged or cut short; copy or export it again") from None


def decoded(data: bytes, least: int) -> "Image":
    """Upright sRGB, as RGB or RGBA. A large picture shrinks by a whole factor, to `least` pixels long or more."""
    from PIL import ImageOps

    with _opened(data, MAX_PIXELS) as image:
        if (factor := max(image.size) // least) > 1:
            image.draft(None, (max(1, image.width // factor), max(1, image.height // factor)))
        ImageOps.exif_transpose(image, in_place=True)
        profile = image.info.get("icc_profile")
        if image.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip
            image = _eight_bits(image)
        if image.mode not in ("RGB", "RGBA", "CMYK") or "transparency" in image.info:
            image = image.convert("RGBA" if "transparency" in image.info or "A" in image.mode else "RGB")
        if (factor := max(image.size) // least) > 1:
            image = image.reduce(factor)
        return _in_srgb(image, profile)


def _eight_bits(image: "Image") -> "Image":
    from PIL import Image

    deep = np.asarray(image)
    grey = Image.fromarray((deep >> 8).astype(np.uint8))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(deep != image.info["transparency"]))
    return grey


def _in_srgb(image: "Image", profile: bytes | None) -> "Image":
    from PIL import ImageCms

    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    with suppress(ImageCms.PyCMSError):  # a profile that is damaged, or is for grey
        if profile and b"sRGB" not in profile:
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode) or image
    return image.convert(mode)


def stated_size(data: bytes) -> tuple[float, float] | None:
    """Upright width and height in mm, if the file gives a scanner's resolution and not a screen's."""
    with _opened(data, MAX_PIXELS) as image:
        across, down = map(float, image.info.get("dpi", (0, 0)))
        if not (across >= 99 and down >= 99):
            return None
        size = image.width / across * 25.4, image.height / down * 25.4
        return size[::-1] if image.getexif().get(_ORIENTATION) in (5, 6, 7, 8) else size


def on_white(image: "Image") -> "Image":
    from PIL import Image

    if image.mode == "RGB":
        return image
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return paper


def encoded(image: "Image") -> Picture:
    """PNG for drawn art and JPEG for photographs: every browser, editor and PDF takes both. No metadata is kept."""
    file, plain = io.BytesIO(), on_white(image).copy()
    plain.info = {}
    if plain.getcolors(_FEW_COLOURS):
        plain.save(file, "PNG", compress_level=3)
    photograph = io.BytesIO()
    plain.save(photograph, "JPEG", quality=_QUALITY, subsampling=0 if max(plain.size) < 1000 else 2)
    if 0 < file.tell() < 1.5 * photograph.tell():
        return Picture(file.getvalue(), "image/png", plain.size, (0, 0, *plain.size))
    return Picture(photograph.getvalue(), "image/jpeg", plain.size, (0, 0, *plain.size))


def uri_bytes(uri: str) -> bytes:
    start = _DATA_URI.match(uri)
    if not start:
        raise InputError(f'expected a picture as "data:image/png;base64,...", got {quote(uri[:80])}')
    try:
        return base64.b64decode(uri[start.end() :])
    except ValueError:
        raise InputError("the picture's base64 text is damaged or cut short") from None


@lru_cache(maxsize=64)  # the editor reads its draft again after every change
def embedded_picture(uri: str) -> Picture:
    """The picture in a `data:` URI, which is known to decode. Its box is its size in pixels."""
    data = uri_bytes(uri)
    if not is_picture(data):
        raise InputError("a picture inside a sheet must be a PNG, JPEG or WebP file")
    with _opened(data, MAX_EMBEDDED_PIXELS) as image:
        width, height = image.size
        image.draft(None, (1, 1))  # a JPEG is checked at an eighth of its size
        image.load()
    media_type = "image/jpeg" if image.format == "MPO" else f"image/{str(image.format).lower()}"
    return Picture(data, media_type, (width, height), (0, 0, width, height))
