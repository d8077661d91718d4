"""Secrets, awkward text and every shape of value, through the stand-in with a schema of our own."""

import json

import pytest

from synth_tests.adopt.importing.sites import Site, ids_of, imports, other_changes
from synth_tests.support.apps import cloudres
from synth_tests.support.standin import StandIn


def attribute(type_, flags="optional"):
    return {"type": type_, **dict.fromkeys(flags.split(), True)}


def resource(blocks=None, **attributes):
    attributes = {"id": attribute("string", "computed"), **attributes}
    return {"block": {"attributes": attributes, "block_types": blocks or {}}}


def block(mode, **attributes):
    return {"nesting_mode": mode, "block": {"attributes": attributes}}


TEXT = attribute("string")
COMPUTED_TEXT = attribute("string", "optional computed")
SCHEMA = {
    "provider": {"block": {}},
    "resource_schemas": {
        "acme_database": resource(
            {"user": block("set", login=TEXT, pin=attribute("number", "optional sensitive"))},
            password=attribute("string", "required sensitive"),
            keys=attribute(["map", "string"], "optional sensitive"),
            made_up=attribute("string", "optional computed sensitive"),
            note=TEXT,
            url=TEXT,
            script=TEXT,
        ),
        "acme_token": resource(value=attribute("string", "computed sensitive")),
        "acme_unreadable": resource(seed=attribute("string", "required")),
        "acme_thing": resource(
            {
                "by_key": block("map", text=TEXT),
                "marker": {**block("list", text=COMPUTED_TEXT), "max_items": 1},
            },
            texts=attribute(["list", "string"]),
            tags=attribute(["map", "string"]),
            numbers=attribute(["list", "number"]),
            rules=attribute(["list", ["object", {"from": "number", "note": "string"}]]),
            document=attribute("dynamic"),
            nested={
                "optional": True,
                "nested_type": {
                    "nesting_mode": "single",
                    "attributes": {"lambda": TEXT, "status": attribute("string", "computed")},
                },
            },
            old=attribute("string", "optional computed deprecated"),
            peer=TEXT,
        ),
    },
}
PROVIDER = 'from imports.acme.provider import AcmeProvider\nAcmeProvider(stack, "acme")\n'
TEXTS = [
    "${var.x} %{ if a }",
    "$${kept} $$${a} %%{b} $",
    '"quoted" \\ \\n {braces} \'\'\' """',
    "line\r\nline\rlone ${x}\n\ttab\x00\x1b",
    "\ufeffmark é 日本 🙂 \u2028",
    "${TfToken[TOKEN.1]} #{TfToken[TOKEN.2]} &{TfToken[TOKEN.3]}",
    "",
]


@pytest.fixture(scope="module")
def standin():
    with StandIn() as standin:
        yield standin


@pytest.fixture(scope="module")
def acme(standin):
    return standin.serve("acme/acme", "1.0.0", SCHEMA)


@pytest.fixture(scope="module")
def bindings(standin, acme, tmp_path_factory):
    folder = tmp_path_factory.mktemp("acme")
    settings = {"language": "python", "codeMakerOutput": "imports", "terraformProviders": ["acme/acme@1.0.0"]}
    (folder / "cdktf.json").write_text(json.dumps(settings))
    cloudres("get", cwd=folder, env={**standin.env(), "CLOUDRES_CACHE_DIR": folder / "cache"})
    return folder


@pytest.fixture
def site(tmp_path, standin, bindings):
    return Site(tmp_path, PROVIDER, bindings=bindings, env=standin.env())


def test_text_stays_text_and_every_shape_keeps_its_value(site, acme):
    acme.objects["acme_thing", "things/a"] = {
        "id": "things/a",
        "texts": TEXTS,
        "tags": {text: text for text in TEXTS} | {"//": "no comment", "camelCase": "1"},
        "numbers": [0, -1, 0.1, 1e-7, 2**63 - 1],
        "rules": [{"from": 1, "note": None}, {"from": 0, "note": "${a}"}],
        "document": {"a": [1, "1", True, None, {"${b}": "${c}"}], "none": None},
        "nested": {"lambda": "x", "status": "up"},
        "by_key": {"one": {"text": "${a}"}},
        "marker": [{"text": ""}],
        "old": "legacy",
        "peer": "things/b",
    }
    acme.objects["acme_thing", "things/b"] = {"id": "things/b", "peer": "things/a", "texts": ["things/b"]}
    rows = [("acme_thing", "a", "things/a"), ("acme_thing", "b", "things/b")]
    result = site.import_rows(rows)

    plan = site.adopt().plan()
    assert imports(plan) == ids_of(rows)
    assert other_changes(plan) == {}
    assert "in place" not in result.stderr
    assert "peer=b.id" in site.code
    assert 'peer="things/a"' in site.code, "a second reference would close a circle"
    assert "marker=ThingMarker()" in site.code, "the block matters, and its empty text does not"
    assert "legacy" not in site.code
    site.assert_lints_and_types()


def test_secrets_and_their_copies_become_sensitive_variables(site, acme):
    acme.objects["acme_database", "1"] = {
        "id": "1",
        "password": "s3cr3t-word",
        "keys": {"primary": "k3y-one"},
        "made_up": "made-up-t0ken",
        "user": [{"login": "admin", "pin": 987654}],
        "note": "nothing to hide",
        "url": "postgres://admin:unm4rked@db.example/",
        "script": "export PASSWORD=s3cr3t-word",
    }
    acme.objects["acme_unreadable", "2"] = {"id": "2"}
    rows = [("acme_database", "db", "1"), ("acme_unreadable", "other", "2")]
    result = site.import_rows(rows)

    files = [file for file in site.folder.rglob("*") if file.is_file() and ".terraform" not in file.parts]
    everything = result.stdout + result.stderr + "".join(file.read_text("latin-1") for file in files)
    assert not [each for each in ("s3cr3t", "k3y-one", "t0ken", "987654", "unm4rked") if each in everything]
    assert 'note="nothing to hide"' in site.code
    assert 'DatabaseUser(login="admin", pin=db_pin.number_value)' in site.code
    assert "acme_unreadable.other\n  The first deploy updates in place: seed." in result.stderr
    values = {
        "db_password": "s3cr3t-word",
        "db_keys": '{primary = "k3y-one"}',
        "db_made_up": "made-up-t0ken",
        "db_pin": "987654",
        "db_url": "postgres://admin:unm4rked@db.example/",
        "db_script": "export PASSWORD=s3cr3t-word",
        "other_seed": "new",
    }
    plan = site.adopt().plan(*(f"-var={name}={value}" for name, value in values.items()))
    declared = plan["configuration"]["root_module"]["variables"]
    assert {name for name in declared if declared[name].get("sensitive")} == set(values) - {"other_seed"}
    # Terraform counts it as an update that the two copies become sensitive.
    assert other_changes(plan) == {
        "acme_database.db": (["update"], []),
        "acme_unreadable.other": (["update"], ["seed"]),
    }
    assert "acme_database.db\n  The first deploy updates in place: which values are marked" in result.stderr
    site.assert_lints_and_types()


def test_a_replacement_is_said_in_the_file_and_fails_the_command(site, acme, monkeypatch):
    monkeypatch.setitem(acme.replaced_by, "acme_unreadable", ["seed"])
    acme.objects["acme_unreadable", "2"] = {"id": "2"}
    result = site.import_rows([("acme_unreadable", "other", "2")], check=False)

    assert result.returncode == 1
    for text in (result.stderr, site.code):
        assert "Deploying this would REPLACE the object, because of: seed." in text


def test_an_id_that_may_be_a_secret_is_masked_in_its_error(site):
    result = site.import_rows(
        [("acme_token", "a", "t0ken-one"), ("acme_thing", "b", "things/gone")], check=False
    )

    assert "t0ken" not in result.stdout + result.stderr
    assert (
        "acme_token.a (objects.csv:2)\n  LookupError: There is no acme_token with the ID (sensitive)."
        in result.stderr
    )
    assert (
        "acme_thing.b (objects.csv:3)\n  LookupError: There is no acme_thing with the ID things/gone."
        in result.stderr
    )
    assert not site.file.exists()


def test_many_errors_without_an_address_are_all_shown(site, acme):
    acme.objects["acme_thing", "there"] = {"id": "there"}
    rows = [("acme_thing", f"gone{number}", str(number)) for number in range(12)]
    result = site.import_rows([*rows, ("acme_thing", "there", "there")], check=False)

    assert "Wrote 1 of 13" in result.stdout
    for _, name, id_ in rows:
        assert f"with the ID {id_}." in result.stderr
        assert f"acme_thing.{name} (" in result.stderr
