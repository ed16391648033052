"""How the fits went: what failed, how long they took, and how many positives they expected."""

import pandas as pd

from calboost.evaluation.results import Results, table
from calboost.evaluation.summary import KEY

BY_METHOD = ["dataset", "method"]


@table()
def failures(results: Results) -> pd.DataFrame:
    fits = results["fits"]
    failed = fits[fits["failure"] != ""].rename(columns={"failure": "error"})
    return failed[[*KEY, "repeat", "error"]].sort_values([*KEY, "repeat"])


@table()
def diagnostics(results: Results) -> pd.DataFrame:
    """The mean probability beside the share of positives, and the fewest folds if rows lacked."""
    fits = results["fits"]
    finished = fits[fits["failure"] == ""].groupby(BY_METHOD)
    found = finished.agg({"predicted": "mean", "observed": "mean", "fewer_folds": "min"})
    return found.reset_index()


@table()
def timings(results: Results) -> pd.DataFrame:
    """All of a method's fits to a dataset, with their predictions.

    Each counts as the median one, which leaves out the first fit's imports and compiling.
    """
    fits = results["fits"].drop_duplicates([*BY_METHOD, "fit", "repeat"])
    seconds = fits.groupby(BY_METHOD)["seconds"]
    return (seconds.median() * seconds.count()).round(4).reset_index()
