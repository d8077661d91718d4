"""growth.py CASE SIZE: programs whose cost could grow faster than their size."""

import sys
from pathlib import Path

import cloudres_cdktf as api


def stacks(app, size):
    made = []
    for index in range(size):
        stack = api.TerraformStack(app, f"stack{index}")
        for earlier in made[-2:]:
            stack.add_dependency(earlier)
        made.append(stack)


def groups(app, size):
    stack = api.TerraformStack(app, "main")
    first, second = api.Construct(stack, "first"), api.Construct(stack, "second")
    for index in range(size):
        api.DataResource(first, f"r{index}")
        api.DataResource(second, f"r{index}")
    second.node.add_dependency(first)


def literal(app, size):
    script = "".join(f'echo "${{NAME_{index}}}"\n' for index in range(size))
    api.DataResource(api.TerraformStack(app, "main"), "script", input=api.literal(script))


def digits(app, size):
    api.DataResource(api.TerraformStack(app, "main"), "digits", input="1234567890" * (size // 10))


def repeat(step):
    def case(app, size):
        stack = api.TerraformStack(app, "main")
        value = api.TerraformVariable(stack, "text", type="string").string_value
        try:
            for _ in range(size):
                value = step(value)
            api.DataResource(stack, "result", input=value)
        except api.InputError as error:
            Path("refused.txt").write_text(str(error), encoding="utf-8")

    return case


def archives(app, size):
    stack = api.TerraformStack(app, "main")
    for index in range(size):
        api.TerraformAsset(stack, f"asset{index}", path=f"functions/{index}", type=api.AssetType.ARCHIVE)


slices = repeat(lambda text: text[1:-1])
pairs = repeat(lambda value: [value, value])

app = api.App()
globals()[sys.argv[1]](app, int(sys.argv[2]))
app.synth()
