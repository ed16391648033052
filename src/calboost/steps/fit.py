"""Run every repeat of one dataset, spread over the job's threads."""

import json
import logging
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from calboost.config.methods import Method
from calboost.config.model import Protocol, varied
from calboost.digest import derive_seed
from calboost.experiment.score import Records, run_repeat
from calboost.files import write_text
from calboost.steps import Job

log = logging.getLogger(__name__)

QUIET_SECONDS = 5


def run(job: Job) -> None:
    name, protocol = job.spec["name"], Protocol(**job.spec["protocol"])
    methods = [Method(**method) for method in job.spec["methods"]]
    with np.load(job.input("data.npz")) as data:
        X, y = data["X"], data["y"]
    splits = np.load(job.input("splits.npy"))

    def work(repeat: int) -> tuple[Records, Records]:
        seed = derive_seed(protocol.seed, name, repeat, "fit")
        return run_repeat(X, y, splits[repeat], methods, job.spec["costs"], protocol, seed)

    result: dict[str, Records] = {"runs": [], "bins": []}
    spoke = time.monotonic()
    with ThreadPoolExecutor(job.threads) as pool:
        for repeat, parts in enumerate(pool.map(work, range(len(splits)))):
            for records, part in zip(result.values(), parts):
                for row in part:
                    method = varied(row["method"], job.spec["variation"])
                    records.append(row | {"dataset": name, "method": method, "repeat": repeat})
            if time.monotonic() - spoke > QUIET_SECONDS:
                log.info("Fitting %s: %d of %d repeats done", name, repeat + 1, len(splits))
                spoke = time.monotonic()
    write_text(job.outputs[0], json.dumps(result))
