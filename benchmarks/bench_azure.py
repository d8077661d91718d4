"""Adding an Azure type from a large file of definitions, and importing the most recursive class."""

import os
import random
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import CLOUDRES, PYTHON, Comparison, Contender
from synth_tests.support.arm_definitions import READ_ONLY, TypesFile, new_project, write_definitions

FILE_SIZE = 3 * 10**6
TANGLED_OBJECTS = 110
"""About as many as lead to each other in Microsoft.Network."""


def objects(file: TypesFile, title: str, count: int) -> dict[str, str]:
    """The first of `count` objects that all lead to each other."""
    choose = random.Random(0).choice
    made = [file.object(f"{title}Part{number}") for number in range(count)]
    for number, one in enumerate(made):
        properties = file.object(
            f"{title}Part{number}Properties",
            nextPart=made[(number + 1) % count],
            otherParts=(file.list(choose(made)), READ_ONLY),
            accessMode=file.open("Allow", "Deny", "Audit"),
            displayName=file.string,
            idleTimeoutInMinutes=file.number,
            isEnabled=file.bool,
        )
        file.extend(one, id=file.string, name=file.string, properties=properties)
    return made[0]


def definitions(folder: Path) -> Path:
    file = TypesFile("Acme.Network")
    sizes = {"tangles": TANGLED_OBJECTS, "knots": 1} | {f"kind{number}Gateways": 10 for number in range(118)}
    for name, count in sizes.items():
        file.resource(name, properties=file.object("Top", part=objects(file, name, count)), **file.tracked())
    (path,) = write_definitions(folder, [file]).rglob("types.json")
    assert FILE_SIZE <= path.stat().st_size < FILE_SIZE * 1.1, path.stat().st_size
    return path


def comparisons(scratch: Path) -> Iterator[Comparison]:
    path, project = definitions(scratch / "definitions"), scratch / "project"
    env = {"CLOUDRES_AZURE_TYPES": str(scratch / "definitions")}

    def start_afresh() -> None:
        shutil.rmtree(project, ignore_errors=True)
        project.mkdir()
        new_project(project)

    def adding(type_: str, module: str) -> Contender:
        def check() -> None:
            assert (project / f"imports/azure/acme_network/{module}.pyi").is_file()

        command = [CLOUDRES, "azure", "add", f"Acme.Network/{type_}"]
        return Contender(f"cloudres azure add {type_}", command, project, env, start_afresh, check)

    parse = Contender("json.load", [PYTHON, "-c", f"import json; json.load(open({str(path)!r}))"], scratch)
    contenders = [adding("kind0Gateways", "kind0_gateway"), parse, adding("tangles", "tangle")]
    yield Comparison("Add an Azure type from a 3 MB file", contenders, runs=9, time_target=5)

    def generate() -> None:
        if not (project / "imports/azure/acme_network/knot.py").is_file():
            start_afresh()
            command = [CLOUDRES, "azure", "add", "Acme.Network/tangles", "Acme.Network/knots"]
            subprocess.run(command, cwd=project, env=os.environ | env, check=True, capture_output=True)

    def importing(name: str) -> Contender:
        statement = f"from imports.azure.acme_network.{name.lower()} import {name}"
        return Contender(statement, [PYTHON, "-c", statement], project, {"CLOUDRES_CORE": "python"}, generate)

    yield Comparison(
        "Import the most recursive Azure class",
        [importing("Tangle"), importing("Knot")],
        runs=9,
        time_target=2,
    )
