"""The one fit function, for the workflow and the estimators alike: a recipe, fitted to a sample."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from typing import Literal

import numpy as np

from calboost.core.calibrators.base import Calibrator, HeldOut
from calboost.core.calibrators.corrections import FromEqualClasses
from calboost.core.calibrators.sigmoid import platt
from calboost.core.calibrators.table import calibration_named, holds_out
from calboost.core.errors import InputError
from calboost.core.member import ALL, NONE, Candidate, Gives, Member, Part, Rows, Selection, Task
from calboost.core.model import Model
from calboost.core.notice import setting
from calboost.support.digests import array_digest

# Cut a classifier's probability at 1/(1+c), take its own answer, or correct it and then cut.
Decide = Literal["threshold", "own", "rebalanced"]

PATIENCE = 4  # candidates in a row with no gain, after which the search stops
LEAST_GAIN = 1e-9  # in the held-out loss

InnerFolds = Callable[[Selection, int], list[Part]]  # so many folds of those rows


@dataclass(frozen=True)
class Recipe:
    """A method at one cost ratio. Equal recipes give equal models."""

    members: tuple[Member, ...]
    calibration: str | None = None
    cv: int | None = None  # the folds to cross-fit on
    moves_threshold: bool = True  # whether it cuts at 1/(1+c), and not at its member's own cut
    cost: float | None = None  # the ratio that it trains on, if it does
    gives: Gives = "scores"
    balanced: bool = False  # whether training gives the two classes the same total weight
    least_squares: bool = False  # whether a sigmoid is fitted so, as the paper's authors did
    refit: bool = False  # whether the calibrator is applied to one model of all the rows
    calibration_rows: int | None = None  # the most of the held-out rows that it is fitted to

    @property
    def holds_out(self) -> bool:
        return holds_out(self.calibration)

    @property
    def with_any_calibrator(self) -> "Recipe":
        """The same for all recipes whose members give the same held-out and test scores."""
        if not self.holds_out:
            return self
        return replace(self, calibration="platt", calibration_rows=None)

    @property
    def cuts_probabilities(self) -> bool:
        """Whether its decisions follow from its probabilities and the costs."""
        return self.gives == "probabilities" and self.moves_threshold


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
        best = self._best(stages, parts) or CrossFit(member, digests, [])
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
                    raw = fitted.raw_score(held_out.X, held_out.beside)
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

    def _best(self, stages: Iterator[CrossFit], parts: Sequence[Part]) -> CrossFit | None:
        """The stage with the least held-out log loss after a sigmoid, if there is a choice."""
        first_two = list(islice(stages, 2))
        best = next(iter(first_two), None)
        if len(first_two) < 2:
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


def fit(recipe: Recipe, sample: Sample, parts: Sequence[Part]) -> Model:
    """Train each member once per part, and fit one calibrator to all their held-out scores."""
    model, held_out = train(recipe, sample, parts)
    if not recipe.holds_out:
        return model
    used = rows_to_calibrate_on(recipe, held_out.y, sample.seed)
    return replace(model, calibrator=calibrator_of(recipe, held_out.of(used)))


def train(recipe: Recipe, sample: Sample, parts: Sequence[Part]) -> tuple[Model, HeldOut]:
    """The first half of a fit. A recipe that holds no rows out needs no second."""
    trained = [sample.train(member, parts) for member in recipe.members]
    trained = [cross_fit for cross_fit in trained if cross_fit.candidates]
    if not trained:
        raise InputError("The method goes by free text, and there is none.", setting("text"))
    s = y = weight = np.empty(0)
    if recipe.holds_out:
        y, weight = sample.held_out(parts)
        s = np.column_stack([sample.out_of_fold(cross_fit, parts) for cross_fit in trained])
    base_rate = base_rate_of(recipe, sample, parts)

    if recipe.refit:
        trained = [sample.train(one.member, [Part(ALL, NONE)]) for one in trained]
    members = [candidate.fitted for cross_fit in trained for candidate in cross_fit.candidates]
    held_out = HeldOut(s, y, weight, _tilt(recipe, base_rate), is_share=members[0].offers_a_share)

    correction: Calibrator | None = None
    if recipe.calibration is None and recipe.balanced:
        correction = FromEqualClasses(base_rate)
    elif recipe.calibration and not recipe.holds_out:
        correction = calibrator_of(recipe, held_out)
    return Model(members, recipe.moves_threshold, base_rate, correction, len(trained)), held_out


def base_rate_of(recipe: Recipe, sample: Sample, parts: Sequence[Part]) -> float:
    """The share of positives that its probabilities will assume. Nothing is trained."""
    if recipe.holds_out:
        return _positive_rate(*sample.held_out(parts))
    rows = sample.rows
    rates = [_positive_rate(rows.y[part.train], rows.weight[part.train]) for part in parts]
    return sum(rates) / len(rates)


def calibrator_of(recipe: Recipe, held_out: HeldOut) -> Calibrator:
    calibration = calibration_named(str(recipe.calibration))
    return calibration.fit(held_out._replace(least_squares=recipe.least_squares))


def rows_to_calibrate_on(recipe: Recipe, y: np.ndarray, seed: int) -> np.ndarray:
    """Positions among the held-out rows. A draw keeps the classes' shares, and has both."""
    count = recipe.calibration_rows
    if count is None or count >= len(y):
        return np.arange(len(y))
    order = np.random.RandomState(seed).permutation(len(y))
    positives = np.clip(round(count * y.mean()), 1, count - 1)
    drawn = order[y[order]][:positives], order[~y[order]][: count - positives]
    return np.sort(np.concatenate(drawn))


def _positive_rate(y: np.ndarray, weight: np.ndarray) -> float:
    return float(weight[y].sum() / weight.sum())


def _tilt(recipe: Recipe, base_rate: float) -> float:
    """The log of how much more a positive row weighed in training than a negative."""
    ratio = recipe.cost or 1.0
    if recipe.balanced:
        ratio *= (1 - base_rate) / base_rate
    return math.log(ratio)
