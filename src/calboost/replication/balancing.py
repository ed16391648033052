"""The tables of the class-balancing experiment."""

import numpy as np
import pandas as pd

from calboost.evaluation.results import Results
from calboost.evaluation.summary import intervals

KEY = ["dataset", "skew", "learner", "setting"]


def _records(results: Results) -> pd.DataFrame:
    """There are none if every dataset is too small, and then the columns have no type yet."""
    return results["balancing"].astype({"value": float, "skew": int})


def class_balancing(results: Results) -> pd.DataFrame:
    records = _records(results)
    return intervals(records[records["metric"] != "positive_share"], [*KEY, "metric"], {})


def closed_form(skew: pd.Series, shrinkage: np.ndarray, rounds: pd.Series) -> pd.Series:
    """The positives' share of the weight after some rounds of constant learners."""
    return 1 / (1 + skew ** ((1 - shrinkage) ** rounds))


def class_balancing_weights(results: Results) -> pd.DataFrame:
    """From uniform weights, the positives' share after `round` rounds."""
    records = _records(results)
    thinning = results.experiment.thinning
    assert thinning
    shares = records[(records["metric"] == "positive_share") & (records["setting"] != "balanced")]
    means = shares.groupby([*KEY, "round"])["value"].mean().rename("positive_share").reset_index()
    shrinkage = np.where(means["setting"] == "shrunk", thinning.shrinkage, 1.0)
    rounds = means["round"].astype(int)
    return means.assign(closed_form=closed_form(means["skew"], shrinkage, rounds))


def pooled(rows: pd.DataFrame) -> pd.DataFrame:
    """The datasets that have the most skews, so that means over datasets compare across K."""
    skews = rows.groupby("dataset")["skew"].transform("nunique")
    return rows[skews == skews.max()]
