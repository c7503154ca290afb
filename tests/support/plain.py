"""Plain sheets of square icons, and a deck whose values never change, for tests of the rules."""

from pathlib import Path

import tearsim

DECK = tearsim.load_deck(Path(__file__).parent.parent / "conformance" / "deck.json")


def box(left, top, right, bottom):
    """A closed loop."""
    return [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]


def icon(kind, x, y, size=6, **more):
    return {"kind": kind, "polygon": box(x - size / 2, y - size / 2, x + size / 2, y + size / 2), **more}


def sheet(front=(), back=(), **more):
    """100 × 100 mm, unless given an outline."""
    shape = {} if "outline" in more or "size" in more else {"size": [100, 100]}
    return tearsim.load_sheet({**shape, "front": list(front), "back": list(back), **more})


def row(*kinds, y=10):
    """Icons 10 mm apart, from the left."""
    return [icon(kind, 10 + 10 * n, y) for n, kind in enumerate(kinds)]


def behind(kind, x, y, size=6):
    """A back icon behind the front point (x, y) of a sheet 100 mm wide."""
    return icon(kind, 100 - x, y, size)


def across(y):
    return [[0, y], [100, y]]


def down(x):
    return [[x, 0], [x, 100]]


def card(*quests, card_id="test"):
    return tearsim.load_deck({"cards": [{"id": card_id, "type": "bonus", "quests": list(quests)}]})[card_id]


def score(page, tears, *cards, **settings):
    return tearsim.score(page, tears, [DECK[c] if isinstance(c, str) else c for c in cards], **settings)


def areas(tears, page=None, **settings):
    return [round(piece.area, 1) for piece in score(page or sheet(), tears, **settings).pieces]


def ids(icons):
    return [icon.id for icon in icons]
