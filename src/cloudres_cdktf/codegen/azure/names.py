"""The Python names of Azure's types and properties. A type's name depends only on the index."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterable
from functools import cache

from cloudres_cdktf.codegen.case import claim, python_name
from cloudres_cdktf.codegen.members import RESERVED
from cloudres_cdktf.codegen.names import LONGEST_MODULE_NAME

# Without this, `allowedIPs` would split as `allowed_i_ps`.
_ONE_WORD = re.compile(
    r"(?:ID|IP|CIDR|URI|URL|VM|HSM|CPU|GPU|SKU|API|FQDN|ACL|OS|RU)s(?![a-z])"
    r"|IPv(?=\d)|(?:I|\bi)oT|(?:O|\bo)Auth|(?:S|\bs)aaS|QoS|[MG](?:Bps|Hz)"
)
_SINGULAR_ENDINGS = (
    (
        re.compile(r"(^.?.|ss|tatus|redis|analysis|alias|analytics|series|^(dns|sas|tls|aks|cors|https))$"),
        r"\1",
    ),
    (re.compile(r"(ss|x|sh|[^a]ch|tatus|alias)es$"), r"\1"),
    (re.compile(r"analyses$"), "analysis"),
    (re.compile(r"ies$"), "y"),
    (re.compile(r"s$"), ""),
)


def _with_accessors(text: str) -> frozenset[str]:
    return frozenset(form.format(name) for name in text.split() for form in ("{}", "{}_input", "reset_{}"))


_KINDS = "string number boolean list number_list string_map number_map boolean_map any_map"
_GETTERS = frozenset(f"get_{kind}_attribute" for kind in _KINDS.split())
_OF_ELEMENTS = frozenset.union(
    RESERVED["resource"],
    RESERVED["data"],
    _GETTERS,
    _with_accessors("body headers id ignore_not_found locks output query_parameters resource_id retry"),
    _with_accessors("response_export_values timeouts type"),
    {"self", "scope", "put_retry", "put_timeouts"},
)
IN_STRUCT = RESERVED["struct"] | _GETTERS | {"self", "additional_properties"}
IN_ACTION = frozenset.union(
    _OF_ELEMENTS,
    _with_accessors("action exist method sensitive_output sensitive_response_export_values when"),
    {"additional_properties"},
)
IN_RESOURCE = frozenset.union(
    _OF_ELEMENTS,
    _with_accessors(
        """create_headers create_query_parameters delete_headers delete_query_parameters exists identity
        ignore_casing ignore_missing_property ignore_null_property ignore_other_items_in_list
        list_unique_id_property location name parent_id read_headers read_query_parameters
        replace_triggers_external_values replace_triggers_refs schema_validation_enabled sensitive_body
        sensitive_body_version tags update_headers update_query_parameters"""
    ),
    {"additional_properties", "api_version", "azure_api_version", "get", "is_instance", "parent"},
    {"put_identity", "resource_group_id", "resource_group_name"},
)
"""What the base classes and their constructors have. Names of users' bindings depend on these sets."""


@cache
def member_name(key: str) -> str:
    return python_name(_ONE_WORD.sub(lambda match: match[0].capitalize(), key))


def package_of(type_: str) -> str:
    """In lower case, since a namespace is spelt in several ways."""
    namespace = type_.partition("/")[0].lower().removeprefix("microsoft.")
    name = re.sub("[^a-z0-9]", "_", namespace)
    return _not_a_keyword(name if name[:1].isalpha() else f"tf{name}")


def module_names(types: Iterable[str]) -> dict[str, str]:
    """For all the types of one namespace. Of two that want one name, the deeper keeps its plurals."""
    taken: set[str] = set()
    names = {}
    for type_ in sorted(types, key=lambda type_: (type_.count("/"), type_.lower())):
        segments = [member_name(segment).rstrip("_") for segment in type_.split("/")[1:]]
        name = "_".join(map(_singular, segments))
        name = "_".join(segments) if name in taken else name
        names[type_] = claim(_not_a_keyword(name[:LONGEST_MODULE_NAME]), taken, "_")
    return names


def _not_a_keyword(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def _singular(name: str) -> str:
    *words, last = name.split("_")
    ending, singular = next(((e, s) for e, s in _SINGULAR_ENDINGS if e.search(last)), (None, ""))
    return "_".join([*words, ending.sub(singular, last) if ending else last])
