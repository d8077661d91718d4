"""Write Terraform in Python: the whole API of the CDKTF core, corrected and extended.

Names load on first use, since that fixes the core, and may start Node.
"""

from importlib import import_module as _import_module
from os import environ as _environ

from cloudres_cdktf.config import backend_kinds as _kinds

_MODULES = {
    "errors": ("CloudresError", "InputError", "SynthError", "UnknownValueError"),
    "config.values.unknown": ("Unknown",),
    "hosts.core": ("Construct", "IConstruct", "IValidation"),
    "expressions": (
        *("AnyRef", "ListRef", "MapRef", "NumberRef", "Ref", "StringRef"),
        *("Dynamic", "Lazy", "dynamic", "dynamic_items", "literal"),
    ),
    "expressions.casts": ("Op", "TerraformSelf", "Token", "expression"),
    "expressions.forms": ("for_list", "for_map", "splat", "try_"),
    "expressions.functions": ("Fn",),
    "expressions.iterators": ("TerraformCount", "TerraformIterator"),
    "bundling.construct": ("PythonAsset",),
    "computing.construct": ("compute",),
    "lookups.results": ("LookupResult", "lookup"),
    "expressions.run_values": ("path_module", "path_root", "terraform_workspace"),
    "testing.cdktf_testing": ("Testing",),
    "tree.synth.app": ("App",),
    "tree.policy.aspects": ("Aspects",),
    "tree.elements.assets.constructs": ("TerraformAsset",),
    "tree.elements.assets.source_folder": ("SourceFolder",),
    "tree.elements.backends": ("TerraformBackend", *_kinds.BACKEND_CLASSES.values()),
    "tree.elements.blocks": ("TerraformCheck", "TerraformImport", "TerraformMoved", "TerraformRemoved"),
    "runtime.builtin": ("DataConfig", "DataResource"),
    "tree.base.element": ("TerraformElement",),
    "tree.elements.imports": ("ImportableResource",),
    "tree.elements.module": ("TerraformHclModule", "TerraformModule"),
    "tree.elements.move_targets": ("TerraformResourceTargets",),
    "tree.elements.named_values": ("TerraformLocal", "TerraformVariable", "VariableType"),
    "tree.elements.outputs": ("TerraformOutput",),
    "tree.policy.policies": ("Policies", "PolicyElement"),
    "tree.elements.provider": ("TerraformProvider",),
    "tree.elements.moved_from": ("moved_from",),
    "tree.elements.remote_states": ("TerraformRemoteState", *_kinds.READER_CLASSES.values()),
    "tree.elements.repeats": ("collect", "collect_by_key"),
    "tree.elements.resources": ("TerraformDataSource", "TerraformResource"),
    "tree.elements.stack": ("Resource", "Stage", "TerraformStack"),
    "tree.policy.protection": ("protect",),
    "tree.policy.tags": ("Tags",),
}
_OWN = {name: module for module, names in _MODULES.items() for name in names}

# Our commands set it, for an app whose command has no place for the runner.
if _environ.get("CLOUDRES_GUARD"):
    _import_module(f"{__name__}.guard.loading").install()


def _public_names() -> list[str]:
    of_core = _import_module(f"{__name__}.hosts.core").core.__all__
    return sorted({*_OWN, *filter(_may_be_the_cores, of_core)})


def _may_be_the_cores(name: str) -> bool:
    """Terraform has no Swift backend any more, and `cloudres migrate` does the work of MigrateIds."""
    return name[:1].isupper() and name != "MigrateIds" and "Swift" not in name


def __getattr__(name: str) -> object:
    if name == "__all__":
        return _public_names()
    if name in _OWN:
        home = _import_module(f"{__name__}.{_OWN[name]}")
        if _OWN[name].startswith("expressions"):
            _import_module(f"{__name__}.tree.elements")  # It writes expressions, under a stock App too.
    elif _may_be_the_cores(name) and hasattr(core := _import_module(f"{__name__}.hosts.core").core, name):
        home = core
    else:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(home, name)
    return globals()[name]


def __dir__() -> list[str]:
    return _public_names()
