"""What the report says of small tables with known answers."""

import re
import shutil
import subprocess
from types import SimpleNamespace

import pandas as pd
import pytest

from calboost.config.load import load
from calboost.methods.method import Boosting
from calboost.report import latex, words
from calboost.report.comparison import findings, views
from calboost.report.comparison.methods import explain
from calboost.report.replication.findings import main_claim
from calboost.report.view import Best, View
from helpers.steps import experiment, results_of
from helpers.tables import ROOT

NAMES = [r"50% & $5 #1_a{b}~^\input x", "[1] <a|b>", "*x--y", "two\nlines", "AdaCost (β2)"]


@pytest.mark.parametrize(
    ("p", "text"), [(1e-9, "p < 0.001"), (0.00099, "p < 0.001"), (0.0172, "p = 0.017")]
)
def test_small_p_values_are_not_rounded_to_zero(p, text):
    assert words.p_is(p) == text


@pytest.mark.parametrize(
    ("costs", "text"),
    [
        ([1, 2, 5], "over c > 1"),
        ([0.5, 1, 2], "over the ratios other than 1"),
        ([2, 5], "over the 2 ratios"),
        ([1, 5], "at c = 5"),
        ([1], "at c = 1"),
    ],
)
def test_an_average_says_which_ratios_it_is_over(costs, text):
    assert words.over(SimpleNamespace(ratios=costs)) == text


def test_the_verdict_names_each_datasets_outcome():
    outcomes = {"a": "passes", "b": "fails", "c": "passes", "d": "within the noise"}
    numbers = pd.DataFrame(outcomes.items(), columns=["dataset", "outcome"]).assign(name="main")
    claims = pd.DataFrame({"name": ["main"], "verdict": "partly"})
    [text] = main_claim(results_of(claim_numbers=numbers, claims=claims))
    assert text.startswith("The paper's main claim holds in part.")
    assert text.endswith(
        "clearly costs less than all three variants on a and c, but leads only within the noise "
        "on d, and does not lead on b."
    )


@pytest.mark.parametrize(("friedman", "behind"), [(0.01, ["z"]), (0.2, [])])
def test_pairs_are_named_only_once_friedmans_test_rejects(friedman, behind):
    pairs = pd.DataFrame({"method": [*"aab"], "other": [*"bzz"], "p": [0.3, 0.01, 0.04]})
    results = results_of(rank_pairs=pairs, ranks=pd.DataFrame({"friedman_p": [friedman]}))
    assert findings.clearly_behind(results, "a") == behind


@pytest.mark.parametrize("p", [0.01, 0.2])
def test_the_table_of_costs_marks_a_winner_and_gives_the_half_width(p):
    overall = pd.DataFrame({"dataset": "d", "method": ["csb2", "adac2"], "mean": [0.3, 0.2]})
    results = results_of(
        experiment(["csb2", "adac2"], ["d"], [1, 2, 5]),
        overall=overall.assign(ci_high=[0.35, 0.6], p_gain=[1, p], failed=0),
        ranks=overall[::-1],
    )
    view = views.costs(results)
    assert [view.head, *view.rows] == [
        ["", "d"],
        ["AdaC2", "0.200 ± 0.400"],
        ["CSB2", "0.300 ± 0.050"],
    ]
    assert [isinstance(cell, Best) for _, cell in view.rows] == [p < 0.05, False]


def test_a_method_with_options_does_not_pass_for_the_built_in_one():
    changed = {"name": "csb2", "learner": "stump"}
    results = results_of(
        experiment([changed, "adac2", {"name": "AdaC2", "variant": "adac1"}, "adamec"])
    )
    assert list(results.labels.values()) == ["csb2", "adac2", "AdaC2", "AdaMEC"]
    assert explain(results.experiment.methods[0], Boosting()).startswith("CSB2 on decision stumps")


@pytest.mark.parametrize("study", ["modern", "imbalance"])
def test_a_studys_methods_are_told_apart_in_words(study):
    config = load(ROOT / "config.yaml", [ROOT / "workflow/studies"], {"study": study})
    texts = [explain(method, config.boosting) for method in config.methods]
    assert len(set(texts)) == len(texts)
    assert not [text for text in texts if re.search(r"[{\[]|True", text)]


def test_a_win_at_equal_costs_alone_makes_nothing_bold_in_the_average_that_leaves_it_out():
    runs = pd.DataFrame(
        {"c": c, "method": method, "repeat": k, "average_cost": cost + k / 1000}
        for c, method, cost in [(1, "a", 0.2), (1, "b", 0.2), (5, "a", 0.5), (5, "b", 0.6)]
        for k in range(8)
    ).assign(
        dataset="d",
        all_positive_cost=0.5,
        all_negative_cost=lambda r: r.c / 2,
        tn=1,
        fn=1,
        featureless_cost=0.5,
    )
    results = results_of(experiment("ab", ["d"]), runs=runs)

    def bold(view):
        return [cell for row in view.rows for cell in row if isinstance(cell, Best)]

    assert bold(views.costs_by_ratio(results))
    assert not bold(views.costs(results))


def test_a_large_table_is_cut_into_parts_that_lose_no_cell():
    rows = [[f"r{i}", *(f"{i},{j}" for j in range(9))] for i in range(50)]
    parts = View("", ["", *map(str, range(9))], rows, pd.DataFrame(), columns=4).parts()
    assert {(len(part), len(part[0])) for part in parts} == {(26, 4)}
    found = [
        (r[0], j, cell) for head, *body in parts for r in body for j, cell in zip(head[1:], r[1:])
    ]
    assert sorted(found) == sorted(
        (f"r{i}", str(j), f"{i},{j}") for i in range(50) for j in range(9)
    )


def test_latex_gets_no_command_from_a_name():
    assert list(map(latex.text, NAMES)) == [
        r"50\% \& \$5 \#1\_a\{b\}\textasciitilde{}\textasciicircum{}\textbackslash{}input x",
        r"{[}1] \textless{}a\textbar{}b\textgreater{}",
        "{*}x-{}-y",
        "two lines",
        r"AdaCost ($\beta$2)",
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex and booktabs")
def test_a_table_of_odd_names_compiles(tmp_path):
    rows = [[name, *(Best("1 ± 2") for _ in NAMES)] for name in NAMES * 150]
    body = latex.table("t", View(NAMES[0], ["", *NAMES], rows, pd.DataFrame()))
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(f"{start}\n{body}\\end{{document}}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "t"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert done.returncode == 0, done.stdout
