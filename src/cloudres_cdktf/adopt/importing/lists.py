"""Reads a CSV or JSON list of objects. No message quotes an id, since an id can be a password."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.importing.text import as_template
from cloudres_cdktf.adopt.importing.wanted import Wanted
from cloudres_cdktf.errors import CloudresError

MAX_BYTES = 5_000_000

_REQUIRED = ("type", "name", "id")
_COLUMNS = {
    **{column: column for column in (*_REQUIRED, "provider")},
    **{"resourcetype": "type", "resourcename": "name", "resourceid": "id", "importid": "id"},
}
_DELIMITERS = ",;\t|"
_TYPE = re.compile(r"[a-z][a-z0-9-]*_[\w-]+", re.ASCII)
_NAME = re.compile(r"[A-Za-z_][\w-]{0,199}", re.ASCII)
_REFORMATTED = re.compile(r"\d([.,]\d+)?E\+\d+|\d+\.0+", re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')

_Row = tuple[str, Mapping[str, Any]]


def read_list(path: Path) -> list[Wanted]:
    """A list that is malformed is refused whole, before anything is read from the cloud."""
    text = _read(path)
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith(("[", "{"))
    by_address: dict[str, Wanted] = {}
    by_object: dict[tuple[str, str, str | None], Wanted] = {}
    for place, row in (_json_rows if is_json else _csv_rows)(text, str(path)):
        each = _wanted(row, place)
        namesake = by_address.setdefault(each.address, each)
        twin = by_object.setdefault((each.type, each.id, each.other_provider), each)
        if twin.address != each.address:
            raise CloudresError(f"{place}: this is the same object as at {twin.place}. List it once.")
        if twin is not namesake:
            raise CloudresError(f"{place}: {each.address} is also at {namesake.place}. Rename one of them.")
    if not by_address:
        raise CloudresError(f"{path} lists no objects.")
    return list(by_address.values())


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise CloudresError(f"{path} is larger than {MAX_BYTES // 1_000_000} MB. Split the list.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise CloudresError(f"Cannot read the list {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise CloudresError(f"{path} is not UTF-8 text. Save it as CSV UTF-8, or as JSON in UTF-8.")
    return text


def _column(heading: str) -> str | None:
    return _COLUMNS.get(re.sub(r"[\W_]", "", heading).lower())


def _columns(headings: Sequence[str], place: str) -> list[str | None]:
    columns = [_column(heading) for heading in headings]
    for column in filter(None, columns):
        if columns.count(column) > 1:
            raise CloudresError(f"{place}: the {column} is given twice. Remove or rename one.")
    return columns


def _csv_rows(text: str, file: str) -> Iterator[_Row]:
    delimiter, columns, skipped = _layout(text, file)
    lines = io.StringIO(text).readlines()[skipped:]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    while True:
        start = reader.line_num
        place = f"{file}:{skipped + start + 1}"
        if start < len(lines) and lines[start].lstrip().startswith("#"):
            lines[start] = "\n"  # A quote in a comment must not open a cell.
        try:
            cells = next(reader, None)
        except csv.Error as error:
            raise CloudresError(f"{place}: {error}. Look for a quote that is not closed.") from None
        if cells is None:
            return
        if not "".join(cells).strip() or [*map(_column, cells)] == columns:
            continue
        if "".join(cells[len(columns) :]).strip():
            raise CloudresError(
                f"{place}: there are {len(cells)} cells for {len(columns)} columns. "
                f"Put an id that holds {delimiter!r} between double quotes."
            )
        if "".join(lines[start : reader.line_num]).count('"') % 2 and "\n" in cells[-1]:
            raise CloudresError(f"{place}: a quote is not closed.")
        row = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
        if _REFORMATTED.fullmatch(row.get("id", "").strip()):
            raise CloudresError(
                f"{place}: the id looks like a number that a spreadsheet has rounded or reformatted. "
                'Format that column as text. If the id is right, write it as ="ID".'
            )
        yield place, row


def _layout(text: str, file: str) -> tuple[str, list[str | None], int]:
    """The delimiter, the columns, and the number of lines before the first object."""
    for number, line in enumerate(io.StringIO(text)):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter), [])
            if set(_REQUIRED) <= set(map(_column, cells)):
                return delimiter, _columns(cells, f"{file}:{number + 1}"), number + 1
            if len(cells) >= len(_REQUIRED) and _TYPE.fullmatch(cells[0].strip()):
                if any(above.strip() and above[0] != "#" for above in text.split("\n", number)[:number]):
                    break  # Those may be headings that put the columns in another order.
                return delimiter, list(_REQUIRED), number
        if number > 100:
            break
    raise CloudresError(f"{file} has no row of headings with the columns type, name and id.")


class _Pairs(list[tuple[str, Any]]):
    """A JSON object, with any key that it repeats."""


def _json_rows(text: str, file: str) -> Iterator[_Row]:
    try:
        document = json.loads(text, object_pairs_hook=_Pairs, parse_int=str)
    except json.JSONDecodeError as error:
        raise CloudresError(f"{file}:{error.lineno}: this is not valid JSON: {error.msg}.") from None
    except RecursionError:
        raise CloudresError(f"{file} is nested too deeply to be a list of objects.") from None
    if isinstance(document, _Pairs):
        lists = [value for _, value in document if type(value) is list]
        is_one = set(_REQUIRED) <= {_column(key) for key, _ in document}
        document = [document] if is_one else lists[0] if len(lists) == 1 else None
    if not isinstance(document, list):
        raise CloudresError(f'{file} must hold one list, as in [{{"type": ..., "name": ..., "id": ...}}].')
    for number, item in enumerate(document, 1):
        place = f"{file}, item {number}"
        if not isinstance(item, _Pairs):
            raise CloudresError(f'{place}: expected an object with "type", "name" and "id".')
        columns = _columns([key for key, _ in item], place)
        yield place, {column: value for column, (_, value) in zip(columns, item, strict=True) if column}


def _wanted(row: Mapping[str, Any], place: str) -> Wanted:
    type_, name, id_, provider = (_cell(row, column, place) for column in (*_REQUIRED, "provider"))
    if not _TYPE.fullmatch(type_):
        raise CloudresError(f"{place}: the type must be Terraform's, such as hcloud_load_balancer.")
    if not _NAME.fullmatch(name):
        name = py.identifier(name)[:200]
        if name == py.identifier(""):
            raise CloudresError(f"{place}: the name needs Latin letters, to be an address and a variable.")
    return Wanted(type_, name, as_template(id_), provider or None, place)


def _cell(row: Mapping[str, Any], column: str, place: str) -> str:
    value = row.get(column)
    if not isinstance(value, str | None):
        raise CloudresError(f"{place}: write the {column} as a string.")
    text = (value or "").strip()
    text = formula[1] if (formula := _KEPT_AS_TEXT.fullmatch(text)) else text
    if not text and column in _REQUIRED:
        raise CloudresError(f"{place}: the {column} is missing.")
    return text
