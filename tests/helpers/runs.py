"""A table of runs, from counts."""

import numpy as np
import pandas as pd

from calboost.core.costs import Costs
from calboost.evaluation.metrics import CONSTANTS, METRICS, Outcome

OF_DECISIONS = ["average_cost", "precision", "recall", "f_measure"]


def runs_of(counts, c=5.0, **key):
    records = []
    for tp, fp, tn, fn in counts:
        y, said = (np.repeat(cells, (tp, fp, tn, fn)) > 0 for cells in ([1, 0, 0, 1], [1, 1, 0, 0]))
        values = {
            name: METRICS[name].compute(Outcome(y, said, said, Costs(c))) for name in OF_DECISIONS
        }
        outcome = Outcome(y, said, said, Costs(c))
        values |= dict(zip(CONSTANTS, map(outcome.cost_of, (np.ones_like(y), np.zeros_like(y)))))
        records.append({"tp": tp, "fp": fp, "tn": tn, "fn": fn} | values)
    table = pd.DataFrame(records).reindex(columns=["tp", "fp", "tn", "fn", *METRICS, *CONSTANTS])
    table["featureless_cost"] = table[CONSTANTS].min(axis=1)
    return table.assign(**{"dataset": "d", "method": "m", "c": c} | key, repeat=table.index)
