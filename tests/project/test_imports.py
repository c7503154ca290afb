import subprocess
import sys

from tearsim.formats.builtin import example_tears_file


def test_scoring_without_a_plot_imports_no_heavy_library():
    arguments = ["score", "meadow", example_tears_file("meadow"), "--card", "skeleton"]
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tearsim", *arguments], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip().split(".")[0] for line in run.stderr.splitlines()}
    assert "shapely" in imported
    assert not imported & {"matplotlib", "scipy", "starlette", "uvicorn", "pypdf", "distributed"}
