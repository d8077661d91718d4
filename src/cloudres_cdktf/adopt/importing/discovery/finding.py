"""Runs the queries in a copy of the stack, and names what they find."""

from __future__ import annotations

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.importing.discovery.elsewhere import OtherEnvironments
from cloudres_cdktf.adopt.importing.discovery.managed import Managed
from cloudres_cdktf.adopt.importing.discovery.queries import USE_A_LIST, Query, queries_for
from cloudres_cdktf.adopt.importing.results import DiscoveredObject, FailedObject
from cloudres_cdktf.adopt.importing.wanted import Wanted
from cloudres_cdktf.common.suggestions import suggestion
from cloudres_cdktf.config.blocks import blocks, required_provider
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.schema.dump import SECTIONS
from cloudres_cdktf.terraform import Message
from cloudres_cdktf.terraform.requirements import version_order
from cloudres_cdktf.terraform.schemas import ProviderSchema, Requirement, load_schema, locked_versions
from cloudres_cdktf.workflow.engine.arguments import passed_on
from cloudres_cdktf.workflow.engine.engine import Engine
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model.stacks import imports_without_resource
from cloudres_cdktf.workflow.plans.preview import preview
from cloudres_cdktf.workflow.state.snapshots import StateSnapshot

_QUERY_SINCE = "1.14"
_QUERY_FILE = "cloudres.tfquery.json"
_LONGEST_NAME = 60
_ID_IN_NAME = re.compile(r"(?<=\S) \(\S+\)$")
_BEFORE_LAST_NAME = re.compile(r"^(arn:|\w+://|/subscriptions/|projects/).*[/:](?=.)")


@attrs.frozen
class Search:
    """What to look for."""

    types: Sequence[str]
    """Terraform's types, or globs."""
    filters: Sequence[tuple[str, str]] = attrs.field(default=(), repr=False)
    """The lists' own arguments, each a key and a value."""
    provider: str | None = None
    """Such as `aws.europe`. By default, the stack's providers that have no alias."""
    ignored_environments: Sequence[str] = ()
    """Environments or workspaces whose states are not read, since they have no objects in this account."""


@attrs.frozen
class Discovery:
    objects: Sequence[DiscoveredObject] = ()
    wanted: Sequence[Wanted] = ()
    """Those that no stack manages."""
    failed: Sequence[FailedObject] = ()
    notes: Sequence[str] = ()


@attrs.frozen(eq=False)
class _Listed:
    query: Query
    label: str
    identity: Mapping[str, Any]

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.identity, sort_keys=True).encode()).hexdigest()[:6]

    @property
    def wish(self) -> str:
        name = _BEFORE_LAST_NAME.sub("", _ID_IN_NAME.sub("", self.label))
        return py.identifier(name)[:_LONGEST_NAME].rstrip("_")


def discover(
    search: Search, runner: StackRunner, engine: Engine, others: OtherEnvironments, given: Sequence[Wanted]
) -> Discovery:
    """`engine` runs all the app's stacks, and `given` has the objects that are being imported anyway."""
    _require_queries(runner)
    runner.init()
    queries, notes = queries_for(search.types, search.filters, _schemas(runner, search.provider))
    managed, addresses = Managed(), {*(each.address for each in given), *runner.stack.constructs}
    managed.add_imports(runner.stack.name, (each.import_block for each in given))
    for other in engine.runners.values():
        other.init()
        state = StateSnapshot("") if other.workspace_is_missing else other.pull()
        managed.add_state(other.stack.name, state)
        managed.add_imports(
            other.stack.name, (block.body for block in blocks(other.stack.configuration, "import"))
        )
        addresses.update(state.elements if other is runner else ())
    for stack, state in others.states(engine, runner.context):
        managed.add_state(stack, state)
    for stack, block in others.imports:
        managed.add_imports(stack, [block])
    listed, failed = _run(queries, runner) if queries else ([], [])
    # Managed objects count too, so that a name does not depend on what has been imported so far.
    wishes = Counter((each.query.type, each.wish) for each in listed)
    objects, wanted = [], []
    for each in sorted(listed, key=lambda each: (each.query.type, each.wish, each.digest)):
        type_, name = each.query.type, each.wish
        place = managed.place_of(type_, each.identity, _required_keys(each.query))
        if wishes[type_, name] > 1 or (not place and f"{type_}.{name}" in addresses):
            name += f"_{each.digest}"
        objects.append(DiscoveredObject(f"{type_}.{name}", runner.secrets.mask(each.label), place))
        if not place:
            wanted.append(Wanted(type_, name, "", each.query.provider, identity=each.identity))
    return Discovery(objects, wanted, failed, notes)


def _require_queries(runner: StackRunner) -> None:
    terraform = runner.terraform
    if "tofu" in terraform.name or version_order(terraform.version()) < version_order(_QUERY_SINCE):
        raise CloudresError(
            f"Only Terraform 1.14 and later can discover objects, so use that, or {USE_A_LIST}."
        )


def _schemas(runner: StackRunner, chosen: str | None) -> dict[str, ProviderSchema]:
    stack = runner.stack
    declared = [block.address.removeprefix("provider.") for block in blocks(stack.configuration, "provider")]
    providers = [chosen] if chosen else [name for name in declared if "." not in name]
    if not providers or not set(providers) <= set(declared):
        problem = f"has no provider {chosen}" if chosen else "has no provider without an alias"
        raise CloudresError(
            f"{stack.name} {problem}. Name one with --provider. {suggestion(chosen or '', declared)}"
        )
    schemas, versions = {}, locked_versions(stack.directory)
    for provider in providers:
        source, constraint = required_provider(stack.configuration, provider.partition(".")[0])
        requirement = Requirement(source, versions.get(Requirement(source).canonical_source, constraint))
        schemas[provider] = load_schema(
            requirement, terraform=runner.context.terraform(), cwd=runner.context.project.directory
        )
    return schemas


def _required_keys(query: Query) -> set[str]:
    attributes = query.schema.raw[SECTIONS["identity"]][query.type]["attributes"]
    return {key for key, attribute in attributes.items() if attribute.get("required_for_import")}


def _run(queries: Sequence[Query], runner: StackRunner) -> tuple[list[_Listed], list[FailedObject]]:
    by_address = {f"list.{query.type}.all": query for query in queries}
    found: dict[tuple[str, str], _Listed] = {}

    def follow(message: Message) -> None:
        if result := message.get("list_resource_found"):
            identity = {key: value for key, value in result["identity"].items() if value is not None}
            listed = _Listed(by_address[result["address"]], result.get("display_name", ""), identity)
            found[listed.query.type, json.dumps(identity, sort_keys=True)] = listed
            runner.progress(f"Found {len(found)} object(s)", transient=True)

    runner.progress(f"Listing {len(queries)} type(s)")
    with preview(runner.stack, (), imports_without_resource(runner.stack)) as copy:
        lists = {query.type: {"all": query.block} for query in queries}
        (copy.directory / _QUERY_FILE).write_text(json.dumps({"list": lists}, indent=1), "utf-8")
        variables = [*runner.variable_arguments, *passed_on(runner.context.options, "-var", "-var-file")]
        result = runner.run(["query", "-json", *variables], on_message=follow, check=False, stack=copy)
        errors = [each for each in result.diagnostics if each.is_error and each.address in by_address]
        runner.report([each for each in result.diagnostics if each not in errors], copy)
    reasons = {
        by_address[error.address or ""].type: runner.secrets.mask(f"{error.summary}\n{error.detail}".strip())
        for error in errors
    }
    complete = [each for each in found.values() if each.query.type not in reasons]
    return complete, [FailedObject(f"{type_}.*", None, reason) for type_, reason in reasons.items()]
