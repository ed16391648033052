"""What each method adds to the model in use, on the same test rows."""

import numpy as np
import pandas as pd

from calboost.core.costs import decide
from calboost.deciding import choice
from calboost.deciding.held_out import splits_of
from calboost.evaluation.cases import Estimate
from calboost.evaluation.current import CURRENT
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.losses import cases_in, losses_in
from calboost.evaluation.results import Results, table

UNCALIBRATED = "uncalibrated"  # the scores of the model in use, taken for probabilities


def has_current(experiment: Experiment) -> bool:
    return experiment.own_table and experiment.has_current


@table(when=has_current)
def switching(results: Results) -> pd.DataFrame:
    """What `method` adds per row to `other`, with a paired interval."""
    [losses] = losses_in(results, choice.ratio(results))
    of_current = losses.costs[:, losses.methods.index(CURRENT)]
    by_method = zip(losses.methods, *losses.shared.interval(losses.saved_over(of_current)))
    records = [(method, CURRENT, *adds) for method, *adds in by_method if method != CURRENT]
    if CURRENT in results.with_probabilities and _look_like_probabilities(results):
        records.append((CURRENT, UNCALIBRATED, *_from_calibrating(results)))
    return pd.DataFrame(records, columns=["method", "other", "adds", "adds_low", "adds_high"])


def _look_like_probabilities(results: Results) -> bool:
    """They lie from 0 to 1, and are higher among the positives."""
    scores = pd.Series(results.rows.scores)
    y = results.rows.y
    return bool(scores.min() >= 0 and scores.max() <= 1 and scores[y].mean() > scores[~y].mean())


def _from_calibrating(results: Results) -> Estimate:
    """Either way they are cut at the costs. A row with no score is decided alike by both."""
    splits = splits_of(results, CURRENT)
    added = []
    for one in splits:
        scores = np.asarray(one.rows.scores)
        as_they_are = np.where(np.isnan(scores), one.decisions, decide(scores, one.costs.threshold))
        added.append(one.costs.paid(one.y, as_they_are) - one.costs.paid(one.y, one.decisions))
    return cases_in(results, splits).estimate(np.concatenate(added))
