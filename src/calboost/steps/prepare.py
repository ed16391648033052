"""Read and clean one dataset."""

import hashlib
import json
import logging
from pathlib import Path

import numpy as np

from calboost.config.datasets import Dataset, Limits
from calboost.data.prepare import prepare
from calboost.digest import file_digest
from calboost.files import atomic, write_text
from calboost.report.terminal import reading_text
from calboost.steps import Job

log = logging.getLogger(__name__)


def run(job: Job) -> None:
    name, paths = job.spec["name"], [Path(path) for path in job.spec["files"]]
    data = prepare(Dataset(**job.spec["dataset"]), paths, Limits(**job.spec["limits"]))
    fingerprint = hashlib.sha256(np.ascontiguousarray(data.X).data)
    fingerprint.update(data.y.tobytes())
    info = {
        "dataset": name,
        "rows_read": data.rows_read,
        "rows_dropped": data.rows_read - len(data.y),
        "positives": int(data.y.sum()),
        "negatives": int((~data.y).sum()),
        "features": data.X.shape[1],
        "fingerprint": fingerprint.hexdigest()[:16],
        "files": [[path.name, file_digest(path)] for path in paths],
        "notes": data.notes,
        "warnings": data.warnings,
    }
    log.info(reading_text(info))
    with atomic(job.output("data.npz")) as scratch:
        np.savez(scratch, X=data.X, y=data.y)
    write_text(job.output("info.json"), json.dumps(info, indent=1))
