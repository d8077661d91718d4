import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from synth_tests.support.apps import cloudres, read_stacks, read_tree
from synth_tests.support.example import copy_example
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import program, provider_versions


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = copy_example(tmp_path_factory.mktemp("example") / "déjà vu")
    cloudres("synth", cwd=folder, env={"PYTHONHASHSEED": "1"})
    return folder


@pytest.fixture(scope="module")
def stack(project):
    return read_stacks(project)["delivery"]


def test_the_pipeline_runs_through_the_three_targets(stack):
    stages = stack["resource"]["google_clouddeploy_delivery_pipeline"]["pipeline"]["serial_pipeline"][
        "stages"
    ]
    assert [stage["target_id"] for stage in stages] == [
        "${google_clouddeploy_target.dev.name}",
        "${google_clouddeploy_target.staging.name}",
        "${google_clouddeploy_target.prod.name}",
    ]
    assert stages[2]["strategy"]["canary"]["canary_deployment"] == {"percentages": [10, 50], "verify": True}
    prod = stack["resource"]["google_clouddeploy_target"]["prod"]
    assert prod["require_approval"] is True
    assert (
        prod["execution_configs"][0]["service_account"] == "deployer@${var.project}.iam.gserviceaccount.com"
    )
    assert stack["provider"]["google"][0]["default_labels"] == {"part-of": "checkout"}
    assert stack["import"] == [
        {
            "id": "projects/${var.project}/locations/europe-west1/targets/checkout-prod",
            "to": "google_clouddeploy_target.prod",
        }
    ]
    assert stack["output"]["prod_cluster"] == {"value": "${google_clouddeploy_target.prod.gke[0].cluster}"}


@pytest.mark.parametrize("end", [0, -1], ids=["oldest", "newest"])
def test_both_ends_of_the_constraint_accept_it(stack, tmp_path, binary, end):
    version = provider_versions("google")[end]
    assert version.startswith("7." if end else "6.13.0")
    pinned = json.loads(json.dumps(stack))
    # Added to the written constraint, so a version outside it fails.
    pinned["terraform"]["required_providers"]["google"]["version"] += f", = {version}"
    assert Terraform(tmp_path, pinned, binary=binary).diagnostics() == []


def test_a_run_with_no_terraform_and_another_hash_seed_gives_the_same_bytes(project, tmp_path):
    before = read_tree(project / "cdktf.out")
    assert "stacks/delivery/main.tf.json" in before
    shutil.rmtree(project / "cdktf.out")
    (tmp_path / "node").symlink_to(program("node"))
    path = os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent)])
    assert shutil.which("terraform", path=path) is None
    cloudres("synth", cwd=project, env={"PYTHONHASHSEED": "2", "PATH": path})
    assert read_tree(project / "cdktf.out") == before
