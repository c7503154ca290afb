"""Pictures inside a sheet file, which holds each as a `data:` URI."""

import base64
import io
import re
import warnings
from functools import lru_cache

from tearsim.errors import InputError, quote, within_limit
from tearsim.quest.pictures import Picture

FORMATS = ("PNG", "JPEG", "WEBP")
MAX_EMBEDDED_PIXELS = 16_000_000
_DATA_URI = re.compile(r"\s*data:[^,]{0,100};base64,", re.IGNORECASE)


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
    """A picture that is known to decode. Its box is its size in pixels."""
    from PIL import Image  # late: few sheets have pictures

    data = uri_bytes(uri)
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=FORMATS)
            width, height = image.size
            within_limit(width * height, MAX_EMBEDDED_PIXELS, "pixels in a picture inside a sheet")
            image.draft(None, (1, 1))  # a JPEG is checked at an eighth of its size
            image.load()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError("this is not a whole PNG, JPEG or WebP picture") from None
    media_type = "image/jpeg" if image.format == "MPO" else f"image/{str(image.format).lower()}"
    return Picture(data, media_type, (width, height), (0, 0, width, height))
