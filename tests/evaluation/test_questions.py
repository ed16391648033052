"""Questions and advice across datasets."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import PermutationMethod, wilcoxon

from calboost.evaluation.experiment import Design, Experiment, Question
from calboost.evaluation.ranks import signed_ranks
from calboost.report import words
from calboost.report.comparison import findings
from calboost.report.comparison.rank_figure import critical_difference
from helpers.formulas import experiment, results_of


@pytest.mark.parametrize("seed", range(6))
def test_wilcoxons_p_is_exact_with_ties_and_zeros(seed):
    gaps = np.random.RandomState(seed).randint(-3, 6, 9) / 10
    found = signed_ranks(pd.Series(gaps), pd.Series(np.zeros(9)))
    assert found.p == pytest.approx(wilcoxon(gaps[gaps != 0], method=PermutationMethod()).pvalue)
    assert found[:3] == ((gaps < 0).sum(), (gaps == 0).sum(), (gaps > 0).sum())


def across(costs, sources=None, **keys):
    """Results from each dataset's costs, by method and split. Higher costs have a higher `mcc`."""
    runs = pd.DataFrame(
        {"dataset": dataset, "method": method, "repeat": k, "average_cost": cost, "mcc": cost}
        for dataset, by_method in costs.items()
        for method, by_split in by_method.items()
        for k, cost in enumerate(by_split)
    ).assign(c=3, all_positive_cost=1, all_negative_cost=2)
    designs = {name: Design(source=(sources or {}).get(name)) for name in costs}
    plain = experiment(runs["method"].unique())
    return results_of(Experiment(designs, plain.methods, [3], plain.protocol, **keys), runs=runs)


def test_rank_by_turns_the_ranks_round_where_higher_is_better():
    costs = {f"d{i}": {"a": [0.1], "b": [0.2 + i / 100], "c": [0.9]} for i in range(8)}
    assert list(across(costs)["ranks"]["method"]) == ["a", "b", "c"]
    results = across(costs, rank_by="mcc")
    assert list(results["ranks"]["method"]) == ["c", "b", "a"]
    first = results["wilcoxon"].iloc[0].tolist()
    assert first == ["c", "b", 8, 0, 0, 2 / 2**8, 3 * 2 / 2**8, pytest.approx(-0.665)]


def test_datasets_of_one_source_count_once():
    costs = {f"d{i}": {"a": [0.1], "b": [0.2 + i / 100]} for i in range(10)}
    costs |= {name: {"a": [0.5], "b": [0.1]} for name in "xy"}
    question = Question("q", "Is a cheaper?", [["a", "b"]])
    apart = across(costs, questions=[question])
    together = across(costs, {f"d{i}": "d" for i in range(10)}, questions=[question])
    assert (apart["ranks"]["method"][0], together["ranks"]["method"][0]) == ("a", "b")
    assert together["ranks"]["datasets"][0] == 3
    assert together["question_pairs"][["wins", "losses"]].to_numpy().tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("pairs", "answer"),
    [(["ab", "aa"], "yes"), (["ba"], "no"), (["ab", "ba"], "it depends"), (["ac"], "not clearly")],
)
def test_a_questions_answer_follows_its_rule(pairs, answer):
    costs = {f"d{i}": {"a": [0.3], "b": [0.4], "c": [0.3 + (-1) ** i / 10]} for i in range(8)}
    results = across(costs, questions=[Question("q", "?", list(map(list, pairs)))])
    assert results["questions"]["answer"].tolist() == [answer]


def test_a_verdict_takes_its_sign_from_the_signed_ranks_and_not_from_the_counts():
    gaps = [-0.001 * (k + 1) for k in range(21)] + [0.1 + 0.01 * k for k in range(20)]
    costs = {f"d{i}": {"a": [0.5 + gap], "b": [0.5]} for i, gap in enumerate(gaps)}
    [pair] = across(costs, questions=[Question("q", "?", [["a", "b"]])])[
        "question_pairs"
    ].itertuples()
    assert (pair.wins, pair.losses, pair.outcome) == (21, 20, "clearly worse")


@pytest.mark.parametrize(
    ("b", "opening"),
    [([0.2, 0.05], "Use one of a and b, which the test cannot tell apart."), (None, "Use a.")],
)
def test_the_advice_names_every_method_that_cannot_be_told_from_the_best(b, opening):
    costs = {
        f"d{i}": {"a": [0.1], "c": [0.9]} | ({"b": [b[i % 2]]} if b else {}) for i in range(10)
    }
    results = across(costs)
    results._tables["ranking"] = pd.DataFrame({"dataset": ["d0"], "c": 3, "p_gain": 0.0})
    assert findings.best(results)[0].startswith(opening)


def test_failing_on_the_hard_split_does_not_improve_a_rank():
    costs = {"a": [0.1, 0.9], "b": [0.2, np.nan], "c": [0.3, 1.1], "never": [np.nan, np.nan]}
    results = across({"d": costs, "e": costs | {"never": [0, 0]}})
    scores = results["rank_scores"].set_index(["dataset", "method"])["value"]
    assert scores["d", "b"] == pytest.approx((0.2 + 1.0) / 2 / (1 + 3))
    assert results["ranks"].set_index("method")["mean_rank"]["never"] == (4 + 1) / 2


@pytest.mark.parametrize(("friedman", "behind"), [(0.01, ["z"]), (0.2, [])])
def test_pairs_are_named_only_once_friedmans_test_rejects(friedman, behind):
    pairs = pd.DataFrame({"method": [*"aab"], "other": [*"bzz"], "p": [0.3, 0.01, 0.04]})
    results = results_of(rank_pairs=pairs, ranks=pd.DataFrame({"friedman_p": [friedman]}))
    assert findings.clearly_behind(results, "a") == behind


@pytest.mark.parametrize(
    ("p", "text"), [(1e-9, "p < 0.001"), (0.00099, "p < 0.001"), (0.0172, "p = 0.017")]
)
def test_small_p_values_are_not_rounded_to_zero(p, text):
    assert words.p_is(p) == text


def test_ranks_that_are_just_the_critical_difference_apart_share_a_bar():
    methods = ["adamec", "csb2", "adac2", "calibrated"]
    ranks = pd.DataFrame({"method": methods, "mean_rank": [1, 2.5, 3, 3.5]})
    ranks = ranks.assign(critical_difference=1.5, friedman_p=0.01)
    [page] = critical_difference.draw(results_of(experiment(methods), ranks=ranks))
    spans = [bar.get_segments()[0][:, 1].round().tolist() for bar in page.axes[0].collections]
    assert spans == [[0, 1], [1, 3]]
