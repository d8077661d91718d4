"""Moves a CDKTF or cdktn project over, and proves the result. `cloudres migrate` is a thin layer over it."""

from cloudres_cdktf.adopt.migrating.operation import migrate
from cloudres_cdktf.adopt.migrating.results import MigrationReport, RefusedInput, SourceLine, ValueDifference

__all__ = ["MigrationReport", "RefusedInput", "SourceLine", "ValueDifference", "migrate"]
