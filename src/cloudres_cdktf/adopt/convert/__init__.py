"""Converts a Terraform configuration into a Python app with the same addresses and the same plan."""

from cloudres_cdktf.adopt.convert.files.origin import Origin
from cloudres_cdktf.adopt.convert.source.configuration import (
    STANDARD_INPUT,
    Document,
    is_whole,
    read_documents,
)
from cloudres_cdktf.adopt.convert.write.app import Conversion, convert

__all__ = ["STANDARD_INPUT", "Conversion", "Document", "Origin", "convert", "is_whole", "read_documents"]
