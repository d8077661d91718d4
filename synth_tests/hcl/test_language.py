"""Every kind of block, judged by real Terraform and OpenTofu."""

import json

import pytest

from cloudres_cdktf.hcl import render
from synth_tests.support.formats import assert_formatted, outcome, plan_both, planned_outputs
from synth_tests.support.standin import StandIn
from synth_tests.support.terraform import Terraform

CONDITION = {"condition": "${length(var.name) > 0}", "error_message": 'Bad "${var.name}".'}

CHILD = {
    "terraform": {
        "required_providers": {
            "random": {"source": "hashicorp/random", "configuration_aliases": ["random.inner"]}
        }
    },
    "variable": {"settings": {"type": "any"}},
    "resource": {"random_pet": {"a": {"provider": "random.inner", "prefix": "${var.settings.prefix}"}}},
    "output": {"settings": {"value": "${var.settings}"}},
}

EVERYTHING = {
    "terraform": {
        "required_version": ">= 1.10",
        "required_providers": {"random": {"source": "hashicorp/random"}, "tls": ">= 4.0"},
        "backend": {"local": {"path": "state/main.tfstate"}},
    },
    "provider": {"random": [{}, {"alias": "other"}], "tls": {"proxy": {"from_env": False}}},
    "variable": {
        "name": {
            "type": "string",
            "default": "${kept} %{as} $${text}",
            "description": "Uses ${var.name}\nover\nlines",
            "nullable": False,
            "validation": [CONDITION, CONDITION],
        },
        "shape": {
            "type": 'object({a=optional(string,"x"),\n b = list( number )})',
            "default": {"b": [1]},
            "sensitive": True,
        },
        "loose": {"type": "map", "default": {"${k}": 1, "//": 2}},
        "token": {"type": "string", "default": None, "ephemeral": True},
    },
    "locals": [{"//": "Two blocks", "ids": {"a": "1", "b": "2"}, "none": None}, {"empty": "", "no": False}],
    "ephemeral": {"random_password": {"a": {"length": 8, "lifecycle": {"precondition": CONDITION}}}},
    "resource": {
        "random_pet": {
            "a": {"provider": "random.other", "count": 2, "keepers": {"my-key": "${count.index}"}},
            "b": {
                "for_each": "${local.ids}",
                "depends_on": ["random_pet.a", "module.child"],
                "keepers": {"a b": "${each.value}"},
                "lifecycle": {
                    "create_before_destroy": True,
                    "prevent_destroy": False,
                    "ignore_changes": ['keepers["a b"]', "length"],
                    "replace_triggered_by": ["random_pet.a[0].id"],
                    "precondition": [CONDITION],
                    "postcondition": {"condition": "${self.length == 2}", "error_message": "No."},
                },
            },
        },
        "random_integer": {"imported": {"for_each": "${local.ids}", "min": 1, "max": 9}},
        "terraform_data": {
            "renamed": {
                "input": {"a": [{"b": None}]},
                "lifecycle": {"ignore_changes": "all"},
                "connection": {"host": "localhost", "port": 22},
                "provisioner": [
                    {"local-exec": {"command": "echo 1", "environment": {"A": "${self.id}"}}},
                    {"file": {"content": "a", "destination": "b", "connection": {"host": "localhost"}}},
                    {"local-exec": {"command": "echo 2", "when": "destroy", "on_failure": "continue"}},
                ],
            },
            "escaped": {"_": {"input": {"a": 1}}},
        },
    },
    "module": {
        "child": {
            "source": "./child",
            "for_each": {"a": 1},
            "providers": {"random.inner": "random.other"},
            "depends_on": ["random_pet.a"],
            "settings": {"prefix": "${each.key}", "list": [{"a": 1}]},
        }
    },
    "import": [
        {
            "for_each": "${local.ids}",
            "to": "random_integer.imported[each.key]",
            "id": "${each.value},1,9",
        }
    ],
    "moved": [{"from": "terraform_data.old", "to": "terraform_data.renamed"}],
    "removed": [{"from": "terraform_data.gone", "lifecycle": {"destroy": False}}],
    "check": {
        "zipped": {
            "data": {
                "archive_file": {
                    "a": {
                        "type": "zip",
                        "output_path": "a.zip",
                        "source": [{"content": "a", "filename": "a"}],
                    }
                }
            },
            "assert": [{"condition": "${data.archive_file.a.output_size < 0}", "error_message": "Warns."}],
        }
    },
    "output": {
        "all": {
            "value": ["${var.name}", "${var.loose}", "${local.none}", "${module.child}", "${local.empty}"],
            "description": "${text}",
            "depends_on": ["random_pet.a"],
            "precondition": CONDITION,
        },
        "shape": {"value": "${var.shape}", "sensitive": True},
    },
}


def test_the_whole_language_plans_the_same(tmp_path, binary):
    before = {"terraform": EVERYTHING["terraform"], "resource": {"terraform_data": {"old": {}, "gone": {}}}}
    Terraform(tmp_path, before, binary=binary).apply()
    Terraform(tmp_path / "child", render(CHILD))
    _, plan = plan_both(tmp_path, EVERYTHING, binary=binary)
    changes = {change["address"]: change for change in plan["resource_changes"]}
    assert changes["terraform_data.gone"]["change"]["actions"] == ["forget"]
    assert changes["terraform_data.renamed"]["previous_address"] == "terraform_data.old"
    assert changes['random_integer.imported["b"]']["change"]["importing"] == {"id": "2,1,9"}
    assert planned_outputs(plan)["all"][:2] == ["${kept} %{as} $${text}", {"${k}": 1, "//": 2}]


def test_a_backend_setting_without_references_is_text(tmp_path):
    configuration = {
        "terraform": {"backend": {"local": {"path": "${not a template} $${a}.tfstate"}}},
        "resource": {"terraform_data": {"a": {}}},
    }
    Terraform(tmp_path, configuration).apply()
    _, plan = plan_both(tmp_path, configuration)
    assert plan["resource_changes"][0]["change"]["actions"] == ["no-op"]


STRING = {"type": "string", "optional": True}
LEAF = {"attributes": {"name": STRING}}
SCHEMA = {
    "provider": {"block": {"block_types": {"features": {"nesting_mode": "list", "block": {}}}}},
    "resource_schemas": {
        "shapes_thing": {
            "block": {
                "attributes": {
                    "ingress": {"type": ["set", ["object", {"name": "string"}]], "optional": True}
                },
                "block_types": {
                    "one": {"nesting_mode": "single", "block": LEAF},
                    "named": {"nesting_mode": "map", "block": LEAF},
                    "rule": {
                        "nesting_mode": "list",
                        "block": {**LEAF, "block_types": {"path": {"nesting_mode": "list", "block": LEAF}}},
                    },
                },
            }
        }
    },
}


def test_the_schema_tells_blocks_from_arguments_and_dynamic_blocks_keep_their_place(tmp_path, binary):
    def each(items, content, **more):
        return {"for_each": items, "content": content, **more}

    paths = {"dynamic": {"path": each("${[1, 2]}", {"name": "${r.value}${path_.value}"}, iterator="path_")}}
    things = {
        "static": {"ingress": [{"name": "a"}], "one": {}, "named": {"a b": {"name": "x"}}, "rule": []},
        "unset": {"ingress": [], "one": None},
        "dynamic_last": {"rule": {"name": "s"}, "dynamic": {"rule": each(["d"], paths, iterator="r")}},
        "dynamic_first": {
            "dynamic": {
                "rule": [each([1], {"name": "1"}), each([2], [{"name": "2", "path": [{}]}])],
                "named": each(["k"], {}, labels=["${named.value}"]),
                "ingress": each(["i"], {"name": "${ingress.value}"}),
            },
            "rule": [{"name": "s"}],
        },
    }
    configuration = {
        "terraform": {"required_providers": {"local-name": {"source": "example/shapes"}}},
        "provider": {"local-name": [{"features": {}}]},
        "resource": {
            "shapes_thing": {key: {"provider": "local-name", **thing} for key, thing in things.items()}
        },
    }
    with StandIn() as standin:
        standin.serve("example/shapes", "1.0.0", SCHEMA)
        _, plan = plan_both(tmp_path, configuration, binary=binary, env=standin.env())
    after = {change["name"]: change["change"]["after"] for change in plan["resource_changes"]}
    assert [rule["name"] for rule in after["dynamic_first"]["rule"]] == ["1", "2", "s"]
    assert after["dynamic_last"]["rule"][1]["path"] == [{"name": "d1"}, {"name": "d2"}]


def test_state_that_json_encrypted_is_read_through_hcl(tmp_path):
    key = {"passphrase": "${var.name}-$${long}-passphrase", "iterations": 200_000, "hash_function": "sha256"}
    target = {"method": "method.aes_gcm.new", "fallback": {"method": "method.unencrypted.old"}}
    configuration = {
        "terraform": {
            "backend": {"local": {"path": "${var.name}.tfstate"}},
            "encryption": {
                "key_provider": {"pbkdf2": {"main": key}},
                "method": {
                    "aes_gcm": {"new": {"keys": "${key_provider.pbkdf2.main}"}},
                    "unencrypted": {"old": {}},
                },
                "state": target,
                "plan": {"method": "method.aes_gcm.new", "enforced": True},
                "remote_state_data_sources": {
                    "default": target,
                    "remote_state_data_source": {"other": {"method": "method.aes_gcm.new"}},
                },
            },
        },
        "variable": {"name": {"default": "early"}},
        "provider": {"random": {"alias": "each", "for_each": {"a": 1}}},
        "resource": {
            "random_pet": {"a": {"provider": 'random.each["a"]', "lifecycle": {"enabled": "${true}"}}}
        },
    }
    Terraform(tmp_path, configuration, binary="tofu").apply()
    assert "encrypted_data" in json.loads((tmp_path / "early.tfstate").read_bytes())
    _, plan = plan_both(tmp_path, configuration, binary="tofu")
    assert [change["change"]["actions"] for change in plan["resource_changes"]] == [["no-op"]]


@pytest.mark.parametrize(
    ("backend", "settings"),
    [
        ("remote", {"workspaces": {"name": "a"}}),
        ("cloud", {"workspaces": {"tags": ["a"]}}),
        ("s3", {"assume_role": {"role_arn": "a"}, "endpoints": {"s3": "http://127.0.0.1:9"}}),
        ("oss", {"assume_role": {"role_arn": "a"}}),
        ("cos", {"assume_role": {"role_arn": "a", "session_name": "a", "session_duration": 1}}),
        (
            "kubernetes",
            {"labels": {"a": "b"}, "exec": {"api_version": "a", "command": "a", "env": {"A": "b"}}},
        ),
    ],
)
def test_backends_need_no_schema(tmp_path, binary, backend, settings):
    # The unknown argument stops `init` once it has decoded the block, before it could reach a server.
    body = {**settings, "stop_here": True}
    text = render({"terraform": {"cloud": body} if backend == "cloud" else {"backend": {backend: body}}})
    errors = (
        Terraform(tmp_path, text, binary=binary).run("init", "-input=false", "-no-color", check=False).stderr
    )
    assert errors.count("Error: ") == 1
    assert 'An argument named "stop_here" is not expected' in errors
    assert_formatted(text, binary)


def test_actions_plan_the_same(tmp_path):
    trigger = {"events": ["after_create"], "actions": ["action.local_command.greet"], "condition": "${true}"}
    configuration = {
        "action": {"local_command": {"greet": {"config": {"command": "echo", "arguments": []}}}},
        "resource": {"terraform_data": {"a": {"lifecycle": {"action_trigger": trigger}}}},
    }
    _, plan = plan_both(tmp_path, configuration)
    assert [action["address"] for action in plan["action_invocations"]] == ["action.local_command.greet"]


def test_remote_state_needs_no_schema(tmp_path):
    Terraform(tmp_path / "producer", {"output": {"a": {"value": 1}}}).apply()
    state = {"backend": "local", "config": {"path": "../producer/terraform.tfstate"}, "defaults": {"b": 2}}
    configuration = {
        "data": {"terraform_remote_state": {"other": state}},
        "output": {"all": {"value": "${data.terraform_remote_state.other.outputs}"}},
    }
    plan = outcome(Terraform(tmp_path / "consumer", render(configuration)))
    assert planned_outputs(plan) == {"all": {"a": 1, "b": 2}}
