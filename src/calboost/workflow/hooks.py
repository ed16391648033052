"""What happens as a run starts and ends. Snakemake calls none of it in a dry run."""

import atexit
import shutil
import sys
import time
from pathlib import Path

from calboost.core.notice import Notice
from calboost.support.files import PARTIAL
from calboost.workflow import events
from calboost.workflow.layout import Layout
from calboost.workflow.messages import FAILED, wording

BEGAN = time.time()
# Where formats 1 and 2 kept their work, inside results/.
EARLIER_STORES = "_work", "_store/datasets", "_store/receipts", "_store/orders"


def start(layout: Layout, cautions: list[Notice]) -> None:
    """Warn before the wait, and clear away what a failed or interrupted run left."""
    for notice in cautions:
        print(f"Warning: {wording()(notice)}", file=sys.stderr)
        events.send(message=f"Warning: {wording()(notice)}")
    for folder in (layout.results, layout.figures):
        for scratch in folder.glob(f"{PARTIAL}*"):
            shutil.rmtree(scratch)
    for failure in _failures(layout):
        failure.unlink()


def succeed(layout: Layout, saves: bool) -> None:
    for name in EARLIER_STORES:
        shutil.rmtree(layout.results / name, ignore_errors=True)
    lines = []
    if _is_new(layout.verdict):
        lines.append(layout.verdict.read_text("utf-8"))
        lines += [f"Report:  {layout.report}", f"Figures: {layout.figures}/"]
    if saves and _is_new(layout.model_note):
        lines.append(where_the_model_is(layout))
    if lines:
        atexit.register(print, "\n".join(["", *lines]))  # after Snakemake's last words


def fail(layout: Layout) -> None:
    """Snakemake's own account of a failed job is long, so end on the cause."""
    for failure in _failures(layout):
        print("\n" + failure.read_text("utf-8"), file=sys.stderr, end="")


def where_the_model_is(layout: Layout) -> str:
    note = layout.model_note.read_text("utf-8") if layout.model_note.exists() else ""
    return f"Model:   {layout.model}\n         {note}".rstrip()


def failed_since(moment: float, layout: Layout) -> bool:
    """Whether a job has given a cause for failing, which one that is interrupted does not."""
    return any(failure.stat().st_mtime >= moment for failure in _failures(layout))


def _is_new(path: Path) -> bool:
    return path.exists() and path.stat().st_mtime > BEGAN


def _failures(layout: Layout) -> list[Path]:
    return sorted(layout.logs.rglob(f"*{FAILED}"))
