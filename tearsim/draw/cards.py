"""A quest card as pictures show it: plainer than the printed one, so that it reads when it is small."""

import math

import shapely

from tearsim.draw import palette
from tearsim.draw.faces import paint_specimen
from tearsim.draw.lettering import LEADING, Style, wrapped
from tearsim.draw.marks import points_badge
from tearsim.draw.pen import Pen, disc, rounded_box, star
from tearsim.quest.cards import WILDS, Card, Goal, Quest
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import goal_text

WIDTH, HEIGHT = 63.0, 84.0
_EDGE = 4.5
_BODY_TOP, _BODY_BOTTOM = 20.0, 80.5
_MOST_QUESTS = 6
WILD_COLOURS = palette.CARD_COLOURS | {"weapon": "#4a5a70"}
_SIZES = (3.3, 3, 2.7, 2.4, 2.1, 1.8, 1.5, 1.2)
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
    shown = card.quests[:_MOST_QUESTS]
    unshown = len(card.quests) - len(shown)
    height = (_BODY_BOTTOM - _BODY_TOP - (3 if unshown else 0)) / max(len(shown), 1)
    for n, quest in enumerate(shown):
        top = _BODY_TOP + n * height
        if n:
            pen.line([(_EDGE, top), (WIDTH - _EDGE, top)], palette.SCRAP, 0.3, dashes=(2, 4))
        _quest(pen.at(0, top), quest, sheet, height)
    if unshown:
        pen.text(WIDTH / 2, _BODY_BOTTOM - 1.2, f"and {unshown} more", 2.6, palette.FADED_INK, align="center")


def in_print(text: str) -> str:
    """Kinds are named by their files, where an underscore stands for a space."""
    return text.replace("_", " ")


def quest_texts(quest: Quest) -> dict[Style, str]:
    """The recipe, and the special rules, which may be empty."""
    rules = in_print("; ".join(quest.rules))
    return {"plain": in_print(quest.needs), "bold": rules[:1].upper() + rules[1:]}


def recipe_slots(quest: Quest) -> list[tuple[str, int]]:
    """The icons to draw for a recipe, each with the count to write on it."""
    if quest.size <= _MOST_REPEATS:
        return [(name, 1) for name, count in quest.front for _ in range(count)]
    return list(quest.front[: 2 * _MOST_REPEATS])


def _torn_panel() -> shapely.Geometry:
    edge = [(x, 17.5 + 0.6 * math.sin(1.9 * x) * math.cos(0.37 * x) + 0.4 * math.sin(0.3 * x)) for x in range(64)]
    return shapely.Polygon([*edge, (WIDTH, HEIGHT), (0, HEIGHT)]) & rounded_box(
        1.6, 1.6, WIDTH - 3.2, HEIGHT - 3.2, 2.2
    )


def _goal(pen: Pen, goal: Goal) -> None:
    pen.paragraph(WIDTH / 2, 25, goal_text(goal), 4.6, width=WIDTH - 3 * _EDGE, style="title", align="center")
    points_badge(pen.at(WIDTH / 2, 60, 0.5), goal.points, sign="")
    pen.text(WIDTH / 2, 76, "Everyone who ties for it scores.", 2.8, palette.FADED_INK, align="center")


def _quest(pen: Pen, quest: Quest, sheet: Sheet, height: float) -> None:
    """One quest alone has its points beneath it; several have theirs at the side."""
    alone = height > 50
    badge = 0.4 if alone else min(0.3, height / 48)
    room = WIDTH - 2 * _EDGE - (0 if alone else 42 * badge)
    free = height - (20 if alone else 2)
    size, lines = _words(quest, room, 0.55 * free)
    art = min(free - len(lines) * size * LEADING, 24 if alone else 17, room / min(quest.size, _MOST_REPEATS))
    top = 1 + (free - art - len(lines) * size * LEADING) / 2
    _recipe(pen.at(_EDGE, top), quest, sheet, room, art - 0.5)
    for n, (line, style) in enumerate(lines):
        colour = palette.INK if style == "plain" else palette.CARD_COLOURS["boss"]
        y = top + art + (n + 0.5) * size * LEADING
        pen.text(_EDGE + room / 2, y, line, size, colour, style=style, align="center")
    spot = (
        (WIDTH / 2, top + art + len(lines) * size * LEADING + 10.5)
        if alone
        else (WIDTH - _EDGE - 19 * badge, height / 2)
    )
    points_badge(pen.at(*spot, badge), quest.points, sign="")


def _words(quest: Quest, width: float, height: float) -> tuple[float, list[tuple[str, Style]]]:
    """The recipe, then any special rules in bold, at the largest size at which none of it is lost."""
    texts = quest_texts(quest)
    for size in _SIZES:
        lines = [
            (line, style) for style, text in texts.items() if text for line in wrapped(text, width, size, style, most=4)
        ]
        if len(lines) * size * LEADING <= height and not any(line.endswith("…") for line, _ in lines):
            break
    return size, lines


def _recipe(pen: Pen, quest: Quest, sheet: Sheet, width: float, height: float) -> None:
    slots = recipe_slots(quest)
    step = min(width / len(slots), max(height, 1) * 1.1)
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
        pen.fill(star(0, 0, 0.46, tips=8, depth=0.1), WILD_COLOURS[WILDS[name]])
        pen.text(0, -0.11, "?", 0.46, palette.GOLD, style="title", align="center")
        pen.text(0, 0.19, WILDS[name], 0.15, palette.WHITE, style="bold", align="center", width=0.66)
    elif icon is None:
        pen.outline(disc(0, 0, 0.45), palette.FADED_INK, 0.025, dashes=(2, 3))
        pen.text(0, 0, name, 0.2, palette.FADED_INK, align="center", width=0.8)
    else:
        paint_specimen(pen, icon)
