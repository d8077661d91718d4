"""Turns the guard on under pytest, which finds this by its entry point. `-p no:cloudres` turns it off."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pytest
from _pytest.assertion import rewrite as asserts

from cloudres_cdktf.common.own_code import is_own
from cloudres_cdktf.guard import loading
from cloudres_cdktf.guard.rewriting import rewrite

if TYPE_CHECKING:
    import ast


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests() -> None:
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
