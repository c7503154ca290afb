"""What `check` finds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from tearsim.display import Drawable
from tearsim.quest.grammar import counted
from tearsim.quest.sheet import Sheet

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from tearsim.draw.pen import Pen

Code = Literal["overlap", "off-sheet", "narrow-gap", "unsupplied-quest", "blocked-treasure", "unused-kind"]

T = TypeVar("T")

#: Defects of one code that get a finding each. One more finding names the icons of all the rest.
LISTED = 5_000


@dataclass(frozen=True)
class Finding:
    code: Code
    #: Ids, in file order.
    icons: tuple[str, ...]
    message: str

    def to_dict(self) -> dict[str, Any]:
        return {"code": self.code, "icons": list(self.icons), "message": self.message}


@dataclass(frozen=True, repr=False)
class Findings(Drawable):
    """`errors` and `warnings` each have a `code`, the ids of the `icons` concerned, and a `message`."""

    sheet: Sheet
    errors: tuple[Finding, ...]
    warnings: tuple[Finding, ...]

    def to_dict(self) -> dict[str, Any]:
        """What `check --json` prints."""
        return {
            "errors": [finding.to_dict() for finding in self.errors],
            "warnings": [finding.to_dict() for finding in self.warnings],
        }

    def _picture(self, pen: "Pen") -> "Figure":
        from tearsim.design.findings_picture import findings_picture  # late: matplotlib is slow to import

        return findings_picture(pen, self.sheet, summary(self), self.errors, self.warnings)

    def __repr__(self) -> str:
        return f"<Findings: {summary(self).lower()}>"

    def __str__(self) -> str:
        return "\n".join(lines(self))


def summary(findings: Findings) -> str:
    errors, warnings = len(findings.errors), len(findings.warnings)
    if not errors and not warnings:
        return "No errors and no warnings"
    return f"{counted(errors, 'error')} and {counted(warnings, 'warning')}"


def lines(findings: Findings, *, most: int = 100) -> list[str]:
    """A line for each finding, up to `most` of one code, and a summary."""
    written = []
    for level, found in (("error", findings.errors), ("warning", findings.warnings)):
        for code, group in groupby(found, key=lambda finding: finding.code):
            messages = [finding.message for finding in group]
            if len(messages) > most + 1:
                messages[most:] = [f"... and {len(messages) - most:,} more."]
            written += [f"{level} {code}: {message}" for message in messages]
    return [*written, summary(findings) + "."]


def report(
    sheet: Sheet, code: Code, defects: Sequence[tuple[Iterable[int], T]], words: Callable[[T], str]
) -> list[Finding]:
    """Findings for defects, each given as the numbers of its icons and what `words` needs to describe it."""

    def ids(numbers: Iterable[int]) -> tuple[str, ...]:
        return tuple(sheet.icons[n].id for n in sorted(set(numbers)))

    findings = [Finding(code, ids(numbers), words(defect)) for numbers, defect in defects[:LISTED]]
    if rest := defects[LISTED:]:
        icons = ids(n for numbers, _ in rest for n in numbers)
        among = f", among {counted(len(icons), 'icon')}" if icons else ""
        findings.append(Finding(code, icons, f"At least {len(rest):,} more of these{among}."))
    return findings
