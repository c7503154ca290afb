"""How art is drawn in an exported file, and whether a drawing is still that art."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tearsim.formats.svg.coats import rings_of
from tearsim.formats.svg.colours import WHITE
from tearsim.formats.svg.inking import Inker
from tearsim.formats.svg.measures import Matrix, moved, stretch
from tearsim.formats.svg.scene import Item
from tearsim.paper.segments import as_complex
from tearsim.paper.units import Points
from tearsim.quest.icons import Area, Icon

#: An editor rounds what it saves. A change of less than this, in mm, is not an edit.
SAME = 0.002


@dataclass(frozen=True)
class Figure:
    """One path: open rings, filled by the even-odd rule."""

    rings: list[Points]
    fill: str


def figures_of(painted: Iterable[tuple[Area, str]]) -> list[Figure]:
    return [Figure([ring[:-1] for ring in rings_of(area)], fill) for area, fill in painted if not area.is_empty]


def own_figures(icon: Icon) -> list[Figure]:
    """For an icon with its own polygon. Where its art leaves some bare, that is paper-white but still scored."""
    return figures_of([(icon.silhouette, WHITE.hex), *icon.painted] if icon.art else icon.painted)


def likeness(figures: list[Figure], marks: list[Item], inker: Inker) -> Matrix | None:
    """The matrix that takes the figures to the marks, if the marks are nothing but the figures moved."""
    if not figures or len(figures) != len(marks):
        return None
    drawn = [_points(figure, mark, inker) for figure, mark in zip(figures, marks, strict=True)]
    if any(points is None for points in drawn):
        return None
    after = np.vstack([points for points in drawn if points is not None])
    before = np.vstack([ring for figure in figures for ring in figure.rings])
    middle = before.mean(axis=0)
    old, new = before - middle, after - after.mean(axis=0)
    # A plain turn comes first: across thin art, a free fit takes the file's rounding for a stretch.
    turn = np.vdot(as_complex(old), as_complex(new)) / np.square(old).sum()
    for linear in (np.array([[turn.real, turn.imag], [-turn.imag, turn.real]]), np.linalg.lstsq(old, new)[0]):
        matrix = np.eye(3)
        matrix[:2] = np.column_stack([linear.T, after.mean(axis=0) - middle @ linear])
        if np.abs(moved(before, matrix) - after).max() <= SAME:
            return matrix
    return None


def _points(figure: Figure, mark: Item, inker: Inker) -> Points | None:
    subpaths, fill = inker.scene.figure(mark), inker.palette.paint(mark, "fill")
    if mark.clips or inker.palette.paint(mark, "stroke") or not fill or fill.cover < 1 or fill.hex != figure.fill:
        return None
    if len(subpaths) != len(figure.rings) or any(subpath.handles for subpath in subpaths):
        return None
    points = []
    for ring, line in zip(figure.rings, inker.scene.rough_lines(mark), strict=True):
        # An editor may repeat the first point at the end.
        if len(line) - len(ring) not in (0, 1) or np.abs(line[len(ring) :] - line[0]).max(initial=0) > SAME:
            return None
        points.append(line[: len(ring)])
    return moved(np.vstack(points), mark.matrix)


def placing(matrix: Matrix, was: Icon | None) -> dict[str, object] | None:
    """A kind's art under this matrix, as `at`, `size` and `rotate`. None if it is flipped, stretched or skewed."""
    (a, c, x), (b, d, y), _ = matrix.tolist()
    size, angle = stretch(matrix), math.degrees(math.atan2(b - c, a + d))
    slack = SAME * max(1, size / 20)
    if math.hypot(a - d, b + c) > slack or size < SAME:
        return None
    # Each number that the drawing still agrees with is kept to its last digit.
    at, length, turn = (round(x, 3), round(y, 3)), round(size, 3), round(angle, 2)
    if was and was.at:
        at = was.at if math.dist(was.at, (x, y)) <= slack else at
        length = was.size if abs(was.size - size) <= slack else length
        off = math.remainder(was.rotate % 360 - angle, 360)
        turn = was.rotate if abs(math.radians(off)) * size <= slack else turn
    return {"at": list(at), "size": length, "rotate": turn}
