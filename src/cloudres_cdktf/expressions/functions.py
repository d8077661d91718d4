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
    """Terraform's built-in functions. Each gives a reference, which Terraform evaluates.

    A function that takes any number of arguments takes them as one list, as in CDKTF.
    """

    @staticmethod
    def abs(num: Number) -> NumberRef:
        """The number without its sign."""
        return NumberRef(call("abs", num))

    @staticmethod
    def abspath(path: Text) -> StringRef:
        """The path made absolute, from the folder in which Terraform runs."""
        return StringRef(call("abspath", path))

    @staticmethod
    def alltrue(list: Items) -> Ref:
        """Whether every item is true. An empty list gives true."""
        return Ref(BOOL, call("alltrue", list))

    @staticmethod
    def anytrue(list: Items) -> Ref:
        """Whether at least one item is true. An empty list gives false."""
        return Ref(BOOL, call("anytrue", list))

    @staticmethod
    def base64decode(str: Text) -> StringRef:
        """The text behind Base64. Terraform fails if the bytes are not UTF-8."""
        return StringRef(call("base64decode", str))

    @staticmethod
    def base64encode(str: Text) -> StringRef:
        """The text's UTF-8 bytes as Base64."""
        return StringRef(call("base64encode", str))

    @staticmethod
    def base64gunzip(str: Text) -> StringRef:
        """Undoes `base64gzip`. Only OpenTofu has it."""
        return StringRef(call("base64gunzip", str, needs="1.7"))

    @staticmethod
    def base64gzip(str: Text) -> StringRef:
        """The text compressed with gzip, as Base64."""
        return StringRef(call("base64gzip", str))

    @staticmethod
    def base64sha256(str: Text) -> StringRef:
        """The text's SHA-256 digest, as Base64."""
        return StringRef(call("base64sha256", str))

    @staticmethod
    def base64sha512(str: Text) -> StringRef:
        """The text's SHA-512 digest, as Base64."""
        return StringRef(call("base64sha512", str))

    @staticmethod
    def basename(path: Text) -> StringRef:
        """The last part of a path: `a/b.txt` gives `b.txt`."""
        return StringRef(call("basename", path))

    @staticmethod
    def bcrypt(str: Text, cost: Number | None = None) -> StringRef:
        """A bcrypt hash, at cost 10 by default. Its salt is random, so it changes on every run."""
        return StringRef(call("bcrypt", str, more=[] if cost is None else [cost]))

    @staticmethod
    def can(expression: Any) -> Ref:
        """Whether Terraform can evaluate the expression without an error."""
        return Ref(BOOL, call("can", expression))

    @staticmethod
    def ceil(num: Number) -> NumberRef:
        """The number rounded up to a whole one."""
        return NumberRef(call("ceil", num))

    @staticmethod
    def chomp(str: Text) -> StringRef:
        """The text without the line breaks at its end."""
        return StringRef(call("chomp", str))

    @staticmethod
    def chunklist(list: Items, size: Number) -> AnyList:
        """The list cut into lists of `size` items. The last one may be shorter."""
        return ListRef(_LIST, call("chunklist", list, size))

    @staticmethod
    def cidrcontains(containing_prefix: Text, contained_ip_or_prefix: Text) -> Ref:
        """Whether an address or a range lies inside a range. Only OpenTofu has it."""
        return Ref(BOOL, call("cidrcontains", containing_prefix, contained_ip_or_prefix, needs="1.7"))

    @staticmethod
    def cidrhost(prefix: Text, hostnum: Number) -> StringRef:
        """The address at a position in a range: `10.0.0.0/24` and 5 give `10.0.0.5`."""
        return StringRef(call("cidrhost", prefix, hostnum))

    @staticmethod
    def cidrnetmask(prefix: Text) -> StringRef:
        """An IPv4 range's mask: `10.0.0.0/16` gives `255.255.0.0`."""
        return StringRef(call("cidrnetmask", prefix))

    @staticmethod
    def cidrsubnet(prefix: Text, newbits: Number, netnum: Number) -> StringRef:
        """One subnet of a range: `10.0.0.0/16`, 8 more bits and number 2 give `10.0.2.0/24`."""
        return StringRef(call("cidrsubnet", prefix, newbits, netnum))

    @staticmethod
    def cidrsubnets(prefix: Text, newbits: Items) -> Strings:
        """Consecutive subnets of a range, each with a prefix that is longer by its item of `newbits`."""
        return ListRef(_STRINGS, call("cidrsubnets", prefix, more=newbits))

    @staticmethod
    def coalesce(vals: Items) -> Any:
        """The first value that is neither null nor an empty string."""
        return AnyRef(DYNAMIC, call("coalesce", more=vals))

    @staticmethod
    def coalescelist(vals: Items) -> Any:
        """The first of these lists that has an item."""
        return AnyRef(_LIST, call("coalescelist", more=vals))

    @staticmethod
    def compact(list: Items) -> Strings:
        """The list without its nulls and empty strings."""
        return ListRef(_STRINGS, call("compact", list))

    @staticmethod
    def concat(seqs: Items) -> Any:
        """These lists joined into one, in order."""
        return AnyRef(_LIST, call("concat", more=seqs))

    @staticmethod
    def conditional(condition: Any, true_value: Any, false_value: Any) -> Any:
        """One of two values, chosen by Terraform: `condition ? true_value : false_value`."""
        values = [capture_argument(value, "Fn.conditional") for value in (condition, true_value, false_value)]
        same = type_of(values[1]) == type_of(values[2])
        return Ref(type_of(values[1]) if same else DYNAMIC, Formula("{0:p} ? {1:p} : {2:p}", *values))

    @staticmethod
    def contains(list: Any, value: Any) -> Any:
        """Whether a list or a set has the value. For text, use `strcontains`."""
        return AnyRef(BOOL, call("contains", list, value))

    @staticmethod
    def convert(value: Any, type: str) -> Any:
        """The value converted to a type constraint, such as `"map(string)"`."""
        constraint = "${" + type + "}"
        return AnyRef(
            DYNAMIC,
            Formula("convert({0}, {1})", capture_argument(value, "Fn.convert"), constraint, needs="1.15"),
        )

    @staticmethod
    def csvdecode(str: Text) -> Any:
        """The rows of CSV text as objects, whose keys come from its first line."""
        return AnyRef(_LIST, call("csvdecode", str))

    @staticmethod
    def dirname(path: Text) -> StringRef:
        """A path without its last part: `a/b.txt` gives `a`."""
        return StringRef(call("dirname", path))

    @staticmethod
    def distinct(list: Items) -> AnyList:
        """The list with only the first of each repeated item."""
        return ListRef(_LIST, call("distinct", list))

    @staticmethod
    def element(list: Any, index: Number) -> Any:
        """The item at an index, which starts again from the front when it is past the end."""
        found = call("element", list, index)
        return AnyRef(item_type(list), found)

    @staticmethod
    def endswith(str: Text, suffix: Text) -> Ref:
        """Whether the text ends with the suffix."""
        return Ref(BOOL, call("endswith", str, suffix))

    @staticmethod
    def ephemeralasnull(value: Any) -> Any:
        """The value with null in place of each ephemeral part, so that it can be stored."""
        return AnyRef(DYNAMIC, call("ephemeralasnull", value, needs="1.10"))

    @staticmethod
    def file(path: Text) -> StringRef:
        """The text of a UTF-8 file that exists before Terraform runs."""
        return StringRef(call("file", path))

    @staticmethod
    def filebase64(path: Text) -> StringRef:
        """A file's bytes as Base64."""
        return StringRef(call("filebase64", path))

    @staticmethod
    def filebase64sha256(path: Text) -> StringRef:
        """A file's SHA-256 digest, as Base64."""
        return StringRef(call("filebase64sha256", path))

    @staticmethod
    def filebase64sha512(path: Text) -> StringRef:
        """A file's SHA-512 digest, as Base64."""
        return StringRef(call("filebase64sha512", path))

    @staticmethod
    def fileexists(path: Text) -> Ref:
        """Whether there is a file at the path."""
        return Ref(BOOL, call("fileexists", path))

    @staticmethod
    def filemd5(path: Text) -> StringRef:
        """A file's MD5 digest, in hexadecimal."""
        return StringRef(call("filemd5", path))

    @staticmethod
    def fileset(path: Text, pattern: Text) -> AnyList:
        """The files below `path` that match a glob, as a set of paths relative to it."""
        return ListRef(_STRING_SET, call("fileset", path, pattern))

    @staticmethod
    def filesha1(path: Text) -> StringRef:
        """A file's SHA-1 digest, in hexadecimal."""
        return StringRef(call("filesha1", path))

    @staticmethod
    def filesha256(path: Text) -> StringRef:
        """A file's SHA-256 digest, in hexadecimal."""
        return StringRef(call("filesha256", path))

    @staticmethod
    def filesha512(path: Text) -> StringRef:
        """A file's SHA-512 digest, in hexadecimal."""
        return StringRef(call("filesha512", path))

    @staticmethod
    def flatten(list: Any) -> Any:
        """One list of the items of nested lists, at any depth."""
        return AnyRef(_LIST, call("flatten", list))

    @staticmethod
    def floor(num: Number) -> NumberRef:
        """The number rounded down to a whole one."""
        return NumberRef(call("floor", num))

    @staticmethod
    def format(format: Text, args: Items) -> Any:
        """Text filled in as by printf: `Fn.format("%s-%03d", [name, 7])`."""
        return AnyRef(STRING, call("format", format, more=args))

    @staticmethod
    def formatdate(format: Text, time: Text) -> StringRef:
        """An RFC 3339 time written in a layout such as `YYYY-MM-DD hh:mm`."""
        return StringRef(call("formatdate", format, time))

    @staticmethod
    def formatlist(format: Text, args: Items) -> Any:
        """As `format`, once for each position of the lists among the arguments."""
        return AnyRef(_STRINGS, call("formatlist", format, more=args))

    @staticmethod
    def indent(spaces: Number, str: Text) -> StringRef:
        """The text with this many spaces before each line but the first."""
        return StringRef(call("indent", spaces, str))

    @staticmethod
    def index(list: Any, value: Any) -> Any:
        """The position of the first item that equals the value. Terraform fails if none does."""
        return AnyRef(NUMBER, call("index", list, value))

    @staticmethod
    def issensitive(value: Any) -> Ref:
        """Whether Terraform has marked the value as sensitive."""
        return Ref(BOOL, call("issensitive", value, needs="1.8"))

    @staticmethod
    def join(separator: Text, list: Items) -> StringRef:
        """The list's strings as one text, with the separator between them."""
        return StringRef(call("join", separator, list))

    @staticmethod
    def jsondecode(str: Text) -> Any:
        """The value that JSON text holds."""
        return AnyRef(DYNAMIC, call("jsondecode", str))

    @staticmethod
    def jsonencode(val: Any) -> StringRef:
        """The value as compact JSON text. It may hold references at any depth."""
        return StringRef(call("jsonencode", val))

    @staticmethod
    def keys(input_map: Any) -> Any:
        """A map's keys, in sorted order."""
        return AnyRef(_STRINGS, call("keys", input_map))

    @staticmethod
    def length_of(value: Any) -> NumberRef:
        """How many items a collection has, or how many characters a text. It is Terraform's `length`."""
        return NumberRef(call("length", value))

    @staticmethod
    def log(num: Number, base: Number) -> NumberRef:
        """The number's logarithm to a base."""
        return NumberRef(call("log", num, base))

    @staticmethod
    def lookup(input_map: Any, key: Text, default_value: Any = None) -> Any:
        """A map's value for a key, or else the default. Without a default, the key must be there."""
        if default_value is None:
            return Fn.lookup_nested(input_map, [key])
        found = call("lookup", input_map, key, default_value)
        return AnyRef(item_type(input_map), found)

    @staticmethod
    def lookup_nested(input_map: Any, path: Sequence[Any]) -> Any:
        """The value that a path of keys and positions leads to."""
        target: Expression = Formula("{0}", capture_argument(input_map, "Fn.lookup"))
        for key in path:
            target = follow(target, key)
        return AnyRef(item_type(input_map) if len(path) == 1 and not is_splat(path[0]) else DYNAMIC, target)

    @staticmethod
    def lower(str: Text) -> StringRef:
        """The text in lower case."""
        return StringRef(call("lower", str))

    @staticmethod
    def matchkeys(values: Items, keys: Items, searchset: Items) -> AnyList:
        """Those of `values` whose counterpart in `keys`, at the same position, is in `searchset`."""
        return ListRef(_LIST, call("matchkeys", values, keys, searchset))

    @staticmethod
    def max(numbers: Items) -> NumberRef:
        """The largest of the numbers."""
        return NumberRef(call("max", more=numbers))

    @staticmethod
    def md5(str: Text) -> StringRef:
        """The text's MD5 digest, in hexadecimal."""
        return StringRef(call("md5", str))

    @staticmethod
    def merge(maps: Items) -> Any:
        """These maps as one. Where they share a key, the last one's value is kept."""
        return AnyRef(_MAP, call("merge", more=maps))

    @staticmethod
    def min(numbers: Items) -> NumberRef:
        """The smallest of the numbers."""
        return NumberRef(call("min", more=numbers))

    @staticmethod
    def nonsensitive(value: Any) -> Any:
        """The value without its mark as sensitive, so that Terraform will print it."""
        return AnyRef(DYNAMIC, call("nonsensitive", value))

    @staticmethod
    def one(list: Any) -> Any:
        """The only item of a list or a set, or null if it is empty. Terraform fails if it has more."""
        return AnyRef(DYNAMIC, call("one", list))

    @staticmethod
    def parseint(number: Any, base: Number) -> Any:
        """The whole number that text spells in a base from 2 to 62."""
        return AnyRef(NUMBER, call("parseint", number, base))

    @staticmethod
    def pathexpand(path: Text) -> StringRef:
        """The path with the user's home folder in place of a leading `~`."""
        return StringRef(call("pathexpand", path))

    @staticmethod
    def plantimestamp() -> StringRef:
        """The time of the plan in UTC, as RFC 3339. Unlike `timestamp`, the plan knows it."""
        return StringRef(call("plantimestamp"))

    @staticmethod
    def pow(num: Number, power: Number) -> NumberRef:
        """The number raised to a power."""
        return NumberRef(call("pow", num, power))

    @staticmethod
    def range(start: Number, limit: Number | None = None, step: Number | None = None) -> AnyList:
        """The numbers from `start` to just before `limit`. One argument is the limit, from 0."""
        if limit is None and step is None:
            return ListRef(_LIST, call("range", start))
        return ListRef(_LIST, call("range", start, limit, 1 if step is None else step))

    @staticmethod
    def raw_string(str: str) -> str:
        """Text that Terraform takes as it is, even where it holds `${`. The same as `literal`."""
        return literal(str)

    @staticmethod
    def regex(pattern: Text, str: Text) -> Any:
        """The first match, or its groups as a list, or as a map if they are named. No match is an error."""
        return AnyRef(DYNAMIC, call("regex", pattern, str))

    @staticmethod
    def regexall(pattern: Text, str: Text) -> AnyList:
        """A list of every match, each in the form that `regex` gives."""
        return ListRef(_LIST, call("regexall", pattern, str))

    @staticmethod
    def replace(str: Text, substr: Text, replace: Text) -> StringRef:
        """The text with each `substr` replaced. Between slashes, `substr` is a regular expression."""
        return StringRef(call("replace", str, substr, replace))

    @staticmethod
    def reverse(list: Any) -> Any:
        """The list from its last item to its first. For text, use `strrev`."""
        return AnyRef(_LIST, call("reverse", list))

    @staticmethod
    def rsadecrypt(ciphertext: Text, privatekey: Text) -> StringRef:
        """The text behind a Base64 ciphertext, decrypted with an RSA key in PEM form."""
        return StringRef(call("rsadecrypt", ciphertext, privatekey))

    @staticmethod
    def sensitive(value: Any) -> Any:
        """The value marked so that Terraform does not print it. The state still holds it."""
        return AnyRef(DYNAMIC, call("sensitive", value))

    @staticmethod
    def setintersection(first_set: Items, other_sets: Items) -> AnyList:
        """The items that are in all of the sets."""
        return ListRef(_SET, call("setintersection", first_set, more=other_sets))

    @staticmethod
    def setproduct(sets: Items) -> Any:
        """Every way to pick one item from each of these collections."""
        return AnyRef(_LIST, call("setproduct", more=sets))

    @staticmethod
    def setsubtract(a: Items, b: Items) -> AnyList:
        """The items of `a` that are not in `b`."""
        return ListRef(_SET, call("setsubtract", a, b))

    @staticmethod
    def setunion(first_set: Items, other_sets: Items) -> AnyList:
        """The items that are in any of the sets."""
        return ListRef(_SET, call("setunion", first_set, more=other_sets))

    @staticmethod
    def sha1(str: Text) -> StringRef:
        """The text's SHA-1 digest, in hexadecimal."""
        return StringRef(call("sha1", str))

    @staticmethod
    def sha256(str: Text) -> StringRef:
        """The text's SHA-256 digest, in hexadecimal."""
        return StringRef(call("sha256", str))

    @staticmethod
    def sha512(str: Text) -> StringRef:
        """The text's SHA-512 digest, in hexadecimal."""
        return StringRef(call("sha512", str))

    @staticmethod
    def signum(num: Number) -> NumberRef:
        """-1 for a negative number, 1 for a positive one, and otherwise 0."""
        return NumberRef(call("signum", num))

    @staticmethod
    def slice(list: Any, start_index: Number, end_index: Number) -> Any:
        """The items from `start_index` to just before `end_index`. Both must lie within the list."""
        return AnyRef(_LIST, call("slice", list, start_index, end_index))

    @staticmethod
    def sort(list: Items) -> Strings:
        """The strings in the order of their characters, so that `10` comes before `9`."""
        return ListRef(_STRINGS, call("sort", list))

    @staticmethod
    def split(separator: Text, str: Text) -> Strings:
        """The pieces of the text between its separators. The separator is the first argument."""
        return ListRef(_STRINGS, call("split", separator, str))

    @staticmethod
    def startswith(str: Text, prefix: Text) -> Ref:
        """Whether the text starts with the prefix."""
        return Ref(BOOL, call("startswith", str, prefix))

    @staticmethod
    def strcontains(str: Text, substr: Text) -> Ref:
        """Whether `substr` occurs in the text."""
        return Ref(BOOL, call("strcontains", str, substr))

    @staticmethod
    def strrev(str: Text) -> StringRef:
        """The text from its last character to its first."""
        return StringRef(call("strrev", str))

    @staticmethod
    def substr(str: Text, offset: Number, length: Number) -> StringRef:
        """Up to `length` characters from `offset` on. A length of -1 takes all the rest."""
        return StringRef(call("substr", str, offset, length))

    @staticmethod
    def sum(list: Any) -> Any:
        """The total of the numbers. Terraform fails if there are none."""
        return AnyRef(NUMBER, call("sum", list))

    @staticmethod
    def templatefile(path: Text, vars: Any) -> Any:
        """A file's template, filled in from the map `vars`."""
        return AnyRef(STRING, call("templatefile", path, vars))

    @staticmethod
    def templatestring(template: Text, vars: Any) -> StringRef:
        """A template filled in from `vars`. It must be a reference, such as a local or a variable."""
        return StringRef(call("templatestring", template, vars, needs="1.9"))

    @staticmethod
    def textdecodebase64(source: Text, encoding: Text) -> StringRef:
        """The text behind Base64 whose bytes are in an encoding such as `UTF-16LE`."""
        return StringRef(call("textdecodebase64", source, encoding))

    @staticmethod
    def textencodebase64(str: Text, encoding: Text) -> StringRef:
        """The text's bytes in an encoding such as `UTF-16LE`, as Base64."""
        return StringRef(call("textencodebase64", str, encoding))

    @staticmethod
    def timeadd(timestamp: Text, duration: Text) -> StringRef:
        """An RFC 3339 time moved by a duration such as `1h30m` or `-10s`."""
        return StringRef(call("timeadd", timestamp, duration))

    @staticmethod
    def timecmp(timestamp_a: Text, timestamp_b: Text) -> NumberRef:
        """-1 if the first time is the earlier one, 1 if it is the later one, and otherwise 0."""
        return NumberRef(call("timecmp", timestamp_a, timestamp_b))

    @staticmethod
    def timestamp() -> StringRef:
        """The time of the apply in UTC, as RFC 3339. What uses it changes on every run."""
        return StringRef(call("timestamp"))

    @staticmethod
    def title(str: Text) -> StringRef:
        """The text with a capital at the start of each word. Other letters stay as they are."""
        return StringRef(call("title", str))

    @staticmethod
    def tobool(v: Any) -> Ref:
        """The boolean that `"true"` or `"false"` spells. A boolean or null stays as it is."""
        return Ref(BOOL, call("tobool", v))

    @staticmethod
    def tolist(v: Any) -> AnyList:
        """A set or a tuple as a list, whose items have one type."""
        return ListRef(_LIST, call("tolist", v))

    @staticmethod
    def tomap(v: Any) -> Any:
        """An object as a map, whose values have one type."""
        return AnyRef(_MAP, call("tomap", v))

    @staticmethod
    def tonumber(v: Any) -> NumberRef:
        """The number that text spells. A number or null stays as it is."""
        return NumberRef(call("tonumber", v))

    @staticmethod
    def toset(v: Any) -> AnyList:
        """A list as a set, which has no order and no repeats."""
        return ListRef(_SET, call("toset", v))

    @staticmethod
    def tostring(v: Any) -> StringRef:
        """A number or a boolean as text. Text or null stays as it is."""
        return StringRef(call("tostring", v))

    @staticmethod
    def transpose(values: Any) -> Any:
        """A map of lists of strings turned around, so that each string has the keys that listed it."""
        return AnyRef(_MAP, call("transpose", values))

    @staticmethod
    def trim(str: Text, cutset: Text) -> StringRef:
        """The text without any of the characters of `cutset` at either end."""
        return StringRef(call("trim", str, cutset))

    @staticmethod
    def trimprefix(str: Text, prefix: Text) -> StringRef:
        """The text without this prefix, if it starts with it."""
        return StringRef(call("trimprefix", str, prefix))

    @staticmethod
    def trimspace(str: Text) -> StringRef:
        """The text without white space at either end."""
        return StringRef(call("trimspace", str))

    @staticmethod
    def trimsuffix(str: Text, suffix: Text) -> StringRef:
        """The text without this suffix, if it ends with it."""
        return StringRef(call("trimsuffix", str, suffix))

    @staticmethod
    def try_(expressions: Items) -> Any:
        """The first of these expressions that Terraform can evaluate without an error."""
        return AnyRef(DYNAMIC, call("try", more=expressions))

    @staticmethod
    def upper(str: Text) -> StringRef:
        """The text in upper case."""
        return StringRef(call("upper", str))

    @staticmethod
    def urldecode(str: Text) -> StringRef:
        """Undoes `urlencode`. Only OpenTofu has it."""
        return StringRef(call("urldecode", str, needs="1.7"))

    @staticmethod
    def urlencode(str: Text) -> StringRef:
        """The text escaped for the query of a URL. A space becomes `+`."""
        return StringRef(call("urlencode", str))

    @staticmethod
    def uuid() -> StringRef:
        """A random UUID. What uses it changes on every run."""
        return StringRef(call("uuid"))

    @staticmethod
    def uuidv5(namespace: Text, name: Text) -> StringRef:
        """The UUID that a name always has in a namespace: `dns`, `url`, `oid`, `x500` or a UUID."""
        return StringRef(call("uuidv5", namespace, name))

    @staticmethod
    def values(mapping: Any) -> Any:
        """A map's values, in the sorted order of their keys."""
        return AnyRef(_LIST, call("values", mapping))

    @staticmethod
    def yamldecode(src: Text) -> Any:
        """The value that YAML text holds."""
        return AnyRef(DYNAMIC, call("yamldecode", src))

    @staticmethod
    def yamlencode(value: Any) -> StringRef:
        """The value as YAML text. It may hold references at any depth."""
        return StringRef(call("yamlencode", value))

    @staticmethod
    def zipmap(keys: Items, values: Any) -> Any:
        """A map that pairs each key with the value at the same position."""
        return AnyRef(_MAP, call("zipmap", keys, values))
