from functools import partial
from pathlib import Path

import pytest

from cloudres_cdktf.config.state import StateLocation, refuse_shared_state, remote_state
from cloudres_cdktf.errors import SynthError

S3 = {"bucket": "b", "key": "k"}
HCP = {"organization": "o", "workspaces": {"name": "n"}}


def stack(kind, settings):
    return {"terraform": {"cloud": settings} if kind == "cloud" else {"backend": {kind: settings}}}


def judge(kind, first, second, outdir="out", context=None):
    refuse_shared_state({"a": stack(kind, first), "b": stack(kind, second)}, outdir, context or {})


@pytest.mark.parametrize(
    ("kind", "first", "second"),
    [
        ("local", {"path": "../../../s"}, {"path": "./../x/../../../s"}),
        ("local", {"path": "../b/terraform.tfstate"}, {}),
        ("s3", S3 | {"region": "eu-west-1"}, S3 | {"endpoints": {"s3": "https://s3.amazonaws.com"}}),
        ("s3", S3 | {"endpoint": "http://127.0.0.1:80/"}, S3 | {"endpoints": {"s3": "http://LOCALHOST"}}),
        ("gcs", {"bucket": "b", "prefix": "p"}, {"bucket": "b", "prefix": "/p/", "credentials": "c"}),
        ("azurerm", *[{"storage_account_name": n, "container_name": "c", "key": "k"} for n in "aA"]),
        (
            "pg",
            {"conn_str": "postgres://u:p@db/x?sslmode=disable"},
            {"conn_str": "host=DB port=5432 dbname='x'"},
        ),
        ("http", {"address": "https://u:p@h/s?a=1&b=2"}, {"address": "https://H:443/s/?b=2&a=1"}),
        ("consul", {"path": "p"}, {"path": "p", "address": "127.0.0.1:8500"}),
        ("cos", {"bucket": "b", "prefix": "p"}, {"bucket": "b", "key": "p/terraform.tfstate"}),
        ("oss", {"bucket": "b"}, {"bucket": "b", "prefix": "env:"}),
        (
            "oci",
            {"bucket": "b", "namespace": "n"},
            {"bucket": "b", "namespace": "n", "key": "terraform.tfstate"},
        ),
        ("kubernetes", {"secret_suffix": "s"}, {"secret_suffix": "s", "namespace": "default"}),
        ("remote", HCP, HCP | {"hostname": "app.terraform.io"}),
        ("cloud", HCP, HCP | {"workspaces": [{"name": "n", "project": "p"}]}),
        ("unheard_of", {"x": 1}, {"x": 1}),
    ],
)
def test_one_state_is_refused_however_it_is_spelt(kind, first, second):
    with pytest.raises(SynthError, match="The stacks a and b both keep their state in") as refusal:
        judge(kind, first, second)
    assert ":p@" not in str(refusal.value)
    judge(kind, first, second, context={"allowSharedState": ["b", "a"]})


@pytest.mark.parametrize(
    ("kind", "first", "second"),
    [
        ("local", {"path": "s"}, {"path": "s"}),
        ("s3", S3, S3 | {"key": "K"}),
        ("s3", S3, S3 | {"endpoint": "http://localhost:9000"}),
        ("s3", {"bucket": "b"}, {"bucket": "b"}),
        ("s3", *[S3 | {"key": "${var.key}"}] * 2),
        ("pg", {"conn_str": "postgres://db/x"}, {"conn_str": "postgres://db/x", "schema_name": "s"}),
        ("http", {"address": "https://h/s?n=a"}, {"address": "https://h/s?n=b"}),
    ],
)
def test_other_states_and_partial_settings_pass(kind, first, second):
    assert judge(kind, first, second) is None


def test_a_link_to_the_same_folder_is_the_same_state(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path)
    with pytest.raises(SynthError):
        judge("local", {"path": f"{tmp_path}/s"}, {"path": f"{tmp_path}/link/s"})


def test_the_selected_workspace_decides_which_states_are_compared(monkeypatch):
    both = [{"path": path, "workspace_dir": "/w"} for path in ("/a", "/b")]
    judge("local", *both)
    monkeypatch.setenv("TF_WORKSPACE", "stage")
    with pytest.raises(SynthError, match="/w/stage/"):
        judge("local", *both)


@pytest.mark.parametrize(
    ("kind", "settings", "backend", "config", "follows_workspace"),
    [
        ("local", {"path": "state/a"}, "local", {"path": "../a/state/a"}, True),
        ("local", {"path": "./../../s"}, "local", {"path": "./../../s"}, True),
        ("http", {"address": "x"}, "http", {"address": "x"}, False),
        ("cloud", HCP | {"workspaces": {"name": "n", "project": "p"}}, "remote", HCP, False),
        ("remote", {"workspaces": [{"prefix": "p"}]}, "remote", {"workspaces": {"prefix": "p"}}, True),
    ],
)
def test_another_stack_reads_the_final_backend(kind, settings, backend, config, follows_workspace):
    workspace = {"workspace": "${terraform.workspace}"} if follows_workspace else {}
    assert remote_state(stack(kind, settings), "stacks/a") == {
        "backend": backend,
        "config": config,
        **workspace,
    }


def test_a_cloud_backend_with_tags_cannot_be_read():
    with pytest.raises(SynthError, match="must name one workspace"):
        remote_state(stack("cloud", {"workspaces": {"tags": ["t"]}}), "a")


def place(backend, env=None, **settings):
    return StateLocation(backend, settings, Path(), "prod", env or {}).name


def test_states_are_told_apart_as_terraform_finds_them():
    s3 = {"bucket": "b", "key": "k"}
    assert place("s3", **s3) == "s3://b/env:/prod/k" != place("s3", workspace_key_prefix="", **s3)
    regions = [
        place("s3", region=name, **s3) for name in ("us-east-1", "eu-west-1", "cn-north-1", "us-gov-west-1")
    ]
    assert regions[0] == regions[1] and len(set(regions)) == 3

    cluster = partial(place, "kubernetes", secret_suffix="s")
    assert cluster(config_path="a") == cluster(config_paths=["a"]) == cluster({"KUBE_CONFIG_PATH": "a"})
    assert cluster({"KUBE_CTX": "dev"}) != cluster({"KUBE_CTX": "prod"}) == cluster(config_context="prod")
