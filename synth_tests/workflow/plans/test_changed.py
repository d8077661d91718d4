"""`--changed`, and how few runs of Terraform the daily loop takes."""

import re

import pytest

from cloudres_cdktf.workflow import Options, Progress
from synth_tests.support.projects import running

APP = """
from cloudres_cdktf import Fn, TerraformAsset, TerraformVariable
net, web, docs = stack("net"), stack("web"), stack("docs")
vpc = DataResource(net, "vpc", triggers_replace={vpc})
DataResource(net, "log", input={log})
DataResource(web, "server", input=[vpc.id, TerraformVariable(web, "size", default="small").string_value])
site = TerraformAsset(docs, "site", path="page.txt", asset_hash="fixed")
TerraformOutput(docs, "page", value=Fn.file(site.path))
{more}
"""


def write(team, vpc=1, log=1, page="hello", more=""):
    (team.project.folder / "page.txt").write_text(page)
    return team.write(APP.format(vpc=vpc, log=log, more=more))


def taken(team, **options):
    """In a fresh clone. Terraform runs in no other stack."""
    events = []
    report = team.workspace(on_event=events.append, verbose=True).plan(
        options=Options(changed=True, **options)
    )
    names = {name for name, result in report.stacks.items() if result.status != "omitted"}
    assert report.ok and {each.stack for each in events if isinstance(each, Progress)} - {None} == names
    return names


def test_only_what_differs_from_what_was_applied_is_taken(team):
    assert taken(write(team)) == {"net", "web", "docs"}
    assert team.deploy().ok
    assert taken(team) == set()
    assert taken(team, variables={"size": "large"}) == {"web"}
    assert taken(write(team, page="other")) == {"docs"}
    assert taken(write(team, log=2)) == {"net"}
    assert taken(write(team, more="protect(web)")) == {"web"}
    assert taken(write(team, vpc=2)) == {"net", "web"}
    assert team.deploy("net").ok and taken(team) == {"web"}

    report = team.deploy(changed=True)
    assert [each.status for each in map(report.stacks.get, ("net", "web"))] == ["omitted", "applied"]
    assert report.stacks["docs"].outputs["page"].value == "hello" and taken(team) == set()


def test_a_saved_plan_records_the_variables_that_it_was_made_with(team, tmp_path):
    assert write(team).deploy().ok
    options = Options(changed=True, variables={"size": "large"})
    assert team.workspace().plan(save=tmp_path / "plans", options=options).ok
    report = team.workspace().deploy(plans=tmp_path / "plans", approve=lambda _: True)
    assert report.stacks["net"].status == "omitted"
    assert (taken(team), taken(team, variables={"size": "large"})) == ({"web"}, set())


@pytest.mark.parametrize(
    "doubt",
    [{"input": '${file("/dev/null")}'}, {"input": '${fileexists("../../../main.py")}'}, running("exit 1")],
)
def test_a_stack_in_doubt_counts_as_changed(project, doubt):
    project.stack("a", {"x": doubt}).stack("b", {"x": {}}).run("deploy", "*", "--auto-approve", check=False)
    assert re.findall(r"(\w+): left out", project.run("diff", "--changed").stdout) == ["b"]


def test_an_unchanged_stack_takes_one_run(project):
    project.stack("a", {"x": {}}, output={"plain": {"value": 1}, "secret": {"value": 2, "sensitive": True}})
    project.run("deploy", "--auto-approve")
    for command in (["diff"], ["deploy", "--auto-approve"]):
        result = project.run(*command, "--verbose")
        assert re.findall(r"\] terraform (\w+)", result.stderr) == ["plan"]
    assert result.stdout.endswith("a/plain = 1\na/secret = (sensitive)\n")


def test_related_stacks_are_taken_along(project):
    project.stack("net").stack("db").stack("web", after=["net", "db"]).stack("other")

    def names(*arguments):
        return set(re.findall(r"(\w+): no changes", project.run("diff", *arguments).stdout))

    assert names("web", "--with-dependencies") == {"net", "db", "web"}
    assert names("net", "--with-dependants") == {"net", "web"}
    assert names("net", "--with-dependants", "--with-dependencies") == {"net", "db", "web"}


@pytest.mark.compat
def test_a_provider_that_runs_already_shows_the_same_plan(project, moto, binary, monkeypatch):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    project.stack("a", resource={"aws_cloudwatch_log_group": {"g": {"name": "logs"}}})
    result = project.run("diff", "--verbose", env={"TF_LOG": "debug", "TF_LOG_PATH": project.folder / "log"})
    assert 'name = "logs"' in result.stdout and result.stderr.count(f"{binary} show") == 1
    shown = (project.folder / "log").read_text().rpartition('"show"')[2]
    assert "starting plugin" not in shown
