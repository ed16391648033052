"""Which of an estimator's two classes is the positive one."""

import numpy as np
from sklearn.utils.multiclass import check_classification_targets

from calboost.core.errors import listing
from calboost.estimators._types import Label

# Each of the second lot sorts after its opposite, and so is recoded as 1.
OPPOSITES = dict.fromkeys(["no", "n", "false", "f", "negative", "neg", "0", "-1"], 0)
OPPOSITES |= dict.fromkeys(["yes", "y", "true", "t", "positive", "pos"], 1)
EVEN = 0.05  # classes whose shares are this close to a half have no rarer one
SELF_EVIDENT = [0, 1], [-1, 1]  # classes of which the second is positive; so are False and True
WHICH_ONE = (
    "pos_label=1 is in doubt: tools such as cross_val_predict and BaggingClassifier recode labels "
    "such as 1 and 2 as 0 and 1, which would make your 2 the positive class. If your labels are 0 "
    "and 1, or -1 and 1, leave pos_label unset. Otherwise do so too, and fit to `y == 1`."
)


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


def positive_class(
    y: np.ndarray, classes: list[Label], pos_label: Label, matters: bool, may_be_recoded: bool
) -> tuple[int, str]:
    """Its place in `classes`, and a warning if that is a guess.

    cross_val_predict, BaggingClassifier, VotingClassifier and StackingClassifier hand on an array
    of 0 and 1 in place of the labels, and keep the names to themselves.
    """
    looks_recoded = y.dtype.kind == "i" and classes == [0, 1]
    if pos_label is None:
        if classes in SELF_EVIDENT:
            return 1, ""
        return 1, (
            f"pos_label is not set, so {classes[1]!r} is the positive class, whose misses cost "
            f"cost_ratio. Set pos_label to {classes[1]!r} or {classes[0]!r}."
        )
    if pos_label in classes:
        is_one = pos_label == 1 and not isinstance(pos_label, bool | np.bool_)
        in_doubt = is_one and looks_recoded and may_be_recoded
        return classes.index(pos_label), WHICH_ONE if in_doubt else ""
    if not looks_recoded:
        raise ValueError(f"pos_label={pos_label!r} is not in y: {listing(classes)}.")

    word = str(pos_label).casefold()
    if word in OPPOSITES:
        return OPPOSITES[word], ""
    rarer = int(y.mean() <= 0.5)
    problem = f"pos_label={pos_label!r} is not in y, whose labels seem recoded as 0 and 1"
    advice = (
        f"Set pos_label=0 if {pos_label!r} sorts before the other class, and leave it unset if "
        "after."
    )
    if matters and abs(y.mean() - 0.5) < EVEN:
        raise ValueError(f"{problem}. {advice}")
    return rarer, f"{problem}, so the rarer class, {rarer}, is taken as positive. {advice}"
