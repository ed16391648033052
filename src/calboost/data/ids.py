"""Telling ids from measurements. The values decide, and a name settles what they leave open."""

import re

import numpy as np
import pandas as pd

_WHO = "customer|cust|client|user|patient|subject|participant|member|person|employee|household"
ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|key)$|^id[\W_]|^(?:(?:row|record|sample)[\W_]?)?index$)"
    rf"|[a-z]I[Dd]$|(?i:^(?:{_WHO})[\W_]?(?:id|index|no|nr|num|number|code|name)?\.?$)"
)

FEW = 20  # so few different values are categories, even under the name of an id
FIRST_ROW_NUMBER = 5  # a column that counts the rows starts below this
LEAST_ROWS = 50  # in fewer, a measurement may have no value twice by chance
FULL = 0.9  # the share of the whole numbers in their range that shuffled row numbers take
LONG = 1e11  # numbers of one length that are all above this are no amounts
DENSE = 0.5  # the share of the whole numbers in its range that a measurement takes, and
BUNCHED = 0.33  # the share of that range in which the middle half of its rows lie


def is_id(values: np.ndarray, name: str) -> bool:
    """Whether these whole numbers label the rows, or groups of them."""
    if _counts_rows(values):
        return True
    distinct = len(pd.unique(values))
    taken = distinct / (np.ptp(values) + 1)
    if distinct == len(values) >= LEAST_ROWS and (taken >= FULL or _are_long(values)):
        return True
    if distinct < len(values) and taken >= DENSE and _are_bunched(values):
        return False
    is_varied = distinct > FEW or distinct > len(values) / 2
    return is_varied and bool(ID_NAME.search(name))


def _counts_rows(values: np.ndarray) -> bool:
    if len(values) < 2 or values[0] >= FIRST_ROW_NUMBER:
        return False
    steps = np.diff(values)
    return bool((steps > 0).all() and np.median(steps) == 1)


def _are_long(values: np.ndarray) -> bool:
    if values.min() < LONG:
        return False
    return len(str(int(values.min()))) == len(str(int(values.max())))


def _are_bunched(values: np.ndarray) -> bool:
    """Ids spread evenly over their range, and measurements crowd about a typical value."""
    low, high = np.quantile(values, [0.25, 0.75])
    return bool(high - low < BUNCHED * np.ptp(values))
