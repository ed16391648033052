"""Telling free text from ids, names, codes and categories."""

import re
from collections import Counter

import numpy as np

from calboost.core.documents import LONGEST, TOKEN, UNSPACED, plain
from calboost.reading.columns import Column

SAMPLE = 1000  # different cells that are looked at
FEW = 20  # so few different cells are categories
NEW = 0.2  # the least share of the rows whose cell stands only once, as a category's seldom does
WORDS = 2.5  # to a cell, on average. In a script with no spaces, two characters count as one
VOCABULARY = 10  # different words. Codes that follow a pattern have fewer
CAPITALISED = 0.8  # the share of the words that are so in names and addresses
COMMON = 3  # cells that have a word
RECURRING = 0.2  # the least share of the words that are so common
OF_A_PERSON = re.compile(r"(?i)(?:(?<![a-z])|full|first|last|sur|user)name$|address$|phone$|url$")
A_WORD = rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]+"


def is_free_text(column: Column, name: str) -> bool:
    """Of a column with no gaps among its values."""
    counts = column.counts()
    if len(counts) <= FEW or (counts == 1).sum() < NEW * counts.sum() or OF_A_PERSON.search(name):
        return False
    step = 1 + len(counts) // SAMPLE
    cells = [cell[:LONGEST] for cell in column.values[::step]]
    words = [word for cell in cells for word in re.findall(A_WORD, cell)]
    words = [word for word in words if not re.search(r"\d", word)]
    if len(words) < WORDS * len(cells) or len(set(words)) < VOCABULARY:
        return False
    if np.mean(list(map(str.istitle, words))) > CAPITALISED:
        return False
    tokens = Counter(token for cell in cells for token in set(re.findall(TOKEN, plain(cell))))
    return sum(count for count in tokens.values() if count >= COMMON) >= RECURRING * tokens.total()
