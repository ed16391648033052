"""What the blend's decisions cost on real tables, beside CatBoost's and LightGBM's.

The tables in HELD_BACK played no part in choosing its defaults. The others did.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier
from empulse import datasets
from lightgbm import LGBMClassifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import StratifiedShuffleSplit

from benchmarks.common import ROOT, Row
from calboost import CalibratedBlendClassifier

COSTS, SPLITS = (2, 5, 10), 10


def telco() -> tuple[pd.DataFrame, np.ndarray]:
    table = pd.read_csv(ROOT / "../shared/tables/telco.csv", na_values=" ", index_col=0)
    return table.drop(columns="Churn"), table["Churn"].to_numpy() == "Yes"


def vub() -> tuple[pd.DataFrame, np.ndarray]:
    found = datasets.load_vub_credit_scoring(backend=pd)
    return found.data, np.asarray(found.target) > 0


HELD_BACK = [telco, vub]


def text_columns(X: pd.DataFrame) -> list[str]:
    return list(X.select_dtypes(exclude="number"))


def calibrated_lightgbm(X: pd.DataFrame) -> tuple[CalibratedClassifierCV, pd.DataFrame]:
    """The model, and the table in the form that it takes."""
    model = CalibratedClassifierCV(LGBMClassifier(verbose=-1))
    return model, X.astype(dict.fromkeys(text_columns(X), "category"))


def held_back() -> Iterator[Row]:
    for load in HELD_BACK:
        (X, y), costs = load(), {}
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
            yield Row(
                f"average cost, beside {name}", f"{load.__name__}, c = {c}", *both, unit="cost"
            )
