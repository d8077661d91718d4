"""The public API is the list in public_api.txt. A name may be added there, and never removed.

Every call that released_api.txt allows must still bind, on whichever core runs the tests.
"""

import ast
import inspect
from inspect import Parameter
from pathlib import Path

import click
import pytest

import cloudres_cdktf
from cloudres_cdktf.cli import main
from cloudres_cdktf.hosts.core import CORE_NAME, core
from synth_tests.support import signatures
from synth_tests.support.signatures import POSITIONAL

RELEASED = signatures.read_record(Path(__file__).with_name("released_api.txt").read_text())
ABSENT = set()
NEED_A_CORE = getattr(core, "NEED_A_CORE", ())
if CORE_NAME == "python":
    ABSENT = {
        *NEED_A_CORE,
        *core.BINDING_BASES,
        # Any object with an interface's methods will do, so nothing reads them from the interface.
        *(name for name, entry in RELEASED.items() if entry.kind == "interface"),
        # Only a custom synthesizer and the core's own HCL writer call these.
        *("Manifest.build_manifest", "Manifest.write_to_file", "CloudWorkspace.to_terraform"),
        *("NamedCloudWorkspace.to_hcl_terraform", "TaggedCloudWorkspaces.to_hcl_terraform"),
        "TerraformVariable.synthesize_hcl_attributes",
    }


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
    return sorted(
        [
            *(f"cloudres_cdktf.{name}" for name in (*signatures.exported_names(), *NEED_A_CORE)),
            *command_lines(main, "cloudres"),
        ]
    )


def test_the_public_api_is_exactly_the_list():
    assert public_api() == Path(__file__).with_name("public_api.txt").read_text().splitlines()


def test_type_checkers_see_the_same_top_level_names():
    stub = ast.parse(Path(cloudres_cdktf.__file__).with_suffix(".pyi").read_text())
    names = [alias.asname for node in stub.body for alias in getattr(node, "names", ()) if alias.asname]
    names += [node.name for node in stub.body if isinstance(node, ast.ClassDef) and node.name[0] != "_"]
    assert sorted(names) == sorted([*cloudres_cdktf.__all__, *NEED_A_CORE])


def test_every_exported_name_exists():
    assert [name for name in signatures.exported_names() if signatures.find(name) is None] == []


def broken_calls(released, current):
    """Why a call that bound to the released parameters would fail now, or would mean something else."""
    named = {p.name: p for p in current if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    positional = [parameter for parameter in current if parameter.kind in POSITIONAL]
    supplied = set()
    for position, old in enumerate(released):
        if old.kind in (old.VAR_POSITIONAL, old.VAR_KEYWORD):
            if not any(new.kind is old.kind for new in current):
                yield f"takes no *{old.name}"
            elif old.kind is old.VAR_POSITIONAL and len(positional) != position:
                yield f"*{old.name} has moved"
            continue
        at_position = positional[position] if position < len(positional) else None
        new = at_position if old.kind is old.POSITIONAL_ONLY else named.get(old.name)
        if new is None:
            yield f"takes no {old.name}"
        elif old.kind in POSITIONAL and new is not at_position:
            yield f"{old.name} has moved"
        if new and old.default is Parameter.empty:
            supplied.add(new.name)
    for new in current:
        if (
            new.default is Parameter.empty
            and not new.kind.name.startswith("VAR_")
            and new.name not in supplied
        ):
            yield f"requires {new.name}"


def broken_member(cls, name, word, released):
    if name == "new":
        yield from broken_calls(released, signatures.method_parameters(cls, "__init__"))
        return
    found, current = signatures.member(cls, name) or (None, None)
    if found is None:
        yield "is missing"
    elif (released is None) != (current is None) or (word[0] == "@" and found[0] != "@"):
        yield "is another kind of member"
    elif released is not None:
        yield from broken_calls(released, current)
    elif word.endswith("=") and signatures.is_read_only(cls, name):
        yield "cannot be set"
    elif ":" in word and found != word:
        yield f"is {found}, not {word}"


def broken_promises(name, entry):
    if name in ABSENT:
        return
    found = signatures.find(name)
    if entry.kind == "def":
        yield from (f"{name} {why}" for why in broken_calls(entry.call, signatures.parameters(found)))
        return
    members = entry.members
    if entry.kind == "struct":
        members = {"new": ("new", entry.call), **{field.name: (field.name, None) for field in entry.call}}
    for member, (word, released) in members.items():
        if f"{name}.{member}" not in ABSENT:
            yield from (f"{name}.{member} {why}" for why in broken_member(found, member, word, released))
    for base in entry.bases:
        if RELEASED[base].kind == "class" and not issubclass(found, signatures.find(base)):
            yield f"{name} is no {base}"


def test_every_call_that_worked_on_the_release_still_binds():
    broken = [why for name, entry in RELEASED.items() for why in broken_promises(name, entry)]
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda scope, id, size=1, more=2, *, name, extra=None: None, []),
        (lambda scope, key, size=1, *, name: None, ["takes no id", "requires key"]),
        (lambda id, scope, size=1, *, name: None, ["scope has moved", "id has moved"]),
        (lambda scope, id, *, size=1, name: None, ["size has moved"]),
        (lambda scope, id, size, *, name: None, ["requires size"]),
        (lambda scope, id, size=1, **keywords: None, ["takes no name"]),
    ],
)
def test_only_a_change_that_breaks_a_call_is_reported(function, expected):
    released = signatures.read_parameters("scope id size= * name", {})
    assert list(broken_calls(released, inspect.signature(function).parameters.values())) == expected
