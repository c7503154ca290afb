"""A 12-megapixel photograph of a full drawing page becomes its kinds, beside Pillow's decoding of it."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from beside import ROOT, median_seconds
from PIL import Image

from tearsim.formats.materials import load_materials
from tearsim.formats.wording import Wording

MOST_DECODES, MOST_MB = 10, 1000


def write_photographs(folder):
    sys.path.insert(0, str(ROOT / "tests"))
    from support.drawing_pages import filled_page, photograph

    example = Image.open(ROOT / "examples" / "drawing-page.jpg")
    for name, page, options in (
        ("the example's drawings", example, {"zoom": 1, "turn": 3, "curl": 0, "shadow": 0}),
        ("curled, tilted and half in shadow", filled_page(40, shares=(0.8, 1.1))[0], {}),
    ):
        photograph(page, 40, size=(3000, 4000), blur=1.5, **options).save(folder / f"{name}.jpg", quality=92)


def measure(path):
    def kinds():
        assert len(load_materials([path], Wording()).cuts) == 9

    began = time.process_time()
    kinds()
    first = time.process_time() - began
    ours, decode = median_seconds(kinds, lambda: Image.open(path).load(), runs=5)
    print(f"{path.stem}: {ours * 1000:.0f} ms, {ours / decode:.1f} decodes (at most {MOST_DECODES})")
    print(f"  the first call took {first:.2f} s of CPU")


if len(sys.argv) > 1:
    write_photographs(Path(sys.argv[1]))
else:
    with tempfile.TemporaryDirectory() as scratch:
        # Another process makes the photographs, so that its memory is not counted.
        subprocess.run([sys.executable, __file__, scratch], check=True)
        for photograph_file in sorted(Path(scratch).iterdir()):
            measure(photograph_file)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"Peak memory: {peak:.0f} MB (under {MOST_MB})")
