import pytest

from cloudres_cdktf.config.files.module_files import local_calls, module_files
from cloudres_cdktf.config.values.type_constraints import declared_type
from cloudres_cdktf.schema.model import DYNAMIC, NUMBER, STRING, Type


@pytest.mark.parametrize(
    ("present", "opentofu", "loaded"),
    [
        ("b.tf a_override.tf a.tf.json .c.tf d.tf~ e.tfvars", False, "a.tf.json b.tf a_override.tf"),
        ("a.tf a.tofu b.tofu", False, "a.tf"),
        ("a.tf a.tofu a.tf.json b.tf.json b.tofu.json", True, "a.tf.json a.tofu b.tofu.json"),
        ("a.tofu", False, "a.tofu"),
        ("a.tofu.tf", False, "a.tofu.tf"),
    ],
)
def test_the_files_of_a_module(tmp_path, present, opentofu, loaded):
    for name in present.split():
        (tmp_path / name).touch()
    assert [file.name for file in module_files(tmp_path, opentofu=opentofu)] == loaded.split()


def test_local_calls_are_found_in_every_syntax(tmp_path):
    (tmp_path / "a.tf").write_text(
        'module "a" { source = "../a" }\nmodule "r" { source = "x/y/z" }\n# module "c" { source = "./c" }'
    )
    (tmp_path / "a.tofu").write_text('module "a" { source = "..\\\\tofu" }')
    (tmp_path / "b.tf.json").write_text(
        '{"module": {"b": {"source": "./b"}}, "module": [{"c": {"source": "../a"}}]}'
    )
    assert local_calls(tmp_path) == ["../a", "../tofu", "./b"]


@pytest.mark.parametrize(
    ("constraint", "expected"),
    [
        ("string", STRING),
        ("set( # ports\n number\n)", Type("set", NUMBER)),
        ("list(object({ a = optional(string, 1) }))", Type("list", Type("map", DYNAMIC))),
        ("tuple([string])", Type("list", DYNAMIC)),
        ("list(strng", DYNAMIC),
    ],
)
def test_the_declared_type_of_a_variable(constraint, expected):
    assert declared_type(constraint) == expected
