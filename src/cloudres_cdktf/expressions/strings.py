"""String references, whose methods build expressions or refuse."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NoReturn, cast

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.expressions import typed
from cloudres_cdktf.expressions.capture import capture_argument
from cloudres_cdktf.expressions.expressions import Expression, Formula, Symbolic, Value, used_once
from cloudres_cdktf.expressions.references import (
    Uncountable,
    index_into,
    is_known,
    refuse,
    slice_bounds,
    type_of,
)
from cloudres_cdktf.schema.model import STRING, Type

if TYPE_CHECKING:
    from cloudres_cdktf.expressions.collections import ListRef

_STRINGS = Type("list", STRING)
_PADDING = lazy_pattern(r"(?P<align>[<>]?)(?P<width>[1-9]\d*)s?")
_INSTEAD = {
    "encode": "Use Fn.base64encode, Fn.sha256 or the like.",
    "format": "Use an f-string or Fn.format.",
    "title": "Fn.title is close, but leaves the other letters as they are.",
}
_SPACES = r"\s\v\pZ\x1c-\x1f\x85"


@typed.entered
class StringRef(Uncountable, str):
    """A string that is known at apply."""

    _type = STRING

    def __new__(cls, expression: Expression, text: str | None = None) -> StringRef:
        reference = str.__new__(cls, expression.token if text is None else text)
        reference._expression = expression
        return reference

    if TYPE_CHECKING:
        # As str's own, by which list arguments tell a string from a sequence.
        def __contains__(self, key: str, /) -> NoReturn: ...  # type: ignore[override]

    def __hash__(self) -> int:
        return str.__hash__(self)

    def __str__(self) -> str:
        return self

    def __format__(self, spec: str) -> str:
        if spec in ("", "s"):
            return self
        match = _PADDING.fullmatch(spec)
        if not match:
            refuse(f"format a reference with {spec!r}", "Use a width such as `<10`, or Fn.format.")
        return self._call("format({1}, {0})", f"%{'' if match['align'] == '>' else '-'}{match['width']}s")

    def __add__(self, other: str) -> StringRef:
        return _join(self, other)

    def __radd__(self, other: str) -> StringRef:
        return _join(other, self)

    def __mul__(self, times: Any) -> NoReturn:
        refuse("repeat a reference", "Use Fn.join over a list, or Fn.tonumber for arithmetic.")

    __rmul__ = __mul__

    def __mod__(self, values: Any) -> NoReturn:
        refuse("use a reference as a format", "Use Fn.format.")

    def __getitem__(self, index: Any) -> StringRef:
        if _is_read_as_replacement():
            return cast(StringRef, str.__getitem__(self, index))
        if isinstance(index, slice):
            return StringRef(used_once(self._expression, lambda whole: _substring(whole, index)))
        return StringRef(index_into(_STRINGS, Formula('split("", {0})', self), index))

    def upper(self) -> StringRef:
        """A reference to the text in upper case."""
        return self._call("upper({0})")

    def lower(self) -> StringRef:
        """A reference to the text in lower case."""
        return self._call("lower({0})")

    def strip(self, chars: str | None = None, /) -> StringRef:
        """A reference to the text without white space, or these characters, at either end."""
        return self._call("trimspace({0})") if chars is None else self._call("trim({0}, {1})", chars)

    def lstrip(self, chars: str | None = None, /) -> StringRef:
        """As `strip`, at the start only."""
        return self._without("/^[{}]+/", chars)

    def rstrip(self, chars: str | None = None, /) -> StringRef:
        """As `strip`, at the end only."""
        return self._without("/[{}]+$/", chars)

    def _without(self, pattern: str, chars: str | None) -> StringRef:
        if chars is not None and (isinstance(chars, Symbolic) or "TfToken" in chars):
            refuse("strip a reference from one end", "Use strip(), removeprefix() or removesuffix().")
        members = _SPACES if chars is None else "".join(map(_in_class, chars))
        return self._call('replace({0}, {1}, "")', pattern.format(members)) if members else self

    def removeprefix(self, prefix: str, /) -> StringRef:
        """A reference to the text without this prefix, if it starts with it."""
        return self._call("trimprefix({0}, {1})", prefix)

    def removesuffix(self, suffix: str, /) -> StringRef:
        """A reference to the text without this suffix, if it ends with it."""
        return self._call("trimsuffix({0}, {1})", suffix)

    def replace(self, old: str, new: str, /, count: Any = -1) -> StringRef:
        """A reference to the text with every `old` replaced. A count is refused."""
        if count != -1:
            refuse(
                "replace a limited number of times in a reference",
                "Use Fn.replace with a /regular expression/.",
            )
        if is_known(old) and not (old.startswith("/") and old.endswith("/") and len(old) > 1):
            return self._call("replace({0}, {1}, {2})", old, new)
        # Terraform's replace would read text between slashes as a regular expression.
        if is_known(old):
            return self._call("join({2}, split({1}, {0}))", old, new)
        template = '{1:p} == "" ? replace({0}, "", {2}) : join({2}, split({1}, {0}))'
        texts = [capture_argument(text, "replace") for text in (old, new)]
        return StringRef(used_once(self._expression, lambda whole: Formula(template, whole, *texts)))

    def split(self, sep: str | None = None, maxsplit: Any = -1) -> ListRef[str, StringRef]:
        """A reference to the list of the text's pieces. `maxsplit` is refused."""
        if maxsplit != -1:
            refuse("split a reference a limited number of times", "Split it whole and slice the result.")
        if type(sep) is str and not sep:
            raise ValueError("empty separator")
        template, by = ("regexall({1}, {0})", f"[^{_SPACES}]+") if sep is None else ("split({1}, {0})", sep)
        parts: ListRef[str, StringRef] = typed.reference(_STRINGS, self._formula(template, by))
        return parts

    def join(self, items: Iterable[str], /) -> StringRef:
        """A reference to the items as one text, with this between them."""
        return self._call("join({0}, {1})", items if isinstance(items, Symbolic) else list(items))

    def startswith(self, prefix: str | tuple[str, ...], /) -> Any:  # type: ignore[override]
        """A condition for Terraform: whether the text starts with the prefix, or with one of several."""
        return self._any_of("startswith", prefix)

    def endswith(self, suffix: str | tuple[str, ...], /) -> Any:  # type: ignore[override]
        """A condition for Terraform: whether the text ends with the suffix, or with one of several."""
        return self._any_of("endswith", suffix)

    def _any_of(self, function: str, options: str | tuple[str, ...]) -> Any:
        if isinstance(options, tuple):
            tests = [self._any_of(function, option) for option in options]
            expression, answers = Formula("anytrue({0})", tests), {test._answer for test in tests}
            answer = True if True in answers else None if None in answers else False
        else:
            expression = self._formula(function + "({0}, {1})", options)
            answer = _edge_answer(str.__str__(self), options, 1 if function == "startswith" else -1)
        return typed.classes["EdgeTest"](expression, answer)

    def _call(self, template: str, *arguments: Any) -> StringRef:
        return StringRef(self._formula(template, *arguments))

    def _formula(self, template: str, *arguments: Any) -> Formula:
        return Formula(
            template, self, *(capture_argument(argument, "string method") for argument in arguments)
        )


def _is_read_as_replacement() -> bool:
    """`re.sub` reads its replacement letter by letter if that has a backslash, as a placeholder does."""
    frame = sys._getframe(2)
    while frame.f_back and frame.f_globals.get("__name__") in ("re._parser", "sre_parse"):
        if frame.f_code.co_name == "parse_template":
            return True
        frame = frame.f_back
    return False


def _edge_answer(text: str, edge: str, direction: int) -> bool | None:
    """Whether a template, read in this direction, starts with `edge`. None if its fixed text cannot tell."""
    if not (isinstance(edge, str) and is_known(edge)) or "e+298" in text:
        return None
    # A `~` in the sequence that follows would strip the spaces before it.
    fixed, wanted = re.split(r"[$%{}]", text[::direction], maxsplit=1)[0].rstrip(), edge[::direction]
    return True if fixed.startswith(wanted) else None if wanted.startswith(fixed) else False


def _in_class(character: str) -> str:
    """As a member of a class in Terraform's regular expressions."""
    return "\\" + character if character in "\\[]^-{" else character


def _substring(text: Expression, bounds: slice) -> Expression:
    start, stop = slice_bounds(text, bounds)
    length = stop if start == 0 else Formula("{0:p} - {1:p}", stop, start)
    return Formula("substr({0}, {1}, {2})", text, start, length)


def _join(left: Any, right: Any) -> StringRef:
    for part in (left, right):
        if not isinstance(part, str) or type_of(part).kind not in ("string", "dynamic"):
            raise TypeError(
                "Only a string can be added to a string. Use an f-string, or Fn.tonumber to calculate."
            )
    text = str.__add__(left, right)
    # The core would join `$` and a token into `$${`, which is text. One token keeps the two apart.
    return StringRef(Value(text), None if "$${TfToken" in text else text)


def _refusal(name: str) -> Callable[..., NoReturn]:
    def method(self: StringRef, /, *args: Any, **kwargs: Any) -> NoReturn:
        refuse(f"call {name}() on a reference", _INSTEAD.get(name, "Use one of the functions of Fn."))

    return method


for _name in vars(str).keys() - vars(StringRef).keys() - {"maketrans"}:
    if not _name.startswith("_"):
        setattr(StringRef, _name, _refusal(_name))
