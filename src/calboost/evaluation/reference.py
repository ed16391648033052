"""Comparing summary.csv with a committed reference."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.errors import InputError
from calboost.evaluation.experiment import SKEW, varied
from calboost.evaluation.summary import KEY
from calboost.methods.method import Method
from calboost.methods.table import REDEFINED
from calboost.support.files import Plain

VALUES = ["mean", "ci_low", "ci_high", "n"]
# One changed test row in one repeat of the largest dataset moves a mean by 2e-7 or more.
TOLERANCE = 1e-8
# Relative above 1. scikit-learn's solvers and trees differ between its releases and BLAS builds.
ESTIMATOR_TOLERANCE = 0.02
SHOWN = 10  # differences
FORMAT = 2  # of protocol.json
PARTS = "datasets", "methods", "costs", "protocols", "metrics"

# Format 1 listed no metrics, and took its fingerprints after text had been encoded.
METRICS_1 = ["average_cost", "precision", "recall", "f_measure", "brier", "log_loss"]
FINGERPRINTS_1 = "a table with text columns only seems changed, to a reference this old"

Complete = Callable[[Plain], Plain]  # adds to a protocol the keys that were left at their defaults


class Summary(NamedTuple):
    rows: pd.DataFrame  # summary.csv
    source: Plain  # protocol.json, which says what they were computed from


def upgrade(source: Plain) -> Plain:
    """A reference's protocol.json, as this release would have written it."""
    if source["format"] > FORMAT:
        raise InputError("The reference was written by a later calboost. Upgrade to check it.")
    if source["format"] == 1:
        return source | {"format": 2, "metrics": METRICS_1, "fingerprints": FINGERPRINTS_1}
    return source


def check(results: Summary, reference: Summary, complete: Complete) -> tuple[bool, list[str]]:
    """Whether the rows that both cover agree, and the lines that say so."""
    now = results.source
    then = upgrade(reference.source)
    lines = []
    shared = {}
    for part in PARTS:
        shared[part] = [item for item in now[part] if item in then[part]]
        if new := [str(item) for item in now[part] if item not in then[part]]:
            lines.append(f"no reference for these {part}: {', '.join(new)}")

    tolerances = {
        varied(name, variation): _tolerance(then["methods"][name])
        for name in shared["methods"]
        for variation in shared["protocols"]
    }
    priced = now.get("priced", [])  # these have a ratio of their own, and any change of it fails
    if not (shared["datasets"] and tolerances and shared["metrics"] and shared["costs"] + priced):
        return True, [*lines, "Nothing was compared: no configured row has a reference."]

    def covered(summary: Summary) -> pd.DataFrame:
        rows = summary.rows
        skews = summary.source["skews"] if SKEW in shared["costs"] else {}
        at_skew = rows["c"] == rows["dataset"].map(skews)
        return rows[
            rows["dataset"].isin(shared["datasets"])
            & rows["method"].isin(list(tolerances))
            & rows["metric"].isin(shared["metrics"])
            & (rows["c"].isin(shared["costs"]) | rows["dataset"].isin(priced) | at_skew)
        ]

    ours = covered(results)
    theirs = covered(reference)
    for method in _unscored_then(then, reference.rows, shared["methods"]):
        is_new = (ours["method"].str.partition("@")[0] == method) & (ours["metric"] == "roc_auc")
        if is_new.any():
            lines.append(f"no reference for the roc_auc of {method}")
            ours = ours[~is_new]
    rows = ours.merge(theirs, "outer", [*KEY, "metric"], suffixes=("", "_ref"), indicator=True)
    rows["difference"] = _difference(rows)
    bad = rows[rows["difference"] > rows["method"].map(tolerances).astype(float)]
    if len(rows) and bad.empty:
        return True, [*lines, f"All {len(rows)} rows match the reference."]

    lines.append(f"{len(bad)} of {len(rows)} rows differ from the reference. The largest:")
    lines += [_line(row) for _, row in bad.nlargest(SHOWN, "difference").iterrows()]
    causes = _changed_keys(now, then, shared["protocols"], complete)
    causes += _changed_names(now, then, shared["datasets"], shared["methods"])
    lines += [f"Cause: {cause}." for cause in causes]
    if not causes:
        lines.append("The protocol and the data are the same, so the code is not.")
    return False, lines


def _unscored_then(then: Plain, rows: pd.DataFrame, methods: list[str]) -> list[str]:
    """Earlier releases kept only the decisions of a classifier that is told the cost."""
    with_an_area = set(rows["method"][rows["metric"] == "roc_auc"])
    told = [name for name in methods if then["methods"][name].get("cost_parameter")]
    return [name for name in told if name not in with_an_area]


def _tolerance(method: Plain) -> float:
    if "estimator" in method:
        return ESTIMATOR_TOLERANCE
    return max(map(_tolerance, method.get("members", ())), default=TOLERANCE)


def _difference(rows: pd.DataFrame) -> np.ndarray:
    """Each row's largest. It is infinite where only one side has a value."""
    new = rows[VALUES].to_numpy(float)
    old = rows[[f"{value}_ref" for value in VALUES]].to_numpy(float)
    gap = np.abs(new - old) / np.maximum(1, np.abs(old))
    gap[np.isnan(gap)] = np.inf
    gap[np.isnan(new) & np.isnan(old)] = 0
    return np.asarray(gap.max(axis=1, initial=0))


def _line(row: pd.Series) -> str:
    where = f"  {row['dataset']}, {row['method']}, c = {row['c']:g}, {row['metric']}"
    if row["_merge"] != "both":
        side = "reference" if row["_merge"] == "left_only" else "results"
        return f"{where}: missing from the {side}"
    for value in VALUES:
        new = row[value]
        old = row[f"{value}_ref"]
        if not np.isclose(new, old, rtol=0, atol=TOLERANCE, equal_nan=True):
            return f"{where}: {value} {new:.9g}, reference {old:.9g}"
    return where


def _changed_keys(now: Plain, then: Plain, protocols: list[str], complete: Complete) -> list[str]:
    causes: dict[str, str] = {}
    for name in protocols:
        new = complete(now["protocols"][name])
        old = complete(then["protocols"][name])
        for key in new:
            if new[key] != old[key]:
                cause = f"the protocol changed: `{key}` is {new[key]}, the reference has {old[key]}"
                causes.setdefault(key, cause)
    return list(causes.values())


def _changed_names(now: Plain, then: Plain, datasets: list[str], methods: list[str]) -> list[str]:
    """The datasets and methods that are no longer what their names stood for."""
    advice = "if it is your own, give it another name"
    causes = []
    for name in datasets:
        if now["datasets"][name] != then["datasets"][name]:
            causes.append(f"the data of {name} changed; {advice}")
    if causes and "fingerprints" in then:
        causes[0] += f" ({then['fingerprints']})"
    for name in methods:
        new = now["methods"][name]
        old = then["methods"][name]
        if outdated := _earlier_options(old) - _earlier_options(new):
            causes += [_redefinition(built_in) for built_in, _ in sorted(outdated)]
        elif new != old:
            causes.append(f"the options of {name} changed; {advice}")
    return list(dict.fromkeys(causes))


def _earlier_options(method: Plain) -> set[tuple[str, str]]:
    """Each built-in name and key, in a method or its members, with a past release's value."""
    found: set[tuple[str, str]] = set()
    for member in method.get("members", ()):
        found |= _earlier_options(member)
    name = method["name"]
    if name in REDEFINED:
        was = REDEFINED[name].was
        earlier = Method.of(was).options()
        found |= {(name, key) for key in was if method.get(key) == earlier[key]}
    return found


def _redefinition(name: str) -> str:
    return (
        f"calboost has redefined {name} since the reference was made: {REDEFINED[name].change}. "
        "Run the target update_reference or, to keep the old numbers, put the earlier definition "
        "from docs/upgrading.md in your config"
    )
