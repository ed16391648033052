"""Undersample and split one dataset, once per repeat."""

import numpy as np

from calboost.data.split import draw_splits
from calboost.files import atomic
from calboost.steps import Job


def run(job: Job) -> None:
    with np.load(job.input("data.npz")) as data:
        roles = draw_splits(data["y"], job.spec["name"], **job.spec["options"])
    with atomic(job.outputs[0]) as scratch:
        np.save(scratch, roles)
