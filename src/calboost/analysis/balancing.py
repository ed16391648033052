"""The tables of the class-balancing experiment."""

import numpy as np
import pandas as pd

from calboost.analysis import Results, table
from calboost.analysis.summary import intervals
from calboost.config.model import Config

KEY = ["dataset", "skew", "learner", "setting"]


def is_run(config: Config) -> bool:
    return config.class_balancing is not None


def _records(results: Results) -> pd.DataFrame:
    """There are none if every dataset is too small."""
    records = results["balancing"].reindex(columns=[*KEY, "metric", "round", "value"])
    return records.astype({"value": float, "skew": int})


@table(when=is_run)
def class_balancing(results: Results) -> pd.DataFrame:
    records = _records(results)
    return intervals(records[records["metric"] != "positive_share"], [*KEY, "metric"], {})


def closed_form(skew: pd.Series, shrinkage: np.ndarray, rounds: pd.Series) -> pd.Series:
    """The positives' share of the weight after some rounds of constant learners."""
    return 1 / (1 + skew ** ((1 - shrinkage) ** rounds))


@table(when=is_run)
def class_balancing_weights(results: Results) -> pd.DataFrame:
    """From uniform weights, the positives' share after `round` rounds."""
    records, options = _records(results), results.config.class_balancing
    shares = records[(records["metric"] == "positive_share") & (records["setting"] != "balanced")]
    means = shares.groupby([*KEY, "round"])["value"].mean().rename("positive_share").reset_index()
    v = np.where(means["setting"] == "shrunk", options.shrinkage if options else 1.0, 1.0)
    return means.assign(closed_form=closed_form(means["skew"], v, means["round"].astype(int)))


def pooled(rows: pd.DataFrame) -> pd.DataFrame:
    """The datasets that have the most skews, so that means over datasets compare across K."""
    skews = rows.groupby("dataset")["skew"].transform("nunique")
    return rows[skews == skews.max()]
