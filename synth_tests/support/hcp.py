"""HCP Terraform on loopback: as much of its API as the real clients ask for. Remote runs are real too."""

import base64
import io
import json
import re
import tarfile
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from synth_tests.support.processes import run
from synth_tests.support.services import Handler
from synth_tests.support.tools import write_cli_config

HOST, ORGANIZATION = "localhost", "acme"
_ROUTES = []


def _route(method, pattern):
    return lambda answer: _ROUTES.append((method, re.compile(pattern), answer))


def _resource(kind, id, attributes=None, **related):
    links = {
        name: {"data": {"type": f"{name}s".replace("ys", "ies"), "id": id}} for name, id in related.items()
    }
    return {"type": kind, "id": id, "attributes": attributes or {}, "relationships": links}


def _page(items):
    return {"data": items, "meta": {"pagination": {"current-page": 1, "total-pages": 1}}}


@dataclass
class HcpWorkspace:
    remote: bool = False
    vcs: bool = False
    tags: list = field(default_factory=list)
    state: bytes = b""


@dataclass
class HcpRun:
    workspace: str
    folder: Path
    form: list
    status: str = "pending"
    has_changes: bool = False
    logs: dict = field(default_factory=dict)


class Hcp:
    def __init__(self, server, folder):
        server.hcp, self.url, self._folder, self.binary = self, server.url, folder, "terraform"
        self.workspaces, self.runs, self.uploads, self.is_admin = {}, [], [], True
        folder.mkdir()
        self.config = config = write_cli_config(folder / "terraformrc")
        with config.open("a") as file:
            # The default host leads to a dead end here, so that no mistake can reach the real one.
            for host, path in {HOST: "api/v2", "app.terraform.io": "dead-end"}.items():
                services = ", ".join(
                    f'"{id}" = "{self.url}/{path}/"' for id in ("tfe.v2", "tfe.v2.1", "state.v2")
                )
                file.write(f'host "{host}" {{\n  services = {{ {services} }}\n}}\n')
            file.write(f'credentials "{HOST}" {{\n  token = "mock"\n}}\n')
        self._runner_env = {"TF_CLI_CONFIG_FILE": config}

    def settings(self, workspace, **how):
        """Of a `cloud` block or a `remote` backend, for a new workspace."""
        self.workspaces[workspace] = HcpWorkspace(**how)
        return {"hostname": HOST, "organization": ORGANIZATION, "workspaces": {"name": workspace}}

    @property
    def confirmable(self):
        return [each for each in self.runs if each.status == "planned_and_saved"]

    def terraform(self, of, *arguments):
        return run([self.binary, *arguments], cwd=of.folder, env=self._runner_env, check=False)

    def workspace(self, name):
        each = self.workspaces[name]
        attributes = {
            "name": name,
            "terraform-version": "latest",
            "execution-mode": "remote" if each.remote else "local",
            "operations": each.remote,
            "structured-run-output-enabled": True,
            "tag-names": each.tags,
            "permissions": dict.fromkeys(["can-queue-run", "can-queue-apply", "can-update"], True),
            **({"vcs-repo": {"identifier": "acme/infra"}} if each.vcs else {}),
        }
        return _resource("workspaces", f"ws-{name}", attributes, organization=ORGANIZATION)

    def phase(self, kind, number):
        each = self.runs[int(number)]
        failed = each.status == "errored" and kind == list(each.logs)[-1]
        attributes = {
            "status": "errored" if failed else "finished",
            "log-read-url": f"{self.url}/logs/{kind}/{number}",
        }
        return _resource(kind, f"{kind}-{number}", attributes)

    def run(self, number):
        each = self.runs[int(number)]
        attributes = {
            "status": each.status,
            "has-changes": each.has_changes,
            "actions": {"is-confirmable": each.status == "planned_and_saved"},
            "permissions": {"can-apply": True},
        }
        related = {
            "plan": f"plans-{number}",
            "apply": f"applies-{number}",
            "workspace": f"ws-{each.workspace}",
        }
        return {
            "data": _resource("runs", f"run-{number}", attributes, **related),
            "included": [self.phase("plans", number), self.workspace(each.workspace)],
        }

    def start(self, workspace, upload, asked, *, structured):
        each = HcpRun(
            workspace, self._folder / f"run-{len(self.runs)}", ["-json" if structured else "-no-color"]
        )
        self.runs.append(each)
        with tarfile.open(fileobj=io.BytesIO(upload)) as archive:
            archive.extractall(each.folder, filter="data")
        (each.folder / "zzz_override.tf").write_text('terraform {\n  backend "local" {}\n}\n')
        (each.folder / "run.auto.tfvars").write_text(
            "".join(f"{variable['key']} = {variable['value']}\n" for variable in asked.get("variables") or ())
        )
        (each.folder / "terraform.tfstate").write_bytes(self.workspaces[workspace].state)
        modes = {"is-destroy": "-destroy", "refresh-only": "-refresh-only"}
        flags = [flag for name, flag in modes.items() if asked.get(name)]
        flags += [f"-target={address}" for address in asked.get("target-addrs") or ()]
        self.terraform(each, "init")
        result = self.terraform(
            each, "plan", *each.form, "-input=false", "-out=saved", "-detailed-exitcode", *flags
        )
        each.logs["plans"], each.has_changes = result.stdout + result.stderr, result.returncode == 2
        is_kept = each.has_changes and asked.get("save-plan")
        each.status = (
            "errored"
            if result.returncode == 1
            else "planned_and_saved"
            if is_kept
            else "planned_and_finished"
        )
        return self.runs.index(each)


class HcpApi(Handler):
    def respond(self):
        self.hcp, path = self.server.hcp, self.key.removeprefix("/api/v2/")
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, answer = 404, {"errors": [{"status": "404"}]}
        for method, pattern, route in _ROUTES:
            if method == self.command and (found := pattern.fullmatch(path)):
                if (routed := route(self, *found.groups())) is not None:
                    status, answer = routed if isinstance(routed, tuple) else (200, routed)
                break
        content = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.answer(content, status, "application/vnd.api+json")

    do_GET = do_POST = do_PUT = do_PATCH = respond

    def end_headers(self):
        self.send_header("TFP-API-Version", "2.6")
        self.send_header("TFP-AppName", "HCP Terraform")
        super().end_headers()

    def log_message(self, *_):
        pass

    @property
    def sent(self):
        return json.loads(self.body)["data"]

    @_route("GET", "ping")
    def _(self):
        return 204, b""

    @_route("GET", f"organizations/{ORGANIZATION}/entitlement-set")
    def _(self):
        return {"data": _resource("entitlement-sets", "set", {"operations": True})}

    @_route("GET", f"organizations/{ORGANIZATION}/workspaces")
    def _(self):
        by_tags = "tag" in urlsplit(self.path).query
        found = [name for name, each in self.hcp.workspaces.items() if each.tags or not by_tags]
        return _page([self.hcp.workspace(name) for name in found])

    @_route("GET", f"(?:organizations/{ORGANIZATION}/workspaces/|workspaces/ws-)([^/]+)")
    def _(self, name):
        return {"data": self.hcp.workspace(name)} if name in self.hcp.workspaces else None

    @_route("POST", r"workspaces/ws-(.+)/actions/(?:un)?lock")
    def _(self, name):
        return {"data": self.hcp.workspace(name)}

    @_route("PATCH", "workspaces/.+/tag-bindings")
    def _(self):
        return _page([])

    @_route("GET", r"workspaces/.+/(?:runs|[\w-]*tag-bindings)|runs/.+/run-events")
    def _(self):
        return _page([])

    @_route("GET", "workspaces/ws-(.+)/current-state-version")
    def _(self, name):
        version = _resource(
            "state-versions", "sv", {"hosted-state-download-url": f"{self.hcp.url}/states/{name}"}
        )
        return {"data": version} if self.hcp.workspaces[name].state else None

    @_route("GET", "/states/(.+)")
    def _(self, name):
        return self.hcp.workspaces[name].state

    @_route("POST", "workspaces/ws-(.+)/state-versions")
    def _(self, name):
        if "state" not in self.sent["attributes"]:  # The client then sends the state along.
            return 422, {
                "errors": [{"status": "422", "title": "param is missing or the value is empty: state"}]
            }
        self.hcp.workspaces[name].state = base64.b64decode(self.sent["attributes"]["state"])
        return 201, {"data": _resource("state-versions", "sv")}

    def outputs(self, name):
        return {
            key: _resource(
                "state-version-outputs",
                f"wsout-{name}.{key}",
                {"name": key, "detailed-type": output.pop("type"), "sensitive": False, **output},
            )
            for key, output in json.loads(self.hcp.workspaces[name].state)["outputs"].items()
        }

    @_route("GET", "workspaces/ws-(.+)/current-state-version-outputs")
    def _(self, name):
        return _page(list(self.outputs(name).values())) if self.hcp.workspaces[name].state else None

    @_route("GET", r"state-version-outputs/wsout-(.+?)\.(.+)")
    def _(self, name, key):
        return {"data": self.outputs(name)[key]}

    @_route("POST", "workspaces/.+/configuration-versions")
    def _(self):
        self.hcp.uploads.append(upload := io.BytesIO())
        number = self.hcp.uploads.index(upload)
        attributes = {"upload-url": f"{self.hcp.url}/uploads/{number}"}
        return 201, {"data": _resource("configuration-versions", f"cv-{number}", attributes)}

    @_route("PUT", r"/uploads/(\d+)")
    def _(self, number):
        self.hcp.uploads[int(number)].write(self.body)
        return b""

    @_route("GET", "configuration-versions/(.+)")
    def _(self, id):
        return {"data": _resource("configuration-versions", id, {"status": "uploaded"})}

    @_route("POST", "runs")
    def _(self):
        workspace, version = (
            self.sent["relationships"][name]["data"]["id"][3:]
            for name in ("workspace", "configuration-version")
        )
        upload = self.hcp.uploads[int(version)].getvalue()
        structured = self.headers.get("X-Terraform-Integration") == "cloud"
        return 201, self.hcp.run(
            self.hcp.start(workspace, upload, self.sent["attributes"], structured=structured)
        )

    @_route("GET", r"runs/run-(\d+)")
    def _(self, number):
        return self.hcp.run(number)

    @_route("POST", r"runs/run-(\d+)/actions/apply")
    def _(self, number):
        each = self.hcp.runs[int(number)]
        result = self.hcp.terraform(each, "apply", *each.form, "saved")
        each.logs["applies"] = "\n" * 3 + result.stdout  # The client skips three lines of heading.
        each.status = "errored" if result.returncode else "applied"
        self.hcp.workspaces[each.workspace].state = (each.folder / "terraform.tfstate").read_bytes()
        return 202, b""

    @_route("GET", r"(plans|applies)/\w+-(\d+)")
    def _(self, kind, number):
        return {"data": self.hcp.phase(kind, number)}

    @_route("GET", r"/logs/(\w+)/(\d+)")
    def _(self, kind, number):
        query = {name: int(value) for name, (value,) in parse_qs(urlsplit(self.path).query).items()}
        return f"\x02{self.hcp.runs[int(number)].logs[kind]}\x03".encode()[query["offset"] :][
            : query["limit"]
        ]

    @_route("GET", r"plans/plans-(\d+)/json-output")
    def _(self, number):
        if self.hcp.is_admin:
            return self.hcp.terraform(self.hcp.runs[int(number)], "show", "-json", "saved").stdout.encode()
        return None

    @_route("GET", r"plans/plans-(\d+)/json-output-redacted")
    def _(self, number):
        each = self.hcp.runs[int(number)]
        plan = json.loads(self.hcp.terraform(each, "show", "-json", "saved").stdout)
        schemas = json.loads(self.hcp.terraform(each, "providers", "schema", "-json").stdout)
        versions = {
            "plan_format_version": plan["format_version"],
            "provider_format_version": schemas["format_version"],
        }
        return plan | schemas | versions
