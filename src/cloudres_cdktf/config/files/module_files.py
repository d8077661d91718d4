"""Which files make a module, what they hold, and which local modules they call."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl_syntax import NotConstantError, constant, parse, read_text, syntax
from cloudres_cdktf.hcl_syntax.reading import decode
from cloudres_cdktf.hcl_syntax.templates import escaped

_CONFIGURATION = re.compile(r"[^.].*\.(?:tf|tofu)(?:\.json)?", re.S)
_OVERRIDE = re.compile(r"(?:^|_)override\.(?:tf|tofu)(?:\.json)?$")
_OPENTOFU_SUFFIX = re.compile(r"\.tofu(?=(?:\.json)?$)")


def configuration_files(folder: Path) -> list[Path]:
    """Every file that Terraform or OpenTofu would load, in their order: override files come last."""
    found = [path for path in folder.iterdir() if _CONFIGURATION.fullmatch(path.name) and not path.is_dir()]
    return sorted(found, key=lambda file: (is_override(file), file.name))


def module_files(folder: Path, *, opentofu: bool) -> list[Path]:
    """The files that one of the two programs loads. A module with only `.tofu` files is OpenTofu's.

    Terraform ignores `x.tofu`, and OpenTofu reads it in place of `x.tf`.
    """
    files = configuration_files(folder)
    shared = [file for file in files if not _OPENTOFU_SUFFIX.search(file.name)]
    if shared and not opentofu:
        return shared
    replaced = {_OPENTOFU_SUFFIX.sub(".tf", file.name) for file in set(files).difference(shared)}
    return [file for file in files if file.name not in replaced]


def is_override(file: Path) -> bool:
    return bool(_OVERRIDE.search(file.name))


def is_local(source: str) -> bool:
    return source.startswith(("./", "../", ".\\", "..\\"))


def local_calls(folder: Path) -> list[str]:
    """The sources of the local modules that this one calls under either program, such as `../common`."""
    calls = (
        call for file in configuration_files(folder) for call in blocks(read_configuration(file), "module")
    )
    sources = (call.body.get("source") for call in calls)
    return sorted({text.replace("\\", "/") for text in sources if isinstance(text, str) and is_local(text)})


def module_source(call: syntax.Block) -> str | None:
    """The source of a `module` block, if it is plain text."""
    source = call.attributes.get("source") if call.name == "module" else None
    return source.value.text if source and isinstance(source.value, syntax.Template) else None


def read_json(file: Path, text: str | None = None) -> dict[str, Any]:
    """A `.tf.json` file, in which a block's type or label may be given twice."""
    try:
        content = json.loads(read_text(file) if text is None else text, object_pairs_hook=_with_repeats)
    except ValueError as error:
        raise CloudresError(f"{file} is not valid JSON: {error}.") from None
    except RecursionError:
        raise CloudresError(f"{file} is nested too deeply to be read.") from None
    if not isinstance(content, dict | list):
        raise CloudresError(f"{file} must hold a JSON object.")
    pairs = [pair for item in _listed(content) if isinstance(item, dict) for pair in item.items()]
    return _with_repeats(pairs)


def _with_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key is one more block, which a list says too."""
    merged: dict[str, Any] = {}
    for key, value in pairs:
        merged[key] = [*_listed(merged[key]), *_listed(value)] if key in merged else value
    return merged


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def as_json(block: syntax.Block, *, typed: bool = False) -> dict[str, Any]:
    """Laid out as Terraform JSON. An expression that is no plain value is given as its code, in `${ }`.

    With `typed`, so is every value but a string, and numbers thereby stay numbers.
    """
    pairs: list[tuple[str, Any]] = []
    for name, argument in block.attributes.items():
        is_code = typed and not isinstance(argument.value, syntax.Template)
        pairs.append((name, f"${{{argument.value.span.text}}}" if is_code else json_value(argument.value)))
    for item in block.items:
        if isinstance(item, syntax.Block):
            inner = as_json(item, typed=typed)
            for label in reversed(item.labels):
                inner = {label: inner}
            pairs.append((item.name, inner))
    return _with_repeats(pairs)


def json_value(node: syntax.Node) -> Any:
    try:
        return literally(constant(node))
    except NotConstantError:
        return f"${{{node.span.text}}}"


def literally(value: Any) -> Any:
    """Plain data as Terraform JSON has to spell it. A number becomes text, which keeps its digits."""
    if isinstance(value, Mapping):
        return {key: literally(item) for key, item in value.items()}
    if isinstance(value, list):
        return [literally(item) for item in value]
    if isinstance(value, str):
        return escaped(value)
    return f"{value:f}" if isinstance(value, Decimal) else value


def read_configuration(file: Path, content: bytes | None = None, *, typed: bool = False) -> dict[str, Any]:
    """A file of either syntax, as Terraform JSON. `content` is what it held when it was read earlier."""
    text = read_text(file) if content is None else decode(content, str(file))
    return read_json(file, text) if file.suffix == ".json" else as_json(parse(text, str(file)), typed=typed)
