"""What happens as a run starts and ends. Snakemake calls none of it in a dry run."""

import atexit
import pickle
import re
import shutil
import sys
import threading
from pathlib import Path

from calboost.files import PARTIAL
from calboost.workflow.job import Job, altered
from calboost.workflow.plan import Plan


def order_file(plan: Plan, job: Job) -> Path:
    return plan.layout.orders / f"{job.name}.{job.key}"


def start(plan: Plan) -> None:
    """Hand each job its order in a file, since a command line holds too little."""
    shutil.rmtree(plan.layout.orders, ignore_errors=True)
    layout = plan.layout
    for folder in (layout.results, layout.figures):  # an interrupted run may leave these
        for scratch in folder.glob(f"{PARTIAL}*"):
            shutil.rmtree(scratch)
    for job in plan.jobs.values():
        order_file(plan, job).parent.mkdir(parents=True, exist_ok=True)
        order_file(plan, job).write_bytes(pickle.dumps(job))
    for path in filter(Path.exists, map(Path, altered(plan.jobs["score"].receipt))):
        print(f"{path} was changed by hand, so it will be written again.", file=sys.stderr)


def succeed(plan: Plan) -> None:
    for thread in threading.enumerate():  # Snakemake's rate limit would delay the exit by a second
        if isinstance(thread, threading.Timer):
            thread.cancel()
    _tidy(plan)
    layout = plan.layout
    if all(plan.jobs[name].current() for name in ("score", "report")):
        lines = (
            layout.verdict.read_text("utf-8"),
            *(f"Model:   {path}" for path in plan.jobs["model"].outputs if path == layout.model),
            f"Report:  {layout.report}",
            f"Figures: {layout.figures}/",
        )
        atexit.register(print, "", *lines, sep="\n")  # after Snakemake's last words


def fail(plan: Plan) -> None:
    """Snakemake's own account of a failed job is long, so end on the cause."""
    for job in plan.jobs.values():
        order = order_file(plan, job)
        ran = (
            job.log.exists() and order.exists() and job.log.stat().st_mtime >= order.stat().st_mtime
        )
        if ran and (cause := re.search(r"^Error: .*", job.log.read_text("utf-8"), re.M | re.S)):
            print(f"\n{cause[0]}", file=sys.stderr, end="")
    _tidy(plan)


def _tidy(plan: Plan) -> None:
    """Once there are new tables, remove what was made from the old ones and not made again."""
    layout, score = plan.layout, plan.jobs["score"]
    shutil.rmtree(layout.orders, ignore_errors=True)
    if not score.current():
        return
    for job in plan.jobs.values():
        # Files with no receipt are a checkout's own figures, unless format 1 left them.
        made_here = job.receipt.exists() or layout.format_1.exists()
        if score.receipt in job.after and made_here and job.orphaned():
            for path in [*job.owns, job.receipt]:
                path.unlink(missing_ok=True)
    shutil.rmtree(layout.format_1, ignore_errors=True)
