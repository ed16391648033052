"""The table of built-in methods. A new method or variant is a row here, and nothing else.

In the formulas, c is the cost of getting a row wrong, and u is 1 if the learner gets it right
and -1 if not. docs/algorithms.md has them in print, and paper.py the paper's four in plain NumPy.
Equation numbers are the 2015 paper's.
"""

import math
from typing import NamedTuple

from calboost.core.member import Member
from calboost.members.boosting.options import (
    AT_CHANCE,
    BY_LEAF,
    BY_VOTE,
    FIRST_LOSS,
    LEAST_LOSS,
    NEVER,
    NO_GAIN,
    Formulas,
    larger_is_one,
    smaller_is_one,
)
from calboost.members.regressions import KernelRegression, LinearRegression
from calboost.members.scores import BASIS, Scores
from calboost.members.text import TextRegression
from calboost.support.files import Plain


class Row(NamedTuple):
    name: str
    label: str
    sentence: str  # for a reader who does not know it
    fits: Formulas | Plain  # its own formulas, or the options that it stands for
    # Its family and its place there, which decide its look in every figure. A family shares panels.
    look: tuple[int, int] | None = None
    in_2015: Plain | None = None  # how the variant differs as the paper prints it
    in_2016: Plain | None = None  # and how the follow-up's differs from that

    @property
    def options(self) -> Plain:
        return {"variant": self.name} if isinstance(self.fits, Formulas) else self.fits


def _cost(c: float, u: float) -> float:
    return c


def _cost_if_wrong(c: float, u: float) -> float:
    return c if u < 0 else 1.0


def _beta(c: float, u: float) -> float:
    return (1 - u * c) / 2


def _spread_over_rounds(c: float, rounds: int) -> tuple[float, float]:
    return larger_is_one(c ** (1 / rounds), rounds)


# Inferred from the published curves: the 2016 paper does not say that it moved these thresholds.
_INFERRED_CUT = {"moves_threshold": True}
_CROSS_FITTED: Plain = {"calibration": "platt", "cv": 5}
_TREES: Plain = {"variant": "gentle", "learner": "tree", "shrinkage": 0.07}
_TREES |= {"rounds": 600, "choose_rounds": True}
_DEEP_TREES: Plain = _TREES | {"depth": 6, "rounds": 300, "category_penalty": 0.5}

ROWS = [
    Row(
        "adaboost",
        "AdaBoost",
        "Adds simple rules one by one, each aimed at the rows that the earlier ones got wrong, "
        "and takes their weighted vote. It ignores the costs.",
        Formulas(),
        (1, 4),
    ),
    Row(
        "adamec",
        "AdaMEC",
        "Trains plain AdaBoost, then treats the share of positive votes as a probability and "
        "moves the threshold to suit the costs.",
        Formulas(moves_threshold=True),
        (0, 0),
    ),
    Row(
        "cgada",
        "CGAda",
        "AdaBoost that starts with each row weighted by its cost.",
        Formulas("cost"),
        (2, 4),
        in_2016=_INFERRED_CUT,
    ),
    Row(
        "csb0",
        "CSB0",
        "Multiplies a misclassified row's weight by its cost, and by nothing else.",
        Formulas("cost", smaller_is_one, gain=_cost_if_wrong, rate=lambda c, u: 0, stream=1),
        (0, 3),
    ),
    Row(
        "csb1",
        "CSB1",
        "Like CSB2, but moves the weights by a fixed step, however good the latest rule is.",
        Formulas(
            "cost",
            smaller_is_one,
            gain=lambda c, u: _cost_if_wrong(c, u) * math.exp(-u),
            rate=lambda c, u: 0,
            stream=2,
        ),
        (0, 4),
    ),
    Row(
        "csb2",
        "CSB2",
        "AdaBoost that also multiplies a misclassified row's weight by its cost, in every round.",
        Formulas("uniform", smaller_is_one, gain=_cost_if_wrong, stream=3),  # Eq. 6
        (0, 1),
        in_2016={"start": "cost"},
    ),
    Row(
        "adac1",
        "AdaC1",
        "AdaBoost whose weights move faster for the rows that cost more.",
        Formulas("cost", top=lambda c, u: c * u, rate=_cost, stream=4),
        (1, 2),
        in_2016={"stops": NO_GAIN},  # its footnote 10
    ),
    Row(
        "adac2",
        "AdaC2",
        "AdaBoost that multiplies every row's weight by its cost in every round, right or wrong.",
        Formulas(  # Eqs. 7, 8
            stops=FIRST_LOSS,  # as KEEL's does
            top=lambda c, u: c * u,
            bottom=_cost,
            gain=_cost,
            stream=5,
        ),
        (0, 2),
        in_2015={"stops": AT_CHANCE},
        in_2016={"start": "cost"},
    ),
    Row(
        "adac3",
        "AdaC3",
        "Makes both AdaC1's change and AdaC2's.",
        Formulas(
            "cost",
            top=lambda c, u: c * c * u,
            bottom=_cost,
            gain=_cost,
            rate=_cost,
            stream=6,
        ),
        (0, 5),
    ),
    Row(
        "adacost",
        "AdaCost",
        "Raises a costly row's weight more after a mistake, and lowers it less after a success.",
        Formulas("cost", stops=NO_GAIN, top=lambda c, u: _beta(c, u) * u, rate=_beta, stream=7),
        (1, 0),
    ),
    Row(
        "adacost_beta2",
        "AdaCost (β2)",
        "Weights the rows as AdaCost does, but the rules' votes as AdaBoost does.",
        Formulas("cost", rate=_beta, stream=8),
        (1, 1),
    ),
    Row(
        "asymada",
        "AsymAda",
        "AdaBoost that works the costs into the rows' weights a little in each round.",
        Formulas(
            "cost",
            _spread_over_rounds,
            stops=NEVER,  # or only part of the cost would be applied
            top=lambda c, u: c * u,
            bottom=_cost,
            gain=_cost,
            stream=9,
        ),
        (2, 0),
        in_2016=_INFERRED_CUT,
    ),
    Row(
        "csada",
        "CS-AdaBoost",
        "Chooses each rule and its vote to minimise a loss that has the costs in its exponent.",
        Formulas("cost", alpha=LEAST_LOSS, rate=_cost, stream=10),
        (2, 2),
    ),
    Row(
        "rareboost",
        "RareBoost",
        "Trusts each rule's positive and negative votes separately. It ignores the costs.",
        Formulas(alpha=BY_VOTE, stream=11),
        (1, 3),
    ),
    Row(
        "gentle",
        "Gentle AdaBoost",
        "AdaBoost in small steps, whose vote is half the log odds. Unless it starts from the "
        "costs, its threshold is moved to suit them.",
        Formulas(alpha=BY_LEAF, shrinkage=0.1, stream=12),
        (1, 5),
    ),
    Row(
        "calibrated",
        "Calibrated AdaBoost",
        "Trains plain AdaBoost, turns its scores into probabilities with a sigmoid fitted to "
        "held-out rows (Platt scaling), and moves the threshold to suit the costs.",
        {"calibration": "platt"},
    ),
    Row(
        "calibrated_cgada",
        "Calibrated CGAda",
        "CGAda with Platt scaling, and the threshold moved to suit the costs.",
        {"variant": "cgada", "calibration": "platt"},
        (2, 3),
    ),
    Row(
        "calibrated_asymada",
        "Calibrated AsymAda",
        "AsymAda with Platt scaling, and the threshold moved to suit the costs.",
        {"variant": "asymada", "calibration": "platt"},
        (2, 1),
    ),
    Row(
        "calibrated_isotonic",
        "Isotonic AdaBoost",
        "Calibrated AdaBoost with a freely rising curve in place of the sigmoid.",
        {"calibration": "isotonic"},
        (3, 0),
    ),
    Row(
        "calibrated_logistic_correction",
        "Logistic-corrected AdaBoost",
        "Reads AdaBoost's vote as half the log odds, so it needs no held-out rows.",
        {"calibration": "logistic_correction"},
        (3, 1),
    ),
    Row(
        "calibrated_cv",
        "Cross-fitted AdaBoost",
        "Calibrated AdaBoost on five folds, so that every row serves to train and to calibrate.",
        _CROSS_FITTED,
        (3, 3),
    ),
    Row(
        "calibrated_trees",
        "Calibrated trees",
        "Gentle AdaBoost on randomised trees, cross-fitted and calibrated, for as many rounds as "
        "the held-out rows reward.",
        _TREES | {"depth": 6, "randomised": True, "feature_share": 0.4} | _CROSS_FITTED,
        (4, 1),
    ),
    Row(
        "calibrated_blend",
        "Calibrated blend",
        "Two kinds of boosted trees, a smooth logistic regression and, if there is free text, one "
        "on its words. They are cross-fitted, and weighed against each other by one calibrator.",
        {
            "members": [
                _DEEP_TREES | {"shrinkage": 0.2},
                _DEEP_TREES | {"shrinkage": 0.15, "randomised": True},
                {"basis": "kernel"},
                {"basis": "text"},
            ],
            "calibration": "stacked",
            "cv": 5,
        },
        (4, 3),
    ),
    Row(
        "constant",
        "Featureless rule",
        "Gives every row the training rows' share of positives, and decides by the costs alone.",
        {"estimator": "sklearn.dummy.DummyClassifier"},  # the rate of positives, cut at 1/(1+c)
        (3, 4),
    ),
    Row(
        "logistic_regression",
        "Logistic regression",
        "One linear model of the log odds, with the threshold moved to suit the costs.",
        {
            "estimator": "sklearn.linear_model.LogisticRegression",
            "params": {"max_iter": 1000},
            "standardise": True,
        },
        (3, 5),
    ),
    Row(
        "calibrated_hgb",
        "Calibrated gradient boosting",
        "scikit-learn's boosted trees, calibrated, with the threshold moved to suit the costs.",
        {
            "estimator": "sklearn.calibration.CalibratedClassifierCV",
            "params": {
                "estimator": {"estimator": "sklearn.ensemble.HistGradientBoostingClassifier"}
            },
        },
        (3, 2),
    ),
]


# The members that take no options, by the name that a method gives as its `basis`.
BASES: dict[str, Member] = {
    "linear": LinearRegression(),
    "kernel": KernelRegression(),
    "text": TextRegression(),
    BASIS: Scores(),
}

METHODS = {row.name: row for row in ROWS}
BUILT_IN = {row.name: row.options for row in ROWS}
VARIANTS = {row.name: row.fits for row in ROWS if isinstance(row.fits, Formulas)}
