"""What `play`, `design` and `serve` share: their folder, their socket, and running the site."""

import socket
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tearsim.errors import blame
from tearsim.terminal import plain

if TYPE_CHECKING:
    from tearsim.web.editor.sheet_folder import SheetFolder
    from tearsim.web.site import Site


def usual_folder(name: str) -> Path:
    return Path(click.get_app_dir("tearsim", roaming=False)) / name


def checked_url(url: str | None, *, lan: bool) -> str | None:
    from tearsim.web.addresses import public_url

    if url is not None and lan:
        raise click.UsageError("--url keeps the server on loopback, for its proxy; leave out --lan.")
    with blame("--url"):
        return None if url is None else public_url(url)


def listen_for(site: "Site", port: int | None, usual: int, *, lan: bool = False) -> socket.socket:
    """Pages find a restarted server, and what their browser has kept, only at the same address."""
    from tearsim.web.server import EVERYWHERE, LOOPBACK, listen, listen_usually

    if site.url:  # the proxy knows one port, so no other will do
        return listen(usual if port is None else port)
    usual += site.home_table.number - 1 if site.home_table else 0
    listener = listen_usually(port, usual, address=EVERYWHERE if lan else LOOPBACK)
    if lan:
        addresses = site.find_lan_addresses() or [socket.gethostname()]
        site.lan = [f"http://{address}:{listener.getsockname()[1]}/" for address in addresses]
    return listener


def run_site(
    site: "Site", listener: socket.socket, lines: Iterable[str], *, browse: str | None, folder: "SheetFolder | None"
) -> None:
    from tearsim.web.application import site_app
    from tearsim.web.server import serve

    app = site_app(site, folder)
    click.echo("\n".join(map(plain, lines)))
    serve(app, listener, browse=browse, on_stop=site.stop)
