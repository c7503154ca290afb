"""A campaign at the terminal: reading the moves that players type."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from tearsim.addons.apart.bots import choose_move
from tearsim.addons.apart.campaign import Campaign, touched
from tearsim.addons.apart.cards import MATE, RANK, RANKS, Card, Cards, as_card, spell
from tearsim.addons.apart.moves import Aim, Claim, Deal, Decline, Discard, Draw, Move, Play, Replace, Score, Tear
from tearsim.addons.apart.player import replaceable
from tearsim.addons.apart.saves import load_campaign, save_campaign
from tearsim.addons.apart.screen import narrate, opening, show_hand, show_hit, show_standing, show_table
from tearsim.addons.apart.simulation import DEFAULT_MAX_GAMES
from tearsim.addons.apart.tableau import SIDES
from tearsim.addons.playing import Session, ask, say
from tearsim.draw.saving import picture_format, save_figure
from tearsim.errors import InputError, RuleError, quote, suggest
from tearsim.paper.units import Point

HELP = """\
A set is a run of touching pairs, with at most one single card at each end:
7 7, or 6 7 7, or K A A 2 2 3. A turn is one action:
  play 7h              lay a card where it fits best, and draw one
  play 7h beside 7d    or choose: beside, left, right, above, below, at X Y
  draw 3               take 1 to 5 cards, then discard as many
  score 7h             score the best set around 7H, which is torn up
  score 7h 7d 8h       or name the whole set; the first card is torn
  tear 7h at 9s        tear a card of a set, and throw half at their 9S
  replace 7h at 9s     throw a reserve half of 7H; your 7D returns to the deck
A throw with no "at" aims at their best set. After a hit:
  claim 9s             they lose the best set around 9S; you get half its points
  claim 9s 9c          or name the whole set;  decline  claims nothing
A rank alone will do for a card: play 7. A draw that a deck can't supply
gives the other player the last turn. A scoreless game ends the campaign.
Also: hint, table, picture [FILE], help, quit (all is saved as you go)."""

QUESTIONS = ("help", "hint", "table", "picture", "quit")
_ALIASES = {"?": "help", "p": "play", "d": "draw", "s": "score", "t": "tear", "r": "replace", "c": "claim"}
_ALIASES |= {"h": "hint", "rules": "help", "no": "decline", "pass": "decline", "plot": "picture"}
_IMPLIED = {"discard": "discard", "claim": "claim"}  # the phases in which cards alone are an answer
_NUMBER = re.compile(r"-?[0-9]{1,9}(\.[0-9]+)?")

Words = list[str]


def split_line(campaign: Campaign, line: str) -> tuple[str, str]:
    """The verb of a line that is not empty, and the rest."""
    first, *rest = line.split(maxsplit=1)
    verb = _ALIASES.get(first.casefold(), first.casefold())
    if verb in _READERS or verb in QUESTIONS:
        return verb, "".join(rest)
    if campaign.phase in _IMPLIED and len(first.split(",")[0]) <= 3:
        return _IMPLIED[campaign.phase], line
    raise InputError(f"{quote(first)} is not a move; {suggest(verb, [*_READERS, *QUESTIONS])}")


def read_move(campaign: Campaign, verb: str, rest: str) -> Move:
    return _READERS[verb](campaign, rest.casefold().replace(",", " ").split())


def _cards(words: Words, among: Sequence[Card], where: str) -> Cards:
    """Cards by name. A rank alone stands for the first of that rank that is not yet named."""
    ranks = {word: RANKS.index(word.upper()) for word in words if word.upper() in RANKS}
    named = [as_card(word) for word in words if word not in ranks]
    cards: list[Card] = []
    for word in words:
        free = (card for card in among if RANK[card] == ranks[word] and card not in named + cards)
        card = next(free, None) if word in ranks else as_card(word)
        if card is None:
            raise RuleError(f"there is no {'other ' * (words.count(word) > 1)}{word.upper()} {where}")
        cards.append(card)
    return tuple(cards)


def _card(words: Words, among: Sequence[Card], where: str, example: str) -> Card:
    if len(words) != 1:
        raise InputError(f"name one card {where}, as in: {example}")
    return _cards(words, among, where)[0]


def _point(words: Words) -> Point | None:
    return (float(words[0]), float(words[1])) if len(words) == 2 and all(map(_NUMBER.fullmatch, words)) else None


def _aim(campaign: Campaign, words: Words) -> Aim:
    if not words:
        return None
    words = words[words[0] == "at" :]
    return _point(words) or _card(words, campaign.opponent.tableau.cards, "in their tableau", "... at 9s")


def _in_sets(campaign: Campaign) -> Cards:
    """The player's tableau, with the cards of the best set first."""
    tableau = campaign.player.tableau
    return campaign.settings.best(tableau.sets) + tableau.cards


def _draw(_: Campaign, words: Words) -> Move:
    if len(words) != 1 or not re.fullmatch("-?[0-9]{1,9}", words[0]):
        raise InputError("say how many cards, from 1 to 5, as in: draw 3")
    return Draw(int(words[0]))


def _discard(campaign: Campaign, words: Words) -> Move:
    return Discard(_cards(words, campaign.player.hand, "in your hand"))


def _play(campaign: Campaign, words: Words) -> Move:
    card = _card(words[:1], campaign.player.hand, "in your hand", "play 7h")
    how, *where = [word for word in words[1:] if word not in ("of", "to")] or [""]
    if not how:
        return Play(card)
    if how == "at" and (point := _point(where)):
        return Play(card, at=point)
    if how not in ("beside", "by", "next", *SIDES):
        raise InputError("play one card, and place it beside, left, right, above or below a card, or at X Y")
    neighbour = _card(where, campaign.player.tableau.cards, "in your tableau", "play 7h beside 7d")
    return Play(card, beside=neighbour, side=how if how in SIDES else None)


def _tear(campaign: Campaign, words: Words) -> Move:
    card = _card(words[:1], _in_sets(campaign), "in your tableau", "tear 7h at 9s")
    return Tear(card, at=_aim(campaign, words[1:]))


def _replace(campaign: Campaign, words: Words) -> Move:
    player = campaign.player
    card = _card(words[:1], player.torn, "in your reserve", "replace 7h at 9s")
    half = MATE[card] if card in player.hand and MATE[card] in player.torn else card
    return Replace(
        half, at=_aim(campaign, [word for word in words[1:] if word != "smaller"]), smaller="smaller" in words
    )


def _score(campaign: Campaign, words: Words) -> Move:
    if not words:
        raise InputError("name the card to tear, as in: score 7h")
    cards = _cards(words, _in_sets(campaign), "in your tableau")
    return Score(cards[0], cards=cards if len(cards) > 1 else None)


def _claim(campaign: Campaign, words: Words) -> Move:
    hit = touched(campaign)
    if not words:
        raise InputError("name a touched card, as in: claim 9s")
    cards = _cards(words, hit + campaign.opponent.tableau.cards, "in their tableau")
    return Claim(next((card for card in cards if card in hit), cards[0]), cards=cards if len(cards) > 1 else None)


_READERS: dict[str, Callable[[Campaign, Words], Move]] = {
    "play": _play,
    "draw": _draw,
    "score": _score,
    "tear": _tear,
    "replace": _replace,
    "discard": _discard,
    "claim": _claim,
    "decline": lambda *_: Decline(),
}


def write_move(move: Move) -> str:
    """A bot's move, as a player would type it."""
    verb = type(move).__name__.lower()
    match move:
        case Draw():
            return f"{verb} {move.count}"
        case Discard():
            return f"{verb} {spell(move.cards)}"
        case Play() | Tear() | Replace():
            return f"{verb} {move.card}"
        case Score() | Claim():
            return f"{verb} {spell(dict.fromkeys([move.card, *(move.cards or ())]))}"
    return verb


_PICTURE = Path("apart-table.png")


def _check_picture(picture: Path, save_file: Path) -> None:
    picture_format(picture)
    if os.path.realpath(picture) == os.path.realpath(save_file):
        raise InputError("a picture can't take the place of the campaign's file", source=str(picture))


class CampaignSession(Session[Campaign, Move]):
    command, thing, goal = "apart", "campaign", "Build sets, and score them before a torn card hits them."

    def __init__(self, path: Path, plot: Path | None) -> None:
        super().__init__(path, load_campaign, save_campaign)
        if plot:
            _check_picture(plot, path)
        self.plot = plot
        self.seat_at_keyboard: int | None = None
        #: What was said since the keyboard changed hands.
        self.news: list[str] = []

    def show_start(self, *, is_new: bool) -> None:
        super().show_start(is_new=is_new)
        campaign = self.state
        self.people = sum(not player.bot for player in campaign.players)
        self.stop_after = len(campaign.games) - (campaign.phase != "deal") + DEFAULT_MAX_GAMES
        if is_new:
            say(opening(campaign))

    def show_move(self, before: Campaign, move: Move) -> None:
        for line in narrate(before, move, self.state):
            say(line)
            self.news.append(line)

    def show_end(self) -> None:
        show_standing(self.state)
        self._keep_plot()

    def next_move(self) -> Move:
        campaign = self.state
        if campaign.phase == "deal":
            return self._between_games()
        if campaign.player.bot:
            return choose_move(campaign, bot=campaign.player.bot)
        self._show_turn()
        self._keep_plot()
        return self.typed_move()

    def choices(self) -> str:
        campaign = self.state
        if campaign.phase == "discard":
            return f"Name {campaign.to_discard} to discard, or type hint."
        if campaign.phase == "claim":
            return "claim CARD | decline | hint"
        player = campaign.player
        moves = (
            ["play CARD"] * bool(player.hand) + ["draw 1-5"] + ["score CARD", "tear CARD"] * bool(player.tableau.sets)
        )
        if halves := replaceable(player):
            moves.append(f"replace {'/'.join(halves)}")
        return " | ".join([*moves, "hint", "help"])

    def _between_games(self) -> Move:
        show_standing(self.state)
        if self.people:
            self._keep_plot()
            ask("Press Enter for the next game, or type quit.", str)
        elif len(self.state.games) >= self.stop_after:
            self._keep_plot()
            say(f"Bots can trade hits for ever, so they stop after {DEFAULT_MAX_GAMES} games at a sitting.")
            raise EOFError
        self.news, self.seat_at_keyboard = [], None
        return Deal()

    def _show_turn(self) -> None:
        campaign, throw = self.state, self.state.player.throw
        arriving = self.seat_at_keyboard != campaign.seat
        if arriving and self.people == 2:
            self._hand_over()
        self.seat_at_keyboard, self.news = campaign.seat, []
        if campaign.phase == "claim" and throw:
            show_hit(campaign, throw)
        elif campaign.phase == "discard" and not arriving:
            show_hand(campaign)
        else:
            show_table(campaign)

    def _hand_over(self) -> None:
        """Two people share one screen, and neither may see the other's hand."""
        if self.seat_at_keyboard is not None and sys.stdout.isatty():
            click.clear()
            for line in self.news:
                say(line)
        ask(f"Pass the keyboard to {self.state.player.name}, then press Enter.", str)

    def answer(self, line: str) -> Move | None:
        verb, rest = split_line(self.state, line)
        match verb:
            case "quit":
                raise EOFError
            case "help":
                settings = self.state.settings
                click.echo(HELP)
                table = ", ".join(map(str, settings.points))
                say(f"Sets of 2, 3, ... cards score {table}, then {settings.each_further} more a card.")
            case "hint":
                say(f"Hint: {write_move(choose_move(self.state))}", "bold")
            case "table":
                show_table(self.state)
            case "picture":
                path = Path(rest.strip("\"'")) if rest else self.plot or _PICTURE
                self._draw(path)
                say(f"Wrote {path}")
            case _:
                return read_move(self.state, verb, rest)
        return None

    def _keep_plot(self) -> None:
        if self.plot:
            self._draw(self.plot)

    def _draw(self, path: Path) -> None:
        _check_picture(path, self.path)
        save_figure(self.state.figure(), path)
