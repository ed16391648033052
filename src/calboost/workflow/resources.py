"""A job's threads, memory and time, from the size of its data.

None of them depends on the number of cores, which differs between a cluster's nodes. Snakemake
lowers the threads to what there is, and asks again once the data is prepared.
"""

from calboost.workflow.job import Job
from calboost.workflow.layout import file_for

LOCAL_MB = 20  # larger files are read on the cluster, if there is one
SECONDS_PER_ROUND_AND_MB = 0.002  # several times what docs/performance.md measures


def file_megabytes(prepare: Job) -> float:
    paths = [file_for(s) for _, dataset in prepare.arguments["datasets"] for s in dataset.sources]
    return sum(path.stat().st_size for path in paths if path.exists()) / 1e6


def prepare_memory(prepare: Job) -> int:
    """Text cells take several times their size on disk, and a packed file may hold many more."""
    return int(500 + 30 * file_megabytes(prepare))


def prepare_minutes(prepare: Job) -> int:
    return 5 + prepare_memory(prepare) // 1000


def _megabytes(fit: Job) -> float:
    paths = [dataset.arrays for dataset in fit.arguments["datasets"]]
    return sum(path.stat().st_size for path in paths if path.exists()) / 1e6


def fit_threads(fit: Job, alone: bool) -> int:
    """Small datasets run side by side. A large or a lone one spreads its repeats over the cores."""
    repeats = max(trial.splitting["repeats"] for trial in fit.arguments["trials"])
    return len(fit.arguments["datasets"]) * int(repeats if alone or _megabytes(fit) > 4 else 1)


def fit_memory(fit: Job, threads: int) -> int:
    """The table once, and in each thread a split of it and its encoding."""
    return int(500 + _megabytes(fit) * (1 + 4 * threads))


def fit_minutes(fit: Job, threads: int) -> int:
    rounds = sum(
        trial.splitting["repeats"] * (one.recipe.cv or 1) * getattr(member, "rounds", 100)
        for trial in fit.arguments["trials"]
        for fits in trial.fits.values()
        for one in fits.values()
        for member in one.recipe.members
    )
    return int(10 + rounds * _megabytes(fit) * SECONDS_PER_ROUND_AND_MB / threads / 60)
