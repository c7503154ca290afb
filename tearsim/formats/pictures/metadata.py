"""Takes the metadata out of a picture file without decoding it, so that its pixels stay exactly as they are.

Only the parts that are needed to draw it are kept. A position can also hide in XMP, a comment or a second picture.
"""

import re
import struct

_PNG_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND", b"gAMA", b"cHRM", b"sRGB", b"iCCP")
_WEBP_CHUNKS = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ICCP", b"ANIM", b"ANMF")
_WEBP_METADATA_FLAGS = 0b1100
#: A JPEG marker that starts a segment or ends the picture, and is not part of the compressed pixels.
_JPEG_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
_JPEG_END, _JPEG_SCAN, _JPEG_FIRST_EXTRA = 0xD9, 0xDA, 0xE0
_JPEG_COLOUR_SEGMENTS = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")


def without_metadata(data: bytes, media_type: str) -> bytes:
    return {"image/png": _bare_png, "image/jpeg": _bare_jpeg, "image/webp": _bare_webp}[media_type](data)


def _bare_png(data: bytes) -> bytes:
    kept, at, name = [data[:8]], 8, b""
    while name != b"IEND" and at + 8 <= len(data):
        size, name = struct.unpack_from(">I4s", data, at)
        if name in _PNG_CHUNKS:
            kept.append(data[at : at + size + 12])
        at += size + 12
    return b"".join(kept)


def _bare_webp(data: bytes) -> bytes:
    body, at = bytearray(b"WEBP"), 12
    while at + 8 <= len(data):
        name, size = struct.unpack_from("<4sI", data, at)
        end = at + 8 + size + size % 2
        if name in _WEBP_CHUNKS:
            body += data[at:end]
        at = end
    if body[4:8] == b"VP8X":
        body[12] &= ~_WEBP_METADATA_FLAGS
    return b"RIFF" + struct.pack("<I", len(body)) + body


def _bare_jpeg(data: bytes) -> bytes:
    kept, at, marker = [data[:2]], 2, 0
    while marker != _JPEG_END:
        found = _JPEG_MARKER.search(data, at)
        start = found.start() if found else len(data)
        if marker == _JPEG_SCAN:
            kept.append(data[at:start])
        if not found:
            break
        marker = data[start + 1]
        at = start + 2 + (0 if marker == _JPEG_END else int.from_bytes(data[start + 2 : start + 4]))
        if marker < _JPEG_FIRST_EXTRA or data.startswith(_JPEG_COLOUR_SEGMENTS, start + 4):
            kept.append(data[start:at])
    return b"".join(kept)
