"""A classifier whose probabilities show that it has already moved its threshold."""

from collections.abc import Iterator

import numpy as np

from calboost.core.errors import InputError, listing
from calboost.core.notice import Notice, Remedy
from calboost.evaluation.results import Results

FAR_MORE = 1.5  # times the odds of a positive that there are
STANDARD_ERRORS = 3  # of the share of positives, beyond which an excess is no chance

REMEDIES = (
    Remedy("set {} to own or to rebalanced", "decide", "If it rebalances the classes"),
    Remedy("add {}", "calibration", "Otherwise"),
)


def check_thresholds(results: Results) -> None:
    """Refuse to rank such a classifier, unless the user has said how it is to decide."""
    for notice in too_many_positives(results, only_by_default=True):
        error = InputError(notice)
        error.advise(Remedy("set {} to threshold", "decide", "To rank it as it is"))
        raise error


def too_many_positives(results: Results, only_by_default: bool = False) -> Iterator[Notice]:
    """Decisions would not show it, since a dear miss rightly flags more rows than are positive."""
    cut = []
    for method in results.experiment.methods:
        is_cut = method.estimator and not method.calibration and method.decides == "threshold"
        is_by_default = method.decide is None and not method.built_in
        if is_cut and (is_by_default or not only_by_default):
            cut.append(method.name)
    if not cut:
        return
    fits = results["diagnostics"].merge(results["datasets"], on="dataset")
    fits = fits[fits["method"].isin(cut)]
    predicted = fits["predicted"]
    observed = fits["observed"]
    chance = STANDARD_ERRORS * np.sqrt(observed * (1 - observed) / fits["instances"])
    has_far_more = predicted * (1 - observed) > FAR_MORE * observed * (1 - predicted)
    for method, rows in fits[has_far_more & (predicted - observed > chance)].groupby("method"):
        worst = rows.loc[(rows["predicted"] / rows["observed"]).idxmax()]
        yield Notice(
            "too_many_positives",
            "{method} predicts far more positives than there are, on {datasets}. On {worst} its "
            "probabilities average {predicted:.1%}, and {observed:.1%} of the rows are positive. "
            "So cutting them at 1/(1+c) makes it look worse than it is.",
            numbers={
                "method": results.labels[method],
                "datasets": listing(list(rows["dataset"])),
                "worst": worst["dataset"],
                "predicted": worst["predicted"],
                "observed": worst["observed"],
            },
            remedies=REMEDIES,
        )
