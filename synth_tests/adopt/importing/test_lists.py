"""Lists as people save them."""

import pytest

from cloudres_cdktf.adopt.importing.lists import MAX_BYTES, read_list
from cloudres_cdktf.errors import CloudresError

EXPECTED = [("hcloud_network.main", "0042"), ("random_integer.port", "5,1,10")]
HEADINGS = "type,name,id\n"
ROWS = 'hcloud_network,main,0042\nrandom_integer,port,"5,1,10"\n'
ITEMS = """[
    {"type": "hcloud_network", "name": "main", "id": "0042"},
    {"ID": "5,1,10", "Name": "port", "resourceType": "random_integer", "owner": {"team": "web"}}
]"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="my objects.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_list(tmp_path / name)

    return read


@pytest.mark.parametrize(
    "content",
    [
        HEADINGS + ROWS,
        "\ufeff" + (HEADINGS + ROWS).replace("\n", "\r\n"),
        (HEADINGS + ROWS).replace("\n", "\r").rstrip(),
        ROWS,
        f'# The 5" rack\n{ROWS}# more, "later\n',
        f"Our objects, March\n\n{HEADINGS},,\n{ROWS}\n{HEADINGS}{ROWS}",
        'sep=;\nImport ID;Notes;Resource type;Name;\n="0042";"a\nb";hcloud_network;main;\n'
        "5,1,10;;random_integer;port",
        "type\tname\tid\nhcloud_network\tmain\t0042\nrandom_integer\tport\t5,1,10\n",
        'type, name, id\nhcloud_network , main, 0042\xa0\nrandom_integer, port, "5,1,10"\n',
        ITEMS,
        f'\ufeff{{"version": 1, "objects": {ITEMS}}}',
    ],
)
def test_every_spelling_gives_the_same_objects(read, content):
    assert [(each.address, each.id) for each in read(content)] == EXPECTED


def test_ids_stay_exact_and_names_become_addresses(read):
    first, second = read(
        """[{"type": "a_b", "name": "Réseau privé", "id": 9007199254740993, "provider": "a.eu"},
            {"type": "a_b", "name": "Kept-As_is", "id": "${text}"}]""",
        "objects.json",
    )
    assert (first.address, first.id, first.provider) == ("a_b.reseau_prive", "9007199254740993", "a.eu")
    assert (second.address, second.id, second.provider) == ("a_b.Kept-As_is", "$${text}", None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADINGS + "random_integer,port,5,1,s3cret\n", ":2: there are 5 cells for 3 columns"),
        (HEADINGS + 'a_b,c,"s3cret\na_b,d,2\n', ":2: a quote is not closed"),
        (HEADINGS + "\na_b,c\n", ":3: the id is missing"),
        (HEADINGS + "a_b,c,1.23457E+11\n", "spreadsheet"),
        (HEADINGS + "a_b,c,42.0\n", "spreadsheet"),
        (HEADINGS + "s3cret,c,a_b\n", ":2: the type must be Terraform's"),
        (HEADINGS + "a_b,сеть,1\n", "Latin letters"),
        (HEADINGS + "a_b,c,s3cret\na_b,c,2\n", r":3: a_b.c is also at .*:2"),
        (HEADINGS + "a_b,c,s3cret\na_b,d,s3cret\n", r":3: this is the same object as at .*:2"),
        ("type,name,id,import id\na_b,c,1,2\n", "the id is given twice"),
        ("kind,key,label\na_b,1,c\n", "no row of headings"),
        (HEADINGS, "lists no objects"),
        ((HEADINGS + ROWS).encode("utf-16"), "not UTF-8"),
        ((HEADINGS + "a_b,é,1").encode("cp1252"), "not UTF-8"),
        ('[\n{"id": "s3cret",}]', ":2: this is not valid JSON"),
        ('[{"type": "a_b", "name": "c", "id": 1.5}]', "item 1: write the id as a string"),
        ('[{"type": "a_b", "name": "c", "id": "1", "id": "2"}]', "the id is given twice"),
        ('[["a_b", "c", "1"]]', "item 1: expected an object"),
        ('{"a": [], "b": []}', "must hold one list"),
        pytest.param("[" * 200_000, "nested too deeply", id="deep"),
        pytest.param(" " * (MAX_BYTES + 1), "larger than 5 MB", id="large"),
    ],
)
def test_a_malformed_list_is_refused_with_its_cause_and_without_an_id(read, content, message):
    with pytest.raises(CloudresError, match=message) as refusal:
        read(content)
    assert "s3cret" not in str(refusal.value)
