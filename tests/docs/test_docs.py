"""The manual's links lead somewhere, the README leads to every page, and keys are up to date."""

import re
import runpy
import tomllib

import pytest

from helpers.commands import main
from helpers.tables import ROOT

README = ROOT / "README.md"

MANUAL = [ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]

LOOK_UP = runpy.run_path(str(ROOT / "docs/reference/generate.py"))


def links_in(page):
    """Each as a file and a heading's anchor, which may be empty."""
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
        file, _, anchor = link.partition("#")
        yield (page.parent / file).resolve() if file else page, anchor


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [README, *MANUAL], ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    for file, anchor in links_in(page):
        assert file.exists()
        assert not anchor or anchor in anchors_in(file)


def test_the_readme_leads_to_every_page():
    assert set(MANUAL) <= {file for file, _ in links_in(README)}


@pytest.mark.parametrize("name", LOOK_UP["PAGES"])
def test_the_look_up_is_not_stale(name):
    written = (ROOT / "docs/reference" / name).read_text("utf-8")
    assert written == LOOK_UP["text_of"](name), "Run `make docs`."


@pytest.mark.parametrize("command", ["compare", "predict", "recalibrate"])
def test_the_look_up_has_every_flag_of_a_command(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    flags = set(re.findall(r"^  (--[\w-]+)", capsys.readouterr().out, re.M))
    page = LOOK_UP["text_of"]("keys.md")
    assert len(flags) > 10
    for flag in flags:
        assert f"`{flag}`" in page or f"`{flag[2:].replace('-', '_')}`" in page


def test_conda_gets_what_pip_does():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    listed = re.findall(
        r"- (\S+)", (ROOT / "environment.yml").read_text("utf-8").replace("-base", "")
    )
    assert {need for need in project["dependencies"] if ";" not in need} <= set(listed)
