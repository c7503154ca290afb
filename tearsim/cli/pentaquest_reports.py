"""Pentaquest's odds, decks and simulations as text."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import click
from rich import box
from rich.cells import cell_len, set_cell_size
from rich.table import Column, Table

from tearsim.addons.intervals import Estimate
from tearsim.addons.pentaquest.cards import Card, Cards, as_requirement
from tearsim.addons.pentaquest.chances import Odds, odds
from tearsim.addons.pentaquest.dice import DICE, Dice, as_hand, spell
from tearsim.addons.pentaquest.simulation import Report
from tearsim.terminal import console, plain


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(chance: Fraction | float) -> str:
    """A percentage that never rounds a long shot to 0 or a risk to 100."""
    if 0 < chance < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < chance < 1 else f"{float(chance):.1%}"


def keeping(keep: Dice) -> str:
    return "all" if len(keep) == DICE else spell(keep) or "none"


def _show_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    columns = (Column(header, overflow="fold") for header in headers)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for row in rows:
        table.add_row(*map(plain, row))
    console().print(table)


def show_odds(singles: list[tuple[str | Card, Odds]], whole: Odds, *, rerolls: int, dice: str | None) -> None:
    start = "Before the roll" if dice is None else f"From {spell(as_hand(dice))}"
    console().print(f"{start}, with {count(rerolls, 'free reroll')} and best play:")
    labelled = [
        (f"{quest.name} ({quest.requirement})" if isinstance(quest, Card) else as_requirement(quest), found)
        for quest, found in singles
    ]
    if len(singles) != 1:
        labelled.append(("any of them", whole))
    headers = ["Quest", "Chance", "Exactly"] + ([] if whole.keep is None else ["Keep"])
    rows = [
        [label, percent(found.probability), found.fraction] + ([] if found.keep is None else [keeping(found.keep)])
        for label, found in labelled
    ]
    # Not a rich table, which would fold a long fraction and spoil it for copying.
    cells = [[*map(plain, row)] for row in (headers, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(map(set_cell_size, row, widths)).rstrip())
    if dice is None and rerolls:
        console().print("Add --dice, as in --dice 12256, to see which dice to keep.")


def show_deck(deck: Cards) -> None:
    rows = ([card.name, card.requirement, card.power, percent(odds(card).probability)] for card in deck)
    _show_table(["Card", "Needs", "Power", "Chance in a turn, no army"], rows)


def _figure(estimate: Estimate | None, spec: str) -> str:
    return format(estimate, spec) if estimate else "-"


def _mean(estimate: Estimate | None, spec: str) -> str:
    return format(estimate.value, spec) if estimate else "-"


def show_report(report: Report, greedy: Report | None) -> None:
    screen = console()
    rows = (
        [
            *(card.name, card.requirement, card.power, percent(card.odds)),
            *(_mean(card.claimed, ".1%"), _mean(card.turns, ".1f"), _mean(card.spent, ".2f")),
        ]
        for card in report.cards
    )
    _show_table(["Card", "Needs", "Power", "Odds", "Claimed", "Turns up", "Cards spent"], rows)
    screen.print(
        "Odds: in one turn with no army. Claimed: of the games that dealt it.\n"
        "Turns up, cards spent: the mean for a claim.\n\n"
        f"{count(report.games, 'game')}, seed {report.seed}. In brackets, 95% confidence intervals.\n"
    )
    _show_seats(report)
    if greedy:
        screen.print("\nThe same deals, played greedily:\n")
        _show_seats(greedy)


def _show_seats(report: Report) -> None:
    score = "Score when won" if len(report.players) == 1 else "Score"
    rows = ([seat.name, seat.bot, f"{seat.win_rate:.1%}", _figure(seat.score, ".1f")] for seat in report.players)
    _show_table(["Player", "Bot", "Win rate", score], rows)
    console().print(
        f"Turns a game: {_figure(report.turns, '.1f')}. "
        f"{count(report.capped, 'game')} hit the cap of {count(report.max_turns, 'turn')}."
    )
