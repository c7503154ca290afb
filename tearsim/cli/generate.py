import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import tearsim
from tearsim.cli import options
from tearsim.design.findings import lines
from tearsim.design.generate.generator import FitError, Remedy, advice
from tearsim.design.generate.presets import GAP, PAGES, PRESETS
from tearsim.errors import InputError, quote
from tearsim.files.text import output_format
from tearsim.formats.saving import SHEET_FORMATS
from tearsim.quest.icons import fold
from tearsim.terminal import plain, tell

_WARNINGS_SHOWN = 5
_NUMBER = r"\s*(\d+(?:[.,]\d*)?)\s*(?:mm)?\s*"


def _size(_context: click.Context, _flag: click.Parameter, text: str | None) -> str | list[float] | None:
    if text is None or fold(text) in PAGES:
        return text
    if not (found := re.fullmatch(f"{_NUMBER}[x×*]{_NUMBER}", fold(text))):
        raise click.BadParameter(f"expected {', '.join(PAGES)}, or millimetres such as 120x180; got {quote(text)}.")
    return [float(length.replace(",", ".")) for length in found.groups()]


def _by_kind(flag: str, name: str, value: click.ParamType[Any], metavar: str, text: str) -> Callable[[Any], Any]:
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


@click.command("generate")
@options.out("The sheet file to write: .json or .svg.")
@options.seed()
@click.option("--preset", type=click.Choice(list(PRESETS), case_sensitive=False), default="meadow", help="The style.")
@click.option("--size", metavar="PAGE|WxH", callback=_size, help=f"{', '.join(PAGES)}, or millimetres. By default, a5.")
@click.option("--outline", metavar="FILE", help="The paper's shape: a sheet's, or an SVG drawing scaled to --size.")
@_by_kind("--count", "counts", click.IntRange(min=0), "KIND=N", "How many icons of a kind or category.")
@_by_kind("--icon-size", "sizes", options.Amount(min=0), "KIND=MM", "The longer side of a kind or category.")
@click.option("--scale", type=options.Amount(min=0), metavar="FACTOR", default=1, help="Multiplies every icon's size.")
@options.millimetres("--gap", GAP, "The least distance between two icons of a face.")
@click.option("--name", help="The sheet's title. By default, one with the seed in it.")
@click.option("--built-in/--no-built-in", default=True, help="Whether built-in kinds may join those of --kind.")
@options.deck
@options.kinds
def command(out_file: Path, preset: str, deck_file: Path | None, **request: Any) -> None:
    """Lay out a new sheet, on which the deck's quests can be torn."""
    output_format(out_file, SHEET_FORMATS)
    deck = tearsim.load_deck(deck_file)
    try:
        sheet = tearsim.generate(preset, deck=deck, **request)
    except FitError as error:
        raise InputError(advice(error.problem, map(_as_flags, error.remedies))) from None
    findings = tearsim.check(sheet, deck=deck)
    tearsim.save_sheet(sheet, out_file)
    click.echo(plain(f"Wrote {out_file}: {len(sheet.front):,} front and {len(sheet.back):,} back icons."))
    for line in lines(findings, most=_WARNINGS_SHOWN) if findings.warnings else ():
        tell(line)
    if deck_file and deck.suited("boss", sheet):  # `check` takes any other boss to be meant for another sheet
        bosses = [card for card in deck.cards if card.type == "boss"]
        options.note_unsupplied(bosses, sheet, " To play it here, add its icons with --count.")


def _as_flags(remedy: Remedy) -> str:
    flags: list[str] = []
    for option, value in remedy.changes.items():
        if flag := {"counts": "--count", "sizes": "--icon-size"}.get(option):
            flags += (f"{flag} {shlex.quote(f'{name}={amount}')}" for name, amount in value.items())
        else:
            flags.append("--size {}x{}".format(*value) if option == "size" else f"--{option} {value:g}")
    return f"{remedy.words}: {' '.join(flags)}"
