"""Bars with confidence intervals, for both games' reports."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tearsim.addons.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def bars(axes: "Axes", title: str, estimates: Sequence[Estimate | None], colour: str | list[str] = "#3f7f93") -> None:
    axes.barh(range(len(estimates)), [each.value if each else math.nan for each in estimates], color=colour)
    for row, each in enumerate(estimates):
        if each and each.low is not None and each.high is not None:
            axes.hlines(row, each.low, each.high, color="black", linewidth=1)
    axes.set_title(title, fontsize=10)
    axes.set_xlim(left=0)


def label_rows(axes: "Axes", labels: Sequence[tuple[str, str]]) -> None:
    """Each label is a name, which is shortened if need be, and a remark in brackets."""
    from tearsim.draw.lettering import printable

    texts = [printable(f"{name if len(name) <= 28 else name[:27] + '…'} ({remark})") for name, remark in labels]
    axes.set_yticks(range(len(texts)), texts, parse_math=False, fontsize=8)
    axes.set_ylim(len(texts) - 0.4, -0.6)


def as_shares(axes: "Axes") -> None:
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter("{x:.0%}")
