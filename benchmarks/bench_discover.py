"""Discovering 500 log groups through the real aws provider against moto, beside Terraform alone."""

import json
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchmarks.harness import CLOUDRES, PYTHON, Comparison, Contender
from synth_tests.support.moto import serving
from synth_tests.support.tools import provider_versions

COUNT = 500
TYPE = "aws_cloudwatch_log_group"
APP = """\
from cloudres_cdktf import App, TerraformStack
from imports.aws.provider import AwsProvider

app = App()
AwsProvider(TerraformStack(app, "main"), "aws")
app.synth()
"""


def ours(folder: Path, env: Mapping[str, str]) -> Contender:
    folder.mkdir()
    providers = [f"hashicorp/aws@{provider_versions('aws')[-1]}"]
    (folder / "cdktf.json").write_text(
        json.dumps({"app": f'"{PYTHON}" main.py', "terraformProviders": providers})
    )
    (folder / "main.py").write_text(APP)
    # The second initializes the stack, so that no contender's time includes `init`.
    for arguments in (["get", "--only", TYPE], ["output"]):
        subprocess.run([CLOUDRES, *arguments], cwd=folder, check=True, capture_output=True)
    out = folder / "found.py"

    def check() -> None:
        assert out.read_text().count(".import_from(") == COUNT
        out.unlink()

    command = [CLOUDRES, "import", "--discover", TYPE, "--out", out]
    return Contender("cloudres import --discover, synthesis included", command, folder, env=env, check=check)


def terraform_alone(folder: Path, env: Mapping[str, str]) -> Contender:
    folder.mkdir()
    (folder / "main.tf").write_text('provider "aws" {}')
    (folder / "all.tfquery.hcl").write_text(f'list "{TYPE}" "all" {{\nprovider = aws\nlimit = {COUNT}\n}}')
    subprocess.run(["terraform", "init"], cwd=folder, check=True, capture_output=True)
    generated = folder / "generated.tf"

    def check() -> None:
        assert generated.read_text().count(f'resource "{TYPE}"') == COUNT
        generated.unlink()

    command = f"terraform query -generate-config-out={generated.name} && terraform plan"
    return Contender("terraform query and plan", ["sh", "-c", command], folder, env=env, check=check)


def comparisons(scratch: Path) -> Iterator[Comparison]:
    with serving() as moto:
        logs = moto.client("logs")
        for number in range(COUNT):
            logs.create_log_group(
                logGroupName=f"/app/{number}", tags={"team": "web"} if number & 1 else {"a": "b"}
            )
        contenders = [ours(scratch / "project", moto.env), terraform_alone(scratch / "terraform", moto.env)]
        yield Comparison(f"Discover {COUNT} objects", contenders, runs=2, warm_up=False, time_target=1.8)
