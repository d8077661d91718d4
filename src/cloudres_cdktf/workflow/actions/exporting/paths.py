"""A stack's paths start where Terraform runs. A module's must start at `path.module`."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NoReturn

from cloudres_cdktf.config.blocks import COMMENT, LABEL_COUNTS, ConfigBlock, blocks, construct_path
from cloudres_cdktf.config.files.module_files import is_local
from cloudres_cdktf.config.outdir import ASSETS
from cloudres_cdktf.hcl_syntax.scanner import regions
from cloudres_cdktf.workflow.model.errors import WorkflowError

_HERE = "${path.module}/"
_READS_A_FILE = re.compile(r'\b(?:file(?:exists|set|base64|md5|(?:base64)?sha\d+)?|templatefile)\(\s*"\Z')
_STACK_FOLDER = re.compile(r"\$\{\s*path\.(module|root|cwd)\s*\}\Z")
_SHIP_IT = "Ship the file with TerraformAsset, or take the path from a variable."


class ModulePaths:
    def __init__(self, files: Collection[str], local_folders: Sequence[str]) -> None:
        """`files` go with the module. `local_folders` are absolute, and are on this machine only."""
        self._shipped = {
            "/".join(parts[:end])
            for parts in (f.split("/") for f in files)
            for end in range(1, len(parts) + 1)
        }
        assets = sorted(
            (path for path in self._shipped if re.fullmatch(f"{ASSETS}/[^/]+/[^/]+", path)), reverse=True
        )
        self._asset = re.compile(rf"(?:\./)?(?:{'|'.join(map(re.escape, assets)) or '(?!)'})(?![\w-])")
        self._local = re.compile(rf"(?<![\w.-])(?:{'|'.join(map(re.escape, local_folders))})(?![\w.-])")
        self.notes: list[str] = []

    def rewrite(self, module: dict[str, Any]) -> None:
        for block in blocks(module, *(section for section in LABEL_COUNTS if section != "check")):
            self._rewrite_block(block)
        for check in blocks(module, "check"):
            self._rewrite_block(check, but="data")

    def _rewrite_block(self, block: ConfigBlock, but: str = COMMENT) -> None:
        owner = construct_path(block.body) or ".".join([block.section, *block.labels])
        for key, value in block.body.items():
            place = f"{owner}: {key}"
            if (block.section, key) == ("module", "source"):
                self._check_source(str(value), place)
            elif (block.section, key) == ("variable", "default"):
                if self._value(value, place) != value:
                    _refuse(place, "a default cannot lead to a file of the module. Use a local.")
            elif key not in (COMMENT, but) and not (
                key == "description" and block.section in ("variable", "output")
            ):
                block.body[key] = self._value(value, place)

    def _check_source(self, source: str, place: str) -> None:
        is_outside = is_local(source) and posixpath.normpath(source) not in self._shipped
        if is_outside or os.path.isabs(source) or source.startswith("file:"):
            _refuse(place, f"{source} would not go along. List the module in terraformModules in cdktf.json.")

    def _value(self, value: Any, place: str) -> Any:
        if isinstance(value, dict):
            return {self._value(key, place): self._value(item, place) for key, item in value.items()}
        if isinstance(value, list):
            return [self._value(item, place) for item in value]
        return "".join(self._pieces(value, place)) if isinstance(value, str) else value

    def _pieces(self, template: str, place: str) -> Iterator[str]:
        if found := self._local.search(template):
            _refuse(place, f"{found[0]} is a folder on this machine. {_SHIP_IT}")
        if template.startswith("../") or (
            "/" in template and template in self._shipped and not self._asset.match(template)
        ):
            self.notes.append(
                f"{place} has the relative path {template}, which now starts in the caller's folder."
            )
        done = 0
        for region, start, end in regions(template, is_template=True):
            if region != "text":
                continue
            text, lead = template[start:end], max(start - 40, 0)
            if text.startswith("/") and (folder := _STACK_FOLDER.search(template, lead, start)):
                path = posixpath.normpath("." + text.split()[0])
                if path.partition("/")[0] == ".." and folder[1] == "module":
                    _refuse(place, f"{path} is outside the module. {_SHIP_IT}")
                if folder[1] != "module" and path.partition("/")[0] in self._shipped:
                    yield template[done : folder.start()]
                    yield "${path.module}" if folder[1] == "root" else "${abspath(path.module)}"
                    done = start
            elif _READS_A_FILE.search(template, lead, start):
                whole = template.startswith('"', end)
                path = posixpath.normpath(text if whole else posixpath.dirname(text))
                if path != "." and path not in self._shipped:
                    _refuse(place, f"it reads {text}, which would not go along. {_SHIP_IT}")
                yield template[done:start] + _HERE
                done = start
            else:
                for asset in self._asset.finditer(template, start, end):
                    if re.search(r"(?:[\w./}-])\Z", template[max(asset.start() - 1, 0) : asset.start()]):
                        self.notes.append(
                            f"{place} has an asset's path within a longer one. It is left as it is."
                        )
                    else:
                        yield template[done : asset.start()] + _HERE
                        done = asset.start()
        yield template[done:]


def _refuse(place: str, why: str) -> NoReturn:
    raise WorkflowError(f"Cannot export {place}: {why}")
