"""The report: one HTML page that needs no other file."""

import base64
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from calboost.core.notice import Notice, Wording
from calboost.evaluation.metrics import metric_named
from calboost.evaluation.results import Results, table_text
from calboost.replication import published
from calboost.report import answer, latex, words
from calboost.report.comparison import findings, methods, protocol
from calboost.report.comparison import views as comparison
from calboost.report.deciding import views as deciding
from calboost.report.deciding.page import parts_of
from calboost.report.drawing import drawings
from calboost.report.provenance import Provenance
from calboost.report.replication import views as replication
from calboost.report.replication.findings import class_balancing
from calboost.report.view import Best, View

TYPES = {
    "png": "image/png",
    "pdf": "application/pdf",
    "csv": "text/csv",
    "tex": "text/plain",
    "yaml": "text/plain",
}
MOST_CURVES = 6  # in a figure that opens the page


class Picture(NamedTuple):
    title: str
    caption: str
    pdf: bytes
    pngs: dict[str, bytes]  # by file name


def render(
    results: Results,
    drawn: dict[str, list[Path]],
    provenance: Provenance,
    cautions: list[Notice],
    wording: Wording,
) -> str:
    """`drawn` has each figure's PDF and then its PNGs. `wording` must give safe HTML."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("calboost.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "embed": _embed,
        "csv": table_text,
        "number": words.number,
        "worded": lambda notice: Markup(wording(notice)),
    }
    environment.tests["best"] = lambda cell: isinstance(cell, Best)
    environment.globals |= {
        "results": results,
        "experiment": results.experiment,
        "cautions": cautions,
        "other_metric": findings.other_metric(results),
        "explain": methods.explain,
        "figures": {name: _picture(name, files) for name, files in drawn.items()},
        "views": _views(results),
        "provenance": provenance,
        "words": words,
        "protocol": protocol,
        "latex": latex,
        "shown": [],  # the figures and tables so far, which gives each its number
    }
    if results.experiment.own_table:
        return environment.get_template("decision.html").render(parts_of(results, provenance))
    return environment.get_template("study.html").render(_parts_of_a_study(results, list(drawn)))


def _parts_of_a_study(results: Results, drawn: list[str]) -> dict[str, object]:
    return {
        "reconstructed": results.experiment.protocol.boosting.reconstructed,
        "answer": answer.in_full(results),
        "class_balancing": class_balancing,
        "all_positive": findings.all_positive(results),
        "key_figure": _key_figure(results, drawn),
        "claims": replication.claims(results) if "claims" in results else [],
        "metrics": list(map(metric_named, results.metrics)),
        "published": published,
    }


def _picture(name: str, files: list[Path]) -> Picture:
    drawing = drawings()[name]
    pdf, *pngs = files
    pages = {png.name: png.read_bytes() for png in pngs}
    return Picture(drawing.title, drawing.caption, pdf.read_bytes(), pages)


def _views(results: Results) -> dict[str, View]:
    views = {name: view(results) for name, view in comparison.VIEWS.items()}
    for name, view in replication.VIEWS.items():
        if name in results and len(results[name]):
            views[name] = view(results)
    if results.experiment.own_table:
        views |= deciding.views(results)
    return views | replication.of_questions(results)


def _embed(content: str | bytes, kind: str) -> str:
    data = content.encode() if isinstance(content, str) else content
    return f"data:{TYPES[kind]};base64,{base64.b64encode(data).decode()}"


def _key_figure(results: Results, drawn: list[str]) -> str:
    """The one that shows the answer."""
    preferred = ["brier_areas", "sensitivity"]
    if len(results.methods) > MOST_CURVES or findings.other_metric(results):
        preferred.append("critical_difference")
    return next((name for name in preferred if name in drawn), "fig2_average_cost")
