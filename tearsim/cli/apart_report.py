"""What `apart simulate` found, for people."""

import click

from tearsim.addons.apart.simulation import Report
from tearsim.addons.intervals import Estimate
from tearsim.terminal import plain


def show_report(report: Report) -> None:
    first = report.first_player
    click.echo(f"Campaigns: {report.campaigns:,} (seed {report.seed}, scatter {report.settings.scatter:g} mm)")
    click.echo(f"{report.shared:,} ended level, and {report.capped:,} hit the cap of {report.max_games:,} games.")
    click.echo("Brackets hold 95% confidence intervals.")
    _section("Length of a campaign", ("games", report.games, ".1f"), ("turns", report.turns, ".0f"))
    for seat in report.players:
        _section(
            f"{seat.name} ({seat.bot})",
            ("campaigns won", seat.win_rate, ".1%"),
            ("total", seat.total, ".1f"),
            ("throws that hit", seat.hit_rate, ".1%"),
        )
    _section(
        "First player (who wins the first toss)",
        ("decided campaigns won", first.win_rate, ".1%"),
        ("lead after game 1", first.first_game_lead, "+.1f"),
        ("lead at the end", first.final_lead, "+.1f"),
    )


def _section(title: str, *rows: tuple[str, Estimate | None, str]) -> None:
    click.secho(f"\n{plain(title)}", bold=True)
    for label, estimate, spec in rows:
        click.echo(f"  {label:<23}{format(estimate, spec) if estimate else 'none to count'}")
