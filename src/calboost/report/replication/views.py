"""The tables that a report shows of the papers' claims and numbers."""

import re
from typing import NamedTuple

import pandas as pd

from calboost.evaluation.averages import name_of
from calboost.evaluation.experiment import BASE, Experiment
from calboost.evaluation.metrics import COST
from calboost.evaluation.results import Results
from calboost.replication.balancing import pooled
from calboost.replication.claims import Claim, claims_for
from calboost.replication.measures import LABELS
from calboost.replication.published import score
from calboost.replication.sensitivity import leads
from calboost.report.replication.findings import VERDICTS
from calboost.report.view import View
from calboost.report.words import cases, number, over, ratio, with_interval


def variations(experiment: Experiment) -> dict[str, str]:
    """Each protocol's label: the base first, and rounds_40 before rounds_300."""

    def with_padded_numbers(name: str) -> str:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)

    order = sorted(experiment.other_protocols, key=with_padded_numbers)
    return {BASE: "as configured"} | {name: name.replace("_", " ") for name in order}


def relative_costs(results: Results) -> View:
    data = results["relative_costs"]
    labels = results.labels
    return View(
        f"Each method's average cost {over(results.experiment)}, divided by that of "
        f"{labels['calibrated']} and averaged over the datasets.",
        ["Method", "Relative cost", "Datasets with a lower mean"],
        [
            [labels[r.method], number(r.ratio, 2), f"{r.lower_on} of {r.datasets}"]
            for r in data.itertuples()
        ],
        data,
    )


def advice(results: Results) -> View:
    data = results["advice"]
    rows = []
    for row in data.itertuples():
        pair = f"{results.labels[row.method]}, {results.labels[row.other]}"
        counts = row.lower_on, row.clearly_lower, row.clearly_higher
        rows.append([pair, number(row.ratio, 2), *map(str, counts)])
    return View(
        "Calibration against the same learner without it. Costs are averaged "
        f"{over(results.experiment)}. The ratio is the median over the datasets, and the counts "
        "are of datasets, with Holm's correction over them.",
        ["Calibrated, against", "Ratio", "Lower", "Clearly lower", "Clearly higher"],
        rows,
        data,
    )


def _scores(data: pd.DataFrame, kind: str, labels: list[str]) -> View:
    return View(
        f"Agreement with the published points, by {kind}. The cost error is the mean distance "
        "between our average costs and the published ones.",
        [kind.capitalize(), "Points", "Agree", "Share", "Cost error"],
        [
            [
                label,
                str(row.points),
                str(row.agree),
                f"{row.agree / row.points:.0%}",
                number(row.cost_error),
            ]
            for label, row in zip(labels, data.itertuples())
        ],
        data,
    )


def agreement(results: Results) -> View:
    blocks = [*results["agreement"].groupby("dataset"), ("All", results["agreement"])]
    columns = ["dataset", "points", "agree", "cost_error"]
    data = pd.DataFrame([(name, *score(block)) for name, block in blocks], columns=columns)
    return _scores(data, "dataset", list(data["dataset"]))


def readings(results: Results) -> View:
    labels = variations(results.experiment)
    data = results["readings"].set_index("variation").loc[list(labels)].reset_index()
    return _scores(data, "variation", list(labels.values()))


def sensitivity(results: Results) -> View:
    labels = variations(results.experiment)
    data = leads(results["sensitivity"]).loc[list(labels)]
    return View(
        "On how many datasets calibrated AdaBoost's average cost is lower or higher than that of "
        f"the cheapest other method, {over(results.experiment)}.",
        ["Variation", "Lower", "Clearly lower", "Clearly higher"],
        [[labels[name], *map(str, row)] for name, *row in data.itertuples()],
        data.reset_index(),
    )


def brier_areas(results: Results) -> View:
    areas = results["brier_areas"]
    areas = areas.assign(distance=(areas["area"] - areas["published"]).abs())
    columns = ["area", "published", "distance", "rank", "published_rank"]
    data = areas.groupby("method")[columns].mean().sort_values("published_rank")
    return View(
        "Areas under the Brier curve, ours and the published ones, as means over the datasets. The "
        "distance is the mean absolute difference.",
        ["Method", "Our area", "Published", "Distance", "Our rank", "Published rank"],
        [
            [results.labels[name], *map(number, row, (3, 3, 3, 1, 1))]
            for name, *row in data.itertuples()
        ],
        data.reset_index(),
    )


def class_balancing(results: Results) -> View:
    means = pooled(results["class_balancing"]).groupby(["metric", "setting", "learner", "skew"])
    data = means["mean"].mean().unstack().rename(columns="K = {}".format)
    return View(
        "The class-balancing experiment, as means over datasets and repeats.",
        ["Measure, setting, learner", *data],
        [[", ".join(key).replace("_", " "), *map(number, row)] for key, *row in data.itertuples()],
        data.reset_index(),
    )


def pooled_costs(results: Results) -> View:
    data = results["pooled"][results["pooled"]["metric"] == COST]
    costs = results.experiment.costs
    means = data.pivot(index="method", columns="cost", values="over_sources")
    means = means[list(map(name_of, costs))]
    rows = [
        [results.labels[method], *map(number, means.loc[method])]
        for method in results["ranks"]["method"]
    ]
    return View(
        f"Average cost, as a mean over {cases(results.experiment)}, with the methods in order of "
        "their mean rank. The saved table also has the plain mean over the datasets.",
        ["Method", *(f"c = {ratio(c)}" for c in costs)],
        rows,
        data,
    )


def probabilities(results: Results) -> View:
    fits = results["diagnostics"].dropna(subset="predicted")
    excess = (fits["predicted"] / fits["observed"]).groupby(fits["method"]).median()
    first_ratio = name_of(results.experiment.costs[0])
    means = results["pooled"][results["pooled"]["cost"] == first_ratio]
    means = means.pivot(index="method", columns="metric", values="over_sources")
    data = means.loc[excess.index, ["brier", "calibration_error", "roc_auc"]]
    data = data.assign(predicted_over_observed=excess).sort_values("brier")
    return View(
        f"The probabilities, as means over {cases(results.experiment)}. The last column is how "
        "many positives they add up to for each one that there is, on the median dataset; 1 is "
        "right.",
        ["Method", "Brier score", "Calibration error", "Area under the ROC curve", "Positives"],
        [
            [results.labels[name], *map(number, row, (3, 3, 3, 2))]
            for name, *row in data.itertuples()
        ],
        data.reset_index(),
    )


# By name. Each shows the result table of that name, if the experiment has it.
VIEWS = {
    view.__name__: view
    for view in (
        advice,
        relative_costs,
        agreement,
        readings,
        sensitivity,
        brier_areas,
        class_balancing,
    )
}
POOLED = {view.__name__: view for view in (pooled_costs, probabilities)}


class Judged(NamedTuple):
    claim: Claim
    verdict: str
    view: View  # of its numbers


def claims(results: Results) -> list[Judged]:
    verdicts = results["claims"].set_index("name")["verdict"]
    numbers = results["claim_numbers"]
    labels = results.labels | LABELS
    judged = []
    for claim in claims_for(results.experiment):
        data = numbers[numbers["name"] == claim.name]
        head = ["Dataset", *data["of"].drop_duplicates().map(labels), "Outcome"]
        rows = []
        for dataset, block in data.groupby("dataset", sort=False):
            cells = map(with_interval, block["value"], block["ci_high"])
            rows.append([str(dataset), *cells, block["outcome"].iloc[0]])
        verdict = VERDICTS[verdicts[claim.name]].removeprefix("is ")
        view = View(
            f"The claim: {claim.text} {claim.measure.text}, with 95% intervals.",
            head,
            rows,
            data,
            columns=5,
            prose=True,
        )
        judged.append(Judged(claim, verdict, view))
    return judged
