"""The daily loop: eight stacks of the real aws provider against moto, beside Terraform and Terragrunt."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchmarks.harness import CLOUDRES, Comparison, Contender, Target
from synth_tests.support.moto import serving

STACKS = [f"s{number}" for number in range(8)]
APP = """\
import os

from imports.aws.cloudwatch_log_group import CloudwatchLogGroup
from imports.aws.provider import AwsProvider
from imports.aws.ssm_parameter import SsmParameter

from cloudres_cdktf import App, S3Backend, TerraformStack

app = App()
for name in {stacks}:
    stack = TerraformStack(app, name)
    S3Backend(stack, bucket="states", key=name, use_path_style=True)
    AwsProvider(stack, "aws")
    for number in range(5):
        logs = CloudwatchLogGroup(stack, f"logs{{number}}", name=f"{{name}}-{{number}}", retention_in_days=7)
        value = os.environ.get(f"VALUE_{{name}}", logs.name)
        SsmParameter(stack, f"setting{{number}}", name=f"/{{name}}/{{number}}", type="String", value=value)
app.synth()
"""
EDITED = {"VALUE_s0": "edited"}


def deploy(project: Path, env: Mapping[str, str]) -> None:
    project.mkdir()
    (project / "main.py").write_text(APP.format(stacks=STACKS))
    settings = {"app": "python main.py", "terraformProviders": ["aws@6.46.0"]}
    (project / "cdktf.json").write_text(json.dumps(settings))
    get = ["get", "--only", "aws_cloudwatch_log_group", "--only", "aws_ssm_parameter"]
    # The second deploy stores what the provider's first refresh fills in.
    for arguments in (get, *[["deploy", "*", "--auto-approve", "--parallelism", "2"]] * 2):
        subprocess.run(
            [CLOUDRES, *arguments], cwd=project, env={**os.environ, **env}, check=True, capture_output=True
        )


def copy_stacks(project: Path, target: Path, env: Mapping[str, str]) -> Path:
    """The initialised folders, as the app now writes them, for the peers to run in."""
    subprocess.run(
        [CLOUDRES, "synth"], cwd=project, env={**os.environ, **env}, check=True, capture_output=True
    )
    shutil.copytree(project / "cdktf.out" / "stacks", target, symlinks=True)
    return target


def comparisons(scratch: Path) -> Iterator[Comparison]:
    with serving() as moto:
        moto.client("s3").create_bucket(Bucket="states")
        env, project = {**moto.env, "CLOUDRES_CORE": "python"}, scratch / "project"
        deploy(project, env)
        same, edited = (
            copy_stacks(project, scratch / "same", env),
            copy_stacks(project, scratch / "edited", env | EDITED),
        )
        for name in STACKS:
            (edited / name / "terragrunt.hcl").write_text("")

        def ours(added: Mapping[str, str], *arguments: str) -> Contender:
            return Contender(
                f"cloudres {' '.join(arguments)}", [CLOUDRES, *arguments], project, env={**env, **added}
            )

        plan = Contender("terraform plan", ["terraform", "plan"], same / "s0", env=env)
        diff, deploying = (
            ours({}, "diff", "s0", "--detailed-exitcode"),
            ours({}, "deploy", "s0", "--auto-approve"),
        )
        targets = [Target(diff, plan, 1.2), Target(deploying, plan, 1.2)]
        yield Comparison("The loop: an unchanged stack", [diff, plan, deploying], targets=targets)

        plan = Contender("terraform plan", ["terraform", "plan"], edited / "s0", env=env)
        yield Comparison("The loop: a changed stack", [ours(EDITED, "diff", "s0"), plan], time_target=1.6)

        each = f"echo {' '.join(STACKS)} | xargs -n 1 -P {os.cpu_count()} sh -c 'terraform -chdir=$0 plan'"
        peers = [
            Contender("terraform plan in each", ["sh", "-c", each], edited, env=env),
            Contender(
                "terragrunt run --all plan",
                ["terragrunt", "run", "--all", "--non-interactive", "--tf-path", "terraform", "--", "plan"],
                edited,
                env=env,
            ),
        ]
        changed = ours(EDITED, "diff", "*", "--changed")
        targets = [Target(changed, peer, 0.4) for peer in peers]
        yield Comparison("The loop: one of eight stacks changed", [changed, *peers], runs=3, targets=targets)
