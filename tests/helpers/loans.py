"""Made-up loans, of which the truth is known."""

import numpy as np
import pandas as pd


def made_up(seed, rows):
    """Risk rises with debt, falls with age, is higher on one plan, and where income is empty."""
    rng = np.random.RandomState(seed)
    table = pd.DataFrame(rng.randn(rows, 4).round(2), columns=["debt", "age", "income", "noise"])
    table["plan"] = rng.choice(["Basic", "Plus", "Trial"], rows, p=[0.5, 0.3, 0.2])
    table.loc[rng.rand(rows) < 0.1, "income"] = np.nan
    parts = pd.DataFrame(
        {
            "debt": 1.5 * table["debt"],
            "age": -1.0 * table["age"],
            "income": 2.5 * table["income"].isna(),
            "noise": 0.0,
            "plan": 2.0 * (table["plan"] == "Trial"),
        }
    )
    table["paid"] = np.where(rng.logistic(size=rows) < parts.sum(axis=1) - 2, "yes", "no")
    return table, parts - parts.mean()
