import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import tearsim
from tearsim.cli import options
from tearsim.design.findings import lines
from tearsim.design.generate.blank import blank_sheet
from tearsim.design.generate.presets import GAP, PAGES, PRESETS
from tearsim.design.generate.remedies import FitError, Remedy, advice
from tearsim.draw.print.printer import paper_named
from tearsim.errors import InputError, quote
from tearsim.files.text import output_format
from tearsim.formats.loading import deck_for
from tearsim.formats.saving import SHEET_FORMATS
from tearsim.quest.cards import Deck
from tearsim.quest.grammar import counted
from tearsim.quest.icons import fold
from tearsim.quest.sheet import SCENERIES, Sheet
from tearsim.terminal import plain, shell_line, tell

_WARNINGS_SHOWN = 5
_NUMBER = r"\s*(\d+(?:[.,]\d*)?)\s*(?:mm)?\s*"


def _size(_context: click.Context, _flag: click.Parameter, text: str | None) -> str | list[float] | None:
    if text is None or fold(text) in PAGES:
        return text
    if not (found := re.fullmatch(f"{_NUMBER}[x×*]{_NUMBER}", fold(text))):
        raise click.BadParameter(f"expected {', '.join(PAGES)}, or millimetres such as 120x180; got {quote(text)}.")
    return [float(length.replace(",", ".")) for length in found.groups()]


def _by_kind(flag: str, name: str, value: "click.ParamType[Any]", metavar: str, text: str) -> Callable[[Any], Any]:
    def read(context: click.Context, param: click.Parameter, flags: tuple[str, ...]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for pair in flags:
            kind, equals, amount = pair.rpartition("=")
            if not equals:
                raise click.BadParameter(f"expected {metavar}, such as sword=12; got {quote(pair)}.")
            values[fold(kind)] = value.convert(amount, param, context)
        return values

    text += " Repeat it for more; the last for a name holds."
    return click.option(flag, name, metavar=metavar, multiple=True, callback=read, help=text)


preset_option = click.option(
    "--preset",
    type=click.Choice(list(PRESETS), case_sensitive=False),
    default="meadow",
    help="The style. kids has a few large icons, wide gaps and easy cards.",
)
size_option = click.option(
    "--size",
    metavar="PAGE|WxH",
    callback=_size,
    help=f"{', '.join(PAGES)}, or millimetres. By default a5; for kids, page.",
)
scenery_option = click.option(
    "--scenery",
    type=click.Choice(SCENERIES, case_sensitive=False),
    help="The background. By default, one that suits the icons.",
)


@click.command("generate")
@options.out("The sheet file to write: .json or .svg.")
@options.seed()
@preset_option
@size_option
@click.option("--outline", metavar="FILE", help="The paper's shape: a sheet's, or an SVG drawing scaled to --size.")
@_by_kind("--count", "counts", click.IntRange(min=0), "KIND=N", "How many icons of a kind or category.")
@_by_kind("--icon-size", "sizes", options.Amount(min=0), "KIND=MM", "The longer side of a kind or category.")
@click.option("--scale", type=options.Amount(min=0), metavar="FACTOR", default=1, help="Multiplies every icon's size.")
@options.millimetres(
    "--gap",
    None,
    f"The least distance between two icons of a face. By default {GAP:g}; for kids, {PRESETS['kids'].gap:g}.",
)
@click.option("--name", help="The sheet's title. By default, one with the seed in it.")
@click.option("--built-in/--no-built-in", default=True, help="Whether built-in kinds may join those of --kind.")
@scenery_option
@options.decks
@options.kinds
def command(out_file: Path, preset: str, gap: float | None, decks: options.Decks, **request: Any) -> None:
    """Lay out a new sheet, on which the deck's quests can be torn. A deck that you give is saved in the sheet."""
    output_format(out_file, SHEET_FORMATS)
    if gap is not None:
        request["gap"] = gap
    try:
        sheet = generated(preset, decks, **request)
    except FitError as error:
        raise InputError(advice(error.problem, map(_as_flags, error.remedies))) from None
    tearsim.save_sheet(sheet, out_file)
    report(sheet, out_file)
    if sheet.deck and sheet.deck.suited("boss", sheet):  # `check` takes any other boss to be meant for another sheet
        options.note_unsupplied([card for card in sheet.deck.cards if card.type == "boss"], sheet)


def generated(preset: str, decks: options.Decks, **request: Any) -> Sheet:
    """The sheet that the command writes. Added cards join those that the preset's own sheet can play."""
    usual = tearsim.generate(preset, **request) if decks.added_files and not decks.deck_file else None
    # A table's plurals resolve against a sheet's kinds.
    kinds_only = replace(
        blank_sheet(None), own_kinds=request.get("kinds", ()), deck=_playable(usual) if usual else None
    )
    return tearsim.generate(preset, deck=decks.deck(kinds_only) if decks.given else None, **request)


def _playable(sheet: Sheet) -> Deck:
    deck = deck_for(sheet)
    return replace(deck, cards=tuple(card for card in deck.cards if card.suits(sheet)))


def report(sheet: Sheet, path: Path) -> None:
    """Say what was written, and what `check` and `print` would say of it."""
    cards = f", and {counted(len(sheet.deck), 'card')}" if sheet.deck else ""
    click.echo(plain(f"Wrote {path}: {len(sheet.front):,} front and {len(sheet.back):,} back icons{cards}."))
    findings = tearsim.check(sheet)
    for line in lines(findings, most=_WARNINGS_SHOWN) if findings.warnings else ():
        tell(line)
    if paper := paper_named(sheet.size):
        tell(f"Note: the sheet fills the paper, so print it with --page {paper}. --size page leaves room for a ruler.")


def _as_flags(remedy: Remedy) -> str:
    flags: list[str] = []
    for option, value in remedy.changes.items():
        if flag := {"counts": "--count", "sizes": "--icon-size"}.get(option):
            flags += (word for name, amount in value.items() for word in (flag, f"{name}={amount}"))
        else:
            flags += f"--{option}", "{}x{}".format(*value) if option == "size" else f"{value:g}"
    return f"{remedy.words}: {shell_line(*flags)}"
