"""One SVG file while it is read: its elements, the links between them, and notes on what was left out."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

import numpy as np
import shapely

from tearsim.errors import InputError, InputWarning, LimitError, blame
from tearsim.formats.svg.budget import Budget, Cost
from tearsim.formats.svg.css import Styles
from tearsim.formats.svg.tree import MAX_DEPTH, Node, parse_xml, too_deep

_NAMED = 20  # elements in one note
_URL = re.compile(r"""url\(\s*+["']?([^"')]*+)["']?\s*+\)""", re.I)


class Document:
    def __init__(self, text: str, source: str) -> None:
        self.source = source
        self.head = text[:2000]
        self.nodes = parse_xml(text)
        self.root = self.nodes[0]
        self.budget = Budget()
        self._notes: dict[str, dict[Node, None]] = defaultdict(dict)
        named = [(node.get("id"), node) for node in reversed(self.nodes) if node.get("id")]
        self._by_id = {name.casefold(): node for name, node in named} | dict(named)
        self._measured: dict[Node, tuple[int, int] | None] = {}
        self._measure(self.root, 1)
        self.styles = Styles(self.nodes, self.budget, self.note)

    def linked(self, link: str) -> Node | None:
        """The element that `#id` or `url(#id)` names. A link to another file leads nowhere."""
        found = _URL.match(link)
        file, _, name = (found[1] if found else link)[:1000].strip().partition("#")
        return None if file else self._by_id.get(unquote(name)) or self._by_id.get(unquote(name).casefold())

    def note(self, cause: str, node: Node | None = None) -> None:
        concerned = self._notes[cause]
        if node:
            concerned[node] = None

    def notes(self) -> list[str]:
        return [f"{cause}: {listed(list(nodes))}" if nodes else cause for cause, nodes in self._notes.items()]

    def _measure(self, node: Node, depth: int) -> tuple[int, int]:
        """How many elements and levels it stands for once each <use> is expanded, without expanding any."""
        if depth > MAX_DEPTH:
            raise too_deep(node.line)
        if node not in self._measured:
            self._measured[node] = None
            target = self.linked(node.get("href")) if node.tag == "use" else None
            below = [self._measure(child, depth + 1) for child in ([target] if target else node.children)]
            count, levels = 1 + sum(count for count, _ in below), 1 + max((levels for _, levels in below), default=0)
            if target and count > Cost.ELEMENTS.limit:
                raise LimitError(f"{node}: over the limit of {Cost.ELEMENTS.limit:,} {Cost.ELEMENTS.what}")
            self._measured[node] = count, levels
        measured = self._measured[node]
        if measured is None:
            raise InputError(f"{node} refers to itself through <use>, so it would never end")
        if depth + measured[1] - 1 > MAX_DEPTH:
            raise too_deep(node.line)
        return measured


def listed(nodes: list[Node]) -> str:
    return ", ".join(map(str, nodes[:_NAMED])) + (f" and {len(nodes) - _NAMED:,} more" if len(nodes) > _NAMED else "")


@contextmanager
def reading(text: str, source: str) -> Iterator[Document]:
    """Errors raised inside name the file. Notes become warnings, even then: they may explain the error."""
    with blame(source):
        document = Document(text, source)
        try:
            with np.errstate(all="ignore"):  # results are checked; NumPy's remarks on the way would only puzzle
                yield document
        except shapely.errors.GEOSException as error:
            raise InputError(f"a shape is too tangled to work out; simplify it ({error})") from None
        finally:
            for note in document.notes():
                warnings.warn(f"{source}: {note}", InputWarning, stacklevel=3)
