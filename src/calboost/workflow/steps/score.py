"""Apply the table of metrics to the predictions, and write every result table."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from calboost.data.arrays import Arrays
from calboost.data.info import Info
from calboost.evaluation.dependence import dependence_of
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.metrics import METRICS
from calboost.evaluation.predictions import TestPredictions, load, load_test_rows
from calboost.evaluation.reference import FORMAT
from calboost.evaluation.results import Results
from calboost.evaluation.scoring import BIN_COLUMNS, Scored, score
from calboost.evaluation.table_files import read_table, write_table
from calboost.files import write_text
from calboost.parallel import in_processes
from calboost.progress import Progress
from calboost.replication.thinning import Record
from calboost.workflow import checksums as sums
from calboost.workflow.settings import Settings
from calboost.workflow.tables import SHIPPED, all_tables


class Dataset(NamedTuple):
    info: Info
    rows: Path
    predictions: Path
    balancing: Path

    def labels(self) -> Arrays:
        return Arrays.load(self.rows, features=False)


def run(
    settings: Settings,
    infos: list[Path],
    rows: list[Path],
    predictions: list[Path],
    balancing: list[Path],
    tables: list[Path],
    protocol: Path,
    checksums: Path,
    outdated: list[Path],
    threads: int,
) -> None:
    experiment = Experiment.from_plain(settings.keys["experiment"])
    datasets = list(map(Dataset, map(Info.load, infos), rows, predictions, balancing))
    results = _results(experiment, [path.stem for path in tables], datasets, threads)
    for path in tables:
        write_table(path, results[path.stem])

    source = settings.keys["described"] | {
        "format": FORMAT,
        "metrics": list(METRICS),
        "datasets": {dataset.info.dataset: dataset.info.fingerprint for dataset in datasets},
    }
    write_text(protocol, json.dumps(source, indent=1, sort_keys=True) + "\n")
    sums.write(checksums, [*tables, protocol])

    not_applicable = [protocol.with_name(f"{n}.csv") for n in all_tables() if n not in results]
    _remove([*not_applicable, *outdated])


def _results(
    experiment: Experiment, names: list[str], datasets: list[Dataset], threads: int
) -> Results:
    scored = []
    progress = Progress("Scoring", len(datasets), "datasets")
    for one in in_processes(_score, datasets, threads):
        scored.append(one)
        progress.advance()
    given = {
        "infos": pd.DataFrame([vars(dataset.info) for dataset in datasets]),
        "scores": pd.concat([one.runs for one in scored]),
        "bins": pd.DataFrame([row for one in scored for row in one.bins], columns=BIN_COLUMNS),
        "dependence": pd.concat([_dependence(experiment, dataset) for dataset in datasets]),
        "balancing": _balancing(datasets),
    }

    def get(name: str) -> pd.DataFrame:
        if name in given:
            return given[name]
        if name in SHIPPED:
            return read_table(SHIPPED[name])
        return all_tables()[name].make(results)

    def tested(method: str, c: float) -> Iterator[TestPredictions]:
        [dataset] = datasets
        return (one for one in load(dataset.predictions, dataset.labels(), method) if one.c == c)

    results = Results(experiment, names, get, tested)
    return results


def _score(dataset: Dataset) -> Scored:
    return score(dataset.info.dataset, load(dataset.predictions, dataset.labels()))


def _dependence(experiment: Experiment, dataset: Dataset) -> pd.DataFrame:
    data = dataset.labels()
    records = []
    for variation, tests in load_test_rows(dataset.predictions).items():
        share = experiment.protocols[variation].splitting.test
        shared = dependence_of(tests, data.y, data.units, share)
        records.append((dataset.info.dataset, variation, data.units.by or "random", *shared))
    return pd.DataFrame(records, columns=["dataset", "variation", "split", "overlap", "freedom"])


def _balancing(datasets: list[Dataset]) -> pd.DataFrame:
    records = [
        (dataset.info.dataset, *record)
        for dataset in datasets
        for record in json.loads(dataset.balancing.read_bytes())
    ]
    return pd.DataFrame(records, columns=["dataset", *Record._fields])


def _remove(paths: list[Path]) -> None:
    """No old number may lie beside the new ones. A list of checksums takes its files with it."""
    for path in filter(Path.exists, paths):
        if path.suffix == sums.SUFFIX:
            _remove(list(sums.listed(path)))
        path.unlink()
