"""A method as a whole: its ensembles, its calibration and its decision rule."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from calboost.boosting import calibration
from calboost.boosting.ensemble import Ensemble
from calboost.boosting.options import Calibration
from calboost.errors import InputError

Rows = np.ndarray | slice
Part = tuple[Rows, Rows]  # the rows to train on, and those to calibrate on


@dataclass(frozen=True)
class Model:
    ensembles: list[Ensemble]
    moves_threshold: bool  # whether it cuts at 1/(1+c), and not where F = 0
    base_rate: float  # the positive rate that its probabilities assume
    calibrator: Callable[[np.ndarray], np.ndarray] | None = None
    logistic_correction: bool = False

    def score(self, X: np.ndarray) -> np.ndarray:
        """s before calibration, averaged over the ensembles."""
        return np.mean([e.score(e.vote(X)) for e in self.ensembles], axis=0)

    def probability(self, X: np.ndarray) -> np.ndarray:
        """The calibrated probability, or s where there is no calibration."""
        return self._combine(self.ensembles, [e.vote(X) for e in self.ensembles])

    def stages(self, X: np.ndarray) -> Iterator[tuple["Model", np.ndarray]]:
        """The model after each round, with the final calibrator, and its probabilities."""
        rounds = max(1, *map(len, self.ensembles))
        for t, votes in enumerate(zip(*(e.staged_votes(X, rounds) for e in self.ensembles)), 1):
            stage = replace(self, ensembles=[e.first(t) for e in self.ensembles])
            yield stage, self._combine(stage.ensembles, list(votes))

    @property
    def own_threshold(self) -> float | None:
        """s where F = 0, which is 1/2 in all but RareBoost, or None if it cuts at 1/(1+c)."""
        ensemble = self.ensembles[0]
        if self.moves_threshold or ensemble.empty:  # empty, it gives the cheaper constant answer
            return None
        low, high = ensemble.bounds
        return -low / (high - low)

    def _combine(self, ensembles: list[Ensemble], votes: list[np.ndarray]) -> np.ndarray:
        if self.logistic_correction:
            return calibration.logistic(2 * np.mean(votes, axis=0))
        s = np.mean([e.score(F) for e, F in zip(ensembles, votes)], axis=0)
        return self.calibrator(s) if self.calibrator else s


def threshold_for(own: float | None, c: float) -> float:
    """The probability above which a row is called positive."""
    return 1 / (1 + c) if own is None else own


def settle(p: np.ndarray, threshold: float) -> np.ndarray:
    """Put on the threshold what only rounding keeps off it, so that ties go to the negatives."""
    return np.where(np.abs(p - threshold) <= 1e-12 * min(threshold, 1 - threshold), threshold, p)


def assemble(
    train: Callable[[Rows], Ensemble],
    parts: list[Part],
    X: np.ndarray,
    y: np.ndarray,
    weight: np.ndarray,
    method: Calibration | None,
    moves_threshold: bool,
    least_squares: bool = False,
) -> Model:
    """Train one ensemble per part, and fit one calibrator to all their held-out scores."""
    ensembles = [train(rows) for rows, _ in parts]
    if method in (None, "logistic_correction"):
        rate = float(np.mean([e.base_rate for e in ensembles]))
        return Model(ensembles, moves_threshold, rate, logistic_correction=method is not None)
    s = np.concatenate([e.score(e.vote(X[held])) for e, (_, held) in zip(ensembles, parts)])
    y, weight = (np.concatenate([array[held] for _, held in parts]) for array in (y, weight))
    if y.all() or not y.any():
        raise InputError("Too few rows to calibrate: the held-out rows hold only one class.")
    calibrator = (
        calibration.isotonic(s, y, weight)
        if method == "isotonic"
        else calibration.platt(s, y, weight, least_squares)
    )
    return Model(ensembles, moves_threshold, weight[y].sum() / weight.sum(), calibrator)


def folds(y: np.ndarray, count: int, rng: np.random.RandomState) -> list[Part]:
    """Stratified folds, for cross-fitting."""
    if (fewest := min(y.sum(), (~y).sum())) < count:
        raise InputError(
            f"Too few rows to calibrate: {count} folds need {count} rows of each class, and one "
            f"class has {fewest}. Lower `cv`."
        )
    order = np.concatenate([rng.permutation(np.flatnonzero(y == label)) for label in (False, True)])
    fold = np.empty(len(y), int)
    fold[order] = np.arange(len(y)) % count
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(count)]
