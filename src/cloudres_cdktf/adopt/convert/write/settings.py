"""Writes the `terraform` block: the backend, and the versions that are required."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.convert.expressions.values import api
from cloudres_cdktf.adopt.convert.source.comments import commented
from cloudres_cdktf.adopt.convert.source.providers import Providers
from cloudres_cdktf.adopt.convert.write.arguments import bare, plain, refuse_others
from cloudres_cdktf.hcl_syntax import SourceError, constant, syntax

STATE_FILE = "terraform.tfstate"
WORKSPACES = "terraform.tfstate.d"

_SELF = py.Name("self")


def _options(required: str, strings: str, flags: str = "") -> tuple[set[str], dict[str, type]]:
    types: dict[str, type] = dict.fromkeys(f"{required} {strings}".split(), str)
    return set(required.split()), types | dict.fromkeys(flags.split(), bool)


# The usual options of the usual backends. Any other configuration is written as an override.
_TYPED_BACKENDS = {
    "s3": _options(
        "bucket key",
        "region profile dynamodb_table kms_key_id acl workspace_key_prefix",
        "encrypt use_lockfile",
    ),
    "gcs": _options("bucket", "prefix impersonate_service_account kms_encryption_key"),
    "azurerm": _options(
        "storage_account_name container_name key",
        "resource_group_name subscription_id tenant_id client_id environment",
        "use_azuread_auth use_msi use_oidc",
    ),
    "pg": _options("conn_str", "schema_name"),
}


def backend_of(blocks: Sequence[syntax.Block]) -> syntax.Block | None:
    found = [inner for block in blocks for name in ("backend", "cloud") for inner in block.blocks(name)]
    if len(found) > 1:
        raise SourceError(found[1].span, f"A backend is also declared at {found[0].span.place}.")
    return found[0] if found else None


def local_backend(
    block: syntax.Block | None, in_folder: Callable[[str], py.Code], workspaces: bool
) -> py.Code:
    """Points at the state where it is now."""
    paths = {"path": STATE_FILE} | ({"workspace_dir": WORKSPACES} if workspaces else {})
    if block:
        refuse_others(block, ("path", "workspace_dir"))
        paths |= {name: str(constant(attribute.value)) for name, attribute in block.attributes.items()}
    return py.Call(api("LocalBackend"), [_SELF], {name: in_folder(path) for name, path in paths.items()})


def other_backend(block: syntax.Block) -> py.Code:
    if block.name == "cloud":
        return _override("cloud", _body(block))
    if len(block.labels) != 1:
        raise SourceError(block.span, "A `backend` block takes one label, its type.")
    required, types = _TYPED_BACKENDS.get(block.labels[0], (None, {}))
    given = block.attributes
    fits = all(type(constant(a.value)) is types.get(name) for name, a in given.items())
    if required and required <= given.keys() and fits and len(given) == len(block.items):
        keywords = {name: commented(attribute, plain(attribute.value)) for name, attribute in given.items()}
        return py.Call(api(f"{block.labels[0].title()}Backend"), [_SELF], keywords, tall=len(keywords) > 2)
    return _override("backend", py.Dict({block.labels[0]: _body(block)}))


def requirements(
    blocks: Sequence[syntax.Block], providers: Providers, declared: set[str]
) -> Iterator[py.Code]:
    """All but the backend. `declared` has the providers whose constructs state their own requirement."""
    for block in blocks:
        refuse_others(
            block,
            ("required_version", "experiments"),
            ("required_providers", "backend", "cloud", "provider_meta"),
        )
        if experiments := block.attributes.get("experiments"):
            yield _override("experiments", py.List([bare(e.children[0]) for e in experiments.value.children]))
        for meta in block.blocks("provider_meta"):
            yield _override(".".join(["provider_meta", *meta.labels]), _body(meta))
    versions = [
        block.attributes["required_version"] for block in blocks if "required_version" in block.attributes
    ]
    if versions:
        yield _override("required_version", py.text(", ".join(str(constant(v.value)) for v in versions)))
    for name, usage in providers.usages.items():
        if name not in declared or (usage.caller and providers.written_name(name) != name):
            entry = {"source": usage.source} | ({"version": usage.constraint} if usage.constraint else {})
            yield _override(f"required_providers.{name}", py.data(entry))


def _override(path: str, value: py.Code) -> py.Code:
    return py.Call(py.Dotted(_SELF, "add_override"), [py.text(f"terraform.{path}"), value])


def _body(block: syntax.Block) -> py.Code:
    items = {}
    for item in block.items:
        if item.name in items or (isinstance(item, syntax.Block) and item.labels):
            raise SourceError(item.span, f"Cannot convert this `{item.name}` block of `{block.name}`.")
        items[item.name] = commented(
            item, _body(item) if isinstance(item, syntax.Block) else plain(item.value)
        )
    return py.Dict(items)
