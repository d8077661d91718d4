"""The Python package of a provider or module. Existing programs import them where CDKTF put them."""

from __future__ import annotations

import keyword
import re
import unicodedata

from cloudres_cdktf.config.project import ModuleEntry
from cloudres_cdktf.errors import CloudresError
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
    return ".".join(_identifier(part) for part in re.split(r"[./]", module_name(module)) if part)


def module_name(module: ModuleEntry) -> str:
    """The entry's own name, or a registry module's, or the last folder of the source."""
    if module.local:
        path = module.source
    elif _REGISTRY_MODULE.fullmatch(module.source):
        path = module.source if "//" in module.source else module.source.rpartition("/")[0]
    else:
        path = _EXTENSION.sub("", _GETTER_AND_HOST.sub("", module.source.partition("?")[0], count=1))
    name = module.name or path.rstrip("/.").rpartition("/")[2]
    if not name.strip("./"):
        source = without_secrets(module.source)
        raise CloudresError(
            f'The module {source} needs a name. Write {{"name": "NAME", "source": "{source}"}} in cdktf.json.'
        )
    return name


def _identifier(text: str) -> str:
    # Python looks for the folder under this form of the name in the import statement.
    text = unicodedata.normalize("NFKC", text)
    name = "".join(character if f"_{character}".isidentifier() else "_" for character in text)
    if not name.isidentifier():
        return f"_{name}"
    return f"{name}_" if keyword.iskeyword(name) else name
