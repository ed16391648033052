"""Apply the table of metrics to the saved predictions, and write every table."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from calboost import analysis
from calboost.analysis.dependence import dependence_of
from calboost.analysis.metrics import CONSTANTS, METRICS, Outcome, bin_of
from calboost.analysis.reference import FORMAT
from calboost.config.model import Config
from calboost.data.arrays import Arrays
from calboost.files import PROJECT, write_text
from calboost.progress import Progress
from calboost.tables import read_table, write_table
from calboost.workflow.effort import in_processes
from calboost.workflow.job import Job, read_record
from calboost.workflow.store import Said, Stored, Trial

BINS = 20  # of a reliability diagram
BIN_COLUMNS = ["dataset", "method", "repeat", "stage", "bin", "rows", "total", "positives"]


def run(job: Job, datasets: list[Stored], trials: list[Trial], config: Config) -> list[Path]:
    progress = Progress("Scoring", len(datasets), "datasets")
    scores, bins, splits = zip(
        *in_processes(partial(score, trials), datasets, job.threads, progress)
    )

    def get(name: str) -> pd.DataFrame:
        if name in analysis.tables():
            return analysis.tables()[name].make(results)
        if name == "balancing":
            records = (read_record(dataset.balancing_file)["records"] for dataset in datasets)
            return pd.DataFrame([record for part in records for record in part])
        return given[name] if name in given else read_table(PROJECT / f"data/published/{name}.csv")

    given = {
        "scores": pd.concat(scores),
        "bins": pd.DataFrame([row for part in bins for row in part], columns=BIN_COLUMNS),
        "dependence": pd.DataFrame([row for part in splits for row in part]),
        "infos": pd.DataFrame([dataset.info() for dataset in datasets]),
    }

    def outcomes(method: str, c: float) -> Iterator[Outcome]:
        return (_outcome(said) for said in datasets[0].said(trials[0], method) if said.c == c)

    results = analysis.Results(config, get, outcomes)
    *tables, protocol = job.outputs
    for path in tables:
        write_table(path, results[path.stem])
    fingerprints = given["infos"].set_index("dataset")["fingerprint"].to_dict()
    facts = {"format": FORMAT, "metrics": list(METRICS), "datasets": fingerprints}
    write_text(protocol, json.dumps(config.described() | facts, indent=1, sort_keys=True) + "\n")
    return []


def score(
    trials: list[Trial], dataset: Stored
) -> tuple[pd.DataFrame, list[tuple[object, ...]], list[dict[str, object]]]:
    """A row per method, cost and repeat; the reliability bins; and a row per protocol."""
    runs, bins, binned = [], [], set()
    for said in (said for trial in trials for said in dataset.said(trial)):
        p, key = said.prediction, (dataset.name, said.method)
        o = _outcome(said)
        values = (
            m.compute(o) if m.applies(said.recipe.gives) else np.nan for m in METRICS.values()
        )
        runs.append(
            (*key, said.c, said.repeat, o.tp, o.fp, o.tn, o.fn, p.n_learners, *values, *o.constants)
        )
        if len(p.uncalibrated) and (said.method, said.repeat) not in binned:  # one fit serves all c
            binned.add((said.method, said.repeat))
            for stage, scores in (("before", p.uncalibrated), ("after", p.score)):
                sums = [np.bincount(bin_of(scores, BINS), w) for w in (None, scores, said.y)]
                bins += [
                    (*key, said.repeat, stage, k, *row)
                    for k, row in enumerate(zip(*sums))
                    if row[0]
                ]
    columns = [
        "dataset",
        "method",
        "c",
        "repeat",
        "tp",
        "fp",
        "tn",
        "fn",
        "n_learners",
        *METRICS,
        *CONSTANTS,
    ]
    return pd.DataFrame(runs, columns=columns), bins, [_split(t, dataset) for t in trials]


def _outcome(said: Said) -> Outcome:
    return Outcome(said.y, said.prediction.score, said.decisions, *said.costs)


def _split(trial: Trial, dataset: Stored) -> dict[str, object]:
    data = Arrays.load(dataset.arrays, features=False)
    shared = dependence_of(dataset.tests(trial), data.y, data.units, trial.splitting["test"])
    key = {"dataset": dataset.name, "variation": trial.variation}
    return key | {"split": data.units.by or "random", **shared._asdict()}
