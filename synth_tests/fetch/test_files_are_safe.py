import itertools
import json
import os
import shutil
from pathlib import Path

import pytest

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch import stale_bindings
from synth_tests.support.apps import read_tree, run_app

JSII = "import publication\npublication.publish()\n"
CDKTF_FILES = {
    "toy/__init__.py": JSII,
    "toy/py.typed": "\n",
    "toy/_jsii/__init__.py": JSII,
    "toy/_jsii/toy@0.0.0.jsii.tgz": "",
    "toy/ant/__init__.py": JSII,
    "toy/gone/__init__.py": JSII,
    "toy/provider/__init__.py": JSII,
}
USER_FILES = {
    "mine.py": "1",
    "toy/helpers.py": "2",
    "toy/ant/notes.txt": "3",
    "toy/extras/__init__.py": "4",
}


@pytest.fixture
def get(project, toy_schema):
    project.configure(["acme/toy"])

    def get(*names, attribute="name", force=False):
        return project.get(schema=project.dump(toy_schema(*names, attribute=attribute)), force=force)

    return get


def put(project, files):
    for name, text in files.items():
        project.write(f"imports/{name}", text)


def texts(folder, names):
    return {name: (folder / name).read_text() for name in names}


def test_a_users_files_outlive_force_new_versions_and_removal(project, get):
    get("ant", "bee")
    copy = {"toy/my_bee.py": (project.imports / "toy/bee.py").read_text()}
    put(project, USER_FILES | copy)

    get("ant", force=True)
    assert project.modules("toy") == {"ant", "provider", "helpers", "my_bee"}

    assert project.configure().get().removed == ["toy"]
    assert {name: text.decode() for name, text in read_tree(project.imports).items()} == USER_FILES | copy


def test_a_removed_provider_leaves_no_folder_that_would_still_import(project, get):
    get("ant")
    run_app(project.path, "import imports.toy")
    project.configure().get()
    assert list(project.imports.iterdir()) == []


@pytest.mark.parametrize("name", ["toy/ant.py", "toy/ant/__init__.py", "toy/__init__.py", "toy.py", "toy"])
def test_a_users_file_in_the_way_stops_the_run(project, get, name):
    put(project, {name: "mine = 1"})
    with pytest.raises(CloudresError, match=f"{name} is in the way"):
        get("ant", force=True)
    assert read_tree(project.imports) == {name: b"mine = 1"}


def test_a_generated_file_that_the_user_rewrote_is_theirs(project, get):
    get("ant", "bee")
    put(project, {"toy/bee.py": "mine = 1"})
    with pytest.raises(CloudresError, match="is in the way"):
        get("ant", "bee", force=True)
    get("ant")
    assert texts(project.imports, ["toy/bee.py"]) == {"toy/bee.py": "mine = 1"}


def test_an_edit_to_a_generated_file_is_set_aside(project, get):
    get("ant", "bee")
    edits = {
        name: f"{text}# edit\n" for name, text in texts(project.imports, ["toy/ant.py", "toy/bee.py"]).items()
    }
    put(project, edits)

    outcome = get("ant")

    assert texts(outcome.backup, edits) == edits
    assert "# edit" not in (project.imports / "toy/ant.py").read_text()
    assert not (project.imports / "toy/bee.py").exists()


def test_a_link_is_not_written_through(project, get):
    get("ant")
    target = Path(shutil.move(project.imports / "toy/ant.py", project.path))
    (project.imports / "toy/ant.py").symlink_to(target)
    with pytest.raises(CloudresError, match="is in the way"):
        get("ant", attribute="other")
    assert "other" not in target.read_text()


def test_a_checkout_with_crlf_is_unchanged_and_still_ours(project, get):
    project.write("m/main.tf", 'variable "a" {\n}\n')
    project.configure(["acme/toy"], ["./m"])
    get("ant")
    for name, content in read_tree(project.path).items():
        project.write(name, content.replace(b"\n", b"\r\n"))

    assert stale_bindings(project.read()) == []
    assert get("ant", attribute="other").backup is None


def test_a_record_broken_by_a_merge_is_written_again(project, get):
    get("ant")
    before = read_tree(project.imports)
    put(project, {".cloudres/toy.json": "<<<<<<< ours\n{}"})
    get("ant")
    assert read_tree(project.imports) == before


def test_a_record_cannot_name_a_file_outside_its_package(project, get):
    get("ant")
    outside = shutil.copy(project.imports / "toy/ant.py", project.path / "main.py")
    record = json.loads((project.imports / ".cloudres/toy.json").read_text())
    record["files"]["../../main.py"] = record["files"]["ant.py"]
    put(project, {".cloudres/toy.json": json.dumps(record)})
    project.configure().get()
    assert outside.exists()


def test_names_from_a_schema_or_an_entry_stay_inside_the_folder(project, toy_schema):
    project.write("m/main.tf", "")
    project.configure(["acme/toy"], [{"name": "../../up", "source": "./m"}])
    project.get(schema=project.dump(toy_schema("../../x", "/abs")))
    written = {path.parent.parent for path in project.path.parent.rglob("*.py")}
    assert written == {project.imports}


def test_python_sees_a_regenerated_module_of_the_same_size_and_time(project, get):
    get("ant", attribute="aaaa")
    module = project.imports / "toy/ant.py"
    written = module.stat().st_mtime_ns
    program = "from imports.toy.ant import Ant; print(hasattr(Ant, 'bbbb'))"
    assert run_app(project.path, program).stdout == "False\n"

    get("ant", attribute="bbbb")
    os.utime(module, ns=(written, written))

    assert run_app(project.path, program).stdout == "True\n"


def test_cdktf_packages_are_set_aside_so_that_they_cannot_shadow_ours(project, get):
    put(project, CDKTF_FILES | USER_FILES)
    assert stale_bindings(project.read()) == ["toy: CDKTF generated its bindings"]

    outcome = get("ant")

    assert texts(outcome.backup, CDKTF_FILES) == CDKTF_FILES
    assert texts(project.imports, USER_FILES) == USER_FILES
    assert not (project.imports / "toy/_jsii").exists()
    found = run_app(project.path, "import importlib.util as u; print(u.find_spec('imports.toy.ant').origin)")
    assert found.stdout.strip().endswith("ant.py")
    assert stale_bindings(project.read()) == []


class Killed(BaseException):
    pass


@pytest.mark.parametrize("start", ["ours", "cdktf"])
def test_a_run_killed_at_any_step_leaves_whole_modules_and_the_next_finishes(
    project, get, monkeypatch, start
):
    def prepare():
        shutil.rmtree(project.imports, ignore_errors=True)
        get("ant", "gone") if start == "ours" else put(project, CDKTF_FILES)

    def update():
        get("ant", "bee", attribute="other")

    def killed_at(step):
        steps = itertools.count()

        def or_die(change):
            def changed(*arguments, **keywords):
                if next(steps) == step:
                    raise Killed
                return change(*arguments, **keywords)

            return changed

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", or_die(Path.replace))
            patch.setattr(Path, "unlink", or_die(Path.unlink))
            try:
                update()
            except Killed:
                return True
        return False

    folder = project.imports / "toy"
    prepare()
    old = read_tree(folder)
    update()
    new = read_tree(folder)

    for step in itertools.count():
        prepare()
        if not killed_at(step):
            break
        left = read_tree(folder)
        assert all(content in (old.get(name), new.get(name)) for name, content in left.items())
        assert "__init__.py" in left
        for module in ("ant", "provider"):
            if f"{module}/__init__.py" in left:
                assert {"_jsii/__init__.py", "_jsii/toy@0.0.0.jsii.tgz"} <= left.keys()
            else:
                assert f"{module}.py" in left
        update()
        assert read_tree(folder) == new
    assert step > len(new)
