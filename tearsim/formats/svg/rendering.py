"""Draws SVG as pixels with resvg, for art that flat polygons can't hold: gradients, masks, filters, text and images."""

import io
from collections.abc import Collection
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from tearsim.errors import InputError
from tearsim.formats.pictures.coding import embedded_picture
from tearsim.formats.svg.document import SvgDocument
from tearsim.formats.svg.measures import HUGE
from tearsim.formats.svg.scene import LANGUAGE, is_embedded
from tearsim.formats.svg.tree import Cost, Node, naming
from tearsim.paper.units import Point
from tearsim.quest.pictures import Box

if TYPE_CHECKING:
    from PIL.Image import Image

_ROOT_SIZE = ("x", "y", "width", "height", "viewbox", "preserveaspectratio", "overflow")


def rendered(markup: str, box: Box, longest: int) -> "Image":
    """A box of some SVG elements, as RGBA, with so many pixels on its longer side."""
    import resvg_py  # late: few files need it
    from PIL import Image

    left, top, right, bottom = box
    zoom = longest / max(right - left, bottom - top)
    width, height = (max(1, round(side * zoom)) for side in (right - left, bottom - top))
    page = f'width="{width}" height="{height}" viewBox="{left} {top} {right - left} {bottom - top}"'
    has_text = "<text" in markup
    try:
        png = resvg_py.svg_to_bytes(
            f'<svg xmlns="http://www.w3.org/2000/svg" {page} preserveAspectRatio="none">{markup}</svg>',
            dpi=96,
            languages=[LANGUAGE],
            skip_system_fonts=not has_text,
            # The default families are Windows fonts, and text without a font is not drawn at all.
            font_dirs=_font_folders() if has_text else [],
            font_family="DejaVu Serif",
            serif_family="DejaVu Serif",
            sans_serif_family="DejaVu Sans",
            monospace_family="DejaVu Sans Mono",
        )
    except ValueError as error:
        raise InputError(f"it can't be drawn ({error}); export it as PNG") from None
    return Image.open(io.BytesIO(bytes(png))).convert("RGBA")


def _font_folders() -> list[str]:
    """Those that come with matplotlib, found without the time that importing it takes."""
    package = find_spec("matplotlib")
    return [str(Path(package.origin).with_name("mpl-data") / "fonts" / "ttf")] if package and package.origin else []


def markup_of(document: SvgDocument, corner: Point, size: Point, without: Collection[Node] = ()) -> str:
    """The file as one element, in its own coordinates. Links to other files are removed, as resvg would open them."""
    parts: list[str] = []
    ends: list[str] = []
    numbers = count()

    def start(tag: str, given: dict[str, str]) -> None:
        node = document.nodes[next(numbers)]
        if ":" in node.tag:  # an editor's own element; its prefix is no longer declared
            tag = "metadata"
        attributes = {
            key: value for key, value in given.items() if ":" not in key and key.lower() not in ("xmlns", "href")
        }
        if is_embedded(node):
            with naming(node):
                picture = embedded_picture(node.get("href"))
                document.budget.spend(Cost.PIXELS, picture.pixels[0] * picture.pixels[1])
            attributes["href"] = picture.uri
        elif node.tag != "image" and (target := document.linked(node.get("href"))) and node.tag != "feimage":
            attributes["href"] = "#" + target.get("id")
        if node is document.root:
            attributes = {key: value for key, value in attributes.items() if key.lower() not in _ROOT_SIZE}
            if max(size) < HUGE:
                place = dict(zip(_ROOT_SIZE, map(str, (*corner, *size)), strict=False))
                attributes |= place | {"viewBox": " ".join(place.values())}
            attributes["overflow"] = "visible"
        if node in without:
            attributes["style"] = "display:none"
        name = tag.rpartition(":")[2]
        parts.append(f"<{name}{''.join(f' {key}={quoteattr(value)}' for key, value in attributes.items())}>")
        ends.append(f"</{name}>")

    # The tree has lost the letter case and the order of text. Its reader has already held the file to the limits.
    parser = expat.ParserCreate("utf-8")
    parser.specified_attributes = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _tag: parts.append(ends.pop())
    parser.CharacterDataHandler = lambda text: parts.append(escape(text))
    parser.Parse(document.text.lstrip("\ufeff \t\r\n").encode(errors="replace"), True)
    return "".join(parts)
