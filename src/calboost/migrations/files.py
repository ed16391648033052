"""Earlier formats of model.json, of a reference, and of the folder that `compare` writes."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from calboost.support.files import Plain

if TYPE_CHECKING:
    import pandas as pd

    from calboost.deciding.saved_model import SavedModel

_REMEDY = re.compile(r" (?:If|Set|Name|To use) [^.]*`\w+`[^.]*\.")  # in the keys of `compare`


# Format 1 of a reference listed no metrics, and took its fingerprints after text had been encoded.
METRICS_1 = ["average_cost", "precision", "recall", "f_measure", "brier", "log_loss"]
FINGERPRINTS_1 = "a table with text columns only seems changed, to a reference this old"

# The `compare` of 0e803cf listed its tables and figures, but not these.
UNLISTED = "config.yaml", "model.json", "results/report.html", "results/config.yaml"
UNLISTED_LATEX = (
    "protocol",
    "datasets",
    "costs",
    "costs_by_ratio",
    "ranks",
    "rank_scores",
    "wilcoxon",
)
ITS_STAMP = "# Written by `calboost compare`, which replaces this file at each run.\n"


def schema_of_model(plain: Plain) -> Plain:
    """Format 1 had one list of missing values for all the columns."""
    schema: Plain = plain["schema"]
    if plain["format"] > 1:
        return schema
    fields = [field | {"missing": schema["missing"]} for field in schema["fields"]]
    return {"fields": fields, "as_codes": schema["as_codes"]}


def model_of_format_1(saved: SavedModel) -> SavedModel:
    """It recorded no flags, but its spreads show them. Its decimal mark stays unknown."""
    flags = {
        field.position
        for field, spread in zip(saved.schema.features, saved.spreads)
        if field.categories is None and set(spread.cuts) <= {0, 1}
    }
    fields = tuple(replace(f, is_flag=f.position in flags) for f in saved.schema.fields)
    cautions = tuple(_REMEDY.sub("", caution) for caution in saved.cautions)
    return replace(saved, schema=replace(saved.schema, fields=fields), cautions=cautions)


def reference_source(source: Plain) -> Plain:
    """A reference's protocol.json, as this release would have written it."""
    if source["format"] == 1:
        return source | {"format": 2, "metrics": METRICS_1, "fingerprints": FINGERPRINTS_1}
    return source


def comparable(rows: pd.DataFrame, now: Plain, then: Plain) -> tuple[pd.DataFrame, list[str]]:
    """Of results beside a reference's, what its release worked out alike, and lines on the rest."""
    lines = []
    is_before_0_4 = "libraries" not in then
    for name, options in then["methods"].items():
        # Only the decisions were kept of a classifier that is told the cost.
        is_area = _are_of(name, rows) & (rows["metric"] == "roc_auc")
        if options.get("cost_parameter") and is_area.any() and rows["n_ref"][is_area].isna().all():
            lines.append(f"no reference for the roc_auc of {name}")
            rows = rows[~is_area]
        is_the_same = options == _without_text(now["methods"].get(name, {}))
        if is_before_0_4 and _has_a_kernel(options) and is_the_same:
            lines.append(f"no reference for {name}, whose kernel then kept training rows")
            rows = rows[~_are_of(name, rows)]
    if is_before_0_4:  # a variation then had rows for the methods that it did not reach
        is_varied = ~rows["method"].isin(list(then["methods"]))
        rows = rows[~(is_varied & (rows["_merge"] == "right_only"))]

    if now.get("costs_by_rows") and is_before_0_4:  # they came from the splits
        lines.append("no reference for the intervals of average_cost")
        rows = rows.copy()
        ends = ["ci_low", "ci_high", "ci_low_ref", "ci_high_ref"]
        rows.loc[rows["metric"] == "average_cost", ends] = float("nan")
    return rows, lines


def _are_of(method: str, rows: pd.DataFrame) -> pd.Series:
    """Under any variation."""
    return rows["method"].str.replace("@.*", "", regex=True) == method


def _without_text(method: Plain) -> Plain:
    if "members" not in method:
        return method
    members = [_without_text(one) for one in method["members"] if one.get("basis") != "text"]
    return method | {"members": members}


def _has_a_kernel(method: Plain) -> bool:
    return method.get("basis") == "kernel" or any(map(_has_a_kernel, method.get("members", ())))


def unlisted_outputs(root: Path) -> list[Path]:
    """Those in a folder that 0e803cf's `compare` was the last to write."""
    config = root / "config.yaml"
    if not config.is_file() or not config.read_bytes().startswith(ITS_STAMP.encode()):
        return []
    latex = [f"results/latex/{name}.tex" for name in UNLISTED_LATEX]
    return [root / name for name in (*UNLISTED, *latex) if (root / name).is_file()]
