"""The `repr` of references and constructs. It is for people, so it is refused where it ends up in a value."""

from __future__ import annotations

ADVICE = (
    "the text holds the repr of a reference or a construct, as `!r` and `str()` of a list or a dict give. "
    'Write f"{reference}", or use Fn.jsonencode. Of a construct, use an attribute.'
)

marks: set[str] = set()
"""How the reprs that were made so far start. Most programs make none, and so search for nothing."""


def labelled(value: object, label: str) -> str:
    from base64 import b64encode

    start = f"<{type(value).__name__} {label[:4]}".partition('"')[0]
    if start not in marks:
        marks.add(start)
        for skipped in range(3):  # In Base64, at each of its alignments.
            part = start.encode(errors="replace")[skipped:]
            if len(part) >= 9:
                marks.add(b64encode(part[: len(part) // 3 * 3]).decode())
    return f"<{type(value).__name__} {label}>"


def holds_repr(text: str) -> bool:
    return bool(marks) and any(mark in text for mark in tuple(marks))
