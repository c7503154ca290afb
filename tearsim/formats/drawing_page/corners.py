"""Finds drawing pages in a picture by their corner codes, and straightens them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
import zxingcpp
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from tearsim.formats.drawing_page.layout import PageLayout
from tearsim.paper.units import Points
from tearsim.quest.pictures import Box

_MOST_CODES = 24
#: How far codes may lie from where a flat page would have them, in mm. Curled paper needs about half of this.
_MOST_MISFIT = 4


@dataclass(frozen=True, eq=False)
class Code:
    layout: PageLayout
    corner: int
    #: Its own four corners in the picture, clockwise from its top left.
    points: Points


@dataclass(frozen=True, eq=False)
class FoundPage:
    codes: tuple[Code, ...]
    #: The projection from millimetres on the page to pixels in the picture.
    matrix: NDArray[np.float64]

    @property
    def layout(self) -> PageLayout:
        return self.codes[0].layout

    @property
    def misfit(self) -> float:
        """The root mean square distance of its codes' corners from their places, in mm."""
        back = np.asarray(np.linalg.inv(self.matrix), dtype=float)
        gaps = [_projected(back, code.points) - _corners(self.layout.code_box(code.corner)) for code in self.codes]
        return float(np.sqrt(2 * np.mean(np.square(gaps))))

    def lies_within(self, picture: Image.Image) -> bool:
        """Whether the picture reaches to all four codes, read or not."""
        if len(self.codes) == 4:
            return True
        points = _projected(self.matrix, np.concatenate([_corners(self.layout.code_box(n)) for n in range(4)]))
        return bool(((points >= 0) & (points <= picture.size)).all())

    def straightened(self, picture: Image.Image, box: Box, scale: int) -> Image.Image:
        """A part of the page, at `scale` pixels to the millimetre."""
        left, top, right, bottom = box
        matrix = self.matrix @ [[1 / scale, 0, left], [0, 1 / scale, top], [0, 0, 1]]
        size = round(right - left) * scale, round(bottom - top) * scale
        factors = (matrix / matrix[2, 2]).ravel()[:8].tolist()
        return picture.transform(
            size, Image.Transform.PERSPECTIVE, factors, Image.Resampling.BILINEAR, fillcolor="white"
        )


def find_codes(picture: Image.Image) -> list[Code]:
    """Our corner codes. A picture that shows some but not whole pages of them is tried again, enhanced."""
    codes: list[Code] = []
    for grey in _enhanced(picture.convert("L")):
        for read in zxingcpp.read_barcodes(grey, formats=zxingcpp.barcode_formats_from_str("QRCode")):
            if page := PageLayout.from_code(read.text):
                at = read.position
                points = np.array(
                    [(end.x, end.y) for end in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]
                )
                points = points * (picture.width / grey.width)
                reach = np.hypot(*(points[2] - points[0])) / 4
                if all(np.hypot(*(points - code.points).mean(axis=0)) > reach for code in codes):
                    codes.append(Code(*page, points))
        if codes and len(codes) % 4 == 0:
            break
    return codes[:_MOST_CODES]


def _enhanced(grey: Image.Image) -> Iterator[Image.Image]:
    yield grey
    # Dividing by the brightness nearby takes out a shadow's edge, and sharpening undoes some blur.
    nearby = grey.reduce(4).filter(ImageFilter.BoxBlur(max(grey.size) / 400)).resize(grey.size)
    even = Image.fromarray(
        (np.asarray(grey) * np.float32(128) / np.asarray(nearby).clip(1)).clip(0, 255).astype(np.uint8)
    )
    if max(even.size) < 1500:
        even = even.resize((2 * even.width, 2 * even.height), Image.Resampling.BICUBIC)
    yield even.filter(ImageFilter.UnsharpMask(max(even.size) / 700, 150, 0))


def find_pages(codes: list[Code]) -> list[FoundPage]:
    """Each set of four codes, or else three, that lie as a page's do."""
    pages: list[FoundPage] = []
    for layout in dict.fromkeys(code.layout for code in codes):
        choices = [[None, *(code for code in codes if (code.layout, code.corner) == (layout, n))] for n in range(4)]
        sets = (tuple(filter(None, chosen)) for chosen in product(*choices))
        likely = [page for page in (_fitted(one) for one in sets if len(one) > 2) if page.misfit < _MOST_MISFIT]
        for page in sorted(likely, key=lambda page: (-len(page.codes), page.misfit)):
            if not any(set(page.codes) & set(other.codes) for other in pages):
                pages.append(page)
    return pages


def _fitted(codes: tuple[Code, ...]) -> FoundPage:
    """By least squares over the corners of all the codes."""
    on_page = np.concatenate([_corners(code.layout.code_box(code.corner)) for code in codes])
    seen = np.concatenate([code.points for code in codes])
    source, zeros = np.column_stack([on_page, np.ones(len(seen))]), np.zeros((len(seen), 3))
    rows = np.block([[source, zeros, -seen[:, :1] * on_page], [zeros, source, -seen[:, 1:] * on_page]])
    factors = np.linalg.lstsq(rows, seen.T.ravel())[0]
    return FoundPage(codes, np.append(factors, 1).reshape(3, 3))


def _corners(box: Box) -> Points:
    left, top, right, bottom = box
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], dtype=float)


def _projected(matrix: NDArray[np.float64], points: Points) -> Points:
    moved = np.column_stack([points, np.ones(len(points))]) @ matrix.T
    return np.asarray(moved[:, :2] / moved[:, 2:])
