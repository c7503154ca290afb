"""Names in an editor's list of objects, and the kinds and layers that they stand for."""

import re
from collections.abc import Iterable

from tearsim.formats.svg.tree import Node
from tearsim.quest.icons import fold

_LENGTH = 500
_ESCAPED = re.compile(r"_x([0-9A-F]{2,4})_", re.I)  # Illustrator's ids
# What editors add to keep names apart: `sword 2`, `sword_2_`, `sword-2-7`, `sword copy`, `sword (2)`.
_ADDED = re.compile(r" ?(?:\([^()]*\)|#? ?\d+|(?<= )copy)$")
_OWN_ID = re.compile(r"\((?!\d+\)|copy\b)([^()]+)\)$", re.I)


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


class Names:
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
