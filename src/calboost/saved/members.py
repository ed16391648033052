"""A fitted model as plain values, and back. The kernels check no index, so each is checked here."""

from typing import Any

import numpy as np

from calboost.boosting.calibration import LogOdds, Monotone, Sigmoid
from calboost.boosting.encoding import Encoding
from calboost.boosting.ensemble import Ensemble
from calboost.boosting.model import Model
from calboost.boosting.options import MAX_DEPTH
from calboost.boosting.smooth import Smooth
from calboost.boosting.trees.bins import MOST, Bins
from calboost.boosting.trees.forest import Forest
from calboost.boosting.trees.rows import Tree

Plain = dict[str, Any]
CALIBRATORS = {"sigmoid": Sigmoid, "monotone": Monotone, "log_odds": LogOdds}
LARGEST = np.finfo(float).max  # JSON has no infinity


def write_model(model: Model) -> Plain:
    kinds = {cls: name for name, cls in CALIBRATORS.items()}
    calibrator = model.calibrator and {
        "kind": kinds[type(model.calibrator)],
        **vars(model.calibrator),
    }
    return vars(model) | {"calibrator": calibrator, "members": [*map(_write_member, model.members)]}


def read_model(plain: Plain, columns: int) -> Model:
    members, calibrator = [_read_member(m, columns) for m in plain["members"]], None
    if given := plain["calibrator"]:
        values = {key: np.array(value, float)[()] for key, value in given.items() if key != "kind"}
        calibrator = CALIBRATORS[given["kind"]](**values)
    rule = bool(plain["moves_threshold"]), float(plain["base_rate"])
    return Model(members, *rule, calibrator, int(plain["kinds"]))


def _write_member(member: Any) -> Plain:
    if isinstance(member, Smooth):
        return {"kind": "smooth"} | vars(member) | {"encoding": vars(member.encoding)}
    shared = {name: getattr(member, name) for name in ("leaves", "base_rate", "odds")}
    if not isinstance(member, Forest):
        cuts = {"feature": member.feature, "threshold": member.threshold.clip(-LARGEST, LARGEST)}
        return {"kind": "stumps", "encoding": vars(member.encoding), **cuts, **shared}
    feature, right, child, value = member.nodes
    sets, which = np.unique(right, axis=0, return_inverse=True)
    return shared | {
        "kind": "trees",
        "edges": [row[row < np.inf].clip(-LARGEST) for row in member.bins.edges],
        "is_set": member.bins.is_set,
        "depth": member.depth,
        "starts": member.starts,
        "sets": [row.astype("<u8").tobytes().hex() for row in sets],
        "nodes": {
            "feature": feature,
            "set": which,
            "child": child,
            "value": np.where(right.any(axis=1), 0, value),
        },
    }


def _read_member(plain: Plain, columns: int) -> Any:
    if plain["kind"] == "smooth":
        knots, landmarks = [np.array(k, float) for k in plain["knots"]], plain["landmarks"]
        landmarks = None if landmarks is None else np.array(landmarks, float)
        fitted = float(plain["width"]), np.array(plain["coefficients"], float)
        return Smooth(_read_encoding(plain["encoding"], columns), knots, landmarks, *fitted)
    leaves = np.array(plain["leaves"], float).reshape(-1, 2)
    unused = np.zeros(len(leaves))
    shared: Plain = {"leaves": leaves, "constant": unused > 0, "positive_share": unused}
    shared |= {"base_rate": float(plain["base_rate"]), "odds": bool(plain["odds"])}
    if plain["kind"] == "stumps":
        encoding = _read_encoding(plain["encoding"], columns)
        feature = _indices(plain["feature"], len(encoding.source), len(leaves))
        threshold = np.array(plain["threshold"], float).reshape(len(leaves))
        return Ensemble(feature, threshold, encoding=encoding, **shared)
    edges, given = np.full((columns, MOST + 1), np.inf), plain["nodes"]
    for row, finite in zip(edges, plain["edges"], strict=True):
        row[: len(finite)] = finite
    bins = Bins(edges, np.array(plain["is_set"], bool).reshape(columns))
    count = len(value := np.array(given["value"], float))
    starts = _indices(plain["starts"], count + 1, len(leaves) + 1)
    sets = np.frombuffer(bytes.fromhex("".join(plain["sets"])), "<u8").reshape(-1, 4)
    right = sets[_indices(given["set"], len(sets), count)]
    sizes = np.diff(starts).repeat(np.diff(starts))
    child = _indices(given["child"], sizes - right.any(axis=1), count)
    if not np.diff(starts).all() or plain["depth"] > MAX_DEPTH:
        raise ValueError("a tree is empty or too deep")
    feature = _indices(given["feature"], columns, count)
    nodes = Tree(feature.astype(np.uint32), right, child.astype(np.uint32), value)
    shared |= {"bins": bins, "nodes": nodes, "starts": starts, "depth": int(plain["depth"])}
    return Forest(feature[starts[:-1]], unused, **shared)


def _read_encoding(plain: Plain, columns: int) -> Encoding:
    kind = np.array(plain["kind"], np.int64)
    source = _indices(plain["source"], columns, len(kind))
    if not np.array_equal(np.unique(source), np.arange(columns)) or (
        len(kind) > columns and (kind == -1).all()
    ):
        raise ValueError("its features are not the schema's")
    return Encoding(source, kind, np.array(plain["fill"], float).reshape(columns))


def _indices(values: Any, limit: Any, count: int) -> np.ndarray:
    found = np.array(values, np.int64).reshape(count)
    if ((found < 0) | (found >= limit)).any():
        raise ValueError("an index is out of range")
    return found
