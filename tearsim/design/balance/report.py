"""`balance`, and the report that it returns."""

import html
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from tearsim.design.balance.advice import on_deck, on_sheet, standing, verdict
from tearsim.design.balance.model import rerated
from tearsim.design.balance.par import Pars, par_tasks
from tearsim.design.balance.piles import Piles
from tearsim.design.balance.rating import MAX_GAMES, rate
from tearsim.design.balance.sheet_report import SheetReport
from tearsim.design.balance.tasks import EFFORT, HAND, Method, Progress, part_of, run_part
from tearsim.errors import InputError, as_count, blame, quote, within_limit
from tearsim.files.json_text import dump_json
from tearsim.files.text import PathLike, file_format, write_whole
from tearsim.formats.loading import deck_for
from tearsim.play.batch import batch
from tearsim.quest.cards import Deck
from tearsim.quest.grammar import counted
from tearsim.quest.scoring import as_sheet
from tearsim.quest.sheet import Sheet
from tearsim.solver.limits import LENGTH

REPORT_FORMATS = ("html", "json")
MAX_SHEETS = 200
#: The part of the progress bar that the games fill.
_GAMES_SHARE = 0.7


@dataclass(frozen=True, eq=False, repr=False)
class Balance:
    """How well some layouts play with a deck, and what to change."""

    _ranked: tuple[SheetReport, ...]
    effort: float
    seed: int

    def __repr__(self) -> str:
        return f"<Balance of {counted(len(self._ranked), 'layout')}. {verdict(self._ranked)}>"

    def _repr_html_(self) -> str:
        """In a frame, to keep its styles from the notebook's."""
        return f'<iframe srcdoc="{html.escape(self.to_html())}" style="width:100%;height:720px;border:0"></iframe>'

    @property
    def ranking(self) -> dict[str, float]:
        """Each sheet's name and its rating out of 100, best first."""
        return {one.rated.name: one.rated.rating for one in self._ranked}

    @property
    def best(self) -> Sheet:
        return self._ranked[0].rated.sheet

    @property
    def advice(self) -> list[str]:
        """The verdict, then what to change in the deck and on the best sheet."""
        found = [*on_deck(self._ranked), *on_sheet(self._ranked[0])]
        return [verdict(self._ranked), *map(str, found)]

    def rerate(self, sheet: Sheet | None = None, *, deck: Deck | None = None) -> float:
        """Estimate the rating of the best sheet after a change of points or of a few icons, without playing again.

        The deck is `deck`, else the one that `sheet` carries, else the report's. Paper and recipes must be the same.
        """
        sheet = replace(self.best, deck=None) if sheet is None else as_sheet(sheet)
        cards = self._ranked[0].rated.deck if deck is None and sheet.deck is None else chosen_deck(sheet, deck)
        return rerated(self._ranked[0].rated, sheet, cards)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": "tearsim-balance",
            "version": 1,
            "effort": self.effort,
            "seed": self.seed,
            "length": self._ranked[0].rated.method.length,
            "hand": self._ranked[0].rated.method.hand,
            "verdict": verdict(self._ranked),
            "advice": [one.to_dict() for one in on_deck(self._ranked)],
            "sheets": [
                sheet.to_dict()
                | {"verdict": standing(sheet.rated), "advice": [one.to_dict() for one in on_sheet(sheet)]}
                for sheet in self._ranked
            ],
        }

    def rows(self) -> list[dict[str, Any]]:
        """One for each sheet, deal and hand, for pandas or CSV."""
        return [row for sheet in self._ranked for row in sheet.rows()]

    def to_html(self) -> str:
        from tearsim.design.balance.page import page

        return page(self._ranked)

    def save(self, path: PathLike) -> None:
        """Write the report as .html or .json, by the file's name."""
        write_whole(path, self.to_html() if file_format(path, REPORT_FORMATS) == "html" else dump_json(self.to_dict()))


def balance(
    sheets: Sheet | Iterable[Sheet] | Mapping[str, Sheet],
    *,
    deck: Deck | None = None,
    effort: float = EFFORT,
    seed: int = 0,
    length: float = LENGTH,
    hand: str = HAND,
    games: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    resume: PathLike | None = None,
    progress: Progress | None = None,
) -> Balance:
    """Have bots play whole games on each sheet, rank the sheets, and say what to change.

    `sheets` is one, several, or a mapping from the names to show. Without `deck`, each is played with its own.
    `length` is the most tearing in a round, and `hand` that of most players. There are `games` on each sheet: by
    default about 30 for each unit of `effort`, and a quarter as many again with bonus cards. `effort` is also that of
    each solve for par, and `seed` affects only par, so that one game has one rating.
    The work runs on `workers` processes (by default one a core; 1 stays in this process) or on the Dask cluster at
    `scheduler`, with the same result. Finished work is kept in the file `resume`, and is not done again.
    `progress` is called with the fraction done and a remark.
    """
    method, report = Method.checked(effort, seed, length, hand), as_progress(progress)
    within_limit(count := 0 if games is None else as_count("games", games), MAX_GAMES, "whole games in a report")
    decked, deals = {}, []
    for name, sheet in _named(sheets).items():
        decked[name] = sheet, chosen_deck(sheet, deck)
        with blame(name):
            deals.append(par_tasks(sheet, Piles(*decked[name]), method))
    with batch(workers=workers, scheduler=scheduler, resume=resume) as tasks:
        rated = rate(decked, method, tasks, part_of(report, 0, _GAMES_SHARE), count=count, explain=True)
        lines = [line for some in deals for line in some.values()]
        plays = iter(run_part(tasks, lines, "first rounds", part_of(report, _GAMES_SHARE, 1)))
    pars = (Pars(method, {deal: next(plays) for deal in some}) for some in deals)
    ranked = sorted(map(SheetReport, rated, pars), key=lambda one: -one.rated.rating)
    return Balance(tuple(ranked), method.effort, method.seed)


def as_progress(progress: Progress | None) -> Progress:
    if progress is not None and not callable(progress):
        raise InputError(f"progress must be a function of the fraction done and a remark, not {quote(progress)}")
    return progress or (lambda *_: None)


def chosen_deck(sheet: Sheet, deck: Deck | None) -> Deck:
    if deck is not None and not isinstance(deck, Deck):
        raise InputError(f"expected a deck from load_deck, got {quote(deck)}")
    return deck_for(sheet, deck)


def _named(sheets: object) -> dict[str, Sheet]:
    if isinstance(sheets, Mapping):
        named = {str(name): as_sheet(sheet) for name, sheet in sheets.items()}
    else:
        named = {}
        for sheet in map(
            as_sheet, sheets if isinstance(sheets, Iterable) and not isinstance(sheets, str) else [sheets]
        ):
            named[unique(sheet.name or "Sheet", named)] = sheet
            within_limit(len(named), MAX_SHEETS, "sheets in a report")
    within_limit(len(named), MAX_SHEETS, "sheets in a report")
    if not named:
        raise InputError("a report needs at least one sheet")
    return named


def unique(name: str, taken: Mapping[str, object]) -> str:
    """The name, numbered if another sheet has it."""
    return next(new for n in range(1, len(taken) + 2) if (new := name if n == 1 else f"{name} ({n})") not in taken)
