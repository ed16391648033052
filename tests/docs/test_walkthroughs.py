"""Each walk-through, run as it is printed. It must say what the page quotes."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from helpers.tables import ROOT

SHARED = ROOT.parent / "shared"

NEEDS = {"replication": "datasets", "your-table": "tables/telco.csv", "extending": None}


@pytest.mark.slow
@pytest.mark.parametrize("name", NEEDS)
def test_a_walkthrough_runs_as_printed(name, tmp_path):
    page = ROOT / f"docs/{name}.md"
    if NEEDS[name] and not (SHARED / NEEDS[name]).exists():
        pytest.skip("needs the data")
    (tmp_path / "shared").symlink_to(SHARED)  # which the default config has among its mirrors
    (tmp_path / "telco.csv").symlink_to(SHARED / "tables/telco.csv")
    commands, quoted = (
        re.findall(f"```{kind}\n(.*?)```", page.read_text(), re.S) for kind in ("sh", "text")
    )
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    options = {"cwd": tmp_path, "env": os.environ | path, "capture_output": True, "text": True}
    done = subprocess.run(["bash", "-ec", "".join(commands)], **options)
    assert done.returncode == 0, done.stderr
    said = " ".join((done.stdout + done.stderr).split())
    assert quoted
    for passage in "...".join(quoted).split("..."):
        assert " ".join(passage.split()) in said
