"""The rows that fits may learn from, and training a method's members on parts of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from calboost.boosting.calibration import platt
from calboost.boosting.encoding import learn_encoding
from calboost.boosting.options import Booster, Member
from calboost.boosting.smooth import train_smooth
from calboost.boosting.training import Training, prepare
from calboost.digest import array_digest
from calboost.errors import InputError

Rows = np.ndarray | slice
Part = tuple[Rows, Rows]  # the rows to train on, and those to calibrate on
STEP, PATIENCE = 10, 4  # rounds between looks at the held-out loss, and looks with no gain


@dataclass
class Sample:
    """It trains each member once, however many methods ask for it."""

    X: np.ndarray
    y: np.ndarray
    weight: np.ndarray
    levels: tuple[int, ...] = ()  # each column's number of categories, or 0
    seed: int = 0
    threads: int = 1
    folds: Callable[[Rows, int], object] | None = None  # of some rows, if those are not independent
    frame: Any = None  # the rows as the user gave them, for a member that picks its own columns
    trained: dict[object, list[Any]] = field(default_factory=dict)
    _prepared: dict[object, Any] = field(default_factory=dict)

    def train(self, member: Member, parts: Sequence[Part]) -> list[Any]:
        """One for each part."""
        for rows, _ in parts:
            if (y := self.y[rows]).all() or not y.any():
                raise InputError(
                    f"A fold lacks a class: its {len(y)} training rows have no "
                    f"{'negative' if y.any() else 'positive'} one. Each class must occur in "
                    "several groups and, in a split by time, among the early rows."
                )
        if not isinstance(member, Booster):
            fits = (self._train_other(member, rows, k) for k, (rows, _) in enumerate(parts))
            stages = [list(stage) for stage in zip(*fits)]
            if len(stages) == 1:
                return stages[0]
            return self._best(((s, self.out_of_fold(s, parts)) for s in stages), parts)
        key = member, *(_name(rows) for rows, _ in parts)
        if key not in self.trained:
            trainings = (self._start(member, rows, k) for k, (rows, _) in enumerate(parts))
            if member.chooses_rounds:
                self.trained[key] = self._best(self._stages([*trainings], parts), parts)
            else:
                self.trained[key] = [training.until(member.rounds) for training in trainings]
        return self.trained[key]

    def held_out(self, parts: Sequence[Part]) -> tuple[np.ndarray, np.ndarray]:
        """The labels and the weights of the rows to calibrate on."""
        y, weight = (np.concatenate([a[held] for _, held in parts]) for a in (self.y, self.weight))
        if y.all() or not y.any():
            raise InputError("Too few rows to calibrate: the held-out rows hold only one class.")
        return y, weight

    def out_of_fold(self, members: list[Any], parts: Sequence[Part]) -> np.ndarray:
        votes = (m.vote(self._rows_for(m, held)) for m, (_, held) in zip(members, parts))
        return np.concatenate([member.evidence(F) for member, F in zip(members, votes)])

    def _rows_for(self, member: Any, rows: Rows) -> Any:
        wants_frame = self.frame is not None and getattr(member, "takes_frame", False)
        return self.frame.iloc[rows] if wants_frame else self.X[rows]

    def _train_other(self, member: Any, rows: Rows, fold: int) -> list[Any]:
        """One fit, or several for the held-out rows to choose from."""
        y, weight = self.y[rows], self.weight[rows]
        encoding = learn_encoding(self.X[rows], y, weight, self.levels)
        given = self._rows_for(member, rows), y, weight, encoding
        if isinstance(member, str):
            return train_smooth(member, *given, self.seed + fold)
        return [member.train(*given, self.seed, self.folds and partial(self.folds, rows))]

    def _start(self, booster: Booster, rows: Rows, fold: int) -> Training:
        y, weight, which = self.y[rows], self.weight[rows], _name(rows)
        key = which, booster.max_bins, booster.learner == "tree"
        if key not in self._prepared:
            self._prepared.clear()  # the latest alone is kept, for memory
            self._prepared[key] = prepare(
                booster, self.X[rows], y, weight, self.levels, self.threads
            )
        seed = self.seed + fold * (booster.learner == "tree")  # the folds' mean is smoother for it
        return Training(booster, self._prepared[key], y, weight, seed, self.threads)

    def _stages(
        self, trainings: list[Training], parts: Sequence[Part]
    ) -> Iterator[tuple[list[Any], np.ndarray]]:
        """The ensembles as they grow side by side, with their held-out evidence."""
        inputs = [t.until(0).inputs(self.X[held]) for t, (_, held) in zip(trainings, parts)]
        votes, done, most = [np.zeros(len(rows)) for rows in inputs], 0, trainings[0].booster.rounds
        while done < most:
            start, done = done, min(done + max(STEP, done // 10), most)
            ensembles = [training.until(done) for training in trainings]
            found = (
                e.evidence(e.add_votes(F, rows, slice(start, done)))
                for e, F, rows in zip(ensembles, votes, inputs)
            )
            yield ensembles, np.concatenate(list(found))

    def _best(
        self, stages: Iterator[tuple[list[Any], np.ndarray]], parts: Sequence[Part]
    ) -> list[Any]:
        """The stage with the least held-out log loss, after a sigmoid."""
        (y, weight), least, waited = self.held_out(parts), np.inf, 0
        for members, z in stages:
            loss, waited = platt(z, y, weight).loss(z, y, weight), waited + 1
            if loss < least - 1e-9:
                best, least, waited = members, loss, 0
            elif waited == PATIENCE:
                break
        return best


def _name(rows: Rows) -> str:
    return repr(rows) if isinstance(rows, slice) else array_digest(rows)
