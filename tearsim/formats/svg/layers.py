"""Finds a sheet's parts in a drawing, by their names and by the data that tearsim stored there."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from tearsim.errors import InputError, within_limit
from tearsim.files.models import Defects
from tearsim.formats.sheet_json import MAX_ICONS, IconModel, read_sheet
from tearsim.formats.svg.document import SvgDocument
from tearsim.formats.svg.scene import GROUPS, HIDDEN, Item, Scene, is_embedded
from tearsim.formats.svg.tree import STORED, Node, same_words
from tearsim.paper.units import SIDES, Side
from tearsim.quest.icons import Icon, Kind, fold
from tearsim.quest.sheet import Sheet

_LENGTH = 500
_ESCAPED = re.compile(r"_x([0-9A-F]{2,4})_", re.I)  # Illustrator's ids
# What editors add to keep names apart: `sword 2`, `sword_2_`, `sword-2-7`, `sword copy`, `sword (2)`.
_ADDED = re.compile(r" ?(?:\([^()]*\)|#? ?\d+|(?<= )copy)$")
_OWN_ID = re.compile(r"\((?!\d+\)|copy\b)([^()]+)\)$", re.I)

_DAMAGED = f"{STORED} is damaged, so only the drawing was read"
_STRIPPED = (
    f"{STORED} is gone from <svg>, and with it the sheet's own cards, kinds and words, if it had any; "
    "give the cards with --deck, or edit the file that tearsim wrote"
)


def _spaced(name: str) -> str:
    unescaped = _ESCAPED.sub(lambda found: chr(int(found[1], 16)), name)
    return " ".join(re.split(r"[\s_-]+", fold(unescaped))).strip()


def _stems(name: str) -> list[str]:
    """The name, then the name without each ending in turn."""
    stems = [_spaced(name[:_LENGTH])]
    while len(stems) < 8 and (stem := _ADDED.sub("", stems[-1])) not in (stems[-1], ""):
        stems.append(stem)
    return stems


def stem(name: str) -> str:
    return _stems(name)[-1]


class LayerNames:
    """Finds which of some known names a name stands for."""

    def __init__(self, known: Iterable[str]) -> None:
        self.known = dict.fromkeys(known)
        self._spaced = {_spaced(name): name for name in self.known}

    def find(self, name: str) -> str | None:
        if fold(name) in self.known:
            return fold(name)
        return next((self._spaced[stem] for stem in _stems(name) if stem in self._spaced), None) if name else None

    def of(self, node: Node) -> str | None:
        return self.find(node.name) or (None if node.label else self.find(node.child_text("title")))


def label_for(kind: str, icon_id: str) -> str:
    return icon_id if is_numbered(kind, icon_id) else f"{kind} ({icon_id})"


def is_numbered(kind: str, icon_id: str) -> bool:
    return re.fullmatch(re.escape(kind) + r"-\d+", icon_id) is not None


def id_in(label: str, kind: str) -> str | None:
    """The id that a label written like `label_for`'s gives."""
    found = _OWN_ID.search(label[:_LENGTH])
    return found[1].strip() if found else label if is_numbered(kind, label) else None


BACKGROUNDS = "backgrounds"
PARTS = LayerNames([*SIDES, "outline", "corner", "tears"])


def is_layer(node: Node) -> bool:
    return node.get("inkscape:groupmode") == "layer"


class Layers:
    def __init__(self, scene: Scene, root: Item, kinds: LayerNames) -> None:
        self._scene, self._kinds = scene, kinds
        self._note = scene.document.note
        self._holds_icons = cache(self._looks_for_icons)
        #: For each face that has a layer, what should be its icons.
        self.faces: dict[Side, list[Item]] = {}
        self.guides: dict[str, list[Item]] = defaultdict(list)
        self.outside: list[Item] = []
        #: Those in the layer `backgrounds`, in painting order.
        self.images: list[Item] = []
        self._search(root)

    def kind_of(self, node: Node) -> str | None:
        """By its own name; or, for a copy that was given none, by that of the original."""
        kind = self._kinds.of(node)
        original = self._scene.document.linked(node.get("href")) if node.tag == "use" else None
        return self.kind_of(original) if original and not kind and not node.label else kind

    def _search(self, item: Item) -> None:
        for child in self._scene.inside(item):
            part = PARTS.of(child.node)
            if child.node.tag in GROUPS and self._holds_backgrounds(child.node):
                self._collect_images(child.shown(), self.images)
            elif part in SIDES and child.node.tag in GROUPS:
                self._collect(child.shown(), self.faces.setdefault(part, []))
            elif part in ("outline", "corner") and child.node.tag not in GROUPS:
                self.guides[part].append(child.shown())
            elif part == "outline":
                self.guides[part] += self._scene.marks(child.shown())
            elif part == "tears":
                self._note("tears are no part of a sheet, and were left out", child.node)
            elif child.node.tag in GROUPS and not self.kind_of(child.node):
                self._search(child)
            else:
                self.outside.append(child)

    def _holds_backgrounds(self, node: Node) -> bool:
        return stem(node.name) == BACKGROUNDS or stored(node, self._scene.document).get("layer") == BACKGROUNDS

    def _collect_images(self, group: Item, images: list[Item]) -> None:
        for child in self._scene.inside(group):
            if is_embedded(child.node):
                images.append(child)
            elif child.node.tag in GROUPS:
                self._collect_images(child, images)
            else:
                self._note("only embedded images belong in the layer `backgrounds`; left out", child.node)

    def _collect(self, item: Item, icons: list[Item]) -> None:
        for child in self._scene.inside(item):
            node = child.node
            named = self.kind_of(node) or node.get(STORED)
            part = None if named else PARTS.of(node)
            if part in SIDES and node.tag in GROUPS:
                self._collect(child.shown(), self.faces.setdefault(part, []))
            elif part == "tears":
                self._note("tears are no part of a sheet, and were left out", node)
            elif child.hidden:
                self._note(HIDDEN, node)
            elif part in ("outline", "corner") and icons is self.faces.get("front"):
                self.guides[part] += self._scene.marks(child)
            elif part == "outline":
                self._note("only the front's outline counts; left out", node)
            elif not named and (is_layer(node) or self._holds_icons(node)):
                self._collect(child, icons)
            else:
                icons.append(child)
                within_limit(sum(map(len, self.faces.values())), MAX_ICONS, "icons on a sheet")

    def _looks_for_icons(self, node: Node) -> bool:
        """Whether it is a group of icons, or a wrapper that an editor put round one."""
        original = self._scene.document.linked(node.get("href")) if node.tag == "use" else None
        below = [original] if original else node.children if node.tag in GROUPS else []
        if original and node.label:
            return False
        return any(self.kind_of(child) or child.get(STORED) or self._holds_icons(child) for child in below)


def stored(node: Node, document: SvgDocument) -> dict[str, Any]:
    if not node.get(STORED):
        return {}
    try:
        data = Defects("").parse(node.get(STORED))
    except InputError:
        data = None
    if not isinstance(data, dict):
        document.note(_DAMAGED, node)
        return {}
    return _with_pictures(data, document)


def _with_pictures(data: dict[str, Any], document: SvgDocument) -> dict[str, Any]:
    """Stored data links to the images that are drawn. A picture whose image has been deleted is left out."""

    def objects(value: object) -> list[dict[str, Any]]:
        return [value] if isinstance(value, dict) else []

    kinds = [kind for kinds in objects(data.get("kinds")) for value in kinds.values() for kind in objects(value)]
    faces = [*objects(data.get("background")), *objects(data.get("scans"))]
    places = [(owner, "picture") for owner in (data, *kinds)] + [(owner, side) for owner in faces for side in SIDES]
    for owner, key in places:
        holder, name = (owner[key], "data") if objects(owner.get(key)) else (owner, key)
        if isinstance(link := holder.get(name), str) and link.startswith("#"):
            if (node := document.linked(link)) and is_embedded(node):
                holder[name] = node.get("href")
            else:
                del owner[key]
    return data


def _was_exported(node: Node) -> bool:
    """A program that drops unknown attributes still keeps the ids of the kinds' symbols."""
    return bool(node.get(STORED)) or (node.tag in ("symbol", "g") and node.get("id").endswith("-art"))


def stored_sheet(document: SvgDocument) -> Sheet | None:
    """The sheet as it was exported, without its icons."""
    data = stored(document.root, document)
    if not data:
        if not document.root.get(STORED) and any(map(_was_exported, document.nodes)):
            document.note(_STRIPPED)
        return None
    try:
        return read_sheet(data | {"front": [], "back": []}, Defects(""))
    except InputError as error:
        raise type(error)(*(f"{STORED} on <svg>: {defect}" for defect in error.defects)) from None


def stored_icons(nodes: list[Node], document: SvgDocument) -> dict[Node, Icon]:
    """The icons as they were exported. Of their kinds, only the name means anything."""
    icons, polygons = {}, {}
    for node in dict.fromkeys(nodes):
        if data := stored(node, document):
            defects = Defects("")
            model = defects.read(IconModel, data)
            if model is None or defects.found or not model.id:
                document.note(_DAMAGED, node)
                continue
            kind = Kind(model.kind, "weapon")
            icons[node] = Icon(model.id, kind, model.at, model.size or 0, model.rotate, notes=model.notes)
            if model.polygon is not None:
                polygons[node] = {
                    "kind": "sword",
                    "polygon": model.polygon,
                    "art": model.art,
                    "picture": data.get("picture"),
                }
    try:
        # As one sheet, so that they share its limits.
        shaped = read_sheet({"size": [1, 1], "front": list(polygons.values())}, Defects("")).front
    except InputError:
        document.note(_DAMAGED, next(iter(polygons)))
        return icons
    return icons | {
        node: replace(icons[node], rings=icon.rings, art=icon.art, picture=icon.picture)
        for node, icon in zip(polygons, shaped, strict=True)
    }


def words_of(node: Node, tag: str, was: str) -> str:
    """A title or description: exactly as it was stored, unless it has been edited."""
    shown = node.child_text(tag)
    return was if same_words(shown, was) else shown.strip()
