"""The manual's links lead somewhere, the README leads to every page, and keys are up to date."""

import re

import pytest
from conftest import ROOT

from calboost.keys.table import Format, Meaning, Money, Source, Use

README = ROOT / "README.md"
MANUAL = [ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
GROUPS = Source, Meaning, Use, Money, Format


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


def table_of(group):
    rows = [f"| `{name}` | {field.description} |\n" for name, field in group.model_fields.items()]
    return "".join(["| Key | Meaning |\n|---|---|\n", *rows])


@pytest.mark.parametrize("group", GROUPS, ids=lambda group: group.__name__)
def test_a_datasets_keys_are_described_as_the_code_and_the_flags_describe_them(group):
    table = table_of(group)
    assert table in (ROOT / "docs/config.md").read_text(), f"config.md should have:\n{table}"
