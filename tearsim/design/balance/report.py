"""`balance`, and the report that it returns."""

import html
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from tearsim.design.balance.advice import Advice, on_deck, on_sheet, verdict
from tearsim.design.balance.rating import Appraisal
from tearsim.design.generate.presets import deck_or_built_in
from tearsim.errors import InputError, as_count, blame, within_limit
from tearsim.files.json_text import dump_json
from tearsim.files.text import PathLike, file_format, write_whole
from tearsim.quest.cards import Deck
from tearsim.quest.scoring import as_sheet
from tearsim.quest.settings import as_amount
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import counted

REPORT_FORMATS = ("html", "json")
MAX_SHEETS = 200
EFFORT = 1.0


@dataclass(frozen=True, eq=False, repr=False)
class Balance:
    """How well some layouts play with a deck, and what to change."""

    _ranked: tuple[Appraisal, ...]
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
        return {sheet.name: sheet.rating for sheet in self._ranked}

    @property
    def best(self) -> Sheet:
        return self._ranked[0].survey.sheet

    @property
    def advice(self) -> list[str]:
        """The verdict, then what to change in the deck and on the best sheet."""
        found = [*on_deck(self._ranked), *on_sheet(self._ranked[0])]
        return [verdict(self._ranked), *(f"{one.finding} {one.remedy}" for one in found)]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": "tearsim-balance",
            "version": 1,
            "effort": self.effort,
            "seed": self.seed,
            "verdict": verdict(self._ranked),
            "advice": _dicts(on_deck(self._ranked)),
            "sheets": [sheet.to_dict() | {"advice": _dicts(on_sheet(sheet))} for sheet in self._ranked],
        }

    def to_html(self) -> str:
        from tearsim.design.balance.page import page

        return page(self._ranked, effort=self.effort, seed=self.seed)

    def save(self, path: PathLike) -> None:
        """Write the report as .html or .json, by the file's name."""
        write_whole(path, self.to_html() if file_format(path, REPORT_FORMATS) == "html" else dump_json(self.to_dict()))


def _dicts(found: Iterable[Advice]) -> list[dict[str, Any]]:
    return [asdict(one) | {"icons": list(one.icons)} for one in found]


def balance(
    sheets: Sheet | Iterable[Sheet] | Mapping[str, Sheet],
    *,
    deck: Deck | None = None,
    effort: float = EFFORT,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    resume: PathLike | None = None,
    progress: Callable[[float, str], None] | None = None,
) -> Balance:
    """Solve every deal of the deck on each sheet, rank the sheets, and say what to change.

    `sheets` is one, several, or a mapping from the names to show. `effort` is that of each solve.
    The work runs on `workers` processes (by default one a core; 1 stays in this process) or on the Dask cluster at
    `scheduler`, with the same result. Finished work is kept in the file `resume`, and is not done again.
    `progress` is called with the fraction done and a remark.
    """
    from tearsim.design.balance.survey import deals_on, survey  # late, to keep `import tearsim` quick
    from tearsim.design.batch import batch

    cards, seed, dealt = deck_or_built_in(deck), as_count("seed", seed), {}
    for name, sheet in _named(sheets).items():
        with blame(name):
            dealt[name] = sheet, deals_on(sheet, cards)
    if not (effort := as_amount("effort", effort)):
        raise InputError("effort must be more than 0")
    with batch(workers=workers, scheduler=scheduler, resume=resume) as tasks:
        surveys = survey(dealt, tasks, effort=effort, seed=seed, progress=progress or (lambda *_: None))
    return Balance(tuple(sorted(map(Appraisal, surveys), key=lambda sheet: -sheet.rating)), effort, seed)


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
