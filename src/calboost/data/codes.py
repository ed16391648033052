"""Telling codes that differ only in their case, or in leading zeros, from stray spellings."""

import re

import numpy as np
import pandas as pd

from calboost.reading.columns import TRUTH, Column, as_spelled, class_of
from calboost.reading.numbers import GAPS

OFTEN = 0.2  # the share of a value's rows that are spelled otherwise, from which that is no slip
SHORT = 2  # letters, in which case is likely to mean something
LEAST_OF_A_WORD = 5  # letters
SHORT_WORDS = {*TRUTH, *GAPS, "m", "w", "ok", "on", "up", "ja", "si"}
DOUBLED = re.compile(r"([a-z])\1+|(?:([a-z])\2)+")  # as in a genotype or a rating: aa, aaa, aabb
PADDED_WIDTH = 2  # to which months and days are padded, or not


def code_of(text: str) -> str:
    """As `class_of`, in a column whose case counts. An ordinary word there is still forgiven."""
    folded = class_of(text)
    is_a_word = folded.isalpha() and len(folded) >= LEAST_OF_A_WORD and not _is_odd(text)
    if folded in SHORT_WORDS or (is_a_word and not DOUBLED.fullmatch(folded)):
        return folded
    return as_spelled(text).removesuffix(".")


def case_counts(column: Column) -> bool:
    folded = column.folded()
    if len(set(folded)) == len(folded):
        return False
    spellings = _spellings(folded, column.values.map(code_of), column.counts())
    names = spellings.index.get_level_values("name").unique()
    if any(map(DOUBLED.fullmatch, names)):
        return True
    are_short = all(len(name) <= SHORT and name.isalpha() for name in names)
    has_odd_ones = any(map(_is_odd, spellings.index.get_level_values("spelling")))
    return (are_short or has_odd_ones) and _are_often_otherwise(spellings)


def zeros_count(column: Column) -> bool:
    """Whether it holds only digits, and the same number is often padded in different ways."""
    values = column.values
    if not values.str.fullmatch(r"\d+").all() or values.str.len().max() <= PADDED_WIDTH:
        return False
    spellings = _spellings(values.str.lstrip("0").to_numpy(), values, column.counts())
    is_widespread = spellings.sum() >= OFTEN * column.counts().sum()
    return bool(is_widespread) and _are_often_otherwise(spellings)


def _spellings(names: np.ndarray, spellings: pd.Series, rows: np.ndarray) -> pd.Series:
    """The rows of each spelling, of the names that have several."""
    found = pd.DataFrame({"name": names, "spelling": spellings, "rows": rows})
    by_spelling = found.groupby(["name", "spelling"])["rows"].sum()
    return by_spelling[by_spelling.groupby("name").transform("size") > 1]


def _are_often_otherwise(spellings: pd.Series) -> bool:
    usual = spellings.groupby("name").max().sum()
    return bool(spellings.sum() - usual >= max(2, OFTEN * spellings.sum()))


def _is_odd(text: str) -> bool:
    """Whether it is cased as no word is typed. A long name such as PayPal is, and has no digit."""
    letters = "".join(filter(str.isalpha, text))
    usual = [letters.lower(), letters.upper(), letters.title()]
    if len(letters) > SHORT:
        usual.append(letters.title().swapcase())  # with the caps lock on
    is_a_code = len(letters) < LEAST_OF_A_WORD or any(map(str.isdigit, text))
    return is_a_code and " " not in text and letters not in usual
