"""A small game that is badly balanced, and quick to tune."""

import tearsim

QUICK = {"effort": 0.04, "length": 260, "workers": 1}

_ROWS = ["cyclops slime tome bird", "slime bow slime tome", "bird cyclops bow slime"]
SHEET = tearsim.load_sheet(
    {
        "name": "Small",
        "size": [84, 64],
        "front": [
            {"kind": kind, "at": [12 + 20 * x + y % 2, 12 + 20 * y], "size": 11, "rotate": 25 * (x - y)}
            for y, row in enumerate(_ROWS)
            for x, kind in enumerate(row.split())
        ],
        "back": [
            {"kind": "coin", "at": [42, 22], "size": 7},
            {"kind": "coin", "at": [22, 42], "size": 7},
            {"kind": "curse", "at": [62, 42], "size": 7},
        ],
    }
)


def deck(giant=(2,), slime=(9, 8), bird=(1,)):
    def card(name, card_type, points, *recipes):
        quests = [{"front": front, "points": value} for front, value in zip(recipes, points, strict=True)]
        return {"id": name, "type": card_type, "quests": quests}

    cards = [
        card("giant", "boss", giant, {"cyclops": 1}),
        card("slime", "monster", slime, {"tome": 1, "slime": 1}, {"tome": 1, "slime": 2}),
        card("bird", "monster", bird, {"bow": 1, "bird": 1}),
        card("wyrm", "boss", [30], {"dragon": 1}),
    ]
    return tearsim.load_deck({"cards": cards})


DECK = deck()
