"""The flags that several commands share, spelt as the `cdktf` CLI spells them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


class TerraformCommand(click.Command):
    """Gives what follows `--` to Terraform. Click alone would take it for more stacks."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.params["terraform_arguments"] = tuple(args[end + 1 :])
        return super().parse_args(ctx, args[:end])

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- TERRAFORM_ARGUMENTS]"]


def _together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _pairs(_context: click.Context, _option: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    pairs = [item.partition("=") for item in given]
    if not all(name and equals for name, equals, _ in pairs):
        raise click.BadParameter("write it as NAME=VALUE.")  # Not quoted: it may be a secret.
    return {name: value for name, _, value in pairs}


def _flag(*names: str, help: str) -> Callable[[Command], Command]:
    return click.option(*names, is_flag=True, help=help)


context = click.option(
    "-c",
    "--context",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_pairs,
    help="Context for the app, in place of that in cdktf.json.",
)
environment = click.option(
    "-e",
    "--env",
    "environment",
    metavar="NAME",
    help="An environment of cdktf.json. By default, CLOUDRES_ENV.",
)
app = _together(
    click.option("-a", "--app", metavar="COMMAND", help="Run this in place of the app in cdktf.json."),
    click.option("-o", "--output", metavar="FOLDER", help="The output folder."),
    environment,
    context,
    click.option("--workspace", metavar="NAME", help="Terraform's workspace. By default, TF_WORKSPACE."),
    click.option(
        "--backend-config",
        metavar="FILE|KEY=VALUE",
        multiple=True,
        help="Settings that complete every stack's backend.",
    ),
    _flag("-v", "--verbose", help="Log each Terraform command with its time."),
    _flag("--no-color", help="Print without colour."),
)
synthesized = _together(app, _flag("--skip-synth", help="Use the last synthesis."))
as_json = _flag("--json", "as_json", help="Print the result as JSON, with secrets masked.")
reconfigure = _flag("--reconfigure", help="Use a changed backend as it is, and leave the old state there.")
stacks = _together(
    click.argument("stacks", nargs=-1),
    synthesized,
    reconfigure,
    as_json,
    click.option(
        "--parallelism", type=int, default=8, show_default=True, help="Stacks at a time; -1 is no limit."
    ),
    # The `cdktf` CLI runs `providers lock` unless told not to. We never do.
    click.option("--skip-provider-lock", is_flag=True, hidden=True, expose_value=False),
)
variables = _together(
    click.option(
        "--var",
        "variables",
        metavar="NAME=VALUE",
        multiple=True,
        callback=_pairs,
        help="A variable, for the stacks that declare it.",
    ),
    click.option("--var-file", "var_files", metavar="FILE", multiple=True, help="A file of variables."),
)
planning = _together(
    stacks,
    variables,
    click.option(
        "--target", "targets", metavar="PATH", multiple=True, help="Only this construct or address."
    ),
    click.option("--terraform-parallelism", type=int, help="Operations at a time within a stack."),
    _flag("--with-dependencies", help="Also take the stacks that these depend on."),
    _flag("--with-dependants", help="Also take the stacks that depend on these."),
    _flag("--migrate-state", help="Copy the state when the backend has changed."),
    _flag(
        "--ignore-missing-stack-dependencies",
        "ignore_missing_dependencies",
        help="Go ahead without the stacks that would have to come first.",
    ),
)
changing = _together(
    click.option("--replace", metavar="PATH", multiple=True, help="Replace this construct or address."),
    _flag("--changed", help="Only the stacks that differ from what was applied, and those that they affect."),
    _flag("--refresh-only", help="Only bring the state in line with what exists."),
    _flag("--show-unknown", help="Give each value that is known after apply a line of its own."),
)
presenting = _together(
    _flag("--markdown", help="Print the result as a comment for a pull request."),
    _flag("--summary", help="Print only the summary, without the changed values."),
)
auto_approve = _flag("--auto-approve", help="Apply each plan without asking.")
allow_recreate = _flag(
    "--allow-recreate", help="With --auto-approve, also apply what looks like a rename or a move."
)
outputs_file = _together(
    click.option("--outputs-file", type=click.Path(dir_okay=False), help="Write the outputs here as JSON."),
    _flag(
        "--outputs-file-include-sensitive-outputs",
        "include_sensitive",
        help="Put secrets in that file too, and make it readable by you alone.",
    ),
)
