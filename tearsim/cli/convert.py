from pathlib import Path

import click

import tearsim
from tearsim.cli import options
from tearsim.files.text import output_format
from tearsim.formats.saving import SHEET_FORMATS
from tearsim.terminal import tell


@click.command("convert")
@click.argument("source", metavar="IN")
@click.argument("target", metavar="OUT", type=options.FILE)
@options.opener
def command(source: str, target: Path, opener: options.Opener) -> None:
    """Convert a sheet between JSON and SVG.

    IN is a built-in name (meadow, den) or a .json or .svg file. OUT is a .json or .svg file. In SVG, a sheet is
    two layers named front and back, and each icon is named for its kind.
    """
    output_format(target, SHEET_FORMATS)
    sheet = opener.sheet(source)
    if opener.width and Path(source).suffix.casefold() in ("", ".json"):
        tell("Note: --width says how wide an SVG file that is read really is. It does not resize a sheet.")
    tearsim.save_sheet(sheet, target)
    width, height = sheet.size
    tell(f"Wrote {target}: {width:g} × {height:g} mm, {len(sheet.front)} front and {len(sheet.back)} back icons")
