"""`cloudres where`, for an address and for a scanner's findings."""

import json

import pytest

from cloudres_cdktf.workflow import WorkflowError, Workspace
from synth_tests.support.apps import cloudres, stack_folder
from synth_tests.support.processes import run
from synth_tests.support.tools import program

HELPERS = """\
from cloudres_cdktf import DataResource
def note(scope, id):
    return DataResource(scope, id, input="é" * 99 + '\\nresource "terraform_data" "a" {\\n')
"""
APP = """\
from cloudres_cdktf import App, TerraformLocal, TerraformStack, TerraformVariable
from helpers import note
app = App()
for stack in (TerraformStack(app, "dev"), TerraformStack(app, "prod")):
    note(stack, "a")
    note(stack, "b").add_override("//", {"checkov": {"skip": [{"id": "CKV_1", "comment": "why"}]}})
    TerraformLocal(stack, "first", 1)
    TerraformLocal(stack, "second", 2)
    TerraformVariable(stack, "quiet").add_override("//", "tflint-ignore: all")
app.synth()
"""


@pytest.fixture(scope="module", params=["main.tf.json", "main.tf"])
def scanned(request, tmp_path_factory):
    """The configuration of one stack, in a project that lies below its repository's root."""
    project = tmp_path_factory.mktemp("repository") / "my infra"
    (project.parent / ".git").mkdir()
    project.mkdir()
    (project / "cdktf.json").write_text('{"app": "python main.py"}')
    (project / "helpers.py").write_text(HELPERS, encoding="utf-8")
    (project / "main.py").write_text(APP)
    cloudres("synth", *["--hcl"] * (request.param == "main.tf"), cwd=project, env={"CLOUDRES_CORE": "python"})
    return stack_folder(project, "prod") / request.param


def place(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]["startLine"]


def test_an_address_leads_to_its_lines_in_each_stack(scanned):
    shown = cloudres("where", 'terraform_data.b["k"].output', cwd=scanned.parents[3]).stdout
    lines = "(terraform_data.b)\n  created at:  helpers.py:3\n  called from: main.py:6\n"
    assert shown == f"dev/b {lines}prod/b {lines}"


def test_a_path_leads_to_its_address_and_a_misspelling_to_advice(scanned):
    workspace = Workspace.open(scanned.parents[3])
    assert [each.address for each in workspace.where("prod/second")] == ["local.second"]
    with pytest.raises(WorkflowError, match=r"Did you mean `local\.second`"):
        workspace.where("local.secnod")


@pytest.mark.parametrize("form", ["relative", "absolute", "base", "index"])
def test_findings_move_to_python_however_the_scanner_names_the_file(scanned, form, tmp_path):
    relative = {"uri": f"cdktf.out/stacks/prod/{scanned.name}"}
    artifact = {
        "relative": relative,
        "absolute": {"uri": scanned.as_uri()},
        "base": {"uri": scanned.name, "uriBaseId": "ROOT"},
        "index": {"index": 0},
    }[form]
    rows = scanned.read_text(encoding="utf-8").split("\n")
    lines = [
        next(number for number, row in enumerate(rows, 1) if row.strip().startswith(starts))
        for starts in (
            ('"b": {', 'resource "terraform_data" "b"'),
            ('"second"', "second"),
            ('"backend": {', "backend"),
        )
    ]
    results = [
        {
            "message": {"text": "Bad."},
            "locations": [
                {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line}}}
            ],
        }
        for line in [*lines, 9999]
    ]
    bases = {"ROOT": {"uri": f"{scanned.parent.as_uri()}/"}}
    report = {
        "runs": [{"results": results, "originalUriBaseIds": bases, "artifacts": [{"location": relative}]}]
    }
    (tmp_path / "found.sarif").write_text(json.dumps(report), encoding="utf-8-sig")
    traced = Workspace.open(scanned.parents[3]).trace_findings(tmp_path / "found.sarif")
    resource, local, *others = traced.sarif["runs"][0]["results"]
    assert place(resource["locations"][0]) == ("my%20infra/helpers.py", 3)
    assert list(map(place, resource["relatedLocations"])) == [("my%20infra/main.py", 6)]
    assert resource["message"]["text"] == "Bad. (prod/b)"
    assert place(local["locations"][0]) == ("my%20infra/main.py", 8)
    assert (traced.moved, traced.left, others) == (2, 2, results[2:])


@pytest.mark.parametrize("text", ["", "[]", '{"runs": [1]}', '{"results": []}'])
def test_another_kind_of_file_is_refused(scanned, text, tmp_path):
    (tmp_path / "report").write_text(text)
    with pytest.raises(WorkflowError, match="is not a SARIF report"):
        Workspace.open(scanned.parents[3]).trace_findings(tmp_path / "report")


@pytest.mark.parametrize("scanned", ["main.tf"], indirect=True)
def test_comments_for_scanners_reach_the_hcl(scanned):
    text = scanned.read_text(encoding="utf-8")
    assert 'resource "terraform_data" "b" {\n  # checkov:skip=CKV_1:why\n' in text
    assert '# tflint-ignore: all\nvariable "quiet"' in text


@pytest.mark.compat
def test_tflints_findings_move_to_python(scanned, tmp_path):
    project = scanned.parents[3]
    flags = [
        "--chdir=cdktf.out/stacks/prod",
        "--format=sarif",
        "--only=terraform_unused_declarations",
        "--force",
    ]
    (tmp_path / "found.sarif").write_text(run([program("tflint"), *flags], cwd=project).stdout)
    report = json.loads(cloudres("where", "--sarif", tmp_path / "found.sarif", cwd=project).stdout)
    lines = [7, 8] if scanned.suffix == ".tf" else [7, 8, 9]
    found = sorted(place(result["locations"][0]) for result in report["runs"][0]["results"])
    assert found == [("my%20infra/main.py", line) for line in lines]
