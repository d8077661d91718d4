"""Paths of assets and modules are in deployed configurations, so stock cdktf and cdktn are their judges."""

import json
import random

from synth_tests.adopt.convert.conversions import write_files
from synth_tests.support.apps import read_tree, run_app

NAMES = ["a", "B", "a.b", "a-b", "a b", "é", "😀", "\uff5a", "_", "10", "9", ".h"]
LISTS = [["a"], ["a", "b"], ["x/y/a", "x/b"], ["a/sub", "a"], ["net2", "net"]]
PROGRAM = """
import json
from PACKAGE import App, AssetType, TerraformAsset, TerraformHclModule, TerraformStack

paths = []
for number, context in enumerate(CONTEXTS):
    app = App(outdir=f"OUTDIR/{number}", context=context)
    stack = TerraformStack(app, "s")
    for index, source in enumerate(context["cdktfRelativeModules"]):
        paths.append(TerraformHclModule(stack, f"m{index}", source=source).source)
    given = {"asset_hash": context.get("hash")}
    assets = [
        TerraformAsset(stack, "one file", path="outside/file", **given),
        TerraformAsset(stack, "folder", path=f"source{number}", **given),
        TerraformAsset(stack, "named", path="outside", asset_hash="v1//a+b="),
    ]
    # Stock CDKTF starts a process for each archive that it writes.
    unwritten = TerraformStack(App(outdir="unused", context=context), "s")
    assets.append(TerraformAsset(unwritten, "zip", path=f"source{number}", type=AssetType.ARCHIVE, **given))
    paths += [(asset.path, asset.asset_hash, asset.file_name, asset.type.name) for asset in assets]
    app.synth()
print(json.dumps(paths))
"""


def fill(folder, chance, links=(), modes=(0o644, 0o755), depth=2):
    folder.mkdir(parents=True, exist_ok=True)
    for position, name in enumerate(chance.sample(NAMES, 6)):
        if position == 0 and depth:
            fill(folder / name, chance, links, modes, depth - 1)
        elif position == 1 and links:
            (folder / name).symlink_to(chance.choice(links))
        else:
            (folder / name).write_bytes(chance.randbytes(chance.randint(0, 5)))
            (folder / name).chmod(chance.choice(modes))


def contexts_for(folder, flags, **options):
    chance, contexts = random.Random(0), []
    write_files(folder, {"cdktf.json": "{}", "outside/file": "x"})
    (folder / "outside" / "file").chmod(0o644)
    for number, listed in enumerate(LISTS):
        fill(folder / f"source{number}", chance, **options)
        for module in [*listed, "unlisted"]:
            fill(folder / f"modules{number}" / module, chance)
        modules = [f"./modules{number}/{module}" for module in listed]
        contexts.append({"cdktfRelativeModules": modules, **flags})
    return contexts


def result(folder, package, contexts, core):
    outdir = folder / f"out-{package}-{core}"
    outdir.mkdir()
    program = PROGRAM.replace("PACKAGE", package).replace("CONTEXTS", repr(contexts))
    printed = run_app(folder, program.replace("OUTDIR", outdir.name), env={"CLOUDRES_CORE": core}).stdout
    files = {name: data for name, data in read_tree(outdir).items() if "/assets/" in name}
    assert len(files) > 100
    return json.loads(printed), files


def test_with_its_hashes_given_the_paths_and_files_are_those_of_stock_cdktf(tmp_path):
    links = [tmp_path / "outside", tmp_path / "outside" / "file"]
    flags = {"cdktfStaticModuleAssetHash": "fixed", "hash": "v1"}
    contexts = contexts_for(tmp_path, flags, links=links, modes=[0o644, 0o755, 0o600])

    assert result(tmp_path, "cloudres_cdktf", contexts, "python") == result(
        tmp_path, "cdktf", contexts, "cdktf"
    )


def test_the_hash_is_cdktns_canonical_one_on_every_core(tmp_path):
    expected = result(tmp_path, "cdktn", contexts_for(tmp_path, {"canonicalAssetHashes": True}), "cdktn")

    for core in ("python", "cdktf", "cdktn"):
        assert result(tmp_path, "cloudres_cdktf", contexts_for(tmp_path, {}), core) == expected
