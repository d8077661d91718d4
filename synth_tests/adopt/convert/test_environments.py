"""A folder's variable and backend files become the environments of cdktf.json."""

import json

import pytest

from synth_tests.adopt.convert.conversions import invoke, write_files
from synth_tests.support.apps import cloudres
from synth_tests.support.terraform import Terraform

S3 = 'terraform {\n backend "s3" {}\n}\nlocals { a = 1 }'
SETTING = 'key = "a"'


def added(project, *flags, folder="infra"):
    result = invoke(project / folder, "--out", project / "main.py", "--force", *flags)
    assert result.exit_code == 0, result.stderr
    return json.loads((project / "cdktf.json").read_bytes()).get("environments"), result.stderr


@pytest.mark.parametrize(
    ("hcl", "names", "expected"),
    [
        (
            S3,
            "prod.tfvars prod.s3.tfbackend vars/dev.tfvars.json backend-dev.hcl common.tfvars a.auto.tfvars",
            {
                "dev": {
                    "backendConfig": ["infra/backend-dev.hcl"],
                    "varFiles": ["infra/common.tfvars", "infra/vars/dev.tfvars.json"],
                },
                "prod": {
                    "backendConfig": ["infra/prod.s3.tfbackend"],
                    "varFiles": ["infra/common.tfvars", "infra/prod.tfvars"],
                },
            },
        ),
        (
            S3,
            "envs/eu/terraform.tfvars envs/eu/backend.conf example.tfvars terraform.tfvars .hidden/a.tfvars",
            {
                "eu": {
                    "backendConfig": ["infra/envs/eu/backend.conf"],
                    "varFiles": ["infra/envs/eu/terraform.tfvars"],
                }
            },
        ),
        (S3, "config.s3.tfbackend", {"default": {"backendConfig": ["infra/config.s3.tfbackend"]}}),
        (
            S3.replace("1", "terraform.workspace"),
            "qa.tfvars",
            {"qa": {"workspace": "qa", "varFiles": ["infra/qa.tfvars"]}},
        ),
        (
            "locals { a = 1 }",
            "qa.tfvars terraform.tfstate.d/qa/terraform.tfstate qa.hcl other/main.tf other/prod.tfvars",
            {"qa": {"workspace": "qa", "varFiles": ["infra/qa.tfvars"]}},
        ),
        (S3, "terraform.tfvars", None),
    ],
)
def test_files_are_sorted_into_environments_by_their_names(project, hcl, names, expected):
    write_files(project / "infra", {**dict.fromkeys(names.split(), SETTING), "main.tf": hcl})

    assert added(project, "--add-environments")[0] == expected


def test_a_backend_file_is_never_passed_over_for_its_blocks_or_its_errors(project):
    named = 'workspaces { name = "a" }'
    files = {"main.tf": S3.replace("s3", "remote"), "dev.tfbackend": named, "backend-qa.hcl": named}
    write_files(project / "infra", files)
    assert set(added(project, "--add-environments")[0]) == {"dev", "qa"}

    refused = invoke(write_files(project / "infra", {"prod.tfbackend": 'organization = "a'}))
    assert (refused.exit_code, "prod.tfbackend:1: Syntax error" in refused.stderr) == (1, True)


def test_they_are_only_printed_unless_asked_for_and_never_replace_one(project):
    write_files(project / "infra", {"main.tf": S3, "dev.tfvars": "", "prod.tfvars": ""})

    listed, notes = added(project)
    assert listed is None
    assert '"infra/prod.tfvars"' in notes
    assert "dev and prod share a state" in notes

    settings = json.loads((project / "cdktf.json").read_bytes())
    (project / "cdktf.json").write_text(json.dumps({**settings, "environments": {"prod": {}}}))
    assert added(project, "--add-environments")[0] == {"prod": {}, "dev": {"varFiles": ["infra/dev.tfvars"]}}


@pytest.mark.parametrize("folder", ["infra", "../infra"])
def test_states_that_backend_files_gave_have_nothing_to_change(project, folder):
    hcl = 'terraform {\n backend "local" {}\n}\nvariable "v" { default = "prod" }\n'
    original = Terraform(project / folder, hcl + 'resource "terraform_data" "a" { input = var.v }')
    for name in ("dev", "prod"):
        files = {f"{name}.tfbackend": f'path = "states/{name}.tfstate"', f"{name}.tfvars": f'v = "{name}"'}
        write_files(project / folder, files)
        original.init("-reconfigure", f"-backend-config={name}.tfbackend").apply(f"-var-file={name}.tfvars")

    _, notes = added(project, "--add-environments", folder=folder)

    assert "Without --env, the app uses states/prod.tfstate" in notes
    for choice in ([], ["--env", "dev"], ["--env", "prod"]):
        cloudres("diff", "--detailed-exitcode", *choice, cwd=project)
