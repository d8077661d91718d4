"""The backends that have a class, and the usual options that it takes."""

from __future__ import annotations

from collections.abc import Mapping

from cloudres_cdktf.hcl_syntax import syntax
from cloudres_cdktf.schema.model import BOOL, STRING, Type

REMOTE_STATE = ("data", "terraform_remote_state")


def _options(required: str, strings: str, flags: str = "") -> tuple[set[str], dict[str, Type]]:
    types = dict.fromkeys(f"{required} {strings}".split(), STRING)
    return set(required.split()), types | dict.fromkeys(flags.split(), BOOL)


_TYPED = {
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
    "local": _options("", "path workspace_dir"),
    "http": _options("address", "username password"),
}


def has_class(backend: str, options: Mapping[str, syntax.Node]) -> bool:
    """Whether the backend's class takes exactly these options."""
    if backend not in _TYPED:
        return False
    required, types = _TYPED[backend]
    return required <= options.keys() and all(_suits(node, types.get(name)) for name, node in options.items())


def typed_remote_state(block: syntax.Block) -> tuple[str, dict[str, syntax.CollectionItem]] | None:
    """The backend and the options of a `terraform_remote_state` that its class can say."""
    given = {name: argument.value for name, argument in block.attributes.items()}
    backend, config = given.pop("backend", None), given.pop("config", None)
    if not (isinstance(backend, syntax.Template) and backend.text and isinstance(config, syntax.Object)):
        return None
    options = {e.key.text or "": e for e in config.elements if isinstance(e.key, syntax.Template)}
    # The class of a remote state lacks the one option that came after CDKTF.
    is_plain = len(options) == len(config.elements) and "use_lockfile" not in options
    is_plain &= isinstance(given.pop("defaults", config), syntax.Object) and given.keys() <= {"workspace"}
    values = {name: element.value for name, element in options.items()}
    return (backend.text, options) if is_plain and has_class(backend.text, values) else None


def _suits(node: syntax.Node, type_: Type | None) -> bool:
    if type_ == BOOL:
        return isinstance(node, syntax.Literal) and isinstance(node.value, bool)
    return type_ == STRING and not isinstance(node, syntax.Literal | syntax.Collection)
