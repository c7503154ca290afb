"""A drawing is read as a browser shows it: what is hidden, clipped, masked or overridden does not count."""

import numpy as np
import pytest

import tearsim
from support.svg import SWORD, front, icon_of, sheet_of, svg, tears_of

BOX = 'x="10" y="10" width="20" height="20"'
LINE = 'd="M0 30H120"'


def lines_of(body):
    tears, notes = tears_of(svg(body))
    return [tear.points.tolist() for tear in tears], notes


@pytest.mark.parametrize(
    "line",
    [
        f'<path {LINE} stroke="red" opacity="0"/>',
        f'<g style="opacity:0%"><path {LINE}/></g>',
        f'<path {LINE} stroke="red" stroke-opacity="0"/>',
        f'<path {LINE} stroke="transparent"/>',
        f'<path {LINE} stroke="#ff000000"/>',
        f'<path {LINE} stroke="red" stroke-width="0"/>',
        f'<path {LINE} stroke="none"/>',
        f'<rect {BOX} fill="none" stroke="none"/>',
    ],
)
def test_a_line_that_does_not_show_is_no_tear(line):
    lines, notes = lines_of(f'{line}<path d="M0 1H9" stroke="red" opacity=".05"/>')
    assert lines == [[[0, 1], [9, 1]]]
    assert "hidden, so left out" in notes


def test_a_back_layer_is_read_even_at_no_opacity():
    tears, _ = tears_of(svg(f'<g id="back" opacity="0"><path {LINE} stroke="red"/></g>'))
    assert [tear.side for tear in tears] == ["back"]


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        (f'<path {LINE} clip-path="url(#left)"/>', [[[0, 30], [60, 30]]]),
        (f'<g clip-path="url(#left)" transform="translate(5)"><path {LINE}/></g>', [[[5, 30], [65, 30]]]),
        ('<path d="M120 30H0" clip-path="url(#bars)"/>', [[[50, 30], [40, 30]], [[20, 30], [10, 30]]]),
        (f'<path {LINE} mask="url(#gap)"/>', [[[0, 30], [50, 30]], [[70, 30], [120, 30]]]),
        (f'<svg width="40" height="80"><path {LINE}/></svg>', [[[0, 30], [40, 30]]]),
        ('<path d="M70 1H99" clip-path="url(#left)"/>', []),
        (
            '<path d="M0 9H30V1H20V20H99" clip-path="url(#left)"/>',
            [[[0, 9], [30, 9], [30, 1], [20, 1], [20, 20], [60, 20]]],
        ),
    ],
)
def test_only_the_part_of_a_line_that_shows_is_torn(body, lines):
    before = (
        '<clipPath id="left"><rect width="60" height="80" opacity="0"/></clipPath>'
        '<clipPath id="bars"><path d="M10 0h10v80H10zM40 0h10v80H40z"/></clipPath>'
        '<mask id="gap" maskUnits="userSpaceOnUse"><rect width="120" height="80" fill="#fff"/>'
        '<rect x="50" width="20" height="80"/></mask>'
    )
    found, notes = lines_of(before + body)
    assert found == lines
    assert "cut to its clip or mask" in notes


@pytest.mark.parametrize(
    ("cutter", "area"),
    [
        (f'<mask id="m" fill="white"><rect {BOX}/></mask>', 400),
        (f'<mask id="m" style="mask-type:alpha"><rect {BOX} fill="#000"/></mask>', 400),
        (f'<mask id="m"><rect {BOX} fill="#fff"/><rect width="20" height="99"/></mask>', 200),
        ('<mask id="m" maskContentUnits="objectBoundingBox"><rect width=".5" height="1" fill="#fff"/></mask>', 200),
        ('<mask id="m" x="0" y="0" width="25%" height="1"><rect width="99" height="99" fill="#fff"/></mask>', 100),
        ('<mask id="m"><rect width="99" height="99" fill="#fff"/></mask>', 576),
        ('<clipPath id="m" clipPathUnits="objectBoundingBox"><rect width=".5" height=".5"/></clipPath>', 100),
        (f'<clipPath id="m"><rect {BOX} clip-path="url(#half)"/></clipPath>', 200),
        (f'<clipPath id="m" clip-path="url(#half)"><rect {BOX}/></clipPath>', 200),
    ],
)
def test_masks_and_clips_cut_an_icon(cutter, area):
    use = "mask" if cutter.startswith("<mask") else "clip-path"
    half = '<clipPath id="half"><rect width="20" height="99"/></clipPath>'
    icon, _ = icon_of(f'<rect {BOX} stroke="red" stroke-width="4" {use}="url(#m)"/>', cutter + half)
    assert icon.silhouette.area == pytest.approx(area)


ILLUSTRATOR = "<!-- Generator: Adobe Illustrator 16.0.0, SVG Export Plug-In -->\n"


@pytest.mark.parametrize(
    ("declaration", "dpi"),
    [('<?xml version="1.0" encoding="utf-8"?>', 72), ('<?xml version="1.0" encoding="UTF-8" standalone="no"?>', 96)],
)
def test_the_program_that_saved_last_sets_the_scale(declaration, dpi):
    page = 'inkscape:version="0.92.4" width="400px" height="300px" viewBox="0 0 400 300"'
    sheet, _ = sheet_of(front(SWORD, page=page, prolog=f"{declaration}\n{ILLUSTRATOR}"))
    assert sheet.size[0] == pytest.approx(400 * 25.4 / dpi, abs=1e-3)


@pytest.mark.parametrize(
    ("drawing", "bounds"),
    [
        ('<rect font-size="4" width="2em" height="4ex"/>', (0, 0, 8, 8)),
        ('<g font-size="10"><rect style="font-size:50%" x="1em" width="1em" height="1rem"/></g>', (5, 0, 10, 16)),
        ('<g style="font:bold 3px/2 serif"><circle font-size="2em" r="1em"/></g>', (-6, -6, 6, 6)),
        ('<g font-size="2" stroke-width="1em"><path font-size="9" stroke="red" d="M0 5H9"/></g>', (0, 4, 9, 6)),
        ('<rect font-size="small" width="9" height="9" style="transform:translateY(1em)"/>', (0, 13, 9, 22)),
        ('<rect width="9" height="9" style="transform:translateX(5px) scaleY(2)"/>', (5, 0, 14, 18)),
        ('<rect width="9" height="9" style="transform:translate(50%, 50%)"/>', (60, 40, 69, 49)),
        ('<rect width="9" height="4" style="transform:translate3d(9px,1px,0) rotateZ(.25turn)"/>', (5, 1, 9, 10)),
        ('<rect width="9" height="9" style="transform:skew(45deg)"/>', (0, 0, 18, 9)),
        ('<rect width="9" height="9" transform="scale(2)" style="transform:wobble(3)"/>', (0, 0, 18, 18)),
        ('<path stroke="red" d="M0 5H9" style="stroke-width:4;stroke-width:wide"/>', (0, 3, 9, 7)),
        (
            f'<switch><rect systemLanguage="fr" {BOX}/><circle systemLanguage="de, EN-gb" r="2"/></switch>',
            (-2, -2, 2, 2),
        ),
        (f'<switch><circle systemLanguage="fr" r="2"/><rect {BOX}/></switch>', (10, 10, 30, 30)),
        (f'<circle systemLanguage="fr" r="2"/><rect {BOX}/>', (10, 10, 30, 30)),
    ],
)
def test_units_transforms_and_languages(drawing, bounds):
    assert icon_of(drawing)[0].silhouette.bounds == pytest.approx(bounds, abs=0.02)


@pytest.mark.parametrize(
    ("style", "colour"),
    [
        ("fill:#d92020;fill:color(--press 1 0 0)", "d92020"),
        ("fill:shiny", "008080"),
        ("fill:blue;fill:color(display-p3 0.9175 0.2003 0.1386)", "ff0000"),
        ("fill:oklch(62.8% 0.2577 29.23)", "ff0000"),
        ("fill:lab(29.57 68.3 -112.03)", "0000ff"),
        ("fill:hwb(120 0% 50%)", "008000"),
        ("font-family:'a;fill:red';/* fill:red */fill:\\62lue", "0000ff"),
        ("fill:var(--ink)", "000080"),
        ("fill:var(--none, rgb(0, 128, 0))", "008000"),
    ],
)
def test_the_last_colour_that_can_be_read_is_used(style, colour):
    icon, _ = icon_of(f'<g fill="teal"><rect {BOX} style="{style}"/></g>', "<style>:root{--ink:navy}</style>")
    assert np.abs(np.subtract(list(bytes.fromhex(icon.art[0].fill[1:])), list(bytes.fromhex(colour)))).max() <= 2


def test_a_lone_transform_that_cannot_be_read_is_refused():
    with pytest.raises(tearsim.InputError, match="can't read the transform"):
        icon_of(f'<rect {BOX} style="transform:wobble(3)"/>')


@pytest.mark.parametrize("display", ["inline", "BLOCK", "inline-flex", "block flow-root", "table-cell"])
def test_any_display_that_a_browser_knows_undoes_none(display):
    icon, notes = icon_of(f'<rect {BOX} style="display:none;display:{display}"/>')
    assert (icon.id, notes) == ("sword-1", "")
