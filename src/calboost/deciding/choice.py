"""Which method to recommend, which to save, and which to explain."""

from calboost.evaluation.comparisons import has_winner
from calboost.evaluation.results import Results

BEST = "best"  # under `save`, for the cheapest method that can be saved
NOT_AS_TESTED = (
    "The saved model learned from all the rows, but the method was tested on undersampled ones, so "
    "those costs and savings are not the model's."
)


def ratio(results: Results) -> float:
    """The cost ratio that the choice is made at."""
    return float(results["savings"]["c"].iloc[0])


def recommended(results: Results) -> str | None:
    savings = results["savings"]
    return savings["method"].iloc[0] if has_winner(savings) else None


def kept(results: Results) -> str | None:
    """The method that goes into model.json: by default the cheapest that gives probabilities."""
    experiment = results.experiment
    if experiment.save != BEST:
        return experiment.save
    cheapest_first = results["savings"]["method"]
    able = [name for name in cheapest_first if experiment.method(name).can_be_saved]
    preferred = [name for name in able if name in experiment.with_probabilities]
    return next(iter(preferred or able), None)


def explained(results: Results) -> str:
    """The method that the figures are about: that one, if it gives probabilities."""
    candidates = [kept(results), *results["savings"]["method"]]
    return next(name for name in candidates if name in results.experiment.with_probabilities)
