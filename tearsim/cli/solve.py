import os
from pathlib import Path
from typing import Any

import click

import tearsim
from tearsim.cli import options
from tearsim.cli.replay import print_rounds
from tearsim.cli.verdicts import print_verdicts
from tearsim.errors import blame
from tearsim.files.text import output_format
from tearsim.formats.saving import TEARS_FORMATS
from tearsim.paper.wobble import HANDS
from tearsim.quest.cards import Card, Deck
from tearsim.quest.standings import Standings
from tearsim.solver.budget import SECONDS
from tearsim.solver.limits import CLEARANCE, LENGTH, NECK
from tearsim.solver.solve import GamePlan, Plan
from tearsim.terminal import console, print_json, progress_bar, tell


@click.command("solve")
@click.argument("sheet")
@options.cards(required=False)
@click.option("--boss", metavar="ID", help="Solve a whole game against this boss.")
@click.option("--monster", "monsters", metavar="ID", multiple=True, help="A game's three monsters, in order.")
@click.option("--bonus", "bonuses", metavar="ID", multiple=True, help="A game's three bonus cards, if any, in order.")
@options.millimetres("--length", LENGTH, "The most tearing in a round.")
@options.millimetres("--clearance", None, f"How far to keep from icons that matter.  [default: {CLEARANCE:g}]")
@click.option("--hand", type=click.Choice(list(HANDS), case_sensitive=False), help="Use this hand's clearance.")
@options.neck(NECK)
@options.snap
@options.tolerance
@click.option("--seconds", type=options.Amount(min=0), metavar="S", help=f"How long to search.  [default: {SECONDS:g}]")
@click.option(
    "--effort",
    type=options.Amount(min=0),
    metavar="N",
    help="A fixed amount of search in place of --seconds, so that the plan repeats. 1 is quick, 20 thorough.",
)
@options.seed()
@options.deck
@options.opener
@options.out("Write the tears (.json, .csv or .svg), or a game's record (.json).", required=False)
@options.plot
@options.as_json
def command(
    sheet: str,
    card_ids: tuple[str, ...],
    boss: str | None,
    monsters: tuple[str, ...],
    bonuses: tuple[str, ...],
    clearance: float | None,
    hand: str | None,
    deck_file: Path | None,
    opener: options.Opener,
    out_file: Path | None,
    plot_file: Path | None,
    as_json: bool,
    **search: Any,
) -> None:
    """Find the best tears that a hand could make.

    With --card, for one round. With --boss and three of --monster, for a whole game.
    SHEET is a built-in name (meadow, den) or a .json or .svg file.
    """
    if bool(card_ids) == bool(boss or monsters or bonuses) or not (card_ids or boss):
        raise click.UsageError("Give either --card for one round, or --boss and three of --monster for a game.")
    if hand and clearance is not None:
        raise click.UsageError("Give --hand or --clearance, not both.")
    if search["seconds"] is not None and search["effort"] is not None:
        raise click.UsageError("Give --seconds or --effort, not both.")
    search["clearance"] = HANDS[hand].clearance if hand else CLEARANCE if clearance is None else clearance
    if out_file and plot_file and os.path.realpath(out_file) == os.path.realpath(plot_file):
        raise click.UsageError("Give --out and --plot different files.")
    page, deck = opener.sheet(sheet), tearsim.load_deck(deck_file)
    if out_file:
        output_format(out_file, ("json",) if boss else TEARS_FORMATS)
    with blame(f"{sheet}, with --tolerance"):
        page.cores(search["tolerance"])

    plan: Plan | GamePlan
    if boss:
        (leader,), foes, extras = _dealt(
            deck, deck_file, {"--boss": (boss,), "--monster": monsters, "--bonus": bonuses}
        )
        with progress_bar("Solving") as progress:
            plan = tearsim.solve_game(page, leader, foes, bonuses=extras, progress=progress, **search)
        if out_file:
            tearsim.save_game(plan.game, out_file)
    else:
        (cards,) = _dealt(deck, deck_file, {"--card": card_ids})
        options.note_unsupplied(cards, page)
        with progress_bar("Solving") as progress:
            plan = tearsim.solve(page, cards, progress=progress, **search)
        if out_file:
            tearsim.save_tears(plan.tears, out_file)
    if out_file:
        tell(f"Wrote {out_file}")
    if plot_file:
        tearsim.plot(plan.result, plot_file)
    if as_json:
        print_json(plan.to_dict())
    else:
        _print_plan(plan)


def _dealt(deck: Deck, deck_file: Path | None, ids: dict[str, tuple[str, ...]]) -> list[list[Card]]:
    dealt = []
    for flag, card_ids in ids.items():
        with blame(flag if deck_file is None else f"{flag}, in {deck_file}"):
            dealt.append([deck[card_id] for card_id in card_ids])
        options.note_goals(dealt[-1])
    return dealt


def _print_plan(plan: Plan | GamePlan) -> None:
    if isinstance(plan, GamePlan):
        print_rounds(Standings.of(plan.game))
    else:
        print_verdicts(plan.result)
    console().print(f"Par: {plan}.", style="bold")
