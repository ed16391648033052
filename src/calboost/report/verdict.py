"""What the terminal says at the end of a run: the answer, and the warnings that go with it."""

from calboost.core.notice import Notice, Wording
from calboost.data.info import Info
from calboost.evaluation.results import Results
from calboost.report import answer
from calboost.report.deciding import segments
from calboost.report.deciding.findings import advice
from calboost.report.deciding.warnings import warnings as distrusted


def verdict_of(
    results: Results, datasets: list[Info], cautions: list[Notice], worded: Wording
) -> str:
    """`cautions` are about the methods."""
    warnings = [f"Warning: {worded(notice)}" for notice in cautions]
    if results.experiment.own_table:
        [info] = datasets
        return "\n".join([*advice(results), *warnings, *_about_one_table(results, info, worded)])
    for info in datasets:
        warnings += [f"Warning about {info.dataset}: {worded(doubt)}" for doubt in info.doubts]
    return "\n".join([*answer.in_brief(results), *warnings])


def _about_one_table(results: Results, info: Info, worded: Wording) -> list[str]:
    lines = [f"Warning: {worded(notice)}" for notice in distrusted(results, info)]
    lines += [f"Note: {worded(notice)}" for notice in info.harmless]
    if "segments" in results:
        lines += ["", segments.errors(results).as_text(), "", segments.gains(results).as_text()]
    return lines
