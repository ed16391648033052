"""Sweeps and variations, and the tables and figures of a researcher's paper."""

import numpy as np
import pytest

from calboost.config.experiment import experiment_of
from calboost.config.load import load
from calboost.config.model import config_of as from_keys
from calboost.report.comparison import views
from calboost.report.comparison.cautions import cautions
from helpers.figures import drawn
from helpers.steps import InputError, config_of, studied
from helpers.tables import ROOT

DATASET = {"d": {"path": "d.csv", "label": "y", "positive": "yes"}}

TREE = {"name": "tree", "estimator": "sklearn.tree.DecisionTreeClassifier", "calibration": "platt"}

SEARCH = {
    "name": "search",
    "estimator": "sklearn.model_selection.GridSearchCV",
    "standardise": True,
    "params": {
        "estimator": {"estimator": "sklearn.linear_model.LogisticRegression"},
        "param_grid": {"C": [1e-9, 1.0]},
        "scoring": "neg_log_loss",
        "cv": 2,
    },
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    methods = [
        {"name": "calibrated", "sweep": {"rounds": [3, 10], "calibration_rows": [10, 30]}},
        TREE | {"sweep": {"params.max_depth": [1, None]}},
        TREE | {"name": "stump", "params": {"max_depth": 1}},
        SEARCH | {"sweep": {"params.n_jobs": [None, 1]}},
        "csb2",
    ]
    variations = {"r3": {"rounds": 3}, "deep": {"depth": 2}}
    keys = {"repeats": 8, "baseline": "calibrated", "metrics": ["mcc"]}
    return studied(tmp_path_factory.mktemp("s"), methods=methods, variations=variations, **keys)


def costs_of(results, method):
    runs = results["runs"]
    return list(runs["average_cost"][runs["method"] == method])


def test_a_swept_value_is_the_method_with_that_option(results):
    assert costs_of(results, "tree@params.max_depth=1") == costs_of(results, "stump")
    assert costs_of(results, "tree@params.max_depth=null") == costs_of(results, "tree")
    assert costs_of(results, "calibrated@rounds=3") == costs_of(results, "calibrated@r3")
    assert costs_of(results, "calibrated@rounds=3") != costs_of(results, "calibrated")
    assert set(results["ranks"]["method"]) == set(results.methods)


def test_sweeps_and_variations_share_a_table_with_the_rankings_intervals(results):
    table = results["sweeps"]
    assert " ".join(table) == "dataset method setting value c mean ci_low ci_high"
    varied = table.query("method == 'csb2'")
    assert set(varied["setting"] + "=" + varied["value"]) == {"rounds=3"}
    assert set(table.query("method == 'tree'")["value"]) == {"1", "null"}
    numbers = ["mean", "ci_low", "ci_high"]
    swept = table.query("method == 'tree' and value == '1'")[numbers]
    ranked = results["ranking"].query("method == 'stump'")[numbers]
    np.testing.assert_allclose(swept, ranked)


def test_a_setting_that_cannot_reach_a_method_gives_it_no_result(results):
    varied = {name for name in results["runs"]["method"] if "@" in name and "=" not in name}
    assert varied == {"calibrated@r3", "csb2@r3"}
    assert set(results["sensitivity"]["variation"]) == {"base", "r3"}
    said = " ".join(map(str, cautions(results)))
    assert "The variation r3 changes nothing of tree, stump and search." in said
    assert "The variation deep changes nothing of calibrated, tree" in said
    assert said.count("made no difference") == 1
    assert "params.n_jobs made no difference to search" in said


def test_a_dataset_with_too_few_held_out_rows_has_no_result_at_more(results):
    table = results["sweeps"].query("setting == 'calibration_rows'")
    assert set(table["dataset"] + table["value"]) == {"a10", "a30", "b10"}


def test_what_a_search_chose_is_recorded(results):
    table = results["tuned"].query("method == 'search'")
    assert " ".join(table) == "dataset method c repeat parameter value"
    assert len(table) == 2 * 2 * 8
    assert set(table["parameter"] + "=" + table["value"]) == {"C=1"}


def test_any_metric_has_a_table_with_marks_from_the_paired_test(results):
    runs = results["runs"].query("dataset == 'a'")
    recall = runs.pivot_table("recall", "repeat", "method")
    row = results["overall_metrics"].query("dataset == 'a' and metric == 'recall'")
    row = row.set_index("method").loc["csb2"]
    assert row["mean"] == pytest.approx(recall["csb2"].mean())
    assert row["difference"] == pytest.approx((recall["csb2"] - recall["calibrated"]).mean())

    made = {name: view(results) for name, view in views.views_of(results.experiment).items()}
    assert {"mcc", "brier", "costs"} <= made.keys()
    assert "CSB2" not in [row[0] for row in made["brier"].rows]
    for name in ("costs", "costs_by_ratio", "roc_auc"):
        cells = "".join(cell for row in made[name].rows for cell in row)
        clear = made[name].data.query("p_holm < 0.05")["difference"]
        assert (cells.count("↑"), cells.count("↓")) == ((clear > 0).sum(), (clear < 0).sum())
    marked = [row[0] for row in made["roc_auc"].rows if row[1].endswith("↓")]
    assert "stump" in marked


def test_every_method_with_probabilities_has_both_curves(results):
    with_them = {"calibrated", "tree", "stump", "search"}
    groups = results["reliability"].query("stage == 'after' and dataset == 'a'")
    curves = results["brier_curves"].query("dataset == 'a'")
    brier = results["runs"].query("dataset == 'a'").groupby("method")["brier"].mean()
    for method in with_them:
        own = groups[groups["method"] == method]
        assert list(own["rows"]) == [40] * 10  # of 8 repeats of 50
        assert own["observed"].mean() == pytest.approx(0.5)
        curve = curves[curves["method"] == method]
        assert np.trapezoid(curve["loss"], curve["z"]) == pytest.approx(brier[method], abs=0.003)
    assert "csb2" not in {*groups["method"], *curves["method"]}
    assert [len(ax.lines) for ax in drawn("brier_curves", results)] == [4, 4]
    assert [len(ax.lines) for ax in drawn("reliability", results)] == [6, 6]  # before; diagonal


def test_the_figure_has_a_panel_for_each_setting_and_dataset(results):
    axes = drawn("sweeps", results)
    settings = ["rounds", "calibration_rows", "params.max_depth", "params.n_jobs"]
    assert [ax.get_xlabel() for ax in axes] == [name for name in settings for _ in "ab"]
    assert [tick.get_text() for tick in axes[0].get_xticklabels()] == ["3", "10", "set"]


SMOTE = {
    "name": "m",
    "estimator": "imblearn.pipeline.Pipeline",
    "params": {
        "steps": [
            ["smote", {"estimator": "imblearn.over_sampling.SMOTE"}],
            ["bayes", {"estimator": "sklearn.naive_bayes.GaussianNB"}],
        ]
    },
}


def test_a_sweep_reaches_into_a_pipeline_and_a_blend_and_survives_being_written():
    blend = {"name": "calibrated_blend", "sweep": {"members.2.depth": [2, 3]}}
    smote = SMOTE | {"sweep": {"params.steps.smote.params.k_neighbors": [2, 3]}}
    config = config_of(datasets=DATASET, methods=[blend, smote])
    _, deeper, _, more = (point.method for point in config.sweeps)
    assert [member.depth for member in deeper.members] == [6, 3, None, None]
    assert more.classifier(1.0).build(0).named_steps["smote"].k_neighbors == 3
    assert from_keys(config.effective()).sweeps == config.sweeps


def test_each_swept_value_decides_as_its_own_parameters_show():
    weighted = {"name": "m", "estimator": "sklearn.linear_model.LogisticRegression"}
    weighted |= {"params": {"class_weight": "balanced"}}
    weighted |= {"sweep": {"params.class_weight": [None, "balanced"]}}
    config = config_of(datasets=DATASET, methods=[weighted])
    assert [point.method.decides for point in config.sweeps] == ["threshold", "rebalanced"]


@pytest.mark.parametrize(
    ("method", "sweep", "message"),
    [
        ({"name": "calibrated"}, {"depth": [2, 3]}, "needs `learner: tree`"),
        ({"name": "calibrated"}, {"rounds": [10, 0]}, "at rounds=0"),
        ({"name": "calibrated"}, {"rounds": [10, 10]}, "are the same method"),
        ({"name": "calibrated"}, {"round": [10]}, "Did you mean 'rounds'"),
        (TREE, {"rounds": [10, 30]}, "is for a booster"),
        (TREE, {"max_depth": [2]}, "`params.max_depth`"),
        (TREE, {"params.max_dept": [2]}, "max_dept"),
        (SMOTE, {"params.steps.smot.params.k_neighbors": [2]}, "there is no 'smot'"),
    ],
)
def test_a_sweep_that_cannot_reach_its_method_is_refused(method, sweep, message):
    with pytest.raises(InputError, match=message):
        config_of(datasets=DATASET, methods=[method | {"sweep": sweep}])


def ece(y, p):
    return abs(p.mean() - y.mean())


def my_loss(y, p):
    return ((p - y) ** 2).mean()


@pytest.mark.parametrize("name", [f"{__name__}.ece", f"{__name__}.my_loss"])
def test_a_metric_of_ones_own_ranks_only_once_its_direction_is_stated(name):
    with pytest.raises(InputError, match="nothing says whether a lower or a higher"):
        config_of(datasets=DATASET, metrics=[name], rank_by=name)


def test_the_stated_direction_orders_the_ranks(tmp_path):
    name = f"{__name__}.my_loss"
    firsts = []
    for better in ("lower", "higher"):
        metrics = [{"function": name, "better": better}]
        found = studied(tmp_path, methods=["calibrated", "constant"], metrics=metrics, rank_by=name)
        firsts.append(found["ranks"]["method"][0])
    assert firsts == ["calibrated", "constant"]


def shipped(study):
    return experiment_of(load(ROOT / "config.yaml", [ROOT / "workflow/studies"], {"study": study}))


@pytest.mark.parametrize("study", ["imbalance", "calibrators", "followup"])
def test_every_planned_question_is_asked(study):
    text = (ROOT / f"workflow/studies/{study}.yaml").read_text()
    assert len(shipped(study).questions) == text.count("    text: ") > 0


def test_no_pair_of_the_imbalance_study_sets_one_model_against_an_average_by_the_way():
    about = shipped("imbalance")
    for question in about.questions:
        for pair in question.pairs:
            first, second = (about.trials[name].recipe() for name in pair)
            are_single = [recipe.refit or not recipe.holds_out for recipe in (first, second)]
            assert are_single == [question.name != "averaging", True]
            if question.name in ("rebalancing_calibrated", "averaging"):
                assert (first.calibration, first.cv) == (second.calibration, second.cv)


def test_adac2_stops_everywhere_but_in_the_papers_experiment():
    def stops(about, name="adac2", dataset=None):
        trials = about.trials_on(dataset or next(iter(about.datasets)))
        [booster] = next(trial for trial in trials if trial.name == name).recipe().members
        return bool(booster.update.stops)

    assert not any(stops(shipped(study)) for study in ("paper", "reconstructed", "followup"))
    assert all(stops(shipped(study)) for study in ("modern", "imbalance"))
    assert not stops(shipped("sensitivity"), "adac2@stumps")
    assert stops(shipped("sensitivity"), "adac2@adac2_stops")
    own = {"d": DATASET["d"] | {"balance": "none"}}
    assert stops(experiment_of(config_of(datasets=own)))
