from contextlib import closing
from pathlib import Path

import click

from tearsim.cli import options
from tearsim.formats.loading import load_deck
from tearsim.terminal import plain

# Pages find a restarted server, and their own seats, only at the same address.
USUAL_PORT = 8340


@click.command("play")
@options.port
@options.no_browser
@click.option("--lan", is_flag=True, help="Let friends on your network join from their own devices.")
@options.deck
@click.option("--sheet", metavar="SHEET", help="The sheet to offer first: a built-in name, or a .json or .svg file.")
@options.opener
@click.option(
    "--games",
    "games_folder",
    type=options.FOLDER,
    help="The folder where games are kept. By default, one among your user's application data.",
)
def command(
    port: int | None,
    no_browser: bool,
    lan: bool,
    deck_file: Path | None,
    sheet: str | None,
    opener: options.Opener,
    games_folder: Path | None,
) -> None:
    """Play in your browser, alone or with friends."""
    from tearsim.web.server import listen_usually, local_url, serve
    from tearsim.web.table.app import table_app
    from tearsim.web.table.folder import Folder
    from tearsim.web.table.invites import lan_urls
    from tearsim.web.table.keeper import Keeper
    from tearsim.web.table.room import Room

    sheets = {plain(Path(sheet).name): opener.sheet(sheet)} if sheet else {}
    decks = {plain(deck_file.name): load_deck(deck_file)} if deck_file else {}
    folder = Folder(games_folder or Path(click.get_app_dir("tearsim", roaming=False)) / "games")
    with closing(folder), listen_usually(port, USUAL_PORT + folder.number - 1, lan=lan) as listener:
        invites = lan_urls(listener.getsockname()[1]) if lan else []
        room = Room(Keeper(folder), sheets=sheets, decks=decks, kinds=opener.kinds, width=opener.width, invites=invites)
        url = f"{local_url(listener)}#host={folder.host_key}"
        click.echo(f"The table is at {url} (Ctrl+C stops it)")
        if invites:
            click.echo(plain(f"Friends join at {' or '.join(invites)}"))
        if (table := room.keeper.current) and table.phase != "over":
            needs_lan = " Its other players need --lan to get back in." if table.opening.friends and not lan else ""
            click.echo(f"The last game goes on where it stood.{needs_lan}")
        click.echo(plain(f"Games are kept in {folder.path}"))
        serve(table_app(room), listener, browse=None if no_browser else url, on_stop=room.stop)
