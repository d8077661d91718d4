"""Just enough of GitHub's API for the real `gh`, and of a runner for a workflow's shell steps."""

import io
import json
import os
import re
import zipfile
from pathlib import Path

from synth_tests.support.processes import run
from synth_tests.support.services import Handler

BOT = "github-actions[bot]"
HOST = "github.localhost"
"""The one host to which `gh` speaks plain HTTP. The mock is its proxy, so the name is never looked up."""


class GitHubApi(Handler):
    """The server has the one pull request as `pull`, its `comments`, the `artifacts` by run, and `now`."""

    def do_GET(self):
        server, path = self.server, self.key.removeprefix("/repos/acme/infra/")
        if path == "pulls/7":
            self.send_json(server.pull)
        elif path == "issues/7/comments":
            self.send_json(server.comments)
        elif re.fullmatch(r"commits/\w+/pulls", path):
            self.send_json([server.pull])
        elif found := re.fullmatch(r"actions/runs/(\d+)/artifacts", path):
            url = f"http://api.{HOST}/zip/{found[1]}"
            names = server.artifacts.get(found[1], ())
            self.send_json(
                {"artifacts": [{"name": name, "archive_download_url": f"{url}/{name}"} for name in names]}
            )
        elif found := re.fullmatch(r"/zip/(\d+)/(.+)", path):
            with zipfile.ZipFile(archive := io.BytesIO(), "w") as writer:
                for name, content in server.artifacts[found[1]][found[2]].items():
                    writer.writestr(name, content)
            self.answer(archive.getvalue(), kind="application/zip")
        else:
            self.answer(status=404)

    def do_POST(self):
        assert self.key.endswith("/issues/7/comments")
        self.write(add_comment(self.server, BOT, ""))

    def do_PATCH(self):
        self.write(self.server.comments[int(self.key.rpartition("/issues/comments/")[2])])

    def write(self, comment):
        self.keep_body()
        comment.update(json.loads(self.server.objects[self.key]), updated_at=self.server.now)
        self.send_json(comment)

    def send_json(self, value):
        self.answer(json.dumps(value).encode(), kind="application/json")

    def log_message(self, *_):
        pass


def add_comment(server, login, body):
    comment = {"id": len(server.comments), "user": {"login": login}, "body": body, "updated_at": server.now}
    server.comments.append(comment)
    return comment


def run_job(workflow, job, checkout, server, values):
    """`values` has those of the workflow's expressions. Gives the exit status, the log and the summary."""
    values, temp = dict(values), Path(f"{checkout}-temp")
    temp.mkdir()
    (temp / "pip").write_text("#!/bin/sh\n")
    (temp / "pip").chmod(0o755)
    (temp / "summary").touch()
    base = {
        **workflow["env"],
        "PATH": f"{temp}{os.pathsep}{os.environ['PATH']}",
        "RUNNER_TEMP": temp,
        "GITHUB_OUTPUT": temp / "output",
        "GITHUB_STEP_SUMMARY": temp / "summary",
        "GITHUB_SERVER_URL": f"http://{HOST}",
        "GITHUB_REPOSITORY": "acme/infra",
        "GITHUB_RUN_ID": values["github.run_id"],
        "GITHUB_SHA": values["github.sha"],
        "GH_HOST": HOST,
        "GH_REPO": f"{HOST}/acme/infra",
        "GH_CONFIG_DIR": temp,
        "XDG_STATE_HOME": temp,
        "GH_TELEMETRY": "false",
        "GH_NO_UPDATE_NOTIFIER": "1",
        **dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY"], server.url),
        **dict.fromkeys(["NO_PROXY", "no_proxy"], "127.0.0.1"),
    }

    def filled(text):
        choices = text.removeprefix("${{ ").removesuffix(" }}").split(" || ")
        return next(
            filter(None, (each[1:-1] if each[0] == "'" else values.get(each) for each in choices)), ""
        )

    status, log = 0, ""
    for step in workflow["jobs"][job]["steps"]:
        needed = re.findall(r"(steps\.\w+\.outcome) == 'success'", step.get("if", ""))
        if (status and "!cancelled()" not in step.get("if", "")) or not all(map(values.get, needed)):
            continue
        if step.get("uses", "").startswith("actions/upload-artifact"):
            name, path = filled(step["with"]["name"]), step["with"]["path"]
            server.artifacts[values["github.run_id"]] = {name: {path: (checkout / path).read_bytes()}}
        elif "run" in step:
            (temp / "output").write_text("")
            env = base | {name: filled(text) for name, text in step.get("env", {}).items()}
            result = run(["bash", "-eo", "pipefail", "-c", step["run"]], cwd=checkout, env=env, check=False)
            status, log = status or result.returncode, log + result.stdout + result.stderr
            values[f"steps.{step.get('id')}.outcome"] = result.returncode == 0
            for name, value in (line.split("=") for line in (temp / "output").read_text().split()):
                values[f"steps.{step['id']}.outputs.{name}"] = value
    return status, log, (temp / "summary").read_text("utf-8")
