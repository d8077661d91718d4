import pytest

from cloudres_cdktf.config.addresses import Address


@pytest.mark.parametrize(
    ("text", "parts", "without_keys", "last"),
    [
        ("a_b.c", ("a_b.c", "", ""), "a_b.c", "resource"),
        ("data.a_b.c[0]", ("data.a_b.c", "[0]", ""), "data.a_b.c", "data"),
        ('a_b.c["data.x\\"]"]', ("a_b.c", '["data.x\\"]"]', ""), "a_b.c", "resource"),
        (
            'module.m["a.b"].module.n[1].data.a_b.c[2]',
            ("module.m", '["a.b"]', ".module.n[1].data.a_b.c[2]"),
            "module.m.module.n.data.a_b.c",
            "data",
        ),
        ("module.m.action.a_b.c", ("module.m", "", ".action.a_b.c"), "module.m.action.a_b.c", "action"),
    ],
)
def test_an_address_is_read_whatever_its_keys_hold(text, parts, without_keys, last):
    address = Address.parse(text)
    assert (address, address.without_keys, address.steps[-1].section) == (parts, without_keys, last)
