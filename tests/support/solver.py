"""Small random sheets, and a check of the hand limits that uses none of the solver's code."""

import math
import random

import shapely

import tearsim

KINDS = ("sword", "sword", "cyclops", "axe", "skeleton", "skeleton", "dragon", "slime")
OUTLINES = {
    "page": [[0, 0], [80, 0], [80, 60], [0, 60]],
    "ell": [[0, 0], [80, 0], [80, 40], [40, 40], [40, 60], [0, 60]],
    "hexagon": [[12, 0], [68, 0], [80, 30], [68, 60], [12, 60], [0, 30]],
}


def blob(dice, kind, x, y, radius):
    turn = dice.uniform(0, 1)
    spokes = [(turn + n * math.tau / 7, radius * dice.uniform(0.7, 1)) for n in range(7)]
    return {"kind": kind, "polygon": [[x + r * math.cos(a), y + r * math.sin(a)] for a, r in spokes]}


def small_sheet(seed, outline="page", kinds=KINDS):
    """Twelve icons, some of which may overlap or leave the sheet."""
    dice = random.Random(seed)
    front = [
        blob(dice, dice.choice(kinds), x + dice.uniform(-4, 4), y + dice.uniform(-4, 4), dice.uniform(4, 7))
        for x in range(10, 80, 20)
        for y in range(10, 60, 20)
    ]
    back = [
        blob(dice, kind, dice.uniform(5, 75), dice.uniform(5, 55), 3.5) for kind in ("coin", "chest", "curse", "curse")
    ]
    shape = {"size": [80, 60]} if outline == "page" else {"outline": OUTLINES[outline]}
    return tearsim.load_sheet({**shape, "front": front, "back": back})


def assert_a_hand_could(tears, paper, length):
    """Each tear starts at an edge or an earlier tear, and together they are short enough."""
    torn = [paper.edges]
    for tear in tears:
        assert shapely.distance(shapely.Point(tear.points[0]), torn).min() <= 0.02
        torn.append(shapely.LineString(tear.points))
    assert sum(tear.length for tear in tears) <= length


def sure_points(result, clearance):
    """The points of pieces whose edges keep clear of front icons, less treasure and curses that are a close call."""
    sheet, total, margin = result.sheet, 0, max(clearance - 0.01, 0.001)
    for piece in result.pieces:
        if not piece.points:
            continue
        near = [
            icon
            for icon, shape in zip(sheet.icons, sheet.silhouettes, strict=True)
            if piece.paper.edges.distance(shape) < margin
        ]
        quest = piece.completed.quest
        if any(icon.side == "front" or quest.blank_back for icon in near):
            continue
        lost = [icon.kind.value * quest.treasure_factor for icon in piece.completed.treasure if icon in near]
        curses = [icon for icon in near if icon.kind.category == "curse" and icon not in piece.back.icons]
        total += max(piece.points - sum(lost) - quest.curse_factor * sum(icon.kind.value for icon in curses), 0)
    return total


GAME_KINDS = ("dragon", "axe", "skeleton", "tome", "slime", "bow", "bird", "sword", "goblin")


def game_sheet(seed):
    """Twenty icons, enough for any monster card, and a dragon for the boss."""
    dice = random.Random(seed)
    kinds = [*GAME_KINDS, *GAME_KINDS, "skeleton", "slime"]
    dice.shuffle(kinds)
    places = [(x + dice.uniform(-3, 3), y + dice.uniform(-3, 3)) for x in range(11, 110, 22) for y in range(11, 88, 22)]
    front = [blob(dice, kind, x, y, 5) for kind, (x, y) in zip(kinds, places, strict=True)]
    back = [blob(dice, kind, dice.uniform(5, 105), dice.uniform(5, 83), 3) for kind in ("coin", "chest", "curse") * 2]
    return tearsim.load_sheet({"size": [110, 88], "front": front, "back": back})


def careless_tears(seed, count=3):
    """Wavy tears from the top edge of `game_sheet`. Some stop short and leave slits."""
    dice = random.Random(seed)
    starts = [dice.uniform(5, 105) for _ in range(count)]
    return [[[x + dice.uniform(-6, 6), y] for y in range(0, dice.choice([40, 60, 100]), 11)] for x in starts]
