"""Comparing summary.csv with a committed reference."""

from typing import Any

import numpy as np
import pandas as pd

from calboost.analysis.summary import KEY
from calboost.config.model import Protocol, varied
from calboost.errors import InputError

VALUES = ["mean", "ci_low", "ci_high", "n"]
# One changed test row in one repeat of the largest dataset moves a mean by 2e-7 or more.
TOLERANCE = 1e-8
# Relative above 1. scikit-learn's solvers and trees differ between its releases and BLAS builds.
ESTIMATOR_TOLERANCE = 0.02
SHOWN = 10
FORMAT = 2
FINGERPRINTS_1 = "a table with text columns only seems changed, to a reference this old"


def upgrade(protocol: dict[str, Any]) -> dict[str, Any]:
    """A reference's protocol.json, as this release would have written it."""
    if protocol["format"] > FORMAT:
        raise InputError("The reference was written by a later calboost. Upgrade to check it.")
    if protocol["format"] == 1:  # it did not list its metrics
        metrics = ["average_cost", "precision", "recall", "f_measure", "brier", "log_loss"]
        return protocol | {"format": 2, "metrics": metrics, "fingerprints": FINGERPRINTS_1}
    return protocol


def check(
    summary: pd.DataFrame, now: dict[str, Any], reference: pd.DataFrame, then: dict[str, Any]
) -> tuple[bool, list[str]]:
    """Whether the rows that both cover agree, and the lines that say so."""
    lines, shared, then = [], {}, upgrade(then)
    for part in ("datasets", "methods", "costs", "protocols", "metrics"):
        shared[part] = [item for item in now[part] if item in then[part]]
        if own := [str(item) for item in now[part] if item not in then[part]]:
            lines.append(f"no reference for these {part}: {', '.join(own)}")
    tolerances = {
        varied(name, variation): (
            ESTIMATOR_TOLERANCE if "'estimator':" in repr(then["methods"][name]) else TOLERANCE
        )
        for name in shared["methods"]
        for variation in shared["protocols"]
    }
    scope = {"dataset": shared["datasets"], "method": list(tolerances)}
    scope["metric"] = shared["metrics"]
    priced = now.get("priced", [])  # these have a ratio of their own, and any change of it fails
    ours, theirs = (
        t[
            t[list(scope)].isin(scope).all(axis=1)
            & (t["c"].isin(shared["costs"]) | t["dataset"].isin(priced))
        ]
        for t in (summary, reference)
    )
    rows = ours.merge(theirs, "outer", [*KEY, "metric"], suffixes=("", "_ref"), indicator=True)
    if not all([*scope.values(), shared["costs"] or priced]):
        return True, [*lines, "Nothing was compared: no configured row has a reference."]
    rows["difference"] = _difference(rows)
    bad = rows[rows["difference"] > rows["method"].map(tolerances).astype(float)]
    if len(rows) and bad.empty:
        return True, [*lines, f"All {len(rows)} rows match the reference."]
    lines.append(f"{len(bad)} of {len(rows)} rows differ from the reference. The largest:")
    lines += [_line(row) for _, row in bad.nlargest(SHOWN, "difference").iterrows()]
    causes = _causes(now, then, shared)
    return False, lines + (
        causes or ["The protocol and the data are the same, so the code is not."]
    )


def _difference(rows: pd.DataFrame) -> np.ndarray:
    new, old = (rows[[v + end for v in VALUES]].to_numpy(float) for end in ("", "_ref"))
    gap = np.abs(new - old) / np.maximum(1, np.abs(old))
    gap = np.where(np.isnan(new) & np.isnan(old), 0, np.where(np.isnan(gap), np.inf, gap))
    return np.asarray(gap.max(axis=1, initial=0))


def _line(row: pd.Series) -> str:
    where = f"  {row['dataset']}, {row['method']}, c = {row['c']:g}, {row['metric']}: "
    if row["_merge"] != "both":
        side = "reference" if row["_merge"] == "left_only" else "results"
        return f"{where}missing from the {side}"
    changed = [v for v in VALUES if not np.isclose(row[v], row[f"{v}_ref"], 0, TOLERANCE, True)]
    return where + "; ".join(
        f"{v} {row[v]:.9g}, reference {row[f'{v}_ref']:.9g}" for v in changed[:1]
    )


def _causes(now: dict[str, Any], then: dict[str, Any], shared: dict[str, list[Any]]) -> list[str]:
    causes: dict[str, str] = {}
    for name in shared["protocols"]:
        new, old = (Protocol(**side["protocols"][name]).model_dump() for side in (now, then))
        for key in new:
            if new[key] != old[key]:
                text = f"the protocol changed: `{key}` is {new[key]}, the reference has {old[key]}"
                causes.setdefault(key, text)
    changed = [
        f"{what.format(name)}; if it is your own, give it another name"
        for part, what in (
            ("datasets", "the data of {} changed"),
            ("methods", "the options of {} changed"),
        )
        for name in shared[part]
        if now[part][name] != then[part][name]
    ]
    if "fingerprints" in then and any("the data of" in cause for cause in changed):
        changed[0] += f" ({then['fingerprints']})"
    return [f"Cause: {cause}." for cause in [*causes.values(), *changed]]
