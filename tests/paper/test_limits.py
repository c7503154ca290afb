"""Each limit refuses by name. benchmarks/limits.py measures how quickly."""

import pytest

import tearsim
from support import heavy
from support.plain import DECK, areas, sheet

LOAD = {
    "tears": lambda tears: tearsim.score(tearsim.load_sheet(heavy.BLANK), tears, []),
    "sheet": tearsim.load_sheet,
    "game": tearsim.replay,
}


@pytest.mark.parametrize("name", heavy.REFUSED)
def test_input_past_a_limit_is_refused_and_the_limit_named(name):
    what, make, limit = heavy.REFUSED[name]
    with pytest.raises(tearsim.InputError, match=limit):
        LOAD[what](make())


def test_input_exactly_at_the_limits_is_answered():
    assert len(areas(heavy.waves(1000, 2), sheet(size=[148, 210]))) == 1001
    assert len(tearsim.load_tears(heavy.waves(200, 1000))) == 200
    assert len(tearsim.load_sheet({"outline": heavy.ring(5000), "front": []}).outline) == 5000
    assert len(tearsim.replay(heavy.record(players=50)).players) == 50


def test_a_hundred_retraces_make_one_slit():
    (piece,) = LOAD["tears"](heavy.retraces(100)).pieces
    assert piece.paper.slits.length == pytest.approx(237.29, abs=0.01)


def test_a_full_sheet_of_built_in_icons_loads():
    assert len(tearsim.score(tearsim.load_sheet(heavy.dragons(5000)), [], DECK.values()).pieces[0].front.whole) == 5000


def test_ragged_art_is_refused_at_the_size_that_it_is_placed():
    art = [{"polygon": heavy.ring(50_000, radius=6000, noise=50), "fill": "#000000"}]
    with pytest.raises(tearsim.LimitError, match="crowd each other"):
        sheet([{"kind": "fuzz", "at": [50, 50], "size": 12}], kinds={"fuzz": {"category": "boss", "art": art}})


def test_a_file_over_20_mb_is_refused_unread(tmp_path):
    (tmp_path / "big.json").write_bytes(b" " * 20_000_001)
    with pytest.raises(tearsim.LimitError, match=r"big\.json: over the limit of 20 MB"):
        tearsim.load_tears(tmp_path / "big.json")
