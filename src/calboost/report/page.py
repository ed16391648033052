"""The report: one HTML page that needs no other file."""

import base64
import struct
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from calboost.analysis.balancing import pooled
from calboost.analysis.published import cost_error
from calboost.report.findings import Tables, findings, wins

MOST_ROWS = 400  # a longer table is left to its CSV file


def render(
    tables: Tables, images: dict[str, bytes], config: dict[str, Any], provenance: dict[str, Any]
) -> str:
    environment = Environment(
        loader=PackageLoader("calboost.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["cell"] = _cell
    pictures = {
        name: {"data": base64.b64encode(png).decode(), "width": struct.unpack(">I", png[16:20])[0]}
        for name, png in images.items()
    }
    return environment.get_template("page.html").render(
        findings=findings(tables),
        tables=tables | _derived(tables),
        images=pictures,
        config=config,
        provenance=provenance,
        cost_error=cost_error,
        most_rows=MOST_ROWS,
    )


def _derived(tables: Tables) -> Tables:
    counts = wins(tables["comparisons"], list(tables["ranks"]["method"]))
    derived = {"wins": counts.rename_axis("cheaper than →").reset_index()}
    if (points := tables.get("agreement")) is not None:
        by_dataset = points.groupby("dataset")
        table = by_dataset["agrees"].agg(points="size", agree="sum")
        errors = {name: cost_error(block) for name, block in by_dataset}
        derived["agreement_by_dataset"] = table.assign(cost_error=errors).reset_index()
    if (areas := tables.get("brier_areas")) is not None:
        means = areas.groupby("method")[["area", "published", "rank", "published_rank"]].mean()
        derived["areas_by_method"] = means.sort_values("rank").reset_index()
    if (balancing := tables.get("class_balancing")) is not None and len(balancing):
        wide = pooled(balancing).pivot_table("mean", ["metric", "setting", "learner"], "skew")
        derived["balancing_by_skew"] = wide.rename(columns="K = {}".format).reset_index()
    return derived


def _cell(value: Any, column: str) -> str:
    if pd.isna(value):
        return "\N{EN DASH}"
    if not isinstance(value, float):
        return str(value)
    return f"{value:g}" if column == "c" else f"{value:.3f}"
