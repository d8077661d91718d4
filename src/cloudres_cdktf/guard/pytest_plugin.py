"""Gives tests the guard and the app's imports. pytest finds it by entry point; `-p no:cloudres` is off."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import pytest
from _pytest.assertion import rewrite as asserts

from cloudres_cdktf.common.own_code import is_own
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.guard import loading
from cloudres_cdktf.guard.rewriting import rewrite

if TYPE_CHECKING:
    import ast


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    _reach_projects(early_config)
    if loading.is_installed():
        return
    loading.install()
    usual = asserts.rewrite_asserts

    def guard_and_rewrite(module: ast.Module, source: bytes, file: str | None = None, *others: Any) -> None:
        if file and is_own(file) and loading.is_wanted(source):
            rewrite(module, with_asserts=False)
        usual(module, source, file, *others)

    # pytest compiles test modules itself, and has no hook there. Its cache must not serve a run without us.
    tail = f"-guarded-{loading.fingerprint():x}{asserts.PYC_TAIL}"
    vars(asserts).update(rewrite_asserts=guard_and_rewrite, PYC_TAIL=tail)


def _reach_projects(config: pytest.Config) -> None:
    """Tests in any folder of a project import its bindings and modules as the app does."""
    for argument in config.known_args_namespace.file_or_dir or ["."]:
        folder = Project.locate(config.invocation_params.dir / argument.partition("::")[0])
        if folder and str(folder) not in sys.path:
            sys.path.append(str(folder))
