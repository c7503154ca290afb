"""What the page asks about a draft. Each question is a request's body, and works out its own answer."""

import re
from base64 import b64encode
from io import BytesIO
from typing import Annotated, Any

from pydantic import Field

from tearsim.design.check import check
from tearsim.design.create import lay_out_game
from tearsim.design.generate.generator import generate
from tearsim.design.generate.remedies import FitError
from tearsim.design.invent import invent_deck
from tearsim.draw.print.document import print_sheet
from tearsim.errors import InputError
from tearsim.files.json_text import dump_json
from tearsim.files.models import Defects, Model
from tearsim.formats.deck_json import deck_to_dict, read_deck
from tearsim.formats.deck_table import deck_to_csv
from tearsim.formats.own_kinds import parse_kind
from tearsim.formats.tears import read_tears, tears_to_dict, tears_to_list
from tearsim.quest.cards import card_id
from tearsim.quest.scoring import score
from tearsim.quest.settings import NECK
from tearsim.quest.sheet import Sheet
from tearsim.solver.limits import CLEARANCE, LENGTH
from tearsim.solver.solve import solve
from tearsim.table.views import View, backgrounds_view, card_view, kind_view, result_view
from tearsim.web.app import captured_warnings
from tearsim.web.editor.draft import Draft, draft_view, kinds_of
from tearsim.web.editor.uploads import sort_files

PAR_SECONDS = 4
MAX_FILES = 2_000

_PLACE = re.compile(r"((?:front|back)\[\d+\])[^:]*: (.*)", re.DOTALL)
_CARD_PLACE = re.compile(r"cards\[0\](?: \(.*?\))?(?:\.quests\[(\d+)\])?(?:\.front)?[.:] ?")


class Question(Model):
    def answer(self) -> View:
        raise NotImplementedError


class AboutDraft(Question):
    draft: Draft


class Check(AboutDraft):
    """`faults` are what would stop the draft from being read as a file. While it has any, nothing else is checked."""

    def answer(self) -> View:
        try:
            sheet, deck = self.draft.game()
        except InputError as error:
            ids = self.draft.ids_by_place()
            return {"faults": [_fault(defect, ids) for defect in error.defects], "errors": [], "warnings": []}
        return check(sheet, deck=deck).to_dict() | {
            "faults": [],
            "suited": [card.id for card in deck.cards if card.suits(sheet)],
            "backgrounds": _backgrounds(sheet),
        }


def _backgrounds(sheet: Sheet) -> View:
    """Less the pictures' bytes, which the page has."""
    return {
        side: view | ({"picture": view["picture"] | {"href": None}} if view.get("picture") else {})
        for side, view in backgrounds_view(sheet).items()
    }


def _fault(defect: str, ids: dict[str, str]) -> View:
    found = _PLACE.fullmatch(defect)
    if not found or found[1] not in ids:
        return {"code": "fault", "icons": [], "message": defect}
    icon_id, cause = ids[found[1]], found[2]
    return {"code": "fault", "icons": [icon_id], "message": cause if icon_id in cause else f"{icon_id}: {cause}"}


class Generate(AboutDraft):
    """A new layout for the draft's paper and kinds; or why there is none, with options that would give one."""

    preset: str
    seed: int
    #: None keeps the draft's outline.
    size: str | list[float] | None
    counts: dict[str, int]
    sizes: dict[str, float]
    scale: float
    #: None leaves it to the preset.
    gap: float | None
    built_in: bool

    def answer(self) -> View:
        blank = self.draft.blank()
        deck = self.draft.chosen_deck(blank)
        options = self.model_dump(exclude={"draft", "notes"} | ({"gap"} if self.gap is None else set()))
        kinds = [kind for kind in blank.own_kinds if kind.art]
        try:
            sheet = generate(**options, outline=blank if self.size is None else None, kinds=kinds, deck=deck)
        except FitError as error:
            remedies = [{"words": remedy.words, "options": remedy.options} for remedy in error.remedies]
            return {"problem": error.problem if remedies else str(error), "remedies": remedies}
        return {"draft": draft_view(sheet)}


class MakeGame(AboutDraft):
    """What `create` makes of the draft's own kinds, before tuning."""

    preset: str
    seed: int
    #: None leaves it to the preset.
    size: str | None
    invent: bool

    def answer(self) -> View:
        blank = self.draft.blank()
        kinds = [kind for kind in blank.own_kinds if kind.art]
        deck = None if self.invent else self.draft.chosen_deck(blank)
        options = self.model_dump(include={"preset", "seed", "size"})
        with captured_warnings() as remarks:
            sheet = lay_out_game(kinds, deck=deck, name=blank.name or None, scenery=blank.scenery or None, **options)
        return {"draft": draft_view(sheet), "remarks": remarks}


class SortFiles(Question):
    paths: Annotated[list[str], Field(max_length=MAX_FILES)]

    def answer(self) -> View:
        return sort_files(self.paths)


class NameKind(Question):
    """A kind without art, checked as a file's would be."""

    name: str
    category: str
    value: int | None

    def answer(self) -> View:
        kind = parse_kind(self.name, self.category, None, "", value=self.value)
        return {"name": kind.name, "plural": kind_view(kind)["plural"]}


class Cards(Question):
    deck: dict[str, Any]

    def answer(self) -> View:
        return {"cards": [card_view(card) for card in read_deck(self.deck, Defects("")).cards]}


class OneCard(Question):
    """A card from the form, checked. One without an id gets one from its name that is not `taken`."""

    card: dict[str, Any]
    taken: list[str]

    def answer(self) -> View:
        wanted = card_id(str(self.card.get("name") or "")) or "card"
        ids = (wanted if n == 1 else f"{wanted}-{n}" for n in range(1, len(self.taken) + 2))
        card = {"id": next(found for found in ids if found not in self.taken)} | self.card
        try:
            deck = read_deck({"cards": [card]}, Defects(""))
        except InputError as error:
            raise InputError("\n".join(map(_in_form_terms, error.defects))) from None
        return {"card": deck_to_dict(deck)["cards"][0], "view": card_view(deck.cards[0])}


def _in_form_terms(defect: str) -> str:
    return _CARD_PLACE.sub(lambda found: f"Quest {int(found[1]) + 1}: " if found[1] else "", defect, count=1)


class InventDeck(AboutDraft):
    seed: int
    easy: bool

    def answer(self) -> View:
        sheet = self.draft.sheet()
        kinds = {icon.kind for icon in sheet.icons} or set(sheet.own_kinds)
        in_order = [kind for kind in kinds_of(sheet) if kind in kinds]
        return {"deck": deck_to_dict(invent_deck(in_order, seed=self.seed, easy=self.easy))}


class DeckFile(Cards):
    def answer(self) -> View:
        return {"text": deck_to_csv(read_deck(self.deck, Defects("")))}


class TearsFile(Question):
    tears: list[Any]

    def answer(self) -> View:
        return {"text": dump_json(tears_to_dict(read_tears(self.tears, Defects(""))))}


class TrialQuestion(AboutDraft):
    cards: Annotated[list[str], Field(max_length=100)]
    real_paper: bool

    @property
    def neck(self) -> float:
        return NECK if self.real_paper else 0


class TearQuestion(TrialQuestion):
    tears: list[Any]

    def answer(self) -> View:
        sheet, deck = self.draft.game()
        return result_view(
            score(sheet, self.tears, [deck[name] for name in self.cards if name in deck], neck=self.neck)
        )


class Par(TrialQuestion):
    def answer(self) -> View:
        sheet, deck = self.draft.game()
        plan = solve(sheet, [deck[name] for name in self.cards], neck=self.neck, seconds=PAR_SECONDS)
        return plan.to_dict() | {"clearance": CLEARANCE, "most_length": LENGTH, "tears": tears_to_list(plan.tears)}


class Print(AboutDraft):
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
    fill: bool
    save_ink: bool
    title: bool

    def answer(self) -> View:
        (sheet, deck), pdf = self.draft.game(), BytesIO()
        options = self.model_dump(exclude={"draft", "notes", "cards"})
        with captured_warnings() as told:
            steps = print_sheet(sheet, pdf, cards=deck if self.cards else None, **options)
        return {"pdf": b64encode(pdf.getvalue()).decode(), "steps": steps, "remarks": told}


#: By their routes' names.
QUESTIONS: dict[str, type[Question]] = {
    "check": Check,
    "generate": Generate,
    "make-game": MakeGame,
    "name-kind": NameKind,
    "cards": Cards,
    "card": OneCard,
    "invent": InventDeck,
    "deck-file": DeckFile,
    "tears-file": TearsFile,
    "tear": TearQuestion,
    "par": Par,
    "print": Print,
    "sort-files": SortFiles,
}
