"""Finding a sheet's parts in a drawing: the two faces, their icons, the outline and the corners."""

from collections import defaultdict
from functools import cache

from tearsim.errors import within_limit
from tearsim.formats.sheet_json import MAX_ICONS
from tearsim.formats.svg.markup import STORED
from tearsim.formats.svg.names import Names
from tearsim.formats.svg.scene import GROUPS, HIDDEN, Item, Scene
from tearsim.formats.svg.tree import Node
from tearsim.paper.units import SIDES, Side

PARTS = Names([*SIDES, "outline", "corner", "tears"])


def is_layer(node: Node) -> bool:
    return node.get("inkscape:groupmode") == "layer"


class Layers:
    def __init__(self, scene: Scene, root: Item, kinds: Names) -> None:
        self._scene, self._kinds = scene, kinds
        self._note = scene.document.note
        self._holds_icons = cache(self._looks_for_icons)
        #: For each face that has a layer, what should be its icons.
        self.faces: dict[Side, list[Item]] = {}
        self.guides: dict[str, list[Item]] = defaultdict(list)
        self.outside: list[Item] = []
        self._search(root)

    def kind_of(self, node: Node) -> str | None:
        """By its own name; or, for a copy that was given none, by that of the original."""
        kind = self._kinds.of(node)
        original = self._scene.document.linked(node.get("href")) if node.tag == "use" else None
        return self.kind_of(original) if original and not kind and not node.label else kind

    def _search(self, item: Item) -> None:
        for child in self._scene.inside(item):
            part = PARTS.of(child.node)
            if part in SIDES and child.node.tag in GROUPS:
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
