"""A scorer built another way, from the rules alone, on plain JSON values.

It makes pieces by subtracting hair-thin ribbons from the paper, where tearsim nodes and polygonizes lines, and it
fills recipes by trying every order of the icons.
"""

import math
from itertools import permutations

import shapely
from shapely.ops import nearest_points

RIBBON = 1e-6
CATEGORY = {
    **dict.fromkeys(["sword", "axe", "tome", "bow"], "weapon"),
    **dict.fromkeys(["skeleton", "slime", "bird", "goblin"], "monster"),
    **dict.fromkeys(["cyclops", "dragon"], "boss"),
}
TREASURE = {"coin": 1, "chest": 2}


def links(paper, tears, snap):
    for n, tear in enumerate(tears):
        for stroke in (tear, tear[::-1]):
            end = shapely.Point(stroke[0])
            targets = [paper.exterior, *(shapely.LineString(other) for m, other in enumerate(tears) if m != n)]
            far = next((k for k, point in enumerate(stroke) if math.dist(point, stroke[0]) > 2 * snap), len(stroke))
            if len(stroke) - far > 1:
                targets.append(shapely.LineString(stroke[far:]))
            for target in targets if paper.covers(end) else ():
                if 0 < end.distance(target) <= snap:
                    yield shapely.LineString(nearest_points(end, target))


def fits(quest, kinds):
    slots = [name for name, count in quest["front"].items() for _ in range(count)]
    return len(slots) == len(kinds) and any(fills(quest, slots, order) for order in set(permutations(kinds)))


def fills(quest, slots, kinds):
    pairs = list(zip(slots, kinds, strict=True))
    wilds = {group: [kind for slot, kind in pairs if slot == f"any-{group}"] for group in CATEGORY.values()}
    return (
        all(slot in (kind, f"any-{CATEGORY[kind]}") for slot, kind in pairs)
        and all(len(set(wilds[group])) <= 1 for group in quest.get("same", ()))
        and all(len(set(wilds[group])) == len(wilds[group]) for group in quest.get("different", ()))
    )


def worth(quest, whole, partial, corners):
    front = [kind for kind in whole if kind in CATEGORY]
    back = [kind for kind in whole + partial if kind not in CATEGORY]
    if any(kind in CATEGORY for kind in partial) or not fits(quest, front):
        return 0
    if (quest.get("corner") and not corners) or (quest.get("blank_back") and back):
        return 0
    if whole.count("curse") < quest.get("whole_curses", 0):
        return 0
    treasure = sum(TREASURE.get(kind, 0) for kind in whole) * quest.get("treasure_factor", 1)
    return max(0, quest["points"] + treasure - 2 * back.count("curse") * quest.get("curse_factor", 1))


def slow_score(sheet, tears, cards, snap=0.5, tolerance=0.1):
    """(points, whole kinds, partial kinds, corners, area) for each piece of a rectangular sheet."""
    width, height = sheet["size"]
    paper = shapely.box(0, 0, width, height)
    lines = [*map(shapely.LineString, tears), *links(paper, tears, snap)]
    left = paper.difference(shapely.union_all([line.buffer(RIBBON) for line in lines]))
    cores = [(icon["kind"], shapely.Polygon(icon["polygon"]).buffer(-tolerance)) for icon in sheet["front"]]
    for icon in sheet["back"]:
        cores.append((icon["kind"], shapely.Polygon([(width - x, y) for x, y in icon["polygon"]]).buffer(-tolerance)))
    patches = [shapely.Point(corner).buffer(0.5, quad_segs=64) & paper for corner in paper.exterior.coords[:4]]
    for piece in shapely.get_parts(left):
        if piece.area >= 1 - 1e-4:
            carried = [(kind, piece.contains_properly(core)) for kind, core in cores if (piece & core).area > 1e-9]
            whole = [kind for kind, is_whole in carried if is_whole]
            partial = [kind for kind, is_whole in carried if not is_whole]
            corners = sum((patch - piece).buffer(-10 * RIBBON).is_empty for patch in patches)
            points = max(worth(quest, whole, partial, corners) for card in cards for quest in card.get("quests", ()))
            yield points, whole, partial, corners, piece.area
