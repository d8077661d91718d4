"""Reads HCL source into a small syntax tree."""

from cloudres_cdktf.hcl.source.constants import NotConstantError, constant
from cloudres_cdktf.hcl.source.parser import parse, parse_expression, parse_file, read_text
from cloudres_cdktf.hcl.source.source import SourceError

__all__ = [
    "NotConstantError",
    "SourceError",
    "constant",
    "parse",
    "parse_expression",
    "parse_file",
    "read_text",
]
