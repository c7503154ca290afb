from pathlib import Path

import click

from tearsim.cli import options
from tearsim.cli.serving import listen_for, run_site, usual_folder

USUAL_PORT = 8327


@click.command("design")
@click.argument("sheet", required=False)
@options.decks
@options.opener
@options.port
@options.no_browser
@click.option(
    "--games",
    "games_folder",
    type=options.FOLDER,
    help="The folder where test games are kept. By default, one among your user's application data.",
)
def command(
    sheet: str | None,
    decks: options.Decks,
    opener: options.Opener,
    port: int | None,
    no_browser: bool,
    games_folder: Path | None,
) -> None:
    """Make or edit a game in your browser.

    SHEET is a .json or .svg file, a built-in name (meadow, den) to start from, or the name of a new file.
    """
    from tearsim.web.editor.sheet_folder import SheetFolder
    from tearsim.web.server import local_url
    from tearsim.web.site import Site

    folder = SheetFolder(sheet, kinds=opener.kinds, width=opener.width, deck_for=decks.deck if decks.given else None)
    file = folder.open(folder.start, folder=str(folder.path))["file"]  # refuses a damaged one before serving
    if file["name"]:
        doing = f"{'Editing' if file['stamp'] else 'Starting a new sheet,'} {folder.path / file['name']}"
    else:
        doing = f"{'Editing a copy' if file['stamp'] else 'Starting a new sheet'}, to be saved in {folder.path}"
    site = Site(games_folder or usual_folder("test-games"), reach="design")
    with listen_for(site, port, USUAL_PORT) as listener:
        lines = [doing, f"The editor is at {local_url(listener)} (Ctrl+C stops it)"]
        run_site(site, listener, lines, browse=None if no_browser else local_url(listener), folder=folder)
