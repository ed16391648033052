"""Ridge logistic regression on the TF-IDF of every column of free text."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

import numpy as np
import scipy  # its submodules load on first use

from calboost.core.documents import Documents
from calboost.core.member import NUMBERS_ONLY, Beside, Candidate, Fitted, Task
from calboost.core.saved_numbers import checked_indices, checked_numbers
from calboost.support.files import Plain

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LEAST_CELLS = 3  # different ones that have a term. A rarer one may be a name, and is never kept
MOST_TERMS = 50_000  # of a column: the commonest
DECIMALS = 4  # of the numbers that are saved for each term
LEADING = 20  # words in each direction


@dataclass(frozen=True)
class TextRegression:
    penalty: float = 0.3  # the best in cross-validation on the reviews' training rows

    def fit(self, task: Task) -> list[Candidate]:
        if not task.rows.beside.texts:
            return []
        from sklearn.linear_model import LogisticRegression  # slow to import

        train = task.part.train
        y = task.rows.y[train]
        weight = task.rows.weight[train]
        texts = task.rows.beside.select(train).texts
        columns = [_vocabulary(j, text, weight) for j, text in texts.items()]
        blocks = [one.features(texts[one.column]) for one in columns]
        # An empty column, so that there is one even if no term is common enough.
        Z = scipy.sparse.hstack([*blocks, scipy.sparse.csr_array((len(y), 1))], "csr")
        model = LogisticRegression(C=1 / self.penalty, solver="liblinear", random_state=0)
        model.fit(Z, y, weight)

        ends = np.cumsum([len(one.terms) for one in columns])
        slopes = np.split(model.coef_[0].round(DECIMALS), ends)
        columns = [one._replace(slopes=own) for one, own in zip(columns, slopes)]
        return [Candidate(Words(columns, float(model.intercept_[0])))]


class Vocabulary(NamedTuple):
    """Of one column."""

    column: int
    terms: np.ndarray
    rarity: np.ndarray  # each one's inverse document frequency
    slopes: np.ndarray

    def features(self, text: Documents) -> csr_array:
        """By row and term. Each row has a length of 1, unless it has none of the terms."""
        terms, _ = text.corpus.counted()
        place = terms.get_indexer(self.terms)
        found = np.flatnonzero(place >= 0)
        ends = place[found].astype(np.int32), found.astype(np.int32)
        shape = len(terms), len(self.terms)
        Z = text.frequencies() @ scipy.sparse.csr_array((self.rarity[found], ends), shape)
        Z.data /= np.repeat(np.sqrt(Z.power(2).sum(axis=1)), np.diff(Z.indptr))
        return Z


def _vocabulary(column: int, text: Documents, weight: np.ndarray) -> Vocabulary:
    """From the training rows alone, as scikit-learn's TfidfVectorizer would find it."""
    terms, counts = text.corpus.counted()
    cells = np.bincount(counts[np.unique(text.codes)].indices, minlength=len(terms))
    common = np.flatnonzero(cells >= LEAST_CELLS)
    kept = np.sort(common[np.argsort(-cells[common], kind="stable")[:MOST_TERMS]])
    rows = (weight @ text.frequencies().sign())[kept]
    rarity = 1 + np.log((1 + weight.sum()) / (1 + rows))
    return Vocabulary(column, terms[kept].to_numpy(), rarity.round(DECIMALS), np.zeros(len(kept)))


@dataclass(frozen=True)
class Words(Fitted):
    """It, fitted. Its raw score is its log odds."""

    vocabularies: list[Vocabulary]
    intercept: float

    kind: ClassVar[str] = "words"

    def raw_score(self, X: np.ndarray, beside: Beside = NUMBERS_ONLY) -> np.ndarray:
        by_column = [v.features(beside.texts[v.column]) @ v.slopes for v in self.vocabularies]
        return np.asarray(self.intercept + sum(by_column))

    @property
    def leading_words(self) -> list[tuple[int, str, float]]:
        leading = []
        for column, terms, _, slopes in self.vocabularies:
            order = slopes.argsort(kind="stable")
            for k in np.union1d(order[:LEADING], order[-LEADING:]):
                leading.append((column, terms[k], float(slopes[k])))
        return leading

    def to_json(self) -> Plain:
        vocabularies = [v._asdict() | {"terms": list(v.terms)} for v in self.vocabularies]
        return {"vocabularies": vocabularies, "intercept": self.intercept}

    @classmethod
    def from_json(cls, plain: Plain, columns: int) -> Self:
        vocabularies = []
        for one in plain["vocabularies"]:
            [column] = checked_indices([one["column"]], 1, limit=columns).tolist()
            terms = np.array(list(map(str, one["terms"])), object)
            rarity, slopes = (checked_numbers(one[key], len(terms)) for key in ("rarity", "slopes"))
            if (rarity <= 0).any():
                raise ValueError("a term has no rarity")
            vocabularies.append(Vocabulary(column, terms, rarity, slopes))
        if not vocabularies:
            raise ValueError("it has no words")
        return cls(vocabularies, float(checked_numbers(plain["intercept"])))
