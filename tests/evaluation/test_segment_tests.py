"""The figures and the tests of each segment."""

import re

import numpy as np
import pytest
from scipy import stats

from calboost.core.notice import BY_NAME
from calboost.evaluation.experiment import Design
from calboost.report.deciding import segments
from helpers.money import PRICED, one_table
from helpers.priced import FOLDS, MISS, SHARE, P, Y, paid

SEGMENT = np.arange(2000) // 500

DESIGN = Design(priced=True, by="region")


def by_segment(p, data=PRICED, segment=SEGMENT):
    return one_table(data._replace(segment=segment), {"calibrated": p}, FOLDS, DESIGN)


def test_a_segments_figures_are_those_of_its_rows():
    results = by_segment(P)
    row = results["segments"].set_index("segment").loc["b"]
    acts, y, gains = (x[SEGMENT == 1] for x in (P * MISS > 1 - P, Y, paid(SHARE) - paid(P)))
    counts = [500, y.sum(), acts.sum(), (acts & y).sum(), (acts & ~y).sum(), (~acts & y).sum()]
    assert list(row["rows":"fn"]) == pytest.approx(counts)
    assert list(row["predicted":"gain_high"]) == pytest.approx(
        [
            P[500:1000].mean(),
            y.mean(),
            gains.mean(),
            *stats.ttest_1samp(gains, 0).confidence_interval(),
        ]
    )
    assert row["false_alarm_rate"] == pytest.approx(acts[~y].mean())
    assert results["segments"]["gain"].mean() == pytest.approx(results["savings"]["gain"][0])
    assert not segments.notices(results)


def test_a_segment_that_is_off_or_loses_money_is_pointed_out():
    results = by_segment(np.select([SEGMENT == 1, SEGMENT == 2], [P / 2, P[::-1]], P))
    off, loses = map(BY_NAME, segments.notices(results))
    assert off.startswith("Where region is 'b', the probabilities are clearly off")
    assert loses.startswith("Where region is 'c', the model clearly loses money")
    assert re.search(
        r"false-alarm rate runs from \d+% .* for 'b' to", segments.sentences(results)[0]
    )


def test_true_probabilities_are_seldom_called_off_in_any_of_many_small_segments():
    segment = np.minimum(np.arange(2000) // 6, 9)  # nine of six rows, and the rest
    alarms = 0
    for seed in range(20):
        data = PRICED._replace(y=np.random.RandomState(seed).rand(2000) < P)
        alarms += bool(segments.notices(by_segment(P, data, segment)))
    assert alarms <= 2
