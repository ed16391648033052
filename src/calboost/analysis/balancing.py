"""The tables of the class-balancing experiment."""

from typing import Any

import numpy as np
import pandas as pd

from calboost.analysis.summary import intervals

KEY = ["dataset", "skew", "learner", "setting"]


def as_table(records: list[dict[str, Any]]) -> pd.DataFrame:
    """The experiment's records, of which there are none if every dataset is too small."""
    table = pd.DataFrame(records, columns=[*KEY, "metric", "round", "value"])
    return table.astype({"value": float, "skew": int})


def outcomes(records: pd.DataFrame) -> pd.DataFrame:
    """class_balancing.csv."""
    return intervals(records[records["metric"] != "positive_share"], [*KEY, "metric"])


def closed_form(skew: pd.Series, shrinkage: np.ndarray, rounds: pd.Series) -> pd.Series:
    """The positives' share of the weight after some rounds of constant learners."""
    return 1 / (1 + skew ** ((1 - shrinkage) ** rounds))


def weight_shares(records: pd.DataFrame, shrinkage: float) -> pd.DataFrame:
    """class_balancing_weights.csv: from uniform weights, the share after `round` rounds."""
    shares = records[(records["metric"] == "positive_share") & (records["setting"] != "balanced")]
    table = shares.groupby([*KEY, "round"])["value"].mean().rename("positive_share").reset_index()
    v = np.where(table["setting"] == "shrunk", shrinkage, 1.0)
    return table.assign(closed_form=closed_form(table["skew"], v, table["round"].astype(int)))


def pooled(table: pd.DataFrame) -> pd.DataFrame:
    """The datasets that have the most skews, so that means over datasets compare across K."""
    skews = table.groupby("dataset")["skew"].transform("nunique")
    return table[skews == skews.max()]
