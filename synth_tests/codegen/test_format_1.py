import hashlib

from synth_tests.support.apps import read_stacks, run_app
from synth_tests.support.tools import ROOT

FIXTURE = ROOT / "synth_tests" / "fixtures" / "format_1"


def without_comments(value):
    if not isinstance(value, dict):
        return value
    return {key: without_comments(item) for key, item in value.items() if key != "//"}


def test_bindings_of_format_1_still_run(tmp_path):
    result = run_app(tmp_path, (FIXTURE / "main.py").read_text(), path=[FIXTURE])

    stack = without_comments(read_stacks(tmp_path)["main"])
    assert "deprecated acme_server_egress" in result.stderr
    assert stack.pop("terraform")["required_providers"] == {
        "acme": {"source": "example/acme", "version": "~> 1.2"}
    }
    assert stack == {
        "provider": {"acme": [{"labels": {"my-team": "a"}}]},
        "data": {"acme_server": {"found": {"id": 42}}},
        "ephemeral": {"acme_token": {"token": {}}},
        "import": [{"identity": {"name": "web"}, "to": "acme_server.web"}],
        "module": {
            "network": {
                "source": "example/network/aws",
                "version": "2.0.0",
                "name": "${data.acme_server.found.name}",
                "subnets": {"a": {"cidr": "10.0.0.0/24", "my-size": 1}},
            }
        },
        "resource": {
            "acme_server": {
                "web": {
                    "name": "${module.network.vpc_id}",
                    "lambda": [1, None],
                    "pair": ["a", 1],
                    "routes": {"a": [{"key": "k", "size": None}]},
                    "secret": "${ephemeral.acme_token.token.value}",
                    "egress": {"range": [{"port": 80}]},
                    "ingress": {
                        "range": [{"port": "${provider::acme::total(1, 2, data.acme_server.found.id)}"}]
                    },
                }
            },
            "acme_server_egress": {"out": {"name": '${acme_server.web.tags["zone"]}'}},
        },
    }


def test_an_azure_type_of_format_1_still_runs(tmp_path):
    source = """
        from azure_widget import Widget
        from cloudres_cdktf import App, TerraformOutput, TerraformStack
        from cloudres_cdktf.providers.azapi.provider import AzapiProvider

        app = App()
        stack = TerraformStack(app, "main")
        AzapiProvider(stack, "azapi")
        widget = Widget(
            stack,
            "one",
            resource_group_id="/subscriptions/s/resourceGroups/g",
            location="eastus2",
            allowed_ips=["a"],
            source={"kind": "git", "repo_url": "r"},
            job={"cron": "c"},
            admin_password="p",
        )
        widget.size_action("grow", body=["x"])
        TerraformOutput(stack, "label", value=widget.tree.label)
        app.synth()
    """
    run_app(tmp_path, source, path=[FIXTURE])

    resources = without_comments(read_stacks(tmp_path)["main"])["resource"]
    properties = {
        "allowedIPs": ["a"],
        "source": {"kind": "git", "repoUrl": "r"},
        "job": {"properties": {"cron": "c"}},
    }
    assert resources["azapi_resource"]["one"] == {
        "type": "Acme.Shapes/widgets@2025-01-01",
        "name": f"one-{hashlib.sha256(b'main/one').hexdigest()[:8]}",
        "parent_id": "/subscriptions/s/resourceGroups/g",
        "location": "eastus2",
        "body": {"properties": properties},
        "sensitive_body": {"properties": {"adminPassword": "p"}},
        "response_export_values": {"tree.label": "properties.tree.label"},
    }
    action = resources["azapi_resource_action"]["grow"]
    assert (action["action"], action["body"]) == ("size", ["x"])
