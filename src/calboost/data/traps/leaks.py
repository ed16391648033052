"""Columns that give the label away: features, costs, and the scores of the model in use."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from calboost.core.member import smaller_class
from calboost.core.notice import Notice, Remedy
from calboost.data.field import TEXT, Field
from calboost.data.learn import FEW
from calboost.data.traps.evidence import Evidence, Finding
from calboost.data.traps.ties import count_copies
from calboost.data.units import effective_number

TELLING = 0.97  # the balanced accuracy that such a column reaches alone
LEAST_OF_A_CLASS = 10  # rows, below which that accuracy is too often luck
ONE_SIDED = 0.99  # the share of its filled cells that are in one class
MOST_TERMS = 10  # of a text, that may give it away together
LEAST_TERM = 0.03  # the share of a class that each must account for
LUCK = 1e-6  # what chance would do more often than this is no sign

DROP_IF_LATE = Remedy("list it under {}", "drop", "If it is not known until the label is")
LEAKING_COST = (
    "Column {column} is a cost, and gives the label away. Decisions go by each row's costs, even "
    "if the column is dropped as a feature, so that makes every saving too good. A cost must be "
    "known when deciding."
)
KNOWN_COST = Remedy(
    "give what a mistake would cost, such as the amount lent, and not what it did cost"
)


def leaking_costs(seen: Evidence) -> Iterator[Finding]:
    for field, x in seen.amounts.items():
        if _cost_leaks(x, seen.rows.y):
            notice = Notice("cost_leak", LEAKING_COST, field.title, remedies=(KNOWN_COST,))
            yield Finding(notice, {}, field.position)


def leaking_features(seen: Evidence) -> Iterator[Finding]:
    y = seen.sample.y
    for field, x in _features_but_leaking_costs(seen):
        if side := _filled_only_for(x, y):
            finding = (
                "Column {column} is filled only where the label is {side}, so it gives the label "
                "away."
            )
            notice = Notice("leak", finding, field.title, {"side": side}, (DROP_IF_LATE,))
            yield seen.dropping(field, notice)
        elif (accuracy := _accuracy_of(field, x, seen)) >= TELLING:
            finding = (
                "Column {column} gives the label away: alone, it gets {accuracy:.0%} of each class "
                "right, on average."
            )
            notice = Notice("leak", finding, field.title, {"accuracy": accuracy}, (DROP_IF_LATE,))
            yield seen.dropping(field, notice)


def leaking_dates(seen: Evidence) -> Iterator[Finding]:
    """They become features only once the rows' own time is known."""
    if seen.keys.dates:
        yield from leaking_features(seen)


def shared_labels(seen: Evidence) -> Iterator[Finding]:
    """A column of many values that tells the label may as well mark the cases."""
    y = seen.sample.y
    if seen.rows.units.group is not None or smaller_class(y) < LEAST_OF_A_CLASS:
        return
    for field, x in _features_but_leaking_costs(seen):
        _, codes = np.unique(x, return_inverse=True)
        if field.form or _accuracy_by_value(codes, y) < TELLING or _filled_only_for(x, y):
            continue
        is_a_leak = _accuracy(x, y, is_ordered=field.categories is None) >= TELLING
        if not is_a_leak and not count_copies(seen.rows):
            finding = "Rows that share a value in column {column} share their label too."
            group = Remedy("name that under {}", "group", "If it marks one customer or case")
            notice = Notice("shared_label", finding, field.title, remedies=(group, DROP_IF_LATE))
            yield Finding(notice, {"group": [seen.name_of(field)]})


def odd_scores(seen: Evidence) -> Iterator[Finding]:
    field = seen.schema.with_role("scores")
    x = seen.rows.scores
    y = seen.rows.y
    if field is None or x is None:
        return
    _, codes = np.unique(x, return_inverse=True)
    if smaller_class(y) >= LEAST_OF_A_CLASS and _accuracy_by_cut(codes, y) >= TELLING:
        finding = (
            "Column {column} all but gives the label away. If the model in use learned from these "
            "rows, or the column was filled in once the label was known, it looks too good here."
        )
        yield Finding(Notice("scores_leak", finding, field.title), {}, field.position)
    acts = x == 1
    if field.is_flag and acts[y].mean() < acts[~y].mean():
        finding = (
            "In column {column}, 1 is taken to mean acting, but rows with 1 are less often "
            "positive than the others."
        )
        remedy = Remedy("swap 0 and 1", purpose="If 1 means that a row was let through")
        notice = Notice("decisions_reversed", finding, field.title, remedies=(remedy,))
        yield Finding(notice, {}, field.position)


def _features_but_leaking_costs(seen: Evidence) -> Iterator[tuple[Field, np.ndarray]]:
    """Dropping one of those would not help, so it is reported as a cost."""
    leaking = {finding.position for finding in leaking_costs(seen)}
    for field, x in zip(seen.schema.features, seen.sample.X.T):
        if field.position not in leaking:
            yield field, x


def _cost_leaks(x: np.ndarray, y: np.ndarray) -> bool:
    """A loss that was realised is 0 for one class, though not always above 0 for the other."""
    if _filled_only_for(np.where(x > 0, x, np.nan), y):
        return True
    return _accuracy(x, y, is_ordered=True) >= TELLING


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


def _accuracy_of(field: Field, x: np.ndarray, seen: Evidence) -> float:
    y = seen.sample.y
    accuracy = _accuracy(x, y, is_ordered=field.categories is None)
    if field.form != TEXT:
        return accuracy
    text = seen.sample.beside.texts[seen.schema.features.index(field)]
    has_term = text.frequencies().sign()
    return max(accuracy, *(_accuracy_by_terms(has_term, side) for side in (y, ~y)))


def _accuracy_by_terms(has_term: csr_array, side: np.ndarray) -> float:
    """Of calling a row so if it has any of a few terms. An honest text needs far more of them."""
    signs = _balanced_signs(side)
    least = max(LEAST_OF_A_CLASS / side.sum(), LEAST_TERM)
    lean = 0.0
    for _ in range(MOST_TERMS):
        by_term = signs @ has_term
        best = by_term.argmax()
        if by_term[best] < least:
            break
        lean += by_term[best]
        signs = signs * (1 - has_term[:, [best]].toarray().ravel())
    return (1 + lean) / 2


def _accuracy(x: np.ndarray, y: np.ndarray, is_ordered: bool) -> float:
    """The balanced accuracy of a column alone: by a cut, or by its values if they are few."""
    if smaller_class(y) < LEAST_OF_A_CLASS:
        return 0.0
    _, codes = np.unique(x, return_inverse=True)
    by_cut = _accuracy_by_cut(codes, y) if is_ordered else 0.0
    by_value = _accuracy_by_value(codes, y) if effective_number(codes) <= FEW else 0.0
    return max(by_cut, by_value)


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
