"""A table's costs."""

import numpy as np
import pandas as pd
import pytest

from calboost.core.costs import Costs
from helpers.tables import ROOT

STORED = ROOT / "tests/models/format1"

TABLE = pd.read_csv(STORED / "table.csv", dtype={"id": str})

pytestmark = pytest.mark.filterwarnings("ignore:There are gaps in 'visits'")


def test_a_cost_is_a_number_or_a_column_that_may_be_a_feature(read):
    keys = {"label": 6, "positive": "Yes", "miss_cost": "column 5", "alarm_cost": "5"}
    text = TABLE.assign(value=TABLE["value"].map("${}".format)).to_csv(index=False, header=False)
    used, dropped = (read(text, gaps="keep", drop=drop, **keys) for drop in ([], [5]))
    for data in (used, dropped):
        np.testing.assert_array_equal(data.costs.miss, TABLE["value"])
        assert data.costs.alarm == 5
    assert used.X.shape[1] == dropped.X.shape[1] + 1
    assert [data.schema.fields[4].role for data in (used, dropped)] == ["feature", "cost"]
    ratios = [Costs(miss, alarm).mean_ratio for miss, alarm in [(6, 2), (1, 0), (0, 1), (0, 0)]]
    assert ratios == [3, 1e6, 1e-6, 1]
