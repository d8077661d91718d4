"""Decides whether an operation that meets a placeholder is right for any value, or refuses it."""

from __future__ import annotations

import io
import operator
import re
import sys
from collections.abc import Callable, Mapping, Sequence, Set
from itertools import islice
from pathlib import Path
from typing import Any, NoReturn

from cloudres_cdktf.common import reprs
from cloudres_cdktf.errors import UnknownValueError
from cloudres_cdktf.expressions.references import Reference, refuse
from cloudres_cdktf.guard import MARK
from cloudres_cdktf.guard.samples import depends_on_value, fitted
from cloudres_cdktf.hosts import tokens

__tracebackhide__ = True

# Functions with no effects, by module. A star stands for all that it has.
_TRIED = {
    "builtins": "len sorted min max int float bytes bytearray format",
    "re": "match fullmatch search findall finditer split sub subn escape",
    "textwrap": "indent fill wrap shorten",
    **dict.fromkeys(("posixpath", "ntpath"), "basename dirname split splitext normpath isabs"),
    "uuid": "uuid3 uuid5",
    "collections": "Counter",
    "string": "capwords",
    "_operator": "eq ne lt le gt ge contains getitem",
    "xml.sax.saxutils": "escape quoteattr",
    "_codecs": "encode",
    **dict.fromkeys(("fnmatch", "html", "shlex", "urllib.parse", "unicodedata", "ipaddress"), "*"),
    **dict.fromkeys(("math", "statistics", "decimal", "datetime"), "*"),
}
# These hand their arguments to the world outside, where a placeholder means nothing.
_OUTWARD = {
    **dict.fromkeys(("io", "_io"), "open"),
    **dict.fromkeys(("posix", "nt"), "system listdir"),
    "genericpath": "exists isfile isdir",
    "json": "dump",
    "glob": "glob iglob",
    "subprocess": "run call check_call check_output Popen",
}
_BARE_FIELDS = re.compile(r"%%|%(\(\w*\))?s|\{\{|\}\}|\{\w*\}")
_KNOWS_OF_TOKENS = re.compile(r"\$\\?\{|Token")
_MOST_KEYS = 1000

_AS_REFERENCE = "Token.as_string(text) is a reference, on which this becomes an expression."
_CHOOSE = "with Fn.conditional to choose."
_ADVICE = {
    "eq ne count index remove": f"Use Op.eq(a, b) or Fn.contains, {_CHOOSE}",
    "lt le gt ge sorted min max": "Use Fn.sort, or sort by something that Python knows.",
    "is": "Use Fn.conditional(reference, a, b).",
    "contains find rfind": f"Use Fn.strcontains or Fn.contains, {_CHOOSE}",
    "lookup": "Use Fn.lookup(table, key, default) or Fn.contains(keys, key).",
    "__and__ __sub__": "Use Fn.setintersection or Fn.setsubtract.",
    "len": "Use Fn.length_of.",
    "Counter fromkeys": "Use Fn.distinct.",
    "loop": 'Use Fn.replace with a /regular expression/, or for_list(Fn.split("", text), ...).',
    "getitem upper lower strip lstrip rstrip split replace removeprefix removesuffix": _AS_REFERENCE,
    "startswith endswith": f"Use Fn.startswith or Fn.endswith, {_CHOOSE}",
    "mod format ljust rjust zfill": "Use Fn.format.",
    "sub subn": "Use Fn.replace with a /regular expression/.",
    "match fullmatch search findall finditer": "Use Fn.regex or Fn.regexall.",
    "encode bytes bytearray": "Use Fn.base64encode, Fn.sha256 or the like.",
    "int float": "Use Fn.tonumber.",
    "quote": r"""For a URL use Fn.urlencode, and for a shell "'" + Fn.replace(text, "'", "'\\''") + "'".""",
    "quote_plus urlencode": "Use Fn.urlencode.",
    "outward": "Give the text to a resource, such as a local_file or an archive_file's source.",
}
_DOINGS = {
    "eq ne is __and__ __sub__": "compare",
    "lt le gt ge": "order",
    "contains": "search in or for",
    "lookup": "look up",
    "getitem": "cut",
    "loop": "loop over",
    "mod format": "format",
    "outward": "give a file or a program",
}


def refuse_operation(name: str) -> NoReturn:
    def entry(table: dict[str, str], default: str) -> str:
        return next((text for names, text in table.items() if name in names.split()), default)

    what = entry(_DOINGS, f"apply {name}() to")
    refuse(
        f"{what} a value that holds a reference",
        entry(_ADVICE, "Use a function of Fn, or have compute() run this at apply."),
    )


def judge_operator(name: str, function: Callable[..., Any], left: Any, right: Any) -> None:
    if isinstance(left, Reference):
        return  # Its class builds an expression, or refuses.
    if name in ("contains", "getitem") and isinstance(left, Mapping | Set):
        judge_lookup(left, right)
    elif name == "contains" and type(left) in (list, tuple):
        _judge_search(name, left, right)
    elif type(left) in (str, list, tuple, set, dict) and not (name == "mod" and _only_inserts(left)):
        _try(name, function, (left, right), {})


def _judge_search(name: str, items: Sequence[Any], wanted: Any) -> None:
    """Text needs no trial, which in a loop that fills a list would take its length cubed."""
    if not (isinstance(wanted, str) and all(isinstance(item, str) for item in items)):
        _try(name, operator.contains if name == "contains" else operator.countOf, (items, wanted), {})
        return
    text, texts = str.__str__(wanted), list(map(str.__str__, items))
    if name != "count" and text in texts:
        return
    # Different references count as different values, so only a fixed text can turn out to be the same.
    is_fixed = MARK not in text
    pairs = ((each, text) if is_fixed else (text, each) for each in texts if (MARK in each) == is_fixed)
    if any(fitted(*pair) is not None for pair in pairs):
        refuse_operation(name)


def judge_lookup(table: Any, key: Any) -> None:
    """A key that is not found may still turn out to be one of the fixed ones."""
    if isinstance(table, Reference) or not isinstance(table, Mapping | Set):
        return
    parts = key if type(key) is tuple else (key,)
    if not all(isinstance(part, str) or type(part) is int for part in parts) or key in table:
        return
    for other in islice(table, _MOST_KEYS):
        if isinstance(other, str) and str.__contains__(other, MARK):
            continue
        others = other if type(other) is tuple else (other,)
        if len(others) == len(parts) and all(map(_may_equal, parts, others)):
            refuse_operation("lookup")


def _may_equal(given: Any, fixed: Any) -> bool:
    if not (isinstance(given, str) and isinstance(fixed, str)):
        return type(given) is type(fixed) and given == fixed
    return str.__eq__(given, fixed) or (MARK not in str.__str__(fixed) and fitted(given, fixed) is not None)


def judge_call(function: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    name, module = getattr(function, "__name__", ""), getattr(function, "__module__", None) or ""
    owner: Any = getattr(function, "__self__", None)
    if getattr(function, "__objclass__", None) is str and args:
        owner, args = args[0], args[1:]
        if isinstance(owner, str):
            _try(name, function, (owner, *args), keywords)
    elif type(owner) is str:
        if not (name in ("format", "format_map") and _only_inserts(owner)):
            _try(name, getattr(str, name), (owner, *args), keywords)
    elif type(owner) in (list, tuple):
        _judge_search(name, owner, args[0] if args else None)
    elif type(owner) in (set, frozenset) and name != "remove":
        _try(name, getattr(type(owner), name), (owner, *args), keywords)
    elif isinstance(owner, re.Pattern) and _is_among(_TRIED, "re", name):
        _try(name, lambda _, *rest, **more: function(*rest, **more), (owner.pattern, *args), keywords)
    elif (module, name) == ("os", "getenv") and args:
        judge_lookup(sys.modules["os"].environ, args[0])
    elif _is_among(_TRIED, module, name) or (owner is dict and name == "fromkeys"):
        _try(name, function, args, keywords)
    elif _is_among(_OUTWARD, module, name):
        if name != "dump" or _is_file(keywords.get("fp", args[-1] if args else None)):
            refuse_operation("outward")
    elif name.startswith("write") and (isinstance(owner, Path) or _is_file(owner)):
        refuse_operation("outward")


def judge_repr(name: str, owner: object) -> None:
    """In bytes or in a file, synthesis could no longer find it."""
    is_written = name.startswith("write") and (isinstance(owner, Path) or _is_file(owner))
    if is_written or name in ("encode", "bytes", "bytearray"):
        raise UnknownValueError(f"Python cannot {'write' if is_written else 'encode'} this: {reprs.ADVICE}")


def _is_among(table: Mapping[str, str], module: str, name: str) -> bool:
    return not {name, "*"}.isdisjoint(table.get(module, "").split())


def _is_file(stream: object) -> bool:
    return isinstance(stream, io.TextIOWrapper) and stream not in (sys.stdout, sys.stderr)


def _only_inserts(template: Any) -> bool:
    return type(template) is str and not re.search("[%{]", _BARE_FIELDS.sub("", template))


def _try(name: str, function: Callable[..., Any], args: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    # The program's own functions are called once, by the program.
    args = tuple("\0" if callable(each) and name in ("sub", "subn") else each for each in args)
    if any(map(callable, [*args, *keywords.values()])):
        return
    is_question = name in ("contains", "startswith", "endswith", "match", "search", "fullmatch", "find")
    fixed = (each for each in args if type(each) is str and not tokens.STRING.search(each))
    if is_question and any(map(_KNOWS_OF_TOKENS.search, fixed)):
        return
    if depends_on_value(name, function, args, keywords):
        refuse_operation(name)
