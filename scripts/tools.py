"""Install the programs that tests and benchmarks run, under .tools/.

With micromamba everything comes from conda-forge. Without it, the Terraform on PATH downloads the providers,
and the other programs are taken from PATH. Either way .tools/mirror ends up as a filesystem mirror.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

TOOLS = Path(__file__).resolve().parent.parent / ".tools"
REGISTRIES = ("registry.terraform.io", "registry.opentofu.org")
# Old provider builds depend on Terraform 0.12, so every environment with providers pins it.
TERRAFORM = "terraform=1.15.5"


@dataclass(frozen=True)
class Environment:
    packages: tuple[str, ...] = ()
    programs: tuple[str, ...] = ()
    """Linked into .tools/bin."""
    providers: dict[str, str] = field(default_factory=dict)
    """Name, and an exact version or a major one such as `7.*`."""


ENVIRONMENTS = {
    "node": Environment(("nodejs=22",), ("node", "npm")),
    "terraform": Environment(
        (TERRAFORM, "opentofu=1.11.5"),
        ("terraform", "tofu"),
        {
            "archive": "2.8.0",
            "google": "6.13.0",
            "local": "2.9.0",
            "null": "3.3.0",
            "random": "3.9.0",
            "time": "0.14.0",
            "tls": "4.3.0",
        },
    ),
    "external": Environment((TERRAFORM,), providers={"external": "2.4.0"}),
    "google-newest": Environment((TERRAFORM,), providers={"google": "7.*"}),
    "postgres": Environment(("postgresql=18",), ("initdb", "pg_ctl", "postgres", "psql")),
    "large-providers": Environment(
        (TERRAFORM,), providers={"aws": "6.46.0", "azurerm": "4.74.0", "kubernetes": "3.1.0"}
    ),
    "workflow": Environment(
        ("actionlint=1.7.12", "shellcheck", "openssl"), ("actionlint", "shellcheck", "openssl")
    ),
    "gh": Environment(("gh=2",), ("gh",)),
    "terragrunt": Environment((TERRAFORM, "terragrunt=1.0.6"), ("terragrunt",)),
    "tflint": Environment(("tflint",), ("tflint",)),
    "python3.10": Environment(("python=3.10",), ("python3.10",)),
    "python3.14": Environment(("python=3.14",), ("python3.14",)),
}


def install_from_conda_forge(name: str, environment: Environment) -> None:
    prefix = TOOLS / "envs" / name
    providers = [f"terraform-provider-{name}={version}" for name, version in environment.providers.items()]
    shutil.rmtree(prefix, ignore_errors=True)
    command = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(prefix)]
    channel = ["--override-channels", "--channel", "conda-forge"]
    subprocess.run([*command, *channel, *environment.packages, *providers], check=True)
    for program in environment.programs:
        link = TOOLS / "bin" / program
        link.unlink(missing_ok=True)
        link.symlink_to(Path("..", "envs", name, "bin", program))
    add_to_mirror(prefix / "plugins")


def install_with_own_terraform(environment: Environment) -> None:
    for program in environment.programs:
        if not shutil.which(program):
            print(f"{program} is not on PATH: install it, or install micromamba.", file=sys.stderr)
    if not environment.providers:
        return
    if not shutil.which("terraform"):
        sys.exit("The tests need Terraform. Put terraform on PATH, or install micromamba, which gets it.")
    required = {
        name: {"source": f"hashicorp/{name}", "version": terraform_constraint(version)}
        for name, version in environment.providers.items()
    }
    with tempfile.TemporaryDirectory(dir=TOOLS) as folder:
        Path(folder, "main.tf.json").write_text(json.dumps({"terraform": {"required_providers": required}}))
        subprocess.run(["terraform", "init", "-input=false"], cwd=folder, check=True)
        add_to_mirror(Path(folder, ".terraform", "providers"))


def terraform_constraint(version: str) -> str:
    return f"~> {version.replace('*', '0')}" if "*" in version else version


def add_to_mirror(plugins: Path) -> None:
    """Link each NAMESPACE/NAME/VERSION/PLATFORM/FILE under both registries' names."""
    source = plugins / REGISTRIES[0]
    for file in source.glob("*/*/*/*/terraform-provider-*"):
        for registry in REGISTRIES:
            target = TOOLS / "mirror" / registry / file.relative_to(source)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.unlink(missing_ok=True)
            try:
                os.link(file.resolve(), target)
            except OSError:  # Terraform's plugin cache may be on another file system.
                shutil.copy2(file, target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=ENVIRONMENTS)
    for folder in ("bin", "installed"):
        (TOOLS / folder).mkdir(parents=True, exist_ok=True)
    for name in parser.parse_args().names:
        environment = ENVIRONMENTS[name]
        has_micromamba = shutil.which("micromamba") is not None
        stamp, wanted = TOOLS / "installed" / name, repr((environment, has_micromamba))
        if stamp.exists() and stamp.read_text() == wanted:
            continue
        print(f"Installing {name} into .tools/", flush=True)
        if has_micromamba:
            install_from_conda_forge(name, environment)
        else:
            install_with_own_terraform(environment)
        stamp.write_text(wanted)


if __name__ == "__main__":
    main()
