"""Tries an operation with sample values in place of its placeholders."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from cloudres_cdktf.errors import UnknownValueError
from cloudres_cdktf.expressions.expressions import Interpolation, by_token
from cloudres_cdktf.expressions.numbers import NumberRef
from cloudres_cdktf.expressions.references import Reference
from cloudres_cdktf.hosts import tokens

Sample = dict[str, str]
"""A value for each placeholder."""

_USUAL = ("abc", "7", "2.5", "Z b/c-d_e.f:g,h=i@j+k&l<m>é", "10.0.0.7", "https://a.b/c", " a ", "a\nb")
_QUOTED = "a'b\"c"
_SCALAR = re.compile(r"-?\d+(\.\d+)?|true|false")
# Such as __HOST__, {{host}}, DB_HOST and db_host, which a program fills in and no value holds.
_BLANK = re.compile(r"[_{<@%$#\[]+\s*\w.*|[A-Z]{3,}|\w+_\w+")
_BLANK_FOR_A_REFERENCE = re.compile(rf"{_BLANK.pattern}|[\w-]{{4,}}")
_REGEX_SYNTAX = re.compile(r"\(\?P?<\w+>|\(\?[:a-z]+\)?|\{[\d,]+\}|\[\^?(?!\\)(.)[^\]]*\]|\\(.)|[\^$()?*+.]")
_PATTERNED = ("match", "fullmatch", "search", "findall", "finditer", "sub", "subn", "fnmatch", "fnmatchcase")
_MOST_TEXTS = 50
_MOST_PLACEHOLDERS = 4
_LONGEST = 100_000
_MOST_VERDICTS = 1000

_verdicts: dict[object, bool] = {}


class _NewReferenceError(Exception):
    """The operation built an expression, so a reference's class has dealt with it."""


def depends_on_value(name: str, function: Callable[..., Any], args: Any, keywords: dict[str, Any]) -> bool:
    """Whether some value gives another answer than the one that Terraform would make of Python's."""
    leaves = list(_leaves([args, list(keywords.values())]))
    if not all(type(leaf) in (str, int, type(None)) for leaf in leaves):
        return _differs(name, function, args, keywords, leaves)
    # A loop over resources repeats one operation with other references.
    keys = dict.fromkeys(key for leaf in leaves if type(leaf) is str for key in _placeholders(leaf))
    marks = {key: f"\0{index}{_is_scalar(key)}\\" for index, key in enumerate(keys)}
    shape = name, function, repr(_filled([args, keywords], marks))
    if shape not in _verdicts:
        if len(_verdicts) == _MOST_VERDICTS:
            _verdicts.clear()
        _verdicts[shape] = _differs(name, function, args, keywords, leaves)
    return _verdicts[shape]


def _differs(
    name: str, function: Callable[..., Any], args: Any, keywords: dict[str, Any], leaves: list[Any]
) -> bool:
    try:
        answer, has_failed = _comparable(function(*args, **keywords)), False
    except UnknownValueError:
        return False
    except Exception:
        answer, has_failed = None, True
    for sample in _samples(name, leaves):
        try:
            right = _comparable(function(*_filled(args, sample), **_filled(keywords, sample)))
        except Exception:
            continue  # Python would have said so, which is no silent mistake.
        try:
            if has_failed or _filled(answer, sample) != right:
                return True
        except (_NewReferenceError, UnknownValueError):
            return False
    return False


def fitted(template: str, text: str) -> Sample | None:
    """The values with which the template gives this text, if there are any."""
    template = str.__str__(template)
    first, *fixed = tokens.STRING.split(template)[::2]
    if not (fixed and text.startswith(first) and text[len(first) :].endswith(fixed[-1])):
        return None
    rest, values = text[len(first) : len(text) - len(fixed[-1])], []
    for part in fixed[:-1]:
        value, found, rest = rest.partition(part) if part else ("", " ", rest)
        if not found:
            return None
        values.append(value)
    sample = dict(zip(_placeholders(template), [*values, rest], strict=True))
    return sample if all(_SCALAR.fullmatch(sample[key]) for key in sample if _is_scalar(key)) else None


def _samples(name: str, leaves: list[Any]) -> Iterator[Sample]:
    texts = [str.__str__(leaf) for leaf in leaves if isinstance(leaf, str)]
    templates = [text for text in texts if tokens.STRING.search(text)]
    fixed = [text for text in texts if not tokens.STRING.search(text)][:_MOST_TEXTS]
    if name in _PATTERNED:
        fixed += [_example(option) for text in fixed for option in text.split("|")]
    if name in ("replace", "sub", "subn"):
        blank = _BLANK_FOR_A_REFERENCE if len(templates) > 1 else _BLANK
        fixed = [text for text in fixed if not blank.fullmatch(text)]
    numbers = [leaf for leaf in leaves if type(leaf) in (int, float)][:_MOST_TEXTS]
    homes: dict[str, list[str]] = {}
    for template in templates:
        for key in dict.fromkeys(_placeholders(template)):
            homes.setdefault(key, []).append(template)
    keys, rooms = list(homes), {key: _room(key, own) for key, own in homes.items()}

    def sample(base: str, own: Sample | None = None, order: int = 1) -> Sample:
        """Different references get different values, as programs that keep them in sets assume."""
        values = {key: f"{base}{index or ''}" for index, key in enumerate(keys[::order])}
        return {key: rooms[key](value) for key, value in (values | (own or {})).items()}

    for base in _USUAL if name in ("mod", "format") else (*_USUAL, _QUOTED):
        yield sample(base)
    yield sample("abc", order=-1)
    yield sample("~")
    if name in ("eq", "ne"):
        yield dict.fromkeys(keys, "7")
    for number in numbers:
        yield from (sample(str(number)), sample("x" * int(min(abs(number) + 1, _LONGEST))))
    for text in fixed:
        yield from (sample("abc", found) for each in templates[:_MOST_TEXTS] if (found := fitted(each, text)))
        for key in keys[:_MOST_PLACEHOLDERS]:
            yield from (
                sample("abc", {key: value}) for value in {f"x{text}x", *_overlaps(key, homes[key][0], text)}
            )


def _room(key: str, templates: list[str]) -> Callable[[str], str]:
    """Makes a sample into a value that could stand where the placeholder does.

    A value is taken to have several lines only on a line of its own, and spaces around it only at an end.
    """
    if _is_scalar(key):
        return lambda value: value if _SCALAR.fullmatch(value) else str(len(value))
    if any(key in map(str.strip, template.splitlines()) for template in templates):
        is_whole = key in templates
        return lambda value: value if is_whole else value.strip()
    is_at_end = any(template.startswith(key) or template.endswith(key) for template in templates)
    return lambda value: (
        re.sub(r"[\n\r\t]+(?=.)", "", value) if is_at_end else re.sub(r"[\n\r\t]", "", value).strip()
    )


def _overlaps(key: str, template: str, text: str) -> Iterator[str]:
    """The text, and what it lacks where it begins or ends in the fixed text beside the placeholder."""
    before, _, after = template.partition(key)
    cuts = range(min(len(text), _MOST_TEXTS) + 1)
    starts = [cut for cut in cuts if before.endswith(text[:cut])]
    ends = [len(text) - cut for cut in cuts if after.startswith(text[len(text) - cut :])]
    yield from (text[start:end] for start in starts for end in ends if start < end)


def _example(pattern: str) -> str:
    """Text that a simple regular expression, or a pattern of file names, matches."""
    classes = {"d": "7", "w": "a", "s": " ", "n": "\n", "b": "", "A": "", "Z": ""}
    return _REGEX_SYNTAX.sub(lambda match: match[1] or classes.get(match[2], match[2] or ""), pattern)


def _placeholders(text: str) -> list[str]:
    return [tokens.unescaped(match[0])[0] for match in tokens.STRING.finditer(text)]


def _is_scalar(key: str) -> bool:
    return isinstance(by_token.get(key), Interpolation)


def _leaves(value: Any, depth: int = 0) -> Iterator[Any]:
    if isinstance(value, NumberRef):
        yield str(value)
    elif type(value) is slice:
        yield from (value.start, value.stop)
    elif type(value) in (list, tuple, set, frozenset, dict) and depth < _MOST_TEXTS:
        for item in value.items() if type(value) is dict else value:
            yield from _leaves(item, depth + 1)
    else:
        yield value


def _filled(value: Any, sample: Sample) -> Any:
    def text_of(match: re.Match[str]) -> str:
        key, escapes = tokens.unescaped(match[0])
        if key not in sample:
            raise _NewReferenceError
        text = sample[key]
        for _ in range(escapes):
            text = json.dumps(text, ensure_ascii=False)[1:-1]
        return text

    if isinstance(value, str):
        return tokens.STRING.sub(text_of, str.__str__(value))
    if isinstance(value, NumberRef):
        return json.loads(_filled(str(value), sample))
    if isinstance(value, Reference):
        raise _NewReferenceError
    if type(value) is dict:
        return {_filled(key, sample): _filled(item, sample) for key, item in value.items()}
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(_filled(item, sample) for item in value)
    return value


def _comparable(result: Any) -> Any:
    if isinstance(result, Reference):
        return result
    if isinstance(result, re.Match):
        return [result[0], *result.groups()]
    if isinstance(result, dict):
        return [list(item) for item in result.items()]
    return [_comparable(item) for item in result] if isinstance(result, tuple | Iterator) else result
