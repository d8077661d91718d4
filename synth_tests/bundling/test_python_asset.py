import base64
import hashlib
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from cloudres_cdktf import App, Fn, InputError, PythonAsset, TerraformOutput, TerraformStack
from synth_tests.support.processes import run


def wheel(name, files, *, tag="py3-none-any", version="1.0", requires=()):
    info = f"{name}-{version}.dist-info"
    needs = "".join(f"Requires-Dist: {each}\n" for each in requires)
    files = {
        **files,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
        f"{info}/entry_points.txt": f"[console_scripts]\n{name} = {name}:main\n",
    }
    digests = {path: hashlib.sha256(text.encode()).digest() for path, text in files.items()}
    record = "".join(
        f"{path},sha256={base64.urlsafe_b64encode(digest).decode().rstrip('=')},{len(files[path])}\n"
        for path, digest in digests.items()
    )
    with zipfile.ZipFile(f"wheels/{name}-{version}-{tag}.whl", "w") as archive:
        for path, text in {**files, f"{info}/RECORD": f"{record}{info}/RECORD,,\n"}.items():
            archive.writestr(path, text)


def write(path, text=""):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode())


def require(*lines):
    write("requirements.txt", "\n".join(["--no-index", "--find-links wheels", *lines]))


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """A function, a shared package, and wheels of our own. uv reaches no registry."""
    folder = tmp_path.resolve() / "mon projet é"
    (folder / "wheels").mkdir(parents=True)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("CLOUDRES_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv"))
    monkeypatch.setenv("UV_OFFLINE", "1")
    write("cdktf.json", "{}")
    write("function/handler.py", "import greeter, shared\nprint(greeter.TEXT, shared.NAME)\n")
    write("libs/shared/__init__.py", "NAME = 'shared'\n")
    wheel("greeter", {"greeter/__init__.py": "from native import TEXT\n"}, requires=["native"])
    for tag in ("cp313-cp313-manylinux_2_28_x86_64", "cp311-cp311-manylinux2014_aarch64"):
        wheel("native", {"native.py": f"TEXT = '{tag}'\n"}, tag=tag)
    require("greeter==1.0", "native==1.0")
    return folder


def bundle(context=None, **arguments):
    """The asset, and its archive in the stack's folder."""
    app = App(outdir=Path("cdktf.out").absolute(), context=context)
    usual = {"path": "function", "requirements": "requirements.txt", "include": ["libs/shared"]}
    asset = PythonAsset(TerraformStack(app, "main"), "code", **{**usual, "python": "3.13", **arguments})
    app.synth()
    return asset, Path("cdktf.out/stacks/main", asset.path).absolute()


def files_in(archive):
    return [name for name in zipfile.ZipFile(archive).namelist() if not name.endswith("/")]


def output_of(archive):
    return run([sys.executable, "-S", "-c", "import handler"], env={"PYTHONPATH": archive}).stdout


@pytest.mark.every_core
def test_the_archive_runs_and_has_the_wheels_of_the_target():
    for junk in (".env", "__pycache__/a.pyc", "venv/pyvenv.cfg", "terraform.tfstate", "tests/test_a.py"):
        write(f"function/{junk}")
    with pytest.raises(InputError, match=r"main/code: the asset would ship \.env"):
        bundle()
    _, archive = bundle(exclude=["/tests", ".env"])
    assert output_of(archive) == "cp313-cp313-manylinux_2_28_x86_64 shared\n"
    info = ["METADATA", "RECORD", "WHEEL", "entry_points.txt"]
    assert files_in(archive) == [
        *(f"greeter-1.0.dist-info/{name}" for name in info),
        *("greeter/__init__.py", "handler.py"),
        *(f"native-1.0.dist-info/{name}" for name in info),
        *("native.py", "shared/__init__.py"),
    ]
    _, archive = bundle(python="python3.11", platform="arm64", exclude=[".env"])
    assert output_of(archive) == "cp311-cp311-manylinux2014_aarch64 shared\n"


def test_terraform_finds_the_same_checksum_also_in_another_stack(app, stack, terraform):
    asset = PythonAsset(stack, "code", path="function/handler.py", include={"lib/common": "libs/shared"})
    TerraformOutput(TerraformStack(app, "other"), "checksum", value=Fn.filebase64sha256(asset.path))
    other = terraform("other")
    assert other.plan()["planned_values"]["outputs"]["checksum"]["value"] == asset.checksum
    assert files_in(other.folder / asset.path) == ["handler.py", "lib/common/__init__.py"]


def test_a_fresh_clone_with_another_cache_gives_the_same_bytes(project, tmp_path, monkeypatch):
    first, archive = bundle()
    monkeypatch.chdir(
        shutil.copytree(project, tmp_path / "clone", ignore=shutil.ignore_patterns("cdktf.out"))
    )
    monkeypatch.setenv("CLOUDRES_CACHE_DIR", str(tmp_path / "other cache"))
    monkeypatch.setenv("UV_COMPILE_BYTECODE", "1")
    Path("function/empty").mkdir()
    Path("function/handler.py").chmod(0o600)
    write(
        "requirements.txt", "\ufeff--no-index\r\n-f wheels # ours\r\ngreeter == 1.0\r\n-c more/pins.txt\r\n"
    )
    write("more/pins.txt", "Native==1.0.0")
    second, again = bundle()
    assert (second.path, again.read_bytes()) == (first.path, archive.read_bytes())


def test_uv_starts_only_when_the_dependencies_change(monkeypatch):
    write("pins.txt", "native==1.0")
    require("greeter==1.0", "-r pins.txt")
    first, _ = bundle()
    with monkeypatch.context() as patch:
        patch.setattr("cloudres_cdktf.bundling.wheels.subprocess", None)
        write("libs/shared/__init__.py", "NAME = 'edited'\n")
        edited, archive = bundle()
        assert edited.checksum != first.checksum and output_of(archive).endswith(" edited\n")
        patch.setattr("cloudres_cdktf.bundling.construct.write_archive", None)
        assert bundle()[0].checksum == edited.checksum
    wheel("native", {"native.py": "TEXT = 'second'\n"}, version="2.0")
    write("pins.txt", "native==2.0")
    assert output_of(bundle()[1]) == "second edited\n"


def test_what_was_not_used_for_a_week_leaves_the_cache(tmp_path):
    bundle(requirements=None)
    [old] = (tmp_path / "cache/functions").iterdir()
    os.utime(old, (0, 0))
    bundle(requirements=None, include=[])
    assert len(list((tmp_path / "cache/functions").iterdir())) == 1 and not old.exists()


PROJECT = """
[project]
name = "function"
version = "1"
requires-python = ">=3.10"
dependencies = ["greeter", "shared"]
[dependency-groups]
dev = ["tool"]
[tool.uv]
no-index = true
find-links = ["../wheels"]
[tool.uv.sources]
shared = { path = "../libs" }
"""


def test_a_uv_project_gives_its_locked_versions_without_its_groups():
    wheel("tool", {"tool.py": ""})
    write("function/pyproject.toml", PROJECT)
    write("libs/pyproject.toml", '[project]\nname = "shared"\nversion = "1"\n')
    with pytest.raises(InputError, match="Run `uv lock` there"):
        bundle(requirements="function")
    run([Path(sys.executable).with_name("uv"), "lock"], cwd="function")
    wheel("native", {"native.py": "TEXT = 'newer'\n"}, version="2.0")
    _, archive = bundle(requirements="function")
    assert output_of(archive) == "cp313-cp313-manylinux_2_28_x86_64 shared\n"
    assert "tool.py" not in files_in(archive)
    with pytest.raises(InputError, match=r"depends on the folder .*libs, .* with include="):
        bundle(requirements="function/pyproject.toml", include=[])
    write("function/pyproject.toml", PROJECT.replace('"greeter"', '"greeter", "tool"'))
    with pytest.raises(InputError, match=r"(?s)could not read the lock.*uv lock"):
        bundle(requirements="function")


def test_a_missing_wheel_names_the_package_and_the_platform():
    with pytest.raises(InputError, match=r"(?s)main/code: .*Python 3.13 on aarch64-manylinux_2_28:.*native"):
        bundle(platform="arm64")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["greeter==1.0"], r"leaves versions open.*add these lines:\n  native==1.0$"),
        (["greeter==1.*", "native>=1"], r"lines:\n  greeter==1.0\n  native==1.0$"),
        (["-e ./libs"], "names the folder .*libs, and only wheels"),
        (["-r missing.txt"], "main/code: requirements: .*missing.txt: No such file"),
    ],
)
def test_requirements_that_could_give_other_bytes_are_refused(lines, message):
    require(*lines)
    with pytest.raises(InputError, match=message):
        bundle()


def test_two_sources_for_one_path_are_refused():
    with pytest.raises(InputError, match=r"shared/__init__.py would come from both .*libs/shared"):
        bundle(include={"shared": "libs/shared", "": "libs"})
    with pytest.raises(InputError, match=r"handler.py would come from both .*handler.py and .*__init__.py"):
        bundle(include={"handler.py": "libs/shared"})
    with pytest.raises(InputError, match=r"native.py would come from both .* and the package native"):
        bundle(include={"native.py": "function/handler.py"})
    wheel("twin", {"greeter/__init__.py": "from native import TEXT\n"})
    wheel("rival", {"native.py": "TEXT = 'rival'\n"})
    require("greeter==1.0", "native==1.0", "wheels/twin-1.0-py3-none-any.whl")
    assert not [name for name in files_in(bundle()[1]) if "direct_url" in name]
    require("native==1.0", "rival==1.0")
    with pytest.raises(InputError, match="from both the package native and the package rival"):
        bundle()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"python": None}, "main/code: python: give the version"),
        ({"python": 3.10}, "main/code: python: give the version"),
        ({"platform": "amiga"}, "(?s)main/code: .*invalid value 'amiga'"),
        ({"path": "missing"}, "main/code: path: .*missing: No such file"),
        ({"include": "libs/shared"}, "main/code: include: expected a list"),
        ({"include": {"../up": "libs"}}, "main/code: include: '../up' is no place inside"),
    ],
)
def test_a_wrong_argument_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        bundle(**arguments)


def test_only_dependencies_need_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "uv", None)
    assert files_in(bundle(requirements=None)[1]) == ["handler.py", "shared/__init__.py"]
    with pytest.raises(InputError, match=r"main/code: `PythonAsset` needs an extra: .*\[functions\]"):
        bundle()


def test_a_test_can_skip_the_bundling_and_nothing_is_left_to_deploy(tmp_path):
    asset, archive = bundle({"skipBundling": True})
    assert (asset.path, asset.checksum) == ("assets/code/bundling-skipped/archive.zip", "bundling-skipped")
    assert not archive.exists() and not (tmp_path / "cache").exists()
