"""Fill numba's cache once, so that parallel jobs do not each compile the kernels."""

from pathlib import Path

import numpy as np

from calboost.boosting.features import encode
from calboost.boosting.options import Booster
from calboost.boosting.training import train
from calboost.workflow.job import Job


def run(job: Job) -> list[Path]:
    X, y = np.eye(4), np.arange(4) < 2
    train(Booster(), encode(X), y).vote(X)
    return []
