"""What a newcomer reads when they print a value or make a mistake."""

import json

import pytest

from synth_tests.support.apps import cloudres, run_app, stack_folder
from synth_tests.support.processes import run

START = """\
from cloudres_cdktf import App, CloudresError, DataResource, Fn, Policies, TerraformStack
from cloudres_cdktf.providers.hcloud.provider import HcloudProvider
from cloudres_cdktf.providers.hcloud.server import Server
app = App()
stack = TerraformStack(app, "main")
HcloudProvider(stack, "p")
web = Server(stack, "web", name="web", server_type="cx")
"""
PYTHON = {"CLOUDRES_CORE": "python"}


@pytest.mark.parametrize("core", ["python", "cdktf"])
def test_a_repr_is_short_and_never_becomes_a_value(tmp_path, core):
    source = """
for value in (web, web.name, web.backups, web.labels, web.firewall_ids, web.primary_disk_size + 1,
              web.name + "-hunter2", Fn.join("hunter2", [web.id])):
    print(repr(value))
import base64
for text in (f"{web.name!r}", str({"a": web.name}), str([web.primary_disk_size]), f"{web}",
             *(base64.b64encode(f"{pad}{web.name!r}".encode()).decode() for pad in ("", "x", "xx"))):
    try:
        DataResource(stack, "d", input=text)
    except CloudresError as error:
        assert "main/d: input: the text holds the repr" in str(error), error
    else:
        print("accepted", text)
DataResource(stack, "xml", input='<Ref refid="Server"/>')
app.synth()
"""
    assert run_app(tmp_path, START + source, env={"CLOUDRES_CORE": core}).stdout.splitlines() == [
        "<Server main/web>",
        "<StringRef hcloud_server.web.name>",
        "<Ref hcloud_server.web.backups>",
        "<MapRef hcloud_server.web.labels>",
        "<ListRef tolist(hcloud_server.web.firewall_ids)>",
        "<NumberRef (hcloud_server.web.primary_disk_size + 1)>",
        '<StringRef "...${hcloud_server.web.name}...">',
        "<StringRef join(..., ...)>",
    ]


@pytest.mark.parametrize(
    "use", ["text.encode()", "len(text.encode())", "bytes(text, 'ascii')", "file.write(text)"]
)
def test_the_guard_keeps_a_repr_out_of_bytes_and_files(tmp_path, use):
    (tmp_path / "main.py").write_text(f"{START}text, file = str([web.id]), open('f', 'w')\n{use}")
    guarded = run(["python", "-m", "cloudres_cdktf", "main.py"], cwd=tmp_path, env=PYTHON, check=False)
    assert "the text holds the repr" in guarded.stderr


def test_a_dict_in_place_of_text_names_jsonencode(tmp_path):
    error = run_app(tmp_path, START + "web.user_data = {'a': 1}", env=PYTHON, check=False).stderr
    assert "got dict. If it takes JSON text, write Fn.jsonencode(...)" in error


@pytest.mark.parametrize(
    ("runner", "start"), [(["-m", "cloudres_cdktf"], ""), ([], START)], ids=["runner", "plain"]
)
def test_a_misspelt_module_of_bindings_gets_a_suggestion(tmp_path, runner, start):
    (tmp_path / "main.py").write_text(start + "import cloudres_cdktf.providers.hcloud.loadbalancer")
    error = run(["python", *runner, "main.py"], cwd=tmp_path, env=PYTHON, check=False).stderr
    assert error.count("Did you mean `cloudres_cdktf.providers.hcloud.load_balancer`?") == 1


HELPER = """\
def make(id, value):
    return DataResource(stack, id, input=value)
make("good", 1)
make("bad", "${var.missing}")
"""


def test_a_violation_names_the_helpers_caller(tmp_path):
    policy = 'Policies.of(app).add(lambda each: "no" if each.path == "main/bad" else None)\napp.synth()'
    error = run_app(tmp_path, START + HELPER + policy, env=PYTHON, check=False).stderr
    assert "main.py:9, called from main.py:11]" in error


def test_terraforms_error_names_the_helpers_caller(tmp_path):
    start = "".join(
        "\n" if "hcloud" in line.lower() or "Server" in line else line for line in START.splitlines(True)
    )
    (tmp_path / "main.py").write_text(start + HELPER + "app.synth()")
    result = cloudres("validate", "--app", "python main.py", cwd=tmp_path, env=PYTHON, check=False)
    assert "created at:  main.py:9\n[main]   called from: main.py:11\n" in result.stderr
    assert json.loads((stack_folder(tmp_path, "main") / "locations.json").read_text())["format"] == 1


def test_tests_in_a_folder_of_their_own_import_the_projects_modules(tmp_path):
    (tmp_path / "cdktf.json").write_text("{}")
    (tmp_path / "imports").mkdir()
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/test_it.py").write_text("def test_it():\n    import imports\n")
    assert "1 passed" in run(["pytest", "-q"], cwd=tmp_path).stdout
