"""Constructs, their references and their stacks, drawn as Mermaid or DOT. Arrows point at what is needed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import attrs

from cloudres_cdktf.config.blocks import objects
from cloudres_cdktf.config.links import CROSS_STACK_INPUT, CROSS_STACK_OUTPUT, CROSS_STACK_REFERENCE
from cloudres_cdktf.config.values.references import addresses_in, code_in
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.stacks import Stack, elements, inputs
from cloudres_cdktf.workflow.secrets.masking import strings

Format = Literal["mermaid", "dot"]

_PLUMBING = (f"output.{CROSS_STACK_OUTPUT}", f"data.terraform_remote_state.{CROSS_STACK_INPUT}", "provider.")

_Nodes = dict[str, tuple[str, ...]]
"""The lines of each label, by id."""


@attrs.define
class _Group:
    id: str
    label: str
    nodes: _Nodes = attrs.Factory(dict)
    groups: dict[str, _Group] = attrs.Factory(dict)


def draw(chosen: Sequence[Stack], everything: Sequence[Stack], format: Format, *, stacks_only: bool) -> str:
    if format not in ("mermaid", "dot"):
        raise WorkflowError(f"A graph is drawn as 'mermaid' or 'dot', not {format!r}.")
    write = _mermaid if format == "mermaid" else _dot
    stacks = {stack.name: stack for stack in everything}
    groups = {stack.name: _Group(f"s{index}", stack.name) for index, stack in enumerate(chosen)}
    order = [
        (groups[s.name].id, groups[name].id) for s in chosen for name in s.dependencies if name in groups
    ]
    if stacks_only:
        return "\n".join(write({group.id: (group.label,) for group in groups.values()}, [], order, [])) + "\n"
    ids: dict[tuple[str, str], str] = {}
    for stack in chosen:
        for address, construct in stack.constructs.items():
            if address.startswith(_PLUMBING):
                continue
            *parents, name = construct.path.removeprefix(f"{stack.path}/").split("/")
            group = groups[stack.name]
            for parent in parents:
                group = group.groups.setdefault(parent, _Group(f"{group.id}_{len(group.groups)}", parent))
            node = ids[stack.name, address] = f"n{len(ids)}"
            group.nodes[node] = (
                name.removeprefix(address.rpartition(".")[0] + "."),
                address.rpartition(".")[0],
            )
    edges = [
        (ids[stack.name, address], ids[needed])
        for stack in chosen
        for address, needed in dict.fromkeys(_references(stack, stacks))
        if (stack.name, address) in ids and needed in ids and needed != (stack.name, address)
    ]
    return "\n".join(write({}, list(groups.values()), edges, order)) + "\n"


def _references(stack: Stack, stacks: Mapping[str, Stack]) -> Iterator[tuple[str, tuple[str, str]]]:
    """A reference to another stack goes past the outputs and the state that carry it."""
    producers = {(each.data_source, each.output): each.producer for each in inputs(stack, stacks)}
    bodies = {name: dict(elements(stacks[name].configuration)) for name in set(producers.values())}
    for address, body in elements(stack.configuration):
        for code in _code(body) if not address.startswith("var.") else ():
            yield from ((address, (stack.name, needed)) for needed in addresses_in(code))
            for reference in CROSS_STACK_REFERENCE.findall(code):
                if producer := producers.get(reference):
                    carried = " ".join(_code(bodies[producer][f"output.{reference[1]}"]))
                    yield from ((address, (producer, needed)) for needed in addresses_in(carried))


def _code(body: Any) -> Iterator[str]:
    yield from code_in(body)
    for block in objects(body):
        yield from strings(block.get("depends_on"))
        for lifecycle in objects(block.get("lifecycle")):
            yield from strings(lifecycle.get("replace_triggered_by"))
            for trigger in objects(lifecycle.get("action_trigger")):
                yield from strings(trigger.get("actions"))


_Edges = Sequence[tuple[str, str]]


def _mermaid(loose: _Nodes, stacks: Sequence[_Group], edges: _Edges, order: _Edges) -> Iterator[str]:
    def text(label: str) -> str:
        return re.sub(r"[^\w .-]", lambda match: f"#{ord(match[0])};", label)

    def node_lines(nodes: _Nodes, indent: str) -> Iterator[str]:
        return (f'{indent}  {id_}["{"<br/>".join(map(text, label))}"]' for id_, label in nodes.items())

    def group_lines(group: _Group, indent: str) -> Iterator[str]:
        yield f'{indent}subgraph {group.id}["{text(group.label)}"]'
        yield from node_lines(group.nodes, indent)
        for inner in group.groups.values():
            yield from group_lines(inner, indent + "  ")
        yield f"{indent}end"

    yield "flowchart RL"
    yield from node_lines(loose, "")
    for stack in stacks:
        yield from group_lines(stack, "  ")
    yield from (f"  {source} --> {target}" for source, target in edges)
    yield from (f"  {source} -.-> {target}" for source, target in order)


def _dot(loose: _Nodes, stacks: Sequence[_Group], edges: _Edges, order: _Edges) -> Iterator[str]:
    def text(label: str) -> str:
        return re.sub(r'["\\]', r"\\\g<0>", label).replace("&", "&amp;").replace("\n", r"\n")

    def node_lines(nodes: _Nodes, indent: str) -> Iterator[str]:
        for id_, lines in nodes.items():
            label = text("\n".join(lines))
            yield f'{indent}  {id_} [label="{label}"];'

    def group_lines(group: _Group, indent: str) -> Iterator[str]:
        yield f"{indent}subgraph cluster_{group.id} {{"
        yield f'{indent}  label="{text(group.label)}";'
        if group in stacks:  # An edge between clusters needs a node in each.
            yield f"{indent}  {group.id} [shape=point, style=invis];"
        yield from node_lines(group.nodes, indent)
        for inner in group.groups.values():
            yield from group_lines(inner, indent + "  ")
        yield f"{indent}}}"

    yield from ("digraph app {", "  rankdir=RL;", "  compound=true;", "  node [shape=box];")
    yield from node_lines(loose, "")
    for stack in stacks:
        yield from group_lines(stack, "  ")
    yield from (f"  {source} -> {target};" for source, target in edges)
    yield from (f"  {a} -> {b} [style=dashed, ltail=cluster_{a}, lhead=cluster_{b}];" for a, b in order)
    yield "}"
