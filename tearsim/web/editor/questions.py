"""What the page asks about a draft. Each question is a request's body, and works out its own answer."""

from base64 import b64encode
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, ClassVar

from pydantic import Field

from tearsim.design.check import check
from tearsim.design.create import lay_out_game
from tearsim.design.generate.generator import generate
from tearsim.design.generate.remedies import FitError
from tearsim.design.invent import invent_deck
from tearsim.draw.print.document import print_sheet
from tearsim.draw.print.drawing_page import drawing_page
from tearsim.errors import Defect, InputError
from tearsim.files.json_text import dump_json
from tearsim.files.models import Defects, Model
from tearsim.files.text import file_format
from tearsim.formats.deck_json import deck_to_dict, read_deck
from tearsim.formats.deck_table import deck_to_csv
from tearsim.formats.drawing_page.drawings import plain_names
from tearsim.formats.kinds_json import kind_to_dict
from tearsim.formats.own_kinds import parse_kind
from tearsim.formats.pictures.fitting import fitted_kinds
from tearsim.formats.saving import SHEET_FORMATS
from tearsim.formats.sheet_json import read_sheet
from tearsim.formats.tears import read_tears, tears_to_dict, tears_to_list
from tearsim.formats.wording import Wording
from tearsim.language import ENGLISH, using_language
from tearsim.quest.cards import card_id
from tearsim.quest.conditions import CONDITIONS
from tearsim.quest.icons import Category
from tearsim.quest.scoring import score
from tearsim.quest.sheet import Sheet
from tearsim.solver.limits import CLEARANCE, LENGTH
from tearsim.solver.solve import solve
from tearsim.table.views import View, backgrounds_view, card_view, kind_view, result_view
from tearsim.terminal import shell_line
from tearsim.web.app import captured_warnings
from tearsim.web.editor.draft import Draft, SheetWords, draft_view, kinds_of
from tearsim.web.editor.uploads import MAX_FILES, sorted_files

PAR_SECONDS = 4


class Question(Model):
    #: Whether it takes seconds, and so must not hold up the checks that follow each edit.
    IS_SLOW: ClassVar[bool] = False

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
            return {"faults": list(map(self._fault, error.defects)), "errors": [], "warnings": []}
        return check(sheet, deck=deck).to_dict() | {
            "faults": [],
            "suited": [card.id for card in deck.cards if card.suits(sheet)],
            "backgrounds": _backgrounds(sheet),
        }

    def _fault(self, defect: Defect) -> View:
        if not (icon := self.draft.icon_at(defect.path)):
            return {"code": "fault", "icons": [], "message": defect}
        return {"code": "fault", "icons": [icon.id], "message": f"{icon.id}: {defect.cause}"}


def _backgrounds(sheet: Sheet) -> View:
    """Less the pictures' bytes, which the page has."""
    return {
        side: view | ({"picture": view["picture"] | {"href": None}} if view.get("picture") else {})
        for side, view in backgrounds_view(sheet).items()
    }


class Generate(AboutDraft):
    """A new layout for the draft's paper and kinds; or why there is none, with options that would give one."""

    IS_SLOW = True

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
            with using_language(blank.language):  # the kids preset invents cards
                sheet = generate(**options, outline=blank if self.size is None else None, kinds=kinds, deck=deck)
        except FitError as error:
            remedies = [{"words": remedy.words, "options": remedy.options} for remedy in error.remedies]
            return {"problem": error.problem if remedies else str(error), "remedies": remedies}
        return {"draft": draft_view(sheet)}


class MakeGame(AboutDraft):
    """What `create` makes of the draft's own kinds, before tuning."""

    IS_SLOW = True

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
        options["wording"] = Wording(blank.language)
        with captured_warnings() as remarks:
            sheet = lay_out_game(kinds, deck=deck, name=blank.name or None, scenery=blank.scenery or None, **options)
        return {"draft": draft_view(sheet), "remarks": remarks}


class SortFiles(Question):
    #: Paths, each with the time when it was last changed.
    files: Annotated[list[Annotated[tuple[str, float], Field(strict=False)]], Field(max_length=MAX_FILES)]

    def answer(self) -> View:
        return sorted_files(self.files)


class _TypedName(Model):
    name: str
    category: Category


class KindNames(Question):
    """Names as a file would have them. A blank one becomes its category's, in the sheet's language."""

    typed: list[_TypedName]
    taken: list[str]
    wording: SheetWords

    def answer(self) -> View:
        names = [row.name and parse_kind(row.name, "weapon", None, "").name for row in self.typed]
        sheet, blank = self.wording.sheet(), [row.category for row in self.typed if not row.name]
        with using_language(sheet.language or ENGLISH):
            plain = plain_names(blank, [*names, *self.taken], sheet.names)
            return {"names": [name or next(plain) for name in names]}


class FitKinds(Question):
    """Checks a draft's kinds, and gives those whose pictures must be smaller for all to fit in one file."""

    IS_SLOW = True

    #: Less its kinds.
    paper: dict[str, Any]
    kinds: dict[str, Any]

    def answer(self) -> View:
        # One by one, as together they may be past a sheet's limit.
        kinds = [SheetWords(kinds={name: entry}).sheet().own_kinds[0] for name, entry in self.kinds.items()]
        rest = read_sheet(self.paper | {"front": []}, Defects(""))
        fitted = fitted_kinds(kinds, beside=(rest.front_picture, rest.back_picture, rest.front_scan, rest.back_scan))
        scaled = [kind for kind, given in zip(fitted, kinds, strict=True) if kind != given]
        return {"kinds": [{"name": kind.name, "kind": kind_to_dict(kind), "look": kind_view(kind)} for kind in scaled]}


class AboutDeck(Question):
    deck: dict[str, Any]


class CardViews(AboutDeck):
    wording: SheetWords

    def answer(self) -> View:
        names = self.wording.sheet().names
        return {"cards": [card_view(card, names) for card in read_deck(self.deck, Defects("")).cards]}


class OneCard(Question):
    """A card from the form, checked. One without an id gets one from its name that is not `taken`."""

    card: dict[str, Any]
    taken: list[str]
    wording: SheetWords

    def answer(self) -> View:
        wanted = card_id(str(self.card.get("name") or "")) or "card"
        ids = (wanted if n == 1 else f"{wanted}-{n}" for n in range(1, len(self.taken) + 2))
        card = {"id": next(found for found in ids if found not in self.taken)} | self.card
        try:
            deck = read_deck({"cards": [card]}, Defects(""))
        except InputError as error:
            raise InputError("\n".join(map(_in_form_terms, error.defects))) from None
        return {"card": deck_to_dict(deck)["cards"][0], "view": card_view(deck.cards[0], self.wording.sheet().names)}


def _in_form_terms(defect: Defect) -> str:
    """The form numbers its quests from 1, and has labels where a file has keys."""
    path = defect.path[2:]  # within the card
    places = [f"Quest {path[1] + 1}"] if len(path) > 1 and isinstance(path[1], int) else []
    places += [rule.label for key, rule in CONDITIONS.items() if key in path[2:3]]
    return ": ".join([*places, defect.cause])


class InventDeck(AboutDraft):
    seed: int
    easy: bool

    def answer(self) -> View:
        sheet = self.draft.sheet()
        kinds = {icon.kind for icon in sheet.icons} or set(sheet.own_kinds)
        in_order = [kind for kind in kinds_of(sheet) if kind in kinds]
        with using_language(sheet.language):
            return {"deck": deck_to_dict(invent_deck(in_order, seed=self.seed, easy=self.easy))}


class DeckFile(AboutDeck):
    def answer(self) -> View:
        return {"text": deck_to_csv(read_deck(self.deck, Defects("")))}


class SheetFile(AboutDraft):
    """For a download, in the format that the name ends in."""

    IS_SLOW = True

    name: str

    def answer(self) -> View:
        with TemporaryDirectory() as folder:
            path = Path(folder, f"sheet.{file_format(self.name, SHEET_FORMATS)}")
            try:
                self.draft.write(self.draft.sheet(), path)
            except InputError as error:
                raise InputError(*error.defects, source=self.name) from None
            return {"text": path.read_text("utf-8")}


class TearsFile(Question):
    """With the command that scores them as the Test tab does, since a tears file holds no cards and no neck."""

    tears: list[Any]
    name: str
    sheet: str
    cards: list[str]
    neck: float

    def answer(self) -> View:
        flags = [word for card in self.cards for word in ("--card", card)] + ["--neck", f"{self.neck:g}"] * bool(
            self.neck
        )
        command = shell_line("tearsim", "score", self.sheet, self.name, *flags)
        content = tears_to_dict(read_tears(self.tears, Defects(""))) | {"notes": command}
        return {"text": dump_json(content), "command": command}


class TrialQuestion(AboutDraft):
    cards: Annotated[list[str], Field(max_length=100)]
    neck: float


class TearQuestion(TrialQuestion):
    tears: list[Any]

    def answer(self) -> View:
        sheet, deck = self.draft.game()
        return result_view(
            score(sheet, self.tears, [deck[name] for name in self.cards if name in deck], neck=self.neck)
        )


class Par(TrialQuestion):
    """Its pieces have a body even where necks don't break, as in `tearsim solve`."""

    IS_SLOW = True

    def answer(self) -> View:
        sheet, deck = self.draft.game()
        plan = solve(sheet, [deck[name] for name in self.cards], seconds=PAR_SECONDS)
        return plan.to_dict() | {"clearance": CLEARANCE, "most_length": LENGTH, "tears": tears_to_list(plan.tears)}


class Print(AboutDraft):
    IS_SLOW = True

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
    language: str
    bleed: float | None
    large_cards: bool

    def answer(self) -> View:
        (sheet, deck), pdf = self.draft.game(), BytesIO()
        options = self.model_dump(exclude={"draft", "notes", "cards"})
        with captured_warnings() as told:
            steps = print_sheet(sheet, pdf, cards=deck if self.cards or self.large_cards else None, **options)
        return {"pdf": b64encode(pdf.getvalue()).decode(), "steps": steps, "remarks": told}


class DrawingPage(Question):
    IS_SLOW = True

    page: str
    language: str

    def answer(self) -> View:
        drawing_page(pdf := BytesIO(), page=self.page, language=self.language)
        return {"pdf": b64encode(pdf.getvalue()).decode()}


#: By their routes' names.
QUESTIONS: dict[str, type[Question]] = {
    "check": Check,
    "generate": Generate,
    "make-game": MakeGame,
    "kind-names": KindNames,
    "fit-kinds": FitKinds,
    "cards": CardViews,
    "card": OneCard,
    "invent": InventDeck,
    "deck-file": DeckFile,
    "sheet-file": SheetFile,
    "tears-file": TearsFile,
    "tear": TearQuestion,
    "par": Par,
    "print": Print,
    "drawing-page": DrawingPage,
    "sort-files": SortFiles,
}
