"""Each scenario, with only its imports changed, writes what stock CDKTF 0.21 writes."""

import io
import json
import re
import zipfile

import pytest

from synth_tests.peers.comparisons import on_core, on_stock_cdktf, without_null_checks, written
from synth_tests.peers.run_scenarios import scenario_names

FAR = "cross-stack-reference-input-other.outputs.cross-stack-output-terraform_datafarid"
# Where CDKTF is wrong: the end of a value's path, and what we write there. None is no value.
CORRECTED = {
    # Terraform takes only a bare address in these lists.
    "elements.meta_arguments": {
        "later > depends_on > 0": "terraform_data.first",
        "replace_triggered_by > 0": "terraform_data.first",
    },
    "elements.variables_locals_and_outputs": {
        "depends_on > 0": "terraform_data.resource",
        # Terraform refuses a tuple without its brackets.
        "shape > type": "map(list(object({a=tuple([string, set(number)])})))",
    },
    # CDKTF applies a module's overrides twice, and so doubles a list.
    "elements.overrides_on_elements": {"module > input > list > 1": None},
    # CDKTF never sees a None inside a dict, and so writes two backends.
    "elements.overrides_on_stacks_and_backends": {"backend > local > path": None},
    # CDKTF names the other stack's resource as if it were in this one.
    "tree.lazy_values": {"any > far": f"${{data.terraform_remote_state.{FAR}}}"},
}
# What we may write in addition.
ADDED = re.compile(
    r"""
    /locations\.json
    # The state of other workspaces stays out of the output folder.
    | \ (local|config)\ >\ workspace_dir$
    # This backend has workspaces too.
    | \ cross-stack-reference-input-Oss\ >\ workspace$
    """,
    re.VERBOSE,
)


def leaves(value, path=()):
    """Nested data as one flat dict, so that a failure names each value that differs."""
    if isinstance(value, dict | list) and value:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, str(key)))
    else:
        yield " > ".join(path), json.dumps(value, ensure_ascii=False)


def contents(path, content):
    if path.endswith(".json"):
        text = content.decode().replace("cdk.tf.json", "main.tf.json")
        return without_null_checks(json.loads(text))
    if path.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return {name: archive.read(name).hex() for name in archive.namelist() if not name.endswith("/")}
    return content.hex()


def values(project, name):
    files = written(project, name).items()
    return dict(
        leaves({path.replace("cdk.tf", "main.tf"): contents(path, content) for path, content in files})
    )


def is_the_same_place(path, stock, ours):
    """A relative path starts at the stack's own folder, so a reader's must lead there."""
    if not (stock and ours and re.search(r" (local|config) > (path|workspace_dir)$", path)):
        return False
    return ours.startswith('"../') and ours.endswith(f"/{stock[1:]}")


@pytest.mark.parametrize("name", scenario_names())
def test_a_scenario_writes_the_same(name):
    expected = values(on_stock_cdktf(), name)
    for ending, value in CORRECTED.get(name, {}).items():
        paths = [path for path in expected if path.endswith(ending)]
        assert paths, f"CDKTF writes no {ending}"
        expected.update(dict.fromkeys(paths, value and json.dumps(value)))
    ours = values(on_core("cdktf"), name)
    differences = [
        f"{path}: expected {expected.get(path)}, found {ours.get(path)}"
        for path in sorted({*expected, *(path for path in ours if not ADDED.search(path))})
        if expected.get(path) != ours.get(path)
        and not is_the_same_place(path, expected.get(path), ours.get(path))
    ]
    assert not differences, "\n".join(differences)
