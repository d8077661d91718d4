"""`cloudres lookups refresh`."""

from __future__ import annotations

import json
import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path

from cloudres_cdktf.config.files.lookup_file import (
    DRAFT_VARIABLE,
    LOOKUP_FILE,
    TERRAFORM_ENV_VARIABLE,
    changing_lookups,
    read_lookups,
    write_lookups,
)
from cloudres_cdktf.workflow.actions.synth import synth
from cloudres_cdktf.workflow.model import selection
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError, suggestion
from cloudres_cdktf.workflow.model.results import RefreshedLookup


def refresh_lookups(
    context: CommandContext, patterns: Sequence[str], *, prune: bool
) -> list[RefreshedLookup]:
    """The app runs on a draft of the file that lacks the chosen entries, and so reads them again."""
    file, name = context.project.directory / LOOKUP_FILE, context.environment.id.name
    before = {key: entry for key, entry in read_lookups(file).items() if entry.environment == name}
    paths = [entry.path for entry in before.values()]
    for pattern in patterns:
        if not any(selection.matches(path, pattern) for path in paths):
            raise WorkflowError(f"No lookup matches {pattern!r}.{suggestion(pattern, paths)}")
    kept = {
        key: entry
        for key, entry in before.items()
        if not any(selection.matches(entry.path, pattern) for pattern in patterns or ["*"])
    }
    with tempfile.TemporaryDirectory(prefix="cloudres-") as folder:
        write_lookups(draft := Path(folder, LOOKUP_FILE), kept.values())
        told = {DRAFT_VARIABLE: str(draft), TERRAFORM_ENV_VARIABLE: json.dumps(_variables(context))}
        synth(context.adding(told))
        read = {key: entry for key, entry in read_lookups(draft).items() if entry != kept.get(key)}
    unused = [entry for key, entry in before.items() if key not in kept and key not in read]
    with changing_lookups(file) as entries:
        entries.update(read)
        for entry in unused if prune else ():
            entries.pop(entry.key, None)
    results = [
        RefreshedLookup(each.path, "removed" if prune else "unused", each.values, {}) for each in unused
    ]
    for key, entry in read.items():
        old = before[key].values if key in before else {}
        status = "new" if key not in before else "unchanged" if old == entry.values else "changed"
        results.append(RefreshedLookup(entry.path, status, old, entry.values))
    return sorted(results, key=lambda result: result.path)


def _variables(context: CommandContext) -> dict[str, str]:
    """A provider's credential may be a variable."""
    files = shlex.join(f"-var-file={file}" for file in context.environment.var_files)
    given = {name: value for name, value in context.env.items() if name.startswith("TF_VAR_")}
    return {**given, "TF_CLI_ARGS_plan": files}
