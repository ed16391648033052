"""How these files were made. Never run it again: every later release must open them as they are."""

import json
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from calboost import load_model

HERE, rng = Path(__file__).parent, np.random.RandomState(0)
table = pd.DataFrame(
    {
        "id": [f"{7 * k:05}" for k in range(400)],
        "months": rng.randint(1, 60, 400),
        "plan": rng.choice(["basic", "plus", "café"], 400),
        "visits": np.where(rng.rand(400) < 0.1, np.nan, rng.poisson(3, 400)),
        "value": rng.gamma(4, 15, 400).round(2),
    }
)
odds = 1 - table["months"] / 12 + 2 * (table["plan"] == "basic") + rng.logistic(size=400)
table.assign(left=np.where(odds > 0, "Yes", "No")).to_csv(HERE / "table.csv", index=False)

trees = {"variant": "gentle", "learner": "tree", "depth": 3, "rounds": 8}
members = [trees, {"basis": "kernel"}, {"basis": "linear"}, {"rounds": 5}]
methods = {
    "model": (
        {"members": members, "calibration": "platt", "cv": 2},
        {"miss_cost": "value", "alarm_cost": 20},
    ),
    "stumps": ({"learner": "stump", "rounds": 10, "calibration": "isotonic"}, {}),
}
answers = {}
for name, (method, costs) in methods.items():
    dataset = {"path": str(HERE / "table.csv"), "label": "left", "positive": "Yes", **costs}
    config = {"datasets": {"t": dataset}, "methods": [{"name": "mine"} | method], "costs": 3}
    config |= {"gaps": "keep", "balance": "none", "class_balancing": False, "save": "mine"}
    with TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text(json.dumps(config))
        subprocess.run(["calboost", "run"], cwd=folder, check=True)
        shutil.copy(Path(folder, "model.json"), HERE / f"{name}.json")
    answers[name] = load_model(HERE / f"{name}.json").predict_proba(table[:60])[:, 1]
pd.DataFrame(answers).to_csv(HERE / "answers.csv", index=False)
