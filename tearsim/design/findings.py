"""What `check` finds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from tearsim.quest.sheet import Sheet
from tearsim.quest.words import counted

Code = Literal["overlap", "off-sheet", "narrow-gap", "unsupplied-quest", "blocked-treasure", "unused-kind"]

T = TypeVar("T")

#: Defects of one code that get a finding each. One more finding names the icons of all the rest.
LISTED = 200


@dataclass(frozen=True)
class Finding:
    code: Code
    #: Ids, in file order.
    icons: tuple[str, ...]
    message: str

    def to_dict(self) -> dict[str, Any]:
        return {"code": self.code, "icons": list(self.icons), "message": self.message}


@dataclass(frozen=True)
class Findings:
    sheet: Sheet = field(repr=False)
    errors: tuple[Finding, ...]
    warnings: tuple[Finding, ...]

    def to_dict(self) -> dict[str, Any]:
        """What `check --json` prints."""
        return {
            "errors": [finding.to_dict() for finding in self.errors],
            "warnings": [finding.to_dict() for finding in self.warnings],
        }

    @property
    def summary(self) -> str:
        if not self.errors and not self.warnings:
            return "No errors and no warnings"
        return f"{counted(len(self.errors), 'error')} and {counted(len(self.warnings), 'warning')}"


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
