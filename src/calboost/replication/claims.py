"""The paper's claims, each with the rule that tests it. The rules and their margins are ours."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.evaluation.experiment import Experiment
from calboost.evaluation.results import Results
from calboost.replication.measures import (
    DISTORTION,
    F_RANGE,
    FAIL,
    MARGIN,
    MILD,
    MISCALIBRATION,
    NOISE,
    OUTCOMES,
    PASS,
    SPREAD,
    Measure,
    Numbers,
    Runs,
    mean_of,
    met,
)

LOW_DIMENSIONAL = ("survival", "liver", "pima")
HIGH_DIMENSIONAL = ("heart", "wdbc", "sonar", "semeion")
ALL = LOW_DIMENSIONAL + HIGH_DIMENSIONAL
VARIANTS = "adamec csb2 adac2"
LEFT_OUT = "csb0 csb1 adac1 adac3 adacost asymada csada"  # the paper names these, and runs none
COST = mean_of("average_cost")
NEARLY_ALL = 0.9
FAR_FEWER = 0.75


class Claim(NamedTuple):
    name: str
    text: str
    rule: str
    datasets: tuple[str, ...]
    measure: Measure
    test: Callable[[Numbers], int]
    source: str = "section 4.2"  # of the paper


CLAIMS = [
    Claim(
        "main",
        "With many features, calibrated AdaBoost clearly costs less than all three variants.",
        "Its cost is significantly below each of theirs.",
        HIGH_DIMENSIONAL,
        COST,
        lambda n: n.falls(VARIANTS, "calibrated"),
    ),
    Claim(
        "on_par",
        "With few features, calibrated AdaBoost is on a par with CSB2 and AdaC2.",
        "Its cost is within 0.05 of both.",
        LOW_DIMENSIONAL,
        COST,
        lambda n: n.on_par("csb2 adac2"),
    ),
    Claim(
        "equal_costs",
        "At c = 1, all methods perform about the same.",
        "The four costs lie within 0.05.",
        ALL,
        mean_of("average_cost", (1,)),
        lambda n: met(np.ptp(n.rising) <= MARGIN),
    ),
    Claim(
        "extreme_cost",
        "At c = 10, most methods perform alike.",
        "Three of the four costs lie within 0.05.",
        ALL,
        mean_of("average_cost", (10,)),
        lambda n: met((n.rising[2:] - n.rising[:2]).min() <= MARGIN),
    ),
    Claim(
        "extreme_positive",
        "At c = 10, most methods call nearly every row positive.",
        "Three of the four call at least 90% of the rows positive.",
        ALL,
        mean_of("called_positive", (10,)),
        lambda n: met(n.rising[1] >= NEARLY_ALL),
    ),
    Claim(
        "adamec_worst",
        "With few features, the other three clearly beat AdaMEC.",
        "Its cost is significantly above each of theirs.",
        LOW_DIMENSIONAL,
        COST,
        lambda n: n.falls("adamec", "calibrated csb2 adac2"),
    ),
    Claim(
        "adamec_variance",
        "With few features, AdaMEC varies a lot as c grows.",
        "At c = 10 its cost has the largest standard deviation, and a larger one than at c = 1.",
        LOW_DIMENSIONAL,
        SPREAD,
        lambda n: n.falls("adamec", "calibrated csb2 adac2 at_1"),
    ),
    Claim(
        "adamec_learners",
        "With few features, AdaMEC uses far fewer learners than CSB2 and AdaC2.",
        "It uses at most three quarters as many as either.",
        LOW_DIMENSIONAL,
        mean_of("n_learners"),
        lambda n: min(
            met(n["adamec"] <= FAR_FEWER * min(n["csb2"], n["adac2"])),
            n.falls("csb2 adac2", "adamec"),
        ),
    ),
    Claim(
        "calibrated_learners",
        "With few features, calibrated AdaBoost uses slightly fewer learners than AdaMEC.",
        "It uses fewer, but at least three quarters as many.",
        LOW_DIMENSIONAL,
        mean_of("n_learners"),
        lambda n: min(
            met(n["calibrated"] >= FAR_FEWER * n["adamec"]), n.falls("adamec", "calibrated")
        ),
    ),
    Claim(
        "adamec_second",
        "With many features and low c, AdaMEC has the second-lowest cost.",
        "Over c = 1.5 to 2.5, it costs more than calibrated AdaBoost and less than the other two.",
        HIGH_DIMENSIONAL,
        mean_of("average_cost", MILD),
        lambda n: n.falls("csb2 adac2", "adamec", "calibrated"),
    ),
    Claim(
        "csb2_cheaper",
        "With many features and low c, CSB2 costs less than AdaC2.",
        "Its cost over c = 1.5 to 2.5 is lower.",
        HIGH_DIMENSIONAL,
        mean_of("average_cost", MILD),
        lambda n: n.falls("adac2", "csb2"),
    ),
    Claim(
        "precision_best",
        "Calibrated AdaBoost has the highest precision.",
        "Its precision is above each variant's.",
        ALL,
        mean_of("precision"),
        lambda n: n.falls("calibrated", VARIANTS),
    ),
    Claim(
        "precision_second",
        "AdaMEC has the second-highest precision.",
        "Its precision is below calibrated AdaBoost's and above the other two's.",
        ALL,
        mean_of("precision"),
        lambda n: n.falls("calibrated", "adamec", "csb2 adac2"),
    ),
    Claim(
        "precision_csb2",
        "At low c, CSB2 is more precise than AdaC2 on heart, wdbc and semeion.",
        "Its precision over c = 1.5 to 2.5 is higher.",
        ("heart", "wdbc", "semeion"),
        mean_of("precision", MILD),
        lambda n: n.falls("csb2", "adac2"),
    ),
    Claim(
        "precision_on_par",
        "With few features, calibrated AdaBoost's precision is comparable to the others'.",
        "It is within 0.05 of each.",
        LOW_DIMENSIONAL,
        mean_of("precision"),
        lambda n: n.on_par(VARIANTS),
    ),
    Claim(
        "recall_high",
        "All methods have a recall close to 1.",
        "Every recall is at least 0.9.",
        ALL,
        mean_of("recall"),
        lambda n: met(n.rising[0] >= NEARLY_ALL),
    ),
    Claim(
        "recall_order",
        "CSB2 and AdaC2 have the highest recall, then AdaMEC, then calibrated AdaBoost.",
        "The recalls are in that order.",
        ALL,
        mean_of("recall"),
        lambda n: n.falls("csb2 adac2", "adamec", "calibrated"),
    ),
    Claim(
        "aggressive",
        "AdaC2, and CSB2 after it, call nearly every row positive even at low c.",
        "Over c = 1.5 to 2.5, both call at least 90% of the rows positive.",
        ALL,
        mean_of("called_positive", MILD),
        lambda n: met(min(n["adac2"], n["csb2"]) >= NEARLY_ALL),
    ),
    Claim(
        "f_on_par",
        "With few features, all methods have a comparable F-measure.",
        "The four lie within 0.05.",
        LOW_DIMENSIONAL,
        mean_of("f_measure"),
        lambda n: met(np.ptp(n.rising) <= MARGIN),
    ),
    Claim(
        "f_best",
        "With many features, calibrated AdaBoost has a far higher F-measure.",
        "It is significantly above each variant's.",
        HIGH_DIMENSIONAL,
        mean_of("f_measure"),
        lambda n: n.falls("calibrated", VARIANTS),
    ),
    Claim(
        "f_steady",
        "With many features, calibrated AdaBoost's F-measure changes little with c.",
        "Its range over the six ratios is the smallest of the four.",
        HIGH_DIMENSIONAL,
        F_RANGE,
        lambda n: n.falls(VARIANTS, "calibrated"),
    ),
    Claim(
        "f_order",
        "With many features, AdaMEC's F-measure is second, then CSB2's, then AdaC2's.",
        "The F-measures are in that order, after calibrated AdaBoost's.",
        HIGH_DIMENSIONAL,
        mean_of("f_measure"),
        lambda n: n.falls("calibrated", "adamec", "csb2", "adac2"),
    ),
    Claim(
        "distortion",
        "AdaBoost's scores are pushed away from 0 and 1.",
        "The positive rate lies further from 1/2 than the score, on its side, by 0.05 on average.",
        ALL,
        DISTORTION,
        lambda n: min(met(n["before"] >= MARGIN), n.clear(n.repeats["before"])),
        "section 2.3",
    ),
    Claim(
        "calibration",
        "Platt scaling corrects that distortion.",
        "It lowers the mean gap between a bin's prediction and its positive rate.",
        ALL,
        MISCALIBRATION,
        lambda n: n.falls("before", "after"),
        "section 2.3",
    ),
    Claim(
        "best_of_family",
        "CSB2 and AdaC2 are the most successful of the variants that change training.",
        "The cheaper of the two costs significantly less than each of the seven others.",
        ALL,
        mean_of("average_cost", methods=["csb2", "adac2", *LEFT_OUT.split()]),
        lambda n: n.falls(LEFT_OUT, min(("csb2", "adac2"), key=n.__getitem__)),
        "section 5",  # which says so of AdaMEC too, the only one of its family
    ),
]


def claims_for(experiment: Experiment) -> list[Claim]:
    """Those whose methods it runs."""
    built_in = {method.name for method in experiment.methods if method.built_in}
    return [claim for claim in CLAIMS if built_in.issuperset(claim.measure.methods)]


def claim_numbers(results: Results) -> pd.DataFrame:
    runs = results.unvaried
    bins = results["bins"].query("method == 'calibrated'")
    runs_on = {d: Runs(runs[runs["dataset"] == d], bins[bins["dataset"] == d]) for d in ALL}
    shared = results.dependence()
    records = []
    for claim in claims_for(results.experiment):
        for dataset in claim.datasets:
            numbers = Numbers(claim.measure.of(runs_on[dataset]), shared[dataset])
            outcome = OUTCOMES[claim.test(numbers)]
            for name, values in numbers.repeats.items():
                interval = map(float, shared[dataset].interval(values))
                records.append((claim.name, dataset, outcome, name, *interval))
    columns = ["name", "dataset", "outcome", "of", "value", "ci_low", "ci_high"]
    return pd.DataFrame(records, columns=columns)


def verdict(outcomes: list[int]) -> str:
    if min(outcomes) == PASS:
        return "holds"
    median = sorted(outcomes)[len(outcomes) // 2]  # at least half of the datasets do this well
    return {PASS: "partly", NOISE: "within the noise", FAIL: "does not hold"}[median]


def claims(results: Results) -> pd.DataFrame:
    """`fails` lists every dataset that does not pass, and `within_noise` some of those."""
    rows = results["claim_numbers"][["name", "dataset", "outcome"]].to_numpy()
    outcome = {(name, dataset): OUTCOMES.index(word) for name, dataset, word in rows}
    records = []
    for claim in claims_for(results.experiment):
        found = {dataset: outcome[claim.name, dataset] for dataset in claim.datasets}
        records.append(
            {
                "name": claim.name,
                "claim": claim.text,
                "rule": claim.rule,
                "verdict": verdict(list(found.values())),
                "passes": ", ".join(dataset for dataset in found if found[dataset] == PASS),
                "fails": ", ".join(dataset for dataset in found if found[dataset] != PASS),
                "within_noise": ", ".join(dataset for dataset in found if found[dataset] == NOISE),
                "source": claim.source,
            }
        )
    return pd.DataFrame(records)
