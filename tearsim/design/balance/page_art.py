"""The report's pictures, as inline SVG. Each kind's art and each face is written once, and used by reference."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
import shapely

from tearsim.design.balance.markup import Content, Html, tag
from tearsim.design.balance.records import Play
from tearsim.paper.segments import polylines
from tearsim.paper.units import Points, Side
from tearsim.quest.icon import Icon
from tearsim.quest.kinds import Area, Kind
from tearsim.quest.sheet import Sheet

#: A kind's art is written this large, in whole numbers.
_UNITS = 400


class Art:
    def __init__(self) -> None:
        self._ids: dict[object, str] = {}
        self._defined: list[Html] = []

    def definitions(self) -> Html:
        """All that was drawn so far refers to these."""
        return tag("svg.definitions", tag("defs", self._defined), aria_hidden="true")

    def emblem(self, kind: Kind) -> Html:
        """A kind's art at the size of the text around it; nothing if it has none."""
        if not kind.art:
            return Html()
        box = f"{-_UNITS // 2} {-_UNITS // 2} {_UNITS} {_UNITS}"
        return tag("svg.emblem", tag("use", href=self._kind(kind)), viewBox=box, aria_hidden="true")

    def map(
        self, sheet: Sheet, side: Side, idle: Collection[str], named: Collection[str], notes: dict[str, str]
    ) -> Html:
        """A face as seen from its own side, with its idle icons ringed. Behind the back, the front shows through."""
        left, _, right, _ = sheet.paper.shape.bounds
        paper = sheet.paper.shape if side == "front" else sheet.mirror(sheet.paper.shape)
        layers = [tag("path.paper", d=_area(paper))]
        if side == "back":
            layers.append(tag("use.ghost", href=self._front(sheet), transform=f"matrix(-1 0 0 1 {left + right:g} 0)"))
        icons = sheet.front if side == "front" else sheet.back
        for icon in icons:
            marks = [tag("title", notes[icon.id]), self._icon(icon)]
            layers.append(tag("g.idle", _ring(icon), marks) if icon.id in idle else tag("g", marks))
        names = [_name(icon, sheet) for icon in icons if icon.id in named]
        return _frame(sheet, f"The {side}, with the icons that no plan uses ringed", layers, names)

    def plan(self, sheet: Sheet, play: Play) -> Html:
        taken = {icon for prize in play["prizes"] for icon in prize["front"]}
        return _frame(
            sheet,
            "The tears of a plan",
            tag("path.paper", d=_area(sheet.paper.shape)),
            tag("use.ghost", href=self._front(sheet)),
            (self._icon(icon) for icon in sheet.front if icon.id in taken),
            tag("path.tears", d=_path(map(np.array, play["tears"]))),
        )

    def _icon(self, icon: Icon) -> Html:
        if icon.at is None:
            return tag("g", (tag("path", d=_area(area), fill=fill) for area, fill in icon.painted))
        place = f"translate({icon.at[0]:g} {icon.at[1]:g}) rotate({icon.rotate % 360:g}) scale({icon.size / _UNITS:g})"
        return tag("use", href=self._kind(icon.kind), transform=place)

    def _kind(self, kind: Kind) -> str:
        coats = ((shapely.transform(area, lambda points: points * _UNITS), fill) for area, fill in kind.painted)
        return self._define(kind, (tag("path", d=_area(area, digits=0), fill=fill) for area, fill in coats))

    def _front(self, sheet: Sheet) -> str:
        return self._define(id(sheet), map(self._icon, sheet.front))

    def _define(self, key: object, content: Content) -> str:
        if key not in self._ids:
            self._ids[key] = f"art-{len(self._ids)}"
            self._defined.append(tag("g", content, id=self._ids[key]))
        return f"#{self._ids[key]}"


def _frame(sheet: Sheet, label: str, *layers: Content) -> Html:
    left, top, _, _ = sheet.paper.shape.bounds
    box = "{:g} {:g} {:g} {:g}".format(left, top, *sheet.size)
    return tag("svg.face", layers, viewBox=box, role="img", aria_label=label)


def _circle(icon: Icon) -> tuple[float, float, float]:
    hull = icon.silhouette.convex_hull
    middle = shapely.minimum_bounding_circle(hull).centroid
    return round(middle.x, 2), round(middle.y, 2), round(1.1 * shapely.minimum_bounding_radius(hull), 2)


def _ring(icon: Icon) -> Html:
    x, y, radius = _circle(icon)
    return tag("circle", cx=x, cy=y, r=radius)


def _name(icon: Icon, sheet: Sheet) -> Html:
    """Its id, on the side of its ring that faces the middle of the sheet."""
    (x, y, radius), size = _circle(icon), max(sheet.size) / 50
    below = y < sheet.paper.shape.envelope.centroid.y
    baseline = y + radius + size / 2 if below else y - radius
    return tag("text", icon.id, x=x, y=f"{baseline:.2f}", font_size=f"{size:.2f}", stroke_width=f"{size / 4:.2f}")


def _area(area: Area, *, digits: int = 2) -> str:
    rings = shapely.get_rings(shapely.get_parts(area.simplify(10.0**-digits)))
    return _path(polylines(rings), digits=digits, end="Z")


def _path(lines: Iterable[Points], *, digits: int = 2, end: str = "") -> str:
    def numbers(points: Points) -> Sequence[str]:
        return [f"{number:.10g}" for number in points.round(digits).ravel().tolist()]

    return "".join(f"M{' '.join(numbers(line))}{end}" for line in lines)
