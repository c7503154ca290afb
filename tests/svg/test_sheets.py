"""Sheets that were drawn in an editor: their names, their scale, and what can't be used."""

import pytest

import tearsim
from support.svg import SWORD, front, noted, sheet_of, svg

BOX = 'x="10" y="10" width="10" height="20"'


@pytest.mark.parametrize(
    "name",
    [
        *(
            f'id="{name}"'
            for name in ("SWORD", "sword_2", "sword-2-7", "Sword2", "sword_1_", "sword_x20_2", "sword_x5F_3")
        ),
        *(f'inkscape:label="{name}" id="axe"' for name in (" Sword 2 ", "sword copy 2", "sword (2)", "Sword #3")),
        'serif:id="Sword 2" xmlns:serif="http://www.serif.com/" id="axe"',
        'data-name="sword" id="axe"',
    ],
)
def test_names(name):
    assert [icon.id for icon in sheet_of(front(f"<rect {name} {BOX}/>"))[0].front] == ["sword-1"]


def test_a_name_with_spaces_or_digits_finds_its_own_kind():
    kinds = tuple(tearsim.load_kind(name, "monster") for name in ("black-hole", "r2", "r"))
    icons = "".join(f'<rect id="{name}" {BOX}/>' for name in ("Black_Hole_2", "R2_3", "r_2"))
    assert [icon.id for icon in sheet_of(front(icons), kinds=kinds)[0].front] == ["black-hole-1", "r2-1", "r-1"]


def test_children_do_not_inherit_a_name_and_wrappers_are_looked_into():
    icons = f'<g id="axe"><g id="sword">{SWORD}</g></g><g transform="translate(30)"><g id="g5">{SWORD}</g></g>'
    sheet, _ = sheet_of(svg(f'<g id="Artboard1"><g id="FRONT">{icons}</g></g>'))
    assert [(icon.id, icon.silhouette.bounds[0]) for icon in sheet.front] == [("axe-1", 10), ("sword-1", 40)]


def test_every_unknown_name_is_listed_in_one_go():
    names = ("laser", "laser_2", "swrod", "rect512")
    with pytest.raises(tearsim.InputError) as refusal:
        sheet_of(front("".join(f'\n<rect id="{name}" {BOX}/>' for name in (*names, "coin"))))
    laser, typo, unnamed, coin = refusal.value.defects
    assert laser.startswith("'laser' (line 3), 'laser_2' (line 4): ")
    assert "--kind laser=weapon" in laser
    assert "did you mean 'sword'?" in typo
    assert unnamed.startswith("'rect512' (line 6): has no name")
    assert coin.startswith("'coin' (line 7): coin-1 is on the front")


def test_the_kind_flag_gives_a_category_to_an_unknown_name(cli, tmp_path):
    (tmp_path / "s.svg").write_text(front(f'<rect id="Laser_2" fill="red" {BOX}/>'))
    assert cli("convert", "s.svg", "s.json").exit_code == 2
    assert cli("convert", "s.svg", "s.json", "--kind", "laser=weapon").exit_code == 0
    (icon,) = tearsim.load_sheet("s.json").front
    assert (icon.id, icon.kind.category, icon.painted[0][1]) == ("laser-1", "weapon", "#ff0000")


@pytest.mark.parametrize("hiding", ['style="display:none"', 'visibility="hidden"', 'class="off"'])
def test_a_hidden_back_is_read(hiding):
    back = f'<style>.off{{display:none}}</style><g id="back" {hiding}><circle id="coin" cx="9" cy="9" r="3"/></g>'
    sheet, notes = sheet_of(front(SWORD, back))
    assert (len(sheet.back), notes) == (1, "")


ILLUSTRATOR = "<!-- Generator: Adobe Illustrator 27.0.0, SVG Export Plug-In -->"


@pytest.mark.parametrize(
    ("page", "prolog", "mm", "said"),
    [
        ('width="12cm" height="80MM" viewBox="0,0,240,160"', "", 0.5, None),
        ('width="4in" viewBox="0 0 400 200"', "", 0.254, None),
        ('width="288pt" height="12pc" viewBox="0 0 400 200"', "", 0.254, None),
        ('width="480" height="320" viewBox="0 0 480 320"', "", 25.4 / 96, "127 × 84.667 mm, at 96 px"),
        ('width="120mm" height="80mm"', "", 25.4 / 96, "at 96 px"),
        ('width="120mm" height="80mm" inkscape:version="0.48.4 r9939"', "", 25.4 / 90, "at 90 px"),
        ('width="480px" height="320px" inkscape:version="1.2.2"', "", 25.4 / 96, "at 96 px"),
        ('width="480px" height="320px" viewBox="0 0 480 320"', ILLUSTRATOR, 25.4 / 72, "at 72 px"),
        ('viewBox="0 0 480 320"', ILLUSTRATOR, 25.4 / 72, "as Illustrator counts"),
        ('id="Layer_1" data-name="Layer 1" viewBox="0 0 480 320"', "", 25.4 / 72, "as Illustrator counts"),
    ],
)
def test_scale(page, prolog, mm, said):
    sheet, notes = sheet_of(front(SWORD, page=page, prolog=prolog))
    assert sheet.front[0].silhouette.bounds == pytest.approx([10 * mm, 10 * mm, 20 * mm, 30 * mm], abs=1e-3)
    assert said in notes if said else notes == ""


def test_a_page_without_a_size_asks_for_its_width():
    text = front(SWORD, page='width="100%" height="100%" viewBox="5 5 60 40"')
    with pytest.raises(tearsim.InputError, match="--width"):
        sheet_of(text)
    sheet, notes = sheet_of(text, width=120)
    assert (sheet.size, sheet.front[0].silhouette.bounds) == ((120, 80), (10, 10, 30, 50))
    assert "120 × 80 mm, from the width given" in notes


@pytest.mark.parametrize("width", [0, -1, float("nan"), "148", True, 1e9])
def test_a_bad_width_is_refused(width):
    with pytest.raises(tearsim.InputError, match="width must be"):
        sheet_of(front(SWORD), width=width)


def test_illustrators_doctype_and_wrappers():
    prolog = (
        '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" '
        '[<!ENTITY ns_ai "ns.example"><!ENTITY st0 "fill:#F00;">]>'
    )
    body = (
        '<switch xmlns:i="&ns_ai;"><foreignObject requiredExtensions="&ns_ai;"><i:ref/></foreignObject>'
        f'<g><g id="front"><rect id="sword_1_" style="&st0;" {BOX}/></g></g></switch><i:pgf>AAAA</i:pgf>'
    )
    sheet, notes = sheet_of(svg(body, prolog=prolog))
    assert (sheet.front[0].painted[0][1], notes) == ("#ff0000", "")


def test_figmas_frame_and_background():
    body = (
        '<rect width="120" height="80" fill="#1E1E1E"/><g id="front" clip-path="url(#clip0)">'
        f'<rect width="120" height="80" fill="white"/><rect id="Sword_2" fill="#D9D9D9" {BOX}/></g>'
        '<defs><clipPath id="clip0"><rect width="120" height="80" fill="white"/></clipPath></defs>'
    )
    sheet, notes = sheet_of(svg(body, 'width="120" height="80" viewBox="0 0 120 80" fill="none"'), width=120)
    assert [icon.silhouette.area for icon in sheet.front] == [200]
    assert "a background was left out" in notes


@pytest.mark.parametrize(
    ("thing", "said"),
    [
        ('<text id="x">Hello</text>', "text can't be used"),
        ('<image id="x" href="photo.png"/>', "an image can't be used"),
        ('<foreignObject id="x"/>', "not a shape"),
        ('<use id="x" href="other.svg#sword"/>', "a link to another file"),
        (f'<rect id="x" fill="none" {BOX}/>', "paints nothing"),
        ('<rect id="x"/>', "paints nothing"),
        (f'<g id="x" display="none">{SWORD}</g>', "hidden"),
        (f'<g id="x" style="display:none;display:bogus">{SWORD}</g>', "hidden"),
        (f'<g id="axe"><rect id="x" mask="url(#m)" {BOX}/></g>', "a mask can't be used"),
        (f'<g id="axe"><rect id="x" style="filter:url(#f)" {BOX}/></g>', "a filter can't be used"),
        (f'<g id="axe"><rect id="x" style="width:30px" {BOX}/></g>', "the style `width` was not applied"),
        (f'<g id="axe"><g id="x" style="rotate:9deg"><rect {BOX}/></g></g>', "the style `rotate` was not applied"),
        (f'<g id="axe"><rect id="x" clip-path="circle(4px)" {BOX}/></g>', "clip can't be used"),
        (f'<g id="axe"><rect id="x" marker-end="url(#m)" {BOX}/></g>', "markers"),
        (f'<g id="axe"><rect id="x" stroke="red" stroke-dasharray="1" {BOX}/></g>', "dashed"),
        (f'<g id="axe"><rect id="x" fill="url(#pattern)" {BOX}/></g>', "a pattern"),
        (f'<g id="axe"><rect id="x" fill="var(--ink)" {BOX}/></g>', "`fill` that can't be read"),
        ('<style id="x">@import "theme.css";</style>', "not opened"),
        ('<style id="x">rect:odd{fill:red}</style>', "'rect:odd' was not applied"),
        (f'</g><rect id="x" {BOX}/><g>', "outside the layers"),
    ],
)
def test_what_cannot_be_used_is_named(thing, said):
    _, notes = sheet_of(front(SWORD + thing))
    assert any(said in note and note.startswith("s.svg: ") and "'x' (line 2)" in note for note in notes.splitlines())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (svg(SWORD), "no layer or group is named 'front'"),
        (front('<text id="sword">S</text>'), r"'sword' \(line 2\): it paints nothing"),
        (front('<path id="sword" d="M0 0h9v9 L1"/>'), r"'sword' \(line 2\): its path data is broken at character 10"),
        (front('<rect id="sword" width="9" height="0.1"/>'), r"'sword' \(line 2\): sword-1 has no core"),
        (front('<rect id="sword" width="9" height="1,5"/>'), "expected a number"),
        (front(f'<rect id="sword" transform="spin(3)" {BOX}/>'), "can't read the transform"),
        (front(f'<rect id="sword" transform="scale(1e6)" {BOX}/>'), "100,000 mm"),
        (front(SWORD, '<path id="outline" d="M0 0h9v9zM1 1h2v2z"/>'), "one closed line"),
        (front(SWORD, page=""), "the page has no size"),
        ("<html/>", "not an SVG file"),
        (" \n", "empty"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(tearsim.InputError, match=f"^s.svg: .*{cause}"):
        sheet_of(text)


def test_an_outline_shapes_the_sheet():
    sheet, _ = sheet_of(front(SWORD, '<ellipse id="Outline" cx="60" cy="40" rx="60" ry="40" fill="none"/>'))
    assert (sheet.size, sheet.corners) == ((120, 80), ())


CLEAN = front(f'\n<rect inkscape:label="épée" fill="red" {BOX}/>\n{SWORD}', "<title>Forêt</title>\n")


def declared(encoding):
    return f'<?xml version="1.0" encoding="{encoding}"?>\n{CLEAN}'


@pytest.mark.parametrize(
    "content",
    [
        *(declared(name).encode(name) for name in ("utf-16", "utf-32", "iso-8859-1", "windows-1252", "macintosh")),
        *(declared("UTF-8").encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "cp1252")),
        declared("iso-8859-1").encode(),
        declared("us-ascii").encode("ascii", "xmlcharrefreplace"),
        *(("\n\n" + declared("UTF-8")).replace("\n", end).encode() for end in ("\r\n", "\r")),
        CLEAN.replace("épée", "ÉPÉE").replace("front", "Front").replace("red", "RED").encode(),
        CLEAN.replace("épée", "e\u0301pe\u0301e").encode(),
        CLEAN.replace("<rect", "<RECT").replace("viewBox", "viewbox").encode(),
    ],
    ids=range(17),
)
def test_encodings_line_ends_and_letter_case(tmp_path, content):
    kinds = (tearsim.load_kind("épée", "weapon"),)
    (tmp_path / "SHEET.SVG").write_bytes(content)
    sheet, notes = noted(tearsim.load_sheet, tmp_path / "SHEET.SVG", kinds=kinds)
    assert (sheet, "") == sheet_of(CLEAN, kinds=kinds)
    assert bool(notes) == (content == declared("UTF-8").encode("cp1252"))
