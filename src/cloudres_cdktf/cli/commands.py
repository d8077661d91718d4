"""The group of commands. Each subcommand is the `command` of a module that loads when it is used."""

from __future__ import annotations

import gc
import os
import sys
from importlib import import_module
from typing import Any

import click

from cloudres_cdktf.errors import CloudresError

# The summaries stand here so that `--help` imports no command.
_SUMMARIES = {
    "init": "Start a project with one stack and a test.",
    "get": "Generate bindings for the providers and modules in cdktf.json.",
    "provider": "Add, list, upgrade and package providers.",
    "azure": "Add and find typed classes for Azure's resource types.",
    "search": "Find a type's class and its import line.",
    "explain": "Show a type's arguments and results.",
    "where": "Find the Python behind an address or a scanner's findings.",
    "synth": "Run the app and write each stack's Terraform configuration.",
    "list": "Show the stacks in the order of deployment.",
    "validate": "Have Terraform check the stacks.",
    "diff": "Show what a deploy would change.",
    "drift": "Show what has changed outside Terraform.",
    "deploy": "Plan each stack in its turn, and apply the plan once approved.",
    "destroy": "Delete what the stacks deployed, dependants first.",
    "invoke": "Run one action by itself, once approved.",
    "output": "Show the deployed stacks' outputs.",
    "state": "Look at what is deployed, and move it between stacks.",
    "lookups": "Show and refresh the values that the app has looked up.",
    "terraform": "Run Terraform in one initialised stack.",
    "graph": "Draw constructs, references and stacks.",
    "export": "Write a stack as a Terraform module.",
    "import": "Write the Python that adopts existing objects.",
    "convert": "Turn HCL into a Python app with the same addresses.",
    "migrate": "Move a CDKTF or cdktn project over.",
    "doctor": "Check this machine and this project.",
}
_MODULES = {"list": "list_", "import": "import_"}
_ALIASES = {"plan": "diff", "apply": "deploy", "outputs": "output", "synthesize": "synth"}

INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUMMARIES)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_SUMMARIES.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = _ALIASES.get(cmd_name, cmd_name)
        if name not in _SUMMARIES:
            return None
        command: click.Command = import_module(f"{__package__}.{_MODULES.get(name, name)}").command
        return command

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Stack globs are ours to match. On Windows, click would match them against files.
        return super().main(*args, **kwargs, windows_expand_args=False)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            # In click, status 2. Scripts read that as `diff --detailed-exitcode` having found changes.
            error.show()
            ctx.exit(1)
        except CloudresError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(
                f"{error.filename}: {error.strerror}." if error.filename else str(error)
            ) from None
        except UnicodeEncodeError as error:
            raise click.ClickException(
                f"A name or a setting has a character that {error.encoding} cannot write. "
                "Use a UTF-8 locale, or set PYTHONUTF8=1."
            ) from None
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(INTERRUPTED)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            error.show()
            ctx.exit(1)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="cloudres-cdktf", message="%(version)s")
def main() -> None:
    """Write Terraform in Python: synthesize, plan and deploy the app named in cdktf.json."""


def run() -> None:
    """What the `cloudres` executable calls."""
    # Python gives None for a closed stream. Opened in this order, each gets its own descriptor back.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            stream = open(os.devnull, mode)  # noqa: SIM115
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)
    # A command makes little garbage. Searching for it, above all at exit, would add 6% to a synthesis.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        main(prog_name="cloudres")
    finally:
        gc.freeze()
