"""Generates the shipped bindings from the facts in providers/."""

from __future__ import annotations

from pathlib import Path

import click

from cloudres_cdktf.codegen import HEADER, ProviderBindings, package_name
from cloudres_cdktf.errors import CloudresError
from scripts.azure_facts import shipped_azure_files
from scripts.facts import FACTS_FILE, read_facts

ROOT = Path(__file__).resolve().parent.parent
PROVIDERS = ROOT / "providers"
BINDINGS = ROOT / "src" / "cloudres_cdktf" / "providers"
AZURE = BINDINGS.with_name("azure")


def shipped_names() -> list[str]:
    return sorted(path.parent.name for path in PROVIDERS.glob(f"*/{FACTS_FILE}"))


def shipped_files(name: str) -> dict[str, str]:
    facts = read_facts(PROVIDERS / name)
    return dict(ProviderBindings(facts.provider(), constraint=facts.constraint, taken=facts.taken).files())


def write(folder: Path, files: dict[str, str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in folder.glob("*.py*"):
        if path.name not in files and path.read_text(encoding="utf-8").startswith(HEADER):
            path.unlink()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
def main(names: tuple[str, ...]) -> None:
    try:
        for name in names or shipped_names():
            write(BINDINGS / package_name(name), shipped_files(name))
        write(AZURE, shipped_azure_files())
    except CloudresError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
