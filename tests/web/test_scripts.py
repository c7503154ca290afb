"""The scripts' imports run one way, and nothing is exported in vain."""

import re

import pytest

from tearsim.web.assets import STATIC

#: What each folder may import from, besides itself. No page imports from another.
BELOW = {"draw": set(), "common": {"draw"}}
BELOW |= {folder: {"draw", "common"} for folder in ("cutout", "table", "widget")}
BELOW |= {folder: {"draw", "common", "cutout"} for folder in ("editor", "maker")}
SCRIPTS = {path: path.read_text("utf-8") for path in STATIC.rglob("*.js")}


def imports(path):
    found = re.findall(r'^import \{([^}]*)\} from "([^"]*)"', SCRIPTS[path], re.M)
    found += [(name, source) for source, name in re.findall(r'import\("(.*)"\).* module\.(\w+)', SCRIPTS[path])]
    found = [(re.sub(r" as \w+", "", names), source) for names, source in found]
    return {((path.parent / source).resolve(), name) for names, source in found for name in re.findall(r"\w+", names)}


@pytest.mark.parametrize("folder", BELOW)
def test_imports_run_one_way(folder):
    used = {source.parent.name for path in (STATIC / folder).glob("*.js") for source, _ in imports(path)}
    assert used - {folder} <= BELOW[folder]


def test_what_is_exported_is_what_is_imported():
    declared = re.compile(r"^export (?:async )?(?:const|let|function|class) (\w+)", re.M)
    exported = {(path, name) for path, text in SCRIPTS.items() for name in declared.findall(text)}
    assert exported == set().union(*map(imports, SCRIPTS))


def test_no_parameter_hides_the_function_that_translates():
    translating = [path for path in SCRIPTS if "_" in {name for _, name in imports(path)}]
    assert [path.name for path in translating if re.search(r"[(\[]_[,)\]]|\b_ =>", SCRIPTS[path])] == []
