"""A quest card, with its recipes in the sheet's own art."""

import math

import shapely

from tearsim.draw import badges, palette
from tearsim.draw.icons import paint_specimen
from tearsim.draw.lettering import LEADING, wrapped
from tearsim.draw.pen import Pen, disc, rounded_box, star
from tearsim.quest.cards import WILDS, Card, Goal, Quest
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import conditions, goal_text, recipe

WIDTH, HEIGHT = 63.0, 84.0  # mm: three rows fit on Letter paper
_EDGE = 4.5
_BODY_TOP, _BODY_BOTTOM = 20.0, 80.5
MOST_QUESTS = 6
_MOST_REPEATS = 6  # icons in a recipe, beyond which each kind is shown once with its count


def paint_card(pen: Pen, card: Card, sheet: Sheet) -> None:
    """`pen` is in millimetres from the card's top left corner."""
    colour = palette.CARD_COLOURS[card.type]
    face = rounded_box(0, 0, WIDTH, HEIGHT, 3.5)
    pen.fill(face, colour)
    pen.fill(_torn_panel(), palette.PAPER)
    pen.text(WIDTH / 2, 4.8, " ".join(card.type.upper()), 2.5, palette.WHITE, style="bold", align="center")
    pen.text(WIDTH / 2, 10.8, card.name, 5.4, palette.WHITE, style="title", align="center", width=WIDTH - 2 * _EDGE)
    if card.goal:
        _goal(pen, card.goal)
        return
    shown = card.quests[:MOST_QUESTS]
    unshown = len(card.quests) - len(shown)
    height = (_BODY_BOTTOM - _BODY_TOP - (3 if unshown else 0)) / max(len(shown), 1)
    for n, quest in enumerate(shown):
        top = _BODY_TOP + n * height
        if n:
            pen.line([(_EDGE, top), (WIDTH - _EDGE, top)], palette.SCRAP, 0.3, dashes=(2, 4))
        _quest(pen.at(0, top), quest, sheet, height)
    if unshown:
        pen.text(WIDTH / 2, _BODY_BOTTOM - 1.2, f"and {unshown} more", 2.6, palette.FADED_INK, align="center")


def _torn_panel() -> shapely.Geometry:
    edge = [(x, 17.5 + 0.6 * math.sin(1.9 * x) * math.cos(0.37 * x) + 0.4 * math.sin(0.3 * x)) for x in range(64)]
    return shapely.Polygon([*edge, (WIDTH, HEIGHT), (0, HEIGHT)]) & rounded_box(
        1.6, 1.6, WIDTH - 3.2, HEIGHT - 3.2, 2.2
    )


def _goal(pen: Pen, goal: Goal) -> None:
    pen.paragraph(WIDTH / 2, 25, goal_text(goal), 4.6, width=WIDTH - 3 * _EDGE, style="title", align="center")
    badges.points_badge(pen.at(WIDTH / 2, 60, 0.5), goal.points, sign="")
    pen.text(WIDTH / 2, 76, "Everyone who ties for it scores.", 2.8, palette.FADED_INK, align="center")


def _quest(pen: Pen, quest: Quest, sheet: Sheet, height: float) -> None:
    """One quest alone has its points beneath it; several have theirs at the side."""
    alone = height > 50
    rules = "; ".join(conditions(quest))
    size = min(3.3, height / 6.5)
    room, middle = WIDTH - 2 * _EDGE, WIDTH / 2
    words = [(recipe(quest), palette.INK), (rules[:1].upper() + rules[1:], palette.CARD_COLOURS["boss"])][
        : 1 + bool(rules)
    ]
    most = 3 if height > 25 else 1
    words_height = sum(len(wrapped(text, room, size, "bold", most=most)) for text, _ in words) * size * LEADING
    art_height = min(height - words_height - (20 if alone else 2.5), 24 if alone else 17)
    top = (height - art_height - words_height - (18 if alone else 0)) / 2
    badge = min(0.31, art_height / 36)
    _recipe(pen.at(_EDGE, top), quest, sheet, room if alone else room - 44 * badge, art_height - 0.8)
    if alone:
        badges.points_badge(pen.at(middle, top + art_height + words_height + 10, 0.4), quest.points, sign="")
    else:
        badges.points_badge(pen.at(WIDTH - _EDGE - 19 * badge, top + art_height / 2, badge), quest.points, sign="")
    top += art_height
    for n, (text, colour) in enumerate(words):
        if most == 1:
            pen.text(middle, top + size * LEADING * (n + 0.5), text, size, colour, align="center", width=room)
        else:
            style = "bold" if n else "plain"
            top += pen.paragraph(middle, top, text, size, colour, width=room, style=style, align="center", most=most)


def _recipe(pen: Pen, quest: Quest, sheet: Sheet, width: float, height: float) -> None:
    if quest.size <= _MOST_REPEATS:
        slots = [(name, 1) for name, count in quest.front for _ in range(count)]
    else:
        slots = list(quest.front[: 2 * _MOST_REPEATS])
    step = min(width / len(slots), height * 1.1)
    for n, (name, count) in enumerate(slots):
        slot = pen.at(width / 2 + (n - (len(slots) - 1) / 2) * step, height / 2, step / 1.1)
        _emblem(slot, name, sheet)
        if count > 1:
            slot.fill(rounded_box(-0.05, 0.2, 0.55, 0.32, 0.1), palette.INK)
            slot.text(0.225, 0.36, f"×{count}", 0.24, palette.WHITE, style="bold", align="center", width=0.5)


def _emblem(pen: Pen, name: str, sheet: Sheet) -> None:
    """What stands for a kind or a wild, 1 wide about (0, 0)."""
    icon = next((icon for icon in sheet.front if icon.kind.name == name), None)
    if name in WILDS:
        pen.fill(star(0, 0, 0.5, tips=8, depth=0.1), palette.INK)
        pen.text(0, -0.11, "?", 0.46, palette.GOLD, style="title", align="center")
        pen.text(0, 0.19, WILDS[name], 0.15, palette.WHITE, style="bold", align="center", width=0.66)
    elif icon is None:
        pen.outline(disc(0, 0, 0.45), palette.FADED_INK, 0.025, dashes=(2, 3))
        pen.text(0, 0, name, 0.2, palette.FADED_INK, align="center", width=0.8)
    else:
        paint_specimen(pen, icon)
