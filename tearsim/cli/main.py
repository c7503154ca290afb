"""The `tearsim` command: finds each subcommand when it is asked for, and turns bad input into exit status 2."""

import importlib
import io
import sys
import warnings

import click

from tearsim.cli.terminal import plain, tell
from tearsim.errors import InputWarning, TearsimError

COMMANDS = (
    *("demo", "list", "score", "show", "replay", "play"),
    *("design", "generate", "check", "convert", "print"),
    *("solve", "wobble", "balance"),
    *("pentaquest", "apart"),
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"tearsim.cli.{cmd_name}").command
        return command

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
            click.echo("Error: " + "\n".join(map(plain, str(error).split("\n"))), err=True)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="tearsim")
def main() -> None:
    """Tear virtual paper and score it exactly. Start with `tearsim demo` or `tearsim play`."""
