"""Converts a Terraform configuration into a Python app with the same addresses and the same plan."""

from cloudres_cdktf.adopt.convert.app import Conversion, Origin, convert
from cloudres_cdktf.adopt.convert.configuration import STANDARD_INPUT, Document, is_whole, read_documents

__all__ = ["STANDARD_INPUT", "Conversion", "Document", "Origin", "convert", "is_whole", "read_documents"]
