"""Matchers inside JSON, and snapshots."""

import json
import re

import pytest

from cloudres_cdktf import App, DataResource, Fn, TerraformAsset, TerraformStack, TerraformVariable, literal
from cloudres_cdktf.testing import ABSENT, containing, exactly, synthesize

pytestmark = pytest.mark.every_core


@pytest.fixture
def arn(stack):
    return TerraformVariable(stack, "arn", type="string").string_value


@pytest.mark.parametrize("encode", [Fn.jsonencode, lambda value: literal(json.dumps(value))])
def test_matchers_see_inside_json(stack, arn, encode):
    statement = {
        "Action": ["s3:Get", "s3:List"],
        "Resource": [arn, f"{arn}/*", f"{arn}/${{aws:username}}", 'a "b"\n'],
        "Limits": [-1, 0.5, 2**70, True, None, {}],
    }
    made = DataResource(stack, "a", input=encode({"Statement": [statement], "Inner": json.dumps({"a": 1})}))
    config = synthesize(stack)
    config.assert_has(made, input={"Statement": [exactly(statement)], "Inner": {"a": 1}, "Id": ABSENT})
    config.assert_has(made, input={"Statement": containing({"Action": containing(re.compile("List$"))})})
    config.assert_has(made, input={"Statement": [{"Resource": containing("${var.arn}/*")}]})
    config.assert_count(made, 0, input=exactly({"Statement": [statement]}))
    with pytest.raises(
        AssertionError, match=r'input.Statement\[0\].Action\[1\]: expected "s3:Put", found "s3:L'
    ):
        config.assert_has(made, input={"Statement": [{"Action": ["s3:Get", "s3:Put"]}]})


def test_computed_parts_match_the_same_expression_and_text_is_no_reference(stack, arn):
    parts = [Fn.upper(arn), Fn.length_of(arn) + 1, Fn.merge([{"a": 1}, Fn.jsondecode(arn)]), {arn: 1}]
    made = DataResource(stack, "a", input=Fn.jsonencode(parts))
    text = DataResource(stack, "text", input=Fn.jsonencode([literal("${var.arn}")]))
    plain = DataResource(stack, "plain", input=["{not json", arn, Fn.jsonencode(arn)])
    config = synthesize(stack)
    config.assert_has(made, input=parts)
    config.assert_has(made, input=Fn.jsonencode(parts))
    config.assert_count(made, 0, input=containing(Fn.lower(arn)))
    config.assert_count(made, 0, input=containing(exactly({"a": 1})))
    config.assert_count(text, 0, input=[arn])
    config.assert_count(plain, 0, input=containing({}))


def snapshot_in(folder, monkeypatch):
    folder.mkdir()
    (folder / "a.txt").write_text("a")
    monkeypatch.chdir(folder)
    app = App(outdir=folder.with_name(f"{folder.name}.out"))
    stack, other = TerraformStack(app, "main"), TerraformStack(app, "other")
    paths = [TerraformAsset(stack, "a", path=str(folder / "a.txt")).path, f"cat {folder}/a.txt", app.outdir]
    DataResource(stack, "x", input={"//": paths, "far": DataResource(other, "y").id})
    return synthesize(stack)


def test_a_snapshot_is_the_same_in_any_folder(tmp_path, monkeypatch):
    first, second = (snapshot_in(tmp_path / name, monkeypatch).snapshot() for name in ("one", "zwö lf"))
    assert first == second
    found = json.loads(first)
    assert found["terraform"]["backend"]["local"] == {"path": "<project>/terraform.main.tfstate"}
    assert list(found["resource"]["terraform_data"]["x"]) == ["input"]
    assert found["resource"]["terraform_data"]["x"]["input"]["//"][1:] == ["cat <project>/a.txt", "<outdir>"]
    assert "<project>/terraform.other.tfstate" in first
    assert '"/' not in first.replace('"//"', "")


def test_a_snapshot_file_is_written_only_when_asked(stack, tmp_path, monkeypatch):
    file, made = tmp_path / "snapshots" / "main.json", DataResource(stack, "a", input="old")
    with pytest.raises(AssertionError, match="There is no snapshot .*CLOUDRES_UPDATE_SNAPSHOTS=1"):
        synthesize(stack).assert_snapshot(file)
    with monkeypatch.context() as patch:
        patch.setenv("CLOUDRES_UPDATE_SNAPSHOTS", "1")
        synthesize(stack).assert_snapshot(file)
    file.write_bytes(saved := b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    synthesize(stack).assert_snapshot(str(file))
    made.input = "new"
    with pytest.raises(AssertionError, match=r'\n- +"input": "old"\n\+ +"input": "new"\n'):
        synthesize(stack).assert_snapshot(file)
    assert file.read_bytes() == saved
