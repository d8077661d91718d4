"""Renders a whole configuration."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cloudres_cdktf.config.blocks import (
    COMMENT,
    LABEL_COUNTS,
    BlockError,
    construct_path,
    instances,
    required_provider,
)
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl import language
from cloudres_cdktf.hcl.blocks import (
    Json,
    Labels,
    Lookup,
    UndecidedError,
    comment_lines,
    spelling_hint,
    write_block,
)
from cloudres_cdktf.schema.dump import read_body
from cloudres_cdktf.schema.model import DYNAMIC, Body, Field
from cloudres_cdktf.terraform.requirements import Requirement, canonical_source


def _arguments(*names: str) -> dict[str, Field]:
    return {name: Field(name, DYNAMIC, optional=True) for name in names}


_BUILT_IN = {
    ("resource", "terraform_data"): Body(_arguments("input", "triggers_replace")),
    ("data", "terraform_remote_state"): Body(_arguments("backend", "config", "defaults", "workspace")),
}


def render(configuration: Mapping[str, Any], schemas: Mapping[str, Any] | None = None) -> str:
    """Terraform JSON as the text of a `.tf` file that means the same.

    `schemas` is the parsed output of `terraform providers schema -json`. It tells blocks from arguments, and
    is needed where a provider's resource, data source or configuration holds an object or an empty list.
    Raises `CloudresError` for anything that cannot be written exactly.

    That is a broken template, an object under a name that no schema has, an expression where a block
    belongs, a name that is no identifier, an unknown top-level block, or nesting past Python's recursion
    limit (some 300 levels). Parse with `json.loads(text, parse_float=Decimal)` to keep more digits than a
    float holds.

    Blocks come in the order terraform, provider, variable, locals, data, ephemeral, resource, module,
    action, import, moved, removed, check and output. Within a block come the meta-arguments, one-line
    arguments, longer ones, the provider's blocks, `connection`, provisioners and `lifecycle`. Otherwise the
    JSON's order holds.

    A JSON string is read as Terraform reads it. It is a template in arguments, locals, output values and
    conditions. It is plain text in a `default`, a `description`, an `alias` and provider requirements. It
    is bare code in `depends_on`, `provider`, `providers`, `ignore_changes`, `replace_triggered_by`, `to`,
    `from`, `iterator`, `when` and a variable's `type`.

    Text with two or more line breaks becomes a heredoc, inside `chomp()` if it does not end in one. It
    stays quoted if it holds an invisible character, if it is an item of a list, or if it would need
    `chomp()` and has an interpolation or stands where no function may. Expressions are respaced, and broken
    over lines past 100 columns. Strip markers are applied. A block's `"//"` string becomes a comment, and
    comments inside a template are not kept.
    """
    if schemas is not None and "provider_schemas" not in schemas and "format_version" not in schemas:
        raise CloudresError("`schemas` must be the parsed output of `terraform providers schema -json`.")

    @functools.cache
    def lookup(kind: str, type_: str, provider: str) -> Body | None:
        source = requirement(configuration, provider).canonical_source
        for address, schema in (schemas or {}).get("provider_schemas", {}).items():
            if canonical_source(address) == source:
                return read_body(schema, kind, type_)
        return None

    return render_with(configuration, [lookup])


def render_with(configuration: Json, lookups: Sequence[Lookup]) -> str:
    """A later lookup is asked only about the blocks that the earlier ones leave undecided."""
    if not isinstance(configuration, Mapping):
        raise CloudresError(f"A configuration is a JSON object, not {type(configuration).__name__}.")
    for name in configuration:
        if name not in language.TOP_LEVEL and name != COMMENT:
            raise CloudresError(
                f"Cannot write `{name}` as HCL: this release does not know such a top-level block. "
                + spelling_hint(name, language.TOP_LEVEL)
            )
    lookups = [_with_built_in(lookup) for lookup in lookups]
    heading = comment_lines(configuration, "")
    paragraphs = ["\n".join(heading)] if heading else []
    for name in language.TOP_LEVEL:
        paragraphs += [_write(name, labels, body, lookups) for labels, body in top_level(configuration, name)]
    return "\n\n".join(paragraphs) + "\n" if paragraphs else ""


def top_level(configuration: Json, name: str) -> Iterator[tuple[Labels, Json]]:
    try:
        yield from instances(configuration.get(name), LABEL_COUNTS[name])
    except BlockError as error:
        raise CloudresError(f"Cannot write {'.'.join([name, *error.names])} as HCL. {error}") from None


def requirement(configuration: Json, provider: str) -> Requirement:
    """What a provider's local name stands for."""
    return Requirement(*required_provider(configuration, provider))


def _with_built_in(lookup: Lookup) -> Lookup:
    return lambda kind, type_, provider: _BUILT_IN.get((kind, type_)) or lookup(kind, type_, provider)


def _write(name: str, labels: Labels, body: Json, lookups: Sequence[Lookup]) -> str:
    try:
        try:
            return write_block(name, labels, body, lookups[0])
        except UndecidedError:
            if len(lookups) == 1:
                raise
    except BlockError as error:
        address = " ".join([name, *(f'"{label}"' for label in labels)])
        place = f"{path} ({address})" if (path := construct_path(body)) else address
        attribute = f"`{'.'.join(error.names)}` of " if error.names else ""
        raise CloudresError(f"Cannot write {attribute}{place} as HCL. {error}") from None
    return _write(name, labels, body, lookups[1:])
