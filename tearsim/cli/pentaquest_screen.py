"""Pentaquest in the terminal: the drawn table, and moves in words."""

from collections import Counter

from rich import box
from rich.columns import Columns
from rich.panel import Panel
from rich.text import Text

from tearsim.addons.pentaquest import Card, Claim, Game, GiveUp, Reroll, Spend
from tearsim.addons.pentaquest.cards import Cards, Power
from tearsim.addons.pentaquest.dice import spell, without
from tearsim.addons.pentaquest.moves import Move
from tearsim.cli.pentaquest_reports import count
from tearsim.terminal import console, plain

_CARD_WIDTH = 15  # five fit in 80 columns
_PIPS = {
    1: ("     ", "  o  ", "     "),
    2: ("o    ", "     ", "    o"),
    3: ("o    ", "  o  ", "    o"),
    4: ("o   o", "     ", "o   o"),
    5: ("o   o", "  o  ", "o   o"),
    6: ("o   o", "o   o", "o   o"),
}


def say(text: str, style: str = "") -> None:
    screen = console()
    screen.print(plain(text), style=style, soft_wrap=not screen.is_terminal)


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
