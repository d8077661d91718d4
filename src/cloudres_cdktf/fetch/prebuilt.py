"""The prebuilt provider packages of CDKTF and cdktn, read as they are installed and without running them."""

from __future__ import annotations

import re
import tarfile
from collections.abc import Iterable
from pathlib import Path

from cloudres_cdktf.config.project import ProviderEntry
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch.packages import provider_package
from cloudres_cdktf.terraform.requirements import canonical_source

_PREFIXES = ("cdktf_cdktf_provider_", "cdktn_provider_")
PREBUILT_PACKAGE = re.compile(rf"(?:{'|'.join(_PREFIXES)})\w+")

# What the provider's class passes to the core is what ends up in `required_providers`.
_PROVIDER_CLASS = "package/lib/provider/index.js"
_SETTINGS = ("terraformResourceType", "terraformProviderSource", "providerVersion")


def read_prebuilt(package: str, search_path: Iterable[str]) -> ProviderEntry | None:
    """The provider that an installed package was made from, at its exact version."""
    archives = (file for folder in search_path for file in Path(folder, package).glob("_jsii/*.jsii.tgz"))
    if (archive := next(archives, None)) is None:
        return None
    try:
        with tarfile.open(archive) as members:
            files = (members.extractfile(member) for member in members if member.name == _PROVIDER_CLASS)
            code = next((file.read().decode(errors="replace") for file in files if file), "")
    except (tarfile.TarError, OSError, EOFError) as error:
        raise CloudresError(f"Cannot read {archive} ({error}). Install {package} again.") from None
    found = [re.search(rf"""\b{name}: ['"]([^'"]+)['"]""", code) for name in _SETTINGS]
    if not all(found):
        raise CloudresError(f"{package} does not say which provider version it was made from.")
    name, written, version = (match[1] for match in found if match)
    source = canonical_source(written)
    is_plain = name == source.rpartition("/")[2]
    return ProviderEntry.parse(
        f"{source}@{version}" if is_plain else {"name": name, "source": source, "version": version}
    )


def refuse_other_namespace(given: str, search_path: list[str]) -> None:
    """A bare name means `hashicorp/NAME`, where CDKTF's CLI took the prebuilt package's provider."""
    name = given.partition("@")[0].strip()
    for package in () if "/" in name else (prefix + provider_package(name) for prefix in _PREFIXES):
        prebuilt = read_prebuilt(package, search_path)
        if prebuilt and prebuilt.source != canonical_source(name):
            raise CloudresError(
                f"`{name}` alone means hashicorp/{name}, but the installed {package} is for "
                f"{prebuilt.source} {prebuilt.version}. Write the source in full, such as "
                f"{prebuilt.source}@{prebuilt.version}, or let `cloudres migrate` replace the package."
            )
