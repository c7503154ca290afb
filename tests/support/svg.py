"""Small SVG files for tests, and ways to read them."""

import warnings
from pathlib import Path

from tearsim.errors import InputWarning
from tearsim.formats.loading import parse_sheet, parse_tears

SAMPLES = Path(__file__).parent.parent / "samples"
SPACE = Path(__file__).parents[2] / "examples" / "space"
MM = 'width="120mm" height="80mm" viewBox="0 0 120 80"'
SWORD = '<rect id="sword" x="10" y="10" width="10" height="20"/>'


def svg(body, page=MM, prolog=""):
    return (
        f'{prolog}<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" {page}>\n{body}</svg>'
    )


def front(icons, before="", **options):
    return svg(f'{before}<g id="front">{icons}</g>', **options)


def noted(read, *args, **options):
    """What a reader returns, and its notes as one text."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("error")
        warnings.simplefilter("always", InputWarning)
        return read(*args, **options), "\n".join(str(warning.message) for warning in caught)


def sheet_of(text, **options):
    return noted(parse_sheet, text, "s.svg", **options)


def tears_of(text, **options):
    return noted(parse_tears, text, "t.svg", **options)


def icon_of(drawing, before=""):
    """A drawing as a sheet's only icon, and the notes."""
    sheet, notes = sheet_of(front(f'<g id="sword">{drawing}</g>', before))
    return sheet.front[0], notes
