"""`Testing`, with which CDKTF programs test their stacks."""

from __future__ import annotations

import json
import os
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cloudres_cdktf.config.blocks import COMMENT, blocks
from cloudres_cdktf.config.outdir import CDKTF_FILE
from cloudres_cdktf.config.values.json_escapes import without_escapes
from cloudres_cdktf.errors import CloudresError, SynthError
from cloudres_cdktf.expressions.capture import as_jsii_sends, snake_case
from cloudres_cdktf.hcl.renderer import render_with
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import CORE_NAME, core
from cloudres_cdktf.terraform import Terraform
from cloudres_cdktf.tree.base.element import identities_of
from cloudres_cdktf.tree.base.places import place_of
from cloudres_cdktf.tree.base.validation import validate_stack
from cloudres_cdktf.tree.elements.stack import TerraformStack
from cloudres_cdktf.tree.policy.aspects import run_aspects
from cloudres_cdktf.tree.synth.app import App, carried_schemas
from cloudres_cdktf.tree.synth.json_text import as_json
from cloudres_cdktf.tree.synth.synthesis import (
    SynthesizedStack,
    add_tags,
    configuration_of,
    contents_by_stack,
    enforce_policies,
)
from cloudres_cdktf.tree.synth.writing import write_stacks

_STUBBED = "stubbed"
_EMPTY = re.compile(r"^( *)(.*[{\[])([}\]],?)$", re.MULTILINE)


class _TestApp(App):
    _configuration_file = CDKTF_FILE
    _reads_project = False


class Testing(core.Testing):
    """As in CDKTF, it looks at one stack alone: the App's aspects do not run, and no stack is linked."""

    __test__ = False

    def __init__(self) -> None:
        pass

    @classmethod
    def app(
        cls,
        *,
        context: Mapping[str, Any] | None = None,
        enable_future_flags: bool | None = None,
        fake_cdktf_json_path: bool | None = None,
        outdir: str | None = None,
        stack_traces: bool | None = None,
        stub_version: bool | None = None,
    ) -> core.App:
        """An app for a test. By default it writes to a temporary folder and has a fixed version."""
        app = _TestApp(context=context, outdir=outdir or _new_folder(), stack_traces=bool(stack_traces))
        if stub_version is not False:
            cls.stub_version(app)
        if enable_future_flags is not False:
            cls.enable_future_flags(app)
        return cls.fake_cdktf_json_path(app) if fake_cdktf_json_path else app

    @classmethod
    def stub_version(cls, app: core.App) -> core.App:
        """Makes the app write a fixed version, so that snapshots outlive an upgrade."""
        app.node.set_context("cdktfVersion", _STUBBED)
        vars(app)["_manifest_version"] = _STUBBED
        host.record_stacks(app, {}, _STUBBED)
        return app

    @classmethod
    def enable_future_flags(cls, app: core.App) -> core.App:
        """Turns on the core's feature flags, which only cdktn has."""
        # Of the cores, only cdktn has any.
        return super().enable_future_flags(app) if CORE_NAME == "cdktn" else app

    @classmethod
    def fake_cdktf_json_path(cls, app: core.App) -> core.App:
        """Makes the app act as if its cdktf.json were in the working folder."""
        app.node.set_context("cdktfJsonPath", os.path.abspath("cdktf.json"))
        app.node.set_context("cdktfRelativeModules", ["./"])
        return app

    @classmethod
    def synth(cls, stack: core.TerraformStack, run_validations: bool | None = None) -> str:
        """The stack's Terraform JSON as text, without comments."""
        text = as_json(_without_comments(_alone(stack, run_validations).configuration))
        # Snapshots of this text have the core's layout. In CDKTF's, an empty object or list takes two lines.
        return text if CORE_NAME == "cdktn" else _EMPTY.sub(r"\1\2\n\1\3", text)

    @classmethod
    def synth_scope(cls, fn: Any) -> str:
        """As `synth`, for a new stack that `fn` is given to fill."""
        stack = TerraformStack(cls.app(), "stack")
        fn(stack)
        return cls.synth(stack)

    @classmethod
    def synth_hcl(
        cls,
        stack: core.TerraformStack,
        run_validations: bool | None = None,
        return_metadata: bool | None = None,
    ) -> Any:
        """The stack as HCL text."""
        alone = _alone(stack, run_validations)
        if CORE_NAME != "python" and not alone.place.keeper.tags:
            # The core's writer knows the prebuilt providers' blocks without asking Terraform, but no tags.
            return stack.to_hcl_terraform()["metadata" if return_metadata else "hcl"]
        if return_metadata:
            return {COMMENT: alone.configuration.get(COMMENT, {})}
        schemas: Mapping[tuple[str, str], Any] = dict(carried_schemas([alone]).items())
        return render_with(alone.configuration, [lambda kind, type_, _: schemas.get((kind, type_))])

    @classmethod
    def full_synth(cls, stack: core.TerraformStack) -> str:
        """Writes the stack and its files to a temporary folder, and gives that folder."""
        alone, folder = _alone(stack, True), _new_folder()
        write_stacks([alone], Path(folder), CDKTF_FILE, _STUBBED)
        return folder

    @classmethod
    def render_construct_tree(cls, construct: Any) -> str:
        """The construct and all below it, as an indented text."""
        return "".join(_tree_lines(construct, "", 0))

    @classmethod
    def to_be_valid_terraform(cls, received: str) -> bool:
        """Whether Terraform validates the stacks in a folder that `full_synth` gave."""
        try:
            stacks = json.loads(Path(received, "manifest.json").read_bytes())["stacks"].values()
            for stack in stacks:
                for command in (["init", "-backend=false"], ["validate"]):
                    Terraform.find().run(command, cwd=Path(received, stack["workingDirectory"]))
        except (OSError, ValueError, CloudresError):
            return False
        return True

    @classmethod
    def to_have_resource(cls, received: str, resource_type: str) -> bool:
        """Whether the JSON from `synth` has a resource of this type."""
        return _has(received, "resource", resource_type, None)

    @classmethod
    def to_have_data_source(cls, received: str, resource_type: str) -> bool:
        """Whether the JSON from `synth` has a data source of this type."""
        return _has(received, "data", resource_type, None)

    @classmethod
    def to_have_provider(cls, received: str, resource_type: str) -> bool:
        """Whether the JSON from `synth` configures this provider."""
        return _has(received, "provider", resource_type, None)

    @classmethod
    def to_have_resource_with_properties(
        cls, received: str, resource_type: str, properties: Mapping[str, Any] | None = None
    ) -> bool:
        """As `to_have_resource`, for one that has these values among its own."""
        return _has(received, "resource", resource_type, properties)

    @classmethod
    def to_have_data_source_with_properties(
        cls, received: str, resource_type: str, properties: Mapping[str, Any] | None = None
    ) -> bool:
        """As `to_have_data_source`, for one that has these values among its own."""
        return _has(received, "data", resource_type, properties)

    @classmethod
    def to_have_provider_with_properties(
        cls, received: str, resource_type: str, properties: Mapping[str, Any] | None = None
    ) -> bool:
        """As `to_have_provider`, for one that has these values among its own."""
        return _has(received, "provider", resource_type, properties)


def _new_folder() -> str:
    return tempfile.mkdtemp(prefix="cdktf.outdir.")


def _alone(stack: Any, run_validations: bool | None) -> SynthesizedStack:
    home = place_of(stack)
    contents = contents_by_stack(run_aspects(stack))[home]
    identities = dict(zip(map(place_of, contents.elements), identities_of(contents.elements), strict=True))
    if run_validations:
        validate_stack(stack, identities.values())
    alone = SynthesizedStack(home, contents, identities, configuration_of(stack))
    add_tags(home, contents, alone.configuration)
    if run_validations:
        enforce_policies([alone], with_rules=True)
    return alone


def _without_comments(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_comments(item) for key, item in value.items() if key != COMMENT}
    return [_without_comments(item) for item in value] if isinstance(value, list) else value


def _tree_lines(construct: Any, branch: str, depth: int) -> list[str]:
    name = "App" if isinstance(construct, core.App) else f"{construct.node.id} ({type(construct).__name__})"
    lines, children = [f"{'    ' * (depth - 1)}{branch}{name}\n"], construct.node.children
    for position, child in enumerate(children, 1):
        lines += _tree_lines(child, "└── " if position == len(children) else "├── ", depth + 1)
    return lines


def _has(received: str, section: str, type_: str, properties: Any) -> bool:
    """`received` is a configuration, or the path of one."""
    try:
        configuration = json.loads(Path(received).read_bytes() if os.path.isfile(received) else received)
    except ValueError:
        raise SynthError("Expected the JSON that Testing.synth gives, or the path of such a file.") from None
    bodies = [block.body for block in blocks(configuration, section) if block.labels[0] == type_]
    return any(_matches(as_jsii_sends(properties or {}), body) for body in bodies)


def _matches(expected: Any, actual: Any) -> bool:
    """A dict may leave keys out, and may spell them in camel case."""
    if isinstance(expected, list):
        return (
            isinstance(actual, list) and len(actual) == len(expected) and all(map(_matches, expected, actual))
        )
    if isinstance(expected, str) and isinstance(actual, str):
        return bool(expected == actual or expected == without_escapes(actual))
    if not isinstance(expected, dict):
        return bool(expected == actual) and isinstance(expected, bool) == isinstance(actual, bool)
    if isinstance(actual, list):
        actual = {str(position): item for position, item in enumerate(actual)}
    found = actual if isinstance(actual, dict) else {}
    keys = {key: key if key in found else snake_case(key) for key in expected}
    return all(keys[key] in found and _matches(item, found[keys[key]]) for key, item in expected.items())
