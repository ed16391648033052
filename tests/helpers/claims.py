"""Made-up insurance claims, for a model and its new rows."""

import numpy as np
import pandas as pd


def claims(rows, seed=0):
    rng = np.random.RandomState(seed)
    table = pd.DataFrame(
        {
            "kind": rng.choice(["Glass", "Theft", "Total loss", "Škoda"], rows),
            "amount": rng.randint(1000, 9000, rows),
            "usage": rng.randint(5, 95, rows),
            "lapsed": rng.rand(rows) < 0.4,
        }
    )
    odds = table["amount"] / 2000 - table["usage"] / 30 - 2 * table["lapsed"]
    odds += (table["kind"] == "Škoda") + rng.logistic(size=rows)
    return table.assign(paid=np.where(odds > 0, "yes", "no"))


TRAIN = claims(200)

NEW = claims(12, seed=1).drop(columns="paid")


def spelled(table, column, spelling):
    return table.assign(**{column: table[column].map(spelling)})


def assert_same(found, expected):
    np.testing.assert_allclose(found["probability"], expected["probability"], rtol=1e-12)
