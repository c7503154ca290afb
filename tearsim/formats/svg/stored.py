"""What tearsim stored in a file that it wrote. It only ever fills in what the drawing still agrees with."""

from dataclasses import replace
from typing import Any

from tearsim.errors import InputError
from tearsim.files.models import Defects
from tearsim.formats.sheet_json import IconModel, read_sheet
from tearsim.formats.svg.document import Document
from tearsim.formats.svg.markup import STORED, same_words
from tearsim.formats.svg.tree import Node
from tearsim.quest.icons import Icon, Kind
from tearsim.quest.sheet import Sheet

_DAMAGED = f"{STORED} is damaged, so only the drawing was read"


def stored(node: Node, document: Document) -> dict[str, Any]:
    if not node.get(STORED):
        return {}
    try:
        data = Defects("").parse(node.get(STORED))
    except InputError:
        data = None
    if not isinstance(data, dict):
        document.note(_DAMAGED, node)
        return {}
    return data


def stored_sheet(document: Document) -> Sheet | None:
    """The sheet as it was exported, without its icons."""
    data = stored(document.root, document)
    if not data:
        return None
    try:
        return read_sheet(data | {"front": [], "back": []}, Defects(""))
    except InputError as error:
        raise type(error)(*(f"{STORED} on <svg>: {defect}" for defect in error.defects)) from None


def stored_icons(nodes: list[Node], document: Document) -> dict[Node, Icon]:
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
                polygons[node] = {"kind": "sword", "polygon": model.polygon, "art": model.art}
    try:
        # As one sheet, so that they share its limits.
        shaped = read_sheet({"size": [1, 1], "front": list(polygons.values())}, Defects("")).front
    except InputError:
        document.note(_DAMAGED, next(iter(polygons)))
        return icons
    return icons | {
        node: replace(icons[node], rings=icon.rings, art=icon.art) for node, icon in zip(polygons, shaped, strict=True)
    }


def words_of(node: Node, tag: str, was: str) -> str:
    """A title or description: exactly as it was stored, unless it has been edited."""
    shown = node.child_text(tag)
    return was if same_words(shown, was) else shown.strip()
