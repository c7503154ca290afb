from pathlib import Path

import click

from tearsim.cli import options
from tearsim.formats.loading import load_deck
from tearsim.terminal import plain

# A browser keeps unsaved work by address, so the same port brings it back after a restart too.
USUAL_PORT = 8327


@click.command("design")
@click.argument("sheet", required=False)
@options.deck
@options.opener
@options.port
@options.no_browser
def command(
    sheet: str | None, deck_file: Path | None, opener: options.Opener, port: int | None, no_browser: bool
) -> None:
    """Edit a sheet in your browser.

    SHEET is a .json or .svg file, a built-in name (meadow, den) to start from, or the name of a new file.
    """
    from tearsim.web.editor.routes import editor_app
    from tearsim.web.editor.sheet_file import SheetFile
    from tearsim.web.server import listen_usually, local_url, serve

    file = SheetFile(sheet, kinds=opener.kinds, width=opener.width)
    app = editor_app(file, load_deck(deck_file))
    listener = listen_usually(port, USUAL_PORT)
    url = local_url(listener)
    if file.path:
        click.echo(plain(f"{'Starting a new sheet,' if file.is_new else 'Editing'} {file.path}"))
    else:
        click.echo(
            plain(f"{'Starting a new sheet' if file.is_new else 'Editing a copy'}, to be saved in {file.folder}")
        )
    click.echo(f"The editor is at {url} (Ctrl+C stops it)")
    serve(app, listener, browse=None if no_browser else url)
