"""Assets and local modules. The hashes are given, since CDKTF's own miss a renamed file."""

from pathlib import Path

from cdktf import AssetType, TerraformAsset, TerraformHclModule, TerraformOutput, TerraformStack
from constructs import Construct

FILES = {
    "site/index.html": b"<p>Hello</p>\r\n",
    "site/Zebra.txt": b"capitals sort first",
    "site/a-b/.hidden": b"",
    "site/a/größe.bin": bytes(range(256)),
    "site/a.txt": b"beside a folder of the same stem",
    "modules/net/main.tf": b'output "id" { value = 1 }\n',
    "modules/db/main.tf": b'output "id" { value = 2 }\n',
}
for _name, _content in FILES.items():
    Path(_name).parent.mkdir(parents=True, exist_ok=True)
    Path(_name).write_bytes(_content)


def assets_of_each_type(app):
    stack = TerraformStack(app, "main")
    group = Construct(stack, "a group")
    assets = [
        TerraformAsset(stack, "file", path="site/index.html"),
        TerraformAsset(stack, "folder", path="site"),
        TerraformAsset(group, "named file", path="./site/a/größe.bin", type=AssetType.FILE),
        TerraformAsset(group, "absolute", path=str(Path("site/a").absolute()), type=AssetType.DIRECTORY),
        TerraformAsset(group, "archive", path="site/", type=AssetType.ARCHIVE),
    ]
    for position, asset in enumerate(assets):
        asset.asset_hash = f"v{position}"
        TerraformOutput(stack, f"asset{position}", value=[asset.path, asset.asset_hash, asset.file_name])
    return [[asset.path, asset.asset_hash, asset.file_name, asset.type.name] for asset in assets]


def an_asset_changed_later(app):
    stack = TerraformStack(app, "main")
    asset = TerraformAsset(stack, "site", path="site")
    asset.asset_hash, asset.type = "later", AssetType.ARCHIVE
    TerraformOutput(stack, "path", value=asset.path)


def local_modules(app):
    app.node.set_context("cdktfStaticModuleAssetHash", "v1")
    app.node.set_context("cdktfRelativeModules", ["./modules/net", "./modules/db"])
    stack = TerraformStack(app, "main")
    TerraformHclModule(stack, "net", source="./modules/net")
    TerraformHclModule(Construct(stack, "group"), "db", source="./modules/db")
    TerraformHclModule(stack, "in place", source="../../net", skip_asset_creation_from_local_modules=True)


def one_local_module(app):
    app.node.set_context("cdktfStaticModuleAssetHash", "v1")
    app.node.set_context("cdktfRelativeModules", ["./modules/net"])
    TerraformHclModule(TerraformStack(app, "main"), "net", source="./modules/net")
