from pathlib import Path

import click

from tearsim.cli import options
from tearsim.cli.serving import checked_url, listen_for, run_site, usual_folder
from tearsim.errors import InputError
from tearsim.formats.loading import load_deck
from tearsim.quest.icons import Kind
from tearsim.quest.names import Word
from tearsim.terminal import plain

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
    from tearsim.web.editor.sheet_folder import SheetFolder
    from tearsim.web.library import Offer
    from tearsim.web.server import local_url
    from tearsim.web.site import Site

    url = checked_url(url, lan=lan)
    sheets = {plain(Path(sheet).name): opener.sheet(sheet)} if sheet else {}
    # A table of cards may name the sheet's own kinds in the plural.
    kinds: list[Kind | Word] = [*opener.kinds]
    for each in sheets.values():
        kinds += [*each.own_kinds, *each.supply, *each.words]
    given = {plain(decks.deck_file.name): load_deck(decks.deck_file, kinds=kinds)} if decks.deck_file else {}
    added = {plain(str(path)): load_deck(path, kinds=kinds) for path in decks.added_files}
    offer = Offer(sheets, given, added, opener.kinds, opener.width)
    site = Site(games_folder or usual_folder("games"), reach="play", offer=offer, url=url)
    room, home = site.home, site.home_table
    assert room and home
    with listen_for(site, port, USUAL_PORT, lan=lan) as listener:
        host_link = f"{local_url(listener)}#host={room.host_key}"
        lines = [f"The table is at {host_link} (Ctrl+C stops it)"]
        if url:
            lines.append(f"Have the proxy pass {url} on to {local_url(listener)}")
            lines.append(f"To host from another device, open {url}#host={room.host_key}")
        if site.is_open:
            lines.append(f"Friends join at {f'{url}r/{room.party.code}/' if url else ' or '.join(site.lan)}")
        if (table := room.session.current) and table.phase != "over":
            is_shut = table.header.friends and not site.is_open
            advice = " Its other players get back in after Invite friends, or with --lan or --url." if is_shut else ""
            lines.append(f"The game in {home.files.journal.name} goes on where it stood.{advice}")
        for other in home.other_games:
            lines.append(f"Another game is waiting in {other.name}: run tearsim play once more to resume it too.")
        lines.append(f"Games are kept in {site.folder}")
        try:
            deck_for = decks.deck if decks.given else None
            folder = SheetFolder(sheet, kinds=opener.kinds, width=opener.width, deck_for=deck_for)
        except InputError:  # a sheet that can't be saved can still be played
            folder = SheetFolder(None)
        run_site(site, listener, lines, browse=None if no_browser else host_link, folder=folder)
