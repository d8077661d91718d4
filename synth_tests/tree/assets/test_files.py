"""What an asset holds, and the bytes of its archive. No core takes part."""

import hashlib
import json
import os
import stat
import zipfile

import pytest

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.tree.elements.assets.archives import write_archive
from cloudres_cdktf.tree.elements.assets.contents import AssetContents
from cloudres_cdktf.tree.elements.assets.exclusions import Exclusions
from cloudres_cdktf.tree.elements.assets.listing import entries_of
from synth_tests.adopt.convert.conversions import write_files

STATE = {"version": 4, "terraform_version": "1.15.0", "serial": 1, "lineage": "x", "resources": []}
CODE = {"main.py": "print(1)\n" * 500, "bin/run": "#!/bin/sh\n", "données/é 😀.txt": "é", "zero": ""}


def contents(folder, exclude=()):
    return AssetContents(folder, Exclusions(exclude), frozenset([folder / "build" / "out"]))


def archive_of(folder, **options):
    target = folder.with_suffix(".zip")
    contents(folder, **options).write(target, archived=True)
    return target


def names_in(archive):
    with zipfile.ZipFile(archive) as opened:
        return opened.namelist()


def checkout(folder, names, *, plain, executable, time):
    write_files(folder, {name: CODE[name] for name in names})
    (folder / "empty").mkdir()
    (folder / "link").symlink_to("bin/run")
    for name in names:
        (folder / name).chmod(executable if name == "bin/run" else plain)
        os.utime(folder / name, (time, time))
    return folder


def test_an_archive_has_the_same_bytes_whatever_the_order_times_and_umask(tmp_path):
    one = checkout(tmp_path / "one", list(CODE), plain=0o644, executable=0o755, time=1)
    other = checkout(tmp_path / "my src", list(CODE)[::-1], plain=0o660, executable=0o700, time=2e9)

    digests = {hashlib.sha256(archive_of(folder).read_bytes()).hexdigest() for folder in (one, other)}

    # Other bytes would deploy every user's functions again.
    assert digests == {"e0f779538743a7ce7f42a52b6c45e66b4c65497b1aa5f16e0eb5e8703e6bfeb8"}
    assert contents(one).hash(archived=True) == contents(other).hash(archived=True)


def test_an_archive_keeps_names_content_links_and_the_executable_bit(tmp_path):
    folder = checkout(tmp_path / "src", list(CODE), plain=0o600, executable=0o700, time=1)

    with zipfile.ZipFile(archive_of(folder)) as archive:
        found = {
            info.filename: (stat.filemode(info.external_attr >> 16), archive.read(info).decode())
            for info in archive.infolist()
        }
        assert archive.getinfo("main.py").compress_size < 100

    assert found == {
        **{name: ("-rw-r--r--", text) for name, text in CODE.items()},
        **dict.fromkeys(["bin/", "données/", "empty/"], ("drwxr-xr-x", "")),
        "bin/run": ("-rwxr-xr-x", CODE["bin/run"]),
        "link": ("lrwxrwxrwx", "bin/run"),
    }


def test_an_archive_takes_more_entries_than_a_plain_zip_counts(tmp_path):
    (tmp_path / "src" / "folder").mkdir(parents=True)
    (entry,) = entries_of(tmp_path / "src")
    write_archive((entry._replace(name=str(number)) for number in range(66_000)), tmp_path / "many.zip")

    assert names_in(tmp_path / "many.zip") == [f"{number}/" for number in range(66_000)]


def test_a_file_too_large_for_an_archive_is_refused_unread(tmp_path):
    write_files(tmp_path, {"src/disk": ""})
    os.truncate(tmp_path / "src" / "disk", 2**32)

    with pytest.raises(CloudresError, match=r"less than 4 GiB, and .*disk"):
        archive_of(tmp_path / "src")


def test_state_and_output_stay_out_whatever_the_patterns_say(tmp_path):
    kept = [".terraform.lock.hcl", "cdktf.json", "lineage.json", "main.py", "remote.tfstate.tf"]
    left_out = [
        "terraform.dev.tfstate",
        "terraform.dev.tfstate.backup",
        ".terraform.dev.tfstate.lock.info",
        "saved.tfplan",
        "plans/cloudres-plans.tar.gz",
        "plans/backend-0.hcl",
        "terraform.tfstate.d/prod/x",
        "deep/.terraform/x",
        "cdktf.out/manifest.json",
        "build/out/manifest.json",
        ".git/config",
        "vendored/.git",
        ".cloudres/before-migration/1/main.py",
    ]
    write_files(tmp_path / "src", dict.fromkeys(kept + left_out, '{"lineage": 1}'))
    write_files(tmp_path / "src", {"states/a.json": json.dumps(STATE, indent=2), "b": json.dumps(STATE)})

    assert names_in(archive_of(tmp_path / "src", exclude=["!*"])) == kept


@pytest.mark.parametrize(
    ("exclude", "kept"),
    [
        (["*.pyc", "/tests"], "a.py lib/ lib/b.py lib/c.txt lib/tests/ lib/tests/t.py"),
        (["tests/", "lib/**", "!lib/b.py", "__pycache__"], "a.py lib/ lib/b.py"),
        (["*", "!*/", "!*.txt"], "lib/ lib/c.txt"),
        (["# as in a file\r\n", "\r\n", "lib\r\n", "!lib/b.py\r\n", "t*\r\n", "_*"], "a.py"),
    ],
)
def test_patterns_mean_what_they_do_to_git(tmp_path, exclude, kept):
    names = ["a.py", "__pycache__/a.pyc", "lib/b.py", "lib/c.txt", "lib/tests/t.py", "tests/t.py"]
    write_files(tmp_path / "src", dict.fromkeys(names, "x"))

    assert names_in(archive_of(tmp_path / "src", exclude=exclude)) == kept.split()


@pytest.mark.parametrize("pattern", ["./.env", "../x", "[a"])
def test_a_pattern_that_could_match_nothing_is_refused(pattern):
    with pytest.raises(CloudresError, match=r"matches nothing|not a gitignore pattern"):
        Exclusions([pattern])


@pytest.mark.parametrize(
    "change",
    [
        lambda folder: (folder / "a").rename(folder / "a2"),
        lambda folder: (folder / "a").chmod(0o755),
        lambda folder: (folder / "empty").mkdir(),
        lambda folder: write_files(folder, {"a": "1", "b": "23"}),
    ],
    ids=["rename", "chmod", "empty folder", "moved text"],
)
@pytest.mark.parametrize("archived", [True, False])
def test_the_hash_sees_more_than_the_bytes(tmp_path, change, archived):
    write_files(tmp_path, {"a": "12", "b": "3"})
    before = contents(tmp_path).hash(archived=archived)
    change(tmp_path)

    assert contents(tmp_path).hash(archived=archived) != before


def test_an_archive_holds_what_a_link_leads_to_outside_its_folder(tmp_path):
    write_files(tmp_path, {"src/lib/a": "own", "shared/b": "shared", "far": "far"})
    links = {
        "src/shared": "../shared",
        "shared/beside": "b",
        "shared/out": "../far",
        "src/absolute": tmp_path / "src/lib/a",
        "src/round": "../src/lib/a",
        "src/inner": "lib",
        "src/through": "inner/a",
        "src/lib/up": "..",
    }
    for name, target in links.items():
        (tmp_path / name).symlink_to(target)

    with zipfile.ZipFile(archive_of(tmp_path / "src")) as archive:
        files = (info for info in archive.infolist() if not info.is_dir())
        found = {
            i.filename: "-> " * stat.S_ISLNK(i.external_attr >> 16) + archive.read(i).decode() for i in files
        }

    assert found == {
        **dict.fromkeys(["lib/a", "absolute", "round"], "own"),
        **{"shared/b": "shared", "shared/beside": "-> b", "shared/out": "far"},
        **{"inner": "-> lib", "through": "-> inner/a", "lib/up": "-> .."},
    }
    before = contents(tmp_path / "src").hash(archived=True)
    write_files(tmp_path, {"shared/b": "edited"})
    assert contents(tmp_path / "src").hash(archived=True) != before


@pytest.mark.parametrize(
    ("target", "archived"),
    [
        *((target, False) for target in (".", "..", "../lib", "loop", "missing")),
        *((target, True) for target in ("../..", "loop", "missing", "../../missing", "excluded")),
    ],
)
def test_a_link_that_would_lead_nowhere_is_refused(tmp_path, target, archived):
    write_files(tmp_path, {"src/lib/a": "1", "src/lib/excluded": "1"})
    (tmp_path / "src" / "lib" / "loop").symlink_to(target)

    with pytest.raises(CloudresError, match=f"lib/loop -> {target} loops, leads nowhere"):
        contents(tmp_path / "src", ["excluded"]).hash(archived=archived)


SECRETS = [
    ".env",
    "a/.env.production",
    ".envrc",
    "prod.env",
    "b/Prod.auto.tfvars.json",
    "prod.tfvars",
    "id_rsa",
]


@pytest.mark.parametrize("archived", [True, False])
def test_files_that_may_hold_secrets_are_refused_together(tmp_path, archived):
    write_files(tmp_path / "src", dict.fromkeys(SECRETS, "x"))
    write_files(tmp_path, {"outside/.netrc": "x"})
    (tmp_path / "src/settings").symlink_to("../outside/.netrc")

    with pytest.raises(CloudresError, match=r'exclude=\[".env"\], or .* exclude=\["!.env"\]') as raised:
        contents(tmp_path / "src").hash(archived=archived)
    assert [name for name in [*SECRETS, "settings"] if f" {name}," not in str(raised.value)] == []


def test_a_pattern_leaves_them_out_or_takes_them_in_by_name(tmp_path):
    harmless = [".env.example", "env.py", "prod.tfvars.example", "venv/", "venv/.env/", "venv/.env/python"]
    files = [name for name in harmless if not name.endswith("/")]
    write_files(tmp_path / "src", dict.fromkeys([*files, ".env", "a.tfvars", "b.tfvars"], "x"))

    shipped = names_in(archive_of(tmp_path / "src", exclude=["/.env", "!*.tfvars\r\n"]))
    assert sorted(shipped) == sorted([*harmless, "a.tfvars", "b.tfvars"])
    for everything in (["!*"], ["*", "!/**"]):
        with pytest.raises(CloudresError, match=r"would ship \.env, a\.tfvars, b\.tfvars, which"):
            archive_of(tmp_path / "src", exclude=everything)
    contents(tmp_path / "src/.env").write(tmp_path / "named", archived=False)
    assert (tmp_path / "named").read_text() == "x"
