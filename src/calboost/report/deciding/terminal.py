"""The answer on one table, short enough for one screen. The page has the rest."""

from html import escape
from typing import NamedTuple

from calboost.core.notice import Notice, Wording, few_of_each
from calboost.evaluation.results import Results
from calboost.report.comparison.cautions import cautions
from calboost.report.deciding import answer, segments, switching, views
from calboost.report.deciding.warnings import warnings
from calboost.report.view import View

Block = list[str] | View  # lines, or a table


class Answer(NamedTuple):
    blocks: list[Block]

    def as_text(self) -> str:
        texts = [b.as_text() if isinstance(b, View) else "\n".join(b) for b in self.blocks]
        return "\n\n".join(texts)

    def as_html(self) -> str:
        """For a notebook."""
        pieces = []
        for block in self.blocks:
            if isinstance(block, View):
                pieces.append(block.as_html())
            else:
                pieces += [f"<p>{escape(line)}</p>" for line in block]
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(pieces)}</div>'


def all_warnings(results: Results) -> list[Notice]:
    [info] = results.infos
    return [*cautions(results), *warnings(results, info)]


def answer_of(results: Results, worded: Wording) -> Answer:
    [info] = results.infos
    lines = [
        answer.own_part(results),
        *switching.recalibrating(results),
        *answer.rivals(results),
        *answer.about_the_totals(results),
        *answer.assumed(results),
    ]
    notices = {"Avoided": info.avoided, "Warning": all_warnings(results), "Note": info.harmless}
    for heading, found in notices.items():
        lines += [f"{heading}: {worded(notice)}" for notice in few_of_each(found)]
    opening = [answer.headline(results), *switching.verdict(results)]
    blocks: list[Block] = [opening, views.totals(results), lines]
    if "segments" in results:
        blocks.append(segments.errors(results))
        if results.experiment.design.prior:
            blocks.append([segments.UNWEIGHTED])
    return Answer(blocks)


def verdict(results: Results, worded: Wording) -> str:
    return answer_of(results, worded).as_text()
