"""The one flat colour that a fill or a stroke stands for."""

import re
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np
from PIL import ImageColor

from tearsim.errors import InputError
from tearsim.formats.svg.document import Document
from tearsim.formats.svg.measures import length
from tearsim.formats.svg.scene import Item, fraction, naming
from tearsim.formats.svg.tree import Node

_LINKS = 10
_PRINT_COLOUR = re.compile(r" (?:icc-|device-|cielab|cielch)")
_FUNCTION = re.compile(r"(rgb|hsl)a?\(([^()]*)\)")


class Colour(NamedTuple):
    red: float
    green: float
    blue: float
    cover: float = 1

    def over(self, below: "Colour") -> "Colour":
        return Colour(*(a * self.cover + b * (1 - self.cover) for a, b in zip(self[:3], below[:3], strict=True)))

    @property
    def hex(self) -> str:
        return "#" + "".join(f"{round(part):02x}" for part in self[:3])


WHITE, _GREY, _CLEAR = Colour(255, 255, 255), Colour(128, 128, 128), Colour(255, 255, 255, 0)


class Palette:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._gradients: dict[Node, Colour] = {}

    def paint(self, mark: Item, part: Literal["fill", "stroke"]) -> Colour | None:
        text = mark.style.get(part, "black" if part == "fill" else "none")
        with naming(mark.node):
            if text.startswith("url("):
                colour = self._linked(text, mark)
            else:
                colour = self._plain(text, mark.style.get("color", "black"), mark.node)
            cover = colour.cover * mark.opacity * fraction(mark.style.get(f"{part}-opacity", "1"))
        return colour._replace(cover=cover) if cover else None

    def _plain(self, text: str, current: str, node: Node) -> Colour:
        # A print colour may follow: `#cd853f icc-color(...)`.
        text = _PRINT_COLOUR.split(current if text == "currentcolor" else text)[0].strip()
        with suppress(ValueError, InputError):
            return _CLEAR if text in ("none", "transparent") else css_colour(text)
        self._document.note("a colour that can't be read became grey", node)
        return _GREY

    def _linked(self, text: str, mark: Item) -> Colour:
        server = self._document.linked(text)
        if server and server.tag in ("lineargradient", "radialgradient"):
            self._document.note("a gradient became its average colour", mark.node)
            return self._average(server)
        self._document.note("a pattern or a missing paint became a flat colour", mark.node)
        fallback = text.partition(")")[2].strip().lower()
        return self._plain(fallback, mark.style.get("color", "black"), mark.node) if fallback else _GREY

    def _average(self, gradient: Node, links: int = 0) -> Colour:
        if gradient not in self._gradients:
            stops = [child for child in gradient.children if child.tag == "stop"]
            # Inkscape keeps the stops in a second gradient, which the first links to.
            linked = None if stops or links > _LINKS else self._document.linked(gradient.get("href"))
            self._gradients[gradient] = self._average(linked, links + 1) if linked else self._blend(stops)
        return self._gradients[gradient]

    def _blend(self, stops: list[Node]) -> Colour:
        if not stops:
            return _CLEAR
        offsets = np.maximum.accumulate([fraction(stop.get("offset") or "0") for stop in stops])
        shares = np.diff([0, *(offsets[:-1] + offsets[1:]) / 2, 1])
        colours = np.array([self._stop(stop) for stop in stops])
        weights = shares * colours[:, 3]
        if not weights.any():
            return _CLEAR
        red, green, blue = np.average(colours[:, :3], axis=0, weights=weights).tolist()
        return Colour(red, green, blue, round(float(weights.sum()), 6))

    def _stop(self, stop: Node) -> Colour:
        style = self._document.styles.declared(stop)
        colour = self._plain(style.get("stop-color", "black"), style.get("color", "black"), stop)
        return colour._replace(cover=colour.cover * fraction(style.get("stop-opacity", "1")))


def css_colour(text: str) -> Colour:
    """From text in lower case. Raises ValueError or InputError if it is no colour."""
    found = _FUNCTION.fullmatch(text)
    if not found:
        red, green, blue, *alpha = ImageColor.getrgb("" if "(" in text else text)  # its own functions aren't CSS
        return Colour(red, green, blue, alpha[0] / 255 if alpha else 1)
    # Pillow reads these only with commas, whole numbers and an alpha out of 255.
    first, second, third, *rest = re.split(r"[\s,/]+", found[2].strip())
    if found[1] == "hsl":
        hue = length(first.removesuffix("deg"), 360) % 360
        red, green, blue, *_ = ImageColor.getrgb(f"hsl({hue:f},{fraction(second):%},{fraction(third):%})")
        colour = Colour(red, green, blue)
    else:
        colour = Colour(*(min(255, max(0, length(part, 255))) for part in (first, second, third)))
    return colour._replace(cover=fraction(rest[0]) if rest else 1)
