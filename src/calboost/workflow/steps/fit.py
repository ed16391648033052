"""Make the fits that the store lacks. Datasets run in processes, and their repeats in threads."""

import json
import operator
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from calboost.boosting.options import Booster
from calboost.boosting.training import train
from calboost.data.arrays import Arrays
from calboost.data.split import TEST
from calboost.errors import about
from calboost.experiment import balancing as class_balancing
from calboost.experiment import predictions
from calboost.experiment.predict import Repeat, repeats_of
from calboost.files import atomic, write_text
from calboost.progress import Progress
from calboost.workflow.effort import in_processes
from calboost.workflow.job import Job, read_record
from calboost.workflow.store import Stored, Trial


def run(
    job: Job, datasets: list[Stored], trials: list[Trial], balancing: dict[str, Any] | None
) -> list[Path]:
    threads = max(1, job.threads // len(datasets))
    largest_first = sorted(datasets, key=lambda dataset: -dataset.arrays.stat().st_size)
    tasks = [partial(_complete, job, trials, threads, dataset) for dataset in largest_first]
    tasks += [partial(_balance, job, one, **balancing) for one in largest_first if balancing]
    if len(datasets) > 1:  # so that the processes inherit the kernels, and do not each compile them
        fits = (fit for trial in trials for fits in trial.fits.values() for fit in fits.values())
        boosters = (m for fit in fits for m in fit.recipe.members if isinstance(m, Booster))
        for learner in {booster.learner for booster in boosters}:
            train(Booster(learner=learner), np.eye(2), np.arange(2) < 1).vote(np.eye(2))
    progress = Progress("Fitting", len(tasks), "experiments")
    done = in_processes(operator.call, tasks, job.threads // threads, progress)
    return [path for paths in done for path in paths]


def _complete(job: Job, trials: list[Trial], threads: int, dataset: Stored) -> list[Path]:
    data = Arrays.load(dataset.arrays)
    bases = [dataset.basis(trial) for trial in trials]
    for folder in set(dataset.folder.glob("fits/*")) - set(bases):  # of other rows or other code
        shutil.rmtree(folder)
    total = sum(len(trial.fits) * trial.splitting["repeats"] for trial in trials)
    progress = Progress(f"Fitting {dataset.name}", total, "repeats of a method")
    written = []
    with about(f"dataset {dataset.name}"), ThreadPoolExecutor(threads) as pool:
        for trial, basis in zip(trials, bases):
            repeats = repeats_of(
                data, dataset.name, dataset.splitting(trial), trial.train_on_validation
            )
            with atomic(basis / "rows.npz") as scratch:
                np.savez_compressed(scratch, test=[repeat.roles == TEST for repeat in repeats])
            written.append(basis / "rows.npz")
            for fits in dataset.fits(trial).values():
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
    return written


def _balance(job: Job, dataset: Stored, code: str, **options: Any) -> list[Path]:
    path, key = dataset.balancing_file, dataset.key(code, options)
    if read_record(path).get("key") != key:
        records = list(class_balancing.run(Arrays.load(dataset.arrays), dataset.name, **options))
        job.verify()
        write_text(path, json.dumps({"key": key, "records": records}))
    return [path]
