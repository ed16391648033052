"""Gather the class-balancing experiment into its two tables."""

import json

import pandas as pd

from calboost.analysis.balancing import COLUMNS, outcomes, weight_shares
from calboost.steps import Job
from calboost.tables import write_table


def run(job: Job) -> None:
    rows = [row for path in job.inputs for row in json.loads(path.read_bytes())]
    records = pd.DataFrame(rows, columns=COLUMNS).astype({"value": float, "skew": int})
    write_table(job.output("class_balancing.csv"), outcomes(records))
    shares = weight_shares(records, job.spec["shrinkage"])
    write_table(job.output("class_balancing_weights.csv"), shares)
