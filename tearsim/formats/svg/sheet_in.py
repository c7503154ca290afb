"""A sheet from an SVG file. What is drawn and named there wins over what tearsim stored in it."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import shapely

from tearsim.errors import Defect, InputError, KeyPath, quote, suggest, within_limit
from tearsim.files.models import Defects
from tearsim.formats.fields import point_list, without_defaults
from tearsim.formats.kinds_json import VERTICES, built_in_kinds, kind_to_dict, with_kinds
from tearsim.formats.pictures.coding import embedded_picture
from tearsim.formats.sheet_json import read_sheet, sheet_to_dict
from tearsim.formats.svg.areas import DECIMALS
from tearsim.formats.svg.document import SvgDocument, read_page, reading
from tearsim.formats.svg.icons import SAME, IconReader, PendingIcon
from tearsim.formats.svg.layers import LayerNames, Layers, id_in, label_for, stem, stored_icons, stored_sheet, words_of
from tearsim.formats.svg.measures import moved, on_page, shift
from tearsim.formats.svg.paint import TOLERANCE, Painter
from tearsim.formats.svg.scene import Item, Scene
from tearsim.formats.svg.tree import Node, listed, naming, same_words
from tearsim.paper.units import SIDES, Point, Points, Side
from tearsim.quest.icons import Icon, Kind, fold
from tearsim.quest.sheet import Sheet, rectangle

_SUGGESTIONS = 20
_NOT_DRAWN = ("deck", "scenery", "background", "scans", "language", "author", "words", "rules")

_CORNER_SNAP = 1.5  # mm: a corner's mark is placed by eye


def read_svg_sheet(text: str, source: str, kinds: tuple[Kind, ...], width: float | None) -> Sheet:
    with reading(text, source) as document:
        return _SvgSheetReader(document, kinds, width).sheet()


@dataclass
class _DrawnIcon:
    side: Side
    node: Node
    pending: PendingIcon
    #: In the form of a sheet file's icon. Its `id` is only a wish until all icons are known.
    data: dict[str, Any]


class _NamedDefects(Defects):
    """Says `'Sword 2' (line 14)` where a sheet file's reader says `front[3]`."""

    def __init__(self) -> None:
        super().__init__("")
        self.nodes: dict[KeyPath, Node] = {}

    def add(self, place: str, cause: str) -> None:
        node = self.nodes.get(Defect(cause, place).path[:2])
        super().add(str(node) if node else place, cause)


class _SvgSheetReader:
    def __init__(self, document: SvgDocument, kinds: tuple[Kind, ...], width: float | None) -> None:
        self._document, self._given = document, kinds
        self._was = stored_sheet(document)
        self._own = self._was.own_kinds if self._was else ()
        self._page = read_page(document, width)
        self._origin = self._was.paper.shape.bounds[:2] if self._was else (0, 0)
        self._scene = Scene(document)
        self._painter = Painter(self._scene)
        root = self._scene.root(shift(*self._origin) @ self._page.matrix, self._page.viewport)
        self._names = LayerNames([*built_in_kinds(), *(kind.name for kind in (*self._own, *kinds))])
        self._layers = Layers(self._scene, root, self._names)
        self._icons = IconReader(self._painter, root, self._own)
        self._defects = _NamedDefects()
        self._unknown: dict[tuple[Side, str], list[Node]] = defaultdict(list)

    def sheet(self) -> Sheet:
        root, was, faces = self._document.root, self._was, self._layers.faces
        if "front" not in faces:
            raise InputError("no layer or group is named 'front'; a sheet has its icons in `front` and `back`")
        for item in self._layers.outside:
            self._document.note(f"<{item.node.tag[:40]}> outside the layers `front` and `back` was left out", item.node)
        stored = stored_icons([item.node for items in faces.values() for item in items], self._document)
        started = [self._icon(side, item, stored.get(item.node)) for side in SIDES for item in faces.get(side, ())]
        found = [icon for icon in started if icon and self._finish(icon)]
        self._report_unknown()
        _settle_ids([icon.data for icon in found])
        data = without_defaults(
            name=words_of(root, "title", was.name if was else ""),
            notes=words_of(root, "desc", was.notes if was else ""),
            kinds={kind.name: kind_to_dict(kind) for kind in self._own} | self._icons.redrawn,
        )
        data |= {key: value for key, value in (sheet_to_dict(was) if was else {}).items() if key in _NOT_DRAWN}
        data["background"] = self._backgrounds(data.get("background", {}))
        data |= read_paper(self._scene, self._layers.guides, self._page.size, was)
        if "size" in data and any(self._origin):
            raise InputError("the sheet's outline is gone; draw one, and name it `outline`")
        for side in SIDES:
            face = [icon for icon in found if icon.side == side]
            data[side] = [icon.data for icon in face]
            self._defects.nodes |= {(side, n): icon.node for n, icon in enumerate(face)}
        return read_sheet(with_kinds(data, self._given), self._defects)

    def _backgrounds(self, exported: dict[str, str]) -> dict[str, str]:
        """For each face, the topmost image of the layer. A new image is the back's if it is named so, or hidden."""
        scans = [scan.uri for scan in (self._was.front_scan, self._was.back_scan) if scan] if self._was else []
        found: dict[str, Node] = {}
        for image in self._layers.images:
            words, picture = re.findall("[a-z]+", fold(image.node.name)), embedded_picture(image.node.get("href")).uri
            faces = [side for side in SIDES if side in words] or [
                side for side in SIDES if exported.get(side) == picture
            ]
            if "scan" not in words and (faces or picture not in scans):
                side = faces[0] if faces else "back" if image.hidden else "front"
                if side in found:
                    self._document.note(f"another image is the {side}'s background; left out", found[side])
                found[side] = image.node
        return exported | {side: node.get("href") for side, node in found.items()}

    def _icon(self, side: Side, item: Item, was: Icon | None) -> _DrawnIcon | None:
        node = item.node
        kind, icon_id = self._identity(node, was)
        if kind is None:
            if self._is_drawn(item):
                self._unknown[side, stem(node.name)].append(node)
            return None
        with self._defects.at(""), naming(node):
            notes = words_of(node, "desc", was.notes if was else "")
            data = {"kind": kind, "id": icon_id} | without_defaults(notes=notes)
            return _DrawnIcon(side, node, self._icons.start(item, kind, was), data)
        return None

    def _finish(self, icon: _DrawnIcon) -> bool:
        with self._defects.at(""), naming(icon.node):
            icon.data |= self._icons.finish(icon.pending)
            return True
        return False

    def _identity(self, node: Node, was: Icon | None) -> tuple[str | None, str | None]:
        """Its kind, and the id that it asks for."""
        kind = self._layers.kind_of(node)
        if was is None:
            # Unlinking a clone drops all but its id. In a file from elsewhere, icons are numbered in order.
            return kind, id_in(node.name, kind) if kind and self._was else None
        name = was.kind.name
        if same_words(fold(node.label), fold(label_for(name, was.id))) or (not node.label and kind in (name, None)):
            return (name, was.id) if name in self._names.known else (None, None)
        return kind, kind and (id_in(node.label, kind) or (was.id if kind == name else None))

    def _is_drawn(self, item: Item) -> bool:
        """Whether something without a kind's name looks like an icon. Walking it notes any text or image."""
        marks = list(self._scene.marks(item))
        lines = [moved(line, mark.matrix) for mark in marks[:1] for line in self._scene.rough_lines(mark)]
        if len(marks) == 1 and lines and (np.ptp(np.vstack(lines), axis=0) > 0.98 * np.array(self._page.size)).all():
            self._document.note("a background was left out (to shape the sheet, name it `outline`)", item.node)
        elif any(self._painter.paints(mark) for mark in marks):
            return True
        elif marks:
            self._document.note("paints nothing, so left out", item.node)
        return False

    def _report_unknown(self) -> None:
        for n, ((side, name), nodes) in enumerate(self._unknown.items()):
            if not name or (name == nodes[0].tag and not nodes[0].label):
                cause = "has no name; name it for its kind, such as `sword`, or group it with its icon"
            else:
                choices = suggest(name, self._names.known if n < _SUGGESTIONS else built_in_kinds())
                flag = f"{name[:60]}={'weapon' if side == 'front' else 'treasure:1'}"
                flag = f'"{flag}"' if " " in flag else flag
                cause = f"{quote(name)} is not a kind ({choices}); to add it, give its category, as in --kind {flag}"
            self._defects.add(listed(nodes), cause)


def _settle_ids(icons: list[dict[str, Any]]) -> None:
    """The first to ask for an id keeps it. A duplicate, like a new icon, gets the next free number."""
    taken: set[str | None] = {None}
    for icon in icons:
        icon["id"] = None if icon["id"] in taken else icon["id"]
        taken.add(icon["id"])
    asked = Counter(icon["kind"] for icon in icons if icon["id"])
    numbers = {icon["kind"]: count(asked[icon["kind"]] + 1) for icon in icons}
    for icon in icons:
        while icon["id"] is None:
            fresh = f"{icon['kind']}-{next(numbers[icon['kind']])}"
            icon["id"] = None if fresh in taken else fresh
        taken.add(icon["id"])


def read_paper(scene: Scene, guides: dict[str, list[Item]], size: Point, was: Sheet | None) -> dict[str, Any]:
    """The `size` or `outline` of a sheet file, and its `corners`."""
    marks, corners = guides["outline"], guides["corner"]
    paper: dict[str, Any]
    if marks:
        outline = _kept(_outline(scene, marks), was.outline if was else ())
        paper = {"outline": point_list(outline.tolist())}
    else:
        (size,) = _kept(np.array([size]), [was.size] if was else ()).tolist()
        outline, paper = np.array(rectangle(*size)), {"size": point_list([size])[0]}
    if corners or (was and was.listed_corners is not None):
        within_limit(len(corners), VERTICES["the outline"], "corners")
        known = np.array((was and was.listed_corners) or [(math.inf, math.inf)])
        rim = shapely.LinearRing(outline)
        paper["corners"] = point_list(_corner(_middle(scene, mark), known, rim) for mark in corners)
    return paper


def _outline(scene: Scene, marks: list[Item]) -> Points:
    lines = [moved(line, mark.matrix) for mark in marks for line in scene.lines(mark, TOLERANCE)]
    if len(lines) != 1 or len(lines[0]) < 4:
        raise InputError(f"the outline must be one closed line, with no holes: {listed([mark.node for mark in marks])}")
    (line,) = lines
    with naming(marks[0].node):
        within_limit(len(line) - 1, VERTICES["the outline"], "vertices of the outline")
        return on_page(line[:-1] if math.dist(line[0], line[-1]) <= SAME else line)


def _kept(drawn: Points, was: Any) -> Points:
    same = len(was) == len(drawn) and np.abs(drawn - np.array(was)).max() <= SAME
    return np.array(was) if same else drawn.round(DECIMALS)


def _middle(scene: Scene, mark: Item) -> Points:
    with naming(mark.node):
        lines = [on_page(moved(line, mark.matrix)) for line in scene.rough_lines(mark)]
        if not lines:
            raise InputError("mark a corner with a small circle")
    return np.array((np.vstack(lines).min(axis=0) + np.vstack(lines).max(axis=0)) / 2)


def _corner(middle: Points, known: Points, rim: shapely.LinearRing) -> list[float]:
    nearest = shapely.get_coordinates(shapely.shortest_line(rim, shapely.Point(middle)))[:1].round(DECIMALS)
    for points, reach in ((known, SAME), (shapely.get_coordinates(rim), _CORNER_SNAP), (nearest, _CORNER_SNAP)):
        distances = np.hypot(*(points - middle).T)
        if distances.min() <= reach:
            return list(points[distances.argmin()].tolist())
    return list(middle.round(DECIMALS).tolist())
