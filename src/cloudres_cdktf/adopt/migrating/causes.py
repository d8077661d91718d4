"""Why a value differs from CDKTF's, and how to keep it. docs/guides/migrating.md lists the causes."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable, Collection
from decimal import Decimal
from typing import Any, NamedTuple

from cloudres_cdktf.adopt.migrating.comparing import ABSENT, Mismatch, folded
from cloudres_cdktf.adopt.migrating.meaning import meaning, parts_of
from cloudres_cdktf.config.links import CROSS_STACK_INPUT, CROSS_STACK_OUTPUT


class Cause(NamedTuple):
    text: str
    remedy: str


UNSTABLE = Cause(
    "The old program gives another value each time it runs, so this cannot be compared.",
    "Fix the value while you migrate. Times, random values and the order of a set are the usual reasons.",
)
STACK_ORDER = Cause(
    "A `depends_on` or `node.add_dependency` across stacks now orders them.", "Remove that dependency."
)
MISSING_STACK = Cause("Only one of the programs makes this stack.", "Make the same stacks in both.")
PUBLIC_NAME = Cause(
    "Before 0.17, CDKTF made other names. What sets this variable or reads this output needs the new one.",
    "Give the construct its old name with `override_logical_id`.",
)
UNPAIRED = Cause(
    "Each program makes a block of this type that the other does not, and their constructs do not match.",
    "If they are one object, give it the old name with `override_logical_id`, or add a `TerraformMoved`.",
)
ARCHIVE_BYTES = Cause(
    "The archive holds the same files. CDKTF's bytes depended on file times, and ours do not.",
    "The old bytes cannot be kept, so what hashes the archive is updated once.",
)
NO_ARCHIVE = Cause(
    "CDKTF wrote no archive, as when a path has a space in it.", "Nothing can have used it, so accept this."
)
ASSET_HASH = Cause(
    "The hash of an asset or of the local modules now covers file names too, so its path is new.",
    "Give the asset its old hash as `asset_hash=`, or for modules set `cdktfStaticModuleAssetHash` to it in "
    "the context. The path then stays when files change, so change or remove that with the next edit.",
)
ASSET_FILES = Cause(
    "An asset no longer holds `.git`, state or output, and follows links in another way.",
    "Move those files out of the asset's folder, and deploy that before you migrate.",
)
REWRITTEN_ASSET = Cause(
    "The asset holds a file whose imports are rewritten, so its hash will change.",
    "Move that file out of the asset's folder, and deploy that before you migrate.",
)

_STRING_METHODS = {
    *("replace()", "split()", "substr()", "trimspace()", "trim()", "trimprefix()", "trimsuffix()"),
    *("upper()", "lower()", "regexall()", "join()", "format()"),
}
_HASH = re.compile("[0-9A-Fa-f]{32}")
_LARGEST_EXACT = 2**53
# A dropped operand, a path below an item of a set as one key, and a tuple type without its list.
_INVALID = re.compile(r' undefined\)|\.\d+\[\\"\w+[\[.]|^"tuple\(\w')


def _kind(part: tuple[Any, ...]) -> str:
    """`-a` and `a - b` have one operator."""
    return f"{part[0]} of {len(part) - 1}" if part[0].startswith("operator") else str(part[0])


class _Evidence:
    def __init__(self, mismatch: Mismatch) -> None:
        self.address, self.keys, self.old, self.new = mismatch[:4]
        self.is_added = self.old is ABSENT
        self.old_text, self.new_text = ("" if v is ABSENT else json.dumps(v) for v in (self.old, self.new))
        self.old_parts, self.new_parts = (list(parts_of(meaning(value))) for value in (self.old, self.new))
        before, after = (
            Counter(_kind(part) for part in parts if isinstance(part, tuple))
            for parts in (self.old_parts, self.new_parts)
        )
        self.gained = set(after - before)
        """The functions and operators that the new value has more of."""

        self.is_setting = self.address == "terraform"
        self.has_code = not isinstance(self.new_parts[0], str)

    def is_under(self, *names: str) -> bool:
        return any(name in self.keys for name in names)

    def has_more(self, test: Callable[[Any], bool]) -> bool:
        return sum(map(test, self.new_parts)) > sum(map(test, self.old_parts))

    def is_same_without(self, pattern: str) -> bool:
        return re.sub(pattern, "", self.old_text) == re.sub(pattern, "", self.new_text)

    def keys_of(self, parts: list[Any]) -> set[str]:
        entries = (part for part in parts if isinstance(part, tuple) and part[0] == "entry")
        return {entry[1] for entry in entries if isinstance(entry[1], str)}

    @property
    def respelt(self) -> list[tuple[str, str]]:
        before, after = self.keys_of(self.old_parts), self.keys_of(self.new_parts)
        return [(old, new) for old in before - after for new in after - before if folded(old) == folded(new)]


def _loses_local_backend(it: _Evidence) -> bool:
    return it.new is ABSENT and it.keys[1:] in ((), ("local",))


def _unescaped(text: str) -> str:
    return text.replace('\\"', '"').replace("\\n", "\n")


def _is_call(part: Any, name: str, arguments: int) -> bool:
    return isinstance(part, tuple) and part[0] == name and len(part) == arguments + 1


# The first that applies is taken.
_RULES: list[tuple[Callable[[_Evidence], object], str, str]] = [
    (
        lambda it: (
            _INVALID.search(it.old_text) or (it.is_under("replace_triggered_by") and "${" in it.old_text)
        ),
        "CDKTF wrote what Terraform refuses, and this is what was meant.",
        "No deploy can have used the old value, so accept the new one.",
    ),
    (
        lambda it: "e+298" in it.old_text,
        "CDKTF left a number's placeholder in the text. Here it is the number.",
        "That text is refused here. Accept the number, or write fixed text in its place.",
    ),
    (
        lambda it: it.is_setting and it.keys[:1] == ("backend",) and _loses_local_backend(it),
        "CDKTF kept the local backend beside the one from `add_override`, and Terraform refuses two.",
        "Accept this if the state is in the other backend. If it is local, remove the override.",
    ),
    (
        lambda it: not it.has_code and isinstance(it.old, str) and _unescaped(it.old) == it.new,
        "Outside a function, CDKTF's `Fn.raw_string` put backslashes into the text.",
        "Write the old text as a plain string, with its backslashes.",
    ),
    (
        lambda it: it.address.startswith("moved ") and (it.address.endswith("[0]") or it.new is ABSENT),
        "CDKTF lost the index of `move_to(target, 0)`.",
        "Leave the index out.",
    ),
    (
        lambda it: (
            CROSS_STACK_OUTPUT in (it.old_text if it.is_under("depends_on") else "")
            or (it.new is ABSENT and (CROSS_STACK_OUTPUT in it.address or CROSS_STACK_INPUT in it.address))
        ),
        "A `depends_on` across stacks now only orders the stacks, and needs no output between them.",
        "The old form cannot be kept. Only that output goes, and no resource changes.",
    ),
    (
        lambda it: CROSS_STACK_INPUT in it.address and it.keys[:1] == ("config",) and not it.respelt,
        "CDKTF read another stack's state from the wrong place if its path was relative or overridden.",
        "This is where that stack's state is, so accept it.",
    ),
    (
        lambda it: it.is_added and it.keys == ("provider",),
        "`import_from` with a provider now gives the resource that provider too.",
        "Leave the provider out of `import_from`.",
    ),
    (
        lambda it: not it.keys and it.is_added and not it.address.startswith(("local.", "moved ")),
        "Only the new program makes this block. Aspects on the app now run, and visit what aspects make.",
        "Remove the aspect that makes it.",
    ),
    (
        lambda it: not it.keys and it.new is ABSENT,
        "Only the old program makes this block.",
        "If it has another address now, give it the old one with `override_logical_id`.",
    ),
    (
        lambda it: (
            it.is_under("required_providers")
            or (it.address.startswith("module.") and it.keys == ("version",))
        ),
        "Bindings require the source and the exact version that they were generated from.",
        "Set the old version in cdktf.json, or pass the old constraint to the construct.",
    ),
    (
        lambda it: it.is_under("depends_on"),
        "`node.add_dependency` now gives `depends_on`, where CDKTF ignored it.",
        "Remove the call. If it stays, only the order changes, and a data source may be read later.",
    ),
    (
        lambda it: it.is_added and it.is_under("connection"),
        "CDKTF dropped the snake-case keys of a `connection` that is a dict.",
        "Remove the key. Only a provisioner uses a connection, so keeping it changes no plan.",
    ),
    (
        lambda it: it.is_added and it.is_under("precondition"),
        "CDKTF dropped an output's `precondition`.",
        "Remove it.",
    ),
    (
        lambda it: any("_" in new and old != old.lower() for old, new in it.respelt),
        "In a function or an untyped value, CDKTF gave a struct camel-case keys. It now has Terraform's.",
        "Write a dict with the old keys in place of the struct.",
    ),
    (
        lambda it: it.respelt,
        "CDKTF changed these keys to snake case. Here they stay as written.",
        "Write the keys as the old value has them.",
    ),
    (
        lambda it: it.gained == {"tostring()"},
        "An f-string of a number or a boolean is now text. CDKTF kept the type.",
        "Pass the reference itself, without the f-string or `str()`.",
    ),
    (
        lambda it: not it.is_added and it.gained & _STRING_METHODS,
        "A string method or a slice on a reference now takes effect. CDKTF applied it to the placeholder.",
        "Remove it, and pass the reference without `.replace()`, `.split()[-1]`, `[:63]` or the like.",
    ),
    (
        lambda it: not it.is_added and any(kind.startswith("operator") for kind in it.gained),
        "Arithmetic on a reference now takes effect. CDKTF lost it, and an operand that was 0 or False.",
        "Remove the arithmetic.",
    ),
    (
        lambda it: it.has_more(lambda part: _is_call(part, "lookup()", 3)) and not it.is_added,
        'CDKTF dropped a default of `Fn.lookup` that was 0, "" or False.',
        "Remove the default. If it stays, it is used only where the old lookup failed.",
    ),
    (
        lambda it: it.has_more(lambda part: part is None),
        "CDKTF dropped `None` from lists and dicts. Here it is null.",
        "Leave the item out.",
    ),
    (
        lambda it: (
            it.has_more(lambda part: isinstance(part, Decimal) and abs(part) > _LARGEST_EXACT)
            or (type(it.old) is int and abs(it.old) >= _LARGEST_EXACT)
        ),
        "CDKTF rounded integers past 2^53.",
        "Write the rounded number.",
    ),
    (
        lambda it: it.is_added and it.keys and not it.is_setting,
        "CDKTF did not write this. It dropped snake-case keys of a dict in a list, writes to a list's item, "
        "and aspects on the app.",
        "Remove the key, the assignment or the aspect that sets it.",
    ),
    (
        lambda it: it.is_under("dynamic") and "each." in it.new_text and "each." not in it.old_text,
        "In a dynamic block, CDKTF gave the block's own iterator where the resource's was used.",
        "Use the block's iterator there.",
    ),
    (
        lambda it: "?" in it.new_text and it.has_code and it.is_same_without(r"[()\s]"),
        "CDKTF put no parentheses around `Fn.conditional` inside an operator.",
        "Nest the calls as Terraform read the old expression.",
    ),
    (
        lambda it: it.has_code and "$${" in it.old_text and it.is_same_without(r'[$"\\{}]'),
        "CDKTF turned a `$` before a reference into the text `${`.",
        "Write the old text, in `literal()`.",
    ),
    (
        lambda it: it.has_code and it.is_same_without(r'[\\"%\s]'),
        "CDKTF read backslashes, quotes and `%{` in a function's argument as HCL. Here they are text.",
        'Undo the escaping: write "\\n" for "\\\\n". Put HCL that is meant as HCL into `expression()`.',
    ),
    (
        lambda it: not it.is_setting and (it.new is ABSENT or {type(it.old), type(it.new)} == {list}),
        "Perhaps a list or a dict is changed after a struct was made from it. A struct copies them now.",
        "Finish the list or the dict before you make the struct.",
    ),
]
_UNKNOWN = Cause(
    "It matches no known cause.",
    "Write the old value in its place, or set it with `add_override`.",
)


def cause_of(mismatch: Mismatch, asset_hashes: Collection[str]) -> Cause:
    """`asset_hashes` has those of both programs."""
    evidence = _Evidence(mismatch)
    old, new = (
        _HASH.sub(lambda found: "HASH" if found[0].upper() in asset_hashes else found[0], text)
        for text in (evidence.old_text, evidence.new_text)
    )
    if old == new:
        return ASSET_HASH
    return next((Cause(text, remedy) for applies, text, remedy in _RULES if applies(evidence)), _UNKNOWN)
