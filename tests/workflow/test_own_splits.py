"""Each dataset's own protocol."""

import numpy as np
import pandas as pd
import pytest

from helpers.commands import Project
from helpers.tables import read_table, write_blobs


@pytest.mark.slow
def test_each_dataset_has_its_own_gaps_balance_and_split(tmp_path):
    plain = write_blobs(tmp_path / "a.csv", n=400, rate=0.3)
    table = pd.read_csv(tmp_path / "a.csv").assign(who=np.arange(400) // 10)
    table.assign(x3=table["x3"].where(table.index % 10 > 0)).to_csv(tmp_path / "a.csv", index=False)
    own = plain | {"gaps": "keep", "balance": "none"}
    datasets = {
        "a": plain | {"drop": "who"},
        "b": own | {"group": "who"},
        "c": own | {"time": "who"},
    }
    Project(tmp_path, datasets=datasets, repeats=6, class_balancing={"repeats": 1}).run()
    found = {p.stem: read_table(p) for p in tmp_path.glob("results/*.csv")}
    assert found["datasets"]["rows_dropped"].tolist() == [40, 0, 0]
    assert found["datasets"]["instances"].tolist() == [
        2 * found["datasets"]["positives"][0],
        400,
        400,
    ]
    assert found["splits"]["split"].tolist() == ["random", "group", "time"]
    both = (
        found["summary"]
        .query("metric == 'average_cost'")
        .merge(found["ranking"], on=["dataset", "method", "c"])
    )
    corrected = np.isclose(both["ci_high_x"], both["ci_high_y"])
    assert corrected[both["dataset"] != "a"].all()
    assert not corrected[both["dataset"] == "a"].all()
    assert (
        "On b, it kept the class balance and split whole groups"
        in (tmp_path / "results/report.html").read_text()
    )
