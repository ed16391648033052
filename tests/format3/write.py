"""How this folder was made, with calboost 0e803cf installed: python write.py.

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
from calboost import Variant, average_cost_scorer, load_model

HERE = Path(__file__).resolve().parent
TABLE = HERE / "table.csv"
CALBOOST = [sys.executable, "-m", "calboost"]
ROWS = 200
ANSWERED = 20  # rows

rng = np.random.RandomState(0)
frame = pd.DataFrame(
    {
        "months": rng.randint(1, 60, ROWS),
        "plan": rng.choice(["basic", "plus", "café"], ROWS),
        "visits": np.where(rng.rand(ROWS) < 0.1, np.nan, rng.poisson(3, ROWS)),
        "value": rng.gamma(4, 15, ROWS).round(1),
    }
)
odds = 1.5 - frame["months"] / 12 + 2 * (frame["plan"] == "basic")
y = np.where(odds + rng.logistic(size=ROWS) > 0, "Yes", "No")
score = (odds + rng.randn(ROWS)).round(2)
table = frame.assign(score=score, called=(score > 0).astype(int), left=y)
table.to_csv(TABLE, index=False)
numbers = frame.drop(columns="plan").to_numpy()

# A model.json for each kind of member and of calibrator, with what `predict` wrote for it.
few = {"name": "mine", "rounds": 5}
trees = few | {"learner": "tree", "depth": 3}
platt = {"name": "mine", "calibration": "platt"}
money = {"miss_cost": "value", "action_cost": 8, "success_rate": 0.5}
saved = {
    "logistic": (few | platt, {"prior": 0.2}),
    "binned_stumps": (few | {"learner": "stump", "max_bins": 8, "calibration": "isotonic"}, {}),
    "corrected": (few | {"variant": "cgada", "calibration": "logistic_correction"}, {}),
    "no_probabilities": (few | {"variant": "csb2"}, {}),
    "voting_trees": (trees | {"variant": "adamec"}, {}),
    "gentle_trees": (trees | {"variant": "gentle", "rounds": 30}, money),
    "linear": (platt | {"basis": "linear"}, money),
    "kernel": (platt | {"basis": "kernel"}, {}),
    "curve": ({"name": "current"}, money | {"scores": "score", "drop": "called"}),
    "decisions": ({"name": "current"}, {"scores": "called", "drop": "score"}),
}
dataset = {"path": "table.csv", "label": "left", "positive": "Yes", "drop": ["score", "called"]}
shared = {"gaps": "keep", "balance": "none", "class_balancing": False, "costs": 3}
(HERE / "models").mkdir()
for name, (method, keys) in saved.items():
    config = {"datasets": {"t": dataset | keys}, "methods": [method, "calibrated"], "rounds": 5}
    config |= shared | {"repeats": 2, "save": method["name"]}
    with TemporaryDirectory() as folder:
        shutil.copy(TABLE, folder)
        Path(folder, "config.yaml").write_text(json.dumps(config))
        subprocess.run([*CALBOOST, "run", "model"], cwd=folder, check=True)
        shutil.copy(Path(folder, "model.json"), HERE / f"models/{name}.json")

# A folder of `compare`, whose model is a blend.
folder = HERE / "compared"
words = ["--label", "left", "--positive", "Yes", "--drop", "score", "called", "--folds", "2"]
words += ["--miss-cost", "value", "--action-cost", "8", "--success-rate", "0.5"]
words += ["--methods", "calibrated_blend", "constant", "--out", folder]
subprocess.run([*CALBOOST, "compare", TABLE, *words], check=True)

# To stay small, and free of absolute paths.
kept = {"tables.sha256", "figures.sha256", "wrong_costs.pdf", "trust.pdf"}
for path in [*folder.glob("results/_store/*"), *folder.glob("figures/*")]:
    if path.is_dir():
        shutil.rmtree(path)
    elif path.name not in kept:
        path.unlink()
for path in (folder / ".snakemake", folder / "results/_logs"):
    shutil.rmtree(path)
for path in (folder / ".lock", folder / "results/report.html"):
    path.unlink(missing_ok=True)
for path in (folder / "config.yaml", folder / "results/config.yaml"):
    path.write_text(path.read_text().replace(str(HERE), ".."))

# A reference of that comparison's config, whose costs have their intervals from the rows.
with TemporaryDirectory() as scratch:
    shutil.copy(TABLE, scratch)
    project = shutil.copytree(folder, Path(scratch, "project"))
    subprocess.run([*CALBOOST, "run", "update_reference"], cwd=project, check=True)
    shutil.copytree(project / "data/reference/paper", HERE / "reference")

files = {path.name: path for path in [*sorted(HERE.glob("models/*")), folder / "model.json"]}
decided = {}
for name, path in files.items():
    with TemporaryDirectory() as scratch:
        out = Path(scratch, "out.csv")
        subprocess.run([*CALBOOST, "predict", path, TABLE, "--out", out], check=True)
        decided[name] = pd.read_csv(out).iloc[:ANSWERED, -3:]
pd.concat(decided, names=["model", "row"]).to_csv(HERE / "decided.csv")

small = {"n_estimators": 5, "max_depth": 2, "cost_ratio": 2, "pos_label": "Yes", "random_state": 0}
blend = {"cv": 2, "cost_ratio": 2, "pos_label": "Yes"}
on_numbers = {
    "logistic": Cost(**small),
    "binned_stumps": Cost("csb2", learner="stump", max_bins=8, **small),
    "voting_trees": Cost("adac2", learner="tree", **small),
    "own_variant": Cost(Variant(start="cost"), **small),
    "isotonic": Calibrated(calibration="isotonic", **small),
    "corrected": Calibrated(calibration="logistic_correction", **small),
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
loaded = {name: load_model(path) for name, path in files.items()}

answers = {}
for takes, rows, models in [
    ("numbers", numbers, on_numbers),
    ("frame", frame, on_text),
    ("table", table, loaded),
]:
    for name, model in models.items():
        answers[name] = {
            "takes": takes,
            "predict": model.predict(rows[:ANSWERED]).tolist(),
            "probability": model.predict_proba(rows[:ANSWERED])[:, 1].tolist(),
        }
(HERE / "answers.json").write_text(json.dumps(answers) + "\n")
others = {"unfitted": Blend(**blend), "scorer": average_cost_scorer(3, pos_label="Yes")}
everything = pickle.dumps(on_numbers | on_text | loaded | others)
(HERE / "estimators.pickle.gz").write_bytes(gzip.compress(everything, mtime=0))
