import sys

import pytest

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl import render
from synth_tests.support.formats import assert_formatted, plan_both
from synth_tests.support.processes import run

RULE = {"nesting_mode": "list", "block": {"attributes": {"port": {"type": "number", "optional": True}}}}
SCHEMAS = {
    "provider_schemas": {
        "registry.terraform.io/hashicorp/acme": {
            "resource_schemas": {
                "acme_server": {
                    "block": {
                        "attributes": {"labels": {"type": ["map", "string"], "optional": True}},
                        "block_types": {"rule": RULE},
                    }
                }
            }
        }
    }
}


def server(**body):
    return {"resource": {"acme_server": {"web": {"//": {"metadata": {"path": "prod/site/web"}}, **body}}}}


def test_it_reads_as_if_written_by_hand():
    policy = (
        '{"Version"="2012-10-17","Statement"=[{"Effect"="Allow","Resource"=["${acme_bucket.logs.arn}/*"]}]}'
    )
    configuration = server(
        count="${var.enabled?1:0}",
        depends_on=["${acme_network.main}"],
        labels={"env": "${var.env}", "cost centre": "42"},
        lifecycle={"ignore_changes": ["labels"]},
        name="web-${count.index}",
        policy=f"${{jsonencode({policy})}}",
        provider="acme.europe",
        rule=[{"port": 80}, {"port": 443}],
        script='#!/bin/sh\nif true; then\n  echo "${var.env}" $HOME\nfi\n',
    )
    text = render(configuration, SCHEMAS)
    assert text == (
        """\
# prod/site/web
resource "acme_server" "web" {
  count      = var.enabled ? 1 : 0
  provider   = acme.europe
  depends_on = [acme_network.main]

  name = "web-${count.index}"

  labels = {
    env           = var.env
    "cost centre" = "42"
  }

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect   = "Allow"
        Resource = ["${acme_bucket.logs.arn}/*"]
      },
    ]
  })

  script = <<-EOT
    #!/bin/sh
    if true; then
      echo "${var.env}" $HOME
    fi
  EOT

  rule {
    port = 80
  }

  rule {
    port = 443
  }

  lifecycle {
    ignore_changes = [labels]
  }
}
"""
    )
    assert_formatted(text)


def test_long_expressions_and_awkward_keys_are_formatted(tmp_path):
    long = '"' + "x" * 95 + '"'
    values = [
        f'${{merge({{a = {long}, bcd = -1}}, {{e = "1\\n2\\n", fgh = "1\\n2\\n3", i = 1}}, {{}})}}',
        f"${{jsonencode(tolist([{long}, -1]))}}",
        f"${{upper(lower({long}))}}",
        f'${{concat([{{a = 1}}], [{long}], [lookup({{a = 1}}, "a")])}}',
        {
            "a": 1,
            '${lookup({k = "v"}, "k")}': 2,
            "bc": 3,
            "e\u0301\u0301": 4,
            "👨‍👩‍👧": 5,
            "日本": 6,
            "100%s": 7,
        },
        {"a": 1, '${"x" == "y"}': 2, "a = b": 3, '${{k = "v"}.k}!': {"c": 4}, "long_name": 5},
    ]
    plan_both(tmp_path, {"locals": {"é": 1, "naïve": 2}, "output": {"all": {"value": values}}})


def test_comments_cannot_break_out():
    text = render({"//": "Heading", "locals": {"//": 'one\r\nb = "two"\0', "a": 1}})
    assert text == '# Heading\n\n# one\n# "b = \\"two\\"\\u0000"\nlocals {\n  a = 1\n}\n'


@pytest.mark.parametrize(
    ("configuration", "message"),
    [
        (server(rules=[{"port": 1}]), r"`rules` of prod/site/web \(resource .* Did you mean `rule`\?"),
        (server(rule="${var.rules}"), "`rule` of prod/site/web .* use a `dynamic` block"),
        (server(rule=[{"port": "${1 +}"}]), r"`rule\.port` of prod/site/web .* expected a value"),
        (server(dynamic={"rule": {"content": {"x": {}}}}), r"`dynamic\.rule\.content\.x` .* no such name"),
        (server(lifecycle={"preconditions": [{}]}), "Did you mean `precondition`"),
        (server(depends_on=["a, b"]), "`depends_on` .* expected the end"),
        (server(**{"a = 1\nb": 2}), "cannot write this name"),
        ({"resource": {"other_thing": {"a": {"tags": {}}}}}, "the provider's schema for it is missing"),
        ({"resource": {"acme_server": {"a": 1}}}, r"resource\.acme_server\.a .* takes an object"),
        ({"terraform": {"backend": {"new": {"a": {}}}}}, "`backend.a` of terraform .* does not know"),
        ({"outputs": {}}, "Did you mean `output`"),
        ([], "is a JSON object"),
    ],
)
def test_what_cannot_be_written_is_an_error_that_says_where(configuration, message):
    with pytest.raises(CloudresError, match=message):
        render(configuration, SCHEMAS)


def test_endless_nesting_is_refused():
    value = []
    value.append(value)
    with pytest.raises(CloudresError, match="nested too deeply"):
        render({"locals": {"a": value}})


def test_schemas_must_be_a_dump():
    with pytest.raises(CloudresError, match="terraform providers schema -json"):
        render({}, SCHEMAS["provider_schemas"])


def test_rendering_needs_no_node():
    script = "import sys; from cloudres_cdktf.hcl import render; print(render({}), 'jsii' in sys.modules)"
    assert run([sys.executable, "-c", script], env={"PATH": ""}).stdout == " False\n"
