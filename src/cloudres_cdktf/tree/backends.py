"""Backends that Terraform has extended since CDKTF."""

from __future__ import annotations

from typing import Any

from constructs import Construct

from cloudres_cdktf.expressions.capture import blaming
from cloudres_cdktf.hosts import jsii as bridge
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.tree import meta
from cloudres_cdktf.tree.registry import place_of


class S3Backend(core.S3Backend):
    """The core's S3 backend, with all its options, and `use_lockfile` to lock state in the bucket itself."""

    def __init__(
        self, scope: Construct, *, bucket: str, key: str, use_lockfile: bool | None = None, **options: Any
    ) -> None:
        with blaming(place_of(self, scope, "backend"), "use_lockfile"):
            meta.expect(False if use_lockfile is None else use_lockfile, bool, "a bool")
        super().__init__(scope, bucket=bucket, key=key, **options)
        if use_lockfile is not None:
            self.add_override("use_lockfile", use_lockfile)
            bridge.call("requireVersion", self, "1.10")
