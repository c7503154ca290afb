import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import tearsim
from tearsim.cli import options, plotting
from tearsim.cli.replay import print_rounds
from tearsim.cli.verdicts import print_verdicts
from tearsim.errors import blame
from tearsim.files.text import output_format
from tearsim.formats.saving import TEARS_FORMATS
from tearsim.paper.wobble import HANDS
from tearsim.quest.cards import Card
from tearsim.quest.sheet import Sheet
from tearsim.quest.standings import Standings
from tearsim.solver.budget import SECONDS
from tearsim.solver.limits import CLEARANCE, LENGTH, NECK
from tearsim.solver.solve import GamePlan, Plan
from tearsim.terminal import console, print_json, progress_bar, tell


def search_options(command: Callable[..., None]) -> Callable[..., None]:
    """The flags that `solve` and `advise` share."""

    @functools.wraps(command)
    def run(**given: Any) -> None:
        for one, other in (("hand", "clearance"), ("seconds", "effort")):
            if given[one] is not None and given[other] is not None:
                raise click.UsageError(f"Give --{one} or --{other}, not both.")
        if given["clearance"] is None:
            del given["clearance"]
        command(**given)

    amount, hands = options.Amount(min=0), click.Choice(list(HANDS), case_sensitive=False)
    effort = "A fixed amount of search in place of --seconds, so that the plan repeats. 1 is quick, 20 thorough."
    start = "Start from these tears, and score no less than they do."
    flags = (
        options.millimetres("--clearance", None, f"How far to keep from icons that matter.  [default: {CLEARANCE:g}]"),
        click.option("--hand", type=hands, help="Use this hand's clearance."),
        click.option("--start", "start_file", type=options.FILE, metavar="TEARS", help=start),
        click.option("--seconds", type=amount, metavar="S", help=f"How long to search.  [default: {SECONDS:g}]"),
        click.option("--effort", type=amount, metavar="N", help=effort),
        options.seed(),
    )
    flagged: Callable[..., None] = run
    for flag in reversed(flags):
        flagged = flag(flagged)
    return flagged


def check_outputs(out_file: Path | None, formats: tuple[str, ...], plot_file: Path | None) -> None:
    """Refuse files that can't be written, before the search."""
    if out_file and plot_file and os.path.realpath(out_file) == os.path.realpath(plot_file):
        raise click.UsageError("Give --out and --plot different files.")
    if out_file:
        output_format(out_file, formats)


@click.command("solve")
@click.argument("sheet")
@options.cards(required=False)
@click.option("--boss", metavar="ID", help="Solve a whole game against this boss.")
@click.option("--monster", "monsters", metavar="ID", multiple=True, help="A game's three monsters, in order.")
@click.option("--bonus", "bonuses", metavar="ID", multiple=True, help="A game's three bonus cards, if any, in order.")
@options.millimetres("--length", LENGTH, "The most tearing in a round.")
@options.neck(NECK)
@search_options
@options.snap
@options.tolerance
@options.decks
@options.opener
@options.out("Write the tears (.json, .csv or .svg), or a game's record (.json).", required=False)
@plotting.plot
@options.as_json
def command(
    sheet: str,
    card_ids: tuple[str, ...],
    boss: str | None,
    monsters: tuple[str, ...],
    bonuses: tuple[str, ...],
    start_file: Path | None,
    decks: options.Decks,
    opener: options.Opener,
    out_file: Path | None,
    picture: plotting.PictureRequest,
    as_json: bool,
    **search: Any,
) -> None:
    """Find the best tears that a hand could make.

    With --card, for one round. With --boss and three of --monster, for a whole game.
    SHEET is a built-in name (meadow, den) or a .json or .svg file.
    """
    if bool(card_ids) == bool(boss or monsters or bonuses) or not (card_ids or boss):
        raise click.UsageError("Give either --card for one round, or --boss and three of --monster for a game.")
    if boss and start_file:
        raise click.UsageError("--start is for one round. For the next round of a game, use `tearsim advise`.")
    check_outputs(out_file, ("json",) if boss else TEARS_FORMATS, picture.path)
    page = opener.sheet(sheet)
    with blame(f"{sheet}, with --tolerance"):
        page.cores(search["tolerance"])

    plan: Plan | GamePlan
    if boss:
        (leader,), foes, extras = _dealt(page, decks, {"--boss": (boss,), "--monster": monsters, "--bonus": bonuses})
        with progress_bar("Solving") as progress:
            plan = tearsim.solve_game(page, leader, foes, bonuses=extras, progress=progress, **search)
        if out_file:
            tearsim.save_game(plan.game, out_file)
    else:
        (cards,) = _dealt(page, decks, {"--card": card_ids})
        options.note_unsupplied(cards, page)
        start = opener.tears(start_file) if start_file else ()
        with progress_bar("Solving") as progress:
            plan = tearsim.solve(page, cards, start=start, progress=progress, **search)
        if out_file:
            tearsim.save_tears(plan.tears, out_file)
    if out_file:
        tell(f"Wrote {out_file}")
    picture.save(plan.result)
    if as_json:
        print_json(plan.to_dict())
    else:
        _print_plan(plan)


def _dealt(sheet: Sheet, decks: options.Decks, ids: dict[str, tuple[str, ...]]) -> list[list[Card]]:
    deck, dealt = decks.deck(sheet), []
    for flag, card_ids in ids.items():
        with blame(flag if decks.deck_file is None else f"{flag}, in {decks.deck_file}"):
            dealt.append([deck[card_id] for card_id in card_ids])
        options.note_goals(dealt[-1])
    return dealt


def _print_plan(plan: Plan | GamePlan) -> None:
    if isinstance(plan, GamePlan):
        print_rounds(Standings.of(plan.game))
    else:
        print_verdicts(plan.result)
    console().print(f"Par: {plan}.", style="bold")
