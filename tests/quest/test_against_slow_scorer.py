import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given

import tearsim
from support.plain import DECK, icon
from support.random_tears import tears
from support.slow_scorer import CATEGORY, slow_score

CARDS = json.loads((Path(__file__).parent.parent / "conformance" / "deck.json").read_text("utf-8"))["cards"]


def random_sheet(rng):
    spots = rng.permutation([(x, y) for x in range(5, 100, 10) for y in range(5, 100, 10)]) + rng.uniform(
        -1, 1, (100, 2)
    )
    front = [icon(rng.choice(list(CATEGORY)).item(), *spot, size=3) for spot in spots[:35].tolist()]
    back = [icon(rng.choice(["coin", "chest", "curse"]).item(), *spot, size=3) for spot in spots[60:].tolist()]
    return {"size": [100, 100], "front": front, "back": back}


def compare(page, lines, cards):
    result = tearsim.score(tearsim.load_sheet(page), lines, [DECK[card["id"]] for card in cards])
    ours = sorted(
        (
            piece.points,
            [icon.kind.name for icon in piece.front.whole + piece.back.whole],
            [icon.kind.name for icon in piece.front.partial + piece.back.partial],
            piece.corners,
            piece.area,
        )
        for piece in result.pieces
    )
    slow = sorted(slow_score(page, lines, cards))
    assert [piece[:4] for piece in ours] == [piece[:4] for piece in slow]
    assert [piece[4] for piece in ours] == pytest.approx([piece[4] for piece in slow], abs=0.05)
    return result


@given(tears)
@example([[[0, 0], [10, 0]], [[0, -0.01], [0.02, 0.01]]])  # a speck torn from a corner
def test_the_scorers_agree_on_awkward_tears(lines):
    compare(random_sheet(np.random.default_rng(len(lines))), lines, CARDS)


def test_the_scorers_agree_on_tears_that_score():
    scoring_cards = set()
    for seed in range(60):
        rng = np.random.default_rng(seed)
        steps = np.arange(0, 101, 10)
        # Tears that wander between the rows and columns, and may stop just short of the edge.
        lines = [np.c_[steps, np.full(11, y)] + rng.normal(0, 0.8, (11, 2)) for y in rng.choice(steps[1:-1], 7, False)]
        lines = [(line[:, ::-1] if n % 2 else line).tolist() for n, line in enumerate(lines)]
        cards = [card for card in CARDS if "quests" in card and rng.random() < 0.7]
        scoring_cards |= {piece.card for piece in compare(random_sheet(rng), lines, cards).pieces}
    assert len(scoring_cards - {None}) >= 6
