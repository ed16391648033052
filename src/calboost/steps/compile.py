"""Fill numba's cache once, so that parallel jobs do not each compile the kernels."""

import numpy as np

from calboost.boosting.features import encode
from calboost.boosting.options import Booster
from calboost.boosting.training import train
from calboost.files import write_text
from calboost.steps import Job


def run(job: Job) -> None:
    X, y = np.eye(4), np.arange(4) < 2
    train(Booster(), encode(X), y).vote(X)
    write_text(job.outputs[0], "")
