"""What a study's page and its LaTeX say of small tables."""

import re
import shutil
import subprocess

import numpy as np
import pytest

from helpers.studies import Study, dataset
from helpers.tables import blobs

NAMES = [r"50% & $5 #1_a{b}~^\input x", "[1] <a|b>", "*x--y", "two\nlines", "AdaCost (β2)"]

Y = np.arange(800) % 2 == 0


@pytest.mark.parametrize(
    ("costs", "text"),
    [
        ([1, 2, 5], r"over c \textgreater{} 1"),
        ([0.5, 1, 2], "over the ratios other than 1"),
        ([2, 5], "over the 2 ratios"),
        ([1, 5], "at c = 5"),
        ([1], "at c = 1"),
    ],
)
def test_an_average_says_which_ratios_it_is_over(study, costs, text):
    found = study(methods="constant", costs=costs, repeats=1).run()
    assert f"Average cost {text}, with 95" in found.text("results/latex/costs.tex")


def test_the_table_of_costs_marks_a_winner_and_gives_the_half_width(study, tmp_path):
    noise = np.random.RandomState(0).randn(800, 1)
    datasets = {
        "noise": dataset(tmp_path, "noise", noise, Y),
        "signal": dataset(tmp_path, "signal", noise + 3 * Y[:, np.newaxis], Y),
    }
    found = study(datasets=datasets, methods=["csb0", "calibrated", "constant"], repeats=8).run()
    overall = found["overall"].set_index(["method", "dataset"])
    cheapest = overall["mean"][:, "signal"].idxmin()
    methods = {"CSB0": "csb0", "Calibrated AdaBoost": "calibrated", "Featureless rule": "constant"}
    rows = found.cells("costs")
    assert [methods[label] for label, *_ in rows] == list(found["ranks"]["method"])
    for label, *cells in rows:
        for name, cell in zip(datasets, cells, strict=True):
            mean, high = overall.loc[(methods[label], name), ["mean", "ci_high"]]
            plain = rf"{mean:.3f} $\pm$ {high - mean:.3f}"
            is_bold = (methods[label], name) == (cheapest, "signal")
            assert cell == (rf"\textbf{{{plain}}}" if is_bold else plain)


def test_a_method_with_options_does_not_pass_for_the_built_in_one(study):
    changed = {"name": "csb2", "learner": "stump"}
    like_a_label = {"name": "Calibrated AdaBoost", "variant": "adac1"}
    found = study(methods=[changed, "calibrated", like_a_label, "adamec"]).run()
    labels = {row[0] for row in found.cells("ranks")}
    assert labels == {"csb2", "calibrated", "Calibrated AdaBoost", "AdaMEC"}
    assert "CSB2 on decision stumps" in found.words


def test_a_win_at_equal_costs_alone_makes_nothing_bold_in_the_average_that_leaves_it_out(
    study, tmp_path
):
    is_wrong = np.arange(800) % 10 < 2
    keys = dataset(tmp_path, "d", 1 * (is_wrong != Y), Y)
    tree = {"name": "m", "estimator": "sklearn.tree.DecisionTreeClassifier", "decide": "own"}
    found = study(datasets={"a": keys, "b": keys}, methods=[tree], costs=[1, 5], repeats=8).run()
    assert "textbf" in found.text("results/latex/costs_by_ratio.tex")
    assert "textbf" not in found.text("results/latex/costs.tex")


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    labels = [*NAMES, *(f"m{k}" for k in range(45))]
    methods = [
        {"name": f"m_{k}", "label": label, "variant": "adamec", "rounds": 1 + k % 7}
        for k, label in enumerate(labels)
    ]
    datasets = {name: dataset(folder, name, *blobs(seed=k)) for k, name in enumerate("abc")}
    return Study(folder, datasets=datasets, methods=methods, repeats=2).run()


def test_a_large_table_is_cut_into_parts_that_lose_no_cell(large):
    rows = large.cells("costs_by_ratio")
    parts = large.text("results/latex/costs_by_ratio.tex").count(r"\begin{table}")
    assert parts >= 4
    assert len(rows) / parts <= 36
    assert len({len(row) for row in rows}) == 1
    ranking = large["ranking"]
    for k in range(45):
        own = "".join(cell for label, *cells in rows if label.endswith(f"m{k}") for cell in cells)
        means = ranking["mean"][ranking["method"] == f"m_{k + len(NAMES)}"]
        assert sorted(re.findall(r"(\d\.\d{3}) \$", own)) == sorted(f"{mean:.3f}" for mean in means)


def test_latex_gets_no_command_from_a_name(large):
    names = {re.sub(r"\\raggedright |\\allowbreak{}", "", row[0]) for row in large.cells("ranks")}
    assert names > {
        r"50\% \& \$5 \#1\_a\{b\}\textasciitilde{}\textasciicircum{}\textbackslash{}input x",
        r"{[}1] \textless{}a\textbar{}b\textgreater{}",
        "{*}x-{}-y",
        "two lines",
        r"AdaCost ($\beta$2)",
    }


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex and booktabs")
def test_tables_of_odd_names_compile(large, tmp_path):
    body = "".join(path.read_text("utf-8") for path in large.folder.glob("results/latex/*.tex"))
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(f"{start}\n{body}\\end{{document}}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "t"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert done.returncode == 0, done.stdout


def test_a_name_of_two_lines_takes_one_in_a_figure(large):
    labels = [label for ax in large.panels("critical_difference") for label in ax.get_yticklabels()]
    assert "two lines" in [label.get_text() for label in labels]
