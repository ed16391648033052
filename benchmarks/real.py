"""Real tables, each as a frame and its labels."""

import subprocess
import sys
from functools import cache, partial

import numpy as np
import pandas as pd

from benchmarks.common import ROOT
from calboost.data.arrays import Arrays
from calboost.data.prepare import prepare, read
from calboost.keys.table import Dataset, Limits
from calboost.workflow.folder import Folder

Table = tuple[pd.DataFrame, np.ndarray]

TABLES = ROOT / "../shared/tables"


def _from_file(name: str, label: str | int, positive: str) -> Table:
    path = TABLES / name
    dataset = Dataset(path=str(path), label=label, positive=positive, gaps="keep")
    return _as_frame(prepare(read(dataset, Limits(), [path]), dataset, Limits()).arrays)


def _from_catalogue(name: str) -> Table:
    path = Folder(ROOT, "modern").store / f"prepared/{name}/rows.npz"
    if not path.exists():
        command = [sys.executable, "-m", "snakemake", str(path.relative_to(ROOT))]
        options = ["--cores", "1", "--quiet", "all", "--config", "study=modern"]
        subprocess.run([*command, *options], check=True)
    return _as_frame(Arrays.load(path))


def _from_empulse(name: str) -> Table:
    from empulse import datasets  # slow to import

    found = getattr(datasets, f"load_{name}")(backend=pd)
    text = found.data.select_dtypes(exclude="number")
    return found.data.astype(dict.fromkeys(text, "category")), np.asarray(found.target) > 0


def _as_frame(arrays: Arrays) -> Table:
    X = pd.DataFrame(arrays.X).add_prefix("x")
    for name, levels in zip(X, arrays.levels):
        if levels:
            codes = X[name].fillna(-1).astype(int)
            X[name] = pd.Categorical.from_codes(codes, [f"level {k}" for k in range(levels)])
    return X, arrays.y


# Those of the 2016 paper alone, whose credit is german again. Mushroom and kidney are left out: on
# them a good model makes no mistake or one, so a ratio of costs says nothing.
_OF_2016 = ["parkinsons", "ionosphere", "congress", "landsat"]
_OF_2016 += ["krvskp", "spambase", "splice", "waveform", "musk2"]

SEARCHED = {name: partial(_from_catalogue, name) for name in _OF_2016} | {
    "bank": partial(_from_file, "bank.csv", "y", "yes"),
    "german": partial(_from_file, "german.csv", 21, "2"),
    "tv": partial(_from_empulse, "churn_tv_subscriptions"),
    "pakdd": partial(_from_empulse, "credit_scoring_pakdd"),
    "telemarketing": partial(_from_empulse, "upsell_bank_telemarketing"),
}
# These play no part in choosing the blend, and nor do the paper's seven or KEEL's sets.
HELD_BACK = {
    "telco": partial(_from_file, "telco.csv", "Churn", "Yes"),
    "vub": partial(_from_empulse, "vub_credit_scoring"),
}


@cache
def table(name: str) -> Table:
    return (SEARCHED | HELD_BACK)[name]()
