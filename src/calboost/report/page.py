"""The step that writes one HTML page that needs no other file, and the LaTeX."""

import base64
import re
import shlex
from collections.abc import Mapping
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from calboost.core.notice import Wording, flag_for
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.results import Results, table_text
from calboost.report import latex, words
from calboost.report.comparison import findings, methods, protocol
from calboost.report.comparison import views as comparison
from calboost.report.comparison.cautions import cautions
from calboost.report.contents import Contents
from calboost.report.drawing import Drawing
from calboost.report.view import Best, View

NEW_ROWS = "next_month.csv"
TYPES = {
    "png": "image/png",
    "pdf": "application/pdf",
    "csv": "text/csv",
    "tex": "text/plain",
    "yaml": "text/plain",
}
WITHOUT_A_FLAG = "decide", "calibration"


class ForThePage(Wording):
    """HTML, with both the key and the flag, since either may have made the page."""

    def text(self, plain: str) -> str:
        return escape(plain)

    def option(self, name: str) -> str:
        if name in WITHOUT_A_FLAG:
            return f"<code>{name}</code>"
        return f"<code>{name}</code> (<code>{flag_for(name)}</code>)"


class Provenance(NamedTuple):
    study: str | None  # None for the paper's
    config: str  # as YAML that a user could run
    effective_config: str  # every key with its value in force
    commit: str
    versions: dict[str, str]
    origins: dict[str, str]  # of each classifier from outside calboost
    as_shipped: bool  # whether a clone runs this very config under that study's name
    addresses: dict[str, list[str]]  # by dataset, the first for each file that is downloaded
    command: str | None = None  # the call of `compare`, if that made the result
    model: str | None = None  # the path of the saved one

    @property
    def predict_command(self) -> str:
        model = str(self.model)
        return shlex.join(["calboost", "predict", model, NEW_ROWS, "--out", "decisions.csv"])


def documents_of(experiment: Experiment) -> list[str]:
    """Their paths in results/."""
    tables = [f"latex/{name}.tex" for name in ("protocol", *comparison.views_of(experiment))]
    return [*tables, "config.yaml", "report.html"]


class Picture(NamedTuple):
    title: str
    caption: str
    pdf: bytes
    pngs: dict[str, bytes]  # by file name


def documents(
    contents: Contents, results: Results, drawn: Mapping[str, bytes], provenance: Provenance
) -> dict[str, str]:
    """By their paths in results/. `drawn` has the figures' files, by name."""
    views = {name: view(results) for name, view in comparison.views_of(results.experiment).items()}
    files = {f"latex/{name}.tex": latex.table(name, view) for name, view in views.items()}
    return files | {
        "latex/protocol.tex": latex.paragraph(protocol.protocol(results)),
        "config.yaml": provenance.effective_config,
        "report.html": _render(contents, results, views, drawn, provenance),
    }


def _render(
    contents: Contents,
    results: Results,
    views: dict[str, View],
    drawn: Mapping[str, bytes],
    provenance: Provenance,
) -> str:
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
        "worded": lambda notice: Markup(ForThePage()(notice)),
    }
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.tests["best"] = lambda cell: isinstance(cell, Best)
    drawings = contents.figures_of(results.experiment)
    parts = contents.parts(results)
    environment.globals |= parts | {
        "results": results,
        "experiment": results.experiment,
        "cautions": cautions(results),
        "other_metric": findings.other_metric(results),
        "explain": methods.as_it_ran,
        "figures": {drawing.name: _picture(drawing, results, drawn) for drawing in drawings},
        "views": views | parts["views"],
        "provenance": provenance,
        "words": words,
        "new_rows": NEW_ROWS,
        "protocol": protocol,
        "latex": latex,
        "shown": [],  # the figures and tables so far, which gives each its number
    }
    return environment.get_template(contents.template).render()


def _picture(drawing: Drawing, results: Results, drawn: Mapping[str, bytes]) -> Picture:
    is_its_page = re.compile(rf"{drawing.name}(_p\d+)?\.png").fullmatch
    pages = {name: content for name, content in drawn.items() if is_its_page(name)}
    return Picture(drawing.title, drawing.caption_for(results), drawn[f"{drawing.name}.pdf"], pages)


def _embed(content: str | bytes, kind: str) -> str:
    data = content.encode() if isinstance(content, str) else content
    return f"data:{TYPES[kind]};base64,{base64.b64encode(data).decode()}"
