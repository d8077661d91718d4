"""Lines of a remote run that the mock's short runs do not print."""

import pytest

from cloudres_cdktf.terraform.messages import Work, news, parse_message
from cloudres_cdktf.terraform.remote_logs import logged_diagnostics, plan_text, translating

ADDRESS = 'module.m["a: b"].t.r[0]'
STEPS = {
    f"\x1b[1m{ADDRESS}: Still modifying... [id=5s, 01m10s elapsed]\x1b[0m": Work(
        "progress", "update", ADDRESS, 70
    ),
    "t.r: Creation complete after 1h0m2s [id=7s]": Work("complete", "create", "t.r", 3602),
    "t.r (deposed object 1a2b): Destroying... [id=x]": Work("start", "delete", "t.r"),
}


@pytest.mark.parametrize(("line", "work"), STEPS.items())
def test_a_step_is_read(line, work):
    told = []
    translating(told.append)(parse_message(line))
    assert list(map(news, told)) == [work]


def test_an_error_keeps_its_values_and_loses_the_configurations_text():
    log = """\
╷
│ Error: Resource precondition failed
│
│   on main.tf.json line 9, in resource.t.r.lifecycle.precondition[0]:
│    9:   "condition": "${var.size < 3}",
│     ├────────────────
│     │ var.size is 4
│
│ Too large.
╵
Operation failed
"""
    (error,) = logged_diagnostics(log)
    assert (error.line, error.values, error.detail) == (9, ("var.size is 4",), "Too large.")


def test_a_log_that_cannot_be_read_is_not_taken_for_no_changes():
    assert plan_text('Waiting for the plan to start...\n{"@message": "t.r: Plan to delete"}\n')
