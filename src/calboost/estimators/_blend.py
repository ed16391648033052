"""The public blend."""

from typing import Self, TypeAlias, TypeGuard

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from calboost.core.errors import suggest
from calboost.core.fit import Recipe
from calboost.core.member import Member
from calboost.estimators._arguments import Folds, Label, Seed
from calboost.estimators._base import Base
from calboost.members.classifier import Classifier
from calboost.methods.method import Method
from calboost.methods.table import METHODS

Entry: TypeAlias = str | BaseEstimator | tuple[str, str | BaseEstimator]


class CalibratedBlendClassifier(Base):
    """Several cross-fitted members under one calibrator, cut at 1/(1+c). It needs no tuning.

    Parameters
    ----------
    estimators : list, optional
        Any scikit-learn classifiers, (name, classifier) pairs, or names of built-in methods such as
        "calibrated_trees". By default, those of the method `calibrated_blend`: greedy and
        randomised boosted trees, a kernel logistic regression and, for a frame's free text, a
        regression on its words. A classifier is given numbers
        with no gaps, unless it has a ColumnTransformer, which gets the DataFrame as it is. A named
        one can be tuned, as in `lr__C`.
    cv : int, cross-validation splitter or list of splits, default=5
        Each member is trained once per fold. The `groups` given to `fit` are respected.
    cost_ratio : float, default=1
        The cost of a false negative over that of a false positive. It may change after `fit`.
    pos_label : label, optional
        The class whose misses cost `cost_ratio`. By default the second of `classes_`.
    prior : float in (0, 1), optional
        The positive rate where the model is used, if it differs. It may change after `fit`.
    n_jobs : int, optional
        Threads for the trees; -1 takes all cores. The model is the same for any number.
    random_state : int or RandomState, default=0
        Draws the folds, and seeds every member that has no seed.

    Attributes
    ----------
    classes_, n_features_in_, feature_names_in_
        As in scikit-learn.
    pos_label_ : label
        The positive class.
    weights_ : ndarray
        What each member's log odds are multiplied by.
    """

    def __init__(
        self,
        estimators: list[Entry] | None = None,
        *,
        cv: Folds = 5,
        cost_ratio: float = 1,
        pos_label: Label = None,
        prior: float | None = None,
        n_jobs: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.estimators = estimators
        self.cv = cv
        self.cost_ratio = cost_ratio
        self.pos_label = pos_label
        self.prior = prior
        self.n_jobs = n_jobs
        self.random_state = random_state

    @property
    def weights_(self) -> np.ndarray:
        check_is_fitted(self)
        return -np.atleast_1d(getattr(self._model.calibrator, "A", np.nan))

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """With `deep`, a member that has a name is a parameter too, and so are its own: lr__C."""
        params: dict[str, object] = super().get_params(deep)
        if not deep:
            return params
        for name, member in self._named().items():
            params[name] = member
            if hasattr(member, "get_params"):
                params |= {f"{name}__{key}": value for key, value in member.get_params().items()}
        return params

    def set_params(self, **params: object) -> Self:
        """The list is set first, then whole members, and then their parameters."""
        if "estimators" in params:
            super().set_params(estimators=params.pop("estimators"))
        replaced = {name: params.pop(name) for name in self._named() if name in params}
        if replaced:
            self.estimators = [_replaced(entry, replaced) for entry in self.estimators or ()]
        super().set_params(**params)
        return self

    def _named(self) -> dict[str, str | BaseEstimator]:
        """A name that one of the blend's own parameters has is left to that parameter."""
        if not isinstance(self.estimators, list | tuple):
            return {}
        own = super().get_params(deep=False)
        pairs = [entry for entry in self.estimators if _is_pair(entry)]
        return {name: member for name, member in pairs if name not in own}

    def _recipe(self, c: float) -> Recipe:
        given = ["calibrated_blend"] if self.estimators is None else self.estimators
        if not isinstance(given, list | tuple) or not given:
            raise ValueError(f"estimators must be a list of classifiers, or None; got {given!r}.")
        members = tuple(member for entry in given for member in _members(entry))
        return Recipe(members, "stacked", gives="probabilities")


def _is_pair(entry: Entry) -> TypeGuard[tuple[str, str | BaseEstimator]]:
    return isinstance(entry, tuple) and len(entry) == 2


def _replaced(entry: Entry, members: dict[str, object]) -> Entry:
    if not _is_pair(entry):
        return entry
    name, member = entry
    return name, members.get(name, member)


def _members(entry: Entry) -> tuple[Member, ...]:
    if _is_pair(entry):
        _, entry = entry
    if not isinstance(entry, str):
        return (Classifier(entry, calibrated=True, name=type(entry).__name__),)
    if entry not in METHODS:
        raise ValueError(f"{entry!r} is no built-in method. {suggest(entry, METHODS)}")
    method = Method.of(entry)
    if method.learns_costs:
        raise ValueError(
            f"Members are cut at 1/(1+c) together, so none may train on costs: {entry}"
        )
    return Method("blend", members=(method,), calibration="stacked").recipe().members
