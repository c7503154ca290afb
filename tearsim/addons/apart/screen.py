"""The table in characters, and what happens on it and in simulations in words."""

import math
import sys
from itertools import groupby

import click
import shapely

from tearsim.addons.apart.campaign import Campaign
from tearsim.addons.apart.cards import MATE, Card, Cards, in_order, spell
from tearsim.addons.apart.halves import Throw
from tearsim.addons.apart.moves import Claim, Deal, Discard, Draw, Move, Play, Replace, Score, Tear
from tearsim.addons.apart.simulation import Report
from tearsim.addons.apart.tableau import HEIGHT, WIDTH, Tableau, bounds
from tearsim.addons.intervals import Estimate
from tearsim.addons.playing import say
from tearsim.paper.units import Point
from tearsim.terminal import plain

_COLUMN, _ROW = WIDTH / 6, HEIGHT / 2  # mm to a character
_COLUMNS, _ROWS = 68, 11
_LINE = 79
_FRAMES = {False: tuple("┌┐└┘─"), True: tuple("╔╗╚╝═")}  # by whether the card is in a set
_SHADE = "░"
_ASCII = str.maketrans("┌┐└┘─╔╗╚╝═░", "++++-####=*")
_INKS = ("red", None)

_Cells = dict[tuple[int, int], tuple[str, str | None]]


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"


def _cell(point: Point) -> tuple[int, int]:
    return math.floor(point[1] / _ROW + 0.5), math.floor(point[0] / _COLUMN + 0.5)


def _card_cells(tableau: Tableau, card: Card, ink: str | None) -> _Cells:
    top_left, top_right, low_left, low_right, edge = _FRAMES[bool(tableau.sets_around(card))]
    lines = top_left + card.center(4, edge) + top_right, low_left + edge * 4 + low_right
    row, column = _cell(bounds(tableau.centre(card))[:2])
    return {(row + down, column + n): (sign, ink) for down, line in enumerate(lines) for n, sign in enumerate(line)}


def _shaded(cells: _Cells, throw: Throw) -> _Cells:
    """The half, over all but the cards' names."""
    half = shapely.Polygon(throw.outline)
    return cells | {
        (row, column): (_SHADE, "yellow")
        for row in range(_ROWS)
        for column in range(_COLUMNS)
        if not cells.get((row, column), " ")[0].isalnum()
        and half.intersects(shapely.box(column * _COLUMN, row * _ROW, (column + 1) * _COLUMN, (row + 1) * _ROW))
    }


def tableau_lines(tableau: Tableau, ink: str | None, throw: Throw | None) -> list[str]:
    """To scale, but for empty rows. The cards of a set have a double frame."""
    cells: _Cells = {}
    for card in tableau.cards:
        cells |= _card_cells(tableau, card, ink)
    if throw:
        cells = _shaded(cells, throw)
    lines = []
    rows = sorted({row for row, _ in cells})
    for row in rows:
        if row != rows[0] and row - 1 not in rows:
            lines.append("")
        signs = [cells.get((row, n), (" ", None)) for n in range(1 + max(n for at, n in cells if at == row))]
        runs = groupby(signs, key=lambda sign: sign[1])
        lines.append("".join(click.style("".join(sign for sign, _ in run), fg=colour) for colour, run in runs))
    return lines


def _show_area(campaign: Campaign, seat: int) -> None:
    player = campaign.players[seat]
    points = f"{_count(campaign.totals[seat], 'point')} ({campaign.games[-1].scores[seat]} this game)"
    reserve = spell(in_order(half.card for half in player.reserve)) or "empty"
    say(f"{player.name}: {points}, deck {len(player.deck)}, reserve {reserve}", "bold")
    throw = campaign.player.throw if campaign.phase == "claim" and seat != campaign.seat else None
    drawing = "\n".join(tableau_lines(player.tableau, _INKS[seat], throw)) or "  (no cards on the table)"
    click.echo(drawing if "utf" in (sys.stdout.encoding or "").lower() else drawing.translate(_ASCII))


def _sets_line(campaign: Campaign, tableau: Tableau) -> str:
    """The sets that no better one holds."""
    worth = campaign.settings.worth
    shown: list[Cards] = []
    for cards in sorted(tableau.sets, key=worth, reverse=True):
        if not any({*cards} <= {*better} for better in shown):
            shown.append(cards)
    return ", ".join(f"{spell(cards)} ({worth(cards)})" for cards in shown)


def show_table(campaign: Campaign) -> None:
    """All that the player to move may see, their own side last."""
    click.echo()
    last = ", the last turn" if campaign.turn == campaign.last_turn else ""
    say(f"Game {len(campaign.games)}, turn {campaign.turn}{last}", "dim")
    for seat in (1 - campaign.seat, campaign.seat):
        _show_area(campaign, seat)
        if sets := _sets_line(campaign, campaign.players[seat].tableau):
            say(f"Sets: {sets}")
    show_hand(campaign)


def show_hand(campaign: Campaign) -> None:
    player = campaign.player
    gone = f"    (discarded: {spell(in_order(player.discards))})" if player.discards else ""
    say(f"Hand: {spell(player.hand) or 'empty'}{gone}", "bold")


def show_hit(campaign: Campaign, throw: Throw) -> None:
    """Where the half lies, and what each touched card would bring."""
    _show_area(campaign, 1 - campaign.seat)
    for card in throw.touched:
        cards = campaign.settings.best(campaign.opponent.tableau.sets_around(card)) or (card,)
        say(f"  claim {card}: takes {spell(cards)} for {_count(campaign.settings.bounty(cards), 'point')}")


def narrate(before: Campaign, move: Move, after: Campaign) -> list[str]:
    """What a move did, as both players may know it."""
    if isinstance(move, Deal):
        return [opening(after)]
    lines = [f"{before.player.name} {_deed(before, move, after)}."]
    if after.last_turn and not before.last_turn:
        lines.append(f"{before.player.name}'s deck has run out, so {before.opponent.name} has the last turn.")
    return lines


def _deed(before: Campaign, move: Move, after: Campaign) -> str:
    player, throw = after.players[before.seat], after.players[before.seat].throw
    points = _count(after.totals[before.seat] - before.totals[before.seat], "point")
    match move:
        case Draw():
            return f"draws {_count(after.to_discard, 'card') if after.to_discard else 'from an empty deck'}"
        case Discard():
            return f"discards {_count(len(move.cards), 'card')}"
        case Play():
            return f"plays {move.card}"
        case Score():
            cards = before.player.tableau.without(player.tableau.cards).cards
            return f"scores {spell(cards)} for {points}, and tears {move.card} in two"
        case Tear() if throw:
            return f"tears {move.card} and throws half: {_landing(throw)}"
        case Replace() if throw:
            return f"throws half of {move.card} and shuffles {MATE[move.card]} back: {_landing(throw)}"
        case Claim() if throw:
            return f"claims {spell(throw.taken.cards)} for {points}"
    return "claims nothing"


def _landing(throw: Throw) -> str:
    off = shapely.Polygon(throw.outline).centroid.distance(shapely.Point(throw.aim))
    return f"it lands {off:.0f} mm off and {f'hits {spell(throw.touched)}' if throw.touched else 'misses'}"


def opening(campaign: Campaign) -> str:
    red, black = campaign.totals
    why = "wins the toss" if red == black else "trails"
    return f"Game {len(campaign.games)}: {campaign.player.name} {why} and starts."


def show_standing(campaign: Campaign) -> None:
    """After a game: its scores and the totals, and the winner if it closed the campaign."""

    def by_name(points: tuple[int, ...]) -> str:
        return ", ".join(f"{player.name} {each}" for player, each in zip(campaign.players, points, strict=True))

    click.echo()
    say(f"Game {len(campaign.games)} is over: {by_name(campaign.games[-1].scores)}.", "bold")
    say(f"Totals: {by_name(campaign.totals)}.")
    if outcome := campaign.outcome:
        result = f"{outcome.winners[0]} wins" if len(outcome.winners) == 1 else "Both players share the win"
        say(f"A scoreless game closes the campaign. {result}!", "bold")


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
