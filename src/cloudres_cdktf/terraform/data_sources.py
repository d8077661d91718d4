"""Reading one data source by a plan of a throwaway configuration, which has no state and changes nothing."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cloudres_cdktf.config import outdir
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform.pins import Pins
from cloudres_cdktf.terraform.plans import ShownPlan
from cloudres_cdktf.terraform.requirements import Requirement
from cloudres_cdktf.terraform.runner import Terraform
from cloudres_cdktf.terraform.schemas import install_provider
from cloudres_cdktf.terraform.scratch import scratch_configuration

# They are meant for the stacks, and `-target` or `-destroy` would keep this plan from reading.
_NO_USER_ARGUMENTS = dict.fromkeys(("TF_CLI_ARGS", "TF_CLI_ARGS_init", "TF_CLI_ARGS_plan"), "")


def read_data_source(
    configuration: Mapping[str, Any],
    subject: str,
    stack: str,
    project: Path,
    output: Path,
    env: Mapping[str, str],
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Its values, and the tree that marks the sensitive ones. The provider has the stack's pinned version."""
    [(name, wanted)] = configuration["terraform"]["required_providers"].items()
    requirement = Requirement(wanted.get("source", f"hashicorp/{name}"), wanted.get("version", ""))
    source = requirement.canonical_source
    pins = Pins.read(Project(project))
    if version := pins.versions_for(stack, {source: requirement.constraint}).get(source):
        requirement = Requirement(requirement.source, version)
        pinned = {"required_providers": {name: {**wanted, "version": version}}}
        configuration = {**configuration, "terraform": pinned}
    terraform = Terraform.find().adding({**_NO_USER_ARGUMENTS, **env})
    # As deep in the output folder as a stack's, so that a relative path leads to the same file.
    with (
        outdir.staging(output) as parent,
        scratch_configuration(terraform, configuration, subject, project, parent) as scratch,
    ):
        install_provider(scratch, requirement, pins if version else None)
        scratch.run("plan", "-input=false", "-out=plan")
        found = ShownPlan.from_json(json.loads(scratch.run("show", "-json", "plan"))).prior.resources
    if not found:
        raise CloudresError(
            f"{terraform.name} can read {subject} only at apply, so Python cannot look it up."
        )
    return found[0]["values"], found[0].get("sensitive_values") or {}
