"""The two public classifiers of one booster."""

from dataclasses import replace

from calboost.core.calibration import CALIBRATIONS
from calboost.estimators._boost import Boost, check_choice
from calboost.estimators._types import Folds, Label, Seed
from calboost.members.boosting.options import DEFAULT_DEPTH, Learner, Start
from calboost.methods.method import Method
from calboost.methods.variant import Variant


class CostBoostClassifier(Boost):
    """AdaBoost or one of its cost-sensitive variants (Nikolaou and Brown, 2015, section 3).

    Parameters
    ----------
    method : str or Variant, default="adamec"
        One of adaboost, adamec, cgada, csb0, csb1, csb2, adac1, adac2, adac3, adacost,
        adacost_beta2, asymada, csada, rareboost and gentle. At a cost ratio near 1, adacost finds
        no learner that it may use, and gives the cheaper constant answer.
    cost_ratio : float, default=1
        The cost of a false negative over that of a false positive. For adamec and gentle it may
        change after `fit`. Any other variant then raises an error until it is fitted again.
    n_estimators : int, default=100
        The most rounds. Boosting stops sooner if no learner beats chance.
    learner : {"logistic", "stump", "tree"}, default="logistic"
        One-feature logistic regression, as in the paper, the stump with the least error, or a tree.
    start : {"uniform", "cost", "balanced"}, optional
        The starting weights, if not the variant's own.
    shrinkage : float in (0, 1], optional
        Multiplies every alpha. By default 1, or 0.1 in gentle.
    max_bins : int from 2 to 256, optional
        Round each feature to this many quantiles first, which is much quicker on a long table.
        Trees always do, and use up to 255.
    max_depth : int from 1 to 10, default=4
        Of a tree.
    splitter : {"best", "random"}, default="best"
        Whether a tree tries every threshold, or one random threshold per feature.
    pos_label : label, optional
        The class whose misses cost `cost_ratio`. By default the second of `classes_`, with a
        warning unless the labels are 0 and 1, -1 and 1, or booleans.
    prior : float in (0, 1), optional
        The positive rate where the model is used, if it differs from that of the rows given to
        `fit`. For adamec and gentle only. It may change after `fit`.
    n_jobs : int, optional
        Threads for `fit`; -1 takes all cores. The model is the same for any number.
    random_state : int or RandomState, optional
        Draws a tree's random thresholds.

    Attributes
    ----------
    classes_, n_features_in_, feature_names_in_
        As in scikit-learn.
    pos_label_ : label
        The positive class.
    n_estimators_ : int
        The rounds that ran.
    """

    def __init__(
        self,
        method: str | Variant = "adamec",
        *,
        cost_ratio: float = 1,
        n_estimators: int = 100,
        learner: Learner = "logistic",
        start: Start | None = None,
        shrinkage: float | None = None,
        max_bins: int | None = None,
        max_depth: int = DEFAULT_DEPTH,
        splitter: str = "best",
        pos_label: Label = None,
        prior: float | None = None,
        n_jobs: int | None = None,
        random_state: Seed = None,
    ) -> None:
        self.method = method
        self.cost_ratio = cost_ratio
        self.n_estimators = n_estimators
        self.learner = learner
        self.start = start
        self.shrinkage = shrinkage
        self.max_bins = max_bins
        self.max_depth = max_depth
        self.splitter = splitter
        self.pos_label = pos_label
        self.prior = prior
        self.n_jobs = n_jobs
        self.random_state = random_state


class CalibratedBoostClassifier(Boost):
    """Boosting with calibrated scores, cut at 1/(1+c) (Nikolaou and Brown, 2015, Figure 1).

    It has the parameters and attributes of `CostBoostClassifier`, and those below. `prior` may
    change after `fit`, and so may `cost_ratio` unless the variant learns its costs.

    Parameters
    ----------
    method : str or Variant, default="adaboost"
        The variant to calibrate.
    calibration : {"platt", "isotonic", "logistic_correction"}, default="platt"
        The last fits nothing, so it holds no rows out. "stacked" is the same as "platt" here.
    cv : int, cross-validation splitter or list of splits, optional
        None holds out a third of the rows, as the paper does. Otherwise one ensemble is trained
        per fold, and one calibrator on all their out-of-fold scores. The `groups` given to
        `fit` are respected, and handed to a splitter.
    random_state : int or RandomState, optional
        Draws the hold-out or the folds.
    """

    def __init__(
        self,
        method: str | Variant = "adaboost",
        *,
        calibration: str = "platt",
        cv: Folds = None,
        cost_ratio: float = 1,
        n_estimators: int = 100,
        learner: Learner = "logistic",
        start: Start | None = None,
        shrinkage: float | None = None,
        max_bins: int | None = None,
        max_depth: int = DEFAULT_DEPTH,
        splitter: str = "best",
        pos_label: Label = None,
        prior: float | None = None,
        n_jobs: int | None = None,
        random_state: Seed = None,
    ) -> None:
        self.method = method
        self.calibration = calibration
        self.cv = cv
        self.cost_ratio = cost_ratio
        self.n_estimators = n_estimators
        self.learner = learner
        self.start = start
        self.shrinkage = shrinkage
        self.max_bins = max_bins
        self.max_depth = max_depth
        self.splitter = splitter
        self.pos_label = pos_label
        self.prior = prior
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _as_method(self) -> Method:
        check_choice("calibration", self.calibration, tuple(CALIBRATIONS))
        return replace(super()._as_method(), calibration=self.calibration)
