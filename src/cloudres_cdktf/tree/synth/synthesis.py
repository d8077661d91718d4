"""Synthesis in the order that makes it right: aspects, validations, links between stacks, JSON, policies."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

from cloudres_cdktf.config import links, state
from cloudres_cdktf.config.blocks import COMMENT, objects
from cloudres_cdktf.config.context import MOVED_FILE
from cloudres_cdktf.config.files.moved_file import read_moves
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.expressions.capture import blaming, capture
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import CORE_NAME, core
from cloudres_cdktf.hosts.reports import Identity, Survey
from cloudres_cdktf.tree.base import dependencies
from cloudres_cdktf.tree.base.assembly import Assembly, drop_replaced_backend
from cloudres_cdktf.tree.base.element import identities_of, is_ours
from cloudres_cdktf.tree.base.places import Place, context, place_of
from cloudres_cdktf.tree.base.sites import renderer_for
from cloudres_cdktf.tree.base.standins import redefines
from cloudres_cdktf.tree.base.validation import check_addresses, check_annotations, validate_stack
from cloudres_cdktf.tree.elements.assumptions import hold_back_users
from cloudres_cdktf.tree.elements.stack import TerraformStack, default_backend
from cloudres_cdktf.tree.policy.aspects import run_aspects
from cloudres_cdktf.tree.policy.tags import link_tags, write_tags
from cloudres_cdktf.tree.synth import finishing
from cloudres_cdktf.tree.synth.pins import settle_pins


class StackContents(NamedTuple):
    """What is in a stack, without what is in the stacks inside it."""

    constructs: list[Any]
    elements: list[Any]
    annotations: list[dict[str, str]]


class SynthesizedStack(NamedTuple):
    place: Place
    contents: StackContents
    identities: dict[Place, Identity]
    configuration: dict[str, Any]


def synthesize_in_memory(root: Any, validated: Place | bool) -> list[SynthesizedStack]:
    """Every stack, in memory. `validated` is whether to run validations, or the one stack that needs them."""
    results = before_policies(root, validated)
    judged = [result for result in results if isinstance(validated, bool) or validated is result.place]
    enforce_policies(judged, with_rules=bool(validated))
    for step in place_of(root).keeper.last_steps:
        step(results)
    return results


def enforce_policies(stacks: list[SynthesizedStack], *, with_rules: bool) -> None:
    records = (stack.place.keeper for stack in stacks)
    if any(record.policies or (with_rules and record.has_provider_rules) for record in records):
        from cloudres_cdktf.tree.policy.violations import enforce  # It loads the HCL reader.

        enforce(stacks, with_rules=with_rules)


def before_policies(root: Any, validated: Place | bool) -> list[SynthesizedStack]:
    survey = host.survey(root)
    stacks = contents_by_stack(survey)
    # A subclass may make the stack's backend there, or anything else.
    if own := [home.stack for home in stacks if _prepares_itself(home.stack)]:
        for stack in own:
            stack.prepare_stack()
        survey = host.survey(root)
        stacks = contents_by_stack(survey)
    if survey.aspects:
        # As in CDKTF, names are fixed before aspects run, and existing state depends on that.
        # Aspects also visit the default backend, and the outputs and remote states between stacks.
        for contents in stacks.values():
            identities_of(contents.elements)
        _ensure_backends(stacks)
        if len(stacks) > 1:
            _link(root, contents_by_stack(host.survey(root)))
        stacks = contents_by_stack(run_aspects(root))
    _ensure_backends(stacks)
    if CORE_NAME == "cdktn":
        # Its validations judge the functions that have been resolved.
        _link(root, stacks)
    for home, elements in _elements_below(stacks).items():
        if validated is True or validated is home:
            _validate(home.stack, elements)
    if place_of(root).keeper.tags and len(stacks) > 1:
        for home, contents in stacks.items():
            link_tags(home, contents.elements)
    survey = host.survey(root)
    waits = dependencies.settle(survey)
    stacks, assemblies = _link(root, contents_by_stack(survey))
    results = [_finish(home, contents, assemblies.get(home), waits) for home, contents in stacks.items()]
    _add_migrated_moves(root, results)
    if len(results) > 1:
        links.complete_links(
            {result.place.path: result.configuration for result in results}, _secret_ids(results)
        )
    return results


def _add_migrated_moves(root: Any, stacks: list[SynthesizedStack]) -> None:
    file = context(root, MOVED_FILE)
    moves = read_moves((Project.locate() or Path.cwd()) / file) if file else {}
    for stack in stacks:
        if added := [{"from": old, "to": new} for old, new in moves.get(stack.place.name, {}).items()]:
            stack.configuration["moved"] = [*objects(stack.configuration.get("moved")), *added]


def _secret_ids(stacks: list[SynthesizedStack]) -> set[str]:
    """The resource types whose schema marks even their id as sensitive."""
    classes = {type(element) for stack in stacks for element in stack.contents.elements}
    declarations = (binding.declaration for each in classes if (binding := getattr(each, "_binding", None)))
    return {each.type for each in declarations if (id := each.body.fields.get("id")) and id.sensitive}


def synthesize_stack(stack: Any) -> dict[str, Any]:
    """What `App.synth` would write for the stack. It works under any App and writes nothing."""
    home = place_of(stack)
    (result,) = (result for result in synthesize_in_memory(home.app, home) if result.place is home)
    check_annotations(result.contents.annotations, may_continue=False)
    finishing.text_of(home.name, result.configuration)
    return result.configuration


def resolve(stack: Any, value: Any) -> Any:
    """The JSON that a value, with its references and structs, has in the stack."""
    with blaming(place_of(stack).path):
        captured = capture(value)
    return renderer_for(stack, may_link=True).json({"value": captured}).get("value")


def contents_by_stack(survey: Survey) -> dict[Place, StackContents]:
    stacks: dict[Place, StackContents] = {}
    for construct in survey.constructs:
        place = place_of(construct)
        if place.home is place:
            stacks[place] = StackContents([], [], [])
        if place.home is not None:
            stacks[place.home].constructs.append(construct)
            if isinstance(construct, core.TerraformElement):
                stacks[place.home].elements.append(construct)
    for construct, level, message in survey.annotations:
        place = place_of(construct)
        if place.home is not None:
            stacks[place.home].annotations.append(
                {"constructPath": place.path, "level": level, "message": message}
            )
    return stacks


def configuration_of(stack: Any) -> dict[str, Any]:
    configuration: dict[str, Any] = stack.to_terraform() if is_ours(stack) else host.configuration_of(stack)
    return configuration


def add_tags(home: Place, contents: StackContents, configuration: dict[str, Any]) -> None:
    if home.keeper.tags:
        write_tags(home, contents.elements, configuration)


def _is_plain(stack: Any, *methods: str) -> bool:
    """Whether these methods of the stack are ours, so that what they would do can be done more quickly."""
    return is_ours(stack) and not any(redefines(stack, TerraformStack, method) for method in methods)


def _prepares_itself(stack: Any) -> bool:
    return is_ours(stack) and redefines(stack, TerraformStack, "prepare_stack")


def _elements_below(stacks: dict[Place, StackContents]) -> dict[Place, list[Any]]:
    """With those of the stacks inside, which is how CDKTF looks for a stack's backend and providers."""
    below: dict[Place, list[Any]] = {home: [] for home in stacks}
    for home, contents in stacks.items():
        outer: Place | None = home
        while outer is not None:
            below[outer] += contents.elements
            outer = outer.parent and outer.parent.home
    return below


def _ensure_backends(stacks: dict[Place, StackContents]) -> None:
    for home, elements in _elements_below(stacks).items():
        if not _is_plain(home.stack, "ensure_backend_exists"):
            home.stack.ensure_backend_exists()
        elif not any(isinstance(element, core.TerraformBackend) for element in elements):
            stacks[home].elements.append(default_backend(home.stack))


def _validate(stack: Any, elements: list[Any]) -> None:
    if is_ours(stack) and not _is_plain(stack, "run_all_validations"):
        stack.run_all_validations()
    else:
        validate_stack(stack, identities_of(elements))


def _link(
    root: Any, stacks: dict[Place, StackContents]
) -> tuple[dict[Place, StackContents], dict[Place, Assembly]]:
    """Renders every element, and with that makes the links. Gives the tree then, and what was rendered."""
    record = place_of(root).keeper
    assemblies: dict[Place, Assembly] = {}
    may_grow = len(stacks) > 1 or CORE_NAME == "cdktn"
    unprepared = {home for home in stacks if not is_ours(home.stack)}
    while True:
        renamed = record.renamed_links
        for home, contents in stacks.items():
            foreign = [element for element in contents.elements if not is_ours(element)]
            if foreign and may_grow:
                host.keep_dependencies_within(foreign)
            if home in unprepared:
                unprepared.remove(home)
                host.prepare(home.stack)
            if is_ours(home.stack):
                assemblies.setdefault(home, Assembly(home.stack, may_link=True)).render(contents.elements)
        if not may_grow:
            return stacks, assemblies
        earlier, stacks = stacks, contents_by_stack(host.survey(root))
        if record.renamed_links > renamed:
            assemblies.clear()
        elif _element_count(stacks) == _element_count(earlier):
            return stacks, assemblies


def _element_count(stacks: dict[Place, StackContents]) -> int:
    return sum(len(contents.elements) for contents in stacks.values())


def _finish(
    home: Place, contents: StackContents, assembly: Assembly | None, waits: dependencies.Waits
) -> SynthesizedStack:
    identities = dict(zip(map(place_of, contents.elements), identities_of(contents.elements), strict=True))
    check_addresses(identities)
    if assembly and _is_plain(home.stack, "to_terraform"):
        configuration = assembly.configuration(contents.elements)
    else:
        configuration = configuration_of(home.stack)
    add_tags(home, contents, configuration)
    if home.record.assumptions:
        hold_back_users(home, configuration)
    contents.annotations.extend(settle_pins(home, contents.elements, configuration))
    finishing.unwrap_addresses(configuration)
    dependencies.write(configuration, waits.get(home, ()), identities)
    finishing.write_required_version(configuration, home.record.minimum_version)
    is_local = configuration.get(COMMENT, {}).get("metadata", {}).get("backend") == "local"
    is_replaced = is_local and drop_replaced_backend(configuration)
    as_read = home.record.backend_as_read
    is_read = any(name.startswith(links.CROSS_STACK_OUTPUT) for name in configuration.get("output", ()))
    if is_read and (as_read != state.declared_backend(configuration) if as_read else is_replaced):
        raise SynthError(
            f"{home.path}: other stacks read this one, and cannot follow this change of its backend. "
            "Give it a backend construct, and make any overrides on that."
        )
    return SynthesizedStack(home, contents, identities, configuration)
