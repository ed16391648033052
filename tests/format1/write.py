"""How this folder was made. Run it with calboost 2799b5a installed: python write.py CHECKOUT."""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from calboost import CalibratedBoostClassifier as Calibrated
from calboost import CostBoostClassifier as Cost
from calboost import average_cost_scorer

HERE, checkout = Path(__file__).parent, Path(sys.argv[1])
shutil.copy(checkout / "config.yaml", HERE)
shutil.copy(checkout / "docs/api.md", HERE)

project = HERE / "project"
project.mkdir()
rng = np.random.RandomState(0)
positive = rng.rand(90) < 0.4
X = pd.DataFrame((rng.randn(90, 3) + positive[:, None]).round(2), columns=list("abc"))
y = np.where(positive, "bad", "good")
X.assign(y=y).to_csv(project / "a.csv", index=False)

models = {
    "adamec": Cost(cost_ratio=1.5, prior=0.3),
    "csb2": Cost("csb2", cost_ratio=1.5, learner="stump", max_bins=16),
    "rareboost": Cost("rareboost"),
    "platt": Calibrated(cost_ratio=3),
    "isotonic": Calibrated("cgada", calibration="isotonic", cv=3, cost_ratio=3),
    "logistic_correction": Calibrated(calibration="logistic_correction", cost_ratio=3),
    "counted_twice": Calibrated("cgada", calibration="logistic_correction", cost_ratio=3),
}
answers = {}
for name, model in models.items():
    model.set_params(n_estimators=8, pos_label="bad", random_state=0).fit(X, y)
    answers[name] = {
        "predict": model.predict(X[:20]).tolist(),
        "predict_proba": model.predict_proba(X[:20]).tolist(),
        "feature_importances_": model.feature_importances_.tolist(),
        "threshold_": model.threshold_,
    }
models |= {"unfitted": Calibrated(cv=3), "scorer": average_cost_scorer(3, pos_label="bad")}
(HERE / "estimators.pickle").write_bytes(pickle.dumps(models))
(HERE / "answers.json").write_text(json.dumps(answers) + "\n")

config = {
    "datasets": {"a": {"path": "a.csv", "label": "y", "positive": "bad"}},
    "methods": [
        "csb2",
        "calibrated",
        {"name": "calibrated_10", "calibration": "platt", "rounds": 10},
        {"name": "adaboost_stumps", "learner": "stump"},
        {"name": "bayes", "estimator": "sklearn.naive_bayes.GaussianNB"},
    ],
    "costs": [1, 2],
    "repeats": 3,
    "rounds": 15,
    "class_balancing": {"skews": [2], "repeats": 1},
}
(project / "config.yaml").write_text(json.dumps(config, indent=1) + "\n")
command = [sys.executable, "-m", "calboost", "run", "all", "update_reference"]
subprocess.run(command, cwd=project, check=True)

# To stay small, and free of the paths that logs hold.
for folder in (".snakemake", "results/_logs"):
    shutil.rmtree(project / folder)
for path in [project / "results/report.html", *project.glob("figures/*")]:
    if path.name not in ("class_balancing.pdf", "fig2_average_cost.pdf"):
        path.unlink()
