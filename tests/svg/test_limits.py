"""Small files that ask for endless work are refused, and nothing that a file names is opened."""

import builtins
import io
import socket

import numpy as np
import pytest

import tearsim
from support.svg import SWORD, front, noted, sheet_of, svg, tears_of
from tearsim.formats.own_kinds import parse_kind

LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
DOUBLING = "".join(f'<g id="g{n + 1}"><use href="#g{n}"/><use href="#g{n}"/></g>' for n in range(30))
CHAIN = "".join(f'<use id="u{n + 1}" href="#u{n}"/>' for n in range(2000))
SCRIBBLE = " ".join(map(str, np.random.default_rng(0).integers(0, 80, 8000)))


def doctype(declarations):
    return f"<!DOCTYPE svg [{declarations}]>"


ENDLESS = {
    "nested entities": front("<title>&e9;</title>", prolog=doctype(LAUGHS)),
    "external entities": front("<title>&x;</title>", prolog=doctype('<!ENTITY x SYSTEM "secret.txt">')),
    "that entities may add": front("&x;" * 60_000, prolog=doctype(f'<!ENTITY x "{"a" * 1000}">')),
    "'sword' .* refers to itself": front('<use id="sword" href="#sword"/>'),
    "refers to itself": front('<g id="sword"><use href="#axe"/></g><g id="axe"><use xlink:href="#sword"/></g>'),
    "each copy that <use> makes": front('<use id="sword" href="#g30"/>', f'<defs><g id="g0"/>{DOUBLING}</defs>'),
    "nested too deeply": front("<g>" * 5000 + SWORD + "</g>" * 5000),
    "100 levels": front('<use id="sword" href="#u2000"/>', f"<defs>{CHAIN}</defs>"),
    "declarations in a DOCTYPE": front(SWORD, prolog=doctype('<!ATTLIST g a CDATA "a">' * 1001)),
    "numbers and commands": front(f'<path id="sword" d="M0 0{"l1 1" * 500_000}"/>'),
    "separate lines": front(f'<path id="sword" d="{"M0 0h1" * 110_000}"/>'),
}


def art_of(text):
    return noted(parse_kind, "laser", "weapon", text, "laser.svg")


@pytest.mark.parametrize("read", [sheet_of, tears_of, art_of])
@pytest.mark.parametrize("cause", ENDLESS)
def test_endless_work_is_refused(read, cause):
    with pytest.raises(tearsim.InputError, match=cause):
        read(ENDLESS[cause])


@pytest.mark.parametrize("read", [sheet_of, art_of])
def test_a_scribble_is_refused_before_it_is_filled(read):
    with pytest.raises(tearsim.LimitError, match="crossings"):
        read(front(f'<path id="sword" d="M{SCRIBBLE}"/>'))


def test_too_many_elements():
    with pytest.raises(tearsim.LimitError, match="100,000 elements"):
        tears_of(svg("<g/>" * 100_000))


def test_too_many_shapes_in_one_icon():
    with pytest.raises(tearsim.LimitError, match=r"'sword' \(line 2\): .*2,000 shapes"):
        sheet_of(front(f'<g id="sword">{SWORD * 2001}</g>'))


def test_a_vast_curve_is_refused_before_it_is_made_straight():
    with pytest.raises(tearsim.LimitError, match="points once curves"):
        tears_of(svg('<path d="M0 0C1e14 0 0 1e14 1 1"/>'))


def test_gradients_and_clips_that_link_in_a_ring_end():
    before = (
        '<linearGradient id="a" href="#b"/><linearGradient id="b" href="#a"/>'
        '<clipPath id="c" clip-path="url(#c)"><rect width="15" height="99" clip-path="url(#c)"/></clipPath>'
    )
    icon = '<rect id="sword" x="10" width="9" height="9" stroke="url(#a)" clip-path="url(#c)"/>'
    assert sheet_of(front(icon, before))[0].front[0].silhouette.area == 45


def test_nothing_that_a_file_names_is_opened(tmp_path, monkeypatch):
    other = tmp_path / "other.svg"
    other.write_text(svg(SWORD))
    text = front(
        f'{SWORD}<use href="{other}#sword"/><image href="{other.as_uri()}"/><style>@import url({other});</style>',
        prolog=f'<?xml-stylesheet href="{other}"?><!DOCTYPE svg SYSTEM "{other}">',
    )
    sheet_of(text)  # so that late imports are done
    for module, name in ((builtins, "open"), (io, "open"), (socket, "socket")):
        monkeypatch.setattr(module, name, None)
    sheet, notes = sheet_of(text)
    monkeypatch.undo()
    assert len(sheet.front) == 1
    assert "a link to another file" in notes
