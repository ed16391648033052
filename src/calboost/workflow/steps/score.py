"""Apply the table of metrics to the predictions, and write every result table."""

import json
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from calboost.core.errors import InputError
from calboost.data.arrays import Arrays
from calboost.data.info import Info
from calboost.evaluation import splits
from calboost.evaluation.experiment import SKEW, Experiment, ratio_on
from calboost.evaluation.metrics import with_the_usual
from calboost.evaluation.predictions import TestPredictions, load, load_test_rows
from calboost.evaluation.reference import FORMAT
from calboost.evaluation.results import Results, read_table, write_table
from calboost.evaluation.scoring import BIN_COLUMNS, Scored, score
from calboost.progress import Progress
from calboost.replication.thinning import Record
from calboost.support.files import write_text
from calboost.support.parallel import in_processes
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
        "metrics": results.metrics,
        "datasets": {dataset.info.dataset: dataset.info.fingerprint for dataset in datasets},
    }
    if SKEW in experiment.costs:
        infos_read = [dataset.info for dataset in datasets]
        source["skews"] = {i.dataset: ratio_on(SKEW, i.positives, i.negatives) for i in infos_read}
    write_text(protocol, json.dumps(source, indent=1, sort_keys=True) + "\n")
    sums.write(checksums, [*tables, protocol])

    not_applicable = [protocol.with_name(f"{n}.csv") for n in all_tables() if n not in results]
    _remove([*not_applicable, *outdated])


def _results(
    experiment: Experiment, names: list[str], datasets: list[Dataset], threads: int
) -> Results:
    scored = []
    progress = Progress("Scoring", len(datasets), "datasets")
    for one in in_processes(partial(_score, with_the_usual(experiment.metrics)), datasets, threads):
        scored.append(one)
        progress.advance()
    given = {
        "infos": pd.DataFrame([vars(dataset.info) for dataset in datasets]),
        "scores": pd.concat([one.runs for one in scored]),
        "fits": pd.concat([one.fits for one in scored]),
        "bins": pd.DataFrame([row for one in scored for row in one.bins], columns=BIN_COLUMNS),
        "dependence": pd.concat([_dependence(experiment, dataset) for dataset in datasets]),
        "balancing": _balancing(datasets),
    }
    _check_each_method_ran(given["fits"])

    def get(name: str) -> pd.DataFrame:
        if name in given:
            return given[name]
        if name in SHIPPED:
            return read_table(SHIPPED[name])
        return all_tables()[name].make(results)

    labels = cache(datasets[0].labels)

    def tested(method: str, c: float) -> Iterator[TestPredictions]:
        [dataset] = datasets
        return load(dataset.predictions, labels(), method, c)

    results = Results(experiment, names, get, tested, partial(Arrays.load, datasets[0].rows))
    return results


def _score(metrics: Sequence[str], dataset: Dataset) -> Scored:
    return score(dataset.info.dataset, load(dataset.predictions, dataset.labels()), metrics)


def _check_each_method_ran(fits: pd.DataFrame) -> None:
    """A method that failed on every split of every dataset was not set up right."""
    for method, errors in fits.groupby("method")["failure"]:
        if (errors != "").all():
            raise InputError(f"The method {method} failed on every split: {errors.iloc[0]}")


def _dependence(experiment: Experiment, dataset: Dataset) -> pd.DataFrame:
    data = dataset.labels()
    return pd.DataFrame(
        splits.record(experiment, dataset.info.dataset, variation, data, tests)
        for variation, tests in load_test_rows(dataset.predictions).items()
    )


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
