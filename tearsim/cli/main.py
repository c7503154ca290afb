"""The `tearsim` command: finds each subcommand when it is asked for, and turns bad input into exit status 2."""

import errno
import importlib
import io
import sys
import warnings
from contextlib import suppress
from typing import NoReturn

import click

from tearsim.errors import InputWarning, TearsimError, quote, suggest
from tearsim.files.text import sparing_inputs
from tearsim.terminal import INTERRUPTED, plain, tell

COMMANDS = (
    *("demo", "list", "score", "show", "replay", "play"),
    *("design", "generate", "check", "convert", "print"),
    *("solve", "wobble", "balance"),
    *("pentaquest", "apart"),
)
#: These save to a file that they opened. No other command may write over its own input.
_REWRITING = ("list", "play", "design", "balance", "pentaquest", "apart")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"tearsim.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if not (name in COMMANDS or name.startswith("-") or ctx.resilient_parsing):
            ctx.fail(f"No such command {quote(name)}; {suggest(name, COMMANDS)}")
        if name not in _REWRITING:
            ctx.with_resource(sparing_inputs())
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")  # a name that the terminal can't spell is no reason to stop
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("always", InputWarning)
                warnings.showwarning = lambda message, *_, **__: tell(f"Note: {message}")
                return super().invoke(ctx)
        except TearsimError as error:
            _refuse(ctx, str(error))
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
            ctx.exit(INTERRUPTED)  # click would say 1, which means that `check` found errors
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
            with suppress(OSError):
                sys.stdout.close()  # or Python would try to write it again on the way out
            _refuse(ctx, f"the output can't be written: {error.strerror}")


def _refuse(ctx: click.Context, message: str) -> NoReturn:
    click.echo("Error: " + "\n".join(map(plain, message.split("\n"))), err=True)
    ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="tearsim")
def main() -> None:
    """Tear virtual paper and score it exactly. Start with `tearsim demo` or `tearsim play`."""
