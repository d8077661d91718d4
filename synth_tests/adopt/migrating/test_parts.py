"""The rewriting of imports, the comparison of values and the writing of files, each alone."""

import pytest

from cloudres_cdktf.adopt.bindings import Bindings
from cloudres_cdktf.adopt.migrating import writing
from cloudres_cdktf.adopt.migrating.comparing import mismatches
from cloudres_cdktf.adopt.migrating.imports import rewrite
from cloudres_cdktf.adopt.migrating.sources import own_files
from cloudres_cdktf.adopt.migrating.writing import FileEdit, write_all
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.errors import CloudresError
from synth_tests.support.apps import read_tree

AWS = "cdktf_cdktf_provider_aws"
PACKAGES = {AWS: "imports.aws"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("from cdktf import App, MigrateIds", "from cloudres_cdktf import App"),
        ("from cdktf import MigrateIds; x.add(MigrateIds())  # a", "pass; pass  # a"),
        ("import cdktf\nx.add(cdktf.MigrateIds())", "import cloudres_cdktf as cdktf\npass"),
        ("import cdktn", "import cloudres_cdktf as cdktn"),
        ("import os,  cdktf  as  tf # why", "import os,  cloudres_cdktf  as  tf # why"),
        ("from cdktf import (  # a\n  App as A,\n)", "from cloudres_cdktf import (  # a\n  App as A,\n)"),
        ("from \\\n  cdktf import *; x = 1", "from \\\n  cloudres_cdktf import *; x = 1"),
        ("if x:\n\tfrom constructs import Construct\n", "if x:\n\tfrom cloudres_cdktf import Construct\n"),
        ("import constructs as c\nc.Construct", "import cloudres_cdktf as c\nc.Construct"),
        (f"import {AWS}", f"import imports.aws as {AWS}"),
        (f"import {AWS}.vpc", f"import imports.aws as {AWS}"),
        (f"import {AWS}.vpc as vpc", "import imports.aws.vpc as vpc"),
        (f"from {AWS} import vpc", "from imports.aws import vpc"),
        (f"from {AWS}.vpc import Vpc", "from imports.aws.vpc import Vpc"),
        (f"importlib.import_module('{AWS}.vpc')", "importlib.import_module('imports.aws.vpc')"),
        (f'import_module(f"{AWS}.{{name}}")', 'import_module(f"imports.aws.{name}")'),
        ('__import__("cdktf")', '__import__("cloudres_cdktf")'),
        (
            '@mock.patch("cdktf.App.synth")\ndef f(): ...',
            '@mock.patch("cloudres_cdktf.App.synth")\ndef f(): ...',
        ),
        ("import cdktf\r\nx = 1\ny = 2\r\n", "import cloudres_cdktf as cdktf\r\nx = 1\ny = 2\r\n"),
    ],
)
def test_each_form_of_import_is_rewritten(old, new):
    assert rewrite(old.encode(), PACKAGES) == (new.encode(), frozenset())


@pytest.mark.parametrize(
    ("code", "left"),
    [
        ('# import cdktf\n"from cdktf import App"\nopen("cdktf.json")\nfrom .cdktf import x', set()),
        ("from . import constructs\nimport my.constructs\nimport cdktf_helpers", set()),
        ("from constructs import Construct, DependencyGroup", {"constructs"}),
        ("import constructs\nconstructs.DependencyGroup()", {"constructs"}),
        ("from cdktf.testing_matchers import AssertionReturn", {"cdktf"}),
        ("from cdktn_provider_null import resource", {"cdktn_provider_null"}),
        (f"__import__('{AWS}.vpc')", {AWS}),
    ],
)
def test_what_has_no_counterpart_stays(code, left):
    assert rewrite(code.encode(), PACKAGES) == (code.encode(), left)


def test_a_file_keeps_its_declared_encoding():
    text = "# coding: latin-1\nfrom cdktf import App  # é\n"
    assert rewrite(text.encode("latin-1"), {}).content == text.replace("cdktf", "cloudres_cdktf").encode(
        "latin-1"
    )


@pytest.mark.parametrize(
    "code", [b"import cdktf\nprint 1", b"import cdktf # \xff", b"import cdktf\n" + b"(" * 10**5]
)
def test_a_file_that_python_cannot_read_is_refused(code):
    with pytest.raises(CloudresError, match=r"not valid Python|nested too deeply"):
        rewrite(code, {})


def test_environments_and_other_projects_are_not_the_projects_own(tmp_path):
    foreign = ["env/pyvenv.cfg", "env/a.py", ".tox/a.py", "out/a.py", "other/cdktf.json", "other/a.py"]
    own = [".github/workflows/ci.yml", "cdktf.json", "imports/own.py"]
    for name in [*foreign, "imports/aws/_jsii/__init__.py", "imports/aws/__init__.py", *own]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert sorted(own_files(Project(tmp_path, {"output": "out"}))) == [tmp_path / name for name in own]


def target(**body):
    return {"resource": {"google_clouddeploy_target": {"t": body}}}


def compared(old, new):
    return list(mismatches(old, new, Bindings(None)))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            target(name='${join("-",["${a.b.c}", "x${"y"}"])}'),
            target(name='${join("-", [(a.b["c"]), "xy"])}'),
        ),
        (target(name="${a.b.n}"), target(name="${tostring(a.b.n)}")),
        (target(labels="${{for k, v in a.b: k => v}}"), target(labels="${{for x, y in a.b: x => y}}")),
        (target(labels={"a": "1", "b": "2"}), target(labels='${{b = "2", "a" = "1"}}')),
        (target(description=None, execution_configs=[], gke=[{"cluster": None}]), target(gke={})),
        (target(depends_on=["${a.b}", "c.d"]), target(depends_on=["c.d", "a.b"])),
        ({"terraform": {}}, {"terraform": {"required_version": ">= 1.5"}, "//": {"a": 1}}),
        (
            {"terraform": {"required_providers": {"aws": {"source": "aws", "version": "5"}}}},
            {"terraform": {"required_providers": {"aws": {"source": "hashicorp/aws", "version": "5"}}}},
        ),
    ],
)
def test_two_spellings_of_one_value_are_the_same(old, new):
    assert compared(old, new) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (1, True),
        (1, "1"),
        ("${a.b}", "${tostring(a.b)}"),
        ("${a.b}", "$${a.b}"),
        ("${a}", '${"a"}'),
        ("${(a + b) * c}", "${a + b * c}"),
        ("${f(a...)}", "${f(a)}"),
        ("${a[*].b}", "${a[*].c}"),
        ("${[for k, v in a: k]}", "${[for k, v in a: v]}"),
        ("${{(a) = 1}}", "${{a = 1}}"),
        ("%{ if a }x%{ endif }", "%{ if b }x%{ endif }"),
        ({"a": None}, {}),
        ({"//": 1}, {}),
        (["a", "b"], ["a"]),
        (2**53, 2**53 + 1),
    ],
)
def test_values_that_terraform_tells_apart_differ(old, new):
    assert len(compared({"locals": {"x": old}}, {"locals": {"x": new}})) == 1


@pytest.mark.parametrize(
    ("old", "new", "attribute"),
    [
        (target(labels={}), target(labels={"a-b": None}), 'labels["a-b"]'),
        ({"module": {"m": {}}}, {"module": {"m": {"size": None}}}, "size"),
        ({"variable": {"v": {"default": "${a}"}}}, {"variable": {"v": {"default": "${ a }"}}}, "default"),
        (
            {"terraform": {"backend": {"s3": {"key": "a"}}}},
            {"terraform": {"backend": {"s3": {}}}},
            "backend.s3.key",
        ),
        ({"moved": [{"from": "a.b", "to": "a.c"}]}, {"moved": [{"from": "a.x", "to": "a.c"}]}, "from"),
        (
            target(dynamic={"gke": {"for_each": "${a}", "content": {"cluster": "a"}}}),
            target(dynamic={"gke": {"for_each": "${a}", "content": {"cluster": "b"}}}),
            "dynamic.gke.content.cluster",
        ),
    ],
)
def test_a_difference_names_its_attribute(old, new, attribute):
    assert [each.attribute for each in compared(old, new)] == [attribute]


@pytest.mark.parametrize(
    "configuration",
    [
        lambda text: {"provider": {"google": [{"access_token": text}]}},
        lambda text: {"variable": {"v": {"default": text, "sensitive": True}}},
        lambda text: {"locals": {"db_password": text}},
        lambda text: {"locals": {"x": f'${{jsonencode({{"password" = "{text}"}})}}'}},
        lambda text: {"locals": {"x": f"postgres://me:{text}@host"}},
        lambda text: {"locals": {"x": f"{text} from-the-environment"}},
    ],
)
def test_a_secret_is_not_shown(configuration, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "from-the-environment")
    [mismatch] = compared(configuration("old"), configuration("new"))
    assert mismatch.shown() == ("(sensitive)", "(sensitive)")


@pytest.fixture
def edits(tmp_path):
    (tmp_path / "old").mkdir()
    for name in ("a.py", "old/b.py", "z.py"):
        (tmp_path / name).write_bytes(b"old")
    return [
        FileEdit(tmp_path / "a.py", b"old", b"new"),
        FileEdit(tmp_path / "old/b.py", b"old", None),
        FileEdit(tmp_path / "new/c.py", None, b"new"),
        FileEdit(tmp_path / "z.py", b"old", b"new"),
    ]


@pytest.mark.parametrize("failing", ["a.py", "c.py", "z.py"])
def test_a_write_that_fails_leaves_every_file_as_it_was(tmp_path, edits, monkeypatch, failing):
    before, replace = (read_tree(tmp_path), sorted(tmp_path.rglob("*"))), writing.replace_bytes

    def on_a_full_disk(path, content):
        if path.name == failing:
            raise OSError(28, "No space left on device")
        replace(path, content)

    monkeypatch.setattr(writing, "replace_bytes", on_a_full_disk)
    with pytest.raises(CloudresError, match=f"{failing}: No space left on device. Nothing was changed"):
        write_all(tmp_path, edits)
    assert (read_tree(tmp_path), sorted(tmp_path.rglob("*"))) == before


def test_a_file_that_was_edited_meanwhile_stops_the_writing(tmp_path, edits):
    (tmp_path / "z.py").write_bytes(b"edited")
    before = read_tree(tmp_path)
    with pytest.raises(CloudresError, match="changed meanwhile"):
        write_all(tmp_path, edits)
    assert read_tree(tmp_path) == before
