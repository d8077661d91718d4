import json

import pytest

from cloudres_cdktf.config.project import ModuleEntry, Project, ProjectError, ProviderEntry
from synth_tests.support.apps import cloudres

SETTINGS = {"app": "python café.py", "context": {"région": "ouest"}, "terraformProviders": ["random@~> 3.6"]}


def read(folder, content):
    (folder / "cdktf.json").write_bytes(
        content if isinstance(content, bytes) else json.dumps(content).encode()
    )
    return Project.read(folder)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    text = json.dumps(SETTINGS, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    assert read(tmp_path, text.encode(encoding)).settings == SETTINGS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n"app": "x",\n}', "no comma after the last item"),
        (b'{\n// note\n"app": "x"}', "line 2, column 1"),
        (b"", "line 1"),
        ('{"app": "é"}'.encode("cp1252"), "not UTF-8"),
        (b'{"app": "a", "app": "b"}', '"app" is given twice'),
        (b"[" * 200_000, "nested too deeply"),
        (b'{"context": {"x": NaN}}', "NaN is not a JSON value"),
        ({"terraformProviders": [{"name": "my aws", "source": "aws"}]}, "does not name a provider"),
        ([], "must be an object"),
        ({"app": ["python"]}, '"app" must be a string'),
        ({"app": "python\0"}, "without a NUL character"),
        ({"output": "out\0"}, "without a NUL character"),
        ({"terraformProviders": "aws"}, "must be a list"),
        ({"terraformProviders": [3]}, "a string or an object"),
        ({"terraformProviders": ["aws ~> 5"]}, "does not name a provider"),
        ({"terraformProviders": [{"name": "aws", "version": 5.10}]}, '"version" in "terraformProviders"'),
        ({"terraformModules": [{"name": "vpc"}]}, "has no source"),
        ({"terraformProvider": []}, 'Did you mean "terraformProviders"'),
        ({"Output": "out"}, 'Did you mean "output"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, content, message):
    with pytest.raises(ProjectError, match=message) as raised:
        read(tmp_path, content)
    assert str(tmp_path / "cdktf.json") in str(raised.value)


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("random", ("random", "hashicorp/random", None)),
        ("Azure/azapi@ ~> 2.0", ("azapi", "Azure/azapi", "~> 2.0")),
        ({"name": "beta", "source": "hashicorp/google-beta"}, ("beta", "hashicorp/google-beta", None)),
    ],
)
def test_provider_entries_take_every_form(entry, expected):
    assert ProviderEntry.parse(entry) == ProviderEntry(*expected, entry)


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("a/vpc/aws@~> 5.0", ("a/vpc/aws", "~> 5.0")),
        ("git@example.com:a/b.git", ("git@example.com:a/b.git", None)),
        ("git::https://example.com/b.git?ref=vpc@1.2", ("git::https://example.com/b.git?ref=vpc@1.2", None)),
        ("./modules/x@2", ("./modules/x@2", None)),
    ],
)
def test_only_a_constraint_after_an_at_sign_is_a_module_version(entry, expected):
    assert ModuleEntry.parse(entry) == ModuleEntry(*expected, entry=entry)


def test_the_project_is_found_from_a_folder_within_it(tmp_path):
    (tmp_path / "a" / "b").mkdir(parents=True)
    with pytest.raises(ProjectError, match="cloudres init"):
        Project.find(tmp_path / "a" / "b")
    read(tmp_path, SETTINGS)
    assert Project.find(tmp_path / "a" / "b").output == tmp_path / "cdktf.out"


def test_an_update_keeps_other_keys_their_order_and_line_endings(tmp_path):
    project = read(tmp_path, '{\r\n  "theirs": "é",\r\n  "app": "a"\r\n}\r\n'.encode())
    project.file.chmod(0o640)
    project.update({"app": "b"})
    assert project.file.read_bytes() == '{\r\n  "theirs": "é",\r\n  "app": "b"\r\n}\r\n'.encode()
    assert project.file.stat().st_mode & 0o777 == 0o640


def test_a_locale_that_cannot_write_a_setting_is_named(tmp_path):
    (tmp_path / "cdktf.json").write_text(json.dumps({"app": "python café.py"}))
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "Use a UTF-8 locale" in cloudres("synth", cwd=tmp_path, env=ascii_locale, check=False).stderr
