"""Tears as the lines of an SVG file."""

import numpy as np
import pytest
import shapely
import svgelements
from hypothesis import given
from hypothesis import strategies as st

import tearsim
from support.svg import SAMPLES, noted, svg, tears_of
from tearsim.formats.svg.sheet_out import sheet_to_svg


def lines(text, **options):
    return [(tear.side, tear.points.tolist()) for tear in tears_of(text, **options)[0]]


def test_each_subpath_and_basic_shape_is_a_tear():
    body = (
        '<path d="M0 0h5m1 1 2-2.5.5.5zl1 1"/><line x2="3" y2="4"/><polyline points="1,2 3,4"/>'
        '<g inkscape:label="Back" display="none"><polygon transform="translate(1)" points="0 0 1 0 1 1"/></g>'
    )
    assert lines(svg(body)) == [
        ("front", [[0, 0], [5, 0]]),
        ("front", [[6, 1], [8, -1.5], [8.5, -1], [6, 1]]),
        ("front", [[6, 1], [7, 2]]),
        ("front", [[0, 0], [3, 4]]),
        ("front", [[1, 2], [3, 4]]),
        ("back", [[1, 0], [2, 0], [2, 1], [1, 0]]),
    ]


COUNTS = {"l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2, "a": 7}


@st.composite
def steps(draw):
    letter = draw(st.sampled_from([*COUNTS, *map(str.upper, COUNTS)]))
    values = [draw(st.integers(1, 40)) * draw(st.sampled_from([1, -1])) for _ in range(COUNTS[letter.lower()])]
    if letter in "aA":
        values[:5] = abs(values[0]), abs(values[1]), values[2] * 9, values[3] % 2, values[4] % 2
    return letter + " ".join(map(str, values))


@given(st.lists(steps(), min_size=1, max_size=4))
def test_path_data_agrees_with_svgelements(given_steps):
    data = "M0.5 0.25" + "".join(given_steps)
    # It mirrors a cubic's handle for T and a quadratic's for S, which SVG does not.
    letters = "".join(step[0] for step in given_steps).lower()
    if not any(pair in letters for pair in ("ct", "st", "qs", "ts")):
        segments = list(svgelements.Path(data))[1:]
        theirs = shapely.LineString(np.vstack([part.npoint(np.linspace(0, 1, 500)) for part in segments]))
        ((_, ours),) = lines(svg(f'<path d="{data}"/>'))
        assert theirs.hausdorff_distance(shapely.LineString(ours)) < 0.011 + theirs.length * 1e-5


def test_an_arcs_flags_need_no_spaces():
    assert lines(svg('<path d="M0 0a5 5 0 1110 0"/>')) == lines(svg('<path d="M0 0a5,5,0,1,1,10,0"/>'))


@pytest.mark.parametrize(
    "data", ["L1 1", "M0 0 1", "M0 0L", "M0 0L1 1z2", "M0 0x1 1", "M0 0a1 1 0 2 0 1 1", "M0 0L1 NaN"]
)
def test_broken_path_data_is_refused_not_cut_short(data):
    with pytest.raises(tearsim.InputError, match=r"t\.svg: 'rip' \(line 2\): .*path data"):
        tears_of(svg(f'<path id="rip" d="{data}"/>'))


def test_width_scales_them():
    assert lines(svg('<path d="M0 1h6"/>', 'viewBox="0 0 12 8"'), width=120) == [("front", [[0, 10], [60, 10]])]


def test_saved_tears_come_back_exactly(tmp_path):
    tears = tearsim.load_tears([[[-1, 1 / 3], [70.5, 1e-7]], {"side": "back", "points": [[0, 9], [30, 9]]}])
    tearsim.save_tears(tears, tmp_path / "t.svg")
    assert noted(tearsim.load_tears, tmp_path / "t.svg") == (tears, "")
    assert noted(tearsim.load_tears, tmp_path / "t.svg", width=148)[0] == tears
    tearsim.save_tears([], tmp_path / "t.svg")
    assert noted(tearsim.load_tears, tmp_path / "t.svg") == ((), "")


def test_the_sample_file():
    assert lines((SAMPLES / "tears-v1.svg").read_text()) == [
        ("front", [[-1, 30], [70, 30], [70, -1]]),
        ("back", [[0, 60.5], [30, 81]]),
    ]


def test_tears_drawn_on_an_exported_sheet_leave_its_icons_out():
    icons = [{"kind": "sword", "at": [20, 30], "size": 9}, {"kind": "axe", "polygon": [[1, 1], [9, 1], [9, 9]]}]
    sheet = tearsim.load_sheet(
        {"outline": [[-5, -5], [50, 0], [50, 50], [0, 50]], "corners": [[50, 0]], "front": icons}
    )
    assert lines(sheet_to_svg(sheet).replace("</svg>", '<path d="M0 3h9"/></svg>')) == [("front", [[0, 3], [9, 3]])]


def test_one_file_can_be_both_sheet_and_tears(cli, tmp_path):
    body = (
        '<g id="front"><rect id="sword" x="9" y="9" width="9" height="9"/></g>'
        '<g id="Tears"><path d="M60 0V80" stroke="red"/></g>'
    )
    (tmp_path / "both.svg").write_text(svg(body))
    result = cli("score", "both.svg", "both.svg", "--card", "skeleton", "--json")
    assert result.stdout.count('"area": 4800') == 2
    assert "Note: both.svg: only the layer `tears` was read" in result.stderr


def test_what_is_left_out_is_named():
    tears, notes = tears_of(svg('<text id="a">x</text><path id="b" display="none" d="M0 0h9"/>'))
    assert tears == ()
    assert all(words in notes for words in ("'a' (line 2)", "hidden, so left out: 'b'", "no lines were found"))


def test_a_layer_that_only_mentions_the_back_gets_a_note():
    body = '<g id="back_tears"><path d="M0 0h9"/></g><g id="background"/><g id="Back 2"><path d="M0 1h9"/></g>'
    tears, notes = tears_of(svg(body))
    assert [tear.side for tear in tears] == ["front", "back"]
    assert notes.endswith("this is on the front: 'back_tears' (line 2)")
