"""The tables that an experiment has, and reading them back."""

from pathlib import Path

from calboost.discover import import_all
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.results import TABLES, Results, Table, read_table
from calboost.workflow import checksums
from calboost.workflow.layout import PROJECT

# Tables that ship with calboost: the papers' numbers, and our two readings of the first paper.
SHIPPED = {
    "figures_2015": PROJECT / "data/published/figures_2015.csv",
    "brier_areas_2016": PROJECT / "data/published/brier_areas_2016.csv",
    "paper_summary": PROJECT / "data/reference/paper/summary.csv",
    "reconstructed_summary": PROJECT / "data/reference/reconstructed/summary.csv",
    "seeds_summary": PROJECT / "data/reference/seeds/summary.csv",
}


def all_tables() -> dict[str, Table]:
    for package in ("evaluation", "replication", "deciding"):
        import_all(f"calboost.{package}")
    return dict(sorted(TABLES.items()))


def read_results(experiment: Experiment, tables: Path) -> Results:
    """`tables` is the list of checksums that `score` wrote."""
    files = checksums.verified(tables)
    written = {path.stem: path for path in files if path.suffix == ".csv"}
    sources = SHIPPED | written
    return Results(experiment, list(written), lambda name: read_table(sources[name]))
