"""Signs that a result will be too good or otherwise wrong. Each check is a row of `CHECKS`."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from calboost.core.member import smaller_class
from calboost.core.notice import Notice, Remedy, setting
from calboost.data.arrays import Arrays
from calboost.data.field import Field
from calboost.data.learn import FEW
from calboost.data.schema import Schema
from calboost.reading.columns import spell

SAMPLE = 5000  # rows of each class in which columns are set against the label

# A column that gives the label away.
TELLING = 0.97  # the balanced accuracy that it reaches alone
LEAST_OF_A_CLASS = 10  # rows, below which that accuracy is too often luck
ONE_SIDED = 0.99  # the share of its filled cells that are in one class
LUCK = 1e-6  # what chance would do more often than this is no sign

# A stand-in for unknown, such as 999. Distances are in ranges of the column's other values.
LEAST_OTHERS = 3  # different values beside it
OFTEN = 3  # rows that have it
LEAST_NINES = 996  # a run of nines must be above this
LEAST_NINES_IF_OFTEN = 96  # or this, so that 97, 98 and 99 count
APART_IF_NINES = 0.5
APART_IF_OFTEN = 20

# Copies of rows.
COPIES = 0.1  # the share of all the rows that may be copies unremarked
COPIES_IN_A_CLASS = 0.2
CHANCE_MARGIN = 5  # times the share that chance makes, allowed on top of that share
WIDEST_MARGIN = 0.2
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
HASHED_BETWEEN_LOOKS = 3  # columns, since a few tell most rows apart

DROP_IF_LATE = Remedy("list it under {}", "drop", "If it is not known until the label is")
LEAKING_COST = (
    "Column {column} is a cost, and gives the label away. Decisions go by each row's costs, even "
    "if the column is dropped as a feature, so every saving here is too good. A cost must be known "
    "when deciding."
)
KNOWN_COST = Remedy(
    "give what a mistake would cost, such as the amount lent, and not what it did cost"
)


def run_checks(rows: Arrays, schema: Schema, amounts: dict[Field, np.ndarray]) -> list[Notice]:
    """A check is given all the rows, a sample of each class, and the features' fields.

    `amounts` are the columns of costs. One that leaks is reported as a cost, and not as a feature.
    """
    rng = np.random.default_rng(0)
    chosen = []
    for members in (np.flatnonzero(~rows.y), np.flatnonzero(rows.y)):
        chosen.append(rng.choice(members, min(len(members), SAMPLE), replace=False))
    sample = rows.of(np.sort(np.concatenate(chosen)))
    leaking = [field.title for field, x in amounts.items() if _cost_leaks(x, rows.y)]
    notices = [Notice("cost_leak", LEAKING_COST, name, remedies=(KNOWN_COST,)) for name in leaking]
    for check in CHECKS:
        for notice in check(rows, sample, schema.features):
            if not (notice.column in leaking and DROP_IF_LATE in notice.remedies):
                notices.append(notice)
    scores = schema.with_role("scores")
    if scores and rows.scores is not None:
        notices += _about_scores(scores, rows.scores, rows.y)
    return notices


def _about_scores(field: Field, x: np.ndarray, y: np.ndarray) -> Iterator[Notice]:
    _, codes = np.unique(x, return_inverse=True)
    if smaller_class(y) >= LEAST_OF_A_CLASS and _accuracy_by_cut(codes, y) >= TELLING:
        finding = (
            "Column {column} all but gives the label away. If the model in use learned from these "
            "rows, or the column was filled in once the label was known, it looks too good here."
        )
        yield Notice("scores_leak", finding, field.title)
    acts = x == 1
    if field.is_flag and acts[y].mean() < acts[~y].mean():
        finding = (
            "In column {column}, 1 is taken to mean acting, but rows with 1 are less often "
            "positive than the others."
        )
        remedy = Remedy("swap 0 and 1", purpose="If 1 means that a row was let through")
        yield Notice("decisions_reversed", finding, field.title, remedies=(remedy,))


def _cost_leaks(x: np.ndarray, y: np.ndarray) -> bool:
    """A loss that was realised is 0 for one class, though not always above 0 for the other."""
    if _filled_only_for(np.where(x > 0, x, np.nan), y):
        return True
    if smaller_class(y) < LEAST_OF_A_CLASS:
        return False
    values, codes = np.unique(x, return_inverse=True)
    by_value = _accuracy_by_value(codes, y) if len(values) <= FEW else 0.0
    return max(_accuracy_by_cut(codes, y), by_value) >= TELLING


def _leaks(rows: Arrays, sample: Arrays, fields: list[Field]) -> Iterator[Notice]:
    y = sample.y
    for field, x in zip(fields, sample.X.T):
        if side := _filled_only_for(x, y):
            finding = (
                "Column {column} is filled only where the label is {side}, so it gives the label "
                "away."
            )
            yield Notice("leak", finding, field.title, {"side": side}, (DROP_IF_LATE,))
            continue
        if smaller_class(y) < LEAST_OF_A_CLASS:
            continue
        values, codes = np.unique(x, return_inverse=True)
        by_cut = _accuracy_by_cut(codes, y) if field.categories is None else 0.0
        by_value = _accuracy_by_value(codes, y)
        if by_cut >= TELLING or (by_value >= TELLING and len(values) <= FEW):
            finding = (
                "Column {column} gives the label away: alone, it gets {accuracy:.0%} of each class "
                "right, on average."
            )
            accuracy = max(by_cut, by_value)
            yield Notice("leak", finding, field.title, {"accuracy": accuracy}, (DROP_IF_LATE,))
        elif by_value >= TELLING and rows.units.group is None and not _count_copies(rows):
            finding = "Rows that share a value in column {column} share their label too."
            group = Remedy("name that under {}", "group", "If it marks one customer or case")
            yield Notice("shared_label", finding, field.title, remedies=(group, DROP_IF_LATE))


def _filled_only_for(x: np.ndarray, y: np.ndarray) -> str | None:
    """The class that has nearly all of a column's filled cells, if chance cannot explain that."""
    labels = y[~np.isnan(x)]
    side = labels.sum() > len(labels) / 2
    share_of_rows = np.mean(y == side)
    if share_of_rows >= ONE_SIDED or share_of_rows ** len(labels) >= LUCK:
        return None
    if np.mean(labels == side) < ONE_SIDED:
        return None
    return "positive" if side else "negative"


def _balanced_signs(y: np.ndarray) -> np.ndarray:
    """The positives add up to 1, and the negatives to -1."""
    return np.where(y, 1 / y.sum(), -1 / (~y).sum())


def _accuracy_by_cut(codes: np.ndarray, y: np.ndarray) -> float:
    """The balanced accuracy of the best threshold."""
    lean_below = np.bincount(codes, _balanced_signs(y)).cumsum()
    return float(1 + np.abs(lean_below).max()) / 2


def _accuracy_by_value(codes: np.ndarray, y: np.ndarray) -> float:
    """The balanced accuracy of going by the other rows that have a row's value."""
    own = _balanced_signs(y)
    others = (np.bincount(codes, own)[codes] - own).round(12)
    credit = (1 + np.sign(others * own)) / 2  # a half where they are tied
    return float((np.abs(own) * credit).sum() / 2)


def _stand_ins(rows: Arrays, sample: Arrays, fields: list[Field]) -> Iterator[Notice]:
    lowest = np.fmin.reduce(rows.X)
    highest = np.fmax.reduce(rows.X)
    for j, field in enumerate(fields):
        if field.categories is not None:
            continue
        for value in (lowest[j], highest[j]):
            if _is_stand_in(value, sample.X[:, j]):
                finding = "Column {column} has {value}, far from its other values."
                action = f"add {field.as_missing(spell(value))} to {{}}"
                remedy = Remedy(action, "missing", "If that stands for unknown or never")
                yield Notice("stand_in", finding, field.title, {"value": spell(value)}, (remedy,))


def _is_stand_in(value: float, x: np.ndarray) -> bool:
    others = np.unique(x[(x != value) & ~np.isnan(x)])
    if len(others) < LEAST_OTHERS:
        return False
    if len(others) > FEW:
        others = others[1:-1]  # the other end may be a stand-in too
    apart = np.abs(others - value).min() / (others[-1] - others[0])
    is_often = (x == value).sum() >= OFTEN
    if is_often and apart > APART_IF_OFTEN:
        return True
    digits = spell(abs(value))
    is_nines = set(digits[:-1]) <= {"9", "."} and digits[-1] in "789"
    least = LEAST_NINES_IF_OFTEN if is_often else LEAST_NINES
    return bool(is_nines and abs(value) > least and apart > APART_IF_NINES)


def _copies(rows: Arrays, sample: Arrays, fields: list[Field]) -> Iterator[Notice]:
    """Equal rows of different groups or times are no copies, and the others stay on one side."""
    if not rows.units.by and (copies := _count_copies(rows)):
        without = rows.y[~repeated(rows.X, rows.y)]
        shares = {"without": float(without.mean()), "share": float(rows.y.mean())}
        purpose = "If they are one case entered twice"
        yield Notice(
            "copies",
            "{copies} of the {rows} rows are copies of another row, so methods are tested on rows "
            "that they learned from. Without them {without:.1%} would be positive, and not "
            "{share:.1%}.",
            numbers={"copies": copies, "rows": len(rows.y)} | shares,
            remedies=(
                setting("duplicates", "drop", purpose),
                Remedy("name the column that they share as {}", "group", purpose),
            ),
        )


def _count_copies(rows: Arrays) -> int:
    """The rows that copy another, or 0 if they are few or chance explains them."""
    X = rows.X
    y = rows.y
    is_copy = repeated(X, y)
    if rows.fold is not None and is_copy.any():  # copies within a fold stay on one side
        is_copy &= ~repeated(X, y, rows.fold)
    limits = (np.ones_like(y), COPIES), (y, COPIES_IN_A_CLASS), (~y, COPIES_IN_A_CLASS)
    for among, allowed in limits:
        share = is_copy[among].mean()
        if share <= allowed:
            continue
        # Few and coarse columns make equal rows by chance, as shuffling each of them shows.
        by_chance = repeated(_shuffled(X, y), y)[among].mean()
        if share > allowed + by_chance + min(CHANCE_MARGIN * by_chance, WIDEST_MARGIN):
            return int(is_copy.sum())
    return 0


def repeated(X: np.ndarray, y: np.ndarray, *more: np.ndarray) -> np.ndarray:
    """Whether each row repeats an earlier one, in its features, its label and `more`."""
    columns = [*X.T, *more]
    key = y.astype(np.uint64)
    for count, column in enumerate(columns, 1):
        key ^= (column + 0.0).view(np.uint64)  # -0.0 is 0.0
        key ^= key >> np.uint64(32)
        key *= HASH_MULTIPLIER
        if count % HASHED_BETWEEN_LOOKS == 0 and np.diff(np.sort(key)).all():
            return np.zeros(len(y), bool)
    return np.asarray(pd.Index(key).duplicated())


def _shuffled(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each column on its own, within each class."""
    rng = np.random.default_rng(0)
    X = X.copy()
    for side in (y, ~y):
        X[side] = rng.permuted(X[side], axis=0)
    return X


CHECKS = [_leaks, _copies, _stand_ins]
