"""What a command shows while it works."""

import logging
import os
import subprocess
import sys

import pytest

from calboost.support import progress


@pytest.mark.parametrize("as_a_bar", [False, True])
def test_progress_is_a_bar_or_plain_lines(monkeypatch, capsys, as_a_bar):
    for name in ("QUIET_SECONDS", "BAR_AFTER"):
        monkeypatch.setattr(progress, name, 0)
    with progress.shown(as_a_bar), progress.Progress("Fitting blend", 4, "fits") as fits:
        fits.update(3)
        fits.refresh()
        progress.rounds_log.info("Boosting")
        logging.getLogger("calboost.x").info("A message")
    said = capsys.readouterr().err
    assert "Fitting blend: 3 of 4 fits" in said
    assert ("|" in said, "\r" in said) == (as_a_bar, as_a_bar)
    assert "A message\n" in said
    assert "Boosting" not in said


def test_it_says_that_it_compiles_once_and_only_when_it_does(tmp_path):
    code = (
        "import logging, numpy; from calboost.members.boosting.bins import nearest_bins\n"
        "logging.basicConfig(); logging.getLogger('calboost').setLevel('INFO')\n"
        "nearest_bins(numpy.eye(2), numpy.array([1, 1]))(numpy.eye(2))"
    )
    options = {"env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}, "text": True}
    cold, warm = (
        subprocess.check_output([sys.executable, "-c", code], stderr=subprocess.STDOUT, **options)
        for _ in range(2)
    )
    assert (cold.count("Compiling"), warm) == (1, "")
