"""Download, read and clean some datasets. It runs before any fit, so that bad input fails early."""

import json
import logging
from dataclasses import asdict
from functools import partial
from pathlib import Path

from calboost.boosting.encoding import width
from calboost.config.datasets import Dataset, Limits, Remote
from calboost.config.model import Split
from calboost.data.costs import mean_ratio
from calboost.data.download import keep
from calboost.data.prepare import prepare, reading_text
from calboost.data.split import check_enough
from calboost.digest import file_digest
from calboost.errors import about
from calboost.files import write_text
from calboost.progress import Progress
from calboost.workflow.effort import in_processes
from calboost.workflow.job import Job
from calboost.workflow.layout import file_for
from calboost.workflow.store import Stored

log = logging.getLogger(__name__)


def run(
    job: Job,
    datasets: list[tuple[Stored, Dataset]],
    mirrors: list[str],
    limits: Limits,
    splits: list[Split],
) -> list[Path]:
    work = partial(_prepare, mirrors, limits, splits)
    progress = Progress("Reading", len(datasets), "datasets")
    return [path for paths in in_processes(work, datasets, job.threads, progress) for path in paths]


def _prepare(
    mirrors: list[str], limits: Limits, splits: list[Split], entry: tuple[Stored, Dataset]
) -> list[Path]:
    (stored, dataset), downloads = entry, []
    paths = [file_for(source) for source in dataset.sources]
    with about(f"dataset {stored.name}"):
        for source, path in zip(dataset.sources, paths):
            if isinstance(source, Remote):
                keep(source, path, mirrors, limits)
                downloads.append(path)
        read = prepare(dataset, paths, limits)
        data = read.arrays
        for split in splits:
            check_enough(data.y, split.validation, split.test)
    info = {
        "dataset": stored.name,
        "rows_read": read.rows_read,
        "rows_dropped": read.rows_read - len(data.y),
        "positives": int(data.y.sum()),
        "negatives": int((~data.y).sum()),
        "features": width(data.X, data.levels),
        "balance": dataset.balance,
        "fingerprint": data.fingerprint(),
        "files": [[path.name, file_digest(path)] for path in paths],
        "notes": read.notes,
        "doubts": read.doubts,
        "warnings": read.doubts + read.warnings,
        "classes": read.classes,
        "costs": read.costs and read.costs.plain(),
        "ratio": None if data.costs is None else mean_ratio(data.costs),
        "schema": asdict(read.schema),
    }
    log.info(reading_text(info))
    data.save(stored.arrays)
    write_text(stored.info_file, json.dumps(info, indent=1))
    return [*downloads, stored.arrays, stored.info_file]
