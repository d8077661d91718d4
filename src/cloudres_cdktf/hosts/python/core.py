"""The core's names without Node. Its constructs are only markers, since the synthesizer holds their logic."""

from __future__ import annotations

import enum
import posixpath
from collections.abc import Sequence
from typing import Any, NoReturn

from cloudres_cdktf.config.backend_kinds import BACKEND_CLASSES, READER_CLASSES
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hosts.python.constructs import Construct
from cloudres_cdktf.hosts.python.structs import struct_class
from cloudres_cdktf.hosts.struct_table import STRUCT_NAMES

VERSION = "0.21.0"
"""Of the CDKTF whose output this core writes. Its command line refuses a manifest of another."""

BINDING_BASES = (
    "ComplexList",
    "ComplexMap",
    "ComplexObject",
    "StringMap",
    "NumberMap",
    "BooleanMap",
    "AnyMap",
)
"""Our bindings' helpers are instances of these. Only jsii bindings make one themselves."""
_MARKERS = {
    "": [
        *BINDING_BASES,
        "TerraformIterator",
        "TerraformCount",
        "Token",
        "Op",
        "Lazy",
        "TerraformSelf",
        "Testing",
        "TerraformResourceTargets",
        "IAnyProducer",
        "IAspect",
        "IImportableConfig",
        "IInterpolatingParent",
        "IListProducer",
        "INumberProducer",
        "IPostProcessor",
        "IRemoteWorkspace",
        "IResolvable",
        "IResolveContext",
        "IResource",
        "IResourceConstructor",
        "IScopeCallback",
        "IStringProducer",
        "ITerraformAddressable",
        "ITerraformDependable",
        "ITerraformIterator",
        "ITerraformResource",
        "CloudWorkspace",
    ],
    "Construct": ["App", "TerraformStack", "TerraformElement", "TerraformAsset", "Resource"],
    "TerraformElement": [
        "TerraformResource",
        "TerraformDataSource",
        "TerraformProvider",
        "TerraformModule",
        "TerraformVariable",
        "TerraformLocal",
        "TerraformOutput",
        "TerraformBackend",
        "TerraformRemoteState",
        "ImportableResource",
    ],
    "TerraformModule": ["TerraformHclModule"],
    "TerraformBackend": [*BACKEND_CLASSES.values()],
    "TerraformRemoteState": [*READER_CLASSES.values()],
}
for _base, _names in _MARKERS.items():
    for _name in _names:
        globals()[_name] = type(_name, (globals()[_base],) if _base else (), {"__module__": __name__})

_NESTED = ("ListList", "ListMap", "MapList")
NEED_A_CORE = {
    *(f"{item}{shape}" for item in ("Any", "Boolean", "Number", "String") for shape in _NESTED),
    *(f"{source}TerraformIterator" for source in ("DynamicList", "List", "Map", "Resource")),
    *("BooleanList", "ComplexComputedList", "MapList", "FnGenerated", "DefaultTokenResolver", "LazyBase"),
    *("IFragmentConcatenator", "ITokenMapper", "ITokenResolver", "StringConcat", "Tokenization"),
    *("TokenizedStringFragments", "IManifest", "IStackSynthesizer", "ISynthesisSession"),
}
"""These exist only to build jsii bindings, custom resolvers and custom synthesizers."""


class AssetType(enum.Enum):
    FILE = "FILE"
    DIRECTORY = "DIRECTORY"
    ARCHIVE = "ARCHIVE"


class AnnotationMetadataEntryType(enum.Enum):
    INFO = "INFO"
    WARN = "WARN"
    ERROR = "ERROR"


class Annotations:
    def __init__(self, scope: Construct) -> None:
        self._node = scope.node

    @classmethod
    def of(cls, scope: Construct) -> Annotations:
        return cls(scope)

    def add_info(self, message: str) -> None:
        self._node.add_metadata("@cdktf/info", message)

    def add_warning(self, message: str) -> None:
        self._node.add_metadata("@cdktf/warn", message)

    def add_error(self, message: str) -> None:
        self._node.add_metadata("@cdktf/error", message)


class Manifest:
    FILE_NAME = "manifest.json"
    STACKS_FOLDER = "stacks"
    STACK_METADATA_PATH = "metadata.json"

    def __init__(self, version: str, outdir: str, hcl_output: bool) -> None:
        self.version, self.outdir, self.hcl_output = version, outdir, hcl_output
        self.stack_file_name = "main.tf" if hcl_output else "main.tf.json"
        self._entries: dict[str, Any] = {}
        """As the file has them."""

    @property
    def stacks(self) -> dict[str, Any]:
        return {name: _stack_manifest(entry) for name, entry in self._entries.items()}

    def for_stack(self, stack: Any) -> Any:
        folder = posixpath.join(self.STACKS_FOLDER, stack.node.id)
        return self.stacks.get(stack.node.id) or struct_class("StackManifest")(
            name=stack.node.id,
            construct_path=stack.node.path,
            working_directory=folder,
            synthesized_stack_path=f"{folder}/{self.stack_file_name}",
            stack_metadata_path=f"{folder}/{self.STACK_METADATA_PATH}",
            annotations=[],
            dependencies=[other.node.path for other in stack.dependencies],
        )


def _stack_manifest(entry: dict[str, Any]) -> Any:
    notes = [
        struct_class("StackAnnotation")(
            construct_path=note["constructPath"],
            level=AnnotationMetadataEntryType[note["level"].partition("/")[2].upper()],
            message=note["message"],
        )
        for note in entry["annotations"]
    ]
    return struct_class("StackManifest")(
        name=entry["name"],
        construct_path=entry["constructPath"],
        working_directory=entry["workingDirectory"],
        synthesized_stack_path=entry["synthesizedStackPath"],
        stack_metadata_path=entry["stackMetadataPath"],
        annotations=notes,
        dependencies=entry["dependencies"],
    )


class NamedRemoteWorkspace(IRemoteWorkspace):  # type: ignore[name-defined, misc]  # noqa: F821
    def __init__(self, name: str) -> None:
        self.name = name


class PrefixedRemoteWorkspaces(IRemoteWorkspace):  # type: ignore[name-defined, misc]  # noqa: F821
    def __init__(self, prefix: str) -> None:
        self.prefix = prefix


class _Workspaces(CloudWorkspace):  # type: ignore[name-defined, misc]  # noqa: F821
    def to_terraform(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}


class NamedCloudWorkspace(_Workspaces):
    def __init__(self, name: str, project: str | None = None) -> None:
        self.name, self.project = name, project


class TaggedCloudWorkspaces(_Workspaces):
    def __init__(self, tags: Sequence[str], project: str | None = None) -> None:
        self.tags, self.project = list(tags), project


def needs_a_core(what: str) -> NoReturn:
    raise CloudresError(
        f'{what} needs the cdktf core and Node.js. Set "core": "cdktf" in cdktf.json, or CLOUDRES_CORE=cdktf.'
    )


def _refusal(what: str) -> Any:
    return lambda *args, **keywords: needs_a_core(what)


globals()["App"].__annotations__ = {"manifest": Manifest}
_stack = globals()["TerraformStack"]
_stack.synthesizer = property(_refusal("A custom synthesizer"), _refusal("A custom synthesizer"))
_stack.to_hcl_terraform = _refusal("A stack's to_hcl_terraform()")
for _name in BINDING_BASES:
    globals()[_name].__init__ = _refusal(_name)


__all__ = [
    *(name for names in _MARKERS.values() for name in names),
    *STRUCT_NAMES,
    *("AssetType", "AnnotationMetadataEntryType", "Annotations", "Manifest", "NamedRemoteWorkspace"),
    *("PrefixedRemoteWorkspaces", "NamedCloudWorkspace", "TaggedCloudWorkspaces"),
]


def __getattr__(name: str) -> Any:
    if name in STRUCT_NAMES:
        return struct_class(name)
    if name in NEED_A_CORE:
        needs_a_core(name)
    raise AttributeError(f"the Python core has no {name!r}")
