"""Records the definitions of a shipped Azure type in providers/azure/MODULE.json, without descriptions.

The file's `type`, `default_version` and `tailoring` are written by hand, and stay as they are.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import click

from cloudres_cdktf.codegen.azure.modules import generate_resource
from cloudres_cdktf.codegen.azure.resources import ResourceModel, Tailoring
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch.azure.definitions import DefinitionFiles
from cloudres_cdktf.fetch.azure.index import TypeIndex

FACTS = Path(__file__).resolve().parent.parent / "providers" / "azure"


def shipped_azure_files() -> dict[str, str]:
    files: dict[str, str] = {}
    for path in sorted(FACTS.glob("*.json")):
        facts = json.loads(path.read_text(encoding="utf-8"))
        tailoring, definitions = Tailoring(**facts["tailoring"]), facts["definitions"]
        versions = sorted(definitions, key=lambda version: version != facts["default_version"])
        models = [ResourceModel(definitions[version], 0, tailoring) for version in versions]
        files.update(generate_resource(path.stem, models, tailoring))
    return files


def facts_of(definitions: list[Any], positions: list[int]) -> list[Any]:
    """What these lead to, numbered anew with them first."""
    numbers = {position: number for number, position in enumerate(positions)}
    pending = list(positions)

    def copy(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(copy, value))
        if not isinstance(value, dict):
            return value
        if isinstance(value.get("$ref"), str):
            position = int(value["$ref"].removeprefix("#/"))
            if position not in numbers:
                numbers[position] = len(pending)
                pending.append(position)
            return {"$ref": f"#/{numbers[position]}"}
        # A property of that name is an object.
        return {k: copy(item) for k, item in value.items() if k != "description" or isinstance(item, dict)}

    return [copy(definitions[position]) for position in pending]


def record(path: Path, azapi_version: str) -> None:
    facts = json.loads(path.read_text(encoding="utf-8"))
    index = TypeIndex(DefinitionFiles(azapi_version, click.echo))
    ((indexed, _),) = index.select(facts["type"])
    blocks = []
    for version, place in sorted(indexed.versions.items()):
        with index.files.reading(place.file) as definitions:
            actions = [
                position
                for position, each in enumerate(definitions)
                if version == facts["default_version"]
                and each.get("resourceType", "").lower() == facts["type"].lower()
            ]
            lines = map(json.dumps, facts_of(definitions, [place.position, *actions]))
        blocks.append(f'    "{version}": [\n      ' + ",\n      ".join(lines) + "\n    ]")
    settings = {key: value for key, value in facts.items() if key != "definitions"} | {"azapi": azapi_version}
    head = json.dumps(settings, indent=2).removesuffix("\n}")
    text = f'{head},\n  "definitions": {{\n' + ",\n".join(blocks) + "\n  }\n}\n"
    path.write_text(text, encoding="utf-8", newline="\n")


@click.command(help=__doc__)
@click.argument("module")
@click.argument("azapi_version")
def main(module: str, azapi_version: str) -> None:
    try:
        record(FACTS / f"{module}.json", azapi_version)
    except CloudresError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
