"""Results on one table, for methods whose scores are given."""

from types import SimpleNamespace

import numpy as np
import pandas as pd

from calboost.config.methods import to_method
from calboost.core.costs import Costs
from calboost.data.arrays import Arrays, Units
from calboost.data.field import Field
from calboost.data.prices import Prices
from calboost.data.splitter import TEST, TRAIN
from calboost.evaluation import predictions
from calboost.evaluation.experiment import BASE, Design, Experiment
from calboost.evaluation.results import Lone, Results
from calboost.evaluation.scoring import score, split_record
from calboost.report.deciding import answer, switching
from helpers.formulas import TABLES, protocol
from helpers.priced import MISS, Y


def one_table(data, scores, fold, design=None, save="best", prices=None, **splitting):
    """The results for methods that give these scores, with each row tested in its `fold`."""
    c = data.costs.mean_ratio if data.costs else 5.0
    masks = np.array([fold == k for k in np.unique(fold)])
    tested = {
        name: [
            predictions.TestPredictions(
                name,
                c,
                k,
                data.of(mask),
                predictions.Prediction(p[mask], share=data.prior or data.y.mean()),
            )
            for k, mask in enumerate(masks)
        ]
        for name, p in scores.items()
    }
    design = design or (Design(priced=bool(data.costs)))
    in_folds = protocol(**{"folds": len(masks), "repeats": 1} | splitting)
    about = Experiment({"d": design}, list(map(to_method, scores)), [c], in_folds, None, save)
    counts = {"positives": data.y.sum(), "negatives": (~data.y).sum(), "instances": len(data.y)}
    roles = np.where(masks, TEST, TRAIN)
    given = {
        "scores": score("d", [one for ones in tested.values() for one in ones]).runs,
        "dependence": pd.DataFrame([split_record(about, "d", BASE, data, roles, True)]),
        "datasets": pd.DataFrame([{"dataset": "d"} | counts]),
    }

    def get(name):
        return given[name] if name in given else TABLES[name](results)

    prices = prices or (data.costs and Prices(Field(0, "m", "cost"), 1.0))
    info = SimpleNamespace(dataset="d", segments=list("abcdefghij"), prices=prices)
    info.positive_values = ["yes"]
    info.schema = SimpleNamespace(label=Field(0, "y", "label"))
    lone = Lone(data, lambda method, c: tested[method], None)
    results = Results(about, [info], ["segments"] if design.by else [], get, lone)
    return results


def advice(results):
    """The headline, the model's own part, and then any other sentences."""
    said = [answer.headline(results), answer.own_part(results), *switching.recalibrating(results)]
    return [*said, *switching.verdict(results), *answer.rivals(results), *answer.assumed(results)]


def rows_of(y, costs=None, group=None):
    y = np.asarray(y, bool)
    return Arrays(np.empty((len(y), 0)), y, np.arange(len(y)), (), Units(group), costs)


PRICED = rows_of(Y, Costs(MISS, np.ones(2000)))
