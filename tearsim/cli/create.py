import shlex
from pathlib import Path
from typing import Any

import click

import tearsim
from tearsim.cli import options
from tearsim.cli.generate import preset_option, report, scenery_option, size_option
from tearsim.cli.print import page_option
from tearsim.design.create import create_and_rate
from tearsim.draw.print.printer import MARGIN, Printer, paper_named
from tearsim.files.text import output_format
from tearsim.formats.saving import SHEET_FORMATS
from tearsim.terminal import plain, progress_bar, tell


@click.command("create")
@click.argument("folder", type=options.FOLDER)
@options.out("The game's file to write: .json or .svg.")
@click.option(
    "--pdf", "pdf_file", type=options.FILE, help="Also print the whole game: sheet, cards, rules and score sheet."
)
@page_option
@options.seed()
@preset_option
@size_option
@click.option("--name", help="The game's title. By default, the folder's name.")
@scenery_option
@click.option(
    "--effort",
    type=options.Amount(0, 1000),
    metavar="E",
    help="As for tune; 0 skips tuning. By default, about a minute or two.",
)
def command(folder: Path, out_file: Path, pdf_file: Path | None, page: str, **request: Any) -> None:
    """Make a game from a folder of pictures: its cards, a tuned sheet, and a PDF.

    FOLDER has the subfolders weapons, monsters, bosses, treasure and curses, with a PNG, JPEG, WebP or SVG file for
    each kind of icon. It may also hold cards.csv or another deck, and front.* and back.* as backgrounds.
    """
    output_format(out_file, SHEET_FORMATS)
    if pdf_file:
        output_format(pdf_file, ("pdf",))
    with progress_bar("Tuning") as progress:
        sheet, tuning = create_and_rate(folder, progress=progress, **request)
    tearsim.save_sheet(sheet, out_file)
    report(sheet, out_file)
    if tuning and tuning.after is not None:
        before, after = f"{tuning.before:.0f}", f"{tuning.after:.0f}"
        click.echo(f"It rates {after} of 100 for balance{'' if before == after else f'; before tuning, {before}'}.")
    file = shlex.quote(str(out_file))
    if pdf_file:
        _print(sheet, pdf_file, page)
    else:
        tell(f"To print it: tearsim print {file} --cards --rules --score-sheet --out game.pdf")
    tell(f"To change it or try it out: tearsim design {file}")


def _print(sheet: tearsim.Sheet, path: Path, page: str) -> None:
    printer = Printer.checked(paper_named(sheet.size) or page, "long", (0, 0), MARGIN)
    fill = printer.fit(sheet.size, fill=True)[1:] != (1, 1)
    whole: dict[str, Any] = {"cards": sheet.deck, "rules": True, "score_sheet": True}
    steps = tearsim.print_sheet(sheet, path, page=printer.page, fill=fill, **whole)
    for line in (f"Wrote {path}.", *steps):
        click.echo(plain(line))
