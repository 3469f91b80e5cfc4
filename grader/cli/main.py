"""The `statgrade` group: every module of `commands` holds the command of its own name."""

import importlib
import keyword
import pkgutil
from typing import Any

import click

from grader.cli import commands
from grader.cli.repeated_options import refuse_repeated_options
from grader.reports.console import plain_errors
from grader.sandbox.launch import sharing_warm_processes
from grader.version import __version__


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(commands.__path__)
        return sorted(module.name.removesuffix("_") for module in modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        name = cmd_name + "_" * keyword.iskeyword(cmd_name)
        command: click.Command = getattr(
            importlib.import_module(f"{commands.__name__}.{name}"), name
        )
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if name and command:
            refuse_repeated_options(ctx, name, command, rest)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        with plain_errors(), sharing_warm_processes():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="statgrade")
def main() -> None:
    """Grade Python assignments, with feedback that names the mistake.

    To see it work, run `statgrade demo`.
    """
