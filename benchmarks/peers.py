"""What the blend's decisions cost on real tables, beside CatBoost's and LightGBM's.

The tables in real.HELD_BACK played no part in choosing its defaults. The others did.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import sympy
from catboost import CatBoostClassifier
from empulse import datasets
from empulse.models import CSBoostClassifier
from lightgbm import LGBMClassifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import StratifiedShuffleSplit

from benchmarks import real
from benchmarks.common import Row
from calboost import CalibratedBlendClassifier

COSTS, SPLITS = (2, 5, 10), 10


def text_columns(X: pd.DataFrame) -> list[str]:
    return list(X.select_dtypes(exclude="number"))


def calibrated_lightgbm(X: pd.DataFrame) -> tuple[CalibratedClassifierCV, pd.DataFrame]:
    """The model, and the table in the form that it takes."""
    model = CalibratedClassifierCV(LGBMClassifier(verbose=-1))
    return model, X.astype(dict.fromkeys(text_columns(X), "category"))


def held_back() -> Iterator[Row]:
    for table in real.HELD_BACK:
        X, y = real.table(table)
        costs = {}
        options = {"cat_features": text_columns(X), "verbose": 0, "allow_writing_files": False}
        rivals = {
            "ours": (CalibratedBlendClassifier(), X),
            "CatBoost": (CatBoostClassifier(**options), X),
            "calibrated LightGBM": calibrated_lightgbm(X),
        }
        for train, test in StratifiedShuffleSplit(SPLITS, test_size=0.25, random_state=0).split(
            X, y
        ):
            for name, (model, rows) in rivals.items():
                p = model.fit(rows.iloc[train], y[train]).predict_proba(rows.iloc[test])[:, 1]
                for c in COSTS:
                    cost = np.where(p > 1 / (1 + c), ~y[test], c * y[test]).mean()
                    costs.setdefault((name, c), []).append(cost)
        for name, c in ((name, c) for name in list(rivals)[1:] for c in COSTS):
            both = np.mean([costs["ours", c], costs[name, c]], axis=1)
            yield Row(f"average cost, beside {name}", f"{table}, c = {c}", *both, unit="cost")


PRICED = [
    "churn_tv_subscriptions",
    "credit_scoring_pakdd",
    "upsell_bank_telemarketing",
    "vub_credit_scoring",
]


def priced(name: str) -> tuple[pd.DataFrame, np.ndarray, dict[str, np.ndarray]]:
    """One of empulse's tables, and the cost of each outcome in each row."""
    found = getattr(datasets, f"load_{name}")(backend=pd)
    y, given = np.asarray(found.target) > 0, found.cost_matrix._defaults | found.instance_costs
    costs = {}
    for outcome in ("tp_cost", "fp_cost", "tn_cost", "fn_cost"):
        formula = sympy.sympify(getattr(found.cost_matrix, outcome))
        symbols = list(formula.free_symbols)
        values = np.vectorize(sympy.lambdify(symbols, formula, "math"), [float])
        costs[outcome] = np.zeros(len(y)) + (
            values(*(given[s.name] for s in symbols)) if symbols else float(formula)
        )
    return found.data, y, costs


def savings() -> Iterator[Row]:
    """1 less the total cost over that of the cheaper constant answer. Only VUB was held back."""
    means = []
    for name in PRICED:
        (X, y, costs), found = priced(name), []
        miss, alarm = costs["fn_cost"] - costs["tp_cost"], costs["fp_cost"] - costs["tn_cost"]
        acting, waiting = (
            np.where(y, costs[a], costs[b])
            for a, b in (("tp_cost", "fp_cost"), ("fn_cost", "tn_cost"))
        )
        numbers = pd.get_dummies(X).to_numpy(float)
        for train, test in StratifiedShuffleSplit(SPLITS, test_size=0.25, random_state=0).split(
            X, y
        ):
            acts = []
            for model, rows in ((CalibratedBlendClassifier(), X), calibrated_lightgbm(X)):
                p = model.fit(rows.iloc[train], y[train]).predict_proba(rows.iloc[test])[:, 1]
                acts.append(p * miss[test] > (1 - p) * alarm[test])
            trained = CSBoostClassifier().fit(
                numbers[train], y[train] * 1, **{k: v[train] for k, v in costs.items()}
            )
            p = trained.predict_proba(numbers[test])[:, 1]
            acts += [p > 0.5, p * miss[test] > (1 - p) * alarm[test]]
            constant = min(acting[test].sum(), waiting[test].sum())
            found.append(
                [1 - np.where(act, acting[test], waiting[test]).sum() / constant for act in acts]
            )
        means.append(np.mean(found, axis=0))
        yield from _beside(name, means[-1])
    yield from _beside("mean of the four", np.mean(means, axis=0))


def _beside(case: str, found: np.ndarray) -> Iterator[Row]:
    peers = "calibrated LightGBM", "CSBoost's own decisions", "CSBoost under the same rule"
    for name, theirs in zip(peers, found[1:]):
        yield Row(f"savings, beside {name}", case, found[0], theirs, "share")
