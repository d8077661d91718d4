"""The one reader of HCL: files, expressions and the templates of Terraform JSON, as a small syntax tree."""

from cloudres_cdktf.hcl_syntax.constants import NotConstantError, constant
from cloudres_cdktf.hcl_syntax.reading import parse, parse_expression, parse_file, parse_template, read_text
from cloudres_cdktf.hcl_syntax.source import SourceError

__all__ = [
    "NotConstantError",
    "SourceError",
    "constant",
    "parse",
    "parse_expression",
    "parse_file",
    "parse_template",
    "read_text",
]
