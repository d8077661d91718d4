"""Asks pyright's language server what an editor would offer."""

import itertools
import json
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.compat

PREAMBLE = """\
from cloudres_cdktf import App, TerraformStack
from cloudres_cdktf.providers.google.clouddeploy_target import ClouddeployTarget, ClouddeployTargetGke
stack = TerraformStack(App(), "main")
target = ClouddeployTarget(stack, "t", name="n", location="l")
"""


class Editor:
    def __init__(self, server, folder):
        self.server = server
        self.folder = folder
        self.numbers = itertools.count()
        self.request("initialize", processId=None, rootUri=folder.as_uri(), capabilities={})
        self.send(method="initialized", params={})

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def request(self, method, **params):
        number = next(self.numbers)
        self.send(id=number, method=method, params=params)
        while True:
            length = int(self.server.stdout.readline().removeprefix(b"Content-Length:"))
            self.server.stdout.readline()
            message = json.loads(self.server.stdout.read(length))
            if message.get("id") == number and "method" not in message:
                return message["result"]

    def completions(self, line):
        """At the `|` in the line."""
        uri = (self.folder / f"main{next(self.numbers)}.py").as_uri()
        document = {
            "uri": uri,
            "languageId": "python",
            "version": 1,
            "text": PREAMBLE + line.replace("|", ""),
        }
        self.send(method="textDocument/didOpen", params={"textDocument": document})
        position = {"line": PREAMBLE.count("\n"), "character": line.index("|")}
        result = self.request("textDocument/completion", textDocument={"uri": uri}, position=position)
        return {item["label"].strip("\"'") for item in result["items"]}


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    command = [Path(sys.executable).with_name("pyright-langserver"), "--stdio"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        editor = Editor(server, tmp_path_factory.mktemp("editor"))
        yield editor
        editor.request("shutdown")
        editor.send(method="exit")


def test_an_editor_completes_modules_classes_keywords_keys_and_members(editor):
    expected = {
        "from cloudres_cdktf.providers.google.|": "clouddeploy_automation",
        "from cloudres_cdktf.providers.google.provider import |": "GoogleProviderBatching",
        'ClouddeployTarget(stack, "t", |)': "require_approval=",
        "ClouddeployTargetGke(|)": "proxy_url=",
        "target.put_gke(|)": "proxy_url=",
        'ClouddeployTarget(stack, "t", name="n", location="l", gke={"|"})': "proxy_url",
        'target.put_execution_configs([{"|"}])': "usages",
        'target.put_associated_entities([{"entity_id": "e", "gke_clusters": [{"|"}]}])': "proxy_url",
        "target.|": "reset_description",
        "target.associated_entities[0].gke_clusters.get(0).|": "internal_ip",
    }
    assert [line for line, label in expected.items() if label not in editor.completions(line)] == []
