"""One name for each place that a backend keeps a state in, however its settings spell it.

A name holds no credentials. Settings that are too partial to name a place give none.
"""

from __future__ import annotations

import json
import os
import posixpath
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.config.blocks import objects

DEFAULT_WORKSPACE = "default"

_DEFAULT_PORTS = {"http": 80, "https": 443}
_LOOPBACK = ("127.0.0.1", "::1", "")
_AWS_PARTITION = lazy_pattern(r"(cn|us-gov|us-iso[a-z]?|eu-isoe|eusc)-")
_PG_PAIR = lazy_pattern(r"(\w+)\s*=\s*(?:'((?:\\.|[^'])*)'|(\S*))")


class _PartialSettingsError(Exception):
    pass


class _BackendSettings:
    def __init__(self, given: Mapping[str, Any], env: Mapping[str, str]) -> None:
        self._given, self.env = given, env
        self.asked: set[str] = set()

    def get(self, path: str, *variables: str, default: str | None = None) -> str:
        """A setting such as `endpoints.s3`, else the environment's. Without a default it is required."""
        self.asked.add(path.partition(".")[0])
        value: Any = self._given
        for key in path.split("."):
            value = next((item[key] for item in objects(value) if key in item), None)
        found = value or next(filter(None, map(self.env.get, variables)), default)
        if value == "" and path == "workspace_key_prefix":  # The one setting that is not unset by that.
            found = ""
        # OpenTofu evaluates expressions here, and each stack has variables of its own.
        if found is None or "${" in str(found):
            raise _PartialSettingsError
        return str(found)

    def listed(self, name: str) -> list[str]:
        return list(map(str, self._given[name])) if self.get(name, default="") else []


def state_name(
    backend: str, settings: Mapping[str, Any], workspace: str, env: Mapping[str, str]
) -> str | None:
    """For any backend but `local`, whose state is named by its file."""
    if backend not in NAMERS:
        return f"{backend} {_digest(settings)} in workspace {workspace}" if settings else None
    try:
        return NAMERS[backend](
            _BackendSettings(settings, env), "" if workspace == DEFAULT_WORKSPACE else workspace
        )
    except (_PartialSettingsError, ValueError):  # Terraform reports a malformed address.
        return None


def place_settings(backend: str, settings: Mapping[str, Any]) -> set[str]:
    """The names of the settings that tell where a state is, as opposed to how it is reached."""
    asking = _BackendSettings(settings, {})
    with suppress(_PartialSettingsError, ValueError):
        NAMERS[backend](asking, "any")
    return asking.asked | {"region", "resource_group_name", "lock_address", "unlock_address"}


def _digest(value: object) -> str:
    import hashlib  # It loads OpenSSL, which a small app does without.

    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:12]


def _path(*parts: str) -> str:
    return posixpath.normpath("/" + "/".join(parts).lstrip("/"))


def _host(name: str) -> str:
    return "localhost" if name in _LOOPBACK else name.lower().rstrip(".")


def _server(address: str) -> str:
    url = urlsplit(address if "://" in address else f"https://{address}")
    port = "" if url.port in (None, _DEFAULT_PORTS.get(url.scheme)) else f":{url.port}"
    return _host(url.hostname or "") + port


def _s3(settings: _BackendSettings, workspace: str) -> str:
    variables = ("AWS_ENDPOINT_URL_S3", "AWS_S3_ENDPOINT", "AWS_ENDPOINT_URL")
    endpoint = settings.get("endpoints.s3", default="") or settings.get("endpoint", *variables, default="")
    # A bucket's name is unique across the regions of one partition of AWS.
    server = (
        f" at {_server(endpoint)}"
        if endpoint and not _server(endpoint).endswith((".amazonaws.com", ".amazonaws.com.cn"))
        else ""
    )
    region = settings.get("region", "AWS_REGION", "AWS_DEFAULT_REGION", default="")
    if not server and (partition := _AWS_PARTITION.match(region)):
        server = f" in {partition[1]}"
    folder = (settings.get("workspace_key_prefix", default="env:"), workspace) if workspace else ()
    return f"s3://{settings.get('bucket')}{_path(*folder, settings.get('key'))}{server}"


def _gcs(settings: _BackendSettings, workspace: str) -> str:
    file = f"{workspace or DEFAULT_WORKSPACE}.tfstate"
    return f"gs://{settings.get('bucket')}{_path(settings.get('prefix', default=''), file)}"


def _azurerm(settings: _BackendSettings, workspace: str) -> str:
    blob = _path(settings.get("container_name"), settings.get("key")) + (workspace and f"env:{workspace}")
    return f"azurerm://{settings.get('storage_account_name').lower()}{blob}"


def _cos(settings: _BackendSettings, workspace: str) -> str:
    key = settings.get("key", default="terraform.tfstate")
    return f"cos://{settings.get('bucket')}{_path(settings.get('prefix', default=''), workspace, key)}"


def _oss(settings: _BackendSettings, workspace: str) -> str:
    key = settings.get("key", default="terraform.tfstate")
    return f"oss://{settings.get('bucket')}{_path(settings.get('prefix', default='env:'), workspace, key)}"


def _oci(settings: _BackendSettings, workspace: str) -> str:
    folder = (settings.get("workspace_key_prefix", default="tf-state-env"), workspace) if workspace else ()
    key = _path(settings.get("bucket"), *folder, settings.get("key", default="terraform.tfstate"))
    return f"oci://{settings.get('namespace')}{key} {settings.get('region', default='')}".rstrip()


def _consul(settings: _BackendSettings, workspace: str) -> str:
    server = _server(settings.get("address", "CONSUL_HTTP_ADDR", default="localhost:8500"))
    key = _path(settings.get("path")) + (workspace and f"-env:{workspace}")
    return f"consul://{server}{key} {settings.get('datacenter', default='')}".rstrip()


def _http(settings: _BackendSettings, _workspace: str) -> str:
    address = settings.get("address", "TF_HTTP_ADDRESS")
    url = urlsplit(address)
    query = f"?{_digest(sorted(parse_qsl(url.query, keep_blank_values=True)))}" if url.query else ""
    return f"{url.scheme}://{_server(address)}{_path(unquote(url.path))}{query}"


def _kubernetes(settings: _BackendSettings, workspace: str) -> str:
    # As Terraform does, it takes one file before several, and either setting before its variable.
    files = [settings.get("config_path", "KUBE_CONFIG_PATH", default="")]
    if not files[0]:
        files = settings.listed("config_paths") or settings.env.get("KUBE_CONFIG_PATHS", "").split(os.pathsep)
    cluster = _digest(
        [
            settings.get("host", "KUBE_HOST", default=""),
            os.pathsep.join(files),
            "",
            settings.get("config_context", "KUBE_CTX", default=""),
            settings.get("config_context_cluster", "KUBE_CTX_CLUSTER", default=""),
        ]
    )
    secret = f"tfstate-{workspace or DEFAULT_WORKSPACE}-{settings.get('secret_suffix')}"
    return f"secret {settings.get('namespace', 'KUBE_NAMESPACE', default='default')}/{secret} of {cluster}"


def _pg(settings: _BackendSettings, workspace: str) -> str:
    text = settings.get("conn_str", "PG_CONN_STR", default="" if "PGDATABASE" in settings.env else None)
    if "://" in text:
        url = urlsplit(text)
        parts = {"host": url.hostname, "port": url.port, "user": url.username, "dbname": url.path[1:]}
        given = {key: unquote(str(value or "")) for key, value in parts.items()} | dict(parse_qsl(url.query))
    else:
        given = {key: quoted or plain for key, quoted, plain in _PG_PAIR.findall(text)}
    connection = _BackendSettings(given, settings.env)
    host, port = (
        connection.get("host", "PGHOST", default=""),
        connection.get("port", "PGPORT", default="5432"),
    )
    database = connection.get("dbname", "PGDATABASE", default=connection.get("user", "PGUSER", default=""))
    schema = settings.get("schema_name", "PG_SCHEMA_NAME", default="terraform_remote_state")
    table = settings.get("table_name", "PG_TABLE_NAME", default="states")
    server = host if host.startswith("/") else _host(host)
    return f"postgres://{server}:{port}/{database} {schema}.{table} {workspace or DEFAULT_WORKSPACE}"


def _hcp(settings: _BackendSettings, workspace: str) -> str:
    server = _server(settings.get("hostname", "TF_CLOUD_HOSTNAME", default="app.terraform.io"))
    name = settings.get("workspaces.name", default="")
    if not (name or workspace):
        raise _PartialSettingsError
    name = name or settings.get("workspaces.prefix", default="") + workspace
    return f"{server}/{settings.get('organization', 'TF_CLOUD_ORGANIZATION')}/{name}".lower()


NAMERS = {
    "azurerm": _azurerm,
    "cloud": _hcp,
    "consul": _consul,
    "cos": _cos,
    "gcs": _gcs,
    "http": _http,
    "kubernetes": _kubernetes,
    "oci": _oci,
    "oss": _oss,
    "pg": _pg,
    "remote": _hcp,
    "s3": _s3,
}
