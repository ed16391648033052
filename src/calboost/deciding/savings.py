"""The tables for someone with one table of their own: what a method saves."""

import numpy as np
import pandas as pd

from calboost.core.costs import decide, total_of_first
from calboost.deciding import choice
from calboost.deciding.choice import audit_of, splits_of
from calboost.deciding.last_fit import LastFit
from calboost.deciding.promise import Promise
from calboost.deciding.segments import by_segment
from calboost.deciding.totals import Pooled
from calboost.evaluation.comparisons import cases_in, losses_in
from calboost.evaluation.current import CURRENT
from calboost.evaluation.intervals import Estimate
from calboost.evaluation.predictions import TestPredictions
from calboost.evaluation.results import Results
from calboost.evaluation.scoring import outcome_of

GROUPS = 10
UNCALIBRATED = "uncalibrated"  # the scores of the model in use, taken for probabilities


def savings(results: Results) -> pd.DataFrame:
    """Per row, at the middle ratio, cheapest first."""
    ratios = np.unique(results["ranking"]["c"])
    c = ratios[len(ratios) // 2]
    ranking = results["ranking"][results["ranking"]["c"] == c].set_index("method")
    [losses] = losses_in(results, c)

    def interval(names: str, by_case: np.ndarray) -> dict[str, pd.Series]:
        numbers = losses.shared.interval(np.broadcast_to(by_case, losses.costs.shape))
        return {name: pd.Series(x, losses.methods) for name, x in zip(names.split(), numbers)}

    gains = losses.saved_over(losses.featureless)
    of_the_rule = (losses.constant - losses.featureless)[:, np.newaxis]
    found = ranking[["dataset", "c", "constant"]].assign(
        acts_on="all" if losses.cheaper_constant == "all_positive_cost" else "none",
        **interval("saving ci_low ci_high", losses.saved_over(losses.constant)),
        p_constant=ranking["p_constant"],
        **interval("gain gain_low gain_high", gains),
        p_gain=ranking["p_gain"],
        featureless=ranking["featureless"],
        **interval("rule_saving rule_low rule_high", of_the_rule),
        promised=pd.Series(losses.shared.promise(gains), losses.methods),
    )
    return found.rename_axis("method").reset_index()


def promise(results: Results) -> pd.DataFrame:
    """Of the chosen method. Where its saving or its gain is falling in time, it promises less."""
    method = choice.chosen(results)
    pooled = Pooled(results, method)
    saving = pooled.cases.shared.promise(pooled.cases.of(pooled.acts * pooled.saving))
    row = results["savings"].set_index("method").loc[method]
    gain = Estimate(*row[["promised", "gain_low", "gain_high"]])
    share = LastFit.of(results, results.lone.rows, method).share
    if results.experiment.balance_of(results.infos[0].dataset) == "undersample":
        share = 0.5
    found = Promise.of(audit_of(results, method), float(saving), gain, share)
    return pd.DataFrame([{"method": method} | found._asdict()])


def segments(results: Results) -> pd.DataFrame:
    method = choice.chosen(results)
    return by_segment(audit_of(results, method), results.infos[0].segments).assign(method=method)


def trust(results: Results) -> pd.DataFrame:
    """The share of positives in each tenth of the rows, from the lowest probabilities up."""
    method = choice.explained(results)
    splits = splits_of(results, method)
    observed = np.array([_by_tenth(one, one.y) for one in splits])
    predicted = np.mean([_by_tenth(one, one.prediction.score) for one in splits], axis=0)
    [shared] = results.dependence().values()
    mean, low, high = shared.interval(observed)
    found = {"observed": mean, "predicted": predicted, "ci_low": low, "ci_high": high}
    return pd.DataFrame({"method": method} | found)


def _by_tenth(one: TestPredictions, values: np.ndarray) -> np.ndarray:
    edges = np.linspace(0, len(values), GROUPS + 1)
    totals = total_of_first(one.prediction.score, values, edges, outcome_of(one).weight)
    return np.asarray(np.diff(totals) / np.diff(edges))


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
    scores = pd.Series(results.lone.rows.scores)
    y = results.lone.rows.y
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
