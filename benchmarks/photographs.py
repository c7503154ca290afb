"""What photographs cost: to become a kind, in a sheet's file, in scoring and in the PDF."""

import io
import sys
import tempfile
from pathlib import Path

from beside import ROOT, median_seconds
from PIL import Image
from pypdf import PdfReader

import tearsim
from tearsim.formats.builtin import example_tears_file

sys.path.insert(0, str(ROOT / "tests"))
from support.photos import drawing, on_table, photographed

PHONE = (4000, 3000)
PHOTOGRAPHS = {
    "a pen drawing on ruled paper, on a table": lambda: photographed(
        on_table(drawing(PHONE, ruled="lines")), shadow=0.3
    ),
    "a small coloured drawing": lambda: photographed(drawing(PHONE, fill=(220, 60, 40), share=0.25)),
    "a drawing without noise, which decodes fastest": lambda: photographed(drawing(PHONE, fill="teal"), noise=0),
}


def one_kind(what, path):
    load, decode = median_seconds(
        lambda: tearsim.load_kind("fish", "monster", path), lambda: Image.open(path).load(), runs=7
    )
    print(f"12 megapixels, {what}: {load * 1000:.0f} ms, {load / decode:.1f} full decodes (at most 5)")


def photographed_meadow(folder):
    """The meadow's layout, with a photograph for each of its kinds, and more kinds up to twelve."""
    meadow = tearsim.load_sheet("meadow")
    kinds = []
    for n, kind in enumerate(dict.fromkeys(icon.kind for icon in meadow.icons)):
        colour = (40 + 17 * n, 200 - 13 * n, 60 + 47 * n % 150)
        photographed(drawing((2000, 1500), fill=colour, share=0.8), noise=9).save(folder / "kind.jpg", quality=92)
        kinds.append(tearsim.load_kind(kind.name, kind.category, folder / "kind.jpg"))
    for n in range(len(kinds), 12):
        photographed(drawing((2000, 1500), fill=(9 * n, 90, 200), share=0.8), noise=9).save(folder / "kind.jpg")
        kinds.append(tearsim.load_kind(f"fish {n}", "monster", folder / "kind.jpg"))
    tearsim.save_sheet(tearsim.load_sheet("meadow", kinds=kinds), folder / "sheet.json")
    print(
        f"A sheet of {len(kinds)} photographed kinds: {(folder / 'sheet.json').stat().st_size / 1e6:.2f} MB (under 3)"
    )
    return tearsim.load_sheet(folder / "sheet.json")


def scoring(sheet):
    tears, cards = tearsim.load_tears(example_tears_file("meadow")), list(tearsim.load_deck().values())[:4]

    def job(scored):
        return lambda: [tearsim.score(scored, tears, cards) for _ in range(20)]

    ours, meadow = median_seconds(job(sheet), job(tearsim.load_sheet("meadow")), runs=9)
    print(f"It scores in {ours / meadow:.2f} times the meadow's time (at most 1.5)")


def embedding(sheet, folder):
    tearsim.print_sheet(sheet, folder / "game.pdf", cards=tearsim.load_deck(), rules=True)
    data = (folder / "game.pdf").read_bytes()
    reader = PdfReader(io.BytesIO(data))
    objects = (reader.get_object(number) for number in range(1, reader.trailer["/Size"]))
    images = sum(hasattr(one, "get") and one.get("/Subtype") == "/Image" for one in objects)
    used = len({icon.kind for icon in sheet.icons})
    print(f"Its PDF with cards and rules: {len(data) / 1e6:.1f} MB, {images} images for the {used} kinds in use")


with tempfile.TemporaryDirectory() as scratch:
    for what, make in PHOTOGRAPHS.items():
        make().save(Path(scratch, "photo.jpg"), quality=90)
        one_kind(what, Path(scratch, "photo.jpg"))
    sheet = photographed_meadow(Path(scratch))
    scoring(sheet)
    embedding(sheet, Path(scratch))
