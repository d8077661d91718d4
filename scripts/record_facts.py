"""Records a provider's schema in providers/NAME/facts.json. What is not given stays as it was."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import attrs
import click

from cloudres_cdktf.codegen import ProviderBindings
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.schema.dump import SECTIONS
from cloudres_cdktf.terraform.requirements import Requirement, canonical_source
from cloudres_cdktf.terraform.schemas import load_schema, read_dump
from scripts.facts import FACTS_FILE, Facts, facts_text

PROVIDERS = Path(__file__).resolve().parent.parent / "providers"


def keep_only(whole: Facts) -> Facts:
    if not whole.only:
        return whole
    bindings = ProviderBindings(whole.provider())
    if not bindings.matching(whole.only):
        raise CloudresError(f"No type of {whole.source} matches {', '.join(whole.only)}.")
    kept = set(bindings.subset(whole.only))
    schema = dict(whole.schema)
    for kind, section in SECTIONS.items():
        owner = "resource" if kind == "identity" else kind
        entries = schema.get(section, {})
        schema[section] = {type_: entries[type_] for type_ in entries if (owner, type_) in kept}
    return attrs.evolve(whole, schema=schema, taken=tuple(bindings.taken_outside(whole.only)))


def record(folder: Path, dump: Path | None, given: dict[str, object]) -> None:
    path = folder / FACTS_FILE
    settings: dict[str, Any] = (
        json.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {"only": ()}
    )
    settings |= {key: value for key, value in given.items() if value}
    if missing := [f"--{key}" for key in ("source", "version", "constraint") if key not in settings]:
        raise CloudresError(f"A new provider needs {', '.join(missing)}.")
    source, version = settings["source"], settings["version"]
    schema = (
        read_dump(dump).get(canonical_source(source)) if dump else load_schema(Requirement(source, version))
    )
    if schema is None:
        raise CloudresError(f"{dump} has no schema for {source}.")
    whole = Facts(
        folder.name, source, version, settings["constraint"], tuple(settings["only"]), (), schema.raw
    )
    text = facts_text(keep_only(whole))
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")


@click.command(help=__doc__)
@click.argument("name")
@click.option(
    "--dump", type=Path, help="Output of `terraform providers schema -json`. Default: ask Terraform."
)
@click.option("--source", help="Such as hashicorp/google.")
@click.option("--version", help="The exact version of the schema.")
@click.option("--constraint", help="What the bindings write in required_providers.")
@click.option("--only", multiple=True, help="Keep only the types that match this glob.")
def main(name: str, dump: Path | None, **given: object) -> None:
    try:
        record(PROVIDERS / name, dump, given)
    except CloudresError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
