"""Runs inside the app's process, as its `sitecustomize`, and shows it the migrated files in place of its own.

So the new program runs in the project's real folder and by the project's own command, and nothing there is
changed. The old program's environment may lack our package, so this uses only the standard library.
"""

from __future__ import annotations

import atexit
import importlib
import importlib.util
import json
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

PLAN = "plan.json"
REPORT_PREFIX = "report-"

_NAME = "cloudres_migration_probe"
_LENIENCY = "cloudres_cdktf.tree.base.leniency"


class Overlay:
    def __init__(self, folder: Path) -> None:
        plan = json.loads((folder / PLAN).read_bytes())
        self._folder = folder
        self._sources: dict[str, str] = plan["sources"]
        self._folders: dict[str, str] = plan["folders"]
        self._is_lenient: bool = plan["lenient"]
        self._run: set[str] = set()

    def install(self) -> None:
        if self._shows(sys.argv[0]):
            # Python reads a script past its import system, so another process runs it through this file.
            import subprocess

            options = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv)]
            os._exit(subprocess.call([sys.executable, *options, __file__, *sys.argv]))
        usual = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            return self._code(loader) if self._shows(loader.path) else usual(loader, name)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        atexit.register(self._report)

    def run_script(self) -> None:
        del sys.argv[0]
        script = os.path.abspath(sys.argv[0])
        sys.path[0] = os.path.dirname(os.path.realpath(script))
        module = sys.modules["__main__"] = ModuleType("__main__")
        module.__file__ = script
        exec(self._code(SourceFileLoader("__main__", script)), vars(module))

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        """Finds the new bindings. They believe that they are where they will be, as they look around."""
        for real, copy in self._folders.items():
            for entry in map(os.path.realpath, sys.path if path is None else path):
                place = Path(entry, name.rpartition(".")[2])
                if not place.is_relative_to(real):
                    continue
                spec = PathFinder.find_spec(name, [str(Path(copy, place.relative_to(real)).parent)])
                if spec is not None:
                    spec.origin = spec.origin and str(Path(real, os.path.relpath(spec.origin, copy)))
                    if spec.submodule_search_locations is not None:
                        spec.submodule_search_locations = [str(place)]
                    return spec
                if path is not None:
                    raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return None

    def _shows(self, file: str) -> bool:
        return bool(self._sources) and os.path.realpath(file) in self._sources

    def _code(self, loader: SourceFileLoader) -> CodeType:
        """The loader may be the guard's."""
        file = loader.path
        self._run.add(self._sources[os.path.realpath(file)])
        source = Path(self._sources[os.path.realpath(file)]).read_bytes()
        if self._is_lenient:
            code: CodeType = importlib.import_module(_LENIENCY).compile_leniently(source, file)
            return code
        return loader.source_to_code(source, file)

    def _report(self) -> None:
        """Wrappers such as pipenv are Python programs too, and load no core."""
        libraries = [name[: -len("._jsii")] for name in sys.modules if name.endswith("._jsii")]
        leniency = sys.modules.get(_LENIENCY)
        if libraries or leniency or "cloudres_cdktf.tree" in sys.modules:
            paths = (os.path.realpath(entry) for entry in sys.path)
            loaded = [(name, found) for name, found in list(sys.modules.items()) if type(found) is ModuleType]
            files = {name: vars(module).get("__file__") for name, module in loaded}
            report = {
                "libraries": libraries,
                "search_path": [entry for entry in paths if entry != os.path.realpath(self._folder)],
                "sources": sorted(self._run),
                "modules": {name: file for name, file in files.items() if isinstance(file, str)},
                "refusals": list(leniency.refusals.values()) if leniency else [],
                "skipped": leniency.skipped.total() if leniency else 0,
            }
            (self._folder / f"{REPORT_PREFIX}{os.getpid()}.json").write_text(json.dumps(report), "ascii")


def _run_the_environments_own(folder: Path) -> None:
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if Path(entry) != folder])
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if __name__ == "sitecustomize":
    sys.modules[_NAME] = sys.modules[__name__]
    _run_the_environments_own(Path(__file__).parent)
    overlay = Overlay(Path(__file__).parent)
    overlay.install()
elif __name__ == "__main__":
    sys.modules[_NAME].overlay.run_script()
