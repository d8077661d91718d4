"""The Python in the README and the docs runs, and their links lead somewhere."""

import re

import pytest

from synth_tests.support.apps import assert_same_files, cloudres, read_tree, run_app
from synth_tests.support.arm_definitions import azure_project
from synth_tests.support.bindings import SMALL_PROVIDERS, generated
from synth_tests.support.tools import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
FENCED = re.compile(r"^( *)```(\S*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
NEEDS = re.compile(r"^<!-- needs: (.*?) -->$", re.MULTILINE)
IMPORTS_A_CORE = re.compile(r"^(from|import) (cdktf|cdktn|constructs)", re.MULTILINE)

# A page may show tests. They run too, unless they need pytest's fixtures.
RUN_TESTS = """
for name, test in list(globals().items()):
    if name.startswith("test_") and not test.__code__.co_argcount:
        test()
"""


def read(page):
    return page.read_text(encoding="utf-8")


def script(text):
    """A page's Python blocks, on the same lines as in the page, so that a traceback points into it."""
    lines = []
    for block in FENCED.finditer(text):
        indent, language, code = block.groups()
        if language == "python":
            lines += [""] * (text.count("\n", 0, block.start(3)) - len(lines))
            lines += [line.removeprefix(indent) for line in code.splitlines()]
    return "\n".join(lines)


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", FENCED.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if script(read(page))], ids=lambda page: page.name)
def test_the_python_blocks_run_in_order_and_write_the_same_bytes_on_each_core(page, tmp_path):
    source = script(read(page)) + RUN_TESTS
    needs = set(" ".join(NEEDS.findall(read(page))).split())
    azure = [azure_project()] if "azure" in needs else []
    needs.discard("azure")
    # One set of small bindings serves the whole test run.
    providers = SMALL_PROVIDERS if needs <= set(SMALL_PROVIDERS) else sorted(needs)
    path = azure + ([generated(*providers)] if needs else [])

    def output(core):
        # Both run in one place, since the output holds the project's path.
        project = tmp_path / "project"
        assert "Traceback" not in run_app(project, source, path=path, env={"CLOUDRES_CORE": core}).stderr
        return read_tree(project.rename(tmp_path / core) / "cdktf.out")

    on_cdktf = output("cdktf")
    if not IMPORTS_A_CORE.search(source):
        assert_same_files(on_cdktf, output("python"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", read(page)))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), f"{page.name} links to {path}"
        assert not anchor or anchor in anchors(target), f"{page.name} links to {path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = read(PAGES[0])
    pages = [page.relative_to(ROOT).as_posix() for page in PAGES[1:]]
    # These two show README.md and CHANGELOG.md on the site.
    assert [page for page in pages if f"({page})" not in readme] == ["docs/changelog.md", "docs/index.md"]


def test_the_readmes_commands_end_with_what_it_shows(tmp_path):
    (session,) = (block[3] for block in FENCED.finditer(read(PAGES[0])) if block[2] == "console")
    commands = re.findall(r"^\$ cloudres (.*)\n", session, re.MULTILINE)
    outputs = [cloudres(*command.split(), cwd=tmp_path).stdout for command in commands]
    assert outputs[-1].endswith(session.rpartition(f"{commands[-1]}\n")[2])


def test_the_names_that_need_a_core_are_the_listed_ones(tmp_path):
    table = read(ROOT / "docs/reference/cores.md").partition("| They exist to build")[2].partition("\n\n")[0]
    listed = [name for row in table.splitlines() for name in re.findall(r"`(\w+)`", row.split("|")[-2])]
    source = "from cloudres_cdktf.hosts.python.core import NEED_A_CORE\nprint(*NEED_A_CORE)"
    assert sorted(listed) == sorted(run_app(tmp_path, source, env={"CLOUDRES_CORE": "python"}).stdout.split())
