"""What ties a table's rows together: the values that they share, and being copies."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import scipy  # its submodules load on first use

from calboost.data.codes import case_counts, code_of
from calboost.reading.columns import Column
from calboost.reading.numbers import EXPORTED_GAPS

# More equal rows than both of these are a kind of case, such as an idle account, and no copies.
COMMON_ROWS = 30
COMMON_SHARE = 0.02
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
HASHED_BETWEEN_LOOKS = 3  # columns, since a few tell most rows apart


def ids_in(cells: pd.Series, missing: Sequence[str], among_ids: Sequence[str] = ("NA",)) -> Column:
    """Numbered as they first appear, in any spelling. `among_ids` are gaps, but not among names."""
    column = Column.of(cells, ["", *missing]).without_gap_words(EXPORTED_GAPS)
    if column.values.str.contains(r"\d").any():
        column = column.without(column.values.isin(among_ids).to_numpy())
    number, _ = pd.factorize(column.values.map(code_of) if case_counts(column) else column.folded())
    _, first = np.unique(number, return_index=True)
    values = column.values[first].reset_index(drop=True)
    return Column(values, column.typed[first], column.by_row(number, gap=-1), column.lines)


def joined(ways: Sequence[np.ndarray]) -> np.ndarray:
    """The groups of rows that are tied in any of these ways. A code of -1 ties a row to none."""
    count = len(ways[0])
    rows = np.arange(count)
    firsts = []
    for codes in ways:
        _, first, place = np.unique(codes, return_index=True, return_inverse=True)
        firsts.append(np.where(codes < 0, rows, first[place]))
    ends = np.tile(rows, len(ways)), np.concatenate(firsts)
    ties = scipy.sparse.coo_array((np.ones(len(ends[0])), ends), shape=(count, count))
    _, group = scipy.sparse.csgraph.connected_components(ties, directed=False)
    return np.asarray(group, np.int64)


def effective_number(group: np.ndarray) -> float:
    """Kish's: how many groups of equal size these are worth."""
    sizes = np.bincount(group).astype(float)
    return float(sizes.sum() ** 2 / max(sizes @ sizes, 1))


def copies_in(X: np.ndarray) -> np.ndarray:
    """A code that equal rows share. It is -1 for those so common that new rows will be so too."""
    *_, key = _hashes(list(X.T))
    codes, _ = pd.factorize(key)
    is_common = np.bincount(codes) > max(COMMON_ROWS, COMMON_SHARE * len(codes))
    return np.where(is_common[codes], -1, codes)


def repeated(X: np.ndarray, y: np.ndarray, *more: np.ndarray) -> np.ndarray:
    """Whether each row repeats an earlier one, in its features, its label and `more`."""
    for count, key in enumerate(_hashes([y, *X.T, *more])):
        if count and count % HASHED_BETWEEN_LOOKS == 0 and np.diff(np.sort(key)).all():
            return np.zeros(len(y), bool)
    return np.asarray(pd.Index(key).duplicated())


def _hashes(columns: list[np.ndarray]) -> Iterator[np.ndarray]:
    """Of each row, after each further column. It is one array, which changes."""
    key = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        key ^= (column + 0.0).view(np.uint64)  # -0.0 is 0.0
        key ^= key >> np.uint64(32)
        key *= HASH_MULTIPLIER
        yield key
