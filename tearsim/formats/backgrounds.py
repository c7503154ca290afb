"""Pictures that lie behind a face's icons: a background, which is printed, and a scan, which only the editor shows."""

from typing import TYPE_CHECKING

from tearsim.errors import InputError, blame
from tearsim.formats.pictures.coding import decoded, encoded, stated_size
from tearsim.formats.svg.decoding import decode_svg, is_svg_file
from tearsim.quest.pictures import Box, Picture

if TYPE_CHECKING:
    from PIL.Image import Image

#: Pixels on the longer side: 240 to the inch on an A5 sheet.
_SIZE = 2_000
#: A scan's stated size is believed if it is within this factor of the paper's. Cameras state any resolution.
_LIKELY = 2.1


def parse_background(data: bytes, source: str) -> Picture:
    """From a picture or SVG file's content. `source` names it in errors, and is never opened."""
    if is_svg_file(data, source):
        return encoded(drawn_page(decode_svg(data, source), source, _SIZE))
    with blame(source):
        image = decoded(data, _SIZE)
    image.thumbnail((_SIZE, _SIZE))
    return encoded(image)


def drawn_page(text: str, source: str, size: int) -> "Image":
    """An SVG file's page, `size` pixels long."""
    # Late: few commands need the SVG reader.
    from tearsim.formats.svg.document import NO_PAGE, page_of, reading
    from tearsim.formats.svg.measures import HUGE
    from tearsim.formats.svg.rendering import markup_of, rendered

    with reading(text, source) as document:
        (left, top), (width, height) = page = page_of(document)
        if max(width, height) >= HUGE:
            raise InputError(NO_PAGE)
        return rendered(markup_of(document, *page), (left, top, left + width, top + height), size)


def parse_scan(data: bytes, source: str, paper: Box) -> Picture:
    """Laid from the paper's top left corner: at its true size if the file gives one, or else as wide as the paper."""
    picture = parse_background(data, source)
    left, top, right, bottom = paper
    size = None if is_svg_file(data, source) else stated_size(data)
    if size is None or not 1 / _LIKELY < max(size) / max(right - left, bottom - top) < _LIKELY:
        size = right - left, (right - left) * picture.pixels[1] / picture.pixels[0]
    return picture.moved_to((left, top, round(left + size[0], 2), round(top + size[1], 2)))
