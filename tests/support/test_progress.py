"""What a command shows while it works."""

import sys
from itertools import count

import pytest

from helpers.commands import main
from helpers.tables import write_blobs


@pytest.mark.parametrize("is_a_terminal", [False, True])
def test_progress_is_a_bar_or_plain_lines(tmp_path, monkeypatch, capsys, is_a_terminal):
    for clock in ("tqdm.std.time", "time.monotonic"):
        monkeypatch.setattr(clock, count(step=10).__next__)  # so that all the work seems long
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_a_terminal)
    monkeypatch.chdir(tmp_path)
    write_blobs(tmp_path / "a.csv")
    words = "compare a.csv --label y --positive yes --cost 2 --methods csb2 --repeats 1 --cores 1"
    assert main(words.split()) == 0
    said = capsys.readouterr().err
    assert "Fitting csb2 to a: 3 of 5 fits" in said
    assert ("|" in said, "\r" in said) == (is_a_terminal, is_a_terminal)
    assert "Read a: 60 positive rows and 60 negative.\n" in said
    assert "Boosting" not in said
