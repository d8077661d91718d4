"""Values for every settable field, made from Terraform's dump without the product's schema model."""

import itertools
import json

from synth_tests.support.standin.values import members

SECTIONS = {
    "resource": "resource_schemas",
    "data": "data_source_schemas",
    "ephemeral": "ephemeral_resource_schemas",
}


def provider_values(schema):
    values = {"provider": _Filler().block(schema["provider"]["block"])}
    for kind, section in SECTIONS.items():
        values[kind] = {
            name: _Filler().block(entry["block"]) for name, entry in schema.get(section, {}).items()
        }
    return values


def differences(given, found, block, path):
    """The places where Terraform's value of a block is not the given one."""
    for name, entry, mode, inner in members(block):
        if name not in given or entry.get("write_only"):
            continue
        here, wanted, got = f"{path}.{name}", given[name], found.get(name)
        if not mode:
            if _ordered(wanted, entry["type"]) != _ordered(got, entry["type"]):
                yield f"{here}: gave {wanted}, found {got}"
        elif got is None or (mode not in ("single", "group") and len(wanted) != len(got)):
            yield f"{here}: gave {wanted}, found {got}"
        elif mode == "set":
            for item in wanted:
                yield from min((list(differences(item, other, inner, here)) for other in got), key=len)
        elif mode in ("list", "map"):
            for key in wanted if mode == "map" else range(len(wanted)):
                yield from differences(wanted[key], got[key], inner, f"{here}[{key}]")
        else:
            yield from differences(wanted, got, inner, here)


def _ordered(value, type_):
    match type_ if value is not None else None:
        case ["list", element]:
            return [_ordered(item, element) for item in value]
        case ["set", element]:
            return sorted({json.dumps(_ordered(item, element), sort_keys=True) for item in value})
        case ["map", element]:
            return {key: _ordered(item, element) for key, item in value.items()}
        case ["object", types, *_]:
            return {key: _ordered(value.get(key), member) for key, member in types.items()}
    return value


class _Filler:
    """Fills a shape wholly where it first meets it, and sparsely after that, so wafv2's trees stay small."""

    def __init__(self):
        self._serials = itertools.count(1)
        self._shape_by_id = {}
        self._shapes = {}
        self._filled = set()

    def block(self, block):
        whole = self._shape(block) not in self._filled
        self._filled.add(self._shape(block))
        values = {}
        for name, entry, mode, inner in members(block):
            is_block = "nesting_mode" in entry
            required = entry.get("required") or entry.get("min_items")
            # One string keeps the members of a set apart.
            wanted = whole or (not values and entry.get("type") == "string")
            if required or (wanted and (is_block or entry.get("optional"))):
                values[name] = (
                    self._nested(entry if is_block else inner, mode, inner)
                    if mode
                    else self._value(entry["type"])
                )
        return values

    def _nested(self, limits, mode, inner):
        if mode in ("single", "group"):
            return self.block(inner)
        first_time = self._shape(inner) not in self._filled
        count = max(limits.get("min_items", 0), 2 if mode == "list" and first_time else 1)
        items = [self.block(inner) for _ in range(min(count, limits.get("max_items") or count))]
        return {f"Key-{index}_x": item for index, item in enumerate(items)} if mode == "map" else items

    def _value(self, type_):
        serial = next(self._serials)
        match type_:
            case "string":
                return f'v{serial} "é"\\n\n' if serial % 7 == 0 else f"v{serial}"
            case "number":
                return serial + 0.5 if serial % 3 == 0 else serial
            case "bool":
                return serial % 2 == 0
            case "dynamic":
                return {"someKey": [f"v{serial}", serial, True], "other-key": {"inner_key": "x"}}
            case ["list" | "set", element]:
                return [self._value(element) for _ in range(2 if isinstance(element, str) else 1)]
            case ["map", element]:
                return {"some-Key_1": self._value(element)}
            case ["tuple", items]:
                return [self._value(item) for item in items]
            case ["object", types, *_]:
                return {name: self._value(member) for name, member in types.items()}
        raise ValueError(f"No value for the type {type_}.")

    def _shape(self, block):
        if id(block) not in self._shape_by_id:
            shape = tuple(
                (name, mode, self._shape(inner) if mode else str(entry["type"]), *map(entry.get, _FLAGS))
                for name, entry, mode, inner in members(block)
            )
            # The block is kept, so that its id is not used again.
            self._shape_by_id[id(block)] = self._shapes.setdefault(shape, len(self._shapes)), block
        return self._shape_by_id[id(block)][0]


_FLAGS = ("required", "optional", "min_items", "max_items")
