"""The Python package of a provider or module. Existing programs import them where CDKTF put them."""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections.abc import Iterable

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.project import ModuleEntry
from cloudres_cdktf.terraform.scratch import without_secrets

_REGISTRY_MODULE = re.compile(
    r"(?!github\.com/|bitbucket\.org/)([\w-]+(\.[\w-]+)+(:\d+)?/)?\w[\w-]*/\w[\w-]*/[a-z0-9]+(//[^?]*)?"
)
_GETTER_AND_HOST = re.compile(r"(\w+::)?(\w+://[^/]*|[^/:]*:|[^/]*\.[^/]*(?=/))?")
_EXTENSION = re.compile(r"\.(git|hg|zip|tar\.\w+|tgz|tbz2|txz)(?=/|$)")


def provider_package(name: str) -> str:
    return _identifier(name)


def module_package(module: ModuleEntry) -> str:
    """Dotted, below the bindings folder."""
    return _dotted(part for segment in _segments(module) for part in segment.split("."))


def module_name(module: ModuleEntry) -> str:
    """What the class is named after."""
    segments = _segments(module)
    whole_registry_module = not module.name and is_registry_module(module) and "//" not in module.source
    return module.name or segments[-2 if whole_registry_module else -1]


def short_package(module: ModuleEntry) -> str:
    """The package that the module would have if cdktf.json gave its name."""
    return _identifier(module_name(module))


def is_registry_module(module: ModuleEntry) -> bool:
    return bool(_REGISTRY_MODULE.fullmatch(module.source))


def _segments(module: ModuleEntry) -> list[str]:
    if module.name or module.local:
        path = module.name or module.source
    elif is_registry_module(module):
        path = module.source.replace(".", "-")
    else:
        path = _EXTENSION.sub("", _GETTER_AND_HOST.sub("", module.source.partition("?")[0], count=1))
    segments = [segment for segment in path.split("/") if segment.strip(".")]
    if not segments:
        source = without_secrets(module.source)
        raise CloudresError(
            f'The module {source} needs a name. Write {{"name": "NAME", "source": "{source}"}} in cdktf.json.'
        )
    return segments


def _dotted(parts: Iterable[str]) -> str:
    return ".".join(_identifier(part) for part in parts if part)


def _identifier(text: str) -> str:
    # Python looks for the folder under this form of the name in the import statement.
    text = unicodedata.normalize("NFKC", text)
    name = "".join(character if f"_{character}".isidentifier() else "_" for character in text)
    if not name.isidentifier():
        return f"_{name}"
    return f"{name}_" if keyword.iskeyword(name) else name
