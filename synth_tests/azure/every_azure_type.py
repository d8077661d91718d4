"""Builds each generated type with every property set, and has the checker judge what it would send.

`python -m synth_tests.azure.every_azure_type DEFINITIONS PROJECT` does it for a project in which
`cloudres azure add '*'` has run.
"""

import json
import sys
import warnings
from collections import Counter
from functools import lru_cache
from importlib import import_module
from pathlib import Path

from cloudres_cdktf import TerraformOutput, TerraformStack, TerraformVariable, Testing
from cloudres_cdktf.providers.azapi.provider import AzapiProvider
from cloudres_cdktf.schema.arm_api import SCOPE_IDS
from cloudres_cdktf.schema.arm_declaration import EMPTY_ENVELOPE
from cloudres_cdktf.tree.synth.synthesis import synthesize_stack
from synth_tests.azure.arm_checker import UNKNOWN, Checker, Filler

IDENTITY = {"type": "UserAssigned", "user_assigned_identities": ["/id"]}


def keywords_for(body, wire):
    """A request as Python arguments. A key that the class lacks raises KeyError."""
    if body.variants:
        body = body.variants[wire[body.fields[body.discriminator].keys[0]]]
    by_keys = {field.keys: field for field in body.fields.values() if field is not EMPTY_ENVELOPE}
    entries = {(key,): item for key, item in wire.items()}
    if ("properties",) not in by_keys:
        entries |= {("properties", key): item for key, item in entries.pop(("properties",), {}).items()}
    keywords = {"properties": {}} if wire.get("properties") == {} and "properties" in body.fields else {}
    for keys, item in entries.items():
        if keys in by_keys:
            keywords[by_keys[keys].name] = argument_for(by_keys[keys].type, item)
        else:
            keywords[by_keys[()].name] = argument_for(by_keys[()].type, {keys[0]: item})
    return keywords


def argument_for(type_, value):
    if type_.body and value is not None:
        return keywords_for(type_.body, value)
    if type_.kind == "list":
        return [argument_for(type_.element, item) for item in value]
    if type_.kind == "map":
        return {key: argument_for(type_.element, item) for key, item in value.items()}
    return value


def merged(body, secrets):
    if not (isinstance(body, dict) and isinstance(secrets, dict)):
        return body if secrets is None else secrets
    return body | {key: merged(body.get(key), item) for key, item in secrets.items()}


def without_empty_envelopes(value):
    if isinstance(value, list):
        return list(map(without_empty_envelopes, value))
    if not isinstance(value, dict):
        return value
    entries = {key: without_empty_envelopes(item) for key, item in value.items()}
    return {key: item for key, item in entries.items() if (key, item) != ("properties", {})}


def parent_of(api):
    if api.parent_type:
        return api.id_form.rsplit("/", 2)[0].replace("RESOURCE_ID", "/subscriptions/s")
    return SCOPE_IDS[api.scopes[-1]].replace("RESOURCE_ID", "/subscriptions/s")


def try_type(module, definitions, position, counts):
    """Yields what is wrong."""
    classes = [getattr(module, name) for name in module.__all__]
    counts["classes"] += len(classes)
    binding = next(each._arm for each in classes if hasattr(each, "_arm"))
    declaration, api, top = binding.declaration, binding.declaration.api, definitions[position]["body"]
    stack = TerraformStack(Testing.app(), "main")
    AzapiProvider(stack, "azapi")
    TerraformVariable(stack, "unknown")
    kind, fillers = binding.named(declaration.class_name), [Filler(definitions, 0)]
    found = kind.get(stack, "found", "${var.id}")
    TerraformOutput(stack, "all", value=[getattr(found, f.name) for f in declaration.readable(kind.__name__)])
    wanted = {}
    while declaration.kind == "resource" and len(wanted) < fillers[0].turns:
        wire = fillers[-1].value(top)
        wire["name"] = str(wire.get("name", "name"))
        # azapi takes these beside the body.
        beside = {key: wire.pop(key) for key in ["tags"] + ["identity"] * bool(api.identity) if key in wire}
        keywords = keywords_for(declaration.body, wire)
        if "tags" in beside:
            keywords["tags"] = beside["tags"] = {"a": "b"}
        if "identity" in beside:
            choices = declaration.body.fields["identity"].type.body.fields["type"].type.limits
            takes_ids = not choices or "UserAssigned" in choices.choices
            keywords["identity"] = IDENTITY if takes_ids else {"type": choices.choices[0]}
        wanted[f"r{len(wanted)}"] = wire, beside
        kind(stack, f"r{len(wanted) - 1}", parent=parent_of(api), **keywords)
        fillers.append(Filler(definitions, len(wanted)))
    requests = {}
    for method, action in declaration.actions.items():
        (source,) = [
            each
            for each in definitions
            if (each.get("resourceType", "").lower(), each.get("name")) == (api.type.lower(), action.name)
        ][:1]
        wire = Filler(definitions, 0).value(source["input"]) if action.input else {}
        given = {"body": wire} if action.whole else wire
        made = getattr(found, method)(
            **keywords_for(declaration.struct_body(action.input), given) if action.input else {}
        )
        TerraformOutput(
            stack, f"of_{method}", value=[getattr(made, f.name) for f in declaration.readable(action.output)]
        )
        requests[made.friendly_unique_id] = source.get("input"), wire

    configuration = synthesize_stack(stack)
    checker = Checker(definitions)
    for name, (wire, beside) in wanted.items():
        written = configuration["resource"]["azapi_resource"][name]
        sent = merged(written["body"], written.get("sensitive_body"))
        sent |= {key: written[key] for key in ("name", "location") if key in written}
        counts["bodies"] += 1
        counts["strings left to a variable"] += json.dumps(sent).count(UNKNOWN)
        if without_empty_envelopes(sent) != without_empty_envelopes(wire):
            yield "the request is not the one that was given"
        # azapi names even a type whose definition has no name, or a number for one.
        problems = checker.problems(top, sent | dict.fromkeys(beside))
        yield from (each for each in problems if not each.startswith(".name is ") or "StringType" in each)
    actions = {
        name: block
        for section in ("resource", "data")
        for name, block in configuration.get(section, {}).get("azapi_resource_action", {}).items()
    }
    for name, (reference, _) in requests.items():
        counts["actions"] += 1
        if reference and not str(actions[name].get("body")).startswith("${sensitive("):
            yield from checker.problems(reference, actions[name].get("body"), name)
    counts["properties"] += sum(filler.properties for filler in fillers)
    counts["resources" if declaration.kind == "resource" else "read-only types"] += 1


def try_all(folder, statuses, package="imports"):
    """The counts, and the problems by type. `statuses` are as `cloudres azure list --json` prints them."""
    load = lru_cache(maxsize=8)(lambda name: json.loads((folder / name).read_bytes()))
    index = {key.lower(): value["$ref"] for key, value in load("index.json")["resources"].items()}
    counts, problems = Counter(), {}
    for status in statuses:
        file, _, position = index[f"{status['type']}@{status['added']}".lower()].partition("#/")
        module = import_module(f"{package}.{status['module']}")
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            try:
                found = list(try_type(module, load(file), int(position), counts))
            except Exception as error:
                found = [f"{type(error).__name__}: {error}"]
        del sys.modules[module.__name__]
        delattr(sys.modules[module.__package__], module.__name__.rpartition(".")[2])
        if found:
            problems[status["type"]] = found
    return counts, problems


if __name__ == "__main__":
    from synth_tests.support.apps import cloudres

    definitions_folder, project = map(Path, sys.argv[1:3])
    sys.path.insert(0, str(project))
    listed = cloudres(
        "azure",
        "list",
        "--json",
        *sys.argv[3:],
        cwd=project,
        env={"CLOUDRES_AZURE_TYPES": str(definitions_folder)},
    )
    totals, faults = try_all(
        definitions_folder, [each for each in json.loads(listed.stdout) if each["added"]]
    )
    for type_name, lines in faults.items():
        print(type_name, lines[0][:300])
    print(dict(totals), f"{len(faults)} types with problems")
    sys.exit(bool(faults))
