from pathlib import Path

import click

import tearsim
from tearsim.cli import options
from tearsim.design.findings import lines
from tearsim.errors import blame
from tearsim.solver.limits import CLEARANCE
from tearsim.terminal import plain, print_json


@click.command("check")
@click.argument("sheet")
@options.decks
@options.opener
@options.millimetres("--clearance", CLEARANCE, "The room that a hand needs on each side of a tear.")
@options.plot
@options.as_json
def command(
    sheet: str, decks: options.Decks, opener: options.Opener, clearance: float, plot_file: Path | None, as_json: bool
) -> None:
    """List every defect of a layout. The exit status is 1 if there are errors.

    SHEET is a built-in name (meadow, den) or a .json or .svg file.
    """
    layout = opener.sheet(sheet)
    deck = decks.deck(layout)
    with blame(sheet):
        findings = tearsim.check(layout, deck=deck, clearance=clearance)
    if plot_file:
        tearsim.plot(findings, plot_file)
    if as_json:
        print_json(findings.to_dict())
    else:
        for line in lines(findings):
            click.echo(plain(line))
    click.get_current_context().exit(1 if findings.errors else 0)
