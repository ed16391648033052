"""What the terminal says at the end of a run: the answer, and the warnings that go with it."""

from calboost.core.notice import Notice, Wording
from calboost.data.info import Info
from calboost.evaluation.results import Results
from calboost.report import answer
from calboost.report.deciding import distrust, segments


def verdict_of(
    results: Results, datasets: list[Info], cautions: list[Notice], worded: Wording
) -> str:
    """`cautions` are about the methods."""
    lines = answer.in_brief(results) + [f"Warning: {worded(notice)}" for notice in cautions]
    if results.experiment.own_table:
        lines += _about_one_table(results, datasets[0], worded)
    else:
        for info in datasets:
            lines += [f"Warning about {info.dataset}: {worded(doubt)}" for doubt in info.doubts]
    return "\n".join(lines)


def _about_one_table(results: Results, info: Info, worded: Wording) -> list[str]:
    lines = [f"Warning: {worded(notice)}" for notice in distrust.warnings(results, info)]
    lines += [f"Note: {worded(notice)}" for notice in info.harmless]
    if "segments" in results:
        lines += ["", segments.errors(results).as_text(), "", segments.gains(results).as_text()]
    return lines
