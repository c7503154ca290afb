"""Arguments and flags that mean the same in every command."""

import functools
import math
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import click

from tearsim.draw.saving import picture_format
from tearsim.errors import blame
from tearsim.files.text import output_format
from tearsim.formats.loading import deck_for, load_sheet, load_tears
from tearsim.formats.own_kinds import KIND_FLAG, as_kinds, kind_from_flag
from tearsim.paper.limits import COORDINATE
from tearsim.paper.tear import Tear
from tearsim.paper.tearing import SNAP
from tearsim.quest.cards import Card, Deck
from tearsim.quest.icons import Kind
from tearsim.quest.scoring import Result, score
from tearsim.quest.sheet import TOLERANCE, Sheet
from tearsim.terminal import tell

F = TypeVar("F", bound=Callable[..., Any])


class _NamedPath(click.Path):
    """Refuses an empty name, as an unset shell variable gives, which would otherwise mean the current folder."""

    def convert(self, value: str | os.PathLike[str], param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":
            self.fail("the name is empty.", param, ctx)
        return super().convert(value, param, ctx)


FILE = _NamedPath(dir_okay=False, path_type=Path, readable=False)
FOLDER = _NamedPath(file_okay=False, path_type=Path)


class Amount(click.FloatRange):
    """A range that also refuses NaN and infinity, which click lets through."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


def picture_file(_context: click.Context, _flag: click.Parameter, path: Path | None) -> Path | None:
    """Refuses a picture's name or folder before the command starts on its work."""
    if path is not None:
        picture_format(path)
    return path


def _csv_file(_context: click.Context, _flag: click.Parameter, path: Path | None) -> Path | None:
    if path is not None:
        output_format(path, ("csv",))
    return path


csv_file = click.option("--csv", "csv_file", type=FILE, callback=_csv_file, help="Also write flat rows as CSV.")
back_offset = click.option(
    "--back-offset",
    type=(Amount(-20, 20), Amount(-20, 20)),
    default=(0, 0),
    metavar="RIGHT DOWN",
    help="Score as if the back were printed this many mm off, as seen on the back.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON document instead of text.")
plot = click.option(
    "--plot", "plot_file", type=FILE, callback=picture_file, help="Also draw a picture: .png, .svg or .pdf."
)
port = click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="The port to use; 0 is any free one.")
no_browser = click.option("--no-browser", is_flag=True, help="Print the address without opening a browser.")


def cards(*, required: bool = True) -> Callable[[F], F]:
    text = "A card in play, by its id. Repeat it for more; `tearsim list` shows them."
    return click.option("--card", "card_ids", metavar="ID", multiple=True, required=required, help=text)


def out(text: str, *, required: bool = True) -> Callable[[F], F]:
    return click.option("--out", "out_file", type=FILE, required=required, help=text)


def seed(default: int | None = 0) -> Callable[[F], F]:
    text = "The same seed gives the same result." + (" By default, a new one." if default is None else "")
    return click.option("--seed", type=click.IntRange(min=0), metavar="N", default=default, help=text)


def millimetres(flag: str, default: float | None, text: str) -> Callable[[F], F]:
    return click.option(flag, type=Amount(0, COORDINATE), metavar="MM", default=default, help=text)


snap = millimetres("--snap", SNAP, "How far a tear may stop short and still connect.")
tolerance = millimetres("--tolerance", TOLERANCE, "How deep a tear may nick an icon without spoiling it.")


def neck(default: float = 0) -> Callable[[F], F]:
    return millimetres("--neck", default, "The narrowest paper that holds a piece together.")


@dataclass(frozen=True)
class Decks:
    """The files that `--deck` and `--add-deck` name. They are read once the sheet is known."""

    deck_file: Path | None = None
    added_files: tuple[Path, ...] = ()

    @property
    def given(self) -> bool:
        return bool(self.deck_file or self.added_files)

    def deck(self, sheet: Sheet | None) -> Deck:
        return deck_for(sheet, self.deck_file, self.added_files)

    def cards(self, sheet: Sheet, card_ids: Iterable[str]) -> list[Card]:
        deck = self.deck(sheet)
        with blame("--card" if self.deck_file is None else f"--card, in {self.deck_file}"):
            return [deck[card_id] for card_id in card_ids]


def decks(command: Callable[..., None]) -> Callable[..., None]:
    """For a command that uses cards: adds `--deck` and `--add-deck`, and passes them on as `decks`."""

    @functools.wraps(command)
    def run(*, deck_file: Path | None, added_files: tuple[Path, ...], **others: Any) -> None:
        command(decks=Decks(deck_file, added_files), **others)

    replacing = "A deck (JSON, CSV, XLSX or ODS) to use in place of the sheet's own or the built-in one."
    adding = "A deck whose cards are added, replacing those of the same id. Repeat it for more."
    added = click.option("--add-deck", "added_files", type=FILE, multiple=True, help=adding)
    return click.option("--deck", "deck_file", type=FILE, help=replacing)(added(run))


def note_goals(cards: Iterable[Card]) -> None:
    for card in cards:
        if card.goal:
            tell(f"{card.name} is a goal, which compares players in a game. It adds nothing here.")


def note_unsupplied(cards: Iterable[Card], sheet: Sheet, remedy: str = "") -> None:
    for card in cards:
        if card.quests and not card.suits(sheet):
            needs = card.quests[0].recipe(sheet.names)
            tell(f"{card.name} can't score on this sheet, which can't supply {needs}.{remedy}")


def _load_kinds(_context: click.Context, _flag: click.Parameter, flags: tuple[str, ...]) -> tuple[Kind, ...]:
    loaded = []
    for flag in flags:
        with blame(f"--kind {flag}"):
            loaded.append(kind_from_flag(flag))
    with blame("--kind"):
        return as_kinds(loaded)


kinds = click.option(
    "--kind",
    "kinds",
    metavar=KIND_FLAG,
    multiple=True,
    callback=_load_kinds,
    help="A kind of your own, with art from a PNG, JPEG, WebP or SVG file: laser=weapon:laser.png, or "
    "gem=treasure:2:gem.svg. NAME+tile keeps a tile behind the figure. "
    "Without a file, it gives a category to a name in an SVG sheet. Repeat it for more.",
)


@dataclass(frozen=True)
class Opener:
    """Opens a command's SHEET and TEARS as `--kind` and `--width` say."""

    kinds: tuple[Kind, ...]
    width: float | None

    def sheet(self, name: str | Path) -> Sheet:
        return load_sheet(name, kinds=self.kinds, width=self.width)

    def tears(self, path: str | Path) -> tuple[Tear, ...]:
        return load_tears(path, width=self.width)

    def round(
        self, sheet: str, tears: Path, decks: Decks, card_ids: Iterable[str], *, tolerance: float, **settings: Any
    ) -> Result:
        """Both files opened and scored. An error names the file that caused it."""
        page, lines = self.sheet(sheet), self.tears(tears)
        cards = decks.cards(page, card_ids)
        with blame(f"{sheet}, with --tolerance"):
            page.cores(tolerance)
        note_goals(cards)
        with blame(str(tears)):
            return score(page, lines, cards, tolerance=tolerance, **settings)


def opener(command: Callable[..., None]) -> Callable[..., None]:
    """For a command that takes a SHEET: adds `--kind` and `--width`, and passes them on as `opener`."""

    @functools.wraps(command)
    def run(*, kinds: tuple[Kind, ...], width: float | None, **others: Any) -> None:
        command(opener=Opener(kinds, width), **others)

    text = "The true width of an SVG file's page. By default, the size that the file states."
    return kinds(click.option("--width", type=Amount(min=0, min_open=True), metavar="MM", help=text)(run))
