"""One repeat of the protocol: every method at every cost, on one split."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from calboost.boosting.ensemble import Ensemble, train
from calboost.boosting.features import Features, encode
from calboost.boosting.model import Part, Rows, assemble, folds
from calboost.boosting.options import Booster, Rule
from calboost.config.methods import Method
from calboost.config.model import Protocol, booster_for
from calboost.errors import InputError


class Prediction(NamedTuple):
    """What a method says of the test rows. It calls positive those above the threshold."""

    values: np.ndarray
    threshold: float | None = None  # None for 1/(1+c)
    probabilistic: bool = False
    n_learners: float = np.nan
    uncalibrated: np.ndarray | None = None


class Repeat:
    """The training and validation rows of a split. It never holds a test label."""

    def __init__(
        self, X: np.ndarray, y: np.ndarray, validation: np.ndarray, protocol: Protocol, seed: int
    ) -> None:
        self.X, self.y, self.protocol, self.seed = X, y, protocol, seed
        self.hold_out = np.flatnonzero(~validation), np.flatnonzero(validation)
        self.rows = np.arange(len(y)) if protocol.internal.train_on_validation else self.hold_out[0]
        self._features: dict[tuple[bytes, int | None], Features] = {}
        self._ensembles: dict[tuple[bytes, Booster, float], Ensemble] = {}

    def predict(self, method: Method, costs: list[float], X: np.ndarray) -> Iterator[Prediction]:
        """One prediction per cost, from one fit if training does not depend on c."""
        fit = self._classifier if method.estimator else self._booster
        if method.cost_parameter or (
            not method.estimator and booster_for(method, self.protocol).learns_costs
        ):
            return (fit(method, c, X)._replace(uncalibrated=None) for c in costs)
        return iter([fit(method, 1.0, X)] * len(costs))

    def _booster(self, method: Method, c: float, X: np.ndarray) -> Prediction:
        booster = booster_for(method, self.protocol)
        calibrated = method.calibration is not None
        model = assemble(
            lambda rows: self._train(booster, c, rows),
            self._parts(method),
            self.X,
            self.y,
            np.ones(len(self.y)),
            method.calibration,
            calibrated or method.variant == "adamec",
            least_squares=booster.authors,
        )
        return Prediction(
            model.probability(X),
            model.own_threshold,
            calibrated,
            float(np.mean([len(ensemble) for ensemble in model.ensembles])),
            model.score(X) if calibrated else None,
        )

    def _parts(self, method: Method) -> list[Part]:
        if method.cv:
            return folds(self.y, method.cv, np.random.RandomState(self.seed))
        if method.calibration in ("platt", "isotonic"):
            return [self.hold_out]
        return [(self.rows, slice(0))]

    def _train(self, booster: Booster, c: float, rows: Rows) -> Ensemble:
        """Encode each set of rows once, and train each ensemble once."""
        if c == 1 and booster.rule in (Rule.CSB2, Rule.ADAC2) and not booster.draws:
            booster = replace(booster, rule=Rule.ADABOOST)  # the same arithmetic, so share the fit
        which = np.asarray(rows).tobytes()
        if (which, booster, c) not in self._ensembles:
            if (which, booster.max_bins) not in self._features:  # the latest alone, for memory
                self._features = {(which, booster.max_bins): encode(self.X[rows], booster.max_bins)}
            features = self._features[which, booster.max_bins]
            self._ensembles[which, booster, c] = train(
                booster, c, features, self.y[rows], seed=self.seed
            )
        return self._ensembles[which, booster, c]

    def _classifier(self, method: Method, c: float, X: np.ndarray) -> Prediction:
        from calboost.experiment.classifiers import build  # scikit-learn is slow to import

        try:
            model = build(method, c, self.seed)
            model.fit(self.X[self.rows], self.y[self.rows].astype(int))
            if method.cost_parameter:
                return Prediction((model.predict(X) == 1).astype(float), 0.5)
            p = np.asarray(model.predict_proba(X), float)[:, 1]
        except ValueError as error:
            raise InputError(f"The method {method.name} failed: {error}") from None
        if not ((p >= 0) & (p <= 1)).all():
            raise InputError(f"The method {method.name} gave probabilities outside [0, 1], or NaN.")
        return Prediction(p, probabilistic=True)
