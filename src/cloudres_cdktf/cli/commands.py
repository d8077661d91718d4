"""The group of commands. Each subcommand is the `command` of a module that loads when it is used."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click

from cloudres_cdktf.errors import CloudresError

_MODULES = {
    "init": "init",
    "get": "get",
    "provider": "provider",
    "azure": "azure",
    "synth": "synth",
    "list": "list_",
    "validate": "validate",
    "diff": "diff",
    "deploy": "deploy",
    "destroy": "destroy",
    "output": "output",
    "state": "state",
    "terraform": "terraform",
    "graph": "graph",
    "export": "export",
    "import": "import_",
    "convert": "convert",
    "migrate": "migrate",
    "doctor": "doctor",
}
_ALIASES = {"plan": "diff", "apply": "deploy", "outputs": "output", "synthesize": "synth"}

INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name, module in _MODULES.items() if find_spec(f"{__package__}.{module}")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = _MODULES.get(_ALIASES.get(cmd_name, cmd_name))
        if module is None:
            return None
        command: click.Command = import_module(f"{__package__}.{module}").command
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


def end_with(error: BaseException) -> None:
    """Print an error from outside the group, and exit, as if one of its commands had raised it."""

    def fail() -> None:
        raise error

    _Commands(callback=fail, invoke_without_command=True).main([], prog_name="cloudres")
