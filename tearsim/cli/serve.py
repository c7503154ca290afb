from pathlib import Path

import click

from tearsim.cli import options
from tearsim.cli.serving import checked_url, listen_for, run_site, usual_folder

USUAL_PORT = 8350


@click.command("serve")
@options.port
@click.option("--lan", is_flag=True, help="Listen on your network too.")
@click.option("--url", metavar="URL", help="The address at which a proxy or tunnel serves the site.")
@click.option(
    "--data",
    type=options.FOLDER,
    help="The folder for rooms, histories and shared games. By default, one among your user's application data.",
)
def command(port: int | None, lan: bool, url: str | None, data: Path | None) -> None:
    """Run a site with many rooms, where anyone with the link plays or makes a game."""
    from tearsim.web.server import local_url
    from tearsim.web.site import Site

    site = Site(data or usual_folder("site"), reach="serve", url=checked_url(url, lan=lan))
    with listen_for(site, port, USUAL_PORT, lan=lan) as listener:
        lines = [f"The site is at {local_url(listener)} (Ctrl+C stops it)"]
        if site.url:
            lines.append(f"Have the proxy pass {site.url} on to {local_url(listener)}")
        if site.lan:
            lines.append(f"Others open {' or '.join(site.lan)}")
        lines.append(f"Rooms are kept in {site.folder}, until {site.limits.room_days} days after their last move")
        run_site(site, listener, lines, browse=None, folder=None)
