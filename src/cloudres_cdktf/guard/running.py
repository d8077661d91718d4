"""Runs a script or a module as Python itself would, under the guard."""

from __future__ import annotations

import builtins
import os
import sys
from types import ModuleType, TracebackType

from cloudres_cdktf.common.collector import collect_seldom
from cloudres_cdktf.guard.loading import GuardedLoader, install

_USAGE = "Usage: python -m cloudres_cdktf (SCRIPT | -m MODULE) [ARGUMENTS]"
_UNSHOWN = ("cloudres_cdktf.guard.", "runpy", "importlib._bootstrap", "_frozen_importlib", "ast")


def run() -> None:
    arguments = sys.argv[1:]
    is_module = arguments[:1] == ["-m"]
    if len(arguments) <= is_module or arguments[is_module].startswith("-"):
        sys.exit(_USAGE)
    if not (is_module or os.path.exists(arguments[0])):
        print(f"Cannot open {arguments[0]}: no such file.", file=sys.stderr)
        sys.exit(2)
    install()
    collect_seldom()
    sys.argv[:] = arguments[is_module:]
    try:
        (_run_module if is_module else _run_script)(sys.argv[0])
    except Exception as error:
        if isinstance(error, ModuleNotFoundError):
            from cloudres_cdktf.common.missing_modules import add_advice

            add_advice(error)
        error.__traceback__ = _without_the_guard(error.__traceback__)
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(1)


def _run_module(name: str) -> None:
    import runpy

    runpy.run_module(name, run_name="__main__", alter_sys=True)


def _run_script(script: str) -> None:
    is_folder = os.path.isdir(script)
    file = os.path.join(os.getcwd(), os.path.join(script, "__main__.py") if is_folder else script)
    if not (getattr(sys.flags, "safe_path", False) or sys.flags.isolated):
        sys.path[0] = os.path.dirname(os.path.realpath(file))
    loader = GuardedLoader("__main__", file)
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module).update(__file__=file, __loader__=loader, __builtins__=builtins, __cached__=None)
    exec(loader.get_code("__main__") or "", vars(module))


def _without_the_guard(trace: TracebackType | None) -> TracebackType | None:
    steps = []
    while trace:
        name = trace.tb_frame.f_globals.get("__name__", "")
        steps += [] if name in _UNSHOWN or name.startswith(_UNSHOWN[:-1]) else [trace]
        trace = trace.tb_next
    for step in reversed(steps):
        trace = TracebackType(trace, step.tb_frame, step.tb_lasti, step.tb_lineno)
    return trace
