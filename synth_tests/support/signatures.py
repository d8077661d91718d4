"""The shape of the public API, read from the package, and its notation in `released_api.txt`.

At a release, `python -m synth_tests.support.signatures > synth_tests/project/released_api.txt` records it.
"""

import dis
import enum
import importlib
import inspect
import re
import textwrap
from inspect import Parameter
from typing import NamedTuple

PACKAGE = "cloudres_cdktf"
MODULES = [
    "",
    ".adopt.convert",
    ".adopt.importing",
    ".adopt.migrating",
    ".azure.cloud_hsm_cluster",
    ".catalog",
    ".fetch",
    ".hcl",
    ".testing",
    ".workflow",
]
# Public by use, although no module exports them.
REACHED = {
    "Node": lambda api: type(api.Testing.app().node),
}
# Only the package makes these, from arguments that a program cannot get.
NOT_CONSTRUCTED = re.compile(
    r"\w*Ref|\w*OutputReference|Aspects|Dynamic|Node|TerraformCount|TerraformIterator"
)
# These are bindings, whose keywords come from a declaration; the tests of generated code hold those.
DECLARED = ("DataConfig", "DataResource")
LEGEND = """\
# What the last release let a program call and read. synth_tests/support/signatures.py writes this file.
# `name=` is an optional parameter or a settable attribute, `@name` is called on the class, `new` is the
# constructor, and `**Name` is every keyword of that struct. A class also has the members of its bases.
"""
POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)


class Entry(NamedTuple):
    """A function (`call` alone), a class, or a struct, whose keywords can be read back as attributes."""

    kind: str
    bases: tuple = ()
    call: list | None = None
    members: dict | None = None


def find(name):
    """The object that a dotted name below the package stands for."""
    if name in REACHED:
        return REACHED[name](importlib.import_module(PACKAGE))
    module, _, last = f"{PACKAGE}.{name}".rpartition(".")
    return getattr(importlib.import_module(module), last)


def exported_names():
    for suffix in MODULES:
        for name in importlib.import_module(PACKAGE + suffix).__all__:
            yield f"{suffix}.{name}".lstrip(".")


def parameters(function, skip=0):
    found = list(inspect.signature(function).parameters.values())[skip:]
    # An underscore only says that this override has no use for the argument.
    return [parameter.replace(name=parameter.name.lstrip("_") or "_") for parameter in found]


def method_parameters(cls, name):
    """What a caller may pass. `**options` stands for the keywords of the method that it overrides."""
    found = []
    for owner in cls.__mro__:
        declared = vars(owner).get("__signature__") if name == "__init__" else None
        if declared is not None:
            own = parameters(cls)
        elif name not in vars(owner):
            continue
        elif owner.__module__ == "builtins":
            break
        else:
            own = parameters(getattr(owner, name), skip=0 if is_static(owner, name) else 1)
        if found and not all(parameter.kind.name.startswith("VAR_") for parameter in found):
            known = {parameter.name for parameter in found}
            own = found[:-1] + [p for p in own if p.kind >= p.KEYWORD_ONLY and p.name not in known]
        found = own
        if not found or found[-1].kind is not Parameter.VAR_KEYWORD:
            break
    return found


def is_static(cls, name):
    return isinstance(inspect.getattr_static(cls, name), staticmethod | classmethod)


def instance_attributes(cls):
    """Names that a class declares or that its constructors assign."""
    names = {field.name for field in getattr(cls, "__attrs_attrs__", ())}
    for owner in cls.__mro__:
        names.update(inspect.get_annotations(owner))
        constructor = inspect.unwrap(vars(owner).get("__init__", len))
        if inspect.isfunction(constructor):
            names.update(op.argval for op in dis.get_instructions(constructor) if op.opname == "STORE_ATTR")
    return names


def member(cls, name):
    """A member's notation and, for a method, its parameters. None if the class lacks it."""
    missing = object()
    raw = inspect.getattr_static(cls, name, missing)
    if issubclass(cls, enum.Enum) and name in cls.__members__:
        return name, None
    if name.isupper() and raw is not missing:
        return f'{name}:"{getattr(cls, name)}"', None
    if inspect.isfunction(getattr(raw, "__func__", raw)):
        return "@" * is_static(cls, name) + name, method_parameters(cls, name)
    if inspect.isdatadescriptor(raw) and not inspect.ismemberdescriptor(raw):
        return name + "=" * (not is_read_only(cls, name)), None
    if raw is missing and name not in instance_attributes(cls):
        return None
    return name, None


def is_read_only(cls, name):
    raw = inspect.getattr_static(cls, name, None)
    return isinstance(raw, property) and raw.fset is None


def write_parameters(found, structs, owner=""):
    keywords = [parameter for parameter in found if parameter.kind is Parameter.KEYWORD_ONLY]
    words, spread = [], []
    for name, fields in sorted(structs.items(), key=lambda item: (-len(item[1]), owner not in item[0])):
        if len(fields) > 3 and all(spelled(field) in map(spelled, keywords) for field in fields):
            keywords = [keyword for keyword in keywords if spelled(keyword) not in map(spelled, fields)]
            spread.append(f"**{name}")
    unnamed = [parameter for parameter in found if parameter.kind is Parameter.POSITIONAL_ONLY]
    for parameter in found:
        if parameter.kind in POSITIONAL:
            words += [spelled(parameter)] + ["/"] * (bool(unnamed) and parameter is unnamed[-1])
    rest = [f"*{parameter.name}" for parameter in found if parameter.kind is Parameter.VAR_POSITIONAL]
    words += (rest or ["*"] * bool(keywords)) + [spelled(keyword) for keyword in keywords] + spread
    return f"({' '.join(words + ['**'] * any(p.kind is p.VAR_KEYWORD for p in found))})"


def spelled(parameter):
    return parameter.name + "=" * (parameter.default is not Parameter.empty)


def read_parameters(text, entries):
    found, kind = [], Parameter.POSITIONAL_OR_KEYWORD
    for word in text.split():
        if word == "/":
            found = [parameter.replace(kind=Parameter.POSITIONAL_ONLY) for parameter in found]
        elif word == "**":
            found.append(Parameter("keywords", Parameter.VAR_KEYWORD))
        elif word.startswith("**"):
            found += entries[word[2:]].call
        elif word.startswith("*"):
            found += [Parameter(word[1:], Parameter.VAR_POSITIONAL)] if word[1:] else []
            kind = Parameter.KEYWORD_ONLY
        else:
            default = None if word.endswith("=") else Parameter.empty
            found.append(Parameter(word.rstrip("="), kind, default=default))
    return found


def read_record(text):
    """Each entry by name. A class's members include those of its bases."""
    entries = {}
    for line in re.sub(r"\n +", " ", re.sub(r"#.*\n", "", text)).splitlines():
        kind, name, call, bases, rest = re.fullmatch(
            r"(\w+) ([\w.]+)(?:\((.*?)\))?(?: < ([\w. ]+))?(?:: (.*))?", line
        ).groups()
        bases = tuple((bases or "").split())
        members = {key: value for base in bases for key, value in entries[base].members.items()}
        members.pop("new", None)
        for word, given in re.findall(r'(\w+:".*?"|[@\w=]+)(\(.*?\))?', rest or ""):
            found = read_parameters(given[1:-1], entries) if given else None
            members[re.search(r"\w+", word)[0]] = word, found
        entries[name] = Entry(kind, bases, None if call is None else read_parameters(call, entries), members)
    return entries


def is_struct(cls):
    return hasattr(cls, "__jsii_name_mapping__")


def public_members(cls):
    """Without what Python's own classes give, and without the methods that a reference only refuses."""
    inherited = [base for base in cls.__mro__ if base.__module__ in ("builtins", "enum", "typing")]
    names = {*dir(cls), *getattr(cls, "__members__", ()), *instance_attributes(cls)}
    for name in sorted(name for name in names if not name.startswith("_")):
        word, found = member(cls, name)
        open_ended = found is None or [parameter.name for parameter in found] == ["args", "kwargs"]
        if not (open_ended and any(name in vars(base) for base in inherited)):
            yield name, word, found


def record():
    objects = {name: find(name) for name in [*exported_names(), *REACHED]}
    classes = {name: found for name, found in objects.items() if inspect.isclass(found)}
    structs, written = {}, {}
    keywords = {name: method_parameters(cls, "__init__") for name, cls in classes.items() if is_struct(cls)}
    for name in sorted(keywords, key=lambda name: (len(keywords[name]), name)):
        yield f"struct {name}{write_parameters(keywords[name], structs if len(keywords[name]) > 4 else {})}"
        structs[name] = keywords[name]
    for name in sorted(classes.keys() - structs, key=lambda name: (len(classes[name].__mro__), name)):
        cls = classes[name]
        above = [other for other in written if classes[other] in cls.__mro__[1:]]
        bases = [base for base in above if not any(classes[base] in classes[o].__mro__[1:] for o in above)]
        inherited = {key: word for base in bases for key, word in written[base].items()}
        written[name] = {
            key: word + ("" if found is None else write_parameters(found, structs))
            for key, word, found in public_members(cls)
        }
        words = [word for key, word in written[name].items() if inherited.get(key) != word]
        interface = getattr(cls, "_is_protocol", False)
        implicit = issubclass(cls, enum.Enum | BaseException) or hasattr(cls, "__total__") or name in DECLARED
        if not (interface or implicit or NOT_CONSTRUCTED.fullmatch(name.rpartition(".")[2])):
            given = method_parameters(cls, "__init__")
            words = [f"new{write_parameters(given, structs, name)}"] * bool(given) + words
        heading = f"{'interface' if interface else 'class'} {name}" + f" < {' '.join(bases)}" * bool(bases)
        yield heading + f": {' '.join(words)}" * bool(words)
    for name, found in objects.items():
        if inspect.isfunction(found):
            yield f"def {name}{write_parameters(parameters(found), structs)}"


if __name__ == "__main__":
    print(LEGEND, end="")
    for entry in record():
        print(textwrap.fill(entry, 120, subsequent_indent="    ", break_on_hyphens=False))
