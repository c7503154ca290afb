"""A game at the terminal: reading the moves that players type."""

import re

import click

from tearsim.addons.pentaquest.bots import card_with, choose_move
from tearsim.addons.pentaquest.cards import Card, Dice, Power, as_faces, as_power, new_faces, position, spell, without
from tearsim.addons.pentaquest.chances import odds
from tearsim.addons.pentaquest.game import Claim, Game, GiveUp, Move, Reroll, Spend
from tearsim.addons.pentaquest.screen import army_card, keeping, narrate, percent, show_outcome, show_table
from tearsim.addons.playing import Session, ask, say, yes_or_no
from tearsim.errors import InputError, RuleError, quote, suggest

HELP = """\
Meet a card's requirement to claim it. A digit needs that face; like letters
need like faces, and different letters different ones. Name dice by their faces.

  keep 6 6      keep these dice and reroll the rest     (k66 for short)
  reroll 1 2    reroll these: free once a turn, then for a reroll card    (r12)
  claim 3       claim card 3; its name works too        (c3, or c if one is met)
  plus 3        spend a card to turn a 3 into a 4       (+3)
  minus 3       spend a card to turn a 3 into a 2       (-3)
  either 3 4    spend a card to turn a 3 into a 4 or a 2
  flip 2        spend a card to turn a 2 into its opposite, a 5    (f2)
  give up       end the turn with no claim; in solo play, that loses the game
  hint          the careful bot's move, and the odds    (h)
  quit          leave; the game is saved after every move

Spending a card gives up an unused free reroll."""

_VERBS = ("keep", "reroll", "claim", "plus", "minus", "either", "flip", "give up", "hint", "help", "quit")
_SHORT = {"k": "keep", "r": "reroll", "roll": "reroll", "c": "claim", "+": "plus", "-": "minus", "e": "either"}
_SHORT |= {"f": "flip", "pass": "give up", "giveup": "give up", "discard": "give up", "h": "hint", "?": "help"}
_LINE = re.compile(r"(give\s*up\b|[a-z]+|[-+?])\s*(.*)", re.IGNORECASE | re.DOTALL)


def split_line(line: str) -> tuple[str, str]:
    """A line's verb, in full, and the rest."""
    found = _LINE.fullmatch(line)
    if not found:
        raise InputError("start with a word, as in keep 6 6 or claim 2; help lists them all")
    word = " ".join(found[1].casefold().split())
    verb = _SHORT.get(word, word)
    if verb not in _VERBS:
        raise InputError(f"unknown command {quote(word)}; {suggest(word, _VERBS)}")
    return verb, found[2]


def read_move(game: Game, verb: str, rest: str) -> Move:
    """The move that a player means. The rules judge it afterwards."""
    match verb:
        case "claim":
            return Claim(_quest(game, rest).name)
        case "give up":
            return _give_up(game, rest)
        case "keep":
            return _reroll(game, without(game.dice, _dice(game, verb, rest)))
        case "reroll":
            return _reroll(game, _dice(game, verb, rest))
    return _set_die(game, Power(verb), rest)


def _dice(game: Game, verb: str, rest: str) -> Dice:
    if not rest:
        raise InputError(f"say which dice, by their faces: {verb} {spell(game.dice[-2:])}, or {verb} all or none")
    return {"all": game.dice, "none": ()}[rest.casefold()] if rest.casefold() in ("all", "none") else as_faces(rest)


def _reroll(game: Game, dice: Dice) -> Move:
    if not dice:
        raise InputError("that rerolls nothing; to stay with these dice, claim, spend a card or give up")
    if game.free_reroll or not _holds(game, Power.REROLL):
        return Reroll(dice)
    return Spend(card_with(game, Power.REROLL).name, dice)


def _holds(game: Game, power: Power) -> bool:
    return any(card.power is power for card in game.player.army)


def _set_die(game: Game, power: Power, rest: str) -> Spend:
    faces = [face for mark in re.sub(r"(?i)to|->|>", " ", rest).replace(",", " ") for face in as_faces(mark)]
    if not 1 <= len(faces) <= 1 + (power is Power.EITHER):
        example = "its face and the new one, as in either 3 4" if power is Power.EITHER else f"its face: {power} 3"
        raise InputError(f"name one die by {example}")
    face, to = faces[0], faces[1] if len(faces) > 1 else None
    stands_in = power in (Power.PLUS, Power.MINUS) and not _holds(game, power) and _holds(game, Power.EITHER)
    if stands_in and new_faces(power, face):
        power, to = Power.EITHER, new_faces(power, face)[0]
    return Spend(card_with(game, power).name, (face,), to=to)


def _quest(game: Game, rest: str) -> Card:
    numbered = {str(number): card for number, card in enumerate(game.zone, 1)}
    met = [number for number, card in numbered.items() if card.is_met(game.dice)]
    if not rest:
        if not met:
            raise RuleError("a claim must meet a card's requirement, and these dice meet none")
        if len(met) > 1:
            raise InputError("say which card: " + " or ".join(f"claim {number}" for number in met))
        return numbered[met[0]]
    if rest in numbered:
        return numbered[rest]
    if (place := position(game.zone, rest)) is not None:
        return game.zone[place]
    alike = [card for card in game.zone if rest.casefold() in card.name.casefold()]
    if len(alike) != 1:
        raise InputError(f"{quote(rest)} doesn't pick one face-up card; give its number, 1 to {len(game.zone)}")
    return alike[0]


def _give_up(game: Game, rest: str) -> GiveUp:
    army = game.player.army
    if not rest:
        powers = sorted({card.power for card in army}) if game.miss_costs_a_card else []
        if len(powers) > 1:
            raise RuleError("a player who claims nothing must discard an army card: give up " + "|".join(powers))
        return GiveUp(discard=army[0].name if powers else None)
    place = position(army, rest)
    return GiveUp(discard=(card_with(game, as_power(rest)) if place is None else army[place]).name)


def write_move(game: Game, move: Move) -> str:
    """The line that makes a move."""
    match move:
        case Claim(name):
            return f"claim {[card.name for card in game.zone].index(name) + 1}"
        case GiveUp(discard=name):
            return f"give up {army_card(game, name).power}" if name else "give up"
        case Reroll(dice):
            return f"reroll {spell(dice)}"
        case Spend(name, dice, to=to):
            return f"{army_card(game, name).power} {spell(dice)}" + (f" {to}" if to else "")


class GameSession(Session[Game, Move]):
    command, thing, goal = "pentaquest", "game", "Claim a card every turn by meeting its requirement."

    def next_move(self) -> Move:
        game = self.state
        if game.player.bot:
            if game.free_reroll:
                say(f"Turn {game.turn}: {game.player.name} rolls {spell(game.dice)}.", "dim")
            return choose_move(game, bot=game.player.bot)
        show_table(game)
        moves = game.legal_moves()
        if len(moves) == 1 and isinstance(moves[0], GiveUp):
            say("No card is met, and nothing can change the dice.")
            return moves[0]
        while True:
            move = self.typed_move()
            # Someone who passes on a solo turn may not know that it ends the game.
            if not (game.solo and isinstance(move, GiveUp)) or ask("That loses the game. Give up? (yes/no)", yes_or_no):
                return move

    def choices(self) -> str:
        game = self.state
        words = [f"claim {number}" for number, card in enumerate(game.zone, 1) if card.is_met(game.dice)]
        if game.free_reroll:
            words.append("keep/reroll FACES (free)")
        elif _holds(game, Power.REROLL):
            words.append("keep/reroll FACES (spends a card)")
        if powers := [power for power in Power if power is not Power.REROLL and _holds(game, power)]:
            words.append("/".join(powers) + " FACE")
        return ", ".join([*words, "give up", "hint", "help"])

    def answer(self, line: str) -> Move | None:
        verb, rest = split_line(line)
        if verb == "quit":
            raise EOFError
        if verb == "help":
            click.echo(HELP)
        elif verb == "hint":
            _hint(self.state)
        else:
            return read_move(self.state, verb, rest)
        return None

    def show_move(self, before: Game, move: Move) -> None:
        say(narrate(before, move, self.state))

    def show_end(self) -> None:
        show_outcome(self.state)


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
