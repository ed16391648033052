"""Training one ensemble, some rounds at a time, so that it can be watched and Ctrl-C is heard."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np

from calboost.core.member import Candidate, Task
from calboost.members.boosting.ensemble import Ensemble
from calboost.members.boosting.loop import LEAF_FIELDS, Learned, State
from calboost.members.boosting.options import BY_LEAF, Options
from calboost.members.boosting.stumps.rounds import Encoded, StumpRounds
from calboost.members.boosting.trees.rounds import Binned, TreeRounds
from calboost.support.progress import QUIET_SECONDS, rounds_log

CORES: int = numba.config.NUMBA_NUM_THREADS  # the most threads that a fit may use
# The held-out rows get a look after this many more rounds, or after a tenth more if that is more.
LEAST_STEP = 10
GROWTH = 10


def start_training(booster: Options, task: Task) -> "Training":
    """Boosters that train on the same rows in turn share their encoding."""
    form = Binned if booster.learner == "tree" else Encoded
    key = booster.learner, booster.max_bins
    if key not in task.memo:
        task.memo.clear()
        task.memo[key] = form.of(task.training_rows(), booster, task.threads)
    data = task.memo[key]

    train = task.part.train
    state, base_rate = _first_state(booster, task.rows.y[train], task.rows.weight[train])
    rounds: TreeRounds | StumpRounds
    if isinstance(data, Binned):
        seed = task.seed + task.fold  # the folds' mean is smoother for it
        rounds = TreeRounds(booster, data, state, seed, task.threads)
    else:
        assert isinstance(data, Encoded)
        rounds = StumpRounds(booster, data, state, task.seed, task.threads)
    return Training(booster, rounds, base_rate, task.threads)


def _first_state(booster: Options, y: np.ndarray, weight: np.ndarray) -> tuple[State, float]:
    """The starting weights, and the score that the ensemble has while it is empty."""
    yD = np.where(y, 1.0, -1.0)
    yD *= weight / weight.max()
    negatives = -yD[~y].sum()
    positives = yD[y].sum()
    if_negative, if_positive = booster.start or (positives, negatives)
    yD *= np.where(y, if_positive, if_negative)
    yD /= np.abs(yD).sum()

    # Summed in row order, as the kernels sum: where weights have collapsed, the last bit tells.
    by_class = np.bincount(y, np.abs(yD), 2)
    mass = np.append(by_class, 1 / weight.sum())
    leaves = np.empty((2 ** (booster.depth + 1), LEAF_FIELDS))
    learned = Learned(
        feature=np.empty(booster.rounds, np.int64),
        threshold=np.empty(booster.rounds),
        leaves=np.empty((booster.rounds, 2)),
        constant=np.empty(booster.rounds, bool),
        positive_share=np.empty(booster.rounds),
    )
    # The authors' empty ensembles evidently said "negative", whatever that cost.
    base_rate = 0.0 if booster.authors else positives / (negatives + positives)
    return State(yD, mass, leaves, learned), base_rate


class Training:
    def __init__(
        self, booster: Options, rounds: TreeRounds | StumpRounds, base_rate: float, threads: int
    ) -> None:
        self.booster = booster
        self.rounds = rounds
        self.base_rate = base_rate
        self.threads = threads
        self.done = 0
        self.ended = False
        self.spoke = time.monotonic()

    def until(self, rounds: int) -> Ensemble:
        """Go on to that many rounds, unless boosting ends first."""
        with ThreadPoolExecutor(self.threads) as pool:
            while self.done < rounds and not self.ended:
                stop = min(self.done + self.rounds.stride, rounds)
                ran = self.rounds.run(self.done, stop, pool)
                self.done += ran
                self.ended = self.done < stop
                if time.monotonic() - self.spoke > QUIET_SECONDS:
                    rounds_log.info(
                        "Boosting: %d of %d rounds done", self.done, self.booster.rounds
                    )
                    self.spoke = time.monotonic()
        learned = Learned(*(array[: self.done] for array in self.rounds.state.learned))
        odds = self.booster.update.alpha == BY_LEAF
        return self.rounds.ensemble(learned, self.base_rate, odds)

    def stages(self, held_out: np.ndarray) -> Iterator[Candidate]:
        """The ensemble as it grows, with its votes on the held-out rows."""
        inputs = self.until(0).inputs(held_out)
        F = np.zeros(len(held_out))
        del held_out  # or every fold's would stay in memory, as they all grow side by side
        start = 0
        while start < self.booster.rounds:
            step = max(LEAST_STEP, start // GROWTH)
            stop = min(start + step, self.booster.rounds)
            ensemble = self.until(stop)
            F = ensemble.add_votes(F.copy(), inputs, slice(start, stop))
            yield Candidate(ensemble, F)
            start = stop
