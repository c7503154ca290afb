"""CSS colours, as sRGB."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from tinycss2 import color4

from tearsim.paper.units import Points

# A print colour may follow the one for screens: `#cd853f icc-color(...)`.
_PRINT_COLOUR = re.compile(r" (?:icc-|device-|cielab|cielch)")
_RGB_CHANNELS = re.compile(r"rgba?\((?:[\s,]*+[^\s,/)]++){3}")
_PERCENT = re.compile(r"(\d*\.?\d+)%")
_LONGEST = 200  # characters
#: Each space's way to linear sRGB, from CSS Color 4. tinycss2 parses these spaces, but converts them no further.
_TO_LINEAR = {
    "srgb-linear": np.eye(3),
    "display-p3": np.array([[1.22494, -0.22494, 0], [-0.04206, 1.04206, 0], [-0.01964, -0.07864, 1.09827]]),
    "xyz-d65": np.array([[3.24097, -1.53738, -0.49861], [-0.96924, 1.87597, 0.04156], [0.05563, -0.20398, 1.05697]]),
    "xyz-d50": np.array([[3.13414, -1.61739, -0.49066], [-0.9788, 1.91625, 0.03344], [0.07196, -0.22898, 1.40539]]),
}
_BY_WAY_OF = {
    **dict.fromkeys(("srgb", "hsl", "hwb"), "srgb"),
    **dict.fromkeys(("lab", "lch"), "xyz-d50"),
    **dict.fromkeys(("oklab", "oklch", "xyz"), "xyz-d65"),
    **{space: space for space in _TO_LINEAR},
}


class Colour(NamedTuple):
    red: float
    green: float
    blue: float
    alpha: float = 1

    def over(self, below: "Colour") -> "Colour":
        return Colour(*(a * self.alpha + b * (1 - self.alpha) for a, b in zip(self[:3], below[:3], strict=True)))

    @property
    def hex(self) -> str:
        return "#" + "".join(f"{round(part):02x}" for part in self[:3])


WHITE, GREY, CLEAR = Colour(255, 255, 255), Colour(128, 128, 128), Colour(255, 255, 255, 0)


@lru_cache(maxsize=1024)
def css_colour(text: str) -> Colour:
    """Raises ValueError if the text is no colour."""
    text = _PRINT_COLOUR.split(text[:_LONGEST])[0]
    if (rgb := _RGB_CHANNELS.match(text)) and "%" in rgb[0]:  # tinycss2 refuses a mix of numbers and percentages
        text = _PERCENT.sub(lambda found: f"{float(found[1]) * 2.55:f}", text, count=rgb[0].count("%"))
    try:
        parsed = color4.parse_color(text)
        if not isinstance(parsed, color4.Color):
            raise ValueError(f"not a colour: {text}")
        space = _BY_WAY_OF[parsed.space]
        with np.errstate(all="raise", under="ignore"):
            channels = _as_srgb(np.array(parsed.to(space).coordinates), space)
    except (KeyError, ArithmeticError) as error:
        raise ValueError(f"not a usable colour: {text}") from error
    red, green, blue = (255 * np.nan_to_num(channels).clip(0, 1)).tolist()
    return Colour(red, green, blue, parsed.alpha)


def _as_srgb(channels: Points, space: str) -> Points:
    if space == "srgb":
        return channels
    if space == "display-p3":  # it has sRGB's transfer curve
        channels = np.where(channels <= 0.04045, channels / 12.92, ((abs(channels) + 0.055) / 1.055) ** 2.4)
    linear = (_TO_LINEAR[space] @ channels).clip(0, 1)
    return np.asarray(np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055))
