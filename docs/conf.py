"""Sphinx's settings for `make docs`."""

import inspect
import os
import re
from importlib.metadata import version as installed_version
from pathlib import Path

from sphinx.util.inspect import signature, stringify_signature

import cloudres_cdktf

# Reading the API imports it, and this core starts no Node.
os.environ["CLOUDRES_CORE"] = "python"

project = html_title = "cloudres-cdktf"
release = installed_version(project)
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx_click"]

myst_heading_anchors = 4
default_role = "code"
highlight_language = "text"
smartquotes = False
autodoc_default_options = {"members": True, "undoc-members": True}
autodoc_member_order = "bysource"
autodoc_inherit_docstrings = False
add_module_names = False
maximum_signature_line_length = 90
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"

# Pygments has no CSV and only part of HCL, and the annotation `type` is also the name of some properties.
suppress_warnings = ["misc.highlighting_failure", "ref.python"]

html_theme = "furo"
html_show_copyright = html_copy_source = False

_AT_THE_ROOT = {"index": "README.md", "changelog": "CHANGELOG.md"}


def _put_in_the_roots_file(app, page, source):
    """These two files belong at the root of the repository, so their links start there."""
    if page in _AT_THE_ROOT:
        text = (Path(app.srcdir).parent / _AT_THE_ROOT[page]).read_text("utf-8")
        text = re.sub(r"\]\((?!\w+:|#)", "](../", text)
        source[0] = (
            text.replace("](../docs/", "](").replace("](../CHANGELOG.md", "](changelog.md") + source[0]
        )


def _list_names(app, page, source):
    """Each public name goes under the first `names of` comment that has the start of its module."""
    if page != "reference/api":
        return
    left = {name: cloudres_cdktf._OWN.get(name, "") for name in cloudres_cdktf.__all__}

    def entries(comment):
        lines = [".. currentmodule:: cloudres_cdktf"]
        for start in comment[1].split() or [""]:
            for name in [name for name, module in left.items() if module.startswith(start)]:
                kind = "function" if inspect.isfunction(getattr(cloudres_cdktf, name)) else "class"
                lines.append(f".. auto{kind}:: {name}")
                del left[name]
        return "\n".join(["```{eval-rst}", *lines, "```"])

    source[0] = re.sub(r"<!-- names of:(.*?)-->", entries, source[0])


def _show_constructor(app, kind, name, value, options, shown, returned):
    """For a construct, autodoc finds the signature of its metaclass."""
    if kind == "class" and (shown or "").startswith("(*args"):
        constructor = signature(value.__init__, bound_method=True)
        return stringify_signature(
            constructor, show_return_annotation=False, unqualified_typehints=True
        ), None


def _keep_asterisks(app, context, lines):
    """Help is plain text, in which an asterisk is a glob and not the start of emphasis."""
    lines[:] = [re.sub(r"(`.*?`)|\*", lambda found: found[1] or r"\*", line) for line in lines]


def setup(app):
    app.connect("sphinx-click-process-description", _keep_asterisks)
    app.connect("sphinx-click-process-options", _keep_asterisks)
    app.connect("source-read", _put_in_the_roots_file)
    app.connect("source-read", _list_names)
    app.connect("autodoc-process-signature", _show_constructor)
