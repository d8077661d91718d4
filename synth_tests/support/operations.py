"""Runs small programs twice, on plain values and on references, and has Terraform say whether they agree."""

import ast
import contextlib
import io
import json
import re
import shlex

import yaml

from cloudres_cdktf import App, CloudresError, TerraformOutput, TerraformStack, TerraformVariable, Token
from cloudres_cdktf.guard import operands
from cloudres_cdktf.guard.rewriting import rewrite
from cloudres_cdktf.testing import synthesize
from synth_tests.support.terraform import Terraform

RIGHT, REFUSED, WRONG = "right", "refused", "wrong"
_READERS = {"json": json.loads, "yaml": yaml.safe_load, "sh": shlex.split}
_TYPES = {
    str: ("string", lambda variable: variable.string_value),
    int: ("number", lambda variable: variable.number_value),
    float: ("number", lambda variable: variable.number_value),
    bool: ("bool", lambda variable: variable.boolean_value),
    list: ("list(string)", lambda variable: variable.list_value),
    dict: ("map(string)", lambda variable: Token.as_string_map(variable.value)),
}


def references(stack, values, variable=TerraformVariable):
    def reference(name, value):
        type_, read = _TYPES[type(value)]
        return read(variable(stack, name, type=type_, default=value))

    return {name: reference(name, value) for name, value in values.items()}


def run(program, names, file="program.py", prelude="", guarded=True):
    """The value of the program's last statement."""
    module = ast.parse(f"{prelude}\n{program}")
    last = module.body[-1]
    module.body[-1] = ast.copy_location(ast.Assign([ast.Name("result", ast.Store())], last.value), last)
    operands.provide()
    ast.fix_missing_locations(module)
    scope = {"__name__": "program", **names}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(compile(rewrite(module) if guarded else module, file, "exec"), scope)
    return scope["result"]


def parts_of(program):
    """One that starts with `json:`, `yaml:` or `sh:` is compared after parsing, and `a => b` has the source
    for plain values and then that for references."""
    reader, source = re.fullmatch(r"(?:(json|yaml|sh): )?(.*)", program).groups()
    python, _, ours = source.partition(" => ")
    return _READERS.get(reader, lambda value: value), python, ours or python


def judge(programs, plain, make_references, folder, prelude="", binary="terraform"):
    """The verdict on each program, with what was seen."""
    stack = TerraformStack(App(outdir=folder / "out"), "main")
    symbolic, verdicts, expected = make_references(stack), {}, {}
    for number, program in enumerate(programs):
        read, python, ours = parts_of(program)
        wanted = read(json.loads(json.dumps(run(python, plain, prelude=prelude, guarded=False))))
        try:
            result = run(ours, symbolic, f"program{number}.py", prelude)
            TerraformOutput(stack, f"program{number}", value=result)
            expected[f"program{number}"] = program, read, wanted
        except CloudresError as error:
            verdicts[program] = REFUSED, str(error)

    configuration = dict(synthesize(stack))
    del configuration["terraform"]["backend"]
    terraform = Terraform(folder / "judged", configuration, binary=binary)
    for line in terraform.init().run("plan", "-json", check=False).stdout.splitlines():
        if (diagnostic := json.loads(line).get("diagnostic")) and diagnostic["severity"] == "error":
            assert "Python took a reference to be true" in diagnostic["detail"], diagnostic
            if entry := expected.pop(diagnostic["detail"].partition(".py")[0], None):
                verdicts[entry[0]] = REFUSED, diagnostic["detail"]
    configuration["output"] = {name: configuration["output"][name] for name in expected}
    terraform.write(configuration)
    outputs = terraform.apply()
    for name, (program, read, wanted) in expected.items():
        try:
            found = read(outputs.get(name))
        except (ValueError, yaml.YAMLError) as error:
            found = error
        verdicts[program] = RIGHT if found == wanted else WRONG, f"{found!r}, for {wanted!r}"
    return verdicts
