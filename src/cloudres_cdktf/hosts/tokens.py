"""How the core hides a reference in a string, a number, a list or a dict."""

from __future__ import annotations

import struct
from bisect import bisect_right
from itertools import accumulate

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.hcl_syntax.templates import code_spans

_CORE_KEY = r"[A-Za-z0-9_:.-]+\.\d+"
_FILLER = "TfToken" * 29 + "TfT"
_CANARY = "\\/TfTokenTfToken-_:."
_KEY_WIDTH = 32
# JSON doubles the backslash, and its readers take it away. YAML may also fold its line there.
_PADDING = r"TfToken[TfokenT]*\\*(?:[\nn] *)?/TfTokenTfToken-_:\." + _FILLER

KEY = rf"\{{TfToken\[({_CORE_KEY}(?:{_PADDING})?)\]\}}"
STRING = lazy_pattern(r"\$" + KEY)
LIST = lazy_pattern("#" + KEY)
MAP = lazy_pattern("&" + KEY)
NUMBER_IN_TEXT = lazy_pattern(r"-8\.\d{1,17}e\+298")

_AROUND = lazy_pattern(rf"(\${KEY})")
_NARROW = lazy_pattern(rf"(?<=\{{TfToken\[){_CORE_KEY}(?=\]\}})")
_WIDE = lazy_pattern(rf"(?<=\d){_PADDING}(?=\]\}})")

STRING_MAP_VALUE = "String Map Token Value"
ANY_MAP_VALUE = "Any Map Token Value"
NUMBER_MAP_VALUE = -123456789

TEMPLATE_START = lazy_pattern(r"\$\{(?!TfToken\[)|%\{")
"""Where a string starts an interpolation or a directive of its own."""

MANGLED = lazy_pattern(
    r"(?i:tftoken(?:\[|tftoken|.{0,3}token.{0,3}\d))"
    r"|\$\{Tf(?:T(?:o(?:k(?:en?)?)?)?)?(?![\w}:$])"  # its start, after a cut
    r"|JHtUZlRva2Vu|R7VGZUb2tlbl|ke1RmVG9rZW5b"  # base64, at each of its three alignments
    r"|TfT\]\}"  # its end, after a slice
    r"|-8\.1(?:0\d*|1)?e\+298|-8\d{298}(?!\d)"
)
"""What is left of a token after text was changed or encoded around it."""

MANGLED_ADVICE = (
    "a string that held a reference was cut, changed or encoded in Python, which destroys the reference. "
    'To cut it, write (reference + "...")[:32] or use Fn.substr. For another step use Fn too, such as '
    "Fn.upper, Fn.replace or Fn.base64encode."
)

_HUGE_NUMBER = lazy_pattern(r"-8(?:\.1|\d{298})")
_NUMBER_MARK = 0xFDFF
_NUMBER_LIST_MARK = 0xFBFF


def is_mangled(text: str) -> bool:
    # These tests are many times faster than the pattern, which matters for each string and for a whole stack.
    lowered = text.lower()
    is_hinted = (
        "tftoken" in lowered
        or ("-8" in text and _HUGE_NUMBER.search(text))
        or (
            lowered != text
            and (
                "${Tf" in text or "TfT]}" in text or "JHtUZl" in text or "R7VGZU" in text or "ke1RmV" in text
            )
        )
    )
    return bool(is_hinted) and MANGLED.search(text) is not None


def string_token(key: str) -> str:
    return f"${{TfToken[{key}]}}"


def placeholder(serial: int) -> str:
    return string_token(_padded(f"TOKEN.{serial}"))


def _padded(key: str) -> str:
    """A token in Python is padded to 270 characters, so that a cut to any usual limit on names breaks it.

    So does a change to any character of the canary. Replacing other characters does no harm.
    """
    return f"{key}{_FILLER[: max(_KEY_WIDTH - len(key), 14)]}{_CANARY}{_FILLER}"


def widened(text: str) -> str:
    """The core's text, with its tokens as Python has them."""
    return _NARROW.sub(lambda match: _padded(match[0]), text) if "TfToken[" in text else text


def escaped_as_json(text: str) -> str:
    """For JSON text whose tokens were widened in place."""
    return text.replace(_CANARY, "\\" + _CANARY)


def narrowed(text: str) -> str:
    return _WIDE.sub("", text)


def unescaped(token: str) -> tuple[str, int]:
    """The token as it was made, and how many times text with it has since been escaped as JSON."""
    if _CANARY in token and token.count("\\") == 1:
        return token, 0
    return widened(narrowed(token)), max(token.count("\\").bit_length() - 1, 0)


def placed(text: str) -> tuple[list[str], list[str], list[bool]]:
    """The texts around a template's string tokens, the tokens, and whether each of them stands in code."""
    parts = _AROUND.split(text)
    texts, found = parts[::3], parts[1::3]
    if "{" not in (outline := "x".join(texts)) or not TEMPLATE_START.search(outline):
        return texts, found, [False] * len(found)
    edges = [edge for span in code_spans(outline) for edge in span]
    ends = accumulate(len(before) + 1 for before in texts[:-1])
    return texts, found, [bisect_right(edges, end - 1) % 2 == 1 for end in ends]


def number_token(serial: int) -> float:
    return _from_bits(_NUMBER_MARK << 48 | serial)


def number_list_token(serial: int) -> float:
    return _from_bits(_NUMBER_LIST_MARK << 48 | serial)


def as_list(token: str) -> list[str]:
    return ["#" + token[1:]]


def as_map_key(token: str) -> str:
    return "&" + token[1:]


def looks_like_number_token(number: float) -> bool:
    """Whether the core would take the number for a token, be it one or not."""
    return number < -1e280 and _high_bits(number) >> 16 in (_NUMBER_MARK, _NUMBER_LIST_MARK)


def is_number_token(number: float) -> bool:
    return number < -1e280 and _high_bits(number) == _NUMBER_MARK << 16


def is_number_list_token(number: float) -> bool:
    return number < -1e280 and _high_bits(number) == _NUMBER_LIST_MARK << 16


def _high_bits(number: float) -> int:
    high: int = struct.unpack(">II", struct.pack(">d", number))[0]
    return high


def _from_bits(bits: int) -> float:
    number: float = struct.unpack(">d", bits.to_bytes(8, "big"))[0]
    return number
