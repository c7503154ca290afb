import click

from tearsim.cli import options
from tearsim.terminal import plain

# A browser keeps unsaved work by address, so the same port brings it back after a restart too.
USUAL_PORT = 8327


@click.command("design")
@click.argument("sheet", required=False)
@options.decks
@options.opener
@options.port
@options.no_browser
def command(
    sheet: str | None, decks: options.Decks, opener: options.Opener, port: int | None, no_browser: bool
) -> None:
    """Make or edit a game in your browser.

    SHEET is a .json or .svg file, a built-in name (meadow, den) to start from, or the name of a new file.
    """
    from tearsim.web.editor.routes import editor_app
    from tearsim.web.editor.sheet_folder import SheetFolder
    from tearsim.web.server import listen_usually, local_url, serve

    folder = SheetFolder(sheet, kinds=opener.kinds, width=opener.width, deck_for=decks.deck if decks.given else None)
    file = folder.open(folder.start, folder=str(folder.path))["file"]  # refuses a damaged one before serving
    app = editor_app(folder)
    listener = listen_usually(port, USUAL_PORT)
    url = local_url(listener)
    if file["name"]:
        click.echo(plain(f"{'Editing' if file['stamp'] else 'Starting a new sheet,'} {folder.path / file['name']}"))
    else:
        doing = "Editing a copy" if file["stamp"] else "Starting a new sheet"
        click.echo(plain(f"{doing}, to be saved in {folder.path}"))
    click.echo(f"The editor is at {url} (Ctrl+C stops it)")
    serve(app, listener, browse=None if no_browser else url)
