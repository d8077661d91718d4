"""`cloudres where --sarif`: moves a scanner's findings from the output folder to the Python behind it."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin, urlsplit
from urllib.request import url2pathname

from cloudres_cdktf.common.own_code import is_own
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.results import TracedFindings
from cloudres_cdktf.workflow.model.stacks import Stack, StackConstruct, read_stacks
from cloudres_cdktf.workflow.plans.locating import constructs_at

Json = dict[str, Any]

# These describe the text of the configuration, and would be wrong for the Python.
_OF_THE_OLD_PLACE = ("fixes", "partialFingerprints")


def trace_findings(context: CommandContext, file: Path) -> TracedFindings:
    project = context.project.directory.resolve()
    stacks = read_stacks(context.project.output)
    repository = next(
        (folder for folder in (project, *project.parents) if (folder / ".git").exists()), project
    )
    # Scanners give paths from where they ran or from the folder that they scanned, and do not say which.
    output = context.project.output
    bases = [Path.cwd(), project, repository, file.parent, output, output / "stacks", Path(project.anchor)]
    bases += [stacks[0].directory] if len(stacks) == 1 else []
    places: dict[Path, list[tuple[Json, Json, int]]] = defaultdict(list)
    try:
        sarif = json.loads(file.read_bytes())
        results = [(run, result) for run in sarif["runs"] for result in run.get("results") or ()]
        for run, result in results:
            for location in result.get("locations") or ():
                physical = location.get("physicalLocation", {})
                if path := _file_of(physical.get("artifactLocation", {}), run, bases):
                    places[path].append(
                        (result, location, int(physical.get("region", {}).get("startLine", 0)))
                    )
        moved = set(_move_all(places, stacks, repository))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise WorkflowError(
            f"{file} is not a SARIF report ({error!s:.100}). Ask the scanner for one."
        ) from None
    return TracedFindings(sarif, len(moved), len(results) - len(moved))


def _file_of(artifact: Json, run: Json, bases: Sequence[Path]) -> Path | None:
    if "uri" not in artifact and artifact.get("index", -1) >= 0:
        artifact = run["artifacts"][artifact["index"]].get("location", {})
    base = run.get("originalUriBaseIds", {}).get(artifact.get("uriBaseId"), {}).get("uri", "")
    name = url2pathname(
        urlsplit(urljoin(base, artifact.get("uri", "")) if base else artifact.get("uri", "")).path
    )
    return next(((folder / name).resolve() for folder in bases if (folder / name).is_file()), None)


def _move_all(
    places: dict[Path, list[tuple[Json, Json, int]]], stacks: Sequence[Stack], repository: Path
) -> Iterator[int]:
    """Yields the identity of each result that it moves."""
    for stack in stacks:
        folder = stack.directory.resolve()
        for path in (path for path in places if path.is_relative_to(folder)):
            lines = {line for _, _, line in places[path]}
            constructs = constructs_at(stack, path.relative_to(folder).as_posix(), lines)
            for result, location, line in places[path]:
                if line in constructs and _move(result, location, constructs[line], repository):
                    yield id(result)


def _move(result: Json, location: Json, construct: StackConstruct, repository: Path) -> bool:
    """What an installed library made is reported at the project's call of that library."""
    lines = [(construct.file or "", construct.line or 0), *construct.callers]
    own = [
        {"artifactLocation": {"uri": _uri(Path(file).resolve(), repository)}, "region": {"startLine": line}}
        for file, line in lines
        if is_own(file)
    ]
    if not own:
        return False
    location["physicalLocation"] = own[0]
    callers = [{"physicalLocation": each, "message": {"text": "Called from here."}} for each in own[1:]]
    related = result.get("relatedLocations") or []
    if related := related + [each for each in callers if each not in related]:
        result["relatedLocations"] = related
    if "text" in result.get("message", {}):
        result["message"]["text"] += f" ({construct.path})"
    for key in _OF_THE_OLD_PLACE:
        result.pop(key, None)
    return True


def _uri(file: Path, repository: Path) -> str:
    return (
        quote(file.relative_to(repository).as_posix()) if file.is_relative_to(repository) else file.as_uri()
    )
