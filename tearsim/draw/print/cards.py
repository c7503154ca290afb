"""Quest cards, with their recipes in the sheet's own art and backs in its theme."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice

import numpy as np
import shapely
from shapely import affinity

from tearsim.draw import palette
from tearsim.draw.cards import WILD_COLOURS, quest_texts, recipe_slots
from tearsim.draw.faces import paint_specimen
from tearsim.draw.lettering import LEADING, Style, width_of, wrapped
from tearsim.draw.pen import Pen, disc, rounded_box, star
from tearsim.draw.print.card_pages import BLEED, CARD_SIZE, card_section
from tearsim.draw.print.pages import Section
from tearsim.draw.print.printer import Printer
from tearsim.draw.print.theme import Theme, paint_group, paint_scrap, ragged, rays, tinted
from tearsim.errors import InputWarning, quote
from tearsim.quest.cards import WILDS, Card, Goal, Quest
from tearsim.quest.grammar import counted
from tearsim.quest.icons import Area, Icon
from tearsim.quest.words import goal_text

WIDTH, HEIGHT = CARD_SIZE
_WHOLE = shapely.box(-BLEED, -BLEED, WIDTH + BLEED, HEIGHT + BLEED)
_FRAME = 2.8  # mm of colour round a card, more than a cut is off
_TOP, _BOTTOM = 15.5, HEIGHT - _FRAME
_INSET = 5.2
_INNER = WIDTH - 2 * _INSET
_BADGE_COLUMN = 11
_CLOSE_UP = 20  # mm; a lower picture shows only the top of its icon


@dataclass(frozen=True)
class _Scale:
    """Heights in millimetres."""

    picture: float
    icons: float
    words: float


#: A card gets the first at which all of it fits.
_SCALES = (
    *(_Scale(picture, 13, 3) for picture in (37, 33, 29)),
    _Scale(25, 12, 2.8),
    _Scale(21, 10, 2.5),
    _Scale(17, 9, 2.3),
    _Scale(14, 8.4, 2.2),
    _Scale(0, 11, 2.5),
    _Scale(0, 8, 2.3),
    _Scale(0, 6, 2.1),
    _Scale(0, 4.2, 1.9),
)

Line = tuple[str, Style]


@dataclass(frozen=True)
class _Row:
    """A quest, or with none a line of the card's own text."""

    quest: Quest | None
    lines: list[Line]
    height: float


@dataclass(frozen=True)
class _Front:
    card: Card
    scale: _Scale
    rows: list[_Row]
    label: str


def cards_section(cards: Sequence[Card], theme: Theme, printer: Printer) -> Section:
    fronts = [front for card in cards for front in _fronts(card)]
    pattern = _pattern(theme)
    return card_section(
        f"the {counted(len(cards), 'card')} that can be played on this sheet",
        [partial(_paint_front, front, theme) for front in fronts],
        [partial(_paint_back, front.card.type, theme, pattern) for front in fronts],
        printer,
    )


def _fronts(card: Card) -> list[_Front]:
    """One, unless the card is too long for the smallest scale and runs on."""
    for scale in _SCALES:
        rows, room = _rows(card, scale), _BOTTOM - _TOP - scale.picture - 3
        if sum(row.height for row in rows) <= room:
            return [_Front(card, scale, rows, card.type)]
    parts: list[list[_Row]] = [[]]
    for row in rows:
        if parts[-1] and sum(other.height for other in parts[-1]) + row.height > room:
            parts.append([])
        parts[-1].append(row)
    message = f"the card {quote(card.id)} is too long for one card, and is printed on {len(parts)}; keep them together"
    warnings.warn(message, InputWarning, stacklevel=1)
    return [_Front(card, scale, part, f"{card.type} {n}/{len(parts)}") for n, part in enumerate(parts, 1)]


def _rows(card: Card, scale: _Scale) -> list[_Row]:
    width, step = _INNER - _BADGE_COLUMN * _has_badge_column(card, scale), scale.words * LEADING
    rows = []
    for quest in card.quests:
        texts = list(quest_texts(quest).items())
        if (area := quest.hints.area) < math.inf:  # nobody at a table can judge square millimetres
            side = round(math.sqrt(area) / 10, 1)
            texts.append(("plain", f"(about {side:g} × {side:g} cm)"))
        lines = [(line, style) for style, text in texts if text for line in wrapped(text, width, scale.words, style)]
        rows.append(_Row(quest, lines, scale.icons + len(lines) * step + 0.9))
    text = card.text + "\nAll who tie for it score." * bool(card.goal)
    if card.goal:
        lines = [(line, "title") for line in wrapped(goal_text(card.goal), width, 1.4 * scale.words, "title")]
        rows.append(_Row(None, lines, 1.4 * len(lines) * step + 2))
    for paragraph in text.strip().splitlines():
        size = _text_size(scale)
        rows += [_Row(None, [(line, "plain")], size * LEADING) for line in wrapped(paragraph, _INNER, size)]
    return rows


def _has_badge_column(card: Card, scale: _Scale) -> bool:
    """The points of a card's only quest or goal go on its picture."""
    return len(card.quests) > 1 or not scale.picture


def _text_size(scale: _Scale) -> float:
    return min(scale.words, 2.4)


def _paint_front(front: _Front, theme: Theme, pen: Pen) -> None:
    card, scale = front.card, front.scale
    colour = palette.CARD_COLOURS[card.type]
    panel = rounded_box(_FRAME, _TOP, WIDTH - 2 * _FRAME, _BOTTOM - _TOP, 2.2)
    if not theme.save_ink:
        pen.fill(_WHOLE, colour)
    label, name = (colour, colour) if theme.save_ink else (tinted(colour, 0.3), palette.WHITE)
    pen.text(WIDTH / 2, 4.7, " ".join(front.label.upper()), 2.3, label, style="title", align="center")
    _paint_name(pen, card.name, name)
    paper = palette.WHITE if theme.save_ink else palette.PAPER
    pen.fill(panel, paper)
    top = _TOP + scale.picture
    if scale.picture:
        _paint_picture(pen, card, theme, panel & shapely.box(0, 0, WIDTH, top + 1.5), scale.picture)
        torn = ragged(shapely.box(0, top, WIDTH, top + 9)) & shapely.box(_FRAME, 0, WIDTH - _FRAME, top + 4)
        pen.at(0, -0.55).fill(torn, tinted(colour, 0.3) if theme.save_ink else palette.WHITE)
        pen.fill(torn, paper)
    if theme.save_ink:
        pen.outline(panel, colour, 0.5)
    _paint_rows(pen, front, theme, top + 1.5)
    if not _has_badge_column(card, scale):
        _paint_points(pen.at(WIDTH - 11, top - 5.5), (card.goal or card.quests[0]).points, 7, theme)


def _paint_name(pen: Pen, name: str, colour: str) -> None:
    if width_of(name, 4, "title") <= _INNER:
        pen.text(WIDTH / 2, 10.4, name, 6, colour, style="title", align="center", width=_INNER)
    else:
        pen.paragraph(WIDTH / 2, 6.6, name, 3.1, colour, style="title", align="center", width=_INNER, most=2)


def _paint_picture(pen: Pen, card: Card, theme: Theme, window: shapely.Geometry, height: float) -> None:
    middle = WIDTH / 2, _TOP + height / 2
    if not theme.save_ink:
        pen.fill(window, theme.ground)
        pen.fill(rays(*middle, WIDTH).buffer(0) & window, tinted(theme.ground, 0.4))
    icons = _portrayed(card, theme)
    if len(icons) == 1 and height < _CLOSE_UP:
        # Larger than its window, so that the torn edge hides its lower part.
        tall = 2 * _unit_shape(icons[0]).bounds[3]
        size = min(1.22 * height / tall, 30)
        paint_specimen(pen.inside(window).at(middle[0], max(middle[1], _TOP + 1.2 + size * tall / 2), size), icons[0])
    elif icons:
        raised = 2.5 * (len(icons) > 1 and height >= _CLOSE_UP)  # clear of the points
        paint_group(pen.at(middle[0], middle[1] - raised), icons, _INNER - 2, height - 3.5 - 4 * raised)
    elif card.goal:
        _paint_scraps(pen.at(*middle, min(1, height / 30)), card.goal, theme)


def _portrayed(card: Card, theme: Theme) -> list[Icon]:
    """The card's boss or monster, or else some icons that would do for its first quest."""
    if card.goal:
        return theme.specimens("treasure")[:3] if card.goal.measure == "treasure" else []
    named = [theme.specimen(name) for quest in card.quests for name, _ in quest.front]
    for category in ("boss", "monster"):
        if icons := [icon for icon in theme.specimens(category) if icon in named]:
            return icons[:3]
        if card.type == category == "boss" and "any-boss" in dict(card.quests[0].front):
            return theme.specimens("boss")[:3]
    icons = []
    for name, count in card.quests[0].front:
        icons += islice(
            cycle(theme.specimens(WILDS[name]) if name in WILDS else filter(None, [theme.specimen(name)])),
            min(count, 4),
        )
    return icons[:4]


def _paint_scraps(pen: Pen, goal: Goal, theme: Theme) -> None:
    """Three pieces of paper, with a star on those that the goal is after."""
    many = goal.measure == "pieces"
    sizes = [(11, 13)] * 3 if many else [(7, 8), (11, 13), (16, 20)]
    for n, (x, (width, height)) in enumerate(zip((-17, -2, 13) if many else (-20, -7, 11), sizes, strict=True)):
        scrap = pen.at(x, -1.5, turn=(-12, 7, -6)[n])
        paint_scrap(
            scrap, rounded_box(-width / 2, -height / 2, width, height, 2.5), palette.WHITE, tinted(theme.accent, 0.6)
        )
        if (many and goal.best == "most") or n == (2 if goal.best == "most" else 0):
            scrap.fill(star(0, 0.2, 0.36 * width, tips=5, depth=0.5), palette.GOLD)


def _paint_rows(pen: Pen, front: _Front, theme: Theme, top: float) -> None:
    """Quests share the room that is left over, and the card's text sits at the bottom."""
    scale, column = front.scale, _has_badge_column(front.card, front.scale)
    colour = palette.CARD_COLOURS[front.card.type]
    main = [row for row in front.rows if row.quest or row.lines[0][1] == "title"]
    spare = (_BOTTOM - 1.5 - top - sum(row.height for row in front.rows)) / max(1, len(main))
    width = _INNER - _BADGE_COLUMN * column
    for n, row in enumerate(main):
        if n:
            pen.line([(_INSET, top), (WIDTH - _INSET, top)], tinted(colour, 0.3), 0.25, dashes=(0.1, 3.5))
        y, size = top + spare / 2 + 0.5, scale.words * (1 if row.quest else 1.4)
        if row.quest:
            _paint_recipe(pen.at(_INSET + width / 2, y + scale.icons / 2), row.quest, theme, width, scale.icons - 0.5)
            y += scale.icons
        for line, style in row.lines:
            ink = colour if style == "bold" else palette.INK
            pen.text(_INSET + width / 2, y + size * LEADING / 2, line, size, ink, style=style, align="center")
            y += size * LEADING
        if column and (scored := row.quest or front.card.goal):
            radius = min(5, 0.46 * (row.height + spare))
            _paint_points(pen.at(WIDTH - _INSET - 4.5, top + (row.height + spare) / 2), scored.points, radius, theme)
        top += row.height + spare
    for row in front.rows[len(main) :]:
        pen.text(WIDTH / 2, top + row.height / 2, row.lines[0][0], _text_size(scale), palette.FADED_INK, align="center")
        top += row.height


def _paint_points(pen: Pen, points: int, radius: float, theme: Theme) -> None:
    burst = star(0, 0, 0.84 * radius, tips=12, depth=0.16).buffer(0.08 * radius, quad_segs=2)
    pen.fill(burst, palette.WHITE if theme.save_ink else palette.GOLD)
    pen.outline(burst, palette.INK, 0.07 * radius)
    # A number shrinks as far as it must: cut short, it would be another number.
    size = radius * min(1.05, 1.25 / width_of(str(points), 1, "title"))
    pen.text(0, 0.02 * radius, str(points), size, style="title", align="center")


def _paint_recipe(pen: Pen, quest: Quest, theme: Theme, width: float, height: float) -> None:
    """A row about (0, 0)."""
    slots = recipe_slots(quest)
    step = min(width / len(slots), height * 1.1)
    for n, (name, count) in enumerate(slots):
        slot = pen.at((n - (len(slots) - 1) / 2) * step, 0, step / 1.1)
        _paint_emblem(slot, name, theme)
        if count > 1:
            slot.fill(rounded_box(-0.05, 0.2, 0.55, 0.32, 0.1), palette.INK)
            slot.text(0.225, 0.36, f"×{count}", 0.26, palette.WHITE, style="title", align="center", width=0.5)


def _paint_emblem(pen: Pen, name: str, theme: Theme) -> None:
    """What stands for a kind or a wild, 1 wide about (0, 0)."""
    if name in WILDS:
        colour = WILD_COLOURS[WILDS[name]]
        pen.fill(disc(0, 0, 0.47), tinted(colour, 0.16))
        pen.outline(disc(0, 0, 0.47), colour, 0.045)
        pen.text(0, -0.12, "?", 0.52, colour, style="title", align="center")
        pen.text(0, 0.2, WILDS[name], 0.175, colour, style="title", align="center", width=0.7)
    elif icon := theme.specimen(name):
        paint_specimen(pen, icon)
    else:
        pen.outline(disc(0, 0, 0.45), palette.FADED_INK, 0.025, dashes=(2, 3))
        pen.text(0, 0, name, 0.2, palette.FADED_INK, align="center", width=0.8)


def _pattern(theme: Theme) -> list[shapely.Geometry]:
    """The shapes of the sheet's icons as a pattern that continues from card to card."""
    shapes = [_unit_shape(icon).simplify(0.012) for icon in theme.specimens()[:16]]
    columns, rows = 4, 6
    return [
        affinity.affine_transform(
            shapes[(column % columns + row % rows * (columns + 1)) % len(shapes)],
            (10, 0, 0, 10, (column + row % 2 / 2) * WIDTH / columns, row * HEIGHT / rows),
        )
        for row in range(rows + 1)
        for column in range(-(row % 2), columns + 1)
    ]


def _unit_shape(icon: Icon) -> Area:
    """The outline of what `paint_specimen` draws."""
    shape = (icon.kind if icon.at else icon).silhouette
    low, high = np.reshape(shape.bounds, (2, 2))
    return shapely.transform(shape, lambda points: (points - (low + high) / 2) / max(high - low))


def _paint_back(card_type: str, theme: Theme, pattern: list[shapely.Geometry], pen: Pen) -> None:
    """All types share one ground and have no border, so that a printer's drift neither shows nor marks a card."""
    colour, middle = palette.CARD_COLOURS[card_type], pen.at(WIDTH / 2, HEIGHT / 2 - 3)
    if theme.save_ink:
        middle.outline(disc(0, 0, 18), colour, 0.8)
    else:
        pen.fill(_WHOLE, theme.border)
        pen.fill(pattern, tinted(theme.border, 0.7))
        middle.fill(star(0, 0, 22.5, tips=20, depth=0.07).buffer(1.4, quad_segs=2), palette.WHITE)
        middle.fill(star(0, 0, 22, tips=20, depth=0.07).buffer(0.7, quad_segs=2), colour)
        middle.fill(disc(0, 0, 17.5), palette.PAPER)
    icons = theme.specimens({"bonus": "treasure"}.get(card_type, card_type)) or theme.specimens()
    if len(icons) > 2:
        paint_group(middle.at(0, -8.5), icons[:1], 13, 13)
        paint_group(middle.at(0, 4.2), icons[1:3], 28, 13)
    else:
        paint_group(middle.at(0, -1.5), icons, 30, 23)
    ribbon = shapely.Polygon([(-25, 0), (25, 0), (22, 5.2), (25, 10.4), (-25, 10.4), (-22, 5.2)])
    banner = middle.at(0, 12)
    banner.fill(ribbon, palette.WHITE if theme.save_ink else colour)
    banner.outline(ribbon, colour if theme.save_ink else palette.WHITE, 0.7)
    banner.text(
        0, 5.3, card_type.title(), 7, colour if theme.save_ink else palette.WHITE, style="title", align="center"
    )
    if theme.name:
        half = min(_INNER - 10, width_of(theme.name, 4, "title")) / 2 + 3
        middle.fill(rounded_box(-half, 27.3, 2 * half, 7, 3.5), palette.WHITE)
        middle.text(0, 30.8, theme.name, 4, theme.accent, style="title", align="center", width=_INNER - 10)
