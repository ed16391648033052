"""Rows that belong together: those that share an id or another telling value, and copies."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.member import smaller_class
from calboost.core.notice import Notice, Remedy, setting
from calboost.data.arrays import Arrays
from calboost.data.dates import DATE, OF_BIRTH
from calboost.data.field import Field
from calboost.data.learn import FEW, ID_NAME, PERSON
from calboost.data.traps.evidence import Evidence, Finding
from calboost.data.units import copies_in, effective_number, ids_in, joined, repeated
from calboost.support.files import Plain

LEAST_GROUPS = 6  # in effect, with fewer than which there is no telling new groups from old
PLACEHOLDER = 0.2  # the share of the rows from which a value, such as "guest", is no one's id

# The evidence that rows with one value share their label, in standard errors. Features are many.
CLEAR = 2.5
CLEAR_OF_A_FEATURE = 4
# A feature's values may recur in use, as postcodes do. So it marks cases only if the labels of its
# rows all but agree, or agree somewhat while there is another sign.
ALL_BUT_AGREE = 0.75
AGREE_SOMEWHAT = 0.15
SMALL = 10  # rows to a value, on average
MOSTLY = 0.5  # of its rows stand side by side, or of the other columns go with it
GOES_WITH = 0.9  # Cohen's kappa between rows of one value, in such a column
VALUES_TO_A_BAND = 10  # of a number, within which its trend is taken to be flat
MOST_BANDS = 20

# The share of the rows that may be copies, which is twice as much within one class.
COPIES_UNREMARKED = 0.1
COPIES_APART = 0.01
LEAST_COPIES = 5
CHANCE_MARGIN = 5  # times the share that chance makes, allowed on top of that share
WIDEST_MARGIN = 0.2

REPEATS = "Column {column} looks like an id, and {values:,} values stand in {rows:,} rows."
SHARES = "Rows that share a value in column {column} tend to share their label too."


class Agreement(NamedTuple):
    """Of the labels in pairs of rows that share a value, and are not yet in one group."""

    correlation: float
    errors: float  # standard errors by which it is above 0


class Tie(NamedTuple):
    field: Field
    codes: np.ndarray  # by row, with -1 for a gap
    is_an_id: bool  # by its name, so that it needs no evidence
    needs: float  # standard errors
    keys: Plain  # besides `group`


def shared_ids(seen: Evidence) -> Iterator[Finding]:
    """In the columns that are no features, such as ids and timestamps; and in texts and dates."""
    dropped = seen.table.find_all(seen.keys.drop, "drop")
    ties = []
    for field in seen.schema.fields:
        is_an_id = bool(ID_NAME.search(field.name))
        is_no_feature = field.role in ("left out", "time") or field.form
        if not (is_no_feature or (is_an_id and _is_taken_for_a_category(field, seen))):
            continue
        column = ids_in(seen.cells_of(field), field.missing)
        least = LEAST_GROUPS if PERSON.fullmatch(field.name) else FEW + 1
        if not least <= len(column.values) < (column.codes >= 0).sum():
            continue
        if field.position in dropped and not (is_an_id or column.values.str.fullmatch(DATE).any()):
            continue  # it may have been dropped for giving the label away
        is_no_ones = column.counts() > PLACEHOLDER * len(column.codes)
        if len(column.values) <= FEW:
            is_no_ones[:] = False
        keys = {"missing": [f"{seen.name_of(field)}={v}" for v in column.values[is_no_ones]]}
        needs = CLEAR_OF_A_FEATURE if OF_BIRTH.search(field.name) else CLEAR  # as an age would
        ties.append(Tie(field, column.without(is_no_ones).codes, is_an_id, needs, keys))
    return _groups_among(ties, seen)


def _is_taken_for_a_category(field: Field, seen: Evidence) -> bool:
    """As a few patients are, or an id that the user wants among the features."""
    if field.role != "feature":
        return False
    is_a_person = bool(PERSON.fullmatch(field.name))
    has_a_suffix = field.name.lower().endswith("id")
    if is_a_person and (field.categories is not None or has_a_suffix):
        return True
    return field.position in seen.kept or len(field.categories or ()) > FEW


def shared_values(seen: Evidence) -> Iterator[Finding]:
    """In the features, where a customer may be known by an account or by an income."""
    rows = seen.rows
    group = _groups_of(rows)
    ties = []
    for field, x in zip(seen.schema.features, rows.X.T):
        codes, values = pd.factorize(x, sort=True)
        if len(values) <= FEW or field.form or field.position in seen.kept:
            continue
        if not FEW < effective_number(codes[codes >= 0]) < (codes >= 0).sum():
            continue
        found = _agreement(codes, _surprises(field, codes, rows.y), group)
        if found.errors > CLEAR_OF_A_FEATURE and _marks_cases(codes, found, rows.X):
            still_a_feature = [] if field.categories else [seen.name_of(field)]
            ties.append(Tie(field, codes, False, CLEAR_OF_A_FEATURE, {"keep": still_a_feature}))
    return _groups_among(ties, seen)


def _groups_among(ties: list[Tie], seen: Evidence) -> Iterator[Finding]:
    """The clearest first. One is passed over if it ties no more rows, or leaves too few groups."""
    group = _groups_of(seen.rows)

    def errors(tie: Tie) -> float:
        return _agreement(tie.codes, _surprises(tie.field, tie.codes, seen.rows.y), group).errors

    for tie in sorted(ties, key=errors, reverse=True):
        if not tie.is_an_id and errors(tie) <= tie.needs:
            continue
        wider = joined([group, tie.codes])
        if wider.max() == group.max() or effective_number(wider) < LEAST_GROUPS:
            continue
        group = wider
        counts = {"values": int(tie.codes.max()) + 1, "rows": int((tie.codes >= 0).sum())}
        notice = Notice("group", REPEATS if tie.is_an_id else SHARES, tie.field.title, counts)
        yield Finding(notice, {"group": [seen.name_of(tie.field)]} | tie.keys)


def _groups_of(rows: Arrays) -> np.ndarray:
    """Numbered from 0, with no number left out."""
    if rows.units.group is None:
        return np.arange(len(rows.y))
    return np.asarray(pd.factorize(rows.units.group)[0])


def _surprises(field: Field, codes: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each label, in standard deviations from the mean. For a number, from that of its band."""
    band = np.zeros_like(codes)
    if field.is_measured:
        values = codes.max() + 1
        band = codes * min(values // VALUES_TO_A_BAND, MOST_BANDS) // values
    band = np.where(codes < 0, 0, band + 1)
    means = np.bincount(band, y) / np.maximum(np.bincount(band), 1)
    return np.asarray((y - means[band]) / y.std())


def _agreement(codes: np.ndarray, surprises: np.ndarray, group: np.ndarray) -> Agreement:
    """Its error is at least what the values' own spread shows, or one rare pair could decide."""
    filled = codes >= 0
    codes = codes[filled]
    within, _ = pd.factorize(codes * len(group) + group[filled])

    def over_pairs(x: np.ndarray) -> np.ndarray:
        """By value, the sum of products over its pairs of rows from different groups."""
        in_own_group = np.bincount(within, x)[within]
        return np.bincount(codes, x * (np.bincount(codes, x)[codes] - in_own_group))

    products = over_pairs(surprises[filled])
    pairs = over_pairs(np.ones(len(codes))).sum()
    if not pairs:
        return Agreement(0.0, 0.0)
    error = np.sqrt(max(products @ products, 2 * pairs))
    return Agreement(products.sum() / pairs, products.sum() / error)


def _marks_cases(codes: np.ndarray, found: Agreement, X: np.ndarray) -> bool:
    if found.correlation >= ALL_BUT_AGREE:
        return True
    if found.correlation < AGREE_SOMEWHAT:
        return False
    order = np.argsort(codes, kind="stable")[(codes < 0).sum() :]
    is_a_pair = np.diff(codes[order]) == 0
    first = order[:-1][is_a_pair]
    second = order[1:][is_a_pair]
    are_small = len(order) <= SMALL * (codes.max() + 1)
    stand_together = np.mean(second - first == 1) >= MOSTLY
    differ = (X[first] != X[second]).mean(axis=0)
    by_chance = (X[first] != X[np.random.default_rng(0).permutation(second)]).mean(axis=0)
    going_with_it = (differ < (1 - GOES_WITH) * by_chance).sum() - 1  # less itself
    return bool(are_small or stand_together or going_with_it > MOSTLY * (X.shape[1] - 1))


def copies(seen: Evidence) -> Iterator[Finding]:
    """Enough of them to flatter a model, and not yet in one group."""
    rows = seen.rows
    if repeated(rows.identities, rows.y).any():
        rows = rows.of(copies_in(rows.identities) >= 0)
    if smaller_class(rows.y) and (count := count_copies(rows, COPIES_APART)):
        finding = "{copies:,} of the {rows:,} rows are copies of another row."
        notice = Notice("copies", finding, numbers={"copies": count, "rows": len(seen.rows.y)})
        yield Finding(notice, {"duplicates": "group"})


def many_copies(seen: Evidence) -> Iterator[Finding]:
    """To warn of. Equal rows of different groups or times may be different cases."""
    rows = seen.rows
    if rows.units.by or not (count := count_copies(rows)):
        return
    without = rows.y[~repeated(rows.identities, rows.y)]
    shares = {"without": float(without.mean()), "share": float(rows.y.mean())}
    purpose = "If they are one case entered twice"
    notice = Notice(
        "copies",
        "{copies} of the {rows} rows are copies of another row, so methods are tested on rows "
        "that they learned from. Without them {without:.1%} would be positive, and not "
        "{share:.1%}.",
        numbers={"copies": count, "rows": len(rows.y)} | shares,
        remedies=(
            setting("duplicates", "drop or group", purpose),
            Remedy("name the column that they share as {}", "group", purpose),
        ),
    )
    yield Finding(notice, {})


def count_copies(rows: Arrays, allowed: float = COPIES_UNREMARKED) -> int:
    """The rows that copy another across a split, or 0 if they are few or chance explains them."""
    X = rows.identities
    y = rows.y
    is_copy = repeated(X, y)
    for side in (rows.fold, rows.units.group):
        if side is not None and is_copy.any():
            is_copy &= ~repeated(X, y, side)
    if is_copy.sum() < LEAST_COPIES:
        return 0
    # Few and coarse columns make equal rows by chance, as shuffling each of them shows.
    by_chance = repeated(_shuffled(X, y), y)
    for among, limit in (np.ones_like(y), allowed), (y, 2 * allowed), (~y, 2 * allowed):
        chance = by_chance[among].mean()
        if is_copy[among].mean() > limit + chance + min(CHANCE_MARGIN * chance, WIDEST_MARGIN):
            return int(is_copy.sum())
    return 0


def _shuffled(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each column on its own, within each class."""
    rng = np.random.default_rng(0)
    X = X.copy()
    for side in (y, ~y):
        X[side] = rng.permuted(X[side], axis=0)
    return X
