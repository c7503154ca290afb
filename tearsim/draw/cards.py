"""The front of a quest card, with its recipes in the sheet's own art, for printouts and pictures alike."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice

import numpy as np
import shapely

from tearsim.draw import palette
from tearsim.draw.edges import torn_all_round
from tearsim.draw.faces import paint_specimen
from tearsim.draw.lettering import LEADING, Style, width_of, wrapped
from tearsim.draw.pen import Pen, disc, rounded_box, star
from tearsim.draw.theme import Theme, paint_group, paint_strip, rays, tinted
from tearsim.language import _
from tearsim.quest.cards import WILDS, Card, Goal, Quest
from tearsim.quest.icons import Area, Icon
from tearsim.quest.names import Names, capitalised, title
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import goal_text

WIDTH, HEIGHT = 63.0, 84.0
#: A card's colour runs this far, so give its painter a pen that is clipped.
GROUND = shapely.box(-WIDTH, -HEIGHT, 2 * WIDTH, 2 * HEIGHT)
_FRAME = 2.8  # mm of colour round a card, more than a cut is off
_TOP, _BOTTOM = 15.5, HEIGHT - _FRAME
_INSET = 5.2
_INNER = WIDTH - 2 * _INSET
_BADGE_COLUMNS = {1: 11, 2: 7}
_GUTTER = 1.4
_CLOSE_UP = 20  # mm; a lower picture shows only the top of its icon
_MOST_REPEATS = 12  # icons in a recipe, beyond which each kind is shown once with its count
_MOST_KINDS = 24  # in a recipe, beyond which it is only written
_MOST_LINES = 14
_WILD_COLOURS = palette.CARD_COLOURS | {"weapon": "#4a5a70"}


@dataclass(frozen=True)
class _Scale:
    """Heights in millimetres."""

    picture: float
    icons: float
    words: float
    columns: int = 1
    #: Whether a recipe goes without words where its icons say all.
    brief: bool = False


#: A card gets the first at which all of it fits, and runs on to more cards at the last.
_SCALES = (
    *(_Scale(picture, 13, 3) for picture in (37, 33, 29)),
    _Scale(25, 12, 2.8),
    _Scale(21, 10, 2.5),
    _Scale(17, 9, 2.3),
    _Scale(14, 8.4, 2.2),
    _Scale(0, 11, 2.5),
    _Scale(0, 8, 2.3),
    _Scale(0, 6.5, 2.1),
    *(_Scale(0, icons, 2.1, brief=True) for icons in (8, 6.8, 5.8)),
    *(_Scale(0, icons, 1.8, 2, brief=True) for icons in (8, 6.5, 5.2)),
    _Scale(0, 4.2, 1.9, brief=True),
)
#: A card in a picture is small, so it tries larger words first.
_PICTURE_SCALES = (_Scale(30, 16, 4), _Scale(22, 14, 3.6), _Scale(0, 14, 3.3), _Scale(0, 11.5, 3), *_SCALES[7:])

#: An icon to draw, and the count to write on it.
_Slot = tuple[str, int]


@dataclass(frozen=True)
class _Entry:
    """A quest or a goal. One that is longer than a card goes on in entries without points."""

    points: int | None
    icons: list[list[_Slot]]
    lines: list[tuple[str, Style]]
    size: float
    height: float


@dataclass(frozen=True)
class CardFront:
    card: Card
    scale: _Scale
    #: Each has an entry for each column.
    rows: list[list[_Entry]]
    #: The card's own text.
    footer: list[str]
    #: Such as `1/2`, for a card that runs on.
    part: str = ""

    @property
    def spare(self) -> float:
        """The height that is left over."""
        used = sum(map(_height, self.rows)) + len(self.footer) * _footer_size(self.scale) * LEADING
        return _BOTTOM - _TOP - self.scale.picture - 3 - used


def paint_card(pen: Pen, card: Card, sheet: Sheet) -> None:
    """For a picture. `pen` is in millimetres from the card's top left corner."""
    front = card_fronts(card, sheet.names, _PICTURE_SCALES)[0]
    paint_front(front, Theme(sheet), pen, ground=rounded_box(0, 0, WIDTH, HEIGHT, 3.5))


def card_fronts(card: Card, names: Names, scales: Sequence[_Scale] = _SCALES) -> list[CardFront]:
    """One, unless the card is too long for the smallest scale and runs on."""
    for scale in scales:
        entries = list(_entries(card, names, scale))
        rows = [entries[n : n + scale.columns] for n in range(0, len(entries), scale.columns)]
        paragraphs = card.text.splitlines() + [_("All who tie for it score.")] * bool(card.goal)
        footer = [line for text in paragraphs for line in wrapped(text, _INNER, _footer_size(scale))]
        if (whole := CardFront(card, scale, rows, footer)).spare >= 0:
            return [whole]
    fronts = [CardFront(card, scale, [], [])]
    for row, line in (*(([row], []) for row in rows), *(([], [line]) for line in footer)):
        longer = replace(fronts[-1], rows=fronts[-1].rows + row, footer=fronts[-1].footer + line)
        fronts[-1:] = [longer] if longer.spare >= 0 else [fronts[-1], CardFront(card, scale, row, line)]
    return [replace(front, part=f"{n}/{len(fronts)}") for n, front in enumerate(fronts, 1)]


def _entries(card: Card, names: Names, scale: _Scale) -> Iterator[_Entry]:
    width = _entry_width(card, scale)
    if card.goal:
        size = 1.4 * scale.words
        goal = wrapped(goal_text(card.goal, names), width, size, "title")
        yield _Entry(card.goal.points, [], [(line, "title") for line in goal], size, len(goal) * size * LEADING + 2)
    for quest in card.quests:
        icons = _icon_rows(quest, int(width / (0.62 * scale.icons)))
        slots = dict(quest.front)
        # "1 × monster 2 + 1 × weapon 1" would read as a sum.
        is_brief = scale.brief or all(slot[-1].isdigit() for slot in slots)
        texts = _texts(quest, names, recipe=not (is_brief and icons and WILDS.keys().isdisjoint(slots)))
        lines = [(line, style) for parts, style in texts for line in _packed(parts, width, scale.words, style)]
        points: int | None = quest.points
        for start in range(0, max(len(lines), 1), _MOST_LINES):
            some = lines[start : start + _MOST_LINES]
            yield _Entry(
                points, icons, some, scale.words, len(icons) * scale.icons + len(some) * scale.words * LEADING + 0.9
            )
            points, icons = None, []


def _icon_rows(quest: Quest, across: int) -> list[list[_Slot]]:
    slots = list(quest.front) if len(quest.front) <= _MOST_KINDS else []
    if quest.size <= _MOST_REPEATS:
        slots = [(name, 1) for name, count in slots for _n in range(count)]
    each = math.ceil(len(slots) / math.ceil(len(slots) / across)) if slots else 1
    return [slots[n : n + each] for n in range(0, len(slots), each)]


def _texts(quest: Quest, names: Names, *, recipe: bool) -> Iterator[tuple[list[str], Style]]:
    """Each text in parts, between which a line is best broken."""
    if recipe:
        yield [f"{'+ ' * bool(n)}{quest.slot_words(*slot, names)}" for n, slot in enumerate(quest.front)], "plain"
    if rules := quest.phrases(names):
        first, *others = (*(f"{rule};" for rule in rules[:-1]), rules[-1])
        yield [capitalised(first), *others], "bold"
    # Nobody at a table can judge square millimetres.
    sides = [
        round(math.sqrt(area) / 10, 1) for area in (quest.hints.least_area, quest.hints.area) if 0 < area < math.inf
    ]
    if len(sides) == 2:
        yield [_("(about {small} × {small} to {large} × {large} cm)", small=sides[0], large=sides[1])], "plain"
    elif sides:
        yield [_("(about {side} × {side} cm)", side=sides[0])], "plain"


def _packed(parts: list[str], width: float, size: float, style: Style) -> list[str]:
    lines: list[str] = []
    for part in parts:
        if lines and width_of(joined := f"{lines[-1]} {part}", size, style) <= width:
            lines[-1] = joined
        else:
            lines += wrapped(part, width, size, style)
    return lines


def _height(row: list[_Entry]) -> float:
    return max(entry.height for entry in row)


def _entry_width(card: Card, scale: _Scale) -> float:
    return _INNER / scale.columns - _BADGE_COLUMNS[scale.columns] * _has_badge_column(card, scale)


def _has_badge_column(card: Card, scale: _Scale) -> bool:
    """The points of a card's only quest or goal go on its picture."""
    return len(card.quests) > 1 or not scale.picture


def _footer_size(scale: _Scale) -> float:
    return min(scale.words, 2.4)


def paint_front(front: CardFront, theme: Theme, pen: Pen, *, ground: shapely.Polygon = GROUND) -> None:
    card, scale = front.card, front.scale
    colour = palette.CARD_COLOURS[card.type]
    panel = rounded_box(_FRAME, _TOP, WIDTH - 2 * _FRAME, _BOTTOM - _TOP, 2.2)
    if not theme.save_ink:
        pen.fill(ground, colour)
    label, name = (colour, colour) if theme.save_ink else (tinted(colour, 0.3), palette.WHITE)
    heading = f"{theme.names.card_type(card.type).upper()} {front.part}"
    pen.at(WIDTH / 2, 4.6).block(heading, 2.6, label, box=(_INNER, 3.6), style="title")
    pen.at(WIDTH / 2, 10.7).block(title(card.name), 6, name, box=(_INNER, 8.6), style="title")
    paper = palette.WHITE if theme.save_ink else palette.PAPER
    pen.fill(panel, paper)
    top = _TOP + scale.picture
    if scale.picture:
        _paint_picture(pen, card, theme, panel & shapely.box(0, 0, WIDTH, top + 1.5), scale.picture)
        torn = torn_all_round(shapely.box(0, top, WIDTH, top + 5)).buffer(0) & shapely.box(
            _FRAME, 0, WIDTH - _FRAME, top + 4
        )
        pen.at(0, -0.55).fill(torn, tinted(colour, 0.3) if theme.save_ink else palette.WHITE)
        pen.fill(torn, paper)
    if theme.save_ink:
        pen.outline(panel, colour, 0.5)
    _paint_rows(pen, front, theme, top + 1.5)
    if not _has_badge_column(card, scale):
        _paint_points(pen.at(WIDTH - 11, top - 5.5), (card.goal or card.quests[0]).points, 7, theme)


def _paint_picture(pen: Pen, card: Card, theme: Theme, window: shapely.Geometry, height: float) -> None:
    middle = WIDTH / 2, _TOP + height / 2
    if not theme.save_ink:
        pen.fill(window, theme.ground)
        pen.fill(rays(*middle, WIDTH).buffer(0) & window, tinted(theme.ground, 0.4))
    icons = _portrayed(card, theme)
    if len(icons) == 1 and height < _CLOSE_UP:
        # Larger than its window, so that the torn edge hides its lower part.
        tall = 2 * unit_shape(icons[0]).bounds[3]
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
    named = [theme.specimen(name) for quest in card.quests for name, _count in quest.front]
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
        paint_strip(
            scrap, rounded_box(-width / 2, -height / 2, width, height, 2.5), palette.WHITE, tinted(theme.accent, 0.6)
        )
        if (many and goal.best == "most") or n == (2 if goal.best == "most" else 0):
            scrap.fill(star(0, 0.2, 0.36 * width, tips=5, depth=0.5), palette.GOLD)


def _paint_rows(pen: Pen, front: CardFront, theme: Theme, top: float) -> None:
    """Quests share the room that is left over, and the card's text sits at the bottom."""
    card, scale = front.card, front.scale
    spare, width, column = (
        front.spare / max(1, len(front.rows)),
        _entry_width(card, scale),
        _BADGE_COLUMNS[scale.columns],
    )
    for n, row in enumerate(front.rows):
        height = _height(row) + spare
        if n:
            line = [(_INSET, top), (WIDTH - _INSET, top)]
            pen.line(line, tinted(palette.CARD_COLOURS[card.type], 0.3), 0.25, dashes=(0.1, 3.5))
        if len(row) > 1:
            pen.line([(WIDTH / 2, top), (WIDTH / 2, top + height)], tinted(palette.CARD_COLOURS[card.type], 0.5), 0.2)
        for place, entry in enumerate(row):
            left = _INSET + place * _INNER / 2 + (place - 0.5) * _GUTTER * (scale.columns > 1)
            middle = pen.at(left + width / 2, top + height / 2)
            _paint_entry(middle.at(0, 0.5 - entry.height / 2), entry, front, theme)
            if entry.points is not None and _has_badge_column(card, scale):
                badge = middle.at(width / 2 + column * (0.59 if scale.columns == 1 else 0.42), 0)
                _paint_points(badge, entry.points, min(0.45 * column, 0.46 * height), theme)
        top += height
    size = _footer_size(scale)
    for n, text in enumerate(front.footer):
        pen.text(WIDTH / 2, top + (n + 0.5) * size * LEADING, text, size, palette.FADED_INK, align="center")


def _paint_entry(pen: Pen, entry: _Entry, front: CardFront, theme: Theme) -> None:
    """`pen` is at the middle of its top."""
    each = front.scale.icons
    for n, slots in enumerate(entry.icons):
        step = min(_entry_width(front.card, front.scale) / len(entry.icons[0]), 1.1 * (each - 0.5))
        for place, (name, count) in enumerate(slots):
            slot = pen.at((place - (len(slots) - 1) / 2) * step, (n + 0.5) * each, step / 1.1)
            _paint_emblem(slot, name, theme)
            if count > 1:
                slot.fill(rounded_box(-0.05, 0.2, 0.55, 0.32, 0.1), palette.INK)
                slot.at(0.225, 0.36).block(f"×{count}", 0.26, palette.WHITE, box=(0.5, 0.36), style="title")
    for n, (line, style) in enumerate(entry.lines):
        ink = palette.CARD_COLOURS[front.card.type] if style == "bold" else palette.INK
        y = len(entry.icons) * each + (n + 0.5) * entry.size * LEADING
        pen.text(0, y, line, entry.size, ink, style=style, align="center")


def _paint_points(pen: Pen, points: int, radius: float, theme: Theme) -> None:
    burst = star(0, 0, 0.84 * radius, tips=12, depth=0.16).buffer(0.08 * radius, quad_segs=2)
    pen.fill(burst, palette.WHITE if theme.save_ink else palette.GOLD)
    pen.outline(burst, palette.INK, 0.07 * radius)
    # A number shrinks as far as it must: cut short, it would be another number.
    size = radius * min(1.05, 1.25 / width_of(str(points), 1, "title"))
    pen.text(0, 0.02 * radius, str(points), size, style="title", align="center")


def _paint_emblem(pen: Pen, name: str, theme: Theme) -> None:
    """What stands for a kind or a wild, 1 wide about (0, 0)."""
    if name in WILDS:
        colour = _WILD_COLOURS[WILDS[name]]
        pen.fill(disc(0, 0, 0.47), tinted(colour, 0.16))
        pen.outline(disc(0, 0, 0.47), colour, 0.045)
        # For a child who can't read, some of the kinds that would do.
        paint_group(pen.at(0, -0.06), theme.specimens(WILDS[name])[:2], 0.8, 0.5, spacing=0.95)
        pen.at(0, 0.27).block(theme.names.one(name), 0.16, colour, box=(0.6, 0.22), style="title")
        pen.fill(disc(0.3, -0.33, 0.18), colour)
        pen.text(0.3, -0.33, "?", 0.3, palette.WHITE, style="title", align="center")
    elif icon := theme.specimen(name):
        paint_specimen(pen, icon)
    else:
        pen.outline(disc(0, 0, 0.45), palette.FADED_INK, 0.025, dashes=(2, 3))
        pen.block(theme.names.one(name), 0.2, palette.FADED_INK, box=(0.75, 0.5))


def unit_shape(icon: Icon) -> Area:
    """The outline of what `paint_specimen` draws."""
    shape = (icon.kind if icon.at else icon).silhouette
    low, high = np.reshape(shape.bounds, (2, 2))
    return shapely.transform(shape, lambda points: (points - (low + high) / 2) / max(high - low))
