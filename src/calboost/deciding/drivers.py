"""Which columns the explained method leans on, and which way each moves its probability."""

import numpy as np
import pandas as pd

from calboost.data import bands
from calboost.data.bands import Bands
from calboost.data.field import DATES, TEXT
from calboost.deciding import choice
from calboost.deciding.choice import audit_of, splits_of
from calboost.evaluation.importance import last_of
from calboost.evaluation.intervals import ERRORS_IN_AN_INTERVAL
from calboost.evaluation.results import Results

LEADING = 5  # columns
BANDS = 6  # of a column, besides its gaps and its rarer categories
UNITS: dict[str | None, str] = {TEXT: "letters", DATES: "days"}
OTHERS = "(others)"


def drivers(results: Results) -> pd.DataFrame:
    """The rise in the Brier score when each column is shuffled, the largest first.

    Its error is the larger of what the rows show and what the splits' models do. A column
    that is off a split's shortlist counts as 0 there, and has no number if it is on none.
    """
    method = choice.explained(results)
    splits = last_of(splits_of(results, method), len(results.lone.rows.y))
    measured = results.lone.rises(splits)
    rises = pd.DataFrame(measured[:, 0])
    is_measured = rises.notna().any()
    rises = rises.fillna(0)
    errors = np.nan_to_num(measured[:, 1])
    row = np.concatenate([one.rows.row for one in splits])
    times_tested = len(row) / len(np.unique(row))
    of_rows = np.linalg.norm(errors, axis=0) / len(splits) * np.sqrt(times_tested)
    half = ERRORS_IN_AN_INTERVAL * np.fmax(of_rows, rises.sem())

    rise = rises.mean().where(is_measured)
    found = pd.DataFrame({"method": method, "column": _columns(results, method), "rise": rise})
    found = found.assign(ci_low=rise - half, ci_high=rise + half)
    return found.sort_values("rise", ascending=False, kind="stable")


def directions(results: Results) -> pd.DataFrame:
    """For the leading columns: the mean probability of the test rows in each band of values."""
    method = choice.explained(results)
    audit = audit_of(results, method)
    X = audit.rows.X
    categories = results.infos[0].categories
    forms = [field.form for field in results.infos[0].schema.features]
    if results.experiment.method(method).takes_scores:
        X = np.reshape(np.asarray(audit.rows.scores), (-1, 1))
        categories = [[]]
        forms = [None]

    weight = audit.cases.part
    records = []
    for j, column in results["drivers"]["column"][:LEADING].items():
        codes, names = _bands(X[:, j], categories[j])
        if unit := UNITS.get(forms[j]):
            names = [name if name == bands.GAP else f"{name} {unit}" for name in names]
        for k in np.unique(codes):
            inside = codes == k
            predicted = np.average(audit.p[inside], weights=weight[inside])
            observed = np.average(audit.rows.y[inside], weights=weight[inside])
            records.append((method, column, names[k], inside.sum(), predicted, observed))
    return pd.DataFrame(
        records, columns=["method", "column", "band", "rows", "predicted", "observed"]
    )


def words(results: Results) -> pd.DataFrame:
    """Those that raise the probability most, and those that lower it most, in each text."""
    method = choice.explained(results)
    found = [word for one in splits_of(results, method) for word in one.prediction.words]
    by_fit = pd.DataFrame(found, columns=["column", "word", "weight"]).astype({"weight": float})
    by_word = by_fit.groupby(["column", "word"])["weight"].agg(["mean", "size"])
    in_most_fits = by_word[by_word["size"] > by_word["size"].max() / 2]
    table = in_most_fits["mean"].rename("weight").reset_index()
    table["column"] = table["column"].map(dict(enumerate(_columns(results, method))))
    table["method"] = method
    return table.sort_values(["column", "weight"], ascending=[True, False], kind="stable")


def _columns(results: Results, method: str) -> list[str]:
    design = results.experiment.design
    columns = [field.plain_title for field in results.infos[0].schema.features]
    return [str(design.scores)] if results.experiment.method(method).takes_scores else columns


def _bands(x: np.ndarray, categories: list[str]) -> Bands:
    if not categories:
        return bands.of_numbers(x, BANDS, BANDS)
    if len(categories) <= BANDS + 1:
        return bands.of_categories(x, categories)
    commonest = np.sort(pd.Series(x).value_counts().index[:BANDS]).astype(int)
    place = np.where(np.isin(x, commonest), commonest.searchsorted(x), len(commonest))
    names = [*(categories[k] for k in commonest), OTHERS]
    return bands.of_categories(np.where(np.isnan(x), np.nan, place), names)
