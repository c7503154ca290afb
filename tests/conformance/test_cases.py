"""Cases worked out from the rules by a model, run through the command line."""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in sorted((HERE / "cases").glob("*.json"))
    for case in json.loads(path.read_text("utf-8"))
]


def assert_holds(want, got, place=""):
    """`want` is a subset of `got`. Areas match to 0.1 mm²."""
    if isinstance(want, dict):
        for key in want:
            assert_holds(want[key], got[key], f"{place}.{key}")
    elif isinstance(want, list):
        assert len(got) == len(want), place
        for n, pair in enumerate(zip(want, got, strict=True)):
            assert_holds(*pair, f"{place}[{n}]")
    else:
        assert got == (pytest.approx(want, abs=0.1) if place.endswith(".area") else want), place


@pytest.mark.parametrize("case", CASES)
def test_case(case, cli, tmp_path):
    files = {"deck.json": (HERE / "deck.json").read_text("utf-8"), **case.get("files", {})}
    for name, content in files.items():
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_bytes(text.encode(case.get("encodings", {}).get(name, "utf-8")))
    run = cli(*case["command"].split())
    if "refuse" in case:
        assert run.exit_code == 2
        assert [word for word in case["refuse"] if word.lower() not in run.stderr.lower()] == []
    else:
        assert run.exit_code == 0, run.stderr
        assert_holds(case["expect"], json.loads(run.stdout))
