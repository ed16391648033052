"""Every derived table: comparisons, verdicts on a published protocol, and class balancing."""

import json

import pandas as pd

from calboost.analysis import balancing, claims, comparisons, published
from calboost.steps import Job
from calboost.tables import read_table, write_table


def run(job: Job) -> None:
    def read(name: str) -> pd.DataFrame:
        return read_table(job.input(f"{name}.csv"))

    everything, overlap, names = read("runs"), job.spec["overlap"], job.spec["methods"]
    runs = everything[everything["method"].isin(list(names["base"]))]
    scores = comparisons.overall_costs(runs)
    tables = {
        "ranking": comparisons.ranking(runs, overlap["base"]),
        "comparisons": comparisons.pairwise(runs, overlap["base"]),
    }
    if job.spec["paper"] == 2015:
        tables["agreement"] = published.agreement(read("summary"), read("figures_2015"))
        tables["claims"] = claims.judge(runs, read("reliability"), overlap["base"])
    if job.spec["paper"] == 2016:
        tables["brier_curves"] = curves = published.brier_curves(runs)
        tables["brier_areas"] = published.brier_areas(curves, read("brier_areas_2016"))
        scores = published.areas(curves).unstack()
    if len(names) > 1:
        gains = {v: comparisons.advantage(everything, names[v], overlap[v]) for v in sorted(names)}
        tables["sensitivity"] = pd.concat(gains, names=["variation"]).reset_index(level=0)
    if job.spec["shrinkage"]:
        files = (path for path in job.inputs if path.name == "balancing.json")
        records = balancing.as_table(
            [row for path in files for row in json.loads(path.read_bytes())]
        )
        tables["class_balancing"] = balancing.outcomes(records)
        tables["class_balancing_weights"] = balancing.weight_shares(records, job.spec["shrinkage"])
    tables["ranks"] = comparisons.mean_ranks(scores)
    for name, table in tables.items():
        write_table(job.output(f"{name}.csv"), table)
