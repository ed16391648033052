"""What every rule runs: python -m calboost.workflow JOB_FILE THREADS."""

import gc
import importlib
import logging
import os
import pickle
import sys
from pathlib import Path

from calboost.errors import InputError, listing
from calboost.workflow.effort import set_up_process
from calboost.workflow.job import Job, altered

THREAD_POOLS = ("OMP", "OPENBLAS", "MKL", "NUMBA")

log = logging.getLogger("calboost")


def main(file: str, threads: str) -> int:
    # A job spends its threads on repeats, so no library may start more.
    os.environ.update({f"{pool}_NUM_THREADS": "1" for pool in THREAD_POOLS})
    set_up_process()
    if not Path(file).exists():
        log.error("Error: the config changed during the run, or it was run with --no-hooks.")
        return 1
    gc.disable()  # a short job would spend a fifth of its time collecting among its imports
    job: Job = pickle.loads(Path(file).read_bytes())
    job.threads = int(threads)
    log.addHandler(logging.FileHandler(job.log, "w", "utf-8"))
    try:
        run(job)
    except (InputError, OSError) as error:
        log.error("Error: %s", error)
        return 1
    except Exception:
        log.exception("Error: the job %s crashed.", job.name)
        return 1
    gc.freeze()  # and as much again on the way out
    return 0


def run(job: Job) -> None:
    job.verify()
    if changed := [path for receipt in job.after for path in altered(receipt)]:
        raise InputError(f"{listing(changed)} changed while the run was under way. Run it again.")
    step = importlib.import_module(f"calboost.workflow.steps.{job.step}")
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    written = step.run(job, **job.arguments, **job.settings)
    job.verify()
    for path in set(job.owns) - {*job.outputs, *written}:
        path.unlink(missing_ok=True)
    job.sign([*job.outputs, *written])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
