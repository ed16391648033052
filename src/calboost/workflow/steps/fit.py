"""Make the fits that the store lacks. Datasets run in processes, and their repeats in threads."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from calboost.data.split import TEST
from calboost.errors import about
from calboost.experiment import balancing as class_balancing
from calboost.experiment import predictions
from calboost.experiment.predict import Repeat, repeats_of
from calboost.files import atomic, write_text
from calboost.workflow.effort import Progress, in_processes
from calboost.workflow.job import Job, read_record
from calboost.workflow.store import Stored, Trial


def run(
    job: Job, datasets: list[Stored], trials: list[Trial], balancing: dict[str, Any] | None
) -> list[Path]:
    work = partial(_complete, job, trials, balancing, max(1, job.threads // len(datasets)))
    largest_first = sorted(datasets, key=lambda dataset: -dataset.arrays.stat().st_size)
    progress = Progress("Fitting", len(datasets), "datasets")
    return [p for paths in in_processes(work, largest_first, job.threads, progress) for p in paths]


def _complete(
    job: Job, trials: list[Trial], balancing: dict[str, Any] | None, threads: int, dataset: Stored
) -> list[Path]:
    with np.load(dataset.arrays) as data:
        X, y = data["X"], data["y"]
    bases = [dataset.basis(trial) for trial in trials]
    for folder in set(dataset.folder.glob("fits/*")) - set(bases):  # of other rows or other code
        shutil.rmtree(folder)
    total = sum(len(trial.fits) * trial.splitting["repeats"] for trial in trials)
    progress = Progress(f"Fitting {dataset.name}", total, "repeats of a method")
    written = []
    with about(f"dataset {dataset.name}"), ThreadPoolExecutor(threads) as pool:
        for trial, basis in zip(trials, bases):
            repeats = repeats_of(X, y, dataset.name, trial.splitting, trial.train_on_validation)
            with atomic(basis / "rows.npz") as scratch:
                np.savez_compressed(scratch, test=[repeat.roles == TEST for repeat in repeats])
            written.append(basis / "rows.npz")
            for fits in trial.fits.values():
                files = {basis / f"{fit.key}.npz": fit.recipe for fit in fits.values()}
                missing = {
                    path: recipe for path, recipe in files.items() if not predictions.sound(path)
                }
                said = []
                for one in pool.map(Repeat.predict, repeats, [[*missing.values()]] * len(repeats)):
                    said.append(one)
                    progress.advance()
                job.verify()
                for path, across_repeats in zip(missing, zip(*said)):
                    predictions.save(path, across_repeats)
                written += files
    return written + (_balance(job, dataset, X, y, **balancing) if balancing else [])


def _balance(
    job: Job, dataset: Stored, X: np.ndarray, y: np.ndarray, code: str, **options: Any
) -> list[Path]:
    path, key = dataset.balancing_file, dataset.key(code, options)
    if read_record(path).get("key") != key:
        records = list(class_balancing.run(X, y, dataset.name, **options))
        job.verify()
        write_text(path, json.dumps({"key": key, "records": records}))
    return [path]
