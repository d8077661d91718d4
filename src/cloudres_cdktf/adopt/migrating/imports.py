"""Rewrites the imports of one Python file. Every other byte stays, except where `MigrateIds` is used."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Mapping
from typing import NamedTuple

import libcst as cst
from libcst import matchers
from libcst.helpers import get_full_name_for_node

from cloudres_cdktf.config.core_choice import JSII_CORES
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch.prebuilt import PREBUILT_PACKAGE

PACKAGE = "cloudres_cdktf"

_CONSTRUCTS = "constructs"
_FROM_CONSTRUCTS = {"Construct", "IConstruct", "IValidation"}
_MENTION = re.compile(rf"\b(cdktf|cdktn|constructs|{PREBUILT_PACKAGE.pattern})\b".encode())
# Their first argument is a module's name, or starts with one.
_TAKING_A_MODULE = {"import_module", "importorskip", "__import__"}
_TAKING_A_MEMBER = {"patch", "setattr"}
_MIGRATE_IDS = matchers.Name("MigrateIds")
_ADDING_MIGRATE_IDS = matchers.Call(
    func=matchers.Attribute(attr=matchers.Name("add")),
    args=[matchers.Arg(matchers.Call(_MIGRATE_IDS | matchers.Attribute(attr=_MIGRATE_IDS), args=[]))],
)
_LEADING_NAME = re.compile(r"\w+(?=\.|$)")


class RewrittenFile(NamedTuple):
    content: bytes
    left: frozenset[str]
    """The libraries that need Node and that it still imports."""


def prebuilt_mentions(content: bytes) -> set[str]:
    return {match[1].decode() for match in _MENTION.finditer(content)} - {*JSII_CORES, _CONSTRUCTS}


def rewrite(content: bytes, packages: Mapping[str, str]) -> RewrittenFile:
    """`packages` has the dotted name of the bindings for each prebuilt package."""
    if not _MENTION.search(content):
        return RewrittenFile(content, frozenset())
    try:
        # Python's parser refuses what is nested too deeply, where LibCST's would crash.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(content)
        module = cst.parse_module(content)
        rewriter = _ImportRewriter(packages, _reads_only_construct(module))
        changed = module.visit(rewriter).bytes
        unchanged = module.bytes
    except (SyntaxError, ValueError, cst.ParserSyntaxError) as error:
        line = getattr(error, "lineno", None)
        raise CloudresError(f"{f'line {line}' if line else 'it'} is not valid Python") from None
    except (RecursionError, MemoryError):
        raise CloudresError("it is nested too deeply") from None
    if changed != unchanged != content:
        raise CloudresError("its layout could not be kept")
    return RewrittenFile(content if changed == unchanged else changed, frozenset(rewriter.left))


def _reads_only_construct(module: cst.Module) -> set[str]:
    """The names that `import constructs` binds, where nothing but what we export is read from them."""
    aliases = matchers.findall(module, matchers.ImportAlias(name=matchers.Name(_CONSTRUCTS)))
    names = {alias.evaluated_alias or _CONSTRUCTS for alias in aliases if isinstance(alias, cst.ImportAlias)}
    another = matchers.Name(matchers.MatchIfTrue(lambda name: name not in _FROM_CONSTRUCTS))
    return {
        name
        for name in names
        if not matchers.findall(module, matchers.Attribute(value=matchers.Name(name), attr=another))
    }


def _dotted(name: str) -> cst.Attribute | cst.Name:
    parent, _, last = name.rpartition(".")
    return cst.Attribute(_dotted(parent), cst.Name(last)) if parent else cst.Name(last)


class _ImportRewriter(cst.CSTTransformer):
    def __init__(self, packages: Mapping[str, str], construct_aliases: set[str]) -> None:
        self._packages = packages
        self._construct_aliases = construct_aliases
        self.left: set[str] = set()

    def _moved(self, module: str) -> str | None:
        top, dot, rest = module.partition(".")
        if module in JSII_CORES:
            return PACKAGE
        if top in self._packages and not rest.startswith("_"):
            return self._packages[top] + dot + rest
        if top in (*JSII_CORES, _CONSTRUCTS) or PREBUILT_PACKAGE.fullmatch(top):
            self.left.add(top)
        return None

    def leave_Expr(self, original_node: cst.Expr, updated_node: cst.Expr) -> cst.Expr | cst.Pass:
        """The file of moves takes over the aspect's blocks."""
        is_aspect = matchers.matches(updated_node.value, _ADDING_MIGRATE_IDS)
        return cst.Pass(semicolon=updated_node.semicolon) if is_aspect else updated_node

    def leave_ImportFrom(
        self, original_node: cst.ImportFrom, updated_node: cst.ImportFrom
    ) -> cst.ImportFrom | cst.Pass:
        if updated_node.relative or updated_node.module is None:
            return updated_node
        module, names = get_full_name_for_node(updated_node.module) or "", updated_node.names
        wanted = {"*"} if isinstance(names, cst.ImportStar) else {alias.evaluated_name for alias in names}
        moved = PACKAGE if module == _CONSTRUCTS and wanted <= _FROM_CONSTRUCTS else self._moved(module)
        if module in JSII_CORES and not isinstance(names, cst.ImportStar) and "MigrateIds" in wanted:
            kept = [alias for alias in names if alias.evaluated_name != "MigrateIds"]
            if not kept:
                return cst.Pass(semicolon=updated_node.semicolon)
            updated_node = updated_node.with_changes(
                names=[*kept[:-1], kept[-1].with_changes(comma=names[-1].comma)]
            )
        return updated_node.with_changes(module=_dotted(moved)) if moved else updated_node

    def leave_Import(self, original_node: cst.Import, updated_node: cst.Import) -> cst.Import:
        return updated_node.with_changes(names=[self._aliased(alias) for alias in updated_node.names])

    def _aliased(self, alias: cst.ImportAlias) -> cst.ImportAlias:
        """The file keeps the name that the import binds."""
        module = alias.evaluated_name
        bound = alias.evaluated_alias or module.partition(".")[0]
        if module == _CONSTRUCTS and bound in self._construct_aliases:
            moved: str | None = PACKAGE
        else:
            # `import a.b` binds `a`, and a package of bindings loads `b` when it is first read.
            moved = self._moved(module) and self._moved(module if alias.asname else bound)
        if not moved:
            return alias
        return alias.with_changes(name=_dotted(moved), asname=alias.asname or cst.AsName(cst.Name(bound)))

    def leave_Call(self, original_node: cst.Call, updated_node: cst.Call) -> cst.Call:
        function = (get_full_name_for_node(updated_node.func) or "").rpartition(".")[2]
        if not updated_node.args or function not in _TAKING_A_MODULE | _TAKING_A_MEMBER:
            return updated_node
        name = updated_node.args[0].value
        if isinstance(name, cst.SimpleString):
            start = name.prefix + name.quote
            text = self._renamed(name.raw_value, function)
            return updated_node.with_deep_changes(name, value=start + text + name.quote)
        if isinstance(name, cst.FormattedString) and name.parts:
            first = name.parts[0]
            if isinstance(first, cst.FormattedStringText) and "." in first.value:
                return updated_node.with_deep_changes(first, value=self._renamed(first.value, function))
        return updated_node

    def _renamed(self, text: str, function: str) -> str:
        if not (top := _LEADING_NAME.match(text)):
            return text
        if function in _TAKING_A_MEMBER:
            moved = self._moved(top[0]) if "." in text else None
            return moved + text[top.end() :] if moved else text
        moved = self._moved(text)
        # `__import__` gives the top package of a dotted name, which would now be another.
        if moved and function == "__import__" and "." in moved:
            self.left.add(top[0])
            return text
        return moved or text
