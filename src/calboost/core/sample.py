"""Training members on the parts of some rows, each once however many methods ask for it."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice

import numpy as np

from calboost.core.calibration import platt
from calboost.core.errors import InputError
from calboost.core.member import Candidate, Member, Task
from calboost.core.rows import Part, Rows, Selection
from calboost.digest import array_digest

PATIENCE = 4  # candidates in a row with no gain, after which the search stops
LEAST_GAIN = 1e-9  # in the held-out loss

InnerFolds = Callable[[Selection, int], list[Part]]  # so many folds of those rows


@dataclass
class CrossFit:
    """One member, fitted once on each of some parts."""

    member: Member
    parts: list[str]  # their digests
    candidates: Sequence[Candidate]
    out_of_fold: np.ndarray | None = None  # kept here by Sample.out_of_fold
    seconds: float = 0.0  # that it took to train


@dataclass
class Sample:
    """The rows that fits may learn from, and the members that have been trained on them."""

    rows: Rows
    seed: int = 0
    threads: int = 1
    inner_folds: InnerFolds | None = None  # None where the rows are independent
    trained: list[CrossFit] = field(default_factory=list)
    spared: float = 0.0  # the seconds of training that sharing has saved so far
    _memos: dict[str, dict[object, object]] = field(default_factory=dict)

    def train(self, member: Member, parts: Sequence[Part]) -> CrossFit:
        digests = [_digest(selection) for part in parts for selection in part]
        for earlier in self.trained:
            if earlier.member == member and earlier.parts == digests:
                self.spared += earlier.seconds
                return earlier
        began = time.perf_counter()
        for part in parts:
            _check_both_classes(self.rows.y[part.train])
        by_fold = [member.fit(self._task(part, fold)) for fold, part in enumerate(parts)]
        stages = (CrossFit(member, digests, candidates) for candidates in zip(*by_fold))
        best = self._best(stages, parts)
        best.seconds = time.perf_counter() - began
        self.trained.append(best)
        return best

    def out_of_fold(self, cross_fit: CrossFit, parts: Sequence[Part]) -> np.ndarray:
        """What each fold offers a calibrator for its held-out rows, end to end."""
        if cross_fit.out_of_fold is None:
            inputs = []
            for part, (fitted, raw) in zip(parts, cross_fit.candidates):
                if raw is None:
                    held_out = self.rows.select(part.held_out)
                    raw = fitted.raw_score(held_out.X, held_out.frame)
                inputs.append(fitted.calibrator_input(raw))
            cross_fit.out_of_fold = np.concatenate(inputs)
        return cross_fit.out_of_fold

    def held_out(self, parts: Sequence[Part]) -> tuple[np.ndarray, np.ndarray]:
        """The labels and the weights of the rows to calibrate on."""
        y = np.concatenate([self.rows.y[part.held_out] for part in parts])
        weight = np.concatenate([self.rows.weight[part.held_out] for part in parts])
        if y.all() or not y.any():
            raise InputError("Too few rows to calibrate: the held-out rows hold only one class.")
        return y, weight

    def _task(self, part: Part, fold: int) -> Task:
        name = _digest(part.train)
        if name not in self._memos:
            self._memos = {name: {}}  # that of the latest rows alone, to save memory
        inner_folds = None
        if self.inner_folds:
            inner_folds = partial(self.inner_folds, part.train)
        memo = self._memos[name]
        return Task(self.rows, part, self.seed, fold, self.threads, inner_folds, memo)

    def _best(self, stages: Iterator[CrossFit], parts: Sequence[Part]) -> CrossFit:
        """The stage with the least held-out log loss after a sigmoid, if there is a choice."""
        first_two = list(islice(stages, 2))
        best = first_two[0]
        if len(first_two) == 1:
            return best
        y, weight = self.held_out(parts)
        least = np.inf
        waited = 0
        for stage in chain(first_two, stages):
            s = self.out_of_fold(stage, parts)
            loss = platt(s, y, weight).loss(s, y, weight)
            waited += 1
            if loss < least - LEAST_GAIN:
                best = stage
                least = loss
                waited = 0
            elif waited == PATIENCE:
                break
        return best


def _digest(selection: Selection) -> str:
    return repr(selection) if isinstance(selection, slice) else array_digest(selection)


def _check_both_classes(y: np.ndarray) -> None:
    if y.any() and not y.all():
        return
    lacking = "negative" if y.any() else "positive"
    raise InputError(
        f"A fold lacks a class: its {len(y)} training rows have no {lacking} one. Each class must "
        "occur in several groups and, in a split by time, among the early rows."
    )
