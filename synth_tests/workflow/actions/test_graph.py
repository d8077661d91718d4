import re

import pytest

from synth_tests.support.projects import read_from, shared


@pytest.fixture
def app(project):
    project.stack("net", {"vpc/main": {}, "decoy": {}}, output=shared("id", "terraform_data.vpc_main.id"))
    things = {
        "server": {
            "input": [read_from("net", "id"), "${var.size}", "terraform_data.dns", '${"terraform_data.dns"}']
        },
        "dns": {"depends_on": ["terraform_data.server"]},
        "odd": {"//": {"metadata": {"path": 'web/say "hi" <b>\\'}}},
    }
    return project.stack("web", things, reads=["net"], variable={"size": {}})


@pytest.mark.parametrize(
    ("format", "node", "edge"),
    [
        ("mermaid", r'(n\d+)\["(\w+)<', r"(n\d+) --> (n\d+)"),
        ("dot", r'(n\d+) \[label="(\w+)\\n', r"(n\d+) -> (n\d+)"),
    ],
    ids=["mermaid", "dot"],
)
def test_references_are_drawn_across_stacks_and_plain_text_is_not_one(app, format, node, edge):
    drawn = app.run("graph", "--format", format).stdout
    names = dict(re.findall(node, drawn))
    edges = {(names[source], names[target]) for source, target in re.findall(edge, drawn)}
    assert edges == {("server", "main"), ("server", "size"), ("dns", "server")}
    assert "cross-stack" not in drawn


def test_constructs_nest_stacks_are_linked_and_names_stay_text(app):
    mermaid = app.run("graph").stdout
    assert '    subgraph s0_0["vpc"]\n      n0["main<br/>terraform_data"]\n    end' in mermaid
    assert "s1 -.-> s0" in mermaid and '"say #34;hi#34; #60;b#62;#92;<br/>' in mermaid
    assert r'[label="say \"hi\" <b>\\\nterraform_data"]' in app.run("graph", "web", "--format", "dot").stdout


def test_only_the_stacks_can_be_drawn(app):
    assert app.run("graph", "--stacks").stdout == 'flowchart RL\n  s0["net"]\n  s1["web"]\n  s1 --> s0\n'
    dot = app.run("graph", "--stacks", "--format", "dot").stdout
    assert dot.endswith('  s0 [label="net"];\n  s1 [label="web"];\n  s1 -> s0;\n}\n')
