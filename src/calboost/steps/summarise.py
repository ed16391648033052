"""Gather the datasets' results into Table 1, the runs and their summary."""

import json

import pandas as pd

from calboost.analysis.summary import reliability, summarise, with_metrics
from calboost.files import write_text
from calboost.steps import Job
from calboost.tables import write_table

TABLE_1 = [
    "dataset",
    "rows_read",
    "rows_dropped",
    "positives",
    "negatives",
    "instances",
    "features",
]
BINS = ["dataset", "method", "stage", "bin", "rows", "total", "positives"]


def run(job: Job) -> None:
    infos, fits = (
        [json.loads(path.read_bytes()) for path in job.inputs if path.name == name]
        for name in ("info.json", "fits.json")
    )
    datasets = pd.DataFrame(infos).sort_values("dataset")
    counts = datasets[["positives", "negatives"]]
    datasets["instances"] = 2 * counts.min(axis=1) if job.spec["balanced"] else counts.sum(axis=1)
    runs = with_metrics(pd.DataFrame([row for fit in fits for row in fit["runs"]]))
    bins = pd.DataFrame([row for fit in fits for row in fit["bins"]], columns=BINS)
    write_table(job.output("datasets.csv"), datasets[TABLE_1])
    write_table(job.output("runs.csv"), runs)
    write_table(job.output("summary.csv"), summarise(runs))
    write_table(job.output("reliability.csv"), reliability(bins))
    fingerprints = {"datasets": {info["dataset"]: info["fingerprint"] for info in infos}}
    protocol = json.dumps(job.spec["protocol"] | fingerprints, indent=1, sort_keys=True)
    write_text(job.output("protocol.json"), protocol + "\n")
