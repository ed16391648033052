"""A fit's memory and threads, where each learner has one feature."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, Self

import numpy as np

from calboost.core.member import Rows
from calboost.members.boosting.ensemble import Ensemble
from calboost.members.boosting.loop import NEGATIVE, POSITIVE, Learned, State, boost
from calboost.members.boosting.options import LEAST_LOSS, NO_GAIN, Options
from calboost.members.boosting.stumps.authors_learner import draw
from calboost.members.boosting.stumps.candidates import SCRATCH_ROWS, Candidates, propose_share
from calboost.members.boosting.stumps.choice import Chooser
from calboost.members.boosting.stumps.features import Features, exact_features, rounded_features
from calboost.members.encoding import Encoding, learn_encoding

CELLS_AT_A_TIME = 5_000_000  # that the loop goes through before it returns to Python


class Encoded(NamedTuple):
    encoding: Encoding
    features: Features

    @classmethod
    def of(cls, rows: Rows, booster: Options, threads: int) -> Self:
        encoding = learn_encoding(rows)
        X = encoding(rows.X)
        if booster.max_bins is None:
            return cls(encoding, exact_features(X, threads))
        fine_tails = booster.learner == "logistic"
        features = rounded_features(X, rows.weight, booster.max_bins, threads, fine_tails)
        return cls(encoding, features)


class StumpRounds:
    def __init__(
        self, booster: Options, data: Encoded, state: State, seed: int, threads: int
    ) -> None:
        features = data.features
        count = len(features.counts)
        goes_by_error = booster.update.alpha != LEAST_LOSS and booster.update.stops != NO_GAIN
        self.booster = booster
        self.encoding = data.encoding
        self.state = state
        self.threads = threads
        self.draws = draw(booster, features, seed)
        self.chooser = Chooser(
            features,
            logistic=booster.learner == "logistic",
            prune=goes_by_error,
            scratch=np.empty((threads, SCRATCH_ROWS, features.counts.max())),
            found=Candidates(
                error=np.empty(count),
                cut=np.empty(count, np.int64),
                threshold=np.empty(count),
                sign=np.empty(count, np.int64),
            ),
        )
        # Rounds per call of the loop. Several threads must meet after each one.
        self.stride = max(1, CELLS_AT_A_TIME // features.codes.size) if threads == 1 else 1

    def run(self, start: int, stop: int, pool: ThreadPoolExecutor) -> int:
        """Run those rounds, or fewer, and return how many."""
        if self.threads > 1:
            helpers = [pool.submit(self._propose, share) for share in range(1, self.threads)]
            self._propose(0)
            for helper in helpers:
                helper.result()
        update = self.booster.update
        shrinkage = self.booster.shrinkage
        return boost(self.state, update, shrinkage, start, stop, self.chooser, self.draws, None)

    def ensemble(self, learned: Learned, base_rate: float, odds: bool) -> Ensemble:
        return Ensemble(*learned, base_rate, self.encoding, odds)

    def _propose(self, share: int) -> None:
        features, logistic, prune, scratch, found = self.chooser
        mass = self.state.mass[NEGATIVE], self.state.mass[POSITIVE]
        propose_share(features, share, self.state.yD, mass, logistic, prune, scratch, found)
