"""What the operations report. Only `Output.value` ever holds a secret."""

from __future__ import annotations

import enum
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

import attrs

from cloudres_cdktf.common.files import from_here, replace_text
from cloudres_cdktf.workflow.model.stacks import Annotation, Stack

Action = Literal["create", "update", "replace", "delete", "forget", "import", "move", "read", "invoke"]
Status = Literal[
    "valid",
    "planned",
    "waiting",
    "applied",
    "destroyed",
    "unchanged",
    "read",
    "drifted",
    "undeployed",
    "untargeted",
    "omitted",
    "departed",
    "failed",
    "skipped",
    "declined",
    "unplanned",
    "interrupted",
]
_PLAIN_KEY = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)


class Hidden(enum.Enum):
    """Stands in a plan for a value that cannot be shown."""

    SENSITIVE = "(sensitive)"
    UNKNOWN = "(known after apply)"


@attrs.frozen
class TracedDiagnostic:
    """One of Terraform's errors or warnings, traced to the construct that caused it."""

    stack: str
    severity: str
    summary: str
    detail: str = ""
    address: str | None = None
    path: str | None = None
    """The construct path."""
    attribute: str | None = None
    file: str | None = None
    """With `line`, where Python created the construct."""
    line: int | None = None
    terraform_place: str | None = None
    """`file:line` in what Terraform read."""
    hint: str | None = None
    callers: tuple[tuple[str, int], ...] = ()
    """The files and lines that led to `line`, the nearest first."""

    def __str__(self) -> str:
        subject = f"{self.path} ({self.address})" if self.path else self.address
        places = {
            "construct" if self.path else "address": subject,
            "attribute": self.attribute,
            "created at": self.file and f"{from_here(Path(self.file))}:{self.line}",
            "called from": ", ".join(f"{from_here(Path(file))}:{line}" for file, line in self.callers),
            "reported at": self.terraform_place,
        }
        head = [f"{self.severity.capitalize()}: {self.summary}"]
        head += [f"  {label + ':':<12} {place}" for label, place in places.items() if place]
        return "\n\n".join(filter(None, ["\n".join(head), self.detail.strip("\n"), self.hint]))


Problem = TracedDiagnostic
"""Its public name."""


@attrs.frozen
class ValueChange:
    """One value before and after a change."""

    name: str
    """Such as `tags.team` or `rule[0].port`."""
    before: Any
    after: Any
    forces_replacement: bool = False


def value_name(path: Iterable[str | int]) -> str:
    steps = (
        f".{key}" if isinstance(key, str) and _PLAIN_KEY.fullmatch(key) else f"[{json.dumps(key)}]"
        for key in path
    )
    return "".join(steps).removeprefix(".")


@attrs.frozen
class Change:
    """What a plan does to one object."""

    action: Action | str
    """An action that only a newer Terraform knows is given in its words."""
    address: str
    path: str | None = None
    """The construct path. A resource that has left the app has none."""
    values: tuple[ValueChange, ...] = ()
    reason: str | None = None
    import_id: str | None = None
    moved_from: str | None = None


@attrs.frozen
class Rename:
    """A construct whose objects a plan would create, while it deletes the same ones at an older path."""

    path: str
    old_path: str
    """Below the stack, as `moved_from` takes it."""
    code: str
    """The line of Python that keeps the objects. It goes before `app.synth()`."""
    addresses: Mapping[str, str]
    """The new address of each resource and module that the line keeps, by its old one."""


@attrs.frozen
class Relocation:
    """A construct that has gone to another stack in the code, while its objects are still in the first."""

    source: str
    destination: str
    """Like `source`, as `Workspace.move_state` takes it."""
    command: str
    """The line that moves its objects."""


@attrs.frozen
class Plan:
    """What Terraform would change in one stack."""

    stack: str
    changes: tuple[Change, ...] = ()
    outputs: tuple[ValueChange, ...] = ()
    waits_for: tuple[str, ...] = ()
    """Stacks whose coming outputs this one reads. The plan is then a preview."""
    unwritten_imports: tuple[str, ...] = ()
    """Addresses to import that have no resource in the app yet."""
    refresh_only: bool = False
    workspace: str = "default"
    renames: tuple[Rename, ...] = ()
    inputs_known: bool = False
    """Whether this preview had every value that it waits for, from the other stacks' plans."""
    relocations: tuple[Relocation, ...] = ()
    is_drift: bool = False
    """Its changes were made outside Terraform."""
    text: str = ""
    """In place of `changes`, Terraform's own account of a remote plan that cannot be read."""

    @property
    def has_changes(self) -> bool:
        return bool(self.outputs or self.text) or any(change.action != "read" for change in self.changes)


@attrs.frozen
class Step:
    """One thing that Terraform did to an object. A replacement is two, and so is a move with an update."""

    action: str
    address: str
    path: str | None = None


@attrs.frozen
class Output:
    """The value of one of a deployed stack's outputs."""

    value: Any = attrs.field(repr=False)
    sensitive: bool
    path: tuple[str, ...]
    """The ids of the construct path, from the stack down."""


@attrs.frozen
class StateEntry:
    """An object in a state, with the path of its construct if the app still has one."""

    address: str
    path: str | None = None
    """The construct path. A resource that has left the app has none."""


@attrs.frozen
class DepartedStack:
    """One state of a stack that has left the app."""

    name: str
    workspace: str
    state: str
    """Where it is, in words that hold no credentials."""


@attrs.frozen
class Listing:
    """The app's stacks, and the deployed ones that have left it."""

    stacks: tuple[Stack, ...]
    """The app's, in dependency order."""
    departed: tuple[DepartedStack, ...]


@attrs.frozen
class TracedFindings:
    """A scanner's report, with its findings at the lines of Python that made their blocks."""

    sarif: dict[str, Any]
    moved: int
    left: int
    """How many findings stay where they were, since no line of the project made what they are about."""


@attrs.frozen
class ExportedModule:
    """The files of a Terraform module that was written from a stack."""

    folder: Path
    files: tuple[str, ...]
    """Relative to the folder."""
    notes: tuple[str, ...]
    """What was left out or changed, and is now up to the module's caller."""


@attrs.frozen
class RefreshedLookup:
    """A lookup's answer before and after it was read again."""

    path: str
    """The data source's construct path."""
    status: str
    """`new`, `changed`, `unchanged`, `unused` or `removed`."""
    before: Mapping[str, Any]
    after: Mapping[str, Any]


@attrs.frozen
class MovedElement:
    """A resource or a module, with all its instances."""

    old_address: str
    address: str
    path: str | None = None
    """The construct path in the destination."""


@attrs.frozen
class StateMove:
    """A move of objects from one stack's state to another's, and how far it has come."""

    source: str
    destination: str
    status: Literal["planned", "moved", "unchanged", "declined"] = "planned"
    """It is `planned` while it waits for approval, and `unchanged` if an earlier run has finished it."""
    elements: tuple[MovedElement, ...] = ()
    warnings: tuple[str, ...] = ()
    """What a deploy would still delete or replace afterwards."""
    resumed: bool = False
    """An earlier run began it, and was cut short."""
    workspace: str = "default"
    backups: Path | None = None
    """The folder that has both states as they were."""


@attrs.frozen
class StackResult:
    """How a command ended for one stack, with its plan, problems and outputs.

    The statuses `failed`, `skipped`, `declined`, `unplanned` and `interrupted` are not `ok`, and all others
    are. `blocked_by` has the stacks that stopped a skipped one. After `Workspace.drift`, a stack with a
    finding is `drifted`, and each change has the action `changed` or `deleted`.
    """

    stack: str
    status: Status
    plan: Plan | None = None
    problems: tuple[Problem, ...] = ()
    outputs: Mapping[str, Output] = attrs.Factory(dict)
    completed: tuple[Step, ...] = ()
    unfinished: tuple[Step, ...] = ()
    """Begun and not completed. Such an object may exist in part."""
    blocked_by: tuple[str, ...] = ()
    workspace: str = "default"
    resources: tuple[StateEntry, ...] = ()
    """What the state holds, after `Workspace.resources` and for a stack that has left the app."""
    annotations: tuple[Annotation, ...] = ()
    """What the app noted about the stack's constructs."""

    @property
    def ok(self) -> bool:
        return self.status not in ("failed", "skipped", "declined", "unplanned", "interrupted")


@attrs.frozen
class Progress:
    """A line of news from a running command."""

    stack: str | None
    text: str
    transient: bool = False
    """What is going on at the moment, as opposed to a line for the log."""


Event = Annotation | Progress | Problem | Plan | StackResult


@attrs.frozen
class Report:
    """The outcome of a command, with a result for each stack."""

    stacks: Mapping[str, StackResult]
    """In the order of their dependencies."""

    @property
    def ok(self) -> bool:
        return all(result.ok for result in self.stacks.values())

    @property
    def has_changes(self) -> bool:
        """A stack that waits for another counts as changing, and so does one that has left the app."""
        plans = (result.plan for result in self.stacks.values() if result.plan)
        is_due = any(result.status in ("waiting", "departed") for result in self.stacks.values())
        return is_due or any(plan.has_changes for plan in plans)

    def to_json(self) -> str:
        """With secrets masked."""
        stacks = {name: attrs.asdict(result) for name, result in self.stacks.items()}
        for stack in stacks.values():
            for output in stack["outputs"].values():
                if output["sensitive"]:
                    output["value"] = Hidden.SENSITIVE
        document = {"format": 1, "ok": self.ok, "has_changes": self.has_changes, "stacks": stacks}
        return json.dumps(document, indent=2, default=lambda hidden: hidden.value)

    def write_outputs(
        self, file: Path | str, *, include_sensitive: bool = False, nested: bool = True
    ) -> None:
        """Nested by construct path, or else by stack and Terraform's name of the output."""
        tree: dict[str, Any] = {}
        for stack, result in self.stacks.items():
            if not nested:
                tree[stack] = {}
            for name, output in result.outputs.items():
                *parents, key = output.path if nested else (stack, name)
                branch = tree
                for parent in parents:
                    branch = branch.setdefault(parent, {})
                if include_sensitive or not output.sensitive:
                    branch[key] = output.value
        Path(file).parent.mkdir(parents=True, exist_ok=True)
        replace_text(Path(file), json.dumps(tree, indent=2) + "\n", secret=include_sensitive)


class Interrupted(KeyboardInterrupt):
    """Raised once Terraform has stopped and saved its state. `report` says how far it came."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report
