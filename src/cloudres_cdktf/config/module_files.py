"""Which files make a module, and which local modules it calls."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl_syntax import parse_file, read_text, syntax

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
    sources = (source for file in configuration_files(folder) for source in _sources(file))
    return sorted({text.replace("\\", "/") for text in sources if isinstance(text, str) and is_local(text)})


def module_source(call: syntax.Block) -> str | None:
    """The source of a `module` block, if it is plain text."""
    source = call.attributes.get("source") if call.name == "module" else None
    return source.value.text if source and isinstance(source.value, syntax.Template) else None


def read_json(file: Path) -> dict[str, Any]:
    """A `.tf.json` file, in which a block's type or label may be given twice."""
    try:
        content = json.loads(read_text(file), object_pairs_hook=_with_repeats)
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


def _sources(file: Path) -> Iterator[object]:
    if file.suffix == ".json":
        return (call.body.get("source") for call in blocks(read_json(file), "module"))
    return map(module_source, parse_file(file).blocks("module"))
