"""The workflow in docs/pull-requests.md. Its commands run as written; `gh` and `pip` are stand-ins."""

import os
import re
import shutil

import pytest
import yaml

from synth_tests.support.processes import run
from synth_tests.support.tools import ROOT, program

pytestmark = pytest.mark.compat

(WORKFLOW,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/pull-requests.md").read_text("utf-8"), re.DOTALL)
GH = """\
#!/bin/sh
case "$1 $2 $3 $4" in
  "pr comment "*" --body-file") cp "$5" "$GITHUB/comment.md" ;;
  "run download --name "*) cp "$GITHUB/$4"/* . ;;
  *) exit 1 ;;
esac
"""


def test_actionlint_finds_nothing():
    run([program("actionlint"), "-shellcheck", program("shellcheck"), "-"], input=WORKFLOW)


def run_job(name, repository, github):
    """In a new clone. Gives the result of the last command that ran."""
    checkout = github / f"checkout-{len(list(github.iterdir()))}"
    run(["git", "clone", "--quiet", repository, checkout])
    files = {"GITHUB_ENV": github / "env", "GITHUB_STEP_SUMMARY": github / "summary.md"}
    for file in files.values():
        file.write_text("")
    for step in yaml.safe_load(WORKFLOW)["jobs"][name]["steps"]:
        if step.get("uses", "").startswith("actions/upload-artifact"):
            variables = dict(line.split("=") for line in files["GITHUB_ENV"].read_text().split())
            artifact = github / step["with"]["name"].replace("${{ env.TREE }}", variables["TREE"])
            artifact.mkdir(exist_ok=True)
            shutil.copy(checkout / step["with"]["path"], artifact)
        elif "run" in step:
            env = {**files, **dict.fromkeys(step.get("env", ()), "7"), "GITHUB": github}
            env["PATH"] = f"{github}{os.pathsep}{os.environ['PATH']}"
            result = run(["bash", "-eo", "pipefail", "-c", step["run"]], cwd=checkout, env=env, check=False)
            if result.returncode:
                break
    return result


def test_a_change_is_planned_applied_and_watched(project, state_server, tmp_path):
    github = tmp_path / "github"
    github.mkdir()
    for name, script in (("gh", GH), ("pip", "#!/bin/sh\n")):
        (github / name).write_text(script)
        (github / name).chmod(0o755)
    run([program("git"), "init", "--quiet", project.folder])

    def commit(value):
        project.stack("a", {"x": {"input": value}}, backend=state_server.backend("a"))
        run(["git", "add", "."], cwd=project.folder)
        identity = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
        run(["git", *identity, "commit", "--quiet", "--message", value], cwd=project.folder)

    def check(job, status):
        result = run_job(job, project.folder, github)
        assert result.returncode == status, result.stdout + result.stderr

    commit("reviewed")
    check("plan", 0)
    assert 'input = "reviewed"' in (github / "comment.md").read_text() and not state_server.states
    check("apply", 0)
    assert b"reviewed" in state_server.states["a"]
    check("drift", 0)

    commit("pushed past the review")
    check("apply", 1)
    check("drift", 2)
    assert (github / "summary.md").read_text().startswith("### Plan: 1 to update")
