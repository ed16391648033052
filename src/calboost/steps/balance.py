"""Run the class-balancing experiment on one dataset."""

import json

import numpy as np

from calboost.boosting.options import Booster
from calboost.config.model import ClassBalancing
from calboost.data.split import stream
from calboost.experiment.balancing import run_repeat
from calboost.files import write_text
from calboost.steps import Job


def run(job: Job) -> None:
    name, options = job.spec["name"], ClassBalancing(**job.spec["options"])
    booster = Booster(learner=job.spec["learner"], rounds=job.spec["rounds"])
    with np.load(job.input("data.npz")) as data:
        X, y = data["X"], data["y"]
    records = [
        record | {"dataset": name}
        for repeat in range(options.repeats)
        for record in run_repeat(
            X,
            y,
            booster,
            stream(job.spec["seed"], name, repeat, "thin"),
            options.skews,
            options.shrinkage,
            options.max_negatives,
        )
    ]
    write_text(job.outputs[0], json.dumps(records))
