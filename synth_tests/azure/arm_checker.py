"""Judges a request by Microsoft's definitions as azapi does, and makes requests with every property set.

It shares no code with the generator.
"""

import re
from functools import cache

import re2
from hypothesis import HealthCheck, Phase, find, settings
from hypothesis import strategies as st

REQUIRED, READ_ONLY = 1, 2
UNKNOWN = "${var.unknown}"
"""Stands where no string could be found that fits a pattern."""


def is_settable(entry):
    return bool(entry["flags"] & REQUIRED or not entry["flags"] & READ_ONLY)


class Checker:
    def __init__(self, definitions):
        self.definitions = definitions

    def at(self, reference):
        return self.definitions[int(reference["$ref"][2:])]

    def problems(self, reference, value, path=""):
        type_ = self.at(reference)
        kind = type_["$type"]
        if value is None or value == UNKNOWN or kind == "AnyType":
            return
        if kind in ("ObjectType", "DiscriminatedObjectType"):
            yield from self._object_problems(type_, value, path)
        elif kind == "UnionType":
            if all(list(self.problems(each, value)) for each in type_["elements"]):
                yield f"{path} is none of its choices"
        elif kind == "ArrayType":
            if type(value) is not list or not within(type_, "Length", len(value)):
                yield f"{path} is no list of the right length"
            else:
                for index, item in enumerate(value):
                    yield from self.problems(type_["itemType"], item, f"{path}[{index}]")
        elif not is_scalar(type_, value):
            yield f"{path} is not {type_}"

    def _object_problems(self, type_, value, path):
        if type(value) is not dict:
            yield f"{path} is no object"
            return
        properties, further = type_.get("properties"), type_.get("additionalProperties")
        if "discriminator" in type_:
            if value.get(type_["discriminator"]) not in type_["elements"]:
                yield f"{path} is of no known kind"
                return
            element = self.at(type_["elements"][value[type_["discriminator"]]])
            properties = element["properties"] | type_["baseProperties"]
        for key, item in value.items():
            if key in properties and is_settable(properties[key]):
                yield from self.problems(properties[key]["type"], item, f"{path}.{key}")
            elif key not in properties and further:
                yield from self.problems(further, item, f"{path}.{key}")
            else:
                yield f"{path}.{key} is unknown or read-only"
        for key, entry in properties.items():
            if entry["flags"] & (REQUIRED | READ_ONLY) == REQUIRED and key not in value:
                yield f"{path}.{key} is missing"


class Filler(Checker):
    """Sets every property of an object where it first meets it, and after that the required ones."""

    def __init__(self, definitions, turn):
        super().__init__(definitions)
        self._turn, self._seen = turn, set()
        self.turns = 1
        """How many it takes to meet every variant of the unions that it met."""
        self.properties = 0

    def value(self, reference):
        type_ = self.at(reference)
        match type_["$type"]:
            case "ObjectType" | "DiscriminatedObjectType":
                return self._object(type_)
            case "UnionType":
                return self.value(type_["elements"][0])
            case "ArrayType":
                return [self.value(type_["itemType"]) for _ in range(type_.get("minLength") or 1)]
            case "StringLiteralType":
                return type_["value"]
            case "StringType":
                return text_for(type_.get("pattern", ""), type_.get("minLength"), type_.get("maxLength"))
            case "IntegerType":
                return type_.get("minValue", min(1, type_.get("maxValue", 1)))
            case "BooleanType":
                return False
        return {"Any_Key": [1, "two"]}

    def _object(self, type_):
        is_new = id(type_) not in self._seen
        self._seen.add(id(type_))
        properties = type_.get("properties")
        if "discriminator" in type_:
            elements = list(type_["elements"].values())
            if not elements:
                return None
            self.turns = max(self.turns, len(elements))
            element = self.at(elements[self._turn % len(elements) if is_new else 0])
            properties = element["properties"] | type_["baseProperties"]
        wanted = (
            (key, entry)
            for key, entry in properties.items()
            if entry["flags"] & REQUIRED or (is_new and is_settable(entry))
        )
        entries = {key: self.value(entry["type"]) for key, entry in wanted}
        if is_new and "additionalProperties" in type_:
            entries["Some.Key_x"] = self.value(type_["additionalProperties"])
        self.properties += len(entries)
        return {key: item for key, item in entries.items() if item is not None}


def within(type_, measure, size):
    return type_.get(f"min{measure}", size) <= size <= type_.get(f"max{measure}", size)


def is_scalar(type_, value):
    match type_["$type"]:
        case "StringLiteralType":
            return value == type_["value"]
        case "BooleanType":
            return type(value) is bool
        case "IntegerType":
            return type(value) in (int, float)
    return (
        type(value) is str
        and within(type_, "Length", len(value))
        and matches(type_.get("pattern", ""), value)
    )


def matches(pattern, text):
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.search(pattern, text, options) is not None
    except re2.error:
        return True


@cache
def text_for(pattern, low, high):
    def fits(text):
        is_plain = text.isascii() and not re.search(r"[$%]\{", text)
        return is_plain and (low or 1) <= len(text) <= (high or len(text)) and matches(pattern, text)

    for text in ("a" * (low or 3), "00000000-0000-4000-8000-000000000000"):
        if fits(text):
            return text
    quickly = settings(
        max_examples=60, database=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    try:
        return find(st.from_regex(re.compile(pattern, re.ASCII), fullmatch=True), fits, settings=quickly)
    except Exception:
        return UNKNOWN
