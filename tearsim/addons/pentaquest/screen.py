"""Pentaquest in the terminal: the table, moves, odds, decks and simulations as text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

import click
from rich import box
from rich.cells import cell_len, set_cell_size
from rich.columns import Columns
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from tearsim.addons.intervals import Estimate
from tearsim.addons.pentaquest.cards import DICE, Card, Cards, Dice, Power, as_hand, as_requirement, spell, without
from tearsim.addons.pentaquest.chances import Odds, odds
from tearsim.addons.pentaquest.game import Claim, Game, GiveUp, Move, Reroll, Spend
from tearsim.addons.pentaquest.simulation import Report
from tearsim.addons.playing import say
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


_CARD_WIDTH = 15  # five fit in 80 columns
_PIPS = {
    1: ("     ", "  o  ", "     "),
    2: ("o    ", "     ", "    o"),
    3: ("o    ", "  o  ", "    o"),
    4: ("o   o", "     ", "o   o"),
    5: ("o   o", "  o  ", "o   o"),
    6: ("o   o", "o   o", "o   o"),
}


def show_table(game: Game) -> None:
    screen = console()
    pip = "o" if screen.options.ascii_only else "●"
    screen.print()
    title = f"Turn {game.turn}: {game.player.name}. {count(len(game.deck), 'card')} in the deck"
    screen.rule(Text(plain(title), "bold"), style="dim")
    names = [Text(plain(card.name)).wrap(screen, _CARD_WIDTH - 2, overflow="fold") for card in game.zone]
    height = max(map(len, names))
    cards = [
        _card(number, card, [line.plain.strip() for line in name] + [""] * (height - len(name)), game)
        for number, (card, name) in enumerate(zip(game.zone, names, strict=True), 1)
    ]
    screen.print(Columns(cards))
    screen.print(Columns([_die(face, pip) for face in game.dice]))
    for player in game.players:
        whose = "Army" if game.solo else f"{player.name}'s army"
        say(f"{whose}: {_army(player.army)}", "bold" if player is game.player else "")


def _card(number: int, card: Card, name: list[str], game: Game) -> Panel:
    met = card.is_met(game.dice)
    face = Text.assemble(
        "\n".join(name), "\n", (" ".join(card.requirement), "bold"), "\n", (card.power, "cyan"), justify="center"
    )
    return Panel(
        face,
        box.DOUBLE if met else box.ROUNDED,
        title=str(number),
        subtitle="met!" if met else None,
        border_style="bold green" if met else "none",
        width=_CARD_WIDTH,
        padding=0,
    )


def _die(face: int, pip: str) -> Panel:
    return Panel("\n".join(_PIPS[face]).replace("o", pip), subtitle=str(face), width=9)


def _army(army: Cards) -> str:
    held = Counter(card.power for card in army)
    powers = ", ".join(f"{held[power]} {power}" for power in Power if held[power])
    return f"{count(len(army), 'card')} ({powers})" if army else "empty"


def army_card(game: Game, name: str) -> Card:
    return next(card for card in game.player.army if card.name == name)


def narrate(game: Game, move: Move, after: Game) -> str:
    """What a move did, in a sentence."""
    who = game.player.name
    match move:
        case Reroll(dice):
            return f"{who} rerolls {spell(dice)} and has {spell(after.dice)}."
        case Spend(name, dice):
            power = army_card(game, name).power
            effect = f"to reroll {spell(dice)}"
            if power is not Power.REROLL:
                effect = f"to turn a {dice[0]} into a {without(after.dice, without(game.dice, dice))[0]}"
            return f"{who} spends {name} ({power}) {effect}, and has {spell(after.dice)}."
        case Claim(name):
            card = after.players[game.seat].army[-1]
            return f"{who} claims {name} ({card.requirement}) and gains its {card.power} power."
        case GiveUp(discard=name):
            loss = f" and discards {name} ({army_card(game, name).power})" if name else ""
            return f"{who} claims nothing{loss}."


def show_outcome(game: Game) -> None:
    outcome = game.outcome
    if outcome is None:
        return
    if not outcome.winners:
        verdict = f"{game.player.name} loses, with {count(len(game.deck) + len(game.zone), 'card')} still to claim."
    elif game.solo:
        score = outcome.scores[0]
        praise = " That is great!" if score >= 30 else " That is good!" if score > 20 else ""
        verdict = f"{game.player.name} wins with a score of {score}.{praise}"
    else:
        scores = ", ".join(f"{player.name} {len(player.army)}" for player in game.players)
        result = "wins" if len(outcome.winners) == 1 else "share the win"
        verdict = f"{' and '.join(outcome.winners)} {result}. Armies: {scores}."
    console().print()
    say(f"Game over. {verdict}", "bold")
