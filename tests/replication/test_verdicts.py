"""Small tables with known answers, so that a wrong sign in a comparison or a claim shows."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from calboost.evaluation import comparisons, ranks
from calboost.evaluation.comparisons import of_splits
from calboost.evaluation.intervals import Dependence
from calboost.evaluation.metrics import BASELINES
from calboost.replication import claims, published, sensitivity
from calboost.replication.measures import FAIL, NOISE, PASS, Numbers, Runs
from calboost.report.replication.findings import main_claim
from helpers.formulas import experiment, results_of

METHODS = ["calibrated", "adamec", "csb2", "adac2"]

COSTS = [1, 1.5, 2, 2.5, 5, 10]

WOBBLE = np.array([-1, 1, -1, 1, 0, 0]) * 0.001


def costs_of(dataset="d", c=5.0, **methods):
    return pd.concat(
        pd.DataFrame({"dataset": dataset, "method": name, "c": c, "average_cost": values})
        .rename_axis("repeat")
        .reset_index()
        for name, values in methods.items()
    )


def test_a_paired_comparison_is_method_less_other():
    a, b = np.array([0.2, 0.3, 0.25, 0.35]), np.array([0.5, 0.62, 0.54, 0.66])
    runs = costs_of(b=b, a=a, z=a[::-1]).assign(**dict.fromkeys(BASELINES, 1.0))
    table = comparisons.pairwise(of_splits(runs, {"d": Dependence(1 / 4)}))
    assert list(table["method"] + table["other"]) == ["ab", "az", "bz"]
    assert list(table["difference"]) == pytest.approx([-0.305, 0, 0.305])
    p = 2 * stats.t.sf(stats.ttest_rel(b, a).statistic / np.sqrt(2), 3)
    assert list(table["p"][:2]) == pytest.approx([p, 1])
    assert table["p_holm"][0] == pytest.approx(3 * p)
    assert comparisons.wins(table).to_dict("records") == [{"won": "a", "lost": "b"}]


def test_the_advantage_is_the_best_rivals_cost_less_calibrateds_and_leaves_out_equal_costs():
    runs = pd.concat(
        [
            costs_of("wins", calibrated=[0.2, 0.3, 0.4], near=[0.4, 0.4, 0.4], far=[0.9] * 3),
            costs_of("wins", 1.0, calibrated=[9] * 3, near=[0] * 3, far=[0] * 3),
            costs_of("loses", calibrated=[0.5] * 3, near=[0.9] * 3, far=[0.3] * 3),
        ]
    )
    table = sensitivity.advantage(runs, defaultdict(lambda: Dependence(1 / 3))).set_index("dataset")
    assert table["other"].to_dict() == {"loses": "far", "wins": "near"}
    half = stats.t.ppf(0.975, 2) * 0.1 * np.sqrt(2 / 3)
    assert list(table.loc["wins"][1:]) == pytest.approx([0.1, 0.1 - half, 0.1 + half])
    assert list(table.loc["loses"][1:]) == pytest.approx([-0.2] * 3)


def test_the_cheapest_method_ranks_first_without_equal_costs_and_no_ratio_dominates():
    runs = pd.concat(
        costs_of(name, c, a=[a], b=[b])
        for name in ("d", "e")
        for c, a, b in [(1.0, 9, 0), (3.0, 0.2, 0.6), (9.0, 1.0, 0.5)]
    )
    scores = ranks.scaled(runs)
    assert list(scores.loc["d"]) == pytest.approx([0.075, 0.1])
    table = ranks.mean_ranks(scores)
    assert table[["method", "mean_rank"]].to_numpy().tolist() == [["a", 1], ["b", 2]]


def test_a_relative_cost_is_the_mean_of_the_datasets_ratios():
    rows = {"dataset": [*"aabbcc"], "method": ["calibrated", "x"] * 3}
    overall = pd.DataFrame(rows).assign(mean=[0.4, 0.2, 0.1, 0.3, 0, 0.1])
    table = results_of(overall=overall)["relative_costs"]
    assert table.round(9).to_numpy().tolist() == [["calibrated", 1, 0, 2], ["x", 1.75, 1, 2]]


def test_the_2016_loss_weighs_misses_by_c_and_the_least_area_ranks_first():
    def runs(method, recall, fp):
        counts = {"recall": recall, "fp": fp, "tn": 10 - fp}
        return pd.DataFrame({"dataset": "d", "method": method, "c": [4, 1.0], **counts})

    both = pd.concat([runs("misses", 0.5, 0), runs("alarms", 1.0, 5)], ignore_index=True)
    about = replace(experiment(["alarms", "misses"]), replicates=2016)
    curves = results_of(about, runs=both)["brier_curves"]
    assert list(curves["z"]) == [0.2, 0.5] * 2
    assert list(curves["loss"]) == pytest.approx([0.1, 0.25, 0.4, 0.25])
    theirs = pd.DataFrame({"dataset": "d", "method": ["alarms", "misses"], "area": [0.3, 0.1]})
    table = results_of(about, runs=both, brier_areas_2016=theirs)["brier_areas"]
    assert list(table["area"]) == pytest.approx([0.3 * 0.175, 0.3 * 0.325])
    assert (list(table["rank"]), list(table["published_rank"])) == ([1, 2], [2, 1])


def evidence(metric, values, at=COSTS, methods=METHODS):
    """All is alike, but for one metric at some costs. `values` follow `methods`."""
    key = pd.MultiIndex.from_product([methods, COSTS, range(6)], names=["method", "c", "repeat"])
    runs = key.to_frame(index=False).assign(dataset="d", tp=25.0, fp=25.0, tn=25.0, fn=25.0)
    runs[["average_cost", "precision", "recall", "f_measure", "n_learners"]] = 0.5
    for i, (method, value) in enumerate(zip(methods, values)):
        rows = (runs["method"] == method) & runs["c"].isin(at)
        wobble = np.roll(WOBBLE, i)[runs["repeat"][rows]]
        if metric == "called":
            runs.loc[rows, ["tp", "fp", "tn", "fn"]] = value, value, 1 - value, 1 - value
        elif metric == "spread":
            runs.loc[rows, "average_cost"] += value * wobble
        elif metric != "predicted":
            runs.loc[rows, metric] = value + wobble
    predicted = values if metric == "predicted" else [0.9, 0.9]
    bins = pd.DataFrame(
        {"stage": stage, "bin": 0, "repeat": i, "rows": 1000, "total": 1000 * (p + wobble)}
        for stage, p in zip(("before", "after"), predicted)
        for i, wobble in enumerate(WOBBLE)
    )
    return Runs(runs, bins.assign(positives=900))


def outcome(claim, values):
    metric, at, *_ = CASES[claim.name]
    runs = evidence(metric, values, at, claim.measure.methods)
    return claim.test(Numbers(claim.measure.of(runs), Dependence(1 / 3)))


LOW, COST = [1.5, 2, 2.5], "average_cost"

# A claim's metric and costs, values that pass, and then values that each fail.
CASES = {
    "best_of_family": (COST, COSTS, [0.9, 0.1, *[0.2] * 7], [0.3, 0.2, 0.4, 0.4, 0.1, *[0.4] * 4]),
    "main": (COST, COSTS, [0.1, 0.2, 0.3, 0.4], [0.1, 0.2, 0.1005, 0.4], [0.4, 0.3, 0.2, 0.1]),
    "on_par": (COST, COSTS, [0.3, 0.9, 0.33, 0.27], [0.3, 0.3, 0.4, 0.3], [0.3, 0.3, 0.3, 0.2]),
    "equal_costs": (COST, [1], [0.3, 0.32, 0.33, 0.29], [0.3, 0.3, 0.3, 0.36]),
    "extreme_cost": (COST, [10], [0.1, 0.5, 0.52, 0.54], [0.1, 0.1, 0.5, 0.5]),
    "extreme_positive": ("called", [10], [0.1, 0.95, 1, 1], [0.1, 0.85, 1, 1]),
    "adamec_worst": (COST, COSTS, [0.1, 0.5, 0.2, 0.3], [0.5, 0.1, 0.5, 0.5], [0.1, 0.5, 0.5, 0.3]),
    "adamec_variance": ("spread", [10], [1, 90, 2, 3], [1, 50, 90, 3], [90, 1, 90, 90]),
    "adamec_learners": ("n_learners", COSTS, [9, 50, 80, 100], [9, 70, 80, 100], [9, 99, 50, 50]),
    "calibrated_learners": ("n_learners", COSTS, [45, 50, 9, 9], [55, 50, 9, 9], [30, 50, 9, 9]),
    "adamec_second": (COST, LOW, [0.1, 0.2, 0.4, 0.3], [0.2, 0.1, 0.4, 0.3], [0.1, 0.35, 0.4, 0.3]),
    "csb2_cheaper": (COST, LOW, [0.5, 0.5, 0.3, 0.4], [0.5, 0.5, 0.4, 0.3]),
    "precision_best": ("precision", COSTS, [0.9, 0.8, 0.6, 0.7], [0.7, 0.6, 0.6, 0.8]),
    "precision_second": ("precision", COSTS, [0.9, 0.8, 0.6, 0.7], [0.9, 0.65, 0.6, 0.7]),
    "precision_csb2": ("precision", LOW, [0.5, 0.5, 0.7, 0.6], [0.5, 0.5, 0.6, 0.7]),
    "precision_on_par": ("precision", COSTS, [0.6, 0.58, 0.62, 0.6], [0.6, 0.5, 0.6, 0.6]),
    "recall_high": ("recall", COSTS, [0.92, 0.95, 0.99, 0.99], [0.88, 0.95, 0.99, 0.99]),
    "recall_order": ("recall", COSTS, [0.7, 0.8, 0.9, 0.95], [0.95, 0.9, 0.8, 0.7]),
    "aggressive": ("called", LOW, [0.1, 0.1, 0.92, 1], [1, 1, 0.85, 1]),
    "f_on_par": ("f_measure", COSTS, [0.6, 0.62, 0.63, 0.59], [0.6, 0.6, 0.6, 0.5]),
    "f_best": (
        "f_measure",
        COSTS,
        [0.9, 0.6, 0.7, 0.8],
        [0.5, 0.6, 0.7, 0.8],
        [0.8, 0.6, 0.7, 0.8],
    ),
    "f_steady": ("f_measure", [10], [0.45, 0.3, 0.2, 0.1], [0.1, 0.3, 0.2, 0.45]),
    "f_order": ("f_measure", COSTS, [0.9, 0.8, 0.7, 0.6], [0.9, 0.8, 0.6, 0.7]),
    "distortion": ("predicted", COSTS, [0.6, 0.9], [0.99, 0.9], [0.88, 0.6]),
    "calibration": ("predicted", COSTS, [0.6, 0.88], [0.88, 0.6]),
}


@pytest.mark.parametrize("claim", claims.CLAIMS, ids=lambda claim: claim.name)
def test_each_claims_rule_passes_and_fails_where_it_should(claim):
    _, _, passing, *failing = CASES[claim.name]
    assert outcome(claim, passing) == PASS
    for values in failing:
        assert outcome(claim, values) != PASS, values


def test_a_lead_that_could_be_chance_is_not_a_pass():
    [claim] = [claim for claim in claims.CLAIMS if claim.name == "main"]
    rivals = (0.0995, 0.1, 0.1005, 0.15)
    assert [outcome(claim, [0.1, 0.2, x, 0.4]) for x in rivals] == [FAIL, FAIL, NOISE, PASS]


@pytest.mark.parametrize(
    ("outcomes", "verdict"),
    [
        ([PASS, PASS], "holds"),
        ([PASS, PASS, PASS, NOISE], "partly"),
        ([PASS, PASS, FAIL, FAIL], "partly"),
        ([PASS, NOISE, FAIL], "within the noise"),
        ([NOISE, NOISE], "within the noise"),
        ([PASS, FAIL, FAIL], "does not hold"),
    ],
)
def test_a_verdict_counts_the_datasets(outcomes, verdict):
    assert claims.verdict(outcomes) == verdict


def test_the_rank_correlation_is_of_the_methods_mean_ranks():
    areas = pd.DataFrame(
        {"method": [*"abcd"], "rank": [1, 2, 3, 4], "published_rank": [2, 1, 3, 4]}
    )
    assert published.rank_correlation(areas) == pytest.approx(0.8)


def test_the_advice_is_judged_learner_by_learner():
    trees = {"variant": "gentle", "learner": "tree"}
    own = [trees | {"name": "a", "calibration": "platt"}, trees | {"name": "b", "start": "cost"}]
    about = experiment(["calibrated", "adamec", *own], ["d"])
    noise = np.tile([0.01, -0.01], 5)
    runs = costs_of(calibrated=0.2 + noise, adamec=0.4 - noise, a=0.3 + noise, b=0.299 - noise)
    table = results_of(about, runs=runs)["advice"].drop(columns="datasets")
    assert table.round(2).to_numpy().tolist() == [
        ["calibrated", "adamec", "threshold", 0.5, 1, 1, 0],
        ["a", "b", "training", 1.0, 0, 0, 0],
    ]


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
