from pathlib import Path
from typing import Any

import click

import tearsim
from tearsim.cli import options
from tearsim.cli.drawing_page import word_option
from tearsim.cli.generate import report, scenery_option, size_option
from tearsim.cli.print import language_option, page_option
from tearsim.design.create import print_game, read_materials, tune_new_game, untuned_game
from tearsim.design.generate.presets import PRESETS
from tearsim.files.text import PathLike, output_format
from tearsim.formats.materials import Materials
from tearsim.formats.saving import SHEET_FORMATS
from tearsim.formats.wording import Wording, Words
from tearsim.quest.grammar import counted, listed
from tearsim.quest.icons import CATEGORIES
from tearsim.terminal import INTERRUPTED, plain, progress_bar, shell_line, tell


@click.command("create")
@click.argument("folder", metavar="PICTURE...|FOLDER", nargs=-1, required=True)
@options.out("The game's file to write: .json or .svg.")
@click.option(
    "--pdf", "pdf_file", type=options.FILE, help="Also print the whole game: sheet, cards, rules and score sheet."
)
@click.option("--plot", type=options.FILE, help="First draw each picture beside its cut-out: .png, .svg or .pdf.")
@page_option
@options.seed()
@click.option(
    "--preset",
    type=click.Choice(list(PRESETS), case_sensitive=False),
    help="The style. kids has a few large icons and easy cards. By default kids for drawing pages, or else meadow.",
)
@size_option
@click.option("--outline", metavar="FILE", help="The paper's shape: a sheet's, or an SVG drawing scaled to --size.")
@click.option("--name", help="The game's title. By default, the folder's name.")
@click.option("--author", help="Who made the game, for its cover and rules.")
@language_option
@word_option
@scenery_option
@click.option(
    "--effort",
    type=options.Amount(0, 1000),
    metavar="E",
    help="As for tune; 0 skips tuning. By default, a minute or so.",
)
def command(
    folder: tuple[PathLike, ...],
    out_file: Path,
    pdf_file: Path | None,
    plot: Path | None,
    page: str,
    language: str | None,
    author: str | None,
    words: Words,
    effort: float | None,
    **layout: Any,
) -> None:
    """Make a game from pictures: its cards, a tuned sheet, and a PDF.

    PICTURE is a photograph or a PDF scan of a page from drawing-page.

    FOLDER, or a zip of one, has the subfolders weapons, monsters, bosses, treasure and curses, with a picture for each
    kind of icon. It may also hold cards.csv or another deck, front.* and back.* as backgrounds, and words.txt.
    """
    output_format(out_file, SHEET_FORMATS)
    if pdf_file:
        output_format(pdf_file, ("pdf",))
    materials = read_materials(list(folder), Wording.checked(language, author, words), plot=plot, outputs=[pdf_file])
    _preview(materials, plot)
    if pdf_file:
        from tearsim.draw.lettering import lettered_in  # late: matplotlib is slow to import

        with lettered_in(materials.wording.language):
            pass  # it refuses a language that no font has, before the wait
    sheet = untuned_game(materials, **layout)
    with progress_bar("Tuning") as progress:
        tuning = tune_new_game(
            sheet, keep_points=materials.deck is not None, effort=effort, seed=layout["seed"], progress=progress
        )
    if tuning and tuning.stopped:
        _keep_unfinished(tuning.sheet, out_file)
    sheet = tuning.sheet if tuning else sheet
    tearsim.save_sheet(sheet, out_file)
    report(sheet, out_file)
    for line in (str(tuning), *tuning.advice) if tuning else ():
        click.echo(plain(line))
    if pdf_file:
        for line in (f"Wrote {pdf_file}.", *print_game(sheet, pdf_file, page)):
            click.echo(plain(line))
    else:
        whole = ("--cards", "--rules", "--score-sheet", "--out", "game.pdf")
        tell(f"To print it: {shell_line('tearsim', 'print', out_file, *whole)}")
    tell(f"To change it or try it out: {shell_line('tearsim', 'design', out_file)}")


def _preview(materials: Materials, plot: Path | None) -> None:
    """What the game will be made of, before the wait for tuning."""
    kinds = [one.cut.kind for one in materials.cuts]
    for category in CATEGORIES:
        if names := [kind.name for kind in kinds if kind.category == category]:
            tell(f"Found {counted(len(names), category)}: {', '.join(names)}")
    if materials.has_pages and not materials.wording.words:
        tell(f"To name a drawing, add {shell_line('--word', f'{kinds[0].name}=NAME')}")
    if materials.deck is None:
        tell("No cards were given, so they will be invented.")
    if doubtful := [one.cut.kind.name for one in materials.cuts if one.cut.doubtful]:
        tell(f"Doubtful cut-outs: {listed(doubtful)}.{'' if plot else ' To see them, add --plot cutouts.png'}")
    if plot:
        tell(f"Wrote {plot}, with each picture beside its cut-out.")


def _keep_unfinished(sheet: tearsim.Sheet, out_file: Path) -> None:
    """After Ctrl-C. A game that is there already is not replaced by a half-tuned one."""
    path = out_file.with_stem(f"{out_file.stem}-unfinished") if out_file.exists() else out_file
    tearsim.save_sheet(sheet, path)
    tell(f"Stopped before the game was balanced. The best so far is in {path}.")
    tell(f"To finish it: {shell_line('tearsim', 'tune', path, '--out', out_file)}")
    click.get_current_context().exit(INTERRUPTED)
