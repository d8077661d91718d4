"""Writes the Python that adopts existing objects. `cloudres import` is a thin layer over this."""

from cloudres_cdktf.adopt.importing.operation import import_objects
from cloudres_cdktf.adopt.importing.results import FailedObject, ImportedObject, ImportReport

__all__ = ["FailedObject", "ImportReport", "ImportedObject", "import_objects"]
