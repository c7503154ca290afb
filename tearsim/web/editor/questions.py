"""What the page asks about a draft. Each question is a request's body, and works out its own answer."""

import re
from base64 import b64encode
from io import BytesIO
from typing import Annotated, Any

from pydantic import Field

from tearsim.design.check import check
from tearsim.design.generate.generator import FitError, generate
from tearsim.draw.print.document import print_sheet
from tearsim.errors import InputError
from tearsim.files.models import Model
from tearsim.formats.tears import tears_to_list
from tearsim.quest.cards import Deck
from tearsim.quest.scoring import score
from tearsim.quest.settings import NECK
from tearsim.solver.limits import CLEARANCE, LENGTH
from tearsim.solver.solve import solve
from tearsim.table.views import View, result_view
from tearsim.web.app import captured_warnings
from tearsim.web.editor.draft import Draft, draft_view

PAR_SECONDS = 4

_PLACE = re.compile(r"((?:front|back)\[\d+\])[^:]*: (.*)", re.DOTALL)


class Question(Model):
    draft: Draft

    def answer(self, deck: Deck) -> View:
        raise NotImplementedError


class Check(Question):
    """`faults` are what would stop the draft from being read as a file. While it has any, nothing else is checked."""

    def answer(self, deck: Deck) -> View:
        try:
            sheet = self.draft.sheet()
        except InputError as error:
            ids = self.draft.ids_by_place()
            return {"faults": [_fault(defect, ids) for defect in error.defects], "errors": [], "warnings": []}
        suited = [card.id for card in deck.cards if card.suits(sheet)]
        return {"faults": [], "suited": suited} | check(sheet, deck=deck).to_dict()


def _fault(defect: str, ids: dict[str, str]) -> View:
    found = _PLACE.fullmatch(defect)
    if not found or found[1] not in ids:
        return {"code": "fault", "icons": [], "message": defect}
    icon_id, cause = ids[found[1]], found[2]
    return {"code": "fault", "icons": [icon_id], "message": cause if icon_id in cause else f"{icon_id}: {cause}"}


class Generate(Question):
    """A new layout for the draft's paper and kinds; or why there is none, with options that would give one."""

    preset: str
    seed: int
    #: None keeps the draft's outline.
    size: str | list[float] | None
    counts: dict[str, int]
    sizes: dict[str, float]
    scale: float
    gap: float
    built_in: bool

    def answer(self, deck: Deck) -> View:
        blank = self.draft.model_copy(update={"icons": []}).sheet()
        options = self.model_dump(exclude={"draft", "notes"})
        kinds = [kind for kind in blank.own_kinds if kind.art]
        try:
            sheet = generate(**options, outline=blank if self.size is None else None, kinds=kinds, deck=deck)
        except FitError as error:
            remedies = [{"words": remedy.words, "options": remedy.options} for remedy in error.remedies]
            return {"problem": error.problem if remedies else str(error), "remedies": remedies}
        return {"draft": draft_view(sheet)}


class Trial(Question):
    cards: Annotated[list[str], Field(max_length=100)]
    real_paper: bool

    @property
    def neck(self) -> float:
        return NECK if self.real_paper else 0


class Tear(Trial):
    tears: list[Any]

    def answer(self, deck: Deck) -> View:
        return result_view(score(self.draft.sheet(), self.tears, [deck[name] for name in self.cards], neck=self.neck))


class Par(Trial):
    def answer(self, deck: Deck) -> View:
        plan = solve(self.draft.sheet(), [deck[name] for name in self.cards], neck=self.neck, seconds=PAR_SECONDS)
        return plan.to_dict() | {"clearance": CLEARANCE, "most_length": LENGTH, "tears": tears_to_list(plan.tears)}


class Print(Question):
    page: str
    flip: str
    back_offset: list[float]
    margin: float
    copies: int
    one_sided: bool
    cards: bool
    score_sheet: bool
    rules: bool
    calibration: bool

    def answer(self, deck: Deck) -> View:
        sheet, pdf = self.draft.sheet(), BytesIO()
        options = self.model_dump(exclude={"draft", "notes", "cards"})
        with captured_warnings() as told:
            steps = print_sheet(sheet, pdf, cards=deck if self.cards else None, **options)
        return {"pdf": b64encode(pdf.getvalue()).decode(), "steps": steps, "remarks": told}


class Save(Model):
    draft: Draft
    name: str
    folder: str
    stamp: str | None
    overwrite: bool
