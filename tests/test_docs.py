"""The examples in the README and the manual run, and every command and option is documented.

The blocks of one page run in order, in a scratch folder that holds what `workshop` lists. `https://shop.example` is
the bookshop and the kettle shop, on a local server.

- `sh`: each line must succeed.
- `console`: so must each line after `$ `, and the lines under it must be in its output, with `...` or `…` for any
  text. `$ cat FILE` writes the file if there is none.
- `python` is executed, and `pycon` is a doctest.
- Other blocks, and those right after `<!-- not run: REASON -->`, are only shown.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from local_site import serve

import unweave
from unweave.cli import COMMANDS, main
from unweave.sources.crawler.archive import Archive

ROOT = Path(__file__).parents[1]
MANUAL = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*/README.md")])
BOOKSHOP = sorted(ROOT.glob("examples/bookshop/pages/*.html"))
KETTLE_SHOP = ROOT / "examples/kettle-shop"
SITE = "https://shop.example"

BLOCK = re.compile(r"(<!-- not run\b.*-->\s*)?^ *```(\w*)\n((?s:.*?))^ *```", re.MULTILINE)
# These install, or are tests and measurements themselves.
NOT_RUN = re.compile(r"\b(?:pip|pipx|uv|venv|git|pytest|ruff|mypy|playwright|dask)\b|benchmarks/|\.ci/")
# These never end or need other machines, so only their options are checked.
ONLY_PARSED = re.compile(r"unweave studio|--cluster|\b(?:s3|gs)://")
# It is the verdict of these two, and no failure.
MAY_EXIT_3 = re.compile(r"unweave (?:check|repair)")


def name_of(path):
    return str(path.relative_to(ROOT))


@pytest.fixture(scope="module")
def workshop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workshop")
    shutil.copytree(ROOT / "examples", folder / "examples")
    for name in ("pages", "more-pages", "today", "crawl"):
        shutil.copytree(BOOKSHOP[0].parent, folder / name)
    for name in ("crawl", "sample", "shop", "tonight"):
        with (folder / f"{name}.warc.gz").open("wb") as file:
            for page in BOOKSHOP:
                address = f"{SITE}/authors/{page.name}"
                Archive(file).add_response(address, 200, {"Content-Type": "text/html"}, page.read_bytes())
    unweave.learn(BOOKSHOP).save(folder / "shop.json")
    return folder


@pytest.fixture(scope="module")
def site():
    pages = {f"/authors/{page.name}": page.read_bytes() for page in BOOKSHOP}
    # The shop links to many pages that it does not have.
    robots = "User-agent: *\nAllow: /$\nAllow: /authors/\nAllow: /kettles/\nDisallow: /\n"
    for page in KETTLE_SHOP.glob("kettles/**/*.html"):
        pages[f"/{page.relative_to(KETTLE_SHOP).as_posix()}".removesuffix("index.html")] = page.read_bytes()
    home = (302, {"Location": next(iter(pages))}, "")
    with serve({**pages, "/": home, "/robots.txt": robots}) as served:
        yield served


def run_command(command, shown, url):
    if NOT_RUN.search(command):
        return
    if (file := re.fullmatch(r"cat (\S+)", command)) and not Path(file[1]).exists():
        Path(file[1]).write_text(shown, "utf-8")
    if ONLY_PARSED.search(command):
        command, shown = re.sub(r"unweave \w+", r"\g<0> --help", command), ""
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command.replace(SITE, url)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=120,
    )
    assert done.returncode in ((0, 3) if MAY_EXIT_3.search(command) else (0,)), f"$ {command}\n{done.stdout}"
    printed = "".join(done.stdout.replace(url, SITE).split())
    for line in shown.splitlines():
        pieces = re.split(r"\.\.\.|…", "".join(line.split()))
        assert re.search(".*?".join(map(re.escape, pieces)), printed), f"$ {command}\n{done.stdout}\nlacks: {line}"


def run_block(language, code, namespace, url):
    match language:
        case "sh" | "bash":
            for command in code.replace("\\\n", "").splitlines():
                run_command(command, "", url)
        case "console":
            for step in re.split(r"^ *\$ ", code.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, _, shown = step.partition("\n")
                run_command(command, shown, url)
        case "python":
            exec(code.replace(SITE, url), namespace)
        case "pycon":
            examples = doctest.DocTestParser().get_doctest(code, namespace, "example", None, 0)
            runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
            assert not runner.run(examples, clear_globs=False).failed
            namespace |= examples.globs


@pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("path", MANUAL, ids=name_of)
def test_the_examples_run(path, workshop, site, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(workshop, tmp_path / "workshop"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    namespace = {"__name__": "example"}
    for excuse, language, code in BLOCK.findall(path.read_text("utf-8")):
        if not excuse:
            run_block(language, code, namespace, site.url)


@pytest.mark.parametrize("path", MANUAL, ids=name_of)
def test_links_lead_somewhere(path):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", path.read_text("utf-8")))
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = path.parent / file if file else path
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings], file


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_an_example_and_its_options_are_in_its_section(name):
    command = main.get_command(None, name)
    assert f"unweave {name}" in command.help
    common, *rest = (ROOT / "docs/cli.md").read_text("utf-8").split("\n## ")
    sections = dict(section.split("\n", 1) for section in rest)
    text = common + sections[name] + (sections["learn"] if name == "extract" else "")
    options = [max(each.opts, key=len) for each in command.params if each.param_type_name == "option"]
    assert [option for option in options if not re.search(rf"{option}(?![\w-])", text)] == []


def test_the_public_names_are_in_the_reference():
    reference = (ROOT / "docs/api.md").read_text("utf-8")
    names = [*unweave.__all__, *(name for name in dir(unweave.Wrapper) if not name.startswith("_"))]
    assert [name for name in names if not re.search(rf"[`.]{name}\b", reference)] == []
