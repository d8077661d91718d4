"""Files that a stack reaches by relative paths, such as templates, local modules and variable files."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from constructs import Construct

from cloudres_cdktf.errors import InputError
from cloudres_cdktf.expressions import StringRef, derive, literal
from cloudres_cdktf.hosts import jsii as bridge
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.model import STRING

# At the top of the stack's folder these belong to the synthesis or to Terraform.
_RESERVED = re.compile(
    r"[^/]*\.(tf|tofu)(\.json)?|[^/]*\.tfstate.*|\.terraform.*|plan|(locations|configuration|metadata)\.json"
)
_NEVER_SEARCHED = (".git", ".terraform", "__pycache__")

_folders: list[SourceFolder] = []


class SourceFolder(Construct):
    """Copies files from `path` into the stack's folder at each synthesis, under the same relative paths.

    `include` has paths of files and folders, in which `*` matches any text, `/` too. `written` has those of
    files that Terraform writes, which are copied only while the stack's folder lacks them.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        path: str | os.PathLike[str],
        include: Sequence[str] = (),
        written: Sequence[str] = (),
    ) -> None:
        super().__init__(scope, id)
        self._path = Path(path).resolve()
        if not self._path.is_dir():
            raise InputError(f"{self.node.path}: path: {self._path} is not a folder.")
        self._include, self._written = self._checked("include", include), self._checked("written", written)
        self._output_expression = Path(bridge.call("workingDirectory"), core.App.of(self).outdir).resolve()
        self._stack = Path("stacks", core.TerraformStack.of(self).node.id)
        _folders.append(self)
        bridge.call("onSynthesis", self, len(_folders) - 1)

    @property
    def origin(self) -> StringRef:
        """The absolute path of the folder, for what is used where it is."""
        origin: StringRef = derive(STRING, "{0}", literal(self._path.as_posix()))
        return origin

    def path_to(self, path: str) -> str:
        """A path in the folder as Terraform reaches it from the stack's, which suits a module's source."""
        relative = Path(os.path.relpath(self._path / path, self._output_expression / self._stack)).as_posix()
        return relative if relative.startswith("../") else f"./{relative}"

    def _checked(self, name: str, patterns: Sequence[str]) -> list[str]:
        if isinstance(patterns, str) or not all(isinstance(pattern, str) for pattern in patterns):
            raise InputError(f"{self.node.path}: {name}: expected a list of strings.")
        for pattern in patterns:
            if Path(pattern).is_absolute() or ".." in Path(pattern).parts:
                raise InputError(
                    f"{self.node.path}: {name}: {pattern} is outside the folder. Use path_to or origin."
                )
        return [Path(pattern).as_posix() for pattern in patterns]

    def _copy(self, staging: Path) -> None:
        published, staged = self._output_expression / self._stack, staging / self._stack
        written = set(self._matches(self._written))
        copied = set(self._matches(self._include)) - written
        for name in copied | {name for name in written if not (published / name).exists()}:
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            (staged / name).unlink(missing_ok=True)
            shutil.copy2(self._path / name, staged / name)
        # A copy that outlived its original would go on being read, as a module's file or a variable's value.
        record = f".copied-{self.node.addr[-8:]}.json"
        earlier = json.loads((published / record).read_bytes()) if (published / record).exists() else []
        for name in set(earlier) - copied - written:
            (published / name).unlink(missing_ok=True)
        staged.mkdir(parents=True, exist_ok=True)
        (staged / record).write_text(json.dumps(sorted(copied)), encoding="utf-8")

    def _matches(self, patterns: Iterable[str]) -> Iterator[str]:
        for pattern in patterns:
            fixed = re.split(r"[*?\[]", pattern)[0]
            start = self._path / (pattern if fixed == pattern else fixed.rpartition("/")[0])
            for file in self._files(start):
                name = file.relative_to(self._path).as_posix()
                if (
                    fnmatchcase(name, pattern) or fnmatchcase(name, f"{pattern}/*")
                ) and not _RESERVED.fullmatch(name):
                    yield name

    def _files(self, start: Path) -> Iterator[Path]:
        if start.is_file():
            yield start
        for parent, folders, files in os.walk(start, followlinks=True):
            here = Path(parent)
            folders[:] = [name for name in folders if self._is_searched(here / name)]
            yield from (here / name for name in files if (here / name).is_file())

    def _is_searched(self, folder: Path) -> bool:
        real = folder.resolve()
        leads_back = folder.parent.resolve().is_relative_to(real)
        is_environment = (folder / "pyvenv.cfg").exists()
        return not (
            folder.name in _NEVER_SEARCHED or real == self._output_expression or leads_back or is_environment
        )


@bridge.handles("synthesis")
def _synthesize(serial: int, staging: str) -> None:
    _folders[serial]._copy(Path(staging))
