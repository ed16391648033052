"""Comparing summary.csv with a committed reference."""

import json
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.errors import InputError
from calboost.evaluation.experiment import SKEW, ratio_on, varied
from calboost.evaluation.results import Results
from calboost.evaluation.summary import KEY
from calboost.migrations.files import comparable, reference_source
from calboost.support import code
from calboost.support.files import Plain

VALUES = ["mean", "ci_low", "ci_high", "n"]
# One changed test row in one repeat of the largest dataset moves a mean by 2e-7 or more.
TOLERANCE = 1e-8
# A share of the value, for a library's classifier. CPUs differ in their last digits.
ALLOWANCE = 1e-4
SHOWN = 10  # differences
FORMAT = 2  # of protocol.json
NUMERICS = "numpy", "numba", "scipy", "scikit-learn"
PARTS = "datasets", "methods", "costs", "protocols", "metrics"


Complete = Callable[[Plain], Plain]  # adds to a protocol the keys that were left at their defaults


class Summary(NamedTuple):
    rows: pd.DataFrame  # summary.csv
    source: Plain  # protocol.json, which says what they were computed from


def files_of(tables: Mapping[str, str], described: Plain, results: Results) -> dict[str, str]:
    """By name: the tables, and the protocol.json that says what they were computed from."""
    source = json.dumps(_source_of(described, results), indent=1, sort_keys=True)
    return {f"{name}.csv": text for name, text in tables.items()} | {"protocol.json": f"{source}\n"}


def _source_of(described: Plain, results: Results) -> Plain:
    """From what the config says of the run and what only its results know."""
    experiment = results.experiment
    own_code = {
        method.name: code.of_the_user(method.import_paths()) for method in experiment.methods
    }
    source = described | {
        "format": FORMAT,
        "metrics": results.metrics,
        "datasets": {info.dataset: info.fingerprint for info in results.infos},
        "own_code": {name: found for name, found in own_code.items() if found},
        "libraries": {name: code.libraries()[name] for name in NUMERICS},
        "costs_by_rows": results.by_rows,
    }
    if SKEW in experiment.costs:
        source["skews"] = {
            i.dataset: ratio_on(SKEW, i.positives, i.negatives) for i in results.infos
        }
    return source


def check(results: Summary, reference: Summary, complete: Complete) -> tuple[bool, list[str]]:
    """Whether the rows that both cover agree, and the lines that say so."""
    if reference.source["format"] > FORMAT:
        raise InputError("The reference was written by a later calboost. Upgrade to check it.")
    now = results.source
    then = reference_source(reference.source)
    lines = []
    shared = {}
    for part in PARTS:
        shared[part] = [item for item in now[part] if item in then[part]]
        if new := [str(item) for item in now[part] if item not in then[part]]:
            lines.append(f"no reference for these {part}: {', '.join(new)}")

    allowances = {
        varied(name, variation): _allowance(name, now, then)
        for name in shared["methods"]
        for variation in shared["protocols"]
    }
    for name in now.get("sweeps", []):
        method = next(method for method in now["methods"] if name.startswith(f"{method}@"))
        if name in then.get("sweeps", []) and method in shared["methods"]:
            allowances[name] = _allowance(method, now, then)
        else:
            lines.append(f"no reference for {name}")
    priced = now.get("priced", [])  # these have a ratio of their own, and any change of it fails

    def covered(summary: Summary) -> pd.DataFrame:
        rows = summary.rows
        skews = summary.source["skews"] if SKEW in shared["costs"] else {}
        at_skew = rows["c"] == rows["dataset"].map(skews)
        return rows[
            rows["dataset"].isin(shared["datasets"])
            & rows["method"].isin(list(allowances))
            & rows["metric"].isin(shared["metrics"])
            & (rows["c"].isin(shared["costs"]) | rows["dataset"].isin(priced) | at_skew)
        ]

    ours = covered(results)
    theirs = covered(reference)
    rows = ours.merge(theirs, "outer", [*KEY, "metric"], suffixes=("", "_ref"), indicator=True)
    rows, left_out = comparable(rows, now, then)
    lines += left_out
    if rows.empty:
        return False, [*lines, "Nothing was compared: no configured row has a reference."]

    gap, size = _gaps(rows)
    differs = gap > TOLERANCE * np.maximum(size, 1)
    is_allowed = gap <= size * rows["method"].map(allowances).to_numpy(float)
    used = f"{(differs & is_allowed).sum()} used the allowance for a library's classifier."
    bad = rows.assign(difference=gap / np.maximum(size, TOLERANCE))[differs & ~is_allowed]
    if bad.empty:
        return True, [*lines, f"All {len(rows)} rows match the reference. {used}"]

    lines.append(
        f"{len(bad)} of {len(rows)} rows differ from the reference, and {used} The largest:"
    )
    lines += [_line(row) for _, row in bad.nlargest(SHOWN, "difference").iterrows()]
    causes = _changed_keys(now, then, shared["protocols"], complete)
    causes += _changed_names(now, then, shared["datasets"], shared["methods"])
    lines += [f"Cause: {cause}." for cause in causes]
    if not causes:
        lines.append("The protocol and the data are the same, so code or the machine is not.")
        lines += [f"Note: {change}." for change in _changed_libraries(now, then)]
    return False, lines


def _allowance(name: str, now: Plain, then: Plain) -> float:
    """Only a library's classifier has one, and only while it is the one that the reference ran."""
    method = now["methods"][name]
    is_the_same = method == then["methods"][name] and _has_the_same_code(name, now, then)
    return ALLOWANCE if is_the_same and _has_a_classifier(method) else 0.0


def _has_the_same_code(name: str, now: Plain, then: Plain) -> bool:
    return bool(now.get("own_code", {}).get(name) == then.get("own_code", {}).get(name))


def _has_a_classifier(method: Plain) -> bool:
    return "estimator" in method or any(map(_has_a_classifier, method.get("members", ())))


def _gaps(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each row's largest, and the size of its mean in the reference.

    A gap is infinite where only one side has a value, or the two count different splits.
    """
    new = rows[VALUES].to_numpy(float)
    old = rows[[f"{value}_ref" for value in VALUES]].to_numpy(float)
    gap = np.abs(new - old)
    gap[np.isnan(gap)] = np.inf
    gap[np.isnan(new) & np.isnan(old)] = 0
    gap[(rows["n"] != rows["n_ref"]).to_numpy()] = np.inf
    return gap.max(axis=1), rows["mean_ref"].abs().fillna(0).to_numpy(float)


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
        if now["methods"][name] != then["methods"][name]:
            causes.append(f"the options of {name} changed; {advice}")
        elif name in then.get("own_code", {}) and not _has_the_same_code(name, now, then):
            causes.append(f"the code in the folder of {name} changed")
    return causes


def _changed_libraries(now: Plain, then: Plain) -> list[str]:
    return [
        f"{name} is {version}, and the reference was made with {then['libraries'][name]}"
        for name, version in now.get("libraries", {}).items()
        if then.get("libraries", {}).get(name, version) != version
    ]
