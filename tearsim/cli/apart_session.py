"""A campaign of You're Tearing Me Apart at the terminal, saved after every move."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import click

from tearsim.addons.apart import Campaign, Deal, choose_move, save_campaign
from tearsim.addons.apart.moves import Move
from tearsim.addons.apart.simulation import DEFAULT_MAX_GAMES
from tearsim.cli.addon_play import how_to_resume, may_replace
from tearsim.cli.apart_screen import narrate, opening, say, show_hand, show_hit, show_standing, show_table
from tearsim.cli.apart_words import HELP, QUESTIONS, choices, read_move, split_line, write_move
from tearsim.cli.prompts import ask, leaving
from tearsim.draw.saving import picture_format, save_figure
from tearsim.errors import InputError

_PICTURE = Path("apart-table.png")


def play_session(saved: Campaign | None, begin: Callable[[], Campaign], path: Path, plot: Path | None) -> None:
    if plot:
        _check_picture(plot, path)
    if saved and saved.outcome:
        _Session(saved, path, plot).run()
        if not may_replace("campaign", path):
            return
        saved = None
    campaign = saved or begin()
    save_campaign(campaign, path)
    with leaving(how_to_resume("apart", path)):
        say(f"Resuming {path}." if saved else f"A new campaign (seed {campaign.seed}), saved in {path}.")
        say("Build sets, and score them before a torn card hits them. Type help to see how.")
        if not saved:
            say(opening(campaign))
        _Session(campaign, path, plot).run()


def _check_picture(picture: Path, save_file: Path) -> None:
    picture_format(picture)
    if os.path.realpath(picture) == os.path.realpath(save_file):
        raise InputError("a picture can't take the place of the campaign's file", source=str(picture))


class _Session:
    def __init__(self, campaign: Campaign, path: Path, plot: Path | None) -> None:
        self.campaign, self.path, self.plot = campaign, path, plot
        self.people = sum(not player.bot for player in campaign.players)
        self.stop_after = len(campaign.games) - (campaign.phase != "deal") + DEFAULT_MAX_GAMES
        self.seat_at_keyboard: int | None = None
        #: What was said since the keyboard changed hands.
        self.news: list[str] = []

    def run(self) -> None:
        while not self.campaign.outcome:
            before, move = self.campaign, self._next_move()
            self.campaign = before.apply(move)
            save_campaign(self.campaign, self.path)
            for line in narrate(before, move, self.campaign):
                say(line)
                self.news.append(line)
        show_standing(self.campaign)
        self._keep_plot()

    def _next_move(self) -> Move:
        campaign = self.campaign
        if campaign.phase == "deal":
            return self._between_games()
        if campaign.player.bot:
            return choose_move(campaign, bot=campaign.player.bot)
        self._show_turn()
        self._keep_plot()
        say(choices(campaign), dim=True)
        while not (move := ask(f"{campaign.player.name}>", self._answer)):
            pass
        return move

    def _between_games(self) -> Move:
        show_standing(self.campaign)
        if self.people:
            self._keep_plot()
            ask("Press Enter for the next game, or type quit.", str)
        elif len(self.campaign.games) >= self.stop_after:
            self._keep_plot()
            say(f"Bots can trade hits for ever, so they stop after {DEFAULT_MAX_GAMES} games at a sitting.")
            raise EOFError
        self.news, self.seat_at_keyboard = [], None
        return Deal()

    def _show_turn(self) -> None:
        campaign, throw = self.campaign, self.campaign.player.throw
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
        ask(f"Pass the keyboard to {self.campaign.player.name}, then press Enter.", str)

    def _answer(self, line: str) -> Move | None:
        """A legal move, or None once a question is answered."""
        if not line:
            say(choices(self.campaign), dim=True)
            return None
        verb, rest = split_line(self.campaign, line)
        if verb in QUESTIONS:
            self._question(verb, rest)
            return None
        move = read_move(self.campaign, verb, rest)
        self.campaign.apply(move)
        return move

    def _question(self, verb: str, rest: str) -> None:
        match verb:
            case "quit":
                raise EOFError
            case "help":
                settings = self.campaign.settings
                click.echo(HELP)
                table = ", ".join(map(str, settings.points))
                say(f"Sets of 2, 3, ... cards score {table}, then {settings.each_further} more a card.")
            case "hint":
                say(f"Hint: {write_move(choose_move(self.campaign))}", bold=True)
            case "table":
                show_table(self.campaign)
            case "picture":
                path = Path(rest.strip("\"'")) if rest else self.plot or _PICTURE
                self._draw(path)
                say(f"Wrote {path}")

    def _keep_plot(self) -> None:
        if self.plot:
            self._draw(self.plot)

    def _draw(self, path: Path) -> None:
        _check_picture(path, self.path)
        save_figure(self.campaign.figure(), path)
