"""Write Terraform in Python: the whole API of the CDKTF core, corrected and extended.

Names load on first use, since the core starts Node.
"""

from importlib import import_module as _import_module

_MODULES = {
    "errors": ("CloudresError", "InputError", "SynthError", "UnknownValueError"),
    "tree.aspects": ("Aspects",),
    "tree.backends": ("S3Backend",),
    "tree.blocks": ("TerraformCheck", "TerraformImport", "TerraformMoved", "TerraformRemoved"),
    "tree.builtin": ("DataConfig", "DataResource"),
    "tree.named_values": ("TerraformLocal", "TerraformOutput", "TerraformVariable"),
    "tree.other_references": (
        "DataTerraformRemoteState",
        "DataTerraformRemoteStateAzurerm",
        "DataTerraformRemoteStateConsul",
        "DataTerraformRemoteStateCos",
        "DataTerraformRemoteStateGcs",
        "DataTerraformRemoteStateHttp",
        "DataTerraformRemoteStateLocal",
        "DataTerraformRemoteStateOss",
        "DataTerraformRemoteStatePg",
        "DataTerraformRemoteStateS3",
        "DataTerraformRemoteStateSwift",
        "Lazy",
        "TerraformSelf",
    ),
    "tree.source_folder": ("SourceFolder",),
    "tree.module": ("TerraformHclModule",),
    "tree.repeats": ("collect", "collect_by_key"),
    "tree.app": ("App",),
    "expressions": (
        "AnyRef",
        "Dynamic",
        "ListRef",
        "MapRef",
        "NumberRef",
        "Ref",
        "StringRef",
        "dynamic",
        "dynamic_items",
        "literal",
    ),
    "expressions.casts": ("Op", "Token", "expression"),
    "expressions.functions": ("Fn",),
    "expressions.iterators": ("TerraformCount", "TerraformIterator"),
}
_OWN = {name: module for module, names in _MODULES.items() for name in names}


def _public_names() -> list[str]:
    return sorted({*_OWN, "Construct", *_import_module(f"{__name__}.hosts.core").core.__all__})


def __getattr__(name: str) -> object:
    if name == "__all__":
        return _public_names()
    if name in _OWN:
        home = _import_module(f"{__name__}.{_OWN[name]}")
    elif name == "Construct":
        home = _import_module("constructs")
    elif name[:1].isupper() or name == "testing_matchers":
        home = _import_module(f"{__name__}.hosts.core").core
    else:
        home = None
    if home is None or not hasattr(home, name):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(home, name)
    return globals()[name]


def __dir__() -> list[str]:
    return _public_names()
