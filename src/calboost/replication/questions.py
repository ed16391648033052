"""A study's questions, answered across its datasets as docs/reference/statistics.md says."""

import pandas as pd

from calboost.evaluation.averages import at_ratio, by_dataset, by_source, cheaper_constant
from calboost.evaluation.comparisons import unequal
from calboost.evaluation.curves import areas
from calboost.evaluation.experiment import Question
from calboost.evaluation.intervals import LEVEL, holm
from calboost.evaluation.metrics import COST
from calboost.evaluation.ranks import signed_ranks
from calboost.evaluation.results import Results

FEATURELESS_AREA = 0.25  # under the Brier curve, on equal classes
BETTER, UNCLEAR, WORSE = "clearly better", "within the noise", "clearly worse"
# By whether any pair is clearly better, and whether any is clearly worse.
ANSWERS = {
    (True, False): "yes",
    (True, True): "it depends",
    (False, True): "no",
    (False, False): "not clearly",
}


def question_pairs(results: Results) -> pd.DataFrame:
    return pd.concat([_pairs(question, results) for question in results.experiment.questions])


def questions(results: Results) -> pd.DataFrame:
    pairs = results["question_pairs"]
    records = []
    for question in results.experiment.questions:
        outcomes = list(pairs["outcome"][pairs["name"] == question.name])
        better = outcomes.count(BETTER)
        worse = outcomes.count(WORSE)
        answer = ANSWERS[better > 0, worse > 0]
        records.append((question.name, question.text, answer, len(outcomes), better, worse))
    return pd.DataFrame(records, columns=["name", "question", "answer", "pairs", "better", "worse"])


def _pairs(question: Question, results: Results) -> pd.DataFrame:
    scores = scores_for(question, results)
    records = []
    for method, other in question.pairs:
        means = scores[[method, other]].dropna().mean()
        record = {"name": question.name, "method": method, "other": other}
        record |= {"value": means[method], "other_value": means[other]}
        records.append(record | signed_ranks(scores[method], scores[other])._asdict())
    found = pd.DataFrame(records)
    found["p_holm"] = holm(found["p"].to_numpy())
    leaning = (found["shift"] < 0).map({True: BETTER, False: WORSE})
    return found.assign(outcome=leaning.where(found["p_holm"] < LEVEL, UNCLEAR))


def scores_for(question: Question, results: Results) -> pd.DataFrame:
    """Sources by methods. On each dataset, a model that knows no feature would have 1."""
    named = list(dict.fromkeys(name for pair in question.pairs for name in pair))
    if question.metric == "area":
        return areas(results["brier_curves"]).unstack()[named] / FEATURELESS_AREA

    runs = results["runs"]
    runs = runs[runs["method"].isin([*results.methods, *named])]
    runs = unequal(runs) if question.at is None else at_ratio(results, question.at, runs)
    if question.metric == COST:
        constant = cheaper_constant(runs).groupby([runs["dataset"], runs["c"]]).transform("mean")
    else:
        datasets = results["datasets"].set_index("dataset")
        share = datasets["positives"] / (datasets["positives"] + datasets["negatives"])
        constant = runs["dataset"].map(share * (1 - share))
    scores = by_dataset(runs, runs[question.metric] / constant)
    return by_source(scores, results.experiment.sources).reindex(columns=named)
