"""What a release promises. Add to promises.txt and FROZEN as the product grows, but change nothing that is there."""

import hashlib
import inspect
import json
from pathlib import Path

import click
import pytest

import tearsim
from support.public_values import public_values
from tearsim.addons import apart, pentaquest
from tearsim.cli.main import main
from tearsim.formats import builtin

PROMISED = Path(__file__).with_name("promises.txt").read_text("utf-8").splitlines()
#: Saved files name these, so their digests may never change.
FROZEN = {
    "meadow": "0489e975e5855be2",
    "den": "c09dd6e4ad74027d",
    "kinds": "47d926f047f37bef",
    "cards": "4624c22030049f32",
}


def arguments(path, function):
    for n, argument in enumerate(inspect.signature(function).parameters.values()):
        place = "" if argument.kind is argument.KEYWORD_ONLY else f"{n}: "
        yield f"{path}({place}{argument.replace(annotation=argument.empty)})"


def names(module):
    """A line for each public name, and for each argument of a function or of a documented constructor."""
    for name in module.__all__:
        yield (path := f"{module.__name__}.{name}")
        if inspect.isfunction(value := getattr(module, name)):
            yield from arguments(path, value)
        elif any(line.startswith(f"{path}(") for line in PROMISED):
            yield from set(arguments(path, value)) & set(PROMISED)


def members():
    """A line for each promised member that a real value has, and for each argument of a method."""
    for path in PROMISED:
        owner, _, name = path.rpartition(".")
        if (value := public_values().get(owner)) is not None and hasattr(value, name):
            yield path
            if inspect.ismethod(method := getattr(value, name)) and method.__module__.startswith("tearsim"):
                yield from arguments(path, method)


def flags(command, path):
    """A line for each command, and for each of its arguments and flags."""
    yield path
    for param in command.params:
        yield from (f"{path} {flag}" for flag in (*param.opts, *param.secondary_opts))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from flags(command.get_command(context, name), f"{path} {name}")


def offered():
    return [*names(tearsim), *names(pentaquest), *names(apart), *members(), *flags(main, "tearsim")]


def test_every_promised_name_member_argument_and_flag_is_kept():
    assert set(PROMISED) - set(offered()) == set()


def test_nothing_becomes_public_by_accident():
    assert set(offered()) - set(PROMISED) == set()


def read(path):
    return json.loads(path.read_text("utf-8"), object_hook=lambda data: {k: data[k] for k in data if k != "notes"})


def frozen_part(name):
    """What decides a score. Notes and colours may change."""
    if name == "cards":
        return read(builtin.DECK_FILE)
    if name == "kinds":
        kinds = read(builtin.DECK_FILE.with_name("kinds.json"))
        return {key: kind | {"art": kind["art"][0]["polygon"]} for key, kind in kinds.items()}
    return read(builtin.sheet_file(name))


@pytest.mark.parametrize("name", FROZEN)
def test_built_in_sheets_silhouettes_and_cards_stay_as_released(name):
    text = json.dumps(frozen_part(name), sort_keys=True)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == FROZEN[name]
