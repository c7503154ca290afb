"""The notebooks run, and read well without running."""

import ast
import json
import re

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

import tearsim
from support.notebooks import FOLDER, METADATA, NOTEBOOKS, executed, outputs
from tearsim.addons import apart, pentaquest

MOST_BYTES = 400_000
PUBLIC = {"tearsim": tearsim, "apart": apart, "pentaquest": pentaquest}
WHEN_OR_WHERE = re.compile(r"/(tmp|home|Users|var|usr)/|[A-Z]:\\\\|site-packages|\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d| at 0x")
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def sources(path, cell_type):
    return [cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == cell_type]


def assert_clean(notebook):
    nbformat.validate(notebook)
    assert notebook.metadata == METADATA
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert [output for output in outputs(notebook) if output.get("name") == "stderr" or "ename" in output] == []
    shown = [output.data for output in outputs(notebook) if "data" in output]
    assert [data for data in shown if "image/png" not in data and "Figure size" in data["text/plain"]] == []
    assert sum("image/png" in data for data in shown) >= 2
    words = re.sub(r'"image/png": "[^"]*"', "", json.dumps(notebook))
    assert not WHEN_OR_WHERE.search(words)
    assert str(FOLDER.parent) not in words


@each_notebook
def test_it_runs(path):
    assert_clean(executed(path))


@each_notebook
def test_it_is_stored_small_with_its_pictures(path):
    assert_clean(nbformat.read(path, as_version=4))
    assert path.stat().st_size < MOST_BYTES


@each_notebook
def test_it_uses_public_names_only(path):
    code = "\n".join(map(TransformerManager().transform_cell, sources(path, "code")))
    assert set(re.findall(r"^(?:from|import) (tearsim\S*)", code, re.MULTILINE)) <= {"tearsim", "tearsim.addons"}
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_")
            if module := PUBLIC.get(getattr(node.value, "id", None)):
                assert node.attr in module.__all__


@each_notebook
def test_its_links_lead_somewhere(path):
    links = re.findall(r"\]\(([^)#]+)", "\n".join(sources(path, "markdown")))
    assert [link for link in links if not (FOLDER / link).exists()] == []


def test_the_manual_lists_every_notebook():
    page = (FOLDER.parent / "docs" / "reference" / "notebooks.md").read_text("utf-8")
    assert re.findall(r"\(\.\./\.\./notebooks/(.*?)\)", page) == [path.name for path in NOTEBOOKS] != []
