"""Tells marks from the ground behind them. The surest way that fits the picture is used.

1. Transparency: the marks are what is opaque.
2. One flat colour, or a checkerboard that stands for transparency: the marks are what differs from it.
3. A photograph: the ground is the smooth surface round the figure, and the marks are what differs from it nearby.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from tearsim.formats.pictures.ground import edges_of, find_ground, light_on
from tearsim.formats.pictures.masks import (
    Mask,
    Pixels,
    Values,
    closed,
    narrowed,
    opened,
    parts_with,
    resized,
    rim_of,
    strongest,
    widened,
)
from tearsim.formats.pictures.ruling import without_ruling
from tearsim.quest.icons import LUMA, PALE

_CLEAR = 16  # an opacity, out of 255
# Contrasts, where 1 is black on white.
_FAINTEST = 0.06
_RULED = 0.1
_SURE = 1.7  # times the faintest contrast that counts: every mark has a spot this strong
_BLOCK = 32  # pixels: wider than the space between ruled lines
_FEWEST_SQUARES = 8  # along the side of a checkerboard


@dataclass(frozen=True)
class Photograph:
    """At half the size of its marks."""

    #: The picture without its thin lines.
    plain: Pixels
    #: Where that is bare ground.
    bare: Mask
    sharp_edges: Mask
    is_ruled: bool


@dataclass(frozen=True)
class Marks:
    #: For each pixel. Over 1 is a mark.
    strength: Values
    #: Where marks were looked for: the whole picture, or a page in it.
    page: Mask
    #: The ground's usual colour. None in a transparent picture.
    colour: Values | None = None
    #: The ground is known exactly, so every mark is meant.
    exact: bool = True
    photograph: Photograph | None = None

    @property
    def are_on_tile(self) -> bool:
        """Whether the ground is a flat colour that would show in print, so that its maker may want it back."""
        is_flat = not self.photograph or np.ptp(self.photograph.plain[self.photograph.bare], axis=0).max() < 12
        return bool(self.colour is not None and self.colour @ LUMA < 255 * PALE and is_flat)

    def mask(self, strictness: float) -> Mask:
        weak = self.strength > strictness
        return weak if self.exact else parts_with(weak, self.strength > _SURE * strictness, 3)


def opaque_marks(image: Image.Image) -> Marks | None:
    """None if the picture has no transparency to speak of."""
    if image.mode != "RGBA":
        return None
    alpha = np.asarray(image.getchannel("A"))
    half = max(_CLEAR, _body_opacity(alpha) / 2)
    return Marks(alpha / np.float32(half), np.ones(alpha.shape, bool)) if (alpha < half).mean() > 0.002 else None


def _body_opacity(alpha: Pixels) -> int:
    """That of most of the figure if it is evenly see-through, as a ghost or a bottle is. Else the greatest."""
    showing = alpha[alpha >= _CLEAR].astype(np.int16)
    usual = int(np.median(showing)) if showing.size else 0
    # A veil over the whole picture is background, and a flat shadow is hardly larger than what casts it.
    is_body = (abs(showing - usual) <= 8).sum() > max(showing.size / 2, 2 * (alpha > alpha.max() / 2).sum())
    return usual if is_body and np.median(rim_of(alpha)) < _CLEAR else int(alpha.max())


def flat_marks(image: Image.Image) -> Marks | None:
    """None unless the ground is one exact colour or a checkerboard. White round a photograph may hold its shadow."""
    pixels = np.asarray(image)
    rim, everywhere = rim_of(pixels).astype(np.float32), np.ones(pixels.shape[:2], bool)
    if (greys := _checkerboard(pixels)) is not None:
        contrast = strongest(abs(pixels - pixels[..., 1:2].clip(*greys).astype(np.float32))) / 255
        return Marks(contrast / (2 * _FAINTEST), everywhere, np.full(3, 255.0), exact=False)
    _, first, counts = np.unique(rim @ [1, 256, 65536], return_index=True, return_counts=True)
    colour = rim[first[counts.argmax()]]
    contrast = strongest(abs(pixels - colour)) / 255
    # In drawn art few pixels are nearly the ground's colour. Noise, shadows and JPEG leave many.
    same, nearly = (contrast == 0).mean(), ((contrast > 0) & (contrast < _FAINTEST)).mean()
    corners = (contrast[:: len(contrast) - 1, :: contrast.shape[1] - 1] == 0).sum()
    is_flat = corners >= 2 and counts.max() > 0.35 * len(rim) and same > 0.1 and nearly < 0.03 * (1 - same)
    return Marks(contrast / _FAINTEST, everywhere, colour) if is_flat else None


def _checkerboard(pixels: Pixels) -> tuple[float, float] | None:
    """The range of its two greys."""
    rim = rim_of(pixels)
    dark, light = np.percentile(rim[:, 1], (15, 85))
    is_either = np.minimum(strongest(abs(rim - dark)), strongest(abs(rim - light))) < 3 + (light - dark) / 5

    def alternates(side: Pixels) -> bool:
        runs = np.diff(np.flatnonzero(np.diff(side[:, 1] > (dark + light) / 2)))
        return len(runs) >= _FEWEST_SQUARES and bool((abs(runs - np.median(runs)) <= 1 + runs / 8).mean() > 0.8)

    sides = (pixels[0], pixels[-1]), (pixels[:, 0], pixels[:, -1])
    found = 8 < light - dark < 100 and is_either.mean() > 0.6 and all(any(map(alternates, pair)) for pair in sides)
    return (dark - 4, light + 4) if found else None


def boxed_marks(image: Image.Image) -> Marks:
    """On evenly lit paper."""
    pixels = np.asarray(image)
    paper = np.percentile(pixels[::4, ::4], 95, axis=(0, 1)).astype(np.float32).clip(170)
    contrast = strongest(1 - pixels / paper)
    faintest = np.clip(0.15 * np.percentile(contrast[::3, ::3], 99.5), 0.5 * _FAINTEST, 1.4 * _FAINTEST)
    level = np.clip(2.5 * np.percentile(rim_of(contrast), 60), faintest, 2 * _FAINTEST)
    return Marks(contrast / level, np.ones(contrast.shape, bool), paper, exact=False)


def photographed_marks(image: Image.Image, within: Mask) -> Marks | None:
    """None if no smooth ground lies round the middle of `within`."""
    pixels = np.asarray(image)
    half = np.asarray(image.reduce(2))
    plain = opened(closed(half, 3), 1)
    if (ground := find_ground(half, plain, resized(within, plain.shape))) is None:
        return None
    page, bare = (resized(found, pixels.shape) for found in ground)
    light = light_on(plain, ground[1])
    # Any colour that the ground has nearby is no mark, so neither is the edge of a shadow.
    low, high = (resized(nearby(light, 2), pixels.shape).astype(np.float32) for nearby in (narrowed, widened))
    # Against a floor, because a dark channel is mostly noise.
    contrast = strongest(np.maximum(low - pixels, pixels - high) / np.maximum(low, 90)) * page
    grain, clutter = _clutter(contrast, bare)
    colour, close_lines = np.median(plain[ground[1]][::7], axis=0), clutter * (clutter > _RULED)
    if unruled := (close_lines or colour.min() > 90) and without_ruling(contrast, bare, page, close_lines):
        contrast, rule = unruled
        grain = max(0.6 * rule, _clutter(contrast, bare)[1])
    darkest = float(np.partition(contrast, -30, axis=None)[-30])
    strength = contrast / max(_FAINTEST, 1.3 * grain, 0.09 * min(1, darkest))
    # A broad patch that is not ground is part of a figure, however pale.
    patches = ~widened(bare, 3) & (contrast > 0.6 * max(_FAINTEST, grain))
    strength[opened(patches, 3) & (strength < _SURE)] = _SURE + 0.1
    is_table = clutter > _RULED and colour.min() < 110
    if is_table and opened(strong := contrast > 0.55 * min(1, darkest), 3).sum() > 0.7 * strong.sum():
        strength *= strong | opened(strength > 1.4, 3)  # beside a solid object, faint streaks are the table's grain
    return Marks(strength, page, colour, False, Photograph(plain, ground[1], edges_of(half)[1], bool(unruled)))


def _clutter(contrast: Values, bare: Mask) -> tuple[float, float]:
    """The contrast of what is found everywhere on the ground, as grain is, and on most of it, as ruled lines are."""
    rows, columns = (side // _BLOCK for side in bare.shape)
    peaks, shares = (
        values[: rows * _BLOCK, : columns * _BLOCK].reshape(rows, _BLOCK, columns, _BLOCK)
        for values in (contrast * bare, bare)
    )
    found = peaks.max(axis=(1, 3))[shares.mean(axis=(1, 3)) > 0.6]
    everywhere, mostly = np.percentile(found, (6, 25)).tolist() if len(found) else (0, 0)
    return everywhere, mostly
