"""Generating bindings, beside Terraform's own share of the work and the fastest peer; and importing them."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import CDKTN_CLI, CLOUDRES, PYTHON, Comparison, Contender
from synth_tests.support.tools import provider_versions

MEMORY_LIMIT = 1500 * 10**6
GOOGLE_SIZE_LIMIT = 40 * 10**6
A_MODULE = {"google": "storage_bucket", "aws": "s3_bucket"}


def project(folder: Path, provider: str) -> Path:
    settings = {
        "language": "python",
        "app": "python main.py",
        "projectId": "benchmark",
        "sendCrashReports": "false",
        "codeMakerOutput": "imports",
        "terraformProviders": [f"hashicorp/{provider}@{provider_versions(provider)[0]}"],
    }
    folder.mkdir(exist_ok=True)
    (folder / "cdktf.json").write_text(json.dumps(settings), encoding="utf-8")
    return folder


def remove(*folders: Path) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def ours(scratch: Path, provider: str, *, cached: bool = False) -> Contender:
    folder = project(scratch / provider, provider)
    imports, cache = folder / "imports", folder / "cache"

    def check() -> None:
        assert (imports / provider / f"{A_MODULE[provider]}.pyi").is_file()
        size = sum(file.stat().st_size for file in imports.rglob("*") if file.is_file())
        assert provider != "google" or size < GOOGLE_SIZE_LIMIT, f"google's bindings take {size:,} bytes"

    return Contender(
        f"cloudres get, {'schema cached' if cached else 'empty cache'}",
        [CLOUDRES, "get"],
        folder,
        env={"CLOUDRES_CACHE_DIR": str(cache)},
        before=lambda: remove(imports) if cached else remove(imports, cache),
        check=check,
    )


def terraform_alone(scratch: Path, provider: str) -> Contender:
    folder = scratch / f"terraform-{provider}"
    required = {provider: {"source": f"hashicorp/{provider}", "version": provider_versions(provider)[0]}}

    def start_afresh() -> None:
        remove(folder)
        folder.mkdir()
        configuration = {"terraform": {"required_providers": required}}
        (folder / "main.tf.json").write_text(json.dumps(configuration), encoding="utf-8")

    command = ["sh", "-c", "terraform init && terraform providers schema -json > schema.json"]
    return Contender("terraform init and schema", command, folder, before=start_afresh)


def peer(scratch: Path) -> Contender:
    folder = project(scratch / "cdktn", "google")

    def check() -> None:
        assert (folder / "imports/google/storage_bucket/__init__.py").is_file()

    env = {"CDKTF_HOME": str(folder), "TF_PLUGIN_CACHE_DIR": str(folder)}
    return Contender("cdktn get", [CDKTN_CLI, "get"], folder, env=env, check=check, runs=1)


def importing(scratch: Path, provider: str, module: str, name: str) -> Comparison:
    folder = project(scratch / provider, provider)

    def generate() -> None:
        subprocess.run([CLOUDRES, "get", "--silent"], cwd=folder, check=True)

    statement = f"from imports.{provider}.{module} import {name}"
    contenders = [
        Contender(statement, [PYTHON, "-c", statement], folder, before=generate),
        Contender("import cdktf", [PYTHON, "-c", "import cdktf"], folder),
    ]
    return Comparison(f"Import {provider}_{module}", contenders, time_target=1.5)


def comparisons(scratch: Path) -> Iterator[Comparison]:
    unchanged = Contender("cloudres get, nothing changed", [CLOUDRES, "get"], scratch / "google")
    google = [ours(scratch, "google"), terraform_alone(scratch, "google")]
    yield Comparison(
        "Generate all of google",
        [*google, ours(scratch, "google", cached=True), unchanged],
        runs=3,
        time_target=7.5,
        memory_limit=MEMORY_LIMIT,
    )
    yield Comparison(
        "Generate all of aws",
        [ours(scratch, "aws"), terraform_alone(scratch, "aws")],
        runs=2,
        warm_up=False,
        time_target=5,
        memory_limit=MEMORY_LIMIT,
    )
    yield importing(scratch, "aws", "wafv2_web_acl_rule", "Wafv2WebAclRule")
    yield importing(scratch, "aws", "quicksight_dashboard", "QuicksightDashboard")
    yield Comparison(
        "Generate google beside cdktn", [google[0], peer(scratch)], runs=1, warm_up=False, time_target=1 / 20
    )
