"""Anyone's text stays text in written Python."""

import ast

from hypothesis import given, settings
from hypothesis import strategies as st

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.printer import Printer

texts = st.text(st.sampled_from("ab {}\\\"'#\n\r\t\0\x0c\u2028é😀") | st.characters(), max_size=90)


@settings(max_examples=200)
@given(texts, texts, st.booleans())
def test_a_string_evaluates_to_its_parts(before, after, wraps):
    hole = py.Subscript(py.Name("values"), py.text("key"))
    source = Printer().expression(py.String([before, hole, after], wraps))

    assert eval(f"({source})", {"values": {"key": "<>"}}) == f"{before}<>{after}"


@settings(max_examples=100)
@given(texts)
def test_a_comment_is_never_code(line):
    source = Printer().statement(py.Statement(py.Commented(py.Constant(1), [line], line, [line])))

    assert ast.unparse(ast.parse(source, type_comments=True)) == "1"


def test_operations_keep_their_grouping():
    difference = py.Infix("-", [py.Constant(5), py.Constant(-3)])
    code = py.Infix("*", [py.Infix("-", [difference]), py.Infix("-", [py.Constant(1), difference])])

    assert eval(Printer().expression(code)) == -(5 - -3) * (1 - (5 - -3))


def test_names_shadow_nothing():
    names = py.Names(["scope"])

    claimed = [names.claim(wish) for wish in ("class", "list", "scope", "1st", "Café-Bar", "cafe_bar", "名")]

    assert claimed == ["class_2", "list_2", "scope_2", "item_1st", "cafe_bar", "cafe_bar_2", "item"]


def test_two_classes_of_one_name_are_both_imported():
    printer = Printer()
    code = py.List(
        [py.Symbol("imports.aws.instance", "Instance"), py.Symbol("imports.oci.instance", "Instance")]
    )

    assert printer.expression(code) == "[Instance, OciInstance]"
    assert printer.imports()[1] == "from imports.oci.instance import Instance as OciInstance"
