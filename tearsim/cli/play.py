from contextlib import closing
from pathlib import Path

import click

from tearsim.cli import options
from tearsim.errors import blame
from tearsim.formats.loading import load_deck
from tearsim.terminal import plain

# Pages find a restarted server, and their own seats, only at the same address.
USUAL_PORT = 8340


@click.command("play")
@options.port
@options.no_browser
@click.option("--lan", is_flag=True, help="Let friends on your network join from their own devices.")
@click.option("--url", metavar="URL", help="Let friends elsewhere join, through a proxy or tunnel that serves URL.")
@options.decks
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
    url: str | None,
    decks: options.Decks,
    sheet: str | None,
    opener: options.Opener,
    games_folder: Path | None,
) -> None:
    """Play in your browser, against bots or with friends."""
    from tearsim.web.app import public_url
    from tearsim.web.server import listen, listen_usually, local_url, serve
    from tearsim.web.table.app import table_app
    from tearsim.web.table.room import Room, lan_urls
    from tearsim.web.table.session import TableSession
    from tearsim.web.table.storage import GameStore

    if url is not None and lan:
        raise click.UsageError("--url keeps the table on loopback, for its proxy; leave out --lan.")
    with blame("--url"):
        url = None if url is None else public_url(url)
    sheets = {plain(Path(sheet).name): opener.sheet(sheet)} if sheet else {}
    # A table of cards may name the sheet's own kinds in the plural.
    kinds = [*opener.kinds, *(kind for each in sheets.values() for kind in (*each.own_kinds, *each.supply))]
    given = {plain(decks.deck_file.name): load_deck(decks.deck_file, kinds=kinds)} if decks.deck_file else {}
    added = {plain(str(path)): load_deck(path, kinds=kinds) for path in decks.added_files}
    store = GameStore(games_folder or Path(click.get_app_dir("tearsim", roaming=False)) / "games")
    with closing(store):
        if url:  # the proxy knows one port, so no other will do
            listener = listen(USUAL_PORT if port is None else port)
        else:
            listener = listen_usually(port, USUAL_PORT + store.number - 1, lan=lan)
        with listener:
            room = Room(
                TableSession(store),
                sheets=sheets,
                decks=given,
                added=added,
                kinds=opener.kinds,
                width=opener.width,
                lan=lan_urls(listener.getsockname()[1]) if lan else [],
                url=url,
            )
            host_link = f"{local_url(listener)}#host={store.host_key}"
            lines = [f"The table is at {host_link} (Ctrl+C stops it)"]
            if url:
                lines.append(f"Have the proxy pass {url} on to {local_url(listener)}")
                lines.append(f"To host from another device, open {url}#host={store.host_key}")
            if room.invites:
                lines.append(f"Friends join at {' or '.join(room.invites)}")
            if (table := room.session.current) and table.phase != "over":
                is_shut = table.header.friends and not room.invites
                advice = " Its other players need --lan or --url to get back in." if is_shut else ""
                lines.append(f"The game in {store.journal.name} goes on where it stood.{advice}")
            for other in store.other_games:
                lines.append(f"Another game is waiting in {other.name}: run tearsim play once more to resume it too.")
            lines.append(f"Games are kept in {store.path}")
            click.echo("\n".join(map(plain, lines)))
            serve(table_app(room), listener, browse=None if no_browser else host_link, on_stop=room.stop)
