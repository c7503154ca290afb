"""A game of Pentaquest at the terminal, saved after every move."""

from collections.abc import Callable
from pathlib import Path

import click

from tearsim.addons.pentaquest import Game, GiveUp, Reroll, Spend, choose_move, odds, save_game
from tearsim.addons.pentaquest.dice import spell, without
from tearsim.addons.pentaquest.moves import Move
from tearsim.cli.addon_play import how_to_resume, may_replace
from tearsim.cli.pentaquest_reports import keeping, percent
from tearsim.cli.pentaquest_screen import narrate, say, show_outcome, show_table
from tearsim.cli.pentaquest_words import HELP, choices, read_move, split_line, write_move
from tearsim.cli.prompts import ask, leaving, yes_or_no


def play_session(saved: Game | None, deal: Callable[[], Game], path: Path) -> None:
    if saved and saved.outcome:
        show_outcome(saved)
        if not may_replace("game", path):
            return
        saved = None
    game = saved or deal()
    save_game(game, path)
    with leaving(how_to_resume("pentaquest", path)):
        say(f"Resuming {path}." if saved else f"A new game of Pentaquest (seed {game.seed}), saved in {path}.")
        say("Claim a card every turn by meeting its requirement. Type help to see how.")
        while not game.outcome:
            move = _bot_move(game, game.player.bot) if game.player.bot else _person_move(game)
            after = game.apply(move)
            save_game(after, path)
            say(narrate(game, move, after))
            game = after
        show_outcome(game)


def _bot_move(game: Game, bot: str) -> Move:
    if game.free_reroll:
        say(f"Turn {game.turn}: {game.player.name} rolls {spell(game.dice)}.", "dim")
    return choose_move(game, bot=bot)


def _person_move(game: Game) -> Move:
    show_table(game)
    moves = game.legal_moves()
    if len(moves) == 1 and isinstance(moves[0], GiveUp):
        say("No card is met, and nothing can change the dice.")
        return moves[0]
    say(choices(game), "dim")
    while True:
        move = ask(f"{game.player.name}>", lambda line: _answer(game, line))
        if move and not _regrets(game, move):
            return move


def _regrets(game: Game, move: Move) -> bool:
    """Someone who passes on a solo turn may not know that it ends the game."""
    return game.solo and isinstance(move, GiveUp) and not ask("That loses the game. Give up? (yes/no)", yes_or_no)


def _answer(game: Game, line: str) -> Move | None:
    """A legal move, or None once a question is answered."""
    if not line:
        say(choices(game), "dim")
        return None
    verb, rest = split_line(line)
    if verb == "quit":
        raise EOFError
    if verb == "help":
        click.echo(HELP)
    elif verb == "hint":
        _hint(game)
    else:
        move = read_move(game, verb, rest)
        game.apply(move)
        return move
    return None


def _hint(game: Game) -> None:
    move = choose_move(game)
    kept = f" (keep {keeping(without(game.dice, move.dice))})" if isinstance(move, Reroll) else ""
    say(f"Hint: {write_move(game, move)}{kept}", "bold")
    if any(card.is_met(game.dice) for card in game.zone):
        if isinstance(move, Reroll):
            say("You could claim now, but the reroll may bring a better card.")
        elif isinstance(move, Spend):
            say("You could claim now, but a better card is worth what it costs.")
    elif game.free_reroll:
        free = odds(game.zone, dice=game.dice)
        chance = f"{percent(free.probability)} ({free.fraction})"
        say(f"Best chance of a claim without the army: {chance}, keeping {keeping(free.keep or ())}.")
