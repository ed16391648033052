"""How this folder was made, with calboost 34b1a4d installed: python write.py CHECKOUT.

Never run it again. Every later release must open these files as they are.
"""

import gzip
import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from calboost import CalibratedBlendClassifier as Blend
from calboost import CalibratedBoostClassifier as Calibrated
from calboost import CostBoostClassifier as Cost
from calboost import average_cost_scorer, load_model

HERE = Path(__file__).parent
PROJECT = HERE / "project"
RUN = [sys.executable, "-m", "calboost", "run"]
ROWS = 80

shutil.copy(Path(sys.argv[1], "docs/api.md"), HERE)
PROJECT.mkdir()
(HERE / "models").mkdir()

rng = np.random.RandomState(0)
frame = pd.DataFrame(
    {
        "months": rng.randint(1, 60, ROWS),
        "plan": rng.choice(["basic", "plus", "café"], ROWS),
        "visits": np.where(rng.rand(ROWS) < 0.1, np.nan, rng.poisson(3, ROWS)),
        "value": rng.gamma(4, 15, ROWS).round(1),
    }
)
odds = 1 - frame["months"] / 12 + 2 * (frame["plan"] == "basic") + rng.logistic(size=ROWS)
y = np.where(odds > 0, "Yes", "No")
frame.assign(left=y).to_csv(PROJECT / "table.csv", index=False)
numbers = frame.drop(columns="plan").to_numpy()

# A model.json for each kind of member, and for each kind of calibrator.
few = {"rounds": 5}
trees = {"learner": "tree", "depth": 2, **few}
platt = {"calibration": "platt"}
money = {"miss_cost": "value", "alarm_cost": 20}
saved = {
    "logistic": (few | platt, {}),
    "binned_stumps": (few | {"learner": "stump", "max_bins": 8, "calibration": "isotonic"}, {}),
    "corrected": (few | {"variant": "cgada", "calibration": "logistic_correction"}, {}),
    "no_probabilities": (few | {"variant": "rareboost"}, {}),
    "voting_trees": (trees | {"variant": "adamec"}, {}),
    "gentle_trees": (trees | {"variant": "gentle"}, money),
    "linear": (platt | {"basis": "linear"}, money),
    "kernel": (platt | {"basis": "kernel"}, {}),
    "blend": (platt | {"members": [trees | {"variant": "gentle"}, few], "cv": 2}, money),
}
dataset = {"path": "table.csv", "label": "left", "positive": "Yes"}
shared = {"gaps": "keep", "balance": "none", "class_balancing": False, "repeats": 2}
for name, (method, costs) in saved.items():
    config = {"datasets": {"t": dataset | costs}, "methods": [{"name": "mine"} | method]}
    config |= shared | {"costs": 3, "save": "mine"}
    with TemporaryDirectory() as folder:
        shutil.copy(PROJECT / "table.csv", folder)
        Path(folder, "config.yaml").write_text(json.dumps(config))
        subprocess.run([*RUN, "model"], cwd=folder, check=True)
        shutil.copy(Path(folder, "model.json"), HERE / f"models/{name}.json")

small = {"n_estimators": 5, "max_depth": 2, "cost_ratio": 2, "pos_label": "Yes", "random_state": 0}
blend = {"cv": 2, "cost_ratio": 2, "pos_label": "Yes"}
on_numbers = {
    "logistic": Cost(**small),
    "binned_stumps": Cost("csb2", learner="stump", max_bins=8, **small),
    "voting_trees": Cost("adac2", learner="tree", **small),
    "isotonic": Calibrated(calibration="isotonic", **small),
}
on_text = {
    "text": Calibrated(cv=2, prior=0.3, **small),
    "gentle_trees": Calibrated("gentle", learner="tree", splitter="random", **small),
    "blend": Blend(**blend),
    "blend_of_classifiers": Blend([("lr", LogisticRegression(max_iter=500)), "adaboost"], **blend),
}
for model in on_numbers.values():
    model.fit(numbers, y)
for model in on_text.values():
    model.fit(frame, y)
loaded = {f"{name}.json": load_model(HERE / f"models/{name}.json") for name in saved}

answers = {}
for name, model in (on_numbers | on_text | loaded).items():
    rows = numbers if name in on_numbers else frame
    answers[name] = {
        "takes": "numbers" if name in on_numbers else "frame",
        "predict": model.predict(rows[:20]).tolist(),
        "probability": model.predict_proba(rows[:20])[:, 1].tolist(),
    }
(HERE / "answers.json").write_text(json.dumps(answers) + "\n")
others = {"unfitted": Blend(**blend), "scorer": average_cost_scorer(3, pos_label="Yes")}
everything = pickle.dumps(on_numbers | on_text | loaded | others)
(HERE / "estimators.pickle.gz").write_bytes(gzip.compress(everything, mtime=0))

# A run on a table of one's own, with its results and its reference.
methods = ["csb2", "calibrated", "logistic_regression", {"name": "trees", **saved["blend"][0]}]
config = {"datasets": {"t": dataset | money}, "methods": methods, "rounds": 10, "save": "best"}
(PROJECT / "config.yaml").write_text(json.dumps(config | shared, indent=1) + "\n")
subprocess.run([*RUN, "all", "update_reference"], cwd=PROJECT, check=True)

# To stay small, and free of the paths that logs and receipts hold.
for folder in (".snakemake", "figures", "results/_logs", "results/_store", "results/latex"):
    shutil.rmtree(PROJECT / folder)
(PROJECT / "results/report.html").unlink()
