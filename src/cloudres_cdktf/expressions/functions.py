"""Terraform's built-in functions, under CDKTF's names. Arguments arrive exactly as written."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from cloudres_cdktf.expressions.calls import call, checks_arguments, follow, is_splat, item_type
from cloudres_cdktf.expressions.capture import capture_argument, literal
from cloudres_cdktf.expressions.collections import ListRef
from cloudres_cdktf.expressions.expressions import Expression, Formula
from cloudres_cdktf.expressions.flexible import AnyRef, Ref
from cloudres_cdktf.expressions.loops import Dynamic
from cloudres_cdktf.expressions.numbers import NumberRef
from cloudres_cdktf.expressions.references import type_of
from cloudres_cdktf.expressions.strings import StringRef
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Type

Text: TypeAlias = "str | NumberRef | core.IResolvable"
Number: TypeAlias = "float | StringRef | core.IResolvable"
Items: TypeAlias = "Sequence[Any] | core.IResolvable | Dynamic[Any]"
Strings: TypeAlias = "ListRef[str, StringRef]"
AnyList: TypeAlias = "ListRef[Any, Any]"

_LIST = Type("list", DYNAMIC)
_SET = Type("set", DYNAMIC)
_MAP = Type("map", DYNAMIC)
_STRINGS = Type("list", STRING)
_STRING_SET = Type("set", STRING)


@checks_arguments
class Fn:
    """A function that takes any number of arguments takes them as one list, as in CDKTF."""

    @staticmethod
    def abs(num: Number) -> NumberRef:
        return NumberRef(call("abs", num))

    @staticmethod
    def abspath(path: Text) -> StringRef:
        return StringRef(call("abspath", path))

    @staticmethod
    def alltrue(list: Items) -> Ref:
        return Ref(BOOL, call("alltrue", list))

    @staticmethod
    def anytrue(list: Items) -> Ref:
        return Ref(BOOL, call("anytrue", list))

    @staticmethod
    def base64decode(str: Text) -> StringRef:
        return StringRef(call("base64decode", str))

    @staticmethod
    def base64encode(str: Text) -> StringRef:
        return StringRef(call("base64encode", str))

    @staticmethod
    def base64gunzip(str: Text) -> StringRef:
        """OpenTofu only."""
        return StringRef(call("base64gunzip", str, needs="1.7"))

    @staticmethod
    def base64gzip(str: Text) -> StringRef:
        return StringRef(call("base64gzip", str))

    @staticmethod
    def base64sha256(str: Text) -> StringRef:
        return StringRef(call("base64sha256", str))

    @staticmethod
    def base64sha512(str: Text) -> StringRef:
        return StringRef(call("base64sha512", str))

    @staticmethod
    def basename(path: Text) -> StringRef:
        return StringRef(call("basename", path))

    @staticmethod
    def bcrypt(str: Text, cost: Number | None = None) -> StringRef:
        return StringRef(call("bcrypt", str, more=[] if cost is None else [cost]))

    @staticmethod
    def can(expression: Any) -> Ref:
        return Ref(BOOL, call("can", expression))

    @staticmethod
    def ceil(num: Number) -> NumberRef:
        return NumberRef(call("ceil", num))

    @staticmethod
    def chomp(str: Text) -> StringRef:
        return StringRef(call("chomp", str))

    @staticmethod
    def chunklist(list: Items, size: Number) -> AnyList:
        return ListRef(_LIST, call("chunklist", list, size))

    @staticmethod
    def cidrcontains(containing_prefix: Text, contained_ip_or_prefix: Text) -> Ref:
        """OpenTofu only."""
        return Ref(BOOL, call("cidrcontains", containing_prefix, contained_ip_or_prefix, needs="1.7"))

    @staticmethod
    def cidrhost(prefix: Text, hostnum: Number) -> StringRef:
        return StringRef(call("cidrhost", prefix, hostnum))

    @staticmethod
    def cidrnetmask(prefix: Text) -> StringRef:
        return StringRef(call("cidrnetmask", prefix))

    @staticmethod
    def cidrsubnet(prefix: Text, newbits: Number, netnum: Number) -> StringRef:
        return StringRef(call("cidrsubnet", prefix, newbits, netnum))

    @staticmethod
    def cidrsubnets(prefix: Text, newbits: Items) -> Strings:
        return ListRef(_STRINGS, call("cidrsubnets", prefix, more=newbits))

    @staticmethod
    def coalesce(vals: Items) -> Any:
        return AnyRef(DYNAMIC, call("coalesce", more=vals))

    @staticmethod
    def coalescelist(vals: Items) -> Any:
        return AnyRef(_LIST, call("coalescelist", more=vals))

    @staticmethod
    def compact(list: Items) -> Strings:
        return ListRef(_STRINGS, call("compact", list))

    @staticmethod
    def concat(seqs: Items) -> Any:
        return AnyRef(_LIST, call("concat", more=seqs))

    @staticmethod
    def conditional(condition: Any, true_value: Any, false_value: Any) -> Any:
        values = [capture_argument(value, "Fn.conditional") for value in (condition, true_value, false_value)]
        same = type_of(values[1]) == type_of(values[2])
        return Ref(type_of(values[1]) if same else DYNAMIC, Formula("{0:p} ? {1:p} : {2:p}", *values))

    @staticmethod
    def contains(list: Any, value: Any) -> Any:
        return AnyRef(BOOL, call("contains", list, value))

    @staticmethod
    def convert(value: Any, type: str) -> Any:
        """`type` is a type constraint, such as `"map(string)"`."""
        constraint = "${" + type + "}"
        return AnyRef(
            DYNAMIC,
            Formula("convert({0}, {1})", capture_argument(value, "Fn.convert"), constraint, needs="1.15"),
        )

    @staticmethod
    def csvdecode(str: Text) -> Any:
        return AnyRef(_LIST, call("csvdecode", str))

    @staticmethod
    def dirname(path: Text) -> StringRef:
        return StringRef(call("dirname", path))

    @staticmethod
    def distinct(list: Items) -> AnyList:
        return ListRef(_LIST, call("distinct", list))

    @staticmethod
    def element(list: Any, index: Number) -> Any:
        found = call("element", list, index)
        return AnyRef(item_type(list), found)

    @staticmethod
    def endswith(str: Text, suffix: Text) -> Ref:
        return Ref(BOOL, call("endswith", str, suffix))

    @staticmethod
    def ephemeralasnull(value: Any) -> Any:
        return AnyRef(DYNAMIC, call("ephemeralasnull", value, needs="1.10"))

    @staticmethod
    def file(path: Text) -> StringRef:
        return StringRef(call("file", path))

    @staticmethod
    def filebase64(path: Text) -> StringRef:
        return StringRef(call("filebase64", path))

    @staticmethod
    def filebase64sha256(path: Text) -> StringRef:
        return StringRef(call("filebase64sha256", path))

    @staticmethod
    def filebase64sha512(path: Text) -> StringRef:
        return StringRef(call("filebase64sha512", path))

    @staticmethod
    def fileexists(path: Text) -> Ref:
        return Ref(BOOL, call("fileexists", path))

    @staticmethod
    def filemd5(path: Text) -> StringRef:
        return StringRef(call("filemd5", path))

    @staticmethod
    def fileset(path: Text, pattern: Text) -> AnyList:
        return ListRef(_STRING_SET, call("fileset", path, pattern))

    @staticmethod
    def filesha1(path: Text) -> StringRef:
        return StringRef(call("filesha1", path))

    @staticmethod
    def filesha256(path: Text) -> StringRef:
        return StringRef(call("filesha256", path))

    @staticmethod
    def filesha512(path: Text) -> StringRef:
        return StringRef(call("filesha512", path))

    @staticmethod
    def flatten(list: Any) -> Any:
        return AnyRef(_LIST, call("flatten", list))

    @staticmethod
    def floor(num: Number) -> NumberRef:
        return NumberRef(call("floor", num))

    @staticmethod
    def format(format: Text, args: Items) -> Any:
        return AnyRef(STRING, call("format", format, more=args))

    @staticmethod
    def formatdate(format: Text, time: Text) -> StringRef:
        return StringRef(call("formatdate", format, time))

    @staticmethod
    def formatlist(format: Text, args: Items) -> Any:
        return AnyRef(_STRINGS, call("formatlist", format, more=args))

    @staticmethod
    def indent(spaces: Number, str: Text) -> StringRef:
        return StringRef(call("indent", spaces, str))

    @staticmethod
    def index(list: Any, value: Any) -> Any:
        return AnyRef(NUMBER, call("index", list, value))

    @staticmethod
    def issensitive(value: Any) -> Ref:
        return Ref(BOOL, call("issensitive", value, needs="1.8"))

    @staticmethod
    def join(separator: Text, list: Items) -> StringRef:
        return StringRef(call("join", separator, list))

    @staticmethod
    def jsondecode(str: Text) -> Any:
        return AnyRef(DYNAMIC, call("jsondecode", str))

    @staticmethod
    def jsonencode(val: Any) -> StringRef:
        return StringRef(call("jsonencode", val))

    @staticmethod
    def keys(input_map: Any) -> Any:
        return AnyRef(_STRINGS, call("keys", input_map))

    @staticmethod
    def length_of(value: Any) -> NumberRef:
        return NumberRef(call("length", value))

    @staticmethod
    def log(num: Number, base: Number) -> NumberRef:
        return NumberRef(call("log", num, base))

    @staticmethod
    def lookup(input_map: Any, key: Text, default_value: Any = None) -> Any:
        if default_value is None:
            return Fn.lookup_nested(input_map, [key])
        found = call("lookup", input_map, key, default_value)
        return AnyRef(item_type(input_map), found)

    @staticmethod
    def lookup_nested(input_map: Any, path: Sequence[Any]) -> Any:
        target: Expression = Formula("{0}", capture_argument(input_map, "Fn.lookup"))
        for key in path:
            target = follow(target, key)
        return AnyRef(item_type(input_map) if len(path) == 1 and not is_splat(path[0]) else DYNAMIC, target)

    @staticmethod
    def lower(str: Text) -> StringRef:
        return StringRef(call("lower", str))

    @staticmethod
    def matchkeys(values: Items, keys: Items, searchset: Items) -> AnyList:
        return ListRef(_LIST, call("matchkeys", values, keys, searchset))

    @staticmethod
    def max(numbers: Items) -> NumberRef:
        return NumberRef(call("max", more=numbers))

    @staticmethod
    def md5(str: Text) -> StringRef:
        return StringRef(call("md5", str))

    @staticmethod
    def merge(maps: Items) -> Any:
        return AnyRef(_MAP, call("merge", more=maps))

    @staticmethod
    def min(numbers: Items) -> NumberRef:
        return NumberRef(call("min", more=numbers))

    @staticmethod
    def nonsensitive(value: Any) -> Any:
        return AnyRef(DYNAMIC, call("nonsensitive", value))

    @staticmethod
    def one(list: Any) -> Any:
        return AnyRef(DYNAMIC, call("one", list))

    @staticmethod
    def parseint(number: Any, base: Number) -> Any:
        return AnyRef(NUMBER, call("parseint", number, base))

    @staticmethod
    def pathexpand(path: Text) -> StringRef:
        return StringRef(call("pathexpand", path))

    @staticmethod
    def plantimestamp() -> StringRef:
        return StringRef(call("plantimestamp"))

    @staticmethod
    def pow(num: Number, power: Number) -> NumberRef:
        return NumberRef(call("pow", num, power))

    @staticmethod
    def range(start: Number, limit: Number | None = None, step: Number | None = None) -> AnyList:
        if limit is None and step is None:
            return ListRef(_LIST, call("range", start))
        return ListRef(_LIST, call("range", start, limit, 1 if step is None else step))

    @staticmethod
    def raw_string(str: str) -> str:
        return literal(str)

    @staticmethod
    def regex(pattern: Text, str: Text) -> Any:
        return AnyRef(DYNAMIC, call("regex", pattern, str))

    @staticmethod
    def regexall(pattern: Text, str: Text) -> AnyList:
        return ListRef(_LIST, call("regexall", pattern, str))

    @staticmethod
    def replace(str: Text, substr: Text, replace: Text) -> StringRef:
        return StringRef(call("replace", str, substr, replace))

    @staticmethod
    def reverse(list: Any) -> Any:
        return AnyRef(_LIST, call("reverse", list))

    @staticmethod
    def rsadecrypt(ciphertext: Text, privatekey: Text) -> StringRef:
        return StringRef(call("rsadecrypt", ciphertext, privatekey))

    @staticmethod
    def sensitive(value: Any) -> Any:
        return AnyRef(DYNAMIC, call("sensitive", value))

    @staticmethod
    def setintersection(first_set: Items, other_sets: Items) -> AnyList:
        return ListRef(_SET, call("setintersection", first_set, more=other_sets))

    @staticmethod
    def setproduct(sets: Items) -> Any:
        return AnyRef(_LIST, call("setproduct", more=sets))

    @staticmethod
    def setsubtract(a: Items, b: Items) -> AnyList:
        return ListRef(_SET, call("setsubtract", a, b))

    @staticmethod
    def setunion(first_set: Items, other_sets: Items) -> AnyList:
        return ListRef(_SET, call("setunion", first_set, more=other_sets))

    @staticmethod
    def sha1(str: Text) -> StringRef:
        return StringRef(call("sha1", str))

    @staticmethod
    def sha256(str: Text) -> StringRef:
        return StringRef(call("sha256", str))

    @staticmethod
    def sha512(str: Text) -> StringRef:
        return StringRef(call("sha512", str))

    @staticmethod
    def signum(num: Number) -> NumberRef:
        return NumberRef(call("signum", num))

    @staticmethod
    def slice(list: Any, start_index: Number, end_index: Number) -> Any:
        return AnyRef(_LIST, call("slice", list, start_index, end_index))

    @staticmethod
    def sort(list: Items) -> Strings:
        return ListRef(_STRINGS, call("sort", list))

    @staticmethod
    def split(separator: Text, str: Text) -> Strings:
        return ListRef(_STRINGS, call("split", separator, str))

    @staticmethod
    def startswith(str: Text, prefix: Text) -> Ref:
        return Ref(BOOL, call("startswith", str, prefix))

    @staticmethod
    def strcontains(str: Text, substr: Text) -> Ref:
        return Ref(BOOL, call("strcontains", str, substr))

    @staticmethod
    def strrev(str: Text) -> StringRef:
        return StringRef(call("strrev", str))

    @staticmethod
    def substr(str: Text, offset: Number, length: Number) -> StringRef:
        return StringRef(call("substr", str, offset, length))

    @staticmethod
    def sum(list: Any) -> Any:
        return AnyRef(NUMBER, call("sum", list))

    @staticmethod
    def templatefile(path: Text, vars: Any) -> Any:
        return AnyRef(STRING, call("templatefile", path, vars))

    @staticmethod
    def templatestring(template: Text, vars: Any) -> StringRef:
        """Terraform wants `template` to be a reference, such as a local or a variable."""
        return StringRef(call("templatestring", template, vars, needs="1.9"))

    @staticmethod
    def textdecodebase64(source: Text, encoding: Text) -> StringRef:
        return StringRef(call("textdecodebase64", source, encoding))

    @staticmethod
    def textencodebase64(str: Text, encoding: Text) -> StringRef:
        return StringRef(call("textencodebase64", str, encoding))

    @staticmethod
    def timeadd(timestamp: Text, duration: Text) -> StringRef:
        return StringRef(call("timeadd", timestamp, duration))

    @staticmethod
    def timecmp(timestamp_a: Text, timestamp_b: Text) -> NumberRef:
        return NumberRef(call("timecmp", timestamp_a, timestamp_b))

    @staticmethod
    def timestamp() -> StringRef:
        return StringRef(call("timestamp"))

    @staticmethod
    def title(str: Text) -> StringRef:
        return StringRef(call("title", str))

    @staticmethod
    def tobool(v: Any) -> Ref:
        return Ref(BOOL, call("tobool", v))

    @staticmethod
    def tolist(v: Any) -> AnyList:
        return ListRef(_LIST, call("tolist", v))

    @staticmethod
    def tomap(v: Any) -> Any:
        return AnyRef(_MAP, call("tomap", v))

    @staticmethod
    def tonumber(v: Any) -> NumberRef:
        return NumberRef(call("tonumber", v))

    @staticmethod
    def toset(v: Any) -> AnyList:
        return ListRef(_SET, call("toset", v))

    @staticmethod
    def tostring(v: Any) -> StringRef:
        return StringRef(call("tostring", v))

    @staticmethod
    def transpose(values: Any) -> Any:
        return AnyRef(_MAP, call("transpose", values))

    @staticmethod
    def trim(str: Text, cutset: Text) -> StringRef:
        return StringRef(call("trim", str, cutset))

    @staticmethod
    def trimprefix(str: Text, prefix: Text) -> StringRef:
        return StringRef(call("trimprefix", str, prefix))

    @staticmethod
    def trimspace(str: Text) -> StringRef:
        return StringRef(call("trimspace", str))

    @staticmethod
    def trimsuffix(str: Text, suffix: Text) -> StringRef:
        return StringRef(call("trimsuffix", str, suffix))

    @staticmethod
    def try_(expressions: Items) -> Any:
        return AnyRef(DYNAMIC, call("try", more=expressions))

    @staticmethod
    def upper(str: Text) -> StringRef:
        return StringRef(call("upper", str))

    @staticmethod
    def urldecode(str: Text) -> StringRef:
        """OpenTofu only."""
        return StringRef(call("urldecode", str, needs="1.7"))

    @staticmethod
    def urlencode(str: Text) -> StringRef:
        return StringRef(call("urlencode", str))

    @staticmethod
    def uuid() -> StringRef:
        return StringRef(call("uuid"))

    @staticmethod
    def uuidv5(namespace: Text, name: Text) -> StringRef:
        return StringRef(call("uuidv5", namespace, name))

    @staticmethod
    def values(mapping: Any) -> Any:
        return AnyRef(_LIST, call("values", mapping))

    @staticmethod
    def yamldecode(src: Text) -> Any:
        return AnyRef(DYNAMIC, call("yamldecode", src))

    @staticmethod
    def yamlencode(value: Any) -> StringRef:
        return StringRef(call("yamlencode", value))

    @staticmethod
    def zipmap(keys: Items, values: Any) -> Any:
        return AnyRef(_MAP, call("zipmap", keys, values))
