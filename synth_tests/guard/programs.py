"""Ordinary Python by kind of operation, one program to a line. `support/operations.py` runs them."""

VALUES = {
    "app": "shop-2.us",
    "stage": "live",
    "blank": "",
    "label": "Big Shop",
    "topic": "arn:aws:sns:us-east-1:1:team/alerts",
    "odd": 'a "b" \\n\t\x1b',
    "password": "o'k: #<&>",
    "line": "key AAAA\n",
    "cert": "top\nend",
    "site": "https://shop.example.org",
    "domain": "db.example.org",
    "address": "10.1.2.3",
    "zip_code": "012",
    "port": 5432,
    "size": 4,
    "share": 1.5,
    "on": False,
    "zones": ["c", "a"],
    "no_zones": [],
    "labels": {"owner": "us"},
    "no_labels": {},
}

PRELUDE = """
import base64, collections, copy, csv, datetime, decimal, fnmatch, functools, hashlib, html, inspect, io
import ipaddress, json, logging, math, operator, os, re, shlex, statistics, string, textwrap, uuid
import xml.sax.saxutils, yaml, zlib
from pathlib import Path, PurePosixPath
from urllib.parse import quote as in_url, urlencode, urljoin, urlsplit
from cloudres_cdktf import Fn, Op, Token, for_list

def identifier(text):
    return text.replace("-", "_")

def or_else(text):
    return text or "else"

class Name:
    def __init__(self, base):
        self.text = f"my-{base}"

    def is_short(self):
        return len(self.text) < 64

def kind_of(text):
    try:
        return ipaddress.ip_interface(text).version
    except ValueError:
        return "name"

def by_case(text):
    match text:
        case "to-live":
            return 1
    return 2

def row(cells):
    csv.writer(file := io.StringIO()).writerow(cells)
    return file.getvalue()
"""


def _lines(text):
    return [line for line in text.splitlines() if line and not line.startswith("#")]


WORKING = _lines(r'''
# Asking whether a value was given
"given" if app else "absent"
or_else(app)
app and f"to-{app}"
"/".join(filter(None, [None, "a", app]))
sorted(filter(None, [app]))
(no_labels or {}) | {"k": "v"}
(labels or {}) | {"k": "v"}
(no_zones or []) + ["z"]
blank or ""
(lambda text: text or "")(blank)
(lambda entries: entries or {})(no_labels)
or_else("A") => or_else(Fn.upper("a"))
"given" if "to-" + blank else "absent"
{k: v for k, v in {"a": app, "b": None}.items() if v is not None}
# References as keys
{f"{app}/k": 1, stage: 2}
table = {app: 1}; [table[app], table.get(app), app in table, table.get(stage, 0)]
names = [f"to-{app}", "from"]; [f"to-{stage}" in names, f"to-{app}" in names, "from" in names]
groups = {}; groups.setdefault(app, []).append(1); groups
list(dict.fromkeys([app, stage, app]))
{"us-a": 1}.get(f"eu-{stage}", 0)
os.environ.get(f"{stage}_NEVER_SET", "unset")
functools.cache(lambda text: f"to-{text}")(app)
sorted({"y": app, "x": stage}.items())
sorted([f"b{app}", f"a{stage}"])
max([(1, app), (2, stage)], key=lambda pair: pair[0])[1]
# JSON
json: json.dumps({"plain": topic, "odd": odd, "lines": f"={cert}", odd: [port, share]})
json: json.dumps({"odd": odd, "port": port}, indent=1, sort_keys=True)
json: json.dumps([json.dumps({"inner": odd})])
json: json.dumps(json.loads(json.dumps([odd])))
json: json.dumps([odd, "END"]).removesuffix('END"]') + app + '"]'
json: json.dumps(["NAME"]).replace("NAME", topic)
json: json.dumps([cert], indent=1).replace("\n", "")
json: f'["{topic}"]'
json: json.dumps([app.upper() + odd, f"{on}".lower()])
json.dumps({"url": f"{site}?a=1&b={password}"})
json.loads(f'["{app}"]')
# Templates
"%s:%s" % (domain, port)
"{}:{:06d}".format(domain, port)
"{at}!".format(at=f"to-{domain}")
f"{domain:>20}:{port + 1}"
string.Template("at $host").substitute(host=domain)
"__A__ __B__ __C__".replace("__A__", app).replace("__B__", domain).replace("__C__", "c")
"{{ a }} {{ b }}".replace("{{ a }}", app).replace("{{ b }}", domain)
"a-host a-name".replace("a-host", domain).replace("a-name", app)
"HOST db_name".replace("HOST", domain).replace("db_name", app)
re.sub("<host>", domain, "at <host>")
re.sub("<host>", lambda _: domain, f"{app} at <host>")
yaml: yaml.safe_dump({"run": [f"ping {domain} once"], "script": f"a\n\tping {domain} \n"})
yaml.safe_load(f"name: to-{app}")
# Laying out a script
textwrap.dedent(f"""\n    set -e\n    ping {domain}\n""").lstrip()
inspect.cleandoc(f"""\n    ping {domain}\n    exit""")
textwrap.indent(f"host: {domain}\nport: 1", "  ")
f"\n  ping {domain}\n".strip()
f"ping {domain}\nexit".splitlines()
f"ping {domain}\r\nexit".replace("\r\n", "\n").split("\n")
os.path.join("etc", f"to-{app}.conf")
PurePosixPath(f"etc/{app}.conf").with_suffix(".old").as_posix()
# What the fixed text decides
[f"ssh://{domain}".startswith("ssh:"), f"{app}.tar".endswith(".zip"), "://" in f"ssh://{domain}"]
[f"to-{app}" == "from", f"to-{app}" != f"to-{app}", f"to-{app}" in ("a", "b"), f"port-{port}" == "port-x"]
[f"to-{app}"[:2], f"{app}.tar"[:-4], f"to={app}".split("=", 1)[1], f"to={app}".partition("=")[0]]
["live" == stage, f"{stage}!" != app, 80 < port]
f"ssh://{domain}".removeprefix("ssh://")
bool(re.match("to-", f"to-{app}"))
len(f"to-{app}") > 0
by_case(f"from-{stage}")
# Code that knows of references
text = f"to-{stage}"; text if "${" in text or Token.is_unresolved(text) else text.replace("+", "-")
isinstance(app, str)
copy.deepcopy({"a": [app, f"to-{stage}"]})
[math.ceil(share), divmod(port, 1000)[0], sum([size, 1]), topic.split(":")[3]]
# Messages
print(f"made {app}".center(30)); logging.getLogger("app").debug(f"made {app}".upper()); 1
''')

REFUSED = _lines(r"""
# Comparing
f"to-{stage}" == "to-live"
f"to-{stage}" != "to-live"
f"to-{stage}" == f"to-{app}"
f"to-{stage}" > "to-k"
[f"to-{stage}"] == ["to-live"]
text = f"to-{stage}"; text += "!"; 1 if text == "to-live!" else 2
by_case(f"to-{stage}")
operator.eq(f"to-{stage}", "to-live")
on is False
# Searching
"live" in f"to-{stage}"
"o-li" in f"to-{stage}"
stage in "delivery"
f"to-{stage}" in ["to-live"]
names = [f"to-{stage}"]; "to-live" in names
["to-live"].count(f"to-{stage}")
f"{site}/".startswith(("ftp", "https"))
f"{app}!".endswith("us!")
f"to-{app}".count("-")
f"{app}.x".find(".")
f"to{stage}".isalpha()
fnmatch.fnmatch(f"to-{app}", "to-shop*")
# Looking up
stage in {"live", "test"}
{"live": 3}.get(stage, 1)
sizes = {("live", "us"): 3}; sizes.get((stage, "us"))
sizes = {"to-live": 3}; sizes.pop(f"to-{stage}", 0)
collections.defaultdict(int, {"to-live": 3})[f"to-{stage}"]
len({stage, "live"})
bool({f"to-{stage}"} & {"to-live"})
list(dict.fromkeys(each for each in (stage, "live")))
collections.Counter([stage, "live"])["live"]
# Ordering
sorted([f"to-{app}", f"to-{stage}"])
min(f"to-{app}", f"to-{stage}")
sorted((f"to-{each}" for each in (app, stage)), key=len)
names = [f"to-{app}", f"to-{stage}"]; names.sort(key=lambda name: name); names
# Measuring and padding
len(f"{app}!")
Name(app).is_short()
list(map(len, [f"to-{app}"]))
f"0{size}".zfill(4)
f"to-{stage}".center(11)
text = f"to-{stage}"; f"{text:<9}|"
text, width = f"to-{stage}", 9; f"{text:>{width}}"
"%9s" % stage
"%.2s" % app
"%.1f" % share
"{:.4}".format(f"to-{stage}")
# Cutting and splitting
f"to-{app}"[:4]
f"to-{app}"[-2:]
f"{app}{'.' * 500}"[:400]
f"to-{app}"[::-1]
f"{topic}/*".split(":")[3]
f"{domain}:1".partition(".")[0]
f"run {label}".split()
len(f"a\n{cert}".splitlines())
f"# {line}".strip()
f"{zip_code}x".lstrip("0")
f"{site}/".removeprefix("https://")
"".join(each for each in f"to-{app}" if each.isalnum())
list(f"to-{stage}")
os.path.basename(f"a/{topic}")
PurePosixPath(f"a/{domain}").stem
urlsplit(f"{site}/a").hostname
urljoin(f"{site}/a/", "/b")
shlex.split(f"run {label}")
# Changing
identifier(f"to-{app}")
f"{label}!".replace(" ", "")
f"{site}/".replace("https://", "")
str.replace(f"a {label}", " ", "+")
f"to-{app}".upper()
f"to-{label}".title()
f"to-{app}".translate(str.maketrans("-.", "  "))
textwrap.indent(f"cert:\n{cert}", "  ")
textwrap.shorten(f"a {label}", 30)
# Regular expressions
re.sub("[^a-z]", "", app)
re.sub(r"\s+", lambda _: "-", f"a {label}")
re.compile("^https://").sub("", site)
re.fullmatch("[a-z0-9.-]+", app) is None
re.search("team/(.+)", f"a{topic}") is None
re.findall("[0-9]+", app)
re.escape(domain)
# Encoding and quoting
hashlib.sha256(f"to-{app}".encode()).hexdigest()
zlib.crc32(bytes(json.dumps([app]), "utf-8"))
base64.b64encode(bytearray(f"to-{app}", "ascii")).decode()
str(uuid.uuid5(uuid.NAMESPACE_URL, f"{site}/"))
in_url(f"me:{password}")
urlencode({"password": password})
html.escape(f"a{password}")
xml.sax.saxutils.escape(f"a{password}")
shlex.quote(f"a {password}")
# Parsing and calculating
kind_of(f"{address}/24")
float(f"{share}0")
math.sqrt(port)
math.isclose(share, 1.5)
statistics.median([size, 5, 6])
str(decimal.Decimal(share))
datetime.timedelta(days=size).days
# The world outside
Path(os.devnull).write_text(f"host={domain}")
file = open(os.devnull, "w"); file.write(f"host={domain}")
os.path.exists(f"/{stage}")
# Taking an empty value to be true, which Terraform refuses
or_else(blank)
not blank
"some" if no_zones else "none"
bool(no_labels)
all([app, blank])
"/".join(each for each in ("a", blank) if each)
no_zones or ["a", "b", "c"]
no_labels or {"k": "v"}
[each or "else" for each in ("a", "")] => for_list(Token.as_list(Fn.split(",", "a,")), or_else)
""")

WAYS_OUT = _lines(r"""
f"to-{app}".replace("-", "_") => Token.as_string(f"to-{app}").replace("-", "_")
f"{site}/".rstrip("/") => Token.as_string(f"{site}/").rstrip("/")
f"to-{app}"[:6].upper() => Token.as_string(f"to-{app}")[:6].upper()
f"to-{stage}" == "to-live" => Op.eq(f"to-{stage}", "to-live")
"live" in f"to-{stage}" => Fn.strcontains(f"to-{stage}", "live")
{"live": 3}.get(stage, 1) => Fn.lookup({"live": 3}, stage, 1)
len(f"to-{app}") => Fn.length_of(f"to-{app}")
sorted([f"to-{app}", f"to-{stage}"]) => Fn.sort([f"to-{app}", f"to-{stage}"])
"%9s" % stage => Fn.format("%9s", [stage])
re.sub("[^a-z]", "", app) => Fn.replace(app, "/[^a-z]/", "")
hashlib.sha256(f"to-{app}".encode()).hexdigest() => Fn.sha256(f"to-{app}")
sh: shlex.quote(f"a {password}") => "'" + Fn.replace(f"a {password}", "'", "'\\''") + "'"
or_else(blank) => Fn.coalesce([blank, "else"])
""")

# docs/reference/values.md names each of these kinds.
STILL_WRONG = _lines(r"""
f"on={on}"
isinstance(port, int)
str(zones)
{f"to-{stage}": 1}.get("to-live", 0)
yaml: yaml.safe_dump([f"{zip_code}1"])
yaml.safe_load(f"port: {port}")
row([f"a{odd}"])
""")
