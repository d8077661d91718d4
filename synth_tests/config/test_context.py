import pytest

from cloudres_cdktf import App, InputError, TerraformStack
from cloudres_cdktf.config.project import Project


@pytest.mark.parametrize("own", [{}, {"allowSharedState": True}])
@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("keepCdktfFileName", "false", False),
        ("allowSharedState", "false", False),
        ("allowSharedState", '["a", "b"]', ["a", "b"]),
        ("cdktfStaticModuleAssetHash", "123", "123"),
    ],
)
def test_text_from_the_command_line_is_read_as_the_settings_type(own, key, text, value):
    assert Project(".", {"context": own}).with_context({key: text}).context[key] == value


@pytest.mark.parametrize("text", ["no", "0", ""])
def test_other_text_is_refused(text):
    with pytest.raises(InputError, match='"keepCdktfFileName" in the context must be true or false'):
        Project(".").with_context({"keepCdktfFileName": text})


@pytest.mark.parametrize(("text", "file"), [("false", "main.tf.json"), ("true", "cdk.tf.json")])
def test_the_app_reads_text_in_the_same_way(tmp_path, text, file):
    app = App(outdir=tmp_path, context={"keepCdktfFileName": text})
    TerraformStack(app, "main")
    app.synth()
    assert [found.name for found in tmp_path.glob("stacks/main/*.tf.json")] == [file]
