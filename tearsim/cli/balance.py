import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import tearsim
from tearsim.cli import options
from tearsim.cli.generate import generated
from tearsim.design.balance.measures import TARGETS
from tearsim.design.balance.rating import GAMES, MAX_GAMES
from tearsim.design.balance.report import MAX_SHEETS, REPORT_FORMATS, unique
from tearsim.design.balance.tasks import EFFORT, HAND
from tearsim.design.generate.presets import PRESETS
from tearsim.errors import blame, quote
from tearsim.files.rows import write_csv
from tearsim.files.text import output_format
from tearsim.paper.wobble import HANDS
from tearsim.processes import MAX_WORKERS
from tearsim.quest.sheet import Sheet
from tearsim.solver.limits import LENGTH
from tearsim.terminal import INTERRUPTED, console, plain, print_json, progress_bar, tell

_RANKS_SHOWN = 10


def _seeds(_context: click.Context, _flag: click.Parameter, text: str | None) -> list[int]:
    seeds: dict[int, None] = {}
    for part in [] if text is None else text.split(","):
        found = re.fullmatch(r"\s*(\d{1,30})\s*(?:[-–]\s*(\d{1,30})\s*)?", part)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise click.BadParameter(f"expected seeds such as 1-8 or 3,7,12; got {quote(text)}.")
        seeds |= dict.fromkeys(range(int(found[1]), int(found[2] or found[1]) + 1)[: MAX_SHEETS + 1])
        if len(seeds) > MAX_SHEETS:
            raise click.BadParameter(f"over the limit of {MAX_SHEETS} sheets in a report.")
    return list(seeds)


def solving_options(command: options.F) -> options.F:
    """The flags that `balance` and `tune` share: who plays, and where the work runs."""
    hands, workers = click.Choice(list(HANDS), case_sensitive=False), click.IntRange(1, MAX_WORKERS)
    resuming = "Keep finished work in this file, and reuse it. By default, it is kept beside --out until the end."
    flags = (
        options.millimetres("--length", LENGTH, "The most tearing in a round."),
        click.option("--hand", type=hands, default=HAND, help="The hand that most players have."),
        click.option("--workers", type=workers, metavar="N", help="Processes. By default, one a core."),
        click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead: tcp://HOST:8786."),
        click.option("--resume", type=options.FILE, help=resuming),
    )
    for flag in reversed(flags):
        command = flag(command)
    return command


def progress_file(out_file: Path) -> Path:
    return out_file.with_name(f"{out_file.name}.progress")


@click.command("balance")
@click.argument("names", metavar="[SHEET]...", nargs=-1)
@options.out("The report to write: .html or .json.", required=False)
@click.option("--seeds", metavar="LIST", callback=_seeds, help="Also judge what `generate` makes of these: 1-8 or 3,7.")
@click.option(
    "--preset", type=click.Choice(list(PRESETS), case_sensitive=False), default="meadow", help="The style for --seeds."
)
@click.option("--built-in/--no-built-in", default=True, help="Whether --seeds may use built-in kinds beside --kind.")
@options.decks
@options.opener
@click.option(
    "--effort",
    type=options.Amount(min=0, min_open=True),
    metavar="N",
    default=EFFORT,
    help="More plays more games, for a surer rating, and finds better pars.",
)
@options.seed()
@click.option(
    "--games",
    type=click.IntRange(0, MAX_GAMES),
    metavar="N",
    help=f"Whole games for bots to play on each sheet. By default {GAMES} or a few more, times the effort.",
)
@solving_options
@options.csv_file
@options.as_json
def command(
    names: tuple[str, ...],
    out_file: Path | None,
    seeds: list[int],
    preset: str,
    built_in: bool,
    decks: options.Decks,
    csv_file: Path | None,
    opener: options.Opener,
    resume: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Report how well layouts play, and what to change.

    Each SHEET is a built-in name (meadow, den) or a .json or .svg file. An interrupted run goes on where it
    stopped when it is run again.
    """
    if not names and not seeds:
        raise click.UsageError("Give a SHEET, or --seeds.")
    if not (out_file or as_json or csv_file):
        raise click.UsageError("Give --out FILE.html, --csv FILE or --json.")
    if out_file:
        output_format(out_file, REPORT_FORMATS)
    sheets = _opened(names, opener)
    if decks.given:
        sheets = {name: replace(sheet, deck=decks.deck(sheet)) for name, sheet in sheets.items()}
    for seed in seeds:
        with blame(f"--seeds, {seed}"):
            sheet = generated(preset, decks, seed=seed, kinds=opener.kinds, built_in=built_in)
        sheets[unique(f"Seed {seed}", sheets)] = sheet

    kept_work = resume or (out_file and progress_file(out_file))
    try:
        with progress_bar("Playing") as progress:
            report = tearsim.balance(sheets, resume=kept_work, progress=progress, **settings)
    except KeyboardInterrupt:
        tell(f"Stopped. Run the same command to go on: finished work is in {kept_work}." if kept_work else "Stopped.")
        raise click.exceptions.Exit(INTERRUPTED) from None
    if out_file:
        report.save(out_file)
    if csv_file:
        write_csv(csv_file, report.rows())
    if kept_work and not resume:
        kept_work.unlink(missing_ok=True)
    if as_json:
        print_json(report.to_dict())
    else:
        _print_summary(report)
    if out_file:
        tell(f"Wrote {out_file}")


def _opened(names: tuple[str, ...], opener: options.Opener) -> dict[str, Sheet]:
    """By their titles; but drafts of one sheet share a title, so those go by their files."""
    sheets = {name: opener.sheet(name) for name in names}
    titles = Counter(sheet.name for sheet in sheets.values())
    named: dict[str, Sheet] = {}
    for name, sheet in sheets.items():
        named[unique(sheet.name if sheet.name and titles[sheet.name] == 1 else name, named)] = sheet
    return named


def print_measures(*runs: dict[str, float]) -> None:
    """A line for each measure, with its value in each run and whether the last is enough."""
    for name, target in TARGETS.items():
        values, note = (
            " to ".join(f"{run[name]:.2f}" for run in runs),
            "" if target.is_met(runs[-1][name]) else "  missed",
        )
        console().print(f"  {target.title:19} {values}  (needs {target.demand}){note}", highlight=False)


def _print_summary(report: tearsim.Balance) -> None:
    screen, (verdict, *advice) = console(), report.advice
    screen.print(plain(verdict), style="bold")
    if len(report.ranking) > 1:
        for rank, (name, rating) in enumerate(list(report.ranking.items())[:_RANKS_SHOWN], 1):
            screen.print(f"{rank:3}. {rating:5.1f}  {plain(name)}")
    best = report.to_dict()["sheets"][0]
    screen.print()
    print_measures(best["measures"])
    for line in advice:
        screen.print(f"\n- {plain(line)}")
