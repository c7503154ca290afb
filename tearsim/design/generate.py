"""A new sheet from a seed."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from tearsim.design.blank import Outline, Size, blank_sheet
from tearsim.design.cast import by_name, known_kinds
from tearsim.design.layout import lay_out
from tearsim.design.presets import GAP, as_preset
from tearsim.design.recipes import deck_or_built_in, quests_of
from tearsim.design.remedies import refusal
from tearsim.design.request import Request
from tearsim.errors import InputError, quote
from tearsim.formats.own_kinds import as_kinds
from tearsim.quest.cards import Deck
from tearsim.quest.deal import as_count
from tearsim.quest.kinds import Kind, fold
from tearsim.quest.settings import as_amount
from tearsim.quest.sheet import Sheet


def generate(
    preset: str = "meadow",
    *,
    seed: int = 0,
    size: Size | None = None,
    outline: Outline | None = None,
    counts: Mapping[str, int] | None = None,
    sizes: Mapping[str, float] | None = None,
    scale: float = 1,
    gap: float = GAP,
    kinds: Iterable[Kind] = (),
    built_in: bool = True,
    deck: Deck | None = None,
    name: str | None = None,
) -> Sheet:
    """Lay out a sheet for a deck's cards. The same arguments give the same sheet.

    The paper is A5, or `size` (a page's name, or width and height), or `outline`: points, a sheet to take them from,
    or an SVG drawing, which is scaled to `size`. The preset's counts grow with the paper. `counts` and `sizes` are by
    kind or by category, and `scale` multiplies every size. `gap` is the least distance between two icons of a face.
    Lengths are millimetres.
    `kinds` adds kinds from `load_kind`; with `built_in=False` they are the only ones.

    If the icons don't fit, the error says what would.
    """
    own = as_kinds(kinds)
    known = known_kinds(own)
    if not isinstance(name, str | None):
        raise InputError(f"name must be text, not {quote(name)}")
    counted, sized = by_name("counts", counts, known), by_name("sizes", sizes, known)
    request = Request(
        preset=as_preset(preset),
        seed=as_count("seed", seed),
        blank=blank_sheet(size, outline, own),
        counts={key: as_count(f"the count of {key}", count) for key, count in counted.items()},
        sizes={key: as_amount(f"the size of {key}", length) for key, length in sized.items()},
        scale=as_amount("scale", scale, most=1000),
        gap=as_amount("gap", gap),
        kinds=own,
        built_in=bool(built_in),
        quests=quests_of(deck_or_built_in(deck)),
    )
    sheet = lay_out(request.brief())
    if sheet is None:
        raise refusal(request)
    title = f"{'Sheet' if own else fold(preset).title()} {request.seed}"
    return replace(sheet, name=title if name is None else name, own_kinds=own)
