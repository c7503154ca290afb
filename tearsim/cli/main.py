"""The `tearsim` command: finds each subcommand when it is asked for, and turns bad input into exit status 2.

A subcommand is a module of this package that has a `command`.
"""

import importlib
import io
import pkgutil
import sys
import warnings
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tearsim.errors import InputWarning, TearsimError, quote, suggest
from tearsim.files.replacing import guarding
from tearsim.terminal import INTERRUPTED, plain, tell

#: How the help groups the commands. One that is not named here is listed under "More".
_SECTIONS = {
    "Play": ("demo", "play", "serve", "pentaquest", "apart"),
    "Make a game": ("drawing-page", "create", "design", "print"),
    "Work on a sheet": ("generate", "check", "balance", "tune", "convert", "list"),
    "Score and study tears": ("score", "show", "replay", "solve", "advise", "simulate", "wobble"),
}
#: These keep saving to files that they opened, as does an add-on's `play`.
_INTERACTIVE = ("play", "design", "serve")
_MODULES = [module.name.replace("_", "-") for module in pkgutil.iter_modules([str(Path(__file__).parent)])]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name in _MODULES if self.get_command(ctx, name)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        return getattr(importlib.import_module(f"tearsim.cli.{cmd_name.replace('-', '_')}"), "command", None)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        commands = {name: command for name in _MODULES if (command := self.get_command(ctx, name))}
        for title, names in (_SECTIONS | {"More": tuple(commands)}).items():
            if rows := [(name, commands.pop(name).get_short_help_str(110)) for name in names if name in commands]:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, *rest = args
        if command := self.get_command(ctx, name):
            if isinstance(command, click.Group) and rest and rest[0] in command.commands:
                name, *rest = rest
                command = command.commands[name]
            _check_repeated_flags(command, rest)
        elif not (name.startswith("-") or ctx.resilient_parsing):
            ctx.fail(f"No such command {quote(name)}; {suggest(name, self.list_commands(ctx))}")
        if name not in _INTERACTIVE:
            ctx.with_resource(guarding(tell))
        return super().resolve_command(ctx, args)

    def main(self, *args: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")  # a name that the terminal can't spell is no reason to stop
        try:
            return super().main(*args, **options)
        except TearsimError as error:
            click.echo("Error: " + "\n".join(map(plain, str(error).split("\n"))), err=True)
            sys.exit(2)

    def invoke(self, ctx: click.Context) -> object:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("always", InputWarning)
                warnings.showwarning = lambda message, *_, **__: tell(f"Note: {message}")
                return super().invoke(ctx)
        except BaseException as error:
            if not _is_interruption(error):
                raise
            click.echo("\nStopped.", err=True)
            ctx.exit(INTERRUPTED)  # click would say 1, which means that `check` found errors


def _is_interruption(error: BaseException) -> bool:
    """Ctrl-C during a late import of a compiled library arrives wrapped in another error."""
    if isinstance(error, (ImportError, RuntimeError)) and error.__cause__:
        return _is_interruption(error.__cause__)
    return isinstance(error, KeyboardInterrupt)


def _check_repeated_flags(command: click.Command, args: list[str]) -> None:
    """click keeps only the last value of a flag that takes one, and says nothing."""
    _, _, given = command.make_parser(click.Context(command, resilient_parsing=True)).parse_args(args)
    for param, count in Counter(given).items():
        if count > 1 and isinstance(param, click.Option) and not (param.multiple or param.is_flag):
            if "--deck" in param.opts:
                raise click.UsageError("--deck can be given only once. To add a file's cards, use --add-deck.")
            tell(f"Note: {param.opts[0]} is given more than once. Only the last one counts.")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="tearsim")
@click.pass_obj
def main(on_started: Callable[[], object] | None) -> None:
    """Tear virtual paper and score it exactly. Start with `tearsim demo` or `tearsim play`."""
    if on_started:
        on_started()
