"""What `compare` prints, from the tables alone. So it need not wait for figures or a model."""

import sys

from calboost.config.cautions import cautions as about_the_config
from calboost.config.experiment import experiment_of
from calboost.config.model import Config
from calboost.core.notice import Wording
from calboost.data.info import Info
from calboost.report.comparison.cautions import cautions
from calboost.report.comparison.terminal import results_text
from calboost.report.verdict import verdict_of
from calboost.workflow.layout import Layout, wildcard
from calboost.workflow.tables import read_results


def answer(config: Config, wording: Wording, started: float) -> str:
    """In the folder of the run, which began at the time `started`."""
    layout = Layout()
    experiment = experiment_of(config)
    results = read_results(experiment, layout.store / "tables.sha256")
    [name] = config.datasets
    info_file = layout.store / "prepared" / wildcard(name) / "info.json"
    info = Info.load(info_file)
    notices = [*about_the_config(experiment), *cautions(results)]
    [intervals] = results["splits"]["intervals"]
    parts = [
        verdict_of(results, [info], notices, wording),
        results_text(results["ranking"], results["comparisons"], intervals, bool(info.prices)),
    ]
    job_has_shown_it = info_file.stat().st_mtime > started and sys.stdout.isatty()
    if not job_has_shown_it:
        parts.append(f"\n{info.reading_text()}")
    return "\n".join(parts)
