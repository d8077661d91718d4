"""The public API is the list in public_api.txt. A name may be added there, and never removed."""

import ast
import importlib
from pathlib import Path

import click

import cloudres_cdktf
from cloudres_cdktf.cli import main

MODULES = [
    "",
    ".adopt.convert",
    ".adopt.importing",
    ".azure.cloud_hsm_cluster",
    ".fetch",
    ".hcl",
    ".testing",
    ".workflow",
]


def exported_names():
    for suffix in MODULES:
        module = importlib.import_module(f"cloudres_cdktf{suffix}")
        for name in module.__all__:
            assert getattr(module, name) is not None
            yield f"{module.__name__}.{name}"


def command_lines(command, name):
    flags = [
        flag for parameter in command.params if isinstance(parameter, click.Option) for flag in parameter.opts
    ]
    yield " ".join([name, *sorted(flags)])
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from command_lines(command.get_command(context, child), f"{name} {child}")


def public_api():
    return sorted([*exported_names(), *command_lines(main, "cloudres")])


def test_the_public_api_is_exactly_the_list():
    assert public_api() == Path(__file__).with_name("public_api.txt").read_text().splitlines()


def test_type_checkers_see_the_same_top_level_names():
    stub = ast.parse(Path(cloudres_cdktf.__file__).with_suffix(".pyi").read_text())
    names = [alias.asname for statement in stub.body for alias in statement.names]
    assert sorted(names) == cloudres_cdktf.__all__
