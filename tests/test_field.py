"""The field's protocol: folds, given splits, metrics, ranks, and one's own variant."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import numpy as np
import pandas as pd
import pytest
from conftest import (
    ROOT,
    Project,
    blobs,
    broken_links,
    config_of,
    experiment,
    prepared,
    protocol,
    results_of,
    write_blobs,
)
from imblearn.metrics import geometric_mean_score
from scipy.stats import PermutationMethod, wilcoxon
from sklearn import metrics as peer

from calboost import CostBoostClassifier, Variant
from calboost.config.load import expanded, load
from calboost.core.costs import Costs
from calboost.core.errors import InputError
from calboost.data.arrays import Units
from calboost.data.splitter import TEST, TRAIN, UNUSED, VALIDATION
from calboost.evaluation.experiment import Design, Experiment, Question
from calboost.evaluation.intervals import Dependence, dependence_of
from calboost.evaluation.metrics import Outcome, metric_named
from calboost.evaluation.ranks import signed_ranks
from calboost.evaluation.results import read_table
from calboost.report.comparison import findings
from calboost.workflow.archive import OF_THE_PROJECT

X, y = blobs(200, rate=0.15)
DATASET = {"path": "d.csv", "label": "y", "positive": 1}


def folds(labels=y, units=None, fold=None, **keys):
    splitting = protocol(**{"folds": 5, "repeats": 3} | keys).splitting
    return splitting.draw("d", labels, units or Units(), fold)


def test_each_repeat_tests_every_row_once_in_stratified_folds():
    tests = (folds() == TEST).reshape(3, 5, -1)
    assert (tests.sum(axis=1) == 1).all()
    assert {*tests[..., y].sum(axis=2).flat} == {6}
    assert {*tests[..., ~y].sum(axis=2).flat} == {34}
    assert len({fold.tobytes() for fold in tests.reshape(15, -1)}) == 15
    assert {tuple(np.bincount(roles[y])) for roles in folds()} == {(0, 16, 8, 6)}


def test_folds_of_an_undersample_are_balanced():
    for roles in folds(balance="undersample"):
        assert (roles != UNUSED).sum() == 60
        assert y[roles == TEST].mean() == 0.5


def test_folds_respect_groups_and_times():
    group = np.arange(200) // 8
    for roles in folds(units=Units(group=group)):
        assert (pd.Series(roles).groupby(group).nunique() == 1).all()
    time = np.arange(200)
    by_time = folds(units=Units(time=time))
    assert len(by_time) == 5  # repeats would be the same
    for roles in by_time:
        assert time[roles == TRAIN].max() < time[roles == VALIDATION].min()
        assert time[roles == VALIDATION].max() < time[roles == TEST].min()


def test_too_few_rows_or_groups_for_the_folds():
    with pytest.raises(InputError, match="4 are positive, and 5 folds need 5"):
        folds(np.arange(200) < 4)
    with pytest.raises(InputError, match="make only 4 folds"):
        folds(units=Units(group=np.arange(200) % 4))


def test_how_often_the_interval_of_repeated_folds_covers_the_truth():
    """The loss of a rule whose threshold is learned, over many tables from one population."""
    rng = np.random.RandomState(0)
    splits = folds()
    shared = dependence_of(splits == TEST, y, Units(), 1 / 5)
    losses = []
    for _ in range(300):
        x = rng.randn(200) + y
        cuts = [(x[y & (r != TEST)].mean() + x[~y & (r != TEST)].mean()) / 2 for r in splits]
        losses.append([((x > cut) != y)[r == TEST].mean() for cut, r in zip(cuts, splits)])
    means = np.mean(losses, axis=1)
    deviations = np.std(losses, axis=1, ddof=1)

    def covered(dependence):
        return (np.abs(means - means.mean()) <= dependence.half_width(deviations, 15)).mean()

    assert covered(Dependence()) < 0.7
    assert round(covered(shared), 2) == 0.92  # short of 95%, as docs/statistics.md says


def test_given_folds_are_used_once_and_as_they_are():
    fold = np.arange(200) % 4 - 1
    splits = folds(fold=fold, balance="undersample")
    np.testing.assert_array_equal(splits == TEST, [fold == k for k in range(3)])
    assert (splits != UNUSED).all()
    with pytest.raises(InputError, match="A group has rows on both sides"):
        folds(units=Units(group=np.arange(200) // 8), fold=fold)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["10", "2", "2.0", "-1"], [1, 0, 0, -1]),
        (["Train", "test", "train ", "TEST"], [-1, 0, -1, 0]),
        (["b", "a", "c", "a"], [1, 0, 2, 0]),
        (["1", "2", "", "1"], "has a gap on line 4"),
        (["1"] * 4, "no rows to train on"),
        (["train"] * 4, "no rows to test on"),
    ],
)
def test_a_fold_column_is_no_feature(read, values, expected):
    rows = [f"{i / 3},{k},{'yes' if i % 2 else 'no'}" for i, k in enumerate(values)]
    text = "\n".join(["x,k,churn", *rows])
    if isinstance(expected, str):
        with pytest.raises(InputError, match=expected):
            read(text, fold="k")
    else:
        data = read(text, fold="k")
        assert (data.fold.tolist(), data.X.shape) == (expected, (4, 1))


def test_a_test_files_rows_stay_the_test_rows_when_others_are_dropped(read):
    train = "x,churn\n1.5,yes\n,no\n2.5,no\n3.5,\n"
    data = read(train, "churn,x\nno,\nyes,7.5\nno,8.5\n", test="t.csv")
    assert data.X[:, 0].tolist() == [1.5, 2.5, 7.5, 8.5]
    assert data.fold.tolist() == [-1, -1, 0, 0]


KEEL = """@relation r
@attribute Class {positive, negative}
@attribute A real [0.0, 9.0]
@attribute B integer[1,4]
@attribute Sex {M, F}
@inputs A, Sex
@outputs Class
@data
positive, 1.5, 1, M
negative, <null>, 2, F
negative, 2.5, 3, <null>
positive, 3.5, 4, F
"""


def test_a_keel_file_declares_its_label_its_inputs_and_its_gaps(read):
    data = read(KEEL, label=None, positive="positive", gaps="keep")
    assert data.y.tolist() == [True, False, False, True]
    np.testing.assert_array_equal(data.arrays.X, [[1.5, 1], [np.nan, 0], [2.5, np.nan], [3.5, 0]])
    assert "Column 'B' is left out" in data.warnings[0]


@pytest.mark.parametrize(("name", "label"), [("Class", "Class"), ("Kind", "Sex")])
def test_an_arff_files_label_is_its_class_or_its_last_attribute(read, name, label):
    text = re.sub("@(in|out)puts.*\n", "", KEEL).replace("Class", name)
    positive = {"Class": "positive", "Sex": "M"}[label]
    assert read(text, label=None, positive=positive, gaps="keep").schema.label.name == label


def test_a_file_that_declares_no_label_needs_one(read):
    with pytest.raises(InputError, match=r"does not say which column to predict\. Set `label`"):
        read("x,churn\n1,yes\n2,no\n3,no\n", label=None)


def test_keels_sets_read_as_their_catalogue_says():
    folder = ROOT.parent / "shared/keel"
    if not folder.exists():
        pytest.skip("KEEL's files are not in ../shared/keel")
    config = load(ROOT / "config.yaml", [ROOT / "workflow/studies"], {"study": "imbalance"})
    assert len({dataset.source for dataset in config.datasets.values()}) == 14
    for row in pd.read_csv(folder / "sets.csv").itertuples():
        dataset = config.datasets.pop(row.name)
        data = prepared(dataset, [folder / row.file])
        assert (len(data.arrays.y), data.arrays.y.sum()) == (row.rows, row.positives)
        assert dataset.sha256 == row.sha256
        assert len(data.schema.features) == len(data.schema.fields) - 1, row.name
    assert not config.datasets


def test_each_makes_a_dataset_of_each_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "k").mkdir()
    for name in ("b.dat", "a-1.v2.dat", "a-1.v2.csv"):
        (tmp_path / "k" / name).touch()
    found = expanded({"keel": {"each": "k/*.dat", "positive": "p"}})
    assert found == {name: {"path": f"k/{name}.dat", "positive": "p"} for name in ("a-1.v2", "b")}
    for datasets, message in [
        ({"keel": {"each": "k/*.arff"}}, "no file matches"),
        ({"keel": {"each": "k/*"}}, "two would be called 'a-1.v2'"),
        ({"keel": {"each": "k/*.dat"}, "b": DATASET}, "two would be called 'b'"),
        ({"keel": {"each": "k/*.dat", "path": "x"}}, "remove `path`"),
    ]:
        with pytest.raises(InputError, match=message):
            expanded(datasets)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"split": {"folds": 1}}, "greater than or equal to 2"),
        ({"split": {"folds": 5, "train": 0.4, "test": 0.35}}, "`folds` takes the place"),
        ({"split": {"folds": 100}, "repeats": 1000}, "at most 10,000"),
        ({"costs": ["skw"]}, "a number or `skew`"),
        ({"metrics": ["gmean"]}, "Did you mean 'g_mean'"),
        ({"rank_by": "no.such"}, "cannot import no.such"),
        ({"metrics": ["test_field.too_many"]}, "must take the labels"),
        ({"datasets": {"d": DATASET | {"test": "d.csv"}}}, "would be trained on"),
        ({"datasets": {"d": DATASET | {"test": "t.csv", "fold": "k"}}}, "`fold` says how"),
        ({"datasets": {"d": DATASET | {"fold": "k", "balance": "undersample"}}}, "used whole"),
        ({"methods": [{"name": "m", "variant": "math.pi"}]}, "is no calboost.Variant"),
        ({"methods": [{"name": "m", "variant": "test_field.BAD"}]}, "must be finite and above 0"),
    ],
)
def test_bad_keys_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        config_of(**{"datasets": {"d": DATASET}} | keys)


def test_a_skew_that_equals_another_ratio_counts_once():
    about = experiment(costs=config_of(datasets={"d": DATASET}, costs=["skew", "2", 5]).costs)
    assert about.ratios_on(50, 100) == [2, 5]
    assert about.ratios_on(30, 100) == [2, 3.333333333, 5]


def too_many(y, a, b):
    return 0


def missed_cost(y_true, y_pred, c):
    return c * np.sum(y_true > y_pred)


@pytest.mark.parametrize("cut", [-1, 0.3, 0.6, 2])
@pytest.mark.parametrize("digits", [1, 9])
def test_metrics_agree_with_their_peers(cut, digits):
    p = (1 / (1 + np.exp(1 - X[:, 2]))).round(digits)
    called = p > cut
    expected = {
        "average_precision": peer.average_precision_score(y, p),
        "mcc": peer.matthews_corrcoef(y, called),
        "balanced_accuracy": peer.balanced_accuracy_score(y, called),
        "g_mean": geometric_mean_score(y, called),
        "sklearn.metrics.cohen_kappa_score": peer.cohen_kappa_score(y, called),
        "sklearn.metrics.roc_auc_score": peer.roc_auc_score(y, p),
        "sklearn.metrics.brier_score_loss": peer.brier_score_loss(y, p),
        "test_field.missed_cost": 3 * (y & ~called).sum(),
    }
    outcome = Outcome(y, p, called, Costs(3))
    assert {name: metric_named(name).compute(outcome) for name in expected} == pytest.approx(
        expected
    )
    better = [metric_named(name).better for name in expected]
    assert better == [*["higher"] * 6, "lower", None]


@pytest.mark.parametrize("seed", range(6))
def test_wilcoxons_p_is_exact_with_ties_and_zeros(seed):
    gaps = np.random.RandomState(seed).randint(-3, 6, 9) / 10
    found = signed_ranks(pd.Series(gaps), pd.Series(np.zeros(9)))
    assert found.p == pytest.approx(wilcoxon(gaps[gaps != 0], method=PermutationMethod()).pvalue)
    assert found[:3] == ((gaps < 0).sum(), (gaps == 0).sum(), (gaps > 0).sum())


def across(costs, sources=None, **keys):
    """Results from each dataset's costs, by method and split. Higher costs have a higher `mcc`."""
    runs = pd.DataFrame(
        {"dataset": dataset, "method": method, "repeat": k, "average_cost": cost, "mcc": cost}
        for dataset, by_method in costs.items()
        for method, by_split in by_method.items()
        for k, cost in enumerate(by_split)
    ).assign(c=3, all_positive_cost=1, all_negative_cost=2)
    designs = {name: Design(source=(sources or {}).get(name)) for name in costs}
    plain = experiment(runs["method"].unique())
    return results_of(Experiment(designs, plain.methods, [3], plain.protocol, **keys), runs=runs)


def test_rank_by_turns_the_ranks_round_where_higher_is_better():
    costs = {f"d{i}": {"a": [0.1], "b": [0.2 + i / 100], "c": [0.9]} for i in range(8)}
    assert list(across(costs)["ranks"]["method"]) == ["a", "b", "c"]
    results = across(costs, rank_by="mcc")
    assert list(results["ranks"]["method"]) == ["c", "b", "a"]
    first = results["wilcoxon"].iloc[0].tolist()
    assert first == ["c", "b", 8, 0, 0, 2 / 2**8, 3 * 2 / 2**8, pytest.approx(-0.665)]


def test_datasets_of_one_source_count_once():
    costs = {f"d{i}": {"a": [0.1], "b": [0.2 + i / 100]} for i in range(10)}
    costs |= {name: {"a": [0.5], "b": [0.1]} for name in "xy"}
    question = Question("q", "Is a cheaper?", [["a", "b"]])
    apart = across(costs, questions=[question])
    together = across(costs, {f"d{i}": "d" for i in range(10)}, questions=[question])
    assert (apart["ranks"]["method"][0], together["ranks"]["method"][0]) == ("a", "b")
    assert together["ranks"]["datasets"][0] == 3
    assert together["question_pairs"][["wins", "losses"]].to_numpy().tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("pairs", "answer"),
    [(["ab", "aa"], "yes"), (["ba"], "no"), (["ab", "ba"], "it depends"), (["ac"], "not clearly")],
)
def test_a_questions_answer_follows_its_rule(pairs, answer):
    costs = {f"d{i}": {"a": [0.3], "b": [0.4], "c": [0.3 + (-1) ** i / 10]} for i in range(8)}
    results = across(costs, questions=[Question("q", "?", list(map(list, pairs)))])
    assert results["questions"]["answer"].tolist() == [answer]


def test_a_verdict_takes_its_sign_from_the_signed_ranks_and_not_from_the_counts():
    gaps = [-0.001 * (k + 1) for k in range(21)] + [0.1 + 0.01 * k for k in range(20)]
    costs = {f"d{i}": {"a": [0.5 + gap], "b": [0.5]} for i, gap in enumerate(gaps)}
    [pair] = across(costs, questions=[Question("q", "?", [["a", "b"]])])[
        "question_pairs"
    ].itertuples()
    assert (pair.wins, pair.losses, pair.outcome) == (21, 20, "clearly worse")


@pytest.mark.parametrize(
    ("b", "opening"),
    [([0.2, 0.05], "Use one of a and b, which the test cannot tell apart."), (None, "Use a.")],
)
def test_the_advice_names_every_method_that_cannot_be_told_from_the_best(b, opening):
    costs = {
        f"d{i}": {"a": [0.1], "c": [0.9]} | ({"b": [b[i % 2]]} if b else {}) for i in range(10)
    }
    results = across(costs)
    results._tables["ranking"] = pd.DataFrame({"dataset": ["d0"], "c": 3, "p_gain": 0.0})
    assert findings.best(results)[0].startswith(opening)


def test_failing_on_the_hard_split_does_not_improve_a_rank():
    costs = {"a": [0.1, 0.9], "b": [0.2, np.nan], "c": [0.3, 1.1], "never": [np.nan, np.nan]}
    results = across({"d": costs, "e": costs | {"never": [0, 0]}})
    scores = results["rank_scores"].set_index(["dataset", "method"])["value"]
    assert scores["d", "b"] == pytest.approx((0.2 + 1.0) / 2 / (1 + 3))
    assert results["ranks"].set_index("method")["mean_rank"]["never"] == (4 + 1) / 2


BAD = Variant(gain=lambda c, u: u)


def documented_variant():
    docs = (ROOT / "docs/config.md").read_text()
    [code] = re.findall(r"```python\n(# my_variants.py.*?)```", docs, re.S)
    assert len(code.splitlines()) <= 10
    return code


@pytest.mark.parametrize("learner", ["logistic", "stump", "tree"])
def test_the_documented_variant_is_adac2(learner):
    exec(documented_variant(), defined := {})
    options = {"learner": learner, "n_estimators": 10, "cost_ratio": 1.3}
    own, built_in, plain = (
        CostBoostClassifier(method, **options).fit(X, y).predict_proba(X)
        for method in (defined["ADAC2"], "adac2", "adamec")
    )
    np.testing.assert_array_equal(own, built_in)
    assert not np.allclose(own, plain)


OWN_METRIC = """
from helper import FACTOR

def caught(y_true, y_pred):
    return FACTOR * (y_true & y_pred).sum()
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """All of it at once, through the workflow."""
    folder = tmp_path_factory.mktemp("field")
    (folder / "my_variants.py").write_text(documented_variant())
    (folder / "mine.py").write_text(OWN_METRIC)
    (folder / "helper.py").write_text("FACTOR = 1")
    write_blobs(folder / "k1.csv", rate=0.05)
    write_blobs(folder / "k2.csv", rate=0.25, seed=1)
    write_blobs(folder / "test.csv", n=50, rate=0.2, seed=1)
    pd.read_csv(folder / "k2.csv").assign(k=np.arange(120) % 3).to_csv(
        folder / "f.csv", index=False
    )
    label = {"label": "y", "positive": "yes"}
    steps = [
        ["smote", {"estimator": "imblearn.over_sampling.SMOTE", "params": {"k_neighbors": 4}}],
        ["bayes", {"estimator": "sklearn.naive_bayes.GaussianNB"}],
    ]
    project = Project(
        folder,
        datasets={
            "k": {"each": "k*.csv"} | label,
            "filed": {"path": "k2.csv", "test": "test.csv"} | label,
            "folded": {"path": "f.csv", "fold": "k"} | label,
        },
        methods=[
            "adac2",
            "calibrated_cv",
            {"name": "own", "variant": "my_variants.ADAC2"},
            {
                "name": "smote",
                "estimator": "imblearn.pipeline.Pipeline",
                "params": {"steps": steps},
                "decide": "threshold",
            },
        ],
        split={"folds": 5},
        repeats=2,
        balance="none",
        costs=[2, "skew"],
        metrics=["mcc", "mine.caught"],
        rank_by="average_precision",
    )
    (folder / "unrelated.py").write_text("PASSWORD = 1")
    targets = "all", "predictions", "update_reference", "archive"
    project.output = project.run(*targets, "--cores", "2")
    return project


@pytest.mark.slow
def test_a_study_in_the_fields_protocol(study, tmp_path):
    output = study.output
    study = study.copy(tmp_path / "copy")

    def table(name):
        return read_table(study.folder / f"results/{name}.csv")

    runs = table("runs")
    own, built_in = (runs[runs["method"] == m].drop(columns="method") for m in ("own", "adac2"))
    # Only the built-in one stops at a negative alpha.
    stopped = built_in["n_learners"].to_numpy() < own["n_learners"].to_numpy()
    assert 0 < stopped.mean() < 0.5
    np.testing.assert_array_equal(own[~stopped].to_numpy(str), built_in[~stopped].to_numpy(str))
    assert runs["mine.caught"].equals(runs["tp"])
    assert own.groupby("dataset")["repeat"].nunique().tolist() == [1, 3, 10, 10]
    assert own.groupby("dataset")["c"].max().tolist() == [3.25, 3, 19, 3]
    assert own.query("dataset == 'filed'")[["tp", "fp", "tn", "fn"]].sum(axis=1).eq(50).all()
    assert table("splits")["overlap"][1:].tolist() == pytest.approx([1 / 2, 1 / 4, 1 / 4])
    assert table("summary").query("dataset == 'filed'")["ci_low"].isna().all()
    assert table("failures")[["dataset", "method"]].drop_duplicates().shape == (1, 2)
    assert list(table("timings")) == ["dataset", "method", "seconds"]

    page = (study.folder / "results/report.html").read_text()
    for warning in (
        "smote failed on 2 splits, of k1",
        "one split of filed",
        "down to 4",
        "far more",
    ):
        assert warning in output
        assert warning in page
    assert not broken_links(study.folder / "results/report.html")
    assert "average precision" in (study.folder / "results/latex/ranks.tex").read_text()

    assert "rows match the reference" in study.run("check")
    rows = runs.drop_duplicates(["dataset", "method", "c"]).query("c != 2")
    study.config["costs"] = ["skew"]
    [matched] = re.findall(r"All (\d+) rows match", study.run("check"))
    assert int(matched) == len(table("summary")) > len(rows)
    assert study.planned() == set()
    (study.folder / "helper.py").write_text("FACTOR = 2")
    assert study.planned() >= {"fit/k1", "score", "figures", "report"}


@pytest.mark.slow
def test_an_archive_makes_the_same_tables_elsewhere(study, tmp_path):
    """Its two commands, but that with no network pip is to leave the other packages as they are."""
    folder = tmp_path / "elsewhere"
    shutil.unpack_archive(study.folder / "results/archive.zip", folder)
    assert {path.name for path in folder.glob("*.py")} == {"my_variants.py", "mine.py", "helper.py"}
    assert "imbalanced-learn" in (folder / "requirements.txt").read_text().split()
    assert f"numpy=={np.__version__}" in (folder / "versions.txt").read_text().split()

    install, run = re.findall("    python (.*)", (folder / "README.md").read_text())
    [wheel] = folder.glob("*.whl")
    offline = install.replace(
        "-r requirements.txt", f"--no-index --no-deps -t ../site {wheel.name}"
    )
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    where = "-c print(__import__('calboost').__file__)"
    options = {"cwd": folder, "env": env, "capture_output": True, "text": True}
    done = [subprocess.run([sys.executable, *w.split()], **options) for w in (offline, where, run)]
    assert [one.returncode for one in done] == [0, 0, 0], done[-1].stderr
    assert done[1].stdout.startswith(str(tmp_path / "site"))
    assert "rows match the reference" in done[-1].stderr
    assert Project(folder).tables() == study.tables()


def test_an_archives_wheel_holds_what_the_built_one_does():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    assert list(build["targets"]["wheel"]["force-include"]) == OF_THE_PROJECT.split()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex and booktabs")
def test_every_tex_file_compiles(study, tmp_path):
    files = sorted(study.folder.glob("results/latex/*.tex"))
    inputs = "".join(rf"\input{{{path}}}\clearpage" for path in files)
    start = r"\documentclass[a4paper]{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(f"{start}{inputs}\\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "t"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, input="", text=True)
    assert len(files) == 17
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout
