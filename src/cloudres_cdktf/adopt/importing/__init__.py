"""Writes the Python that adopts existing objects. `cloudres import` is a thin layer over this."""

from cloudres_cdktf.adopt.importing.discovery.finding import Search
from cloudres_cdktf.adopt.importing.operation import import_objects
from cloudres_cdktf.adopt.importing.results import (
    DiscoveredObject,
    FailedObject,
    ImportedObject,
    ImportReport,
)

__all__ = ["DiscoveredObject", "FailedObject", "ImportReport", "ImportedObject", "Search", "import_objects"]
