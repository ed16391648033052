"""The manual's links lead somewhere, and the README leads to every page."""

import re

import pytest
from conftest import ROOT

README = ROOT / "README.md"
MANUAL = sorted(ROOT.glob("docs/**/*.md"))


def links_in(page):
    """Each as a file and a heading's anchor, which may be empty."""
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        file, _, anchor = link.partition("#")
        yield (page.parent / file).resolve() if file else page, anchor


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [README, *MANUAL], ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    for file, anchor in links_in(page):
        assert file.exists()
        assert not anchor or anchor in anchors_in(file)


def test_the_readme_leads_to_every_page():
    assert set(MANUAL) <= {file for file, _ in links_in(README)}
