"""The project file, `cdktf.json`: found, read, checked and updated here and nowhere else."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Final, NamedTuple, NoReturn

from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.common.suggestions import closest
from cloudres_cdktf.config.context import SETTINGS, read_setting
from cloudres_cdktf.errors import CloudresError

__all__ = ["FILE_NAME", "ModuleEntry", "Project", "ProjectError", "ProviderEntry"]

FILE_NAME = "cdktf.json"
PIN_FILE = "cloudres.lock"
DEFAULT_OUTPUT = "cdktf.out"
ENVIRONMENT = "CLOUDRES_ENV"
CORES = ("python", "cdktf", "cdktn")

_SETTING_TYPES: Mapping[str, type] = {
    "app": str,
    "language": str,
    "core": str,
    "output": str,
    "codeMakerOutput": str,
    "context": dict,
    "watchPattern": list,
    "terraformProviders": list,
    "terraformModules": list,
    "azureTypes": list,
    "environments": dict,
}
_ENVIRONMENT_TYPES: Mapping[str, type] = {
    "context": dict,
    "workspace": str,
    "backendConfig": list,
    "varFiles": list,
}
_TYPE_NAMES: Mapping[type, str] = {str: "a string", dict: "an object", list: "a list"}
_CONTEXT_KINDS: Mapping[type, str] = {
    bool: "true or false",
    int: "a number",
    float: "a number",
    dict: "an object",
    list: "a list",
}
_PROVIDER_SOURCE = lazy_pattern(r"([\w.:-]+/)?([\w-]+/)?[\w-]+", re.ASCII)
AZURE_ENTRY = lazy_pattern(r"([A-Za-z][\w.-]*(?:/[\w.$()-]+)+)@([\w.-]+)", re.ASCII)
_PROVIDER_NAME = lazy_pattern(r"[\w-]*", re.ASCII)
# The `@` of `git@host:repo` or `?ref=a@1` starts no version.
_VERSIONED_MODULE = lazy_pattern(r"([^?]+)@(\s*[~<>=!]*\s*v?\d[^/:@]*)")


class ProjectError(CloudresError):
    """`cdktf.json` is missing or cannot be used."""


class ProviderEntry(NamedTuple):
    name: str
    source: str
    """With its namespace: `random` gives `hashicorp/random`."""
    version: str | None = None
    """A version constraint."""
    entry: str | Mapping[str, Any] = ""
    """As written in the file."""

    @classmethod
    def parse(cls, entry: str | Mapping[str, Any]) -> ProviderEntry:
        if isinstance(entry, str):
            source, _, version = entry.partition("@")
            name = None
        else:
            name, version = entry.get("name"), entry.get("version") or ""
            source = entry.get("source") or name or ""
        source = source.strip()
        if not _PROVIDER_SOURCE.fullmatch(source) or not _PROVIDER_NAME.fullmatch(name or ""):
            raise ProjectError(
                f"{json.dumps(entry, ensure_ascii=False)} does not name a provider. "
                'Write it like "hashicorp/random@~> 3.6".'
            )
        full_source = source if "/" in source else f"hashicorp/{source}"
        return cls(name or source.rpartition("/")[2], full_source, version.strip() or None, entry)


class ModuleEntry(NamedTuple):
    source: str
    version: str | None = None
    name: str | None = None
    """Only where the entry gives one."""
    entry: str | Mapping[str, Any] = ""
    """As written in the file."""

    @property
    def local(self) -> bool:
        return self.source.startswith(("./", "../"))

    @classmethod
    def parse(cls, entry: str | Mapping[str, Any]) -> ModuleEntry:
        if isinstance(entry, str):
            versioned = None if entry.startswith(".") else _VERSIONED_MODULE.fullmatch(entry)
            source, version = versioned.groups() if versioned else (entry, "")
            name = None
        else:
            source, version, name = entry.get("source") or "", entry.get("version") or "", entry.get("name")
        if not source.strip():
            raise ProjectError(f"The module {json.dumps(entry, ensure_ascii=False)} has no source.")
        return cls(source.strip(), version.strip() or None, name, entry)


class AzureEntry(NamedTuple):
    type: str
    version: str
    """Of the API."""

    def __str__(self) -> str:
        return f"{self.type}@{self.version}"

    @classmethod
    def parse_all(cls, entries: list[Any]) -> list[AzureEntry]:
        parsed: dict[str, AzureEntry] = {}
        for entry in entries:
            if not (match := isinstance(entry, str) and AZURE_ENTRY.fullmatch(entry)):
                _wrong_type('Each entry of "azureTypes"', 'like "Microsoft.Web/sites@2024-04-01"', entry)
            if parsed.setdefault(match[1].lower(), cls(*match.groups())).version != match[2]:
                raise ProjectError(f'"azureTypes" has {match[1]} at two API versions. Keep one.')
        return list(parsed.values())


class Project:
    def __init__(self, directory: Path | str, settings: Mapping[str, Any] = {}) -> None:
        self.directory: Final = Path(directory).absolute()
        self.settings: Final = settings
        """The file's content. Keys that other tools own are kept."""
        try:
            _check(settings)
        except ProjectError as error:
            raise ProjectError(f"{self.file}: {error}") from None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Project) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"Project({str(self.directory)!r})"

    @classmethod
    def find(cls, start: Path | str = ".") -> Project:
        """The project whose file is in `start` or the nearest folder above it."""
        directory = cls.locate(start)
        if directory is None:
            raise ProjectError(
                f"There is no {FILE_NAME} in {Path(start).resolve()} or above it. "
                "Change to the project's folder, or start a project with `cloudres init`."
            )
        return cls.read(directory)

    @staticmethod
    def locate(start: Path | str = ".") -> Path | None:
        start = Path(start).resolve()
        return next((folder for folder in (start, *start.parents) if (folder / FILE_NAME).is_file()), None)

    @classmethod
    def read(cls, directory: Path | str) -> Project:
        file = Path(directory).absolute() / FILE_NAME
        try:
            settings = json.loads(
                file.read_bytes(), object_pairs_hook=_without_repeats, parse_constant=_not_json
            )
        except OSError as error:
            raise ProjectError(f"Cannot read {file}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise ProjectError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
        except json.JSONDecodeError as error:
            raise ProjectError(
                f"{file}, line {error.lineno}, column {error.colno}: {error.msg}. "
                "The file must be plain JSON: double quotes, no comments, no comma after the last item."
            ) from None
        except RecursionError:
            raise ProjectError(f"{file} is nested too deeply to be read.") from None
        except (ProjectError, ValueError) as error:
            raise ProjectError(f"{file}: {error}") from None
        return cls(file.parent, settings)

    def update(self, changes: Mapping[str, Any]) -> Project:
        """Write these top-level settings to the file, keeping the others and their order."""
        updated = self.overridden(changes)
        text = json.dumps(updated.settings, indent=2, ensure_ascii=False) + "\n"
        if self.file.exists() and b"\r\n" in self.file.read_bytes():
            text = text.replace("\n", "\r\n")
        replace_text(self.file, text)
        return updated

    def overridden(self, changes: Mapping[str, Any]) -> Project:
        """The project with other settings, such as a command's `--app`. The file is left alone."""
        return Project(self.directory, {**self.settings, **changes})

    def with_context(self, given: Mapping[str, object]) -> Project:
        """Text is read as JSON where the file has a flag, a number, a list or an object under its key."""
        own = self.settings.get("context") or {}
        values = {key: _context_value(key, value, own.get(key)) for key, value in given.items()}
        return self.overridden({"context": {**own, **values}}) if values else self

    def in_environment(self, name: str | None) -> Project:
        """With a named environment's context and its own output folder, at the depth of the usual one."""
        if not name:
            return self
        if name not in self.environments:
            match = closest(name, self.environments)
            known = (
                f'Did you mean "{match}"?' if match else f"It has: {', '.join(self.environments) or 'none'}."
            )
            raise ProjectError(f'{self.file} has no environment "{name}". {known}')
        context = {**(self.settings.get("context") or {}), **(self.environments[name].get("context") or {})}
        output = os.path.normpath(self.output_as_written)
        return self.overridden({"context": context, "output": f"{output}.{name}"})

    @property
    def environments(self) -> Mapping[str, Mapping[str, Any]]:
        return {
            name: each for name, each in (self.settings.get("environments") or {}).items() if name != "//"
        }

    @property
    def file(self) -> Path:
        return self.directory / FILE_NAME

    @property
    def app(self) -> str | None:
        return self.settings.get("app") or None

    @property
    def core(self) -> str | None:
        return self.settings.get("core")

    @property
    def output_as_written(self) -> str:
        return str(self.settings.get("output") or DEFAULT_OUTPUT)

    @property
    def output(self) -> Path:
        return self.directory / self.output_as_written

    @property
    def bindings(self) -> Path:
        """The folder of generated bindings."""
        return self.directory / str(self.settings.get("codeMakerOutput") or "imports")

    @property
    def providers(self) -> list[ProviderEntry]:
        return [ProviderEntry.parse(entry) for entry in self.settings.get("terraformProviders") or ()]

    @property
    def modules(self) -> list[ModuleEntry]:
        return [ModuleEntry.parse(entry) for entry in self.settings.get("terraformModules") or ()]

    @property
    def azure_types(self) -> list[AzureEntry]:
        return AzureEntry.parse_all(self.settings.get("azureTypes") or [])

    @property
    def watch_patterns(self) -> list[str]:
        return list(self.settings.get("watchPattern") or ())

    @property
    def context(self) -> dict[str, Any]:
        """What the app gets as its context. The core finds local modules by `cdktfRelativeModules`."""
        local_modules = [module.entry for module in self.modules if module.local]
        return {**(self.settings.get("context") or {}), "cdktfRelativeModules": local_modules}


def _context_value(key: str, given: object, own: object) -> object:
    """`-c public=false` must not give text, which Python takes for true."""
    if key in SETTINGS:
        return read_setting(key, given)
    kind = _CONTEXT_KINDS.get(type(own))
    if kind and isinstance(given, str):
        with suppress(ValueError, RecursionError, ProjectError):
            if _CONTEXT_KINDS.get(type(value := json.loads(given, parse_constant=_not_json))) == kind:
                return value
        raise ProjectError(f'"{key}" is {kind} in the context of {FILE_NAME}, so give it as that, in JSON.')
    try:
        json.dumps(given, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise ProjectError(f'The context "{key}" must be a JSON value: {error}.') from None
    return given


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        # "//" is the customary key of a comment.
        if key != "//" and found.get(key, value) != value:
            raise ProjectError(f'"{key}" is given twice with different values. Keep one.')
        found[key] = value
    return found


def _not_json(constant: str) -> NoReturn:
    raise ProjectError(f"{constant} is not a JSON value.")


def _check(settings: object) -> None:
    if not isinstance(settings, Mapping):
        _wrong_type("The content", 'an object such as {"app": "python main.py"}', settings)
    for key, value in settings.items():
        expected = _SETTING_TYPES.get(key)
        if expected is None:
            _refuse_misspelling(key, settings)
        elif value is not None and not isinstance(value, expected):
            _wrong_type(f'"{key}"', _TYPE_NAMES[expected], value)
    if settings.get("core") not in (None, *CORES):
        _wrong_type('"core"', "python, cdktf or cdktn", settings["core"])
    for key in ("app", "output", "codeMakerOutput"):
        if "\0" in (settings.get(key) or ""):
            _wrong_type(f'"{key}"', "text without a NUL character", settings[key])
    AzureEntry.parse_all(settings.get("azureTypes") or [])
    _check_environments(settings.get("environments") or {})
    for pattern in settings.get("watchPattern") or ():
        if not isinstance(pattern, str):
            _wrong_type('Each entry of "watchPattern"', "a string", pattern)
    for key, parse in (("terraformProviders", ProviderEntry.parse), ("terraformModules", ModuleEntry.parse)):
        for entry in settings.get(key) or ():
            if not isinstance(entry, str | dict):
                _wrong_type(f'Each entry of "{key}"', "a string or an object", entry)
            for part, value in entry.items() if isinstance(entry, dict) else ():
                if part in ("name", "source", "version") and not isinstance(value, str | None):
                    _wrong_type(f'"{part}" in "{key}"', "a string", value)
            parse(entry)


def _check_environments(environments: Mapping[str, Any]) -> None:
    folders: dict[str, str] = {}
    for name, settings in environments.items():
        if name == "//":
            continue
        if not re.fullmatch(r"\w[\w-]*", name, re.ASCII):
            raise ProjectError(f'"{name}" cannot name an environment. Use letters, digits, "-" and "_".')
        if (other := folders.setdefault(name.lower(), name)) != name:
            raise ProjectError(
                f'The environments "{other}" and "{name}" differ only in letter case. Rename one.'
            )
        if not isinstance(settings, dict):
            _wrong_type(f'The environment "{name}"', "an object", settings)
        for key, value in settings.items():
            expected, what = _ENVIRONMENT_TYPES.get(key), f'"{key}" of the environment "{name}"'
            if expected is None and key != "//":
                raise ProjectError(f"{what} is not a setting. They are: {', '.join(_ENVIRONMENT_TYPES)}.")
            # Not quoted, since a backend's setting may be a credential.
            if expected and value is not None and not isinstance(value, expected):
                raise ProjectError(f"{what} must be {_TYPE_NAMES[expected]}.")
            if expected is list and not all(
                isinstance(item, str) and item and "\0" not in item for item in value or ()
            ):
                raise ProjectError(f"Each entry of {what} must be text.")


def _refuse_misspelling(key: str, settings: Mapping[str, Any]) -> None:
    """Other tools keep keys of their own here, so only a near miss of an unset key is refused."""
    unset = {name.lower(): name for name in _SETTING_TYPES if name not in settings}
    if match := closest(key.strip().lower(), unset, 0.9):
        raise ProjectError(f'"{key}" is not a setting. Did you mean "{unset[match]}"?')


def _wrong_type(what: str, expected: str, value: object) -> NoReturn:
    raise ProjectError(f"{what} must be {expected}, not {json.dumps(value, default=str)[:60]}.")
