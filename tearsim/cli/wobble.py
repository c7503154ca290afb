from pathlib import Path
from typing import Any

import click

import tearsim
from tearsim.cli import options, plotting
from tearsim.errors import blame
from tearsim.files.rows import write_csv
from tearsim.paper.units import Point
from tearsim.paper.wobble import HANDS, MAX_SIGMA
from tearsim.play.wobble import DEFAULT_HAND, MAX_TRIALS, TRIALS, Spread
from tearsim.quest.grammar import counted
from tearsim.terminal import console, plain, print_json, progress_bar

_BARS, _BAR_WIDTH = 12, 40
_SIZES = ", ".join(f"{hand.name} {hand.sigma:g} mm" for hand in HANDS.values())


@click.command("wobble")
@click.argument("sheet")
@click.argument("tears", type=options.FILE)
@options.cards()
@click.option("--sigma", type=options.Amount(0, MAX_SIGMA), metavar="MM", help="The RMS sideways error.")
@click.option(
    "--hand",
    type=click.Choice(list(HANDS), case_sensitive=False),
    help=f"An assumed sigma: {_SIZES}. By default, {DEFAULT_HAND}.",
)
@click.option("--trials", type=click.IntRange(1, MAX_TRIALS), metavar="N", default=TRIALS, help="How many attempts.")
@options.seed()
@options.decks
@options.opener
@options.snap
@options.tolerance
@options.neck()
@options.back_offset
@plotting.plot
@options.csv_file
@options.as_json
def command(
    sheet: str,
    tears: Path,
    card_ids: tuple[str, ...],
    sigma: float | None,
    hand: str | None,
    trials: int,
    seed: int,
    decks: options.Decks,
    opener: options.Opener,
    picture: plotting.PictureRequest,
    csv_file: Path | None,
    as_json: bool,
    back_offset: Point,
    **settings: Any,
) -> None:
    """Score tears many times over, as an unsteady hand makes them.

    SHEET is a built-in name (meadow, den) or a .json or .svg file. TEARS is a .json, .csv or .svg file.
    """
    if sigma is not None and hand:
        raise click.UsageError("Give --sigma or --hand, not both.")
    meant = opener.round(sheet, tears, decks, card_ids, back_offset=back_offset, **settings)
    with blame(str(tears)), progress_bar("Wobbling") as progress:
        spread = tearsim.wobble(
            meant.sheet,
            meant.tears,
            meant.cards,
            sigma=sigma,
            hand=hand,
            trials=trials,
            seed=seed,
            progress=progress,
            **settings,
        )
    picture.save(spread)
    if csv_file:
        write_csv(csv_file, spread.rows())
    if as_json:
        print_json(spread.to_dict())
    else:
        _print_pieces(spread)
        _print_totals(spread)


def _print_pieces(spread: Spread) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.table import Table

    table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title in ("Piece", "Points", "Survives"):
        table.add_column(title, justify="right", no_wrap=True)
    table.add_column("Icons", overflow="fold")
    for number, (piece, chance) in enumerate(zip(spread.result.pieces, spread.chances, strict=True), 1):
        if piece.points:
            table.add_row(
                str(number), str(piece.points), f"{chance:.0%}", plain(piece.sheet.names.icons(piece.front.whole))
            )
    console().print(table if table.row_count else "As drawn, no piece scores.")


def _print_totals(spread: Spread) -> None:
    screen, bands = console(), spread.bands(_BARS)
    block = "#" if screen.options.ascii_only else "█"
    screen.print(f"\n{'Total':>9}  Trials")
    for label, share in bands.items():
        screen.print(f"{label:>9}  {share:6.1%} {block * round(_BAR_WIDTH * share / max(bands.values()))}".rstrip())
    screen.print(
        f"\nMean: {spread.mean:.1f} ± {spread.stdev:.1f} of the {counted(spread.result.total, 'point')} drawn, "
        f"in {counted(spread.trials, 'trial')} at sigma {spread.sigma:g} mm",
        style="bold",
    )
