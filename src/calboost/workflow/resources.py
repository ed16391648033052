"""A job's threads, memory and time, from the size of its input. A second attempt gets double.

None of them depends on the number of cores, which differs between a cluster's nodes. Snakemake
lowers the threads to what there is, and asks again once the input exists.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from calboost.evaluation.experiment import Experiment

LOCAL_MB = 20  # larger files are read on the cluster, if there is one
SMALL_MB = 4  # of prepared rows, below which a dataset shares the cores with others
BASE_MB = 500
MB_PER_FILE_MB = 30  # text cells take several times their size on disk, and a file may be packed
COPIES_PER_THREAD = 4  # a split of the rows, and its encodings
PREPARE_MINUTES = 5
PREPARE_MB_PER_MINUTE = 30
FIT_MINUTES = 10
DRIVER_THREADS = 3  # for the splits in which the drivers of one table are measured
MODEL_THREADS = 64  # that the trees of one fit can share
SECONDS_PER_ROUND_AND_MB = 0.002  # several times what the benchmarks measure
USUAL_ROUNDS = 100  # that a member with none is taken to be worth


class Inputs(Protocol):
    """The part of a job's inputs that its size follows."""

    rows: str
    files: list[str]


def megabytes(paths: Iterable[str | Path]) -> float:
    """Of those that exist."""
    return sum(path.stat().st_size for path in map(Path, paths) if path.exists()) / 1e6


def prepare_memory(wildcards: object, input: Inputs, attempt: int) -> int:
    return attempt * int(BASE_MB + MB_PER_FILE_MB * megabytes(input.files))


def prepare_minutes(wildcards: object, input: Inputs, attempt: int) -> int:
    return attempt * int(PREPARE_MINUTES + megabytes(input.files) / PREPARE_MB_PER_MINUTE)


class FitNeeds:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment

    def threads(self, wildcards: object, input: Inputs) -> int:
        """Small datasets run side by side. A large or lone one takes a thread for each repeat."""
        if len(self.experiment.datasets) > 1 and megabytes([input.rows]) <= SMALL_MB:
            return 1
        return max(protocol.splitting.count for protocol in self.experiment.protocols.values())

    def memory(self, wildcards: object, input: Inputs, threads: int, attempt: int) -> int:
        copies = 1 + COPIES_PER_THREAD * threads
        return attempt * int(BASE_MB + copies * megabytes([input.rows]))

    def minutes(self, wildcards: object, input: Inputs, threads: int, attempt: int) -> int:
        seconds = self._rounds() * megabytes([input.rows]) * SECONDS_PER_ROUND_AND_MB / threads
        return attempt * int(FIT_MINUTES + seconds / 60)

    def _rounds(self) -> int:
        """Of boosting on one dataset, at most."""
        rounds = 0
        for trial in self.experiment.trials.values():
            recipe = trial.recipe()
            fits = trial.protocol.splitting.count * (recipe.cv or 1) * len(self.experiment.costs)
            rounds += fits * sum(getattr(m, "rounds", USUAL_ROUNDS) for m in recipe.members)
        return rounds
