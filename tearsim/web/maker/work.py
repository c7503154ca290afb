"""What the make-a-game page asks for. Each function runs in a worker, in the visitor's language."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import Annotated, Any

from pydantic import Field

from tearsim.design.create import print_game, tune_new_game, untuned_game
from tearsim.draw.print.drawing_page import drawing_page
from tearsim.errors import InputError, LimitError, blame
from tearsim.files.json_text import dump_json
from tearsim.files.models import Model
from tearsim.formats.drawing_page.drawings import plain_names
from tearsim.formats.drawing_page.reading import NoPageError, read_pages
from tearsim.formats.folder import MAX_PICTURES
from tearsim.formats.loading import deck_for, parse_sheet
from tearsim.formats.materials import Cut, Materials
from tearsim.formats.own_kinds import CutKind, cut_kind, cut_kinds, original_preview
from tearsim.formats.pictures.coding import is_picture, preview, uri_bytes
from tearsim.formats.pictures.cutout import BlankPictureError, Cutout
from tearsim.formats.sheet_json import sheet_to_dict
from tearsim.formats.wording import Wording
from tearsim.language import _, current_language
from tearsim.quest.cards import WILDS
from tearsim.quest.icons import FRONT_CATEGORIES, Category, fold
from tearsim.quest.names import Names
from tearsim.table.views import View, card_view, kind_view, sheet_view
from tearsim.web.app import captured_warnings, parse_model
from tearsim.web.jobs import Progress


class _Picture(Model):
    #: A data URI.
    picture: str
    cutout: dict[str, Any]

    def cut(self, name: str = "art", category: Category = "monster", value: int | None = None) -> CutKind:
        return cut_kind(name, category, uri_bytes(self.picture), "", value=value, cutout=Cutout.from_json(self.cutout))


class _NamedPicture(_Picture):
    category: Category
    value: int
    name: str
    plural: str


class _NewGame(Model):
    title: str
    author: str
    preset: str
    words: dict[str, list[str]]
    drawings: Annotated[list[_NamedPicture], Field(min_length=1, max_length=MAX_PICTURES)]


def blank_page(paper: str | None) -> bytes:
    drawing_page(pdf := BytesIO(), page=paper)
    return pdf.getvalue()


def read_photograph(data: bytes) -> View:
    """The `drawings` on a drawing page. `plain` says that it is no such page, but could be an icon itself."""
    try:
        with captured_warnings() as notes:
            drawings = read_pages(data, "")
    except NoPageError as error:
        return {"drawings": [], "notes": [str(error)], "plain": is_picture(data)}
    found = []
    for one in drawings:
        picture = preview(one.image)
        try:
            cut = cut_kind("art", "monster", picture.data, "", cutout=one.cutout)
        except BlankPictureError as error:
            notes.append(str(error))
        else:
            found.append({"category": one.category, "value": one.value or 1, "picture": picture.uri} | _cut_view(cut))
    if not drawings:
        notes.append(_("All the boxes on this page are empty."))
    return {"drawings": found, "notes": notes, "plain": False}


def read_picture(data: bytes) -> View:
    """Each drawing in an ordinary picture."""
    picture = original_preview(data, "")
    about = {"category": "monster", "value": 1, "picture": picture.uri}
    found = [about | _cut_view(cut) for cut in cut_kinds("art", "monster", picture.data, "")]
    return {"drawings": found, "notes": [], "plain": False}


def cut_again(request: bytes) -> View:
    return _cut_view(parse_model(_Picture, request).cut())


def _cut_view(cut: CutKind) -> View:
    return {"cutout": cut.cutout.to_json(), "look": kind_view(cut.kind), "kept": cut.kept, "notes": cut.notes}


def make_game(request: bytes, progress: Progress) -> View:
    order = parse_model(_NewGame, request)
    wording = Wording.checked(current_language(), order.author, order.words)
    materials = Materials(wording=wording, cuts=list(_cuts(order.drawings, wording)))
    # The page has said which icons are built in, and the other notes are for a command line.
    with captured_warnings():
        try:
            sheet = untuned_game(materials, preset=order.preset, name=order.title.strip() or None)
        except LimitError:
            raise LimitError(_("There are too many drawings for one sheet. Remove some.")) from None
        options = {"workers": progress.workers, "progress": progress.report, "cancel": progress.should_stop}
        tuning = tune_new_game(sheet, keep_points=False, effort=None, **options)
    sheet = tuning.sheet if tuning else sheet
    return {
        "file": dump_json(sheet_to_dict(sheet)),
        "sheet": sheet_view(sheet),
        "cards": [card_view(card, sheet.names) for card in deck_for(sheet).cards],
        "finished": tuning is not None and not tuning.stopped,
    }


def _cuts(drawings: list[_NamedPicture], wording: Wording) -> Iterator[Cut]:
    """A drawing without a name gets a plain one."""
    typed = [fold(one.name) for one in drawings]
    unnamed = [one.category for one, name in zip(drawings, typed, strict=True) if not name]
    plain = iter(plain_names(unnamed, typed, Names(wording.language, wording.category_words)))
    for one, name in zip(drawings, typed, strict=True):
        if name and typed.count(name) > 1:
            raise InputError(_("Two drawings have the same name: {name}", name=one.name))
        if name in WILDS:
            raise InputError(_("The cards use this name already. Choose another: {name}", name=one.name))
        chosen = name or next(plain)
        with blame(chosen):
            cut = one.cut(chosen, one.category, None if one.category in FRONT_CATEGORIES else one.value)
        yield Cut(replace(cut, kind=replace(cut.kind, plural=fold(one.plural) if name else "")), "", bytes)


def game_pdf(file: bytes, paper: str | None) -> bytes:
    with captured_warnings():
        print_game(parse_sheet(file.decode(errors="replace"), "game.json"), pdf := BytesIO(), paper)
    return pdf.getvalue()
