"""The workflow that users copy. Its commands run as written, against a mock of GitHub."""

import re

import pytest
import yaml

from synth_tests.support.github import BOT, GitHubApi, add_comment, run_job
from synth_tests.support.processes import run
from synth_tests.support.services import serving
from synth_tests.support.tools import ROOT, program

pytestmark = pytest.mark.compat

WORKFLOW = (ROOT / "examples/github/infrastructure.yml").read_text("utf-8")


class Repository:
    def __init__(self, project, backend, api):
        self.project, self.backend, self.api, self.runs = project, backend, api, 0
        api.pull, api.comments, api.artifacts, api.now = {"number": 7, "state": "open"}, [], {}, "2030-01-01"
        self.git("init", "--quiet")

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
        return run([program("git"), *identity, *arguments], cwd=self.project.folder).stdout.strip()

    def commit(self, value):
        self.project.stack("a", {"x": {"input": value}}, backend=self.backend)
        self.git("add", ".")
        self.git("commit", "--quiet", "--message", value)
        self.api.pull["head"] = {"sha": self.git("rev-parse", "HEAD")}
        return self.api.pull["head"]["sha"]

    def merge(self):
        self.api.pull.update(
            state="closed", merged_at=self.api.now, merge_commit_sha=self.git("rev-parse", "HEAD")
        )
        self.api.now = "2030-01-02"

    def job(self, name, expected=0, *, sha=None, number="7", plans="", key="long and random"):
        """In a new clone. Gives the log, and keeps the summary."""
        self.runs += 1
        checkout, sha = (
            self.project.folder.with_name(f"run-{self.runs}"),
            sha or self.git("rev-parse", "HEAD"),
        )
        self.git("clone", "--quiet", ".", checkout)
        self.git("-C", checkout, "checkout", "--quiet", sha)
        values = {
            "github.run_id": str(self.runs),
            "github.sha": sha,
            "github.token": "mock",
            "github.event.number": number,
            "inputs.plans": plans,
            "secrets.PLAN_KEY": key,
        }
        status, log, self.summary = run_job(yaml.safe_load(WORKFLOW), name, checkout, self.api, values)
        assert status == expected, log
        return log


@pytest.fixture
def repository(project, state_server):
    program("gh")
    with serving(GitHubApi) as api:
        yield Repository(project, state_server.backend("a"), api)


@pytest.mark.parametrize("file", ["examples/github/infrastructure.yml", ".github/workflows/ci.yml"])
def test_actionlint_finds_nothing(file):
    run([program("actionlint"), "-shellcheck", program("shellcheck"), ROOT / file])


def test_the_one_comment_is_ours_and_for_the_newest_commit(repository):
    comments = repository.api.comments
    first = repository.commit("first")
    assert "from a fork" in repository.job("plan", 1, key="") and not comments
    repository.job("plan")
    assert 'input = "first"' in comments[0]["body"] and first in comments[0]["body"]
    others = [(BOT, "Coverage is 90%"), ("someone", comments[0]["body"])]
    for login, body in others:
        add_comment(repository.api, login, body)

    (repository.project.folder / "main.py").write_text("raise SystemExit(1)")
    broken = repository.commit("broken")
    repository.job("plan", 1)
    repository.job("plan", sha=first)
    assert "### Plan failed" in comments[0]["body"] and broken in comments[0]["body"]
    assert [(each["user"]["login"], each["body"]) for each in comments[1:]] == others
    repository.merge()
    assert "No plans were shown" in repository.job("apply", 1)


def test_only_plans_that_were_shown_are_applied(repository, state_server):
    api = repository.api
    repository.commit("reviewed")
    repository.job("plan")
    repository.merge()
    (comment,), (shown,) = api.comments, api.artifacts["1"].values()
    reviewed, body = dict(shown), comment["body"]

    repository.job("plan")  # The same code, planned again after the merge.
    assert comment["body"] == body
    shown.update(*api.artifacts["2"].values())
    assert "The plans were replaced" in repository.job("apply", 1)
    shown.update(reviewed)
    comment["updated_at"] = api.now
    assert "No plans were shown" in repository.job("apply", 1) and not state_server.states
    comment["updated_at"] = api.pull["merged_at"]
    repository.job("apply")
    assert b"reviewed" in state_server.states["a"]
    repository.job("drift")

    repository.commit("pushed past the review")
    assert "No pull request was merged" in repository.job("apply", 1)
    repository.merge()
    assert "made from other code" in repository.job("apply", 1)
    repository.job("drift", 2)
    assert "### Drift: none" in repository.summary and "### Plan: 1 to update" in repository.summary

    repository.job("plan", number="")
    assert "pushed past the review" in repository.summary
    repository.job("apply", plans=re.search(r"ID is `(.*?)`", repository.summary)[1])
    assert b"pushed past the review" in state_server.states["a"]
