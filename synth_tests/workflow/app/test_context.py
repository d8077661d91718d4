import json

import pytest

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.workflow import Workspace
from synth_tests.support.apps import cloudres

APP = """\
import json
from cloudres_cdktf import App

app = App(context={"region": "from the code"})
print(json.dumps([app.node.try_get_context(key) for key in ("region", "release", "public", "zones", "kept")]))
app.synth()
"""


@pytest.fixture
def folder(tmp_path):
    context = {"public": True, "zones": ["a"], "size": 1, "kept": 7}
    (tmp_path / "cdktf.json").write_text(json.dumps({"app": "python main.py", "context": context}))
    (tmp_path / "main.py").write_text(APP)
    return tmp_path


def test_a_value_is_text_unless_the_file_gives_its_key_another_kind(folder):
    before = (folder / "cdktf.json").read_bytes()
    pairs = ["region=a=é", "release=1.10", "public=false", 'zones=["b", "c"]']
    printed = cloudres("synth", *(word for pair in pairs for word in ("-c", pair)), cwd=folder).stdout
    assert json.loads(printed.splitlines()[0]) == ["a=é", "1.10", False, ["b", "c"], 7]
    assert (folder / "cdktf.json").read_bytes() == before


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"context": {"public": "no"}}, '"public" is true or false'),
        ({"context": {"size": "true"}}, '"size" is a number'),
        ({"context": {"size": "NaN"}}, '"size" is a number'),
        ({"context": {"other": {1}}}, '"other" must be a JSON value'),
        ({"context": {"region": "x"}, "skip_synth": True}, "this command does not run"),
    ],
)
def test_context_that_would_not_arrive_as_meant_is_refused(folder, keywords, message):
    with pytest.raises(CloudresError, match=message):
        Workspace.open(folder, **keywords)
