"""Which of an estimator's two classes is the positive one."""

import warnings

import numpy as np
from sklearn.utils.multiclass import check_classification_targets

from calboost.core.errors import listing
from calboost.estimators._types import Label

# Each of the second lot sorts after its opposite, and so is recoded as 1.
OPPOSITES = dict.fromkeys(["no", "n", "false", "f", "negative", "neg", "0", "-1"], 0)
OPPOSITES |= dict.fromkeys(["yes", "y", "true", "t", "positive", "pos"], 1)
EVEN = 0.05  # classes whose shares are this close to a half have no rarer one


def classes_of(y: np.ndarray) -> np.ndarray:
    if y.dtype.kind not in "biuU":  # those hold classes, and the check outlasts a small fit
        check_classification_targets(y)
    classes = np.unique(y)
    if len(classes) == 1:
        raise ValueError(f"y has only one class, {classes.tolist()[0]!r}; two are needed.")
    if len(classes) > 2:
        raise ValueError(
            f"Only binary classification is supported; y has {listing(classes.tolist())}."
        )
    return classes


def positive_index(y: np.ndarray, classes: list[Label], pos_label: Label, matters: bool) -> int:
    """Its place in `classes`. Where a cost or a prior hangs on a guess, there is a warning."""
    if pos_label in classes:
        return classes.index(pos_label)
    if pos_label is None:
        if matters and isinstance(classes[1], str):
            _warn(
                f"pos_label is not set, so {classes[1]!r} is the positive class, whose misses cost "
                f"cost_ratio. Set pos_label to {classes[1]!r} or {classes[0]!r}."
            )
        return 1
    if y.dtype.kind != "i" or classes != [0, 1]:
        raise ValueError(f"pos_label={pos_label!r} is not in y: {listing(classes)}.")
    # VotingClassifier and StackingClassifier hand on 0 and 1, and keep the names to themselves.
    word = str(pos_label).casefold()
    if word in OPPOSITES:
        return OPPOSITES[word]
    rarer = int(y.mean() <= 0.5)
    problem = f"pos_label={pos_label!r} is not in y, whose labels seem recoded as 0 and 1"
    advice = f"Set pos_label=0 if {pos_label!r} sorts before the other class, and 1 if after."
    if matters and abs(y.mean() - 0.5) < EVEN:
        raise ValueError(f"{problem}. {advice}")
    if matters:
        _warn(f"{problem}, so the rarer class, {rarer}, is taken as positive. {advice}")
    return rarer


def _warn(message: str) -> None:
    warnings.warn(message, UserWarning, stacklevel=4)
