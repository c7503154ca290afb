"""The kernel's half of the widget. It owns the tears; static/widget/ draws them and asks for changes."""

import threading
from typing import Any

import traitlets
from anywidget import AnyWidget

from tearsim.errors import InputError
from tearsim.paper.tear import Tear, TearsLike, as_tears
from tearsim.play.strokes import StrokeRules
from tearsim.quest.grammar import counted
from tearsim.quest.scoring import Result
from tearsim.table.views import View, card_view, result_view, sheet_view
from tearsim.web.assets import one_module, static_text

_STYLES = ("common/base.css", "draw/board.css", "common/cards.css", "common/verdicts.css", "widget/widget.css")


class Widget(AnyWidget):
    """Made by `tearsim.widget`. Public: `tears`, `result`, and `observe(function, "result")`."""

    _esm = one_module("widget/widget.js")
    # Not anywidget's `_css`, which would style the whole notebook: these go in a shadow root.
    _styles = traitlets.Unicode("".join(map(static_text, _STYLES)).replace(":root", ":host")).tag(sync=True)
    _box = traitlets.Dict().tag(sync=True)
    _paper = traitlets.Dict().tag(sync=True)

    result = traitlets.Instance(Result, read_only=True)

    def __init__(self, desk: StrokeRules, tears: TearsLike) -> None:
        result = desk.score(as_tears(tears))
        self._desk = desk
        #: The tears as they were before each change.
        self._history: list[tuple[Tear, ...]] = []
        # A kernel with subshells may deliver strokes on another thread while a cell runs.
        self._lock = threading.RLock()
        box = {"sheet": sheet_view(desk.sheet), "cards": [card_view(card, desk.sheet.names) for card in desk.cards]}
        super().__init__(_box=box, _paper=self._view(result))
        self.set_trait("result", result)
        self.on_msg(self._hear)

    def __repr__(self) -> str:
        tears, points = counted(len(self.tears), "tear"), counted(self.result.total, "point")
        return f"<Widget on {self.result.sheet.name!r}: {tears}, {points}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]] | None:
        """With a picture, for readers that can't run a widget."""
        bundle = super()._repr_mimebundle_(**kwargs)
        if bundle:
            bundle[0]["image/png"] = (self.result if self.tears else self.result.sheet)._repr_png_()
        return bundle

    @property
    def tears(self) -> tuple[Tear, ...]:
        """Set it to anything that `score` takes. Tears that are refused change nothing."""
        return self.result.tears

    @tears.setter
    def tears(self, tears: TearsLike) -> None:
        with self._lock:
            self._change(self._desk.score(as_tears(tears)))

    def _hear(self, _: object, message: View, _buffers: object) -> None:
        with self._lock:
            match message:
                case {"ask": "tear" | "preview"}:
                    self._stroke(message)
                case {"ask": "undo"}:
                    self._undo()
                case {"ask": "clear"}:
                    self.tears = ()

    def _stroke(self, message: View) -> None:
        reply = {"id": message["id"]}
        try:
            made = self._desk.tear(Tear(message["points"], message["side"]), self.tears, 0)
            result = self._desk.score([*self.tears, made])
        except InputError as error:
            self.send(reply | {"refusal": str(error)})
            return
        if message["ask"] == "preview":
            self.send(reply | {"preview": result_view(result)})
        else:
            self._change(result, stroke=message["id"])

    def _change(self, result: Result, *, stroke: str | None = None) -> None:
        if result.tears != self.tears:
            self._history.append(self.tears)
            self._show(result, stroke)

    def _undo(self) -> None:
        if self._history or self.tears:
            self._show(self._desk.score(self._history.pop() if self._history else self.tears[:-1]))

    def _show(self, result: Result, stroke: str | None = None) -> None:
        self._paper = self._view(result, stroke)
        self.set_trait("result", result)

    def _view(self, result: Result, stroke: str | None = None) -> View:
        """`stroke` tells the page which of its pending lines has just become a tear."""
        can_undo = bool(self._history or result.tears)
        return result_view(result) | {"tears": len(result.tears), "undo": can_undo, "stroke": stroke}
