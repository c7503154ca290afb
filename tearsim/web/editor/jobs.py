"""Rating and tuning a draft: the requests that the site runs as polled jobs."""

from typing import Annotated, Literal

from pydantic import Field

from tearsim.design.balance.report import balance
from tearsim.design.balance.tasks import EFFORT
from tearsim.design.tune.tuning import tune
from tearsim.files.models import Model
from tearsim.quest.grammar import counted
from tearsim.table.refusal import Refusal
from tearsim.table.views import View
from tearsim.web.editor.draft import Draft, draft_view
from tearsim.web.jobs import Progress


class Order(Model):
    draft: Draft
    effort: Annotated[float, Field(gt=0, le=100)] = EFFORT
    hand: str
    length: float

    def run(self, progress: Progress) -> View:
        raise NotImplementedError


class RateOrder(Order):
    """With the defaults of `tearsim balance`, so that both give the same rating."""

    def run(self, progress: Progress) -> View:
        def report(fraction: float, remark: str) -> None:
            if progress.should_stop():
                raise Refusal("cancelled", "Stopped.")
            progress.report(fraction, remark)

        sheet, deck = self.draft.game()
        found = balance(
            sheet, deck=deck, **self.model_dump(exclude={"draft", "notes"}), workers=progress.workers, progress=report
        )
        data = found.to_dict()
        [about] = data["sheets"]
        advice = [*data["advice"], *about["advice"]]
        marked = {icon for one in advice for icon in one["icons"]}
        if unused := [icon for face in about["unused"].values() for icon in face if icon not in marked]:
            finding = f"The solver's plans leave {counted(len(unused), 'icon')} unused."
            remedy = "Some are normal, as obstacles. Tune puts more of them to use."
            advice.append({"level": "note", "finding": finding, "remedy": remedy, "icons": unused})
        shown = {key: about[key] for key in ("rating", "error", "verdict", "marks")}
        return shown | {"advice": advice, "html": found.to_html()}


class TuneOrder(Order):
    seed: int
    only: Literal["points", "layout"] | None
    lock: list[str]

    def run(self, progress: Progress) -> View:
        sheet, deck = self.draft.game()
        options = self.model_dump(exclude={"draft", "notes"})
        tuning = tune(
            sheet, deck=deck, workers=progress.workers, progress=progress.report, cancel=progress.should_stop, **options
        )
        return tuning.to_dict() | {"draft": draft_view(tuning.sheet)}


#: By their routes' names.
ORDERS: dict[str, type[Order]] = {"rate": RateOrder, "tune": TuneOrder}
