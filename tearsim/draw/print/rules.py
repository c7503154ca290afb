"""The rules with examples and a key in the sheet's own icons, and a cover on its back."""

import math

import numpy as np
import shapely
from matplotlib.figure import Figure

from tearsim.draw import palette
from tearsim.draw.faces import paint_specimen
from tearsim.draw.lettering import LEADING, width_of, wrapped
from tearsim.draw.pen import Pen, disc, rounded_box
from tearsim.draw.print.pages import COLUMN, Section, new_page
from tearsim.draw.print.printer import Printer
from tearsim.draw.theme import Theme, paint_group, paint_strip, rays, tinted
from tearsim.language import _, pgettext
from tearsim.quest.cards import Deck
from tearsim.quest.icons import CATEGORIES, Icon
from tearsim.quest.names import Names, capitalised

_TOP, _BOTTOM = -128, 128
_BANNER = 32
_GUTTER = 8
_HALF = (COLUMN - _GUTTER) / 2
_TEXT = 3.15
_EXAMPLES = 40
_MOST_KINDS = 60
_GOOD = "#2e7d32"
_LEAST_TEXT = 2.5
_HEADING = 9.5
_COLUMNS = 114  # the most height that leaves room for the examples and the key
_LONG_LINE = 3.4

#: Headings, each with its rules.
_Rules = list[tuple[str, list[str]]]


def rules_section(theme: Theme, printer: Printer, deck: Deck | None) -> Section:
    """The maker's own text is the last part of the rules if it fits there, and otherwise on pages of its own."""
    rules = _rules(theme.names, bonuses=deck is None or any(card.type == "bonus" for card in deck.cards))
    own = [line for line in theme.sheet.rules.splitlines() if line.strip()]
    size, split = _fitted(longer := [*rules, (_("This game’s own rules"), own)])
    if own and size >= _LEAST_TEXT:
        rules, own = longer, []
    else:
        size, split = _fitted(rules)
    figure, middle = new_page(printer)
    _banner(middle.at(-COLUMN / 2, _TOP), theme)
    pen, top = middle.at(-COLUMN / 2, 0), _TOP + _BANNER + 3.0
    columns = enumerate((rules[:split], rules[split:]))
    top += max(_column(pen.at(n * (_HALF + _GUTTER), top), theme, part, size) for n, part in columns)
    if len(theme.specimens("weapon", "monster", "boss")) > 1:
        _examples(pen.at(0, top + 2), theme)
        top += _EXAMPLES + 3
    top += _heading(pen.at(0, top), theme, _("The icons"), COLUMN)
    _key(pen.at(0, top), theme, _BOTTOM - 8 - top)
    credit = _(
        "* A house ruling. Tearable Quest is a game by Shintaro Ono, published by Allplay. This printout from tearsim "
        "is unofficial: its wording, its built-in art and layouts, and some card values are tearsim’s own."
    )
    middle.at(0, _BOTTOM - 3).block(credit, 2.2, palette.FADED_INK, box=(COLUMN, 6), align="left")
    more = _own_pages(own, theme, printer)
    backs = () if theme.save_ink else (_cover(theme, printer), *[None] * len(more))
    return Section("the rules", (figure, *more), backs, needs_backs=False)


def _rules(names: Names, *, bonuses: bool) -> _Rules:
    nouns = {category: names.category(category) for category in CATEGORIES}
    set_up = [
        _("Everyone gets a copy of the sheet, cut out. You also need a timer and a pen."),
        # Translators: {boss}, {monster}, {treasure} and {curse} are singular nouns of any gender.
        _("Choose one {boss} card. It stays face up all game.", **nouns),
        _("Shuffle the {monster} cards and lay three face down.", **nouns),
    ]
    play = [
        _("Turn over the next {monster} card. Only this round’s cards and the {boss} card count.", **nouns),
        _(
            "Everyone tears at once, for 2 minutes (up to 5 for an easy pace). Tear out pieces that show what a card "
            "asks for. You may trim a piece again, turn the paper over and hold it to the light."
        ),
        _(
            "Score your pieces. After rounds 1 and 2, keep one piece to tear in the next round, and put the rest away. "
            "The piece that you keep scores nothing yet.*"
        ),
    ]
    score = [
        _(
            "Its front must show exactly one quest’s icons, all whole, and not a scrap of any other icon. A “?” stands "
            "for any one icon of that category. “{boss}” and “{monster}” are different categories.",
            **nouns | {"boss": capitalised(nouns["boss"])},
        ),
        _(
            "Take the quest’s points. Turn the piece over: add each whole {treasure}, and take off each {curse}, even "
            "a torn one. A card’s own rules go before this. A piece that ends at 0 or less completes nothing.",
            **nouns,
        ),
        _("A piece scores once, for its best quest.* Any number of pieces may complete the same quest."),
    ]
    if bonuses:
        set_up.append(
            _(
                "For a harder game, do the same with the bonus cards, and turn one over in each round. When you play "
                "alone, leave out those that compare players."
            )
        )
        score.append(
            _(
                "A bonus card that compares players pays the best one, and all who tie. You need a scoring piece "
                "to win it.*"
            )
        )
    win = [_("The highest total wins. A tie goes to the better third round; if that ties too, share the win.")]
    return [
        (pgettext("heading of the rules", "Set up"), set_up),
        (_("Play three rounds"), play),
        (_("Score each piece"), score),
        (pgettext("heading of the rules", "Win"), win),
    ]


def _fitted(rules: _Rules) -> tuple[float, int]:
    """The largest text that fits in two columns, and the number of headings in the first. It stops at tiny text."""
    for size in np.arange(_TEXT, 2, -0.05).tolist():
        heights = [_HEADING + sum(_rule_height(rule, size) for rule in texts) for _heading_text, texts in rules]
        height, split = min((max(sum(heights[:n]), sum(heights[n:])), n) for n in range(1, len(rules)))
        if height <= _COLUMNS:
            break
    return size, split


def _rule_height(rule: str, size: float) -> float:
    return len(wrapped(rule, _HALF - 4, size)) * size * LEADING + 1.1


def _own_pages(paragraphs: list[str], theme: Theme, printer: Printer) -> list[Figure]:
    pages, top = [], math.inf
    for paragraph in paragraphs:
        for line in wrapped(paragraph, COLUMN, _LONG_LINE):
            if top > _BOTTOM - _LONG_LINE:
                figure, pen = new_page(printer)
                pages.append(figure)
                top = _TOP + _heading(pen.at(-COLUMN / 2, _TOP), theme, _("This game’s own rules"), COLUMN) + 2
            pen.text(-COLUMN / 2, top + _LONG_LINE / 2, line, _LONG_LINE)
            top += _LONG_LINE * LEADING
        top += 2
    return pages


def _byline(theme: Theme) -> str:
    return _("by {author}", author=theme.sheet.author) if theme.sheet.author else ""


def _banner(pen: Pen, theme: Theme) -> None:
    theme.paint_scene(pen, rounded_box(0, 0, COLUMN, _BANNER, 4))
    _name_plate(
        pen.at(COLUMN / 2, _BANNER / 2),
        theme,
        " · ".join(filter(None, (_("How to play"), _byline(theme)))),
        size=10.5,
        width=100,
    )
    for x, icons in ((20, theme.specimens("boss", "weapon")), (COLUMN - 20, theme.specimens("monster"))):
        paint_group(pen.at(x, _BANNER / 2), icons[:1], 24, 24)


def _name_plate(pen: Pen, theme: Theme, subtitle: str, *, size: float, width: float) -> None:
    """The game's name over a subtitle, on a strip of torn paper about (0, 0)."""
    name = theme.name or _("A tearing game")
    half = min(width, max(width_of(name, size, "title"), width_of(subtitle, 0.4 * size, "title"))) / 2 + 0.6 * size
    paint_strip(pen, shapely.box(-half, -1.12 * size, half, 1.12 * size), palette.WHITE, tinted(theme.accent, 0.45))
    pen.at(0, -0.3 * size).block(name, size, theme.accent, box=(width, 1.36 * size), style="title")
    pen.at(0, 0.66 * size).block(subtitle, 0.4 * size, palette.FADED_INK, box=(width, 0.62 * size), style="title")


def _cover(theme: Theme, printer: Printer) -> Figure:
    figure, middle = new_page(printer, "back")
    pen, height = middle.at(0, 0, turn=0 if printer.flip == "long" else 180), _BOTTOM - _TOP
    panel = rounded_box(0, 0, COLUMN, height, 6)
    theme.paint_scene(pen.at(-COLUMN / 2, _TOP), panel)
    pen.at(-COLUMN / 2, _TOP).inside(panel).fill(rays(COLUMN / 2, -_TOP - 2, height), palette.WHITE, alpha=0.4)
    pen.at(-COLUMN / 2, _TOP).outline(panel, theme.accent, 1.6)
    _name_plate(
        pen.at(0, _TOP + 38, turn=-2.5),
        theme,
        _byline(theme) or _("Tear out just what the cards ask for"),
        size=19,
        width=COLUMN - 44,
    )
    leaders = theme.specimens("boss")[:3] or theme.specimens("monster", "weapon")[:1]
    paint_group(pen.at(0, -10), leaders, COLUMN - 24, 84)
    for y, size, icons in ((57, 40, theme.specimens("monster")), (95, 24, theme.specimens("weapon", "treasure"))):
        paint_group(pen.at(0, y), [icon for icon in icons if icon not in leaders][:6], COLUMN - 20, size, spacing=1.2)
    pen.fill(rounded_box(-58, _BOTTOM - 11, 116, 11, 0) | rounded_box(-58, _BOTTOM - 14, 116, 11, 4), theme.accent)
    facts = _("1 or more players · 3 rounds of 2 minutes")
    pen.at(0, _BOTTOM - 6.6).block(facts, 5, palette.WHITE, box=(108, 8), style="title")
    return figure


def _column(pen: Pen, theme: Theme, sections: _Rules, size: float) -> float:
    """Returns its height."""
    top = 0.0
    for heading, rules in sections:
        top += _heading(pen.at(0, top), theme, heading, _HALF)
        for rule in rules:
            pen.fill(disc(1, top + 0.7 * size, 0.7), theme.accent)
            top += pen.paragraph(4, top, rule, size, width=_HALF - 4) + 1.1
    return top


def _heading(pen: Pen, theme: Theme, text: str, width: float) -> float:
    pen.text(0, 5, text, 5.2, theme.accent, style="title", width=width)
    if (start := width_of(text, 5.2, "title") + 3) < width:
        pen.line([(start, 5.4), (width, 5.4)], tinted(theme.accent, 0.3), 0.5)
    return _HEADING


def _examples(pen: Pen, theme: Theme) -> None:
    """Four pieces that were torn for a card which asks for two icons."""
    first, *others = theme.specimens("weapon", "monster", "boss")
    second = (theme.specimens("monster") + others)[first.kind.category == "monster"]
    treasure, curse = (theme.specimens(category)[:1] for category in ("treasure", "curse"))
    asked = _(
        "If a card asks for {things}", things=" + ".join(theme.names.one(icon.kind.name) for icon in (first, second))
    )
    pen.outline(rounded_box(0, 0, COLUMN, _EXAMPLES, 3), tinted(theme.accent, 0.3), 0.5)
    pen.at(COLUMN / 2, 5).block(asked, 3.8, theme.accent, box=(COLUMN - 10, 6), style="title")
    pieces = [
        ([first, second], 0, True, _("Just those two: it scores.")),
        ([first, second], 8, False, _("A torn icon spoils it.")),
        ([first, second, others[-1]], 0, False, _("So does one too many.")),
    ]
    if behind := treasure + curse:
        pieces.append(
            (behind, 0, True, _("Back: {things}", things=", ".join(_meaning(icon, theme) for icon in behind)))
        )
    step = COLUMN / len(pieces)
    for n, (icons, torn_off, good, words) in enumerate(pieces):
        here, half = pen.at((n + 0.5) * step, 20), 5.6 * len(icons) + 2.5
        shape = rounded_box(-half, -8.5, 2 * half - torn_off, 17, 5)
        colour = palette.WHITE if theme.save_ink else palette.PAPER if icons is behind else theme.ground
        edge = paint_strip(here, shape, colour, tinted(theme.accent, 0.55))
        paint_group(here.inside(edge), icons, 11.2 * len(icons), 11)
        if icons is not behind:
            _verdict(here.at(half - torn_off - 1, -7.5), good=good)
        here.at(0, 14.7).block(words, 2.7, box=(step - 3, 7.4))


def _verdict(pen: Pen, *, good: bool) -> None:
    pen.fill(disc(0, 0, 2.9), _GOOD if good else palette.RED)
    strokes = [[(-1.1, 0.1), (-0.3, 1), (1.2, -0.9)]] if good else [[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]]
    for stroke in np.array(strokes).tolist():
        pen.line(stroke, palette.WHITE, 0.7)


def _key(pen: Pen, theme: Theme, height: float) -> None:
    icons = theme.specimens()
    shown = icons[:_MOST_KINDS]
    across = next(n for n in range(6, _MOST_KINDS + 1) if math.ceil(len(shown) / n) * COLUMN / n <= height)
    step, rows = COLUMN / across, math.ceil(len(shown) / across)
    for row, indices in enumerate(np.array_split(np.arange(len(shown)), max(rows, 1))):
        for place, n in enumerate(indices):
            cell = pen.at(COLUMN / 2 + (place - (len(indices) - 1) / 2) * step, row * step, step / 25)
            paint_specimen(cell.at(0, 7.8, 14), shown[n])
            cell.at(0, 17.8).block(theme.names.one(shown[n].kind.name), 3.4, box=(24, 5), style="title")
            cell.at(0, 22).block(_meaning(shown[n], theme), 2.7, palette.FADED_INK, box=(24, 3.7))
    if len(icons) > len(shown):
        pen.text(
            COLUMN,
            -7,
            _("{shown} of {all} kinds", shown=len(shown), all=len(icons)),
            3,
            palette.FADED_INK,
            align="right",
        )


def _meaning(icon: Icon, theme: Theme) -> str:
    sign = {"treasure": "+", "curse": "−"}.get(icon.kind.category)
    noun = theme.names.category(icon.kind.category)
    return f"{noun} {sign}{icon.kind.value}" if sign else noun
