"""The one reader of HCL: files, expressions and the templates of Terraform JSON, as a small syntax tree.

It is our own because the closest library, tree-sitter-hcl 1.2, is neither exact nor faster. That has no
mode for a template in JSON. It refuses valid HCL, such as `1e2`, a NUL in a string, or an object key that
starts with `-` on a new line, and it groups `a ? b : c ? d : e` to the left. With its tree turned into
Python objects, it takes twice this reader's CPU time on the input of the `convert` benchmark.
"""

from typing import TYPE_CHECKING

from cloudres_cdktf.common.lazy_names import lazy_names

if TYPE_CHECKING:
    from cloudres_cdktf.hcl_syntax.constants import NotConstantError as NotConstantError
    from cloudres_cdktf.hcl_syntax.constants import constant as constant
    from cloudres_cdktf.hcl_syntax.reading import parse as parse
    from cloudres_cdktf.hcl_syntax.reading import parse_expression as parse_expression
    from cloudres_cdktf.hcl_syntax.reading import parse_file as parse_file
    from cloudres_cdktf.hcl_syntax.reading import parse_template as parse_template
    from cloudres_cdktf.hcl_syntax.reading import read_text as read_text
    from cloudres_cdktf.hcl_syntax.source import SourceError as SourceError
else:
    # Every app imports this package for its templates, and few need the parser.
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            **dict.fromkeys(("NotConstantError", "constant"), "constants"),
            **dict.fromkeys(("parse", "parse_expression", "parse_file", "parse_template"), "reading"),
            "read_text": "reading",
            "SourceError": "source",
        },
    )
