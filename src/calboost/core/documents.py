"""A column of free text, whose words are counted once, however often its rows are split."""

from __future__ import annotations

import threading
import unicodedata
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    import pandas as pd
    from scipy.sparse import csr_array

LONGEST = 20_000  # characters of a cell that are read
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # scripts
MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"  # inside a word
LETTERS = rf"(?:[^\W{UNSPACED}]|[{MARKS}])+"
# A word, or any other character but a space: punctuation, an emoji, or one of those scripts'.
TOKEN = rf"{LETTERS}(?:'{LETTERS})?|\S"
NO_TEXT = "\0"  # stands for a gap, and is too rare to become a term

_counting = threading.Lock()


class Corpus:
    """The column's distinct cells. A term is a token, or two in a row."""

    def __init__(self, cells: list[str]) -> None:
        self.cells = [cell[:LONGEST] for cell in cells]
        self._counted: tuple[pd.Index, csr_array] | None = None

    def counted(self) -> tuple[pd.Index, csr_array]:
        """The terms, and by cell and term 1 + ln(count). The last cell is a gap."""
        with _counting:
            self._counted = self._counted or _count([*self.cells, NO_TEXT])
        return self._counted


def _count(cells: list[str]) -> tuple[pd.Index, csr_array]:
    import pandas as pd
    from scipy.sparse import csr_array
    from sklearn.feature_extraction.text import CountVectorizer  # slow to import

    vectoriser = CountVectorizer(preprocessor=plain, token_pattern=TOKEN, ngram_range=(1, 2))
    counts = csr_array(vectoriser.fit_transform(cells), dtype=float)
    counts.data = 1 + np.log(counts.data)
    terms = pd.Index(vectoriser.get_feature_names_out(), object)
    terms.get_indexer(terms[:1])  # builds its hash table, which threads must not do at once
    return terms, counts


def plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).casefold().replace("\u2019", "'")


class Documents(NamedTuple):
    corpus: Corpus
    codes: np.ndarray  # each row's cell in it, or -1 for a gap

    def select(self, rows: np.ndarray | slice) -> Documents:
        return Documents(self.corpus, self.codes[rows])

    def frequencies(self) -> csr_array:
        """By row and term."""
        _, counts = self.corpus.counted()
        return counts[self.codes]
