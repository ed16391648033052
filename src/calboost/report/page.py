"""The report: one HTML page that needs no other file."""

import base64
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from calboost import report
from calboost.analysis import Results, published
from calboost.analysis.claims import CLAIMS, OURS
from calboost.analysis.evidence import LABELS
from calboost.analysis.metrics import METRICS
from calboost.errors import KEY, flag_for
from calboost.report import decisions, findings, latex, words
from calboost.report.views import Best, View
from calboost.tables import table_text

TYPES = {
    "png": "image/png",
    "pdf": "application/pdf",
    "csv": "text/csv",
    "tex": "text/plain",
    "yaml": "text/plain",
}


def render(
    results: Results,
    answer: list[str],
    warnings: list[str],
    views: dict[str, View],
    drawn: dict[str, list[Path]],
    provenance: dict[str, Any],
) -> str:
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
        "keys": _keys,
    }
    environment.tests["best"] = lambda cell: isinstance(cell, Best)
    figures = {
        name: {
            **report.figures()[name]._asdict(),
            "pngs": {png.name: png.read_bytes() for png in pngs},
            "pdf": pdf.read_bytes(),
        }
        for name, (pdf, *pngs) in drawn.items()
    }
    environment.globals |= {
        "results": results,
        "config": results.config,
        "findings": answer,
        "all_positive": warnings,
        "figures": figures,
        "key_figure": _key_figure(results, list(figures)),
        "views": views,
        "claims": _claims(results) if "claims" in results else [],
        "provenance": provenance,
        "readings": decisions.readings(results) if "capacity" in results else {},
        "metrics": METRICS,
        "words": words,
        "latex": latex,
        "published": published,
        "shown": [],  # the figures and tables so far, which gives each its number
    }
    return environment.get_template("page.html").render()


def _keys(message: str) -> Markup:
    """Each key of the config that a message names, with the flag that sets it."""
    both = Markup("<code>{}</code> (<code>{}</code>)")
    pieces = KEY.split(message)
    return Markup().join(both.format(p, flag_for(p)) if k % 2 else p for k, p in enumerate(pieces))


def _embed(content: str | bytes, kind: str) -> str:
    data = content.encode() if isinstance(content, str) else content
    return f"data:{TYPES[kind]};base64,{base64.b64encode(data).decode()}"


def _key_figure(results: Results, drawn: list[str]) -> str:
    """The one that shows the answer."""
    crowded = ["critical_difference"] * (len(results.methods) > 6)
    return next(
        n for n in ["brier_areas", "sensitivity", *crowded, "fig2_average_cost"] if n in drawn
    )


def _claims(results: Results) -> list[dict[str, Any]]:
    """Each claim with its verdict, and its numbers as a table."""
    verdicts = results["claims"].set_index("name")["verdict"]
    numbers, labels, found = results["claim_numbers"], results.labels | LABELS, []
    for claim in CLAIMS:
        data: pd.DataFrame = numbers[numbers["name"] == claim.name]
        rows = [
            [str(dataset), *map(words.number, block["value"]), block["outcome"].iloc[0]]
            for dataset, block in data.groupby("dataset", sort=False)
        ]
        head = ["Dataset", *data["of"].drop_duplicates().map(labels), "Outcome"]
        view = View(f"{claim.measure.text}.", head, rows, data, prose=True)
        verdict = findings.VERDICTS[verdicts[claim.name]].removeprefix("is ")
        found.append(
            claim._asdict() | {"view": view, "verdict": verdict, "ours": claim.source == OURS}
        )
    return found
