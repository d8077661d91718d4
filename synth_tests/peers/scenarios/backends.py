"""Every backend and remote state, with each setting that CDKTF's types declare."""

import json
import os
from pathlib import Path

import cdktf
from cdktf import DataResource, TerraformOutput, TerraformStack

SETTINGS = json.loads(Path("settings.json").read_text())
REQUIRED = {
    "Azurerm": ["container_name", "key", "storage_account_name"],
    "Cloud": ["organization", "workspaces"],
    "Consul": ["access_token", "path"],
    "Cos": ["bucket"],
    "Gcs": ["bucket"],
    "Http": ["address"],
    "Local": [],
    "Oss": ["bucket"],
    "Pg": ["conn_str"],
    "Remote": ["organization", "workspaces"],
    "S3": ["bucket", "key"],
}


def _keywords(settings, structs):
    def build(value):
        if not isinstance(value, dict) or "$" not in value:
            return value
        keywords = _keywords(value, structs)
        return getattr(cdktf, value["$"])(**keywords) if structs or "Workspace" in value["$"] else keywords

    return {name: build(value) for name, value in settings.items() if name != "$"}


def _each(structs=True, only_required=False):
    for kind, settings in SETTINGS.items():
        keywords = _keywords(settings, structs)
        # A cloud workspace and a remote one of the same name would be one state.
        keywords.update({"organization": kind} if "organization" in keywords else {})
        yield kind, {name: keywords[name] for name in REQUIRED[kind]} if only_required else keywords


def _backend(app, kind, keywords, name=None):
    return getattr(cdktf, f"{kind}Backend")(TerraformStack(app, name or kind), **keywords)


def _read(reader, backend):
    source = DataResource(backend.cdktf_stack, "source")
    TerraformOutput(reader, f"from {backend.cdktf_stack.node.id}", value=source.id)


def with_every_setting(app):
    for kind, keywords in _each():
        _backend(app, kind, keywords)


def with_dicts_for_structs(app):
    for kind, keywords in _each(structs=False):
        _backend(app, kind, keywords)


def with_required_settings(app):
    backends = [_backend(app, kind, keywords) for kind, keywords in _each(only_required=True)]
    return [[backend.node.path, cdktf.TerraformBackend.is_backend(backend)] for backend in backends]


def with_false_zero_and_empty_settings(app):
    _backend(app, "S3", {"bucket": "b", "key": "k", "encrypt": False, "max_retries": 0, "profile": ""})
    _backend(app, "Consul", {"access_token": "", "path": "p", "lock": False, "gzip": False})
    _backend(app, "Gcs", {"bucket": "b", "impersonate_service_account_delegates": []})


def with_each_kind_of_workspace(app):
    for name, kind, workspaces in [
        ("project", "Cloud", cdktf.NamedCloudWorkspace("one", "Project")),
        ("tags", "Cloud", cdktf.TaggedCloudWorkspaces(["a", "b"])),
        ("tags-project", "Cloud", cdktf.TaggedCloudWorkspaces(["c"], "Project")),
        ("prefix", "Remote", cdktf.PrefixedRemoteWorkspaces("app-")),
    ]:
        _backend(app, kind, {"organization": "org", "workspaces": workspaces}, name)


def by_default_and_below_a_construct(app):
    TerraformStack(app, "default")
    nested = TerraformStack(app, "nested")
    cdktf.GcsBackend(cdktf.TerraformElement(nested, "group"), bucket="b", prefix="nested")


def by_default_after_a_change_of_directory(app):
    start = Path.cwd()
    os.chdir(app.outdir)
    try:
        TerraformStack(app, "main").ensure_backend_exists()
    finally:
        os.chdir(start)


def made_while_the_stack_is_prepared(app):
    class Prepared(TerraformStack):
        def prepare_stack(self):
            cdktf.GcsBackend(self, bucket="late")
            super().prepare_stack()

    DataResource(Prepared(app, "main"), "thing")


def read_across_stacks_with_every_setting(app):
    reader = TerraformStack(app, "reader")
    for kind, keywords in _each():
        _read(reader, _backend(app, kind, keywords))


def read_across_stacks_with_required_settings(app):
    reader = TerraformStack(app, "reader")
    for kind, keywords in _each(only_required=True):
        _read(reader, _backend(app, kind, keywords))


def remote_states_with_every_setting(app):
    stack = TerraformStack(app, "main")
    for structs in (True, False):
        for kind, keywords in _each(structs):
            if kind != "Cloud":
                state = getattr(cdktf, f"DataTerraformRemoteState{kind}".replace("StateRemote", "State"))
                state(
                    stack, f"{kind} {structs}", **keywords, workspace="stage", defaults={"a_b": 1, "cD": []}
                )


def remote_state_outputs(app):
    stack = TerraformStack(app, "main")
    state = cdktf.DataTerraformRemoteStateS3(stack, "net work", bucket="b", key="k")
    state.add_override("config.use_lockfile", True)
    renamed = cdktf.DataTerraformRemoteStateLocal(stack, "renamed", path="/state/other.tfstate")
    renamed.override_logical_id("other")
    for getter in ("get", "get_string", "get_number", "get_boolean", "get_list"):
        TerraformOutput(stack, getter, value=[getattr(state, getter)("x"), getattr(renamed, getter)("y-z")])
    TerraformOutput(stack, "text", value=f"a{state.get_string('x')}b")
    TerraformOutput(stack, "whole", value=state.fqn)
    TerraformOutput(TerraformStack(app, "reader"), "second hand", value=state.get_string("x"))


def a_backend_of_ones_own(app):
    class Kubernetes(cdktf.TerraformBackend):
        def __init__(self, scope):
            super().__init__(scope, "backend", "kubernetes")

        def _synthesize_attributes(self):
            return {"secret_suffix": "state"}

        def get_remote_state_data_source(self, scope, name, from_stack):
            return cdktf.DataTerraformRemoteStateHttp(scope, name, address=f"http://state/{from_stack}")

    _read(TerraformStack(app, "reader"), Kubernetes(TerraformStack(app, "own")))
