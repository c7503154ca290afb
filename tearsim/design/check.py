"""Every defect of a layout, at once."""

import numpy as np
import shapely

from tearsim.design.findings import Finding, Findings, report
from tearsim.design.nearness import TOUCH, Search
from tearsim.design.playability import Playability
from tearsim.design.recipes import deck_or_built_in
from tearsim.quest.cards import Deck
from tearsim.quest.cores import TOLERANCE
from tearsim.quest.scoring import as_sheet
from tearsim.quest.settings import as_amount
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import listed
from tearsim.solver.limits import CLEARANCE

Pair = tuple[int, int]


def check(sheet: Sheet, *, deck: Deck | None = None, clearance: float = CLEARANCE) -> Findings:
    """Find what makes a sheet unplayable (`errors`), and what makes it play badly with a deck (`warnings`).

    `clearance` is how many millimetres a hand needs on each side of a tear.
    """
    sheet, deck, gap = as_sheet(sheet), deck_or_built_in(deck), 2 * as_amount("clearance", clearance)
    faces = front, back = np.split(np.arange(len(sheet.icons)), [len(sheet.front)])
    search = Search(sheet.silhouettes)
    overlaps: list[Pair] = []
    narrow: list[Pair] = []
    for face in faces:
        found = search.overlaps(face, face)
        overlaps += sorted(found.pairs)
        if found.complete:  # a huge pile has overlaps that were never looked at, and they must not pass for gaps
            narrow += sorted(search.closer(face, face, gap).pairs - found.pairs)
    # The scorer goes by cores, so only they prove that no piece can have one icon without the other.
    play = Playability(sheet, deck, Search(sheet.cores(TOLERANCE).insides).meeting(back, front).of)
    hemmed_in = play.hemmed_in(search.closer(play.holdable, front, gap).of)

    def both(pair: Pair) -> str:
        return " and ".join(sheet.icons[n].id for n in pair)

    def overlap_words(pair: Pair) -> str:
        return f"{both(pair)} overlap on the {sheet.icons[pair[0]].side}."

    def gap_words(pair: Pair) -> str:
        return f"{both(pair)} are {int(search.gap(*pair) * 100 + TOUCH) / 100:g} mm apart; a tear needs {gap:g} mm."

    def hemmed_in_words(n: int) -> str:
        names = listed(sheet.icons[other].id for other in hemmed_in[n])
        takes = "takes them together" if len(hemmed_in[n]) > 1 else "takes it"
        return f"{sheet.icons[n].id} lies within {gap:g} mm of {names} on the front, and no quest {takes}."

    errors = report(sheet, "overlap", [(pair, pair) for pair in overlaps], overlap_words) + _off_sheet(sheet)
    warnings = report(sheet, "narrow-gap", [(pair, pair) for pair in narrow], gap_words)
    warnings += report(sheet, "narrow-gap", [([n, *near], n) for n, near in hemmed_in.items()], hemmed_in_words)
    return Findings(sheet, tuple(errors), tuple(warnings + play.warnings()))


def _off_sheet(sheet: Sheet) -> list[Finding]:
    paper = sheet.paper.shape.buffer(TOUCH, quad_segs=1)
    shapely.prepare(paper)

    def words(n: int) -> str:
        icon, how = sheet.icons[n], "crosses the edge of" if paper.intersects(sheet.silhouettes[n]) else "lies outside"
        return f"{icon.id}, on the {icon.side}, {how} the sheet."

    outside = np.flatnonzero(~shapely.contains_properly(paper, sheet.silhouettes)).tolist()
    return report(sheet, "off-sheet", [([n], n) for n in outside], words)
