"""Ordinary Python on references is right, by Terraform's word, or refused."""

import pytest

from cloudres_cdktf import App, Lazy, TerraformLocal, TerraformOutput, TerraformStack
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.testing import synthesize
from synth_tests.guard.programs import PRELUDE, REFUSED, STILL_WRONG, VALUES, WAYS_OUT, WORKING
from synth_tests.support import operations


def misjudged(expected, *arguments, **options):
    verdicts = operations.judge(list(expected), *arguments, prelude=PRELUDE, **options)
    return {program: verdicts[program] for program in expected if verdicts[program][0] != expected[program]}


@pytest.mark.every_core
def test_each_program_is_right_or_refused_apart_from_the_known_few(tmp_path, binary):
    expected = {
        **dict.fromkeys([*WORKING, *WAYS_OUT], operations.RIGHT),
        **dict.fromkeys(REFUSED, operations.REFUSED),
        **dict.fromkeys(STILL_WRONG, operations.WRONG),
    }
    found = misjudged(
        expected, VALUES, lambda stack: operations.references(stack, VALUES), tmp_path, binary=binary
    )
    assert found == {}


def test_the_guard_changes_no_output():
    def configuration(guarded):
        stack = TerraformStack(App(), "main")
        names = operations.references(stack, VALUES)
        for number, program in enumerate(WORKING):
            source = operations.parts_of(program)[2]
            TerraformOutput(
                stack, f"o{number}", value=operations.run(source, names, "a.py", PRELUDE, guarded)
            )
        return synthesize(stack).snapshot()

    assert configuration(True) == configuration(False)


class Produces:
    def __init__(self, value):
        self.produce = lambda context: value


@pytest.mark.jsii
def test_prebuilt_constructs_give_and_take_exact_values(tmp_path):
    def references(stack):
        def through(make):
            return lambda value: make(f"n{len(stack.node.children)}", value)

        def overridden(name, value):
            local = TerraformLocal(stack, name, 0)
            stack.add_override(f"locals.{name}", value)
            return local.expression

        def output(name, value):
            return core.TerraformOutput(stack, name, value=value).value

        return operations.references(stack, VALUES, core.TerraformVariable) | {
            "local": through(lambda name, value: core.TerraformLocal(stack, name, value).expression),
            "output": through(output),
            "overridden": through(overridden),
            "lazy": lambda value: Lazy.any_value(Produces(value)),
        }

    right = [
        "[port + 1, port * 2, f'{app}:{port}', app.replace('-', '_'), zones[-1], labels['owner']]",
        "local([f'${app}', f'$${port}', port, zones, 2**53 + 1])",
        "json: local(json.dumps({'odd': odd, 'address': f'{app}/*'}))",
        *(f"{way}({{'a': None, 'b': [1, None]}})" for way in ("local", "output", "overridden", "lazy")),
        "[app == 'a', port > 1]",
        "output([2**53 + 1, app])",
    ]
    refused = ["f'{app}-a-long-name-for-a-balancer'[:32]", "len(zones)", "1 if port > 1 else 2", "not on"]
    refused += ["or_else(blank)", "or_else(blank.upper())"]
    plain = VALUES | dict.fromkeys(("local", "output", "overridden", "lazy"), lambda value: value)
    expected = dict.fromkeys(right, operations.RIGHT) | dict.fromkeys(refused, operations.REFUSED)
    assert misjudged(expected, plain, references, tmp_path) == {}
