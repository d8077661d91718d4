"""Importing 500 Cloud Deploy targets through the real google provider, beside Terraform alone."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import CLOUDRES, PYTHON, Comparison, Contender
from synth_tests.support.clouddeploy_mock import PARENT, CloudDeployMock, provider_code, target
from synth_tests.support.tools import provider_versions

COUNT = 500
TYPE = "google_clouddeploy_target"


def some_target(number: int) -> dict[str, object]:
    """In four shapes, since the code is planned once for each shape."""
    cluster = {"cluster": f"{PARENT}/clusters/c{number}"}
    return target(
        f"t{number}",
        description=f"Target {number}",
        requireApproval=bool(number & 1),
        gke=cluster,
        executionConfigs=[{"usages": ["RENDER", "DEPLOY"], "executionTimeout": "3600s"}],
        associatedEntities={"gateway": {"gkeClusters": [cluster]}} if number & 2 else {},
    )


def ours(folder: Path, mock: CloudDeployMock, ids: dict[str, str]) -> Contender:
    folder.mkdir()
    (folder / "cdktf.json").write_text(json.dumps({"language": "python", "app": f'"{PYTHON}" main.py'}))
    (folder / "main.py").write_text(
        'from cloudres_cdktf import App, TerraformStack\napp = App()\nstack = TerraformStack(app, "main")\n'
        f"{provider_code(mock, provider_versions('google')[0])}app.synth()\n"
    )
    (folder / "objects.csv").write_text("".join(f"{TYPE},{name},{id_}\n" for name, id_ in ids.items()))
    out = folder / "imported.py"

    def check() -> None:
        assert out.read_text().count(".import_from(") == len(ids)
        out.unlink()

    command = [CLOUDRES, "import", "--from", "objects.csv", "--out", out]
    return Contender("cloudres import, synthesis included", command, folder, env=mock.env, check=check)


def terraform_alone(
    folder: Path, project: Path, mock: CloudDeployMock, ids: dict[str, str]
) -> list[Contender]:
    # This initializes our stack as well, so that no contender's time includes `init`.
    subprocess.run([CLOUDRES, "output"], cwd=project, check=True, capture_output=True)
    configuration = json.loads((project / "cdktf.out/stacks/main/main.tf.json").read_text())
    del configuration["terraform"]["backend"]
    configuration["import"] = [{"to": f"{TYPE}.{name}", "id": id_} for name, id_ in ids.items()]
    folder.mkdir()
    (folder / "main.tf.json").write_text(json.dumps(configuration))
    subprocess.run(["terraform", "init"], cwd=folder, check=True, capture_output=True)
    generated = folder / "generated.tf"

    def check() -> None:
        assert generated.read_text().count(f'resource "{TYPE}"') == len(ids)
        generated.unlink()

    plan = f"terraform plan -out=plan -generate-config-out={generated.name}"
    return [
        Contender(name, ["sh", "-c", command], folder, env=mock.env, check=check, runs=runs)
        for name, command, runs in [
            ("terraform plan, and show -json for the values", f"{plan} && terraform show -json plan", None),
            ("terraform plan alone", plan, 1),
        ]
    ]


def comparisons(scratch: Path) -> Iterator[Comparison]:
    ids = {f"t{number}": f"{PARENT}/targets/t{number}" for number in range(COUNT)}
    with CloudDeployMock(map(some_target, range(COUNT))) as mock:
        first = ours(scratch / "project", mock, ids)
        others = terraform_alone(scratch / "terraform", first.cwd, mock, ids)
        yield Comparison(f"Import {COUNT} objects", [first, *others], runs=2, warm_up=False, time_target=1.5)
