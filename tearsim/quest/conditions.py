"""A quest's special rules: for each, its key in a file, its test, its wording and its hints to other modules.

To add one, write a subclass of `Condition`, list it in `CONDITIONS`, and give `Conditions` a field of the same name.
Deck files and tables, cards, verdicts, the editor's form, wobble, the solver, check and the generator all work from
this module. Then run `make schemas`.

The test alone makes every score right. The solver, check and the generator plan from `Hints`, so give a `hint` too:
without one the solver also tears pieces that fail, and check can't tell that a quest is impossible.
"""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any, ClassVar, Generic, Literal, TypeVar

from tearsim.language import N_, _, ngettext
from tearsim.paper.paper import Paper
from tearsim.paper.pickling import PicklesFields
from tearsim.paper.units import GRID
from tearsim.quest.grammar import listed
from tearsim.quest.icons import Category, Icon, Kind
from tearsim.quest.names import USUAL_NAMES, Adjective, Names

#: Names of kinds or wilds, each with its count.
Counts = tuple[tuple[str, int], ...]
#: What a file may hold for a condition: true or false, a whole number from 0, an area or a length above 0,
#: or `Counts` of the back.
Form = Literal["flag", "count", "area", "length", "icons"]

BACK_WILDS: dict[str, Category] = {"any-treasure": "treasure", "any-curse": "curse"}
_AREA_ROUNDING = 1e-4  # mm², the last digit of the area that `score` reports
_LENGTH_ROUNDING = 2 * GRID  # mm; both ends of a span are rounded to the grid
_STRIDE = 25  # mm for each icon; a piece this long comes with no effort
_ROOMY = 400  # mm² for each icon; a limit below this makes a quest as hard as one more icon would

V = TypeVar("V")


@dataclass(frozen=True)
class PieceFacts:
    """All that a condition may know of a piece."""

    #: The piece and the printed sheet. Only for a condition that sets `reads_shape`.
    paper: Paper
    sheet: Paper
    #: Every icon on its back, whole or partial.
    back: tuple[Icon, ...]
    #: The whole icons on its back. With a neck, treasure and a corner count only if the body reaches them (rule S9).
    whole_back: tuple[Icon, ...]
    has_corner: bool
    neck: float


@dataclass(frozen=True)
class Hints:
    """What a quest's rules mean to code that plans pieces or lays out sheets.

    A piece that goes against a hint can't score. One that follows them all must still be judged by the scorer.
    """

    #: How many of the sheet's corners the piece must have.
    corners: int = 0
    #: Whether it must touch no icon on the back.
    clear_back: bool = False
    #: The largest that it may be, in mm².
    area: float = math.inf
    #: The smallest that it may be, in mm², and the least that its greatest span may be, in mm.
    least_area: float = 0
    least_span: float = 0
    #: Whether it must keep off the printed sheet's edge.
    inland: bool = False
    #: Sets of whole icons that its back must have. One icon may serve in each set.
    behind: tuple[Counts, ...] = ()
    #: What the values of treasure and of curses are multiplied by.
    treasure_gain: int = 1
    curse_cost: int = 1

    @property
    def special(self) -> bool:
        """Whether a layout has to prepare a place for the quest."""
        return bool(self.corners or self.clear_back or self.behind or self.shaped or self.treasure_gain > 1)

    @property
    def shaped(self) -> bool:
        """Whether the piece's size or outline matters."""
        return bool(self.area < math.inf or self.least_area or self.least_span or self.inland)

    def worth(self, kind: Kind) -> int:
        """What one back icon adds to the piece's points (rules S3, S4)."""
        return kind.value * (self.treasure_gain if kind.category == "treasure" else -self.curse_cost)

    def wants(self, kind: Kind) -> bool:
        return any(_fills(kind, slot) for needed in self.behind for slot, _count in needed)

    def shuns(self, kind: Kind) -> bool:
        return self.clear_back or self.worth(kind) < 0

    def pick(self, kinds: Sequence[Kind]) -> list[int] | None:
        """The indices of enough of these back icons, the earlier for preference. None if they are not enough."""
        chosen: list[int] = []
        for needed in self.behind:
            order = [*chosen, *(n for n in range(len(kinds)) if n not in chosen)]
            used, missing = _fill(needed, [kinds[n] for n in order])
            if missing:
                return None
            chosen += [order[n] for n in used if order[n] not in chosen]
        return chosen

    def missing(self, kinds: Iterable[Kind]) -> Counter[str]:
        """What these whole back icons lack, by kind or category."""
        available, lacking = list(kinds), Counter[str]()
        for needed in self.behind:
            lacking |= Counter(BACK_WILDS.get(slot, slot) for slot in _fill(needed, available)[1].elements())
        return lacking

    def placing(self, names: Names = USUAL_NAMES) -> list[str]:
        """Phrases that tell a designer what the quest's icons need round them."""
        phrases = ["nothing behind"] if self.clear_back else [f"{_whole(each, names)} behind" for each in self.behind]
        if self.treasure_gain and "treasure" not in self.missing([]):
            phrases.append("treasure behind")
        shapes = {
            f"all of it within {self.area:,g} mm²": self.area < math.inf,
            f"{self.least_area:,g} mm² of paper free of other icons": self.least_area,
            f"a clear run of {self.least_span:,g} mm": self.least_span,
            "room to tear all the way round": self.inland,
        }
        return phrases + [phrase for phrase, applies in shapes.items() if applies]


def _fills(kind: Kind, slot: str) -> bool:
    return kind.category == BACK_WILDS[slot] if slot in BACK_WILDS else kind.name == slot


def _fill(needed: Counts, kinds: Sequence[Kind]) -> tuple[list[int], Counter[str]]:
    """The indices of the kinds used, and what is still missing. Named kinds go first, as in rule S2."""
    used: dict[int, None] = {}
    missing = Counter[str]()
    for slot, count in sorted(needed, key=lambda entry: entry[0] in BACK_WILDS):
        found = [n for n, kind in enumerate(kinds) if n not in used and _fills(kind, slot)][:count]
        used |= dict.fromkeys(found)
        missing[slot] += count - len(found)
    return list(used), +missing


def _whole(needed: Counts, names: Names) -> str:
    """`1 whole chest and 2 more whole treasures`."""
    named = [names.counted(count, slot, "whole") for slot, count in needed if slot not in BACK_WILDS]
    adjective: Adjective = "more whole" if named else "whole"
    wild = [names.counted(count, slot, adjective) for slot, count in needed if slot in BACK_WILDS]
    return listed(named + wild)


class Condition(ABC, Generic[V]):
    """One special rule. Its methods are called only with a value other than the default."""

    key: ClassVar[str]
    form: ClassVar[Form]
    #: For a form's field, and the help beside it, which the schema has too.
    label: ClassVar[str]
    about: ClassVar[str]
    #: Other headings for its column in a card table, with | between them. They are translated.
    headings: ClassVar[str] = ""
    #: Whether it looks at more than icons and corners. If so, a verdict can't be reused for a piece of another shape.
    reads_shape: ClassVar[bool] = False

    @property
    def default(self) -> Any:
        return getattr(Conditions, self.key)

    @abstractmethod
    def phrase(self, value: V, names: Names) -> str:
        """As printed on a card."""

    @abstractmethod
    def met(self, value: V, piece: PieceFacts) -> bool:
        """The test. It makes no words, so a verdict is the same in every language."""

    @abstractmethod
    def failure(self, value: V, piece: PieceFacts, names: Names) -> str:
        """For a piece that fails the test, a whole clause to follow "Fits the card, but"."""

    def culprits(self, piece: PieceFacts) -> tuple[Icon, ...]:
        """The icons to mark on a piece that fails."""
        return ()

    def hint(self, value: V, hints: Hints) -> Hints:
        return hints

    def difficulty(self, value: V, icons: int) -> float:
        """Roughly how many more front icons would make a quest of so many as hard."""
        return 1

    def implies(self, value: V, other: V) -> bool:
        """Whether every piece that passes with `value` also passes with `other`, and earns as much from its back."""
        return value == other

    def conflict(self, value: V, hints: Hints) -> str | None:
        """Why a file may not have this value in a quest whose rules add up to these hints."""
        return None


class Corner(Condition[bool]):
    key, form = "corner", "flag"
    headings = N_("corner|needs a corner")
    label, about = "Needs a corner", "The piece must have one of the sheet's corners."

    def phrase(self, value: bool, names: Names) -> str:
        return _("needs a corner of the sheet")

    def met(self, value: bool, piece: PieceFacts) -> bool:
        return piece.has_corner

    def failure(self, value: bool, piece: PieceFacts, names: Names) -> str:
        if piece.neck:
            return _("it needs one of the sheet's corners, firmly attached")
        return _("it needs one of the sheet's corners")

    def hint(self, value: bool, hints: Hints) -> Hints:
        return replace(hints, corners=1)


class BlankBack(Condition[bool]):
    key, form = "blank_back", "flag"
    headings = N_("blank back|empty back")
    label, about = "Blank back", "The piece may have no icon on its back, even in part."

    def phrase(self, value: bool, names: Names) -> str:
        return _("nothing on the back")

    def met(self, value: bool, piece: PieceFacts) -> bool:
        return not piece.back

    def failure(self, value: bool, piece: PieceFacts, names: Names) -> str:
        return _("its back must be blank and shows {things}", things=names.icons(piece.back))

    def culprits(self, piece: PieceFacts) -> tuple[Icon, ...]:
        return piece.back

    def hint(self, value: bool, hints: Hints) -> Hints:
        return replace(hints, clear_back=True, treasure_gain=0)


class WholeCurses(Condition[int]):
    key, form = "whole_curses", "count"
    headings = N_("whole curses|curses needed")
    label, about = "Whole curses", "The piece must have at least this many whole curses on its back."

    def phrase(self, value: int, names: Names) -> str:
        return _("needs {things} on the back", things=names.counted(value, "any-curse", "whole"))

    def met(self, value: int, piece: PieceFacts) -> bool:
        return sum(icon.kind.category == "curse" for icon in piece.whole_back) >= value

    def failure(self, value: int, piece: PieceFacts, names: Names) -> str:
        return _("it needs {things} on its back", things=names.counted(value, "any-curse", "whole"))

    def hint(self, value: int, hints: Hints) -> Hints:
        return replace(hints, behind=(*hints.behind, (("any-curse", value),)))

    def difficulty(self, value: int, icons: int) -> float:
        return value

    def implies(self, value: int, other: int) -> bool:
        return value >= other


class Back(Condition[Counts]):
    key, form = "back", "icons"
    headings = N_("back|on the back")
    label = "On the back"
    about = "The least numbers of whole icons on the back, by kind or as any-treasure or any-curse."

    def phrase(self, value: Counts, names: Names) -> str:
        return _("needs {things} on the back", things=_whole(value, names))

    def met(self, value: Counts, piece: PieceFacts) -> bool:
        return not _fill(value, [icon.kind for icon in piece.whole_back])[1]

    def failure(self, value: Counts, piece: PieceFacts, names: Names) -> str:
        used, missing = _fill(value, [icon.kind for icon in piece.whole_back])
        things = _whole(value, names)
        if not used:
            return _("it needs {things} on its back", things=things)
        return _("it needs {things} on its back, and is {missing} short", things=things, missing=names.counts(missing))

    def hint(self, value: Counts, hints: Hints) -> Hints:
        # First, so that `pick` counts its named curses toward any other set.
        return replace(hints, behind=(value, *hints.behind))

    def difficulty(self, value: Counts, icons: int) -> float:
        return sum(count for _slot, count in value)

    def implies(self, value: Counts, other: Counts) -> bool:
        return Counter(dict(value)) >= Counter(dict(other))

    def conflict(self, value: Counts, hints: Hints) -> str | None:
        return "the back can't be blank and have icons too" if hints.clear_back else None


class MaxArea(Condition[float]):
    key, form, reads_shape = "max_area", "area", True
    headings = N_("max area|largest area")
    label, about = "Largest area", "The piece may be no larger than this, in mm²."

    def phrase(self, value: float, names: Names) -> str:
        return _("no larger than {area} mm²", area=float(value))

    def met(self, value: float, piece: PieceFacts) -> bool:
        return piece.paper.shape.area <= value + _AREA_ROUNDING / 2

    def failure(self, value: float, piece: PieceFacts, names: Names) -> str:
        area = float(math.ceil(piece.paper.shape.area - _AREA_ROUNDING / 2))
        return _("it is too large: {area} mm², where {limit} is the most", area=area, limit=float(value))

    def hint(self, value: float, hints: Hints) -> Hints:
        return replace(hints, area=min(hints.area, value))

    def difficulty(self, value: float, icons: int) -> float:
        return min(3, _ROOMY * icons / value)

    def implies(self, value: float, other: float) -> bool:
        return value <= other


class MinArea(Condition[float]):
    key, form, reads_shape = "min_area", "area", True
    headings = N_("min area|smallest area")
    label, about = "Smallest area", "The piece must be at least this large, in mm²."

    def phrase(self, value: float, names: Names) -> str:
        return _("at least {area} mm²", area=float(value))

    def met(self, value: float, piece: PieceFacts) -> bool:
        return piece.paper.shape.area >= value - _AREA_ROUNDING / 2

    def failure(self, value: float, piece: PieceFacts, names: Names) -> str:
        area = float(math.floor(piece.paper.shape.area + _AREA_ROUNDING / 2))
        return _("it is too small: {area} mm², where {limit} is the least", area=area, limit=float(value))

    def hint(self, value: float, hints: Hints) -> Hints:
        return replace(hints, least_area=max(hints.least_area, value))

    def difficulty(self, value: float, icons: int) -> float:
        return min(3, value / (2 * _ROOMY * icons))

    def implies(self, value: float, other: float) -> bool:
        return value >= other

    def conflict(self, value: float, hints: Hints) -> str | None:
        return f"the smallest area is above the largest, {hints.area:,g} mm²" if value > hints.area else None


class MinLength(Condition[float]):
    key, form, reads_shape = "min_length", "length", True
    headings = N_("min length|shortest length")
    label, about = "Shortest length", "The piece must be at least this long from end to end, in mm."

    def phrase(self, value: float, names: Names) -> str:
        return _("at least {length} mm long", length=float(value))

    def met(self, value: float, piece: PieceFacts) -> bool:
        return piece.paper.span >= value - _LENGTH_ROUNDING

    def failure(self, value: float, piece: PieceFacts, names: Names) -> str:
        span = float(math.floor(piece.paper.span + _LENGTH_ROUNDING))
        return _("it is too short: {length} mm, where {limit} is the least", length=span, limit=float(value))

    def hint(self, value: float, hints: Hints) -> Hints:
        return replace(hints, least_span=max(hints.least_span, value))

    def difficulty(self, value: float, icons: int) -> float:
        return min(3, value / (_STRIDE * (icons + 1)))

    def implies(self, value: float, other: float) -> bool:
        return value >= other


class Inland(Condition[bool]):
    key, form, reads_shape = "inland", "flag", True
    headings = N_("inland|torn on every side")
    label, about = "Inland", "No stretch of the piece's outline may be the printed sheet's edge."

    def phrase(self, value: bool, names: Names) -> str:
        return _("torn on every side")

    def met(self, value: bool, piece: PieceFacts) -> bool:
        return not piece.paper.runs_along(piece.sheet)

    def failure(self, value: bool, piece: PieceFacts, names: Names) -> str:
        return _("it has some of the sheet's edge, and must be torn on every side")

    def hint(self, value: bool, hints: Hints) -> Hints:
        return replace(hints, inland=True)

    def conflict(self, value: bool, hints: Hints) -> str | None:
        return "a piece can't have a corner and keep off the sheet's edge too" if hints.corners else None


class Factor(Condition[int]):
    """A rule that changes what the back is worth, and that no piece can fail."""

    form = "count"

    def met(self, value: int, piece: PieceFacts) -> bool:
        return True

    def failure(self, value: int, piece: PieceFacts, names: Names) -> str:
        return ""

    def difficulty(self, value: int, icons: int) -> float:
        return 0


class TreasureFactor(Factor):
    key = "treasure_factor"
    headings = N_("treasure factor|treasure multiplier")
    label, about = "Treasure factor", "Multiplies what treasure earns."

    def phrase(self, value: int, names: Names) -> str:
        noun = names.category("treasure")
        if value == 0:
            return _("{treasure} counts for nothing", treasure=noun)
        if value == 2:
            return _("{treasure} counts double", treasure=noun)
        return ngettext("{treasure} counts {count} time", "{treasure} counts {count} times", value, treasure=noun)

    def hint(self, value: int, hints: Hints) -> Hints:
        return replace(hints, treasure_gain=hints.treasure_gain * value)


class CurseFactor(Factor):
    key = "curse_factor"
    headings = N_("curse factor|curse multiplier")
    label, about = "Curse factor", "Multiplies what curses cost."

    def phrase(self, value: int, names: Names) -> str:
        noun = names.category("curse", many=True)
        if value == 0:
            return _("{curses} cost nothing", curses=noun)
        if value == 2:
            return _("{curses} cost double", curses=noun)
        return ngettext("{curses} cost {count} time", "{curses} cost {count} times", value, curses=noun)

    def hint(self, value: int, hints: Hints) -> Hints:
        return replace(hints, curse_cost=hints.curse_cost * value)


_ALL: tuple[Condition[Any], ...] = (
    Corner(),
    BlankBack(),
    WholeCurses(),
    Back(),
    MaxArea(),
    MinArea(),
    MinLength(),
    Inland(),
    TreasureFactor(),
    CurseFactor(),
)
#: By key, in the order of cards and files.
CONDITIONS: Mapping[str, Condition[Any]] = MappingProxyType({condition.key: condition for condition in _ALL})


@dataclass(frozen=True, kw_only=True)
class Conditions(PicklesFields):
    """A quest's value for each condition. The default turns it off."""

    corner: bool = False
    blank_back: bool = False
    whole_curses: int = 0
    back: Counts = ()
    max_area: float | None = None
    min_area: float | None = None
    min_length: float | None = None
    inland: bool = False
    treasure_factor: int = 1
    curse_factor: int = 1

    @cached_property
    def in_force(self) -> tuple[tuple[Condition[Any], Any], ...]:
        """Each condition that is turned on, with its value."""
        values = ((condition, getattr(self, key)) for key, condition in CONDITIONS.items())
        return tuple((condition, value) for condition, value in values if value != condition.default)

    @cached_property
    def hints(self) -> Hints:
        hints = Hints()
        for condition, value in self.in_force:
            hints = condition.hint(value, hints)
        return hints

    @property
    def rules(self) -> tuple[str, ...]:
        """The special rules, without a sheet's own words."""
        return self.phrases(USUAL_NAMES)

    def phrases(self, names: Names) -> tuple[str, ...]:
        """One for each special rule, as on the card."""
        return tuple(condition.phrase(value, names) for condition, value in self.in_force)

    @property
    def reads_shape(self) -> bool:
        return any(condition.reads_shape for condition, _value in self.in_force)

    def met_by(self, piece: PieceFacts) -> bool:
        return all(condition.met(value, piece) for condition, value in self.in_force)

    def as_strict_as(self, other: "Conditions") -> bool:
        """Whether it asks all that the other asks, and values the back alike."""
        ours = {condition.key: value for condition, value in self.in_force}
        factors = (key for key, condition in CONDITIONS.items() if isinstance(condition, Factor))
        return all(getattr(self, key) == getattr(other, key) for key in factors) and all(
            condition.key in ours and condition.implies(ours[condition.key], value)
            for condition, value in other.in_force
        )
