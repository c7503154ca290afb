"""A round's verdicts as a table in the terminal."""

from tearsim.quest.grammar import counted
from tearsim.quest.scoring import Result
from tearsim.terminal import console, plain, text_table

_SCRAPS_SHOWN = 20


def print_verdicts(result: Result) -> None:
    """Pieces are numbered as in pictures. Blank scraps and a long tail of failures are only counted."""
    table = text_table()
    for title in ("Piece", "mm²", "Points"):
        table.add_column(title, justify="right", no_wrap=True)
    table.add_column("Verdict", overflow="fold")
    failures = 0
    for number, piece in enumerate(result.pieces, 1):
        if not piece.points and piece.reason != "kept":
            if failures == _SCRAPS_SHOWN or (number > 1 and not piece.front.icons):
                continue
            failures += 1
        cells = str(number), f"{piece.area:,.0f}", str(piece.points), plain(piece.message)
        table.add_row(*cells, style="bold" if piece.points else "")
    screen = console()
    screen.print(table if result.pieces else "No paper to tear.")
    if unlisted := len(result.pieces) - table.row_count:
        screen.print(f"... and {counted(unlisted, 'more scrap')}, worth nothing.")
    screen.print(f"Total: {counted(result.total, 'point')}", style="bold")
