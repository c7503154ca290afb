"""Decodes picture files as people's devices save them, and encodes the pictures that a sheet carries."""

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
from tearsim.formats.pictures.metadata import without_metadata
from tearsim.language import _
from tearsim.quest.pictures import Picture

if TYPE_CHECKING:
    from PIL.Image import Image

SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".webp", ".heic", ".heif", ".avif", ".gif")
#: Formats that people will try, and that have to be exported first.
OTHER_SUFFIXES = (".bmp", ".tif", ".tiff", ".psd", ".xcf", ".ai", ".pdf", ".svgz")
#: Pixels on the longer side of an icon's picture: 400 to the inch at 40 mm.
STORED_SIZE = 640
MAX_PIXELS = 65_000_000
MAX_EMBEDDED_PIXELS = 16_000_000
MAX_SHEET_PIXELS = 100_000_000

# Each group is named as Pillow names the format. AVIF is a kind of HEIF, so it comes first.
_SIGNATURE = re.compile(
    rb"(?P<PNG>\x89PNG)|(?P<JPEG>\xff\xd8\xff)|(?P<WEBP>RIFF....WEBP)|(?P<GIF>GIF8[79]a)"
    rb"|(?P<AVIF>....ftyp(?:....){0,6}avi[fs])|(?P<HEIF>....ftyp(?:he[iv][cxms]|m[is]f1))",
    re.DOTALL,
)
#: The formats that a sheet may carry, because browsers, SVG editors and PDF all draw them.
_MEDIA_TYPES = {"PNG": "image/png", "JPEG": "image/jpeg", "MPO": "image/jpeg", "WEBP": "image/webp"}
_DATA_URI = re.compile(r"\s*data:[^,]{0,100};base64,", re.IGNORECASE)
_ORIENTATION = 0x0112
#: For each EXIF orientation, the value of Pillow's `Transpose` that undoes it.
_TURNS = {2: 0, 3: 3, 4: 1, 5: 5, 6: 4, 7: 6, 8: 2}
_QUALITY = 88
_FEW_COLOURS = 4096  # drawn art has fewer than this, and a photograph more


def is_picture(data: bytes) -> bool:
    return _SIGNATURE.match(data) is not None


@contextmanager
def _opened(data: bytes, limit: int) -> Iterator["Image"]:
    """Only the header has been read. Damage that is found inside becomes an input error."""
    from PIL import Image  # late: few commands need pixels

    if not data:
        raise InputError(_("The file is empty. Save the picture again."))
    if not (signature := _SIGNATURE.match(data)):
        raise InputError(_("This is not a PNG, JPEG, WebP, HEIC, AVIF, GIF or SVG picture. Export it as one of those."))
    if signature.lastgroup == "HEIF":
        from pi_heif import register_heif_opener

        register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    too_large = f"over the limit of {limit:,} pixels in a picture; scale it down"
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's own, about size and odd metadata
            image = Image.open(io.BytesIO(data), formats=[str(signature.lastgroup)])
            if image.width * image.height > limit:
                raise LimitError(f"{image.width:,} × {image.height:,} is {too_large}")
            yield image
    except Image.DecompressionBombError:
        raise LimitError(too_large) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):  # the last is from AVIF and HEIC
        raise InputError(_("The picture is damaged or cut short. Copy or export it again.")) from None


def decoded(data: bytes, least: int) -> "Image":
    """Upright sRGB, as RGB or RGBA. A large picture shrinks by a whole factor, to `least` pixels long or more."""
    from PIL.Image import Transpose

    with _opened(data, MAX_PIXELS) as image:
        if (factor := max(image.size) // least) > 1:
            image.draft(None, (max(1, image.width // factor), max(1, image.height // factor)))
        image.load()
        profile, orientation = image.info.get("icc_profile"), _orientation(image)
        if image.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip
            image = _eight_bits(image)
        if image.mode not in ("RGB", "RGBA", "CMYK") or (image.has_transparency_data and image.mode != "RGBA"):
            image = image.convert("RGBA" if image.has_transparency_data else "RGB")
        if (factor := max(image.size) // least) > 1:
            image = image.reduce(factor)
        if orientation in _TURNS:
            image = image.transpose(Transpose(_TURNS[orientation]))
        image = _in_srgb(image, profile)
        image.info = {}
        return image


def _orientation(image: "Image") -> object:
    """Only this tag is read. `exif_transpose` also writes the others back, and fails on odd ones."""
    with suppress(Exception):  # Pillow's EXIF reader raises errors of many types
        return image.getexif().get(_ORIENTATION)
    return None


def preview(image: "bytes | Image", size: int = 1200) -> Picture:
    """An upright copy that any browser shows, with its transparency."""
    image = decoded(image, size) if isinstance(image, bytes) else image.copy()
    image.thumbnail((size, size))
    return _as_png(image) if image.mode == "RGBA" else encoded(image)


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
        return size[::-1] if _orientation(image) in (5, 6, 7, 8) else size


def on_white(image: "Image") -> "Image":
    from PIL import Image

    if image.mode == "RGB":
        return image
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return paper


def encoded(image: "Image") -> Picture:
    """PNG for drawn art and JPEG for photographs: every browser, editor and PDF takes both. No metadata is kept."""
    plain = on_white(image).copy()
    plain.info = {}
    file = io.BytesIO()
    plain.save(file, "JPEG", quality=_QUALITY, subsampling=0 if max(plain.size) < 1000 else 2)
    if plain.getcolors(_FEW_COLOURS) and len((exact := _as_png(plain)).data) < 1.5 * file.tell():
        return exact
    return Picture(file.getvalue(), "image/jpeg", plain.size, (0, 0, *plain.size))


def _as_png(image: "Image") -> Picture:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return Picture(file.getvalue(), "image/png", image.size, (0, 0, *image.size))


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
    """The picture in a `data:` URI: upright, without metadata, and known to decode. Its box is its size in pixels.

    It is encoded again only if it has to be turned or converted, so saving a sheet many times loses nothing.
    """
    data = uri_bytes(uri)
    if not is_picture(data):
        raise InputError("a picture inside a sheet must be a PNG, JPEG, WebP, HEIC, AVIF or GIF file")
    with _opened(data, MAX_EMBEDDED_PIXELS) as image:
        pixels = image.size
        image.draft(None, (1, 1))  # a JPEG is checked at an eighth of its size
        image.load()
        if (media_type := _MEDIA_TYPES.get(str(image.format))) and _orientation(image) not in _TURNS:
            return Picture(without_metadata(data, media_type), media_type, pixels, (0, 0, *pixels))
    return preview(data, max(pixels))
