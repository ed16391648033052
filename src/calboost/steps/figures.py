"""Draw the figures that the outputs name, each as PNG and PDF."""

from calboost.files import atomic
from calboost.report.figures import FIGURES
from calboost.report.style import journal_style, save
from calboost.steps import Job
from calboost.tables import read_table


def run(job: Job) -> None:
    tables = {path.stem: read_table(path) for path in job.inputs}
    with journal_style():
        for name in dict.fromkeys(path.stem for path in job.outputs):
            figure = FIGURES[name](tables, job.spec["datasets"], job.spec["methods"])
            for suffix in ("png", "pdf"):
                with atomic(job.output(f"{name}.{suffix}")) as scratch:
                    save(figure, scratch)
