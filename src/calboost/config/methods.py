"""An entry under `methods`, and the built-in ones."""

from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from calboost.boosting.options import VARIANTS, Calibration, Learner, Start
from calboost.config.base import Count, Positive, Section, Text
from calboost.errors import InputError, suggest

BUILT_IN: dict[str, dict[str, Any]] = {name: {"variant": name} for name in VARIANTS} | {
    "calibrated": {"calibration": "platt"},
    "calibrated_cgada": {"variant": "cgada", "calibration": "platt"},
    "calibrated_asymada": {"variant": "asymada", "calibration": "platt"},
    "calibrated_isotonic": {"calibration": "isotonic"},
    "calibrated_logistic_correction": {"calibration": "logistic_correction"},
    "calibrated_cv": {"calibration": "platt", "cv": 5},
    # The training rate of positives, cut at 1/(1+c), is the cheaper constant answer.
    "constant": {"estimator": "sklearn.dummy.DummyClassifier"},
    "logistic_regression": {
        "estimator": "sklearn.linear_model.LogisticRegression",
        "params": {"max_iter": 1000},
        "standardise": True,
    },
    "calibrated_hgb": {
        "estimator": "sklearn.calibration.CalibratedClassifierCV",
        "params": {"estimator": {"estimator": "sklearn.ensemble.HistGradientBoostingClassifier"}},
    },
}
ESTIMATOR_KEYS = {"estimator", "params", "cost_parameter", "standardise"}


class Method(Section):
    name: Annotated[Text, Field(min_length=1, max_length=60)]
    # A booster. What is None follows the variant, or the top-level key of the same name.
    variant: str = "adaboost"
    learner: Learner | None = None
    rounds: Count | None = None
    start: Start | None = None
    shrinkage: Positive = Field(1.0, le=1)
    max_bins: int | None = Field(None, ge=2, le=256)
    calibration: Calibration | None = None
    cv: int | None = Field(None, ge=2)
    # Or a scikit-learn classifier.
    estimator: str | None = None
    params: dict[str, Any] = {}
    cost_parameter: str | None = None
    standardise: bool = False

    @model_validator(mode="before")
    @classmethod
    def _look_up(cls, entry: Any) -> Any:
        """A built-in name brings its options, and those written beside it are laid over them."""
        entry = {"name": entry} if isinstance(entry, str) else entry
        if not isinstance(entry, dict) or not isinstance(name := entry.get("name"), str):
            return entry
        if name not in BUILT_IN and len(entry) == 1:
            raise ValueError(f"{name!r} is not built in. {suggest(name, BUILT_IN)}")
        return BUILT_IN.get(name, {}) | entry

    @field_validator("variant")
    @classmethod
    def _known_variant(cls, variant: str) -> str:
        if variant not in VARIANTS:
            raise ValueError(f"{variant!r} is not a variant. {suggest(variant, VARIANTS)}")
        return variant

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        given = super().given().keys() - {"name"}
        if stray := given - ESTIMATOR_KEYS if self.estimator else given & ESTIMATOR_KEYS:
            kind = "a booster, not an `estimator`" if self.estimator else "an `estimator`"
            raise ValueError(f"`{'`, `'.join(sorted(stray))}` is for {kind}; remove it")
        if self.cv and not self.calibration:
            raise ValueError("`cv` cross-fits a calibrator; add `calibration: platt`")
        if self.estimator and not self.built_in:
            from calboost.experiment.classifiers import build  # slow, so only for a user's own

            try:
                build(self, c=1.0, seed=0)
            except InputError as error:
                raise ValueError(str(error)) from None
        return self

    def given(self) -> dict[str, Any]:
        """With the keys of a built-in name too, since a default may have overridden one."""
        return super().given() | self.model_dump(include=set(BUILT_IN.get(self.name, ())))

    @property
    def built_in(self) -> bool:
        """Whether this is a built-in method with no option changed."""
        stock = BUILT_IN.get(self.name)
        return stock is not None and self == Method.model_construct(name=self.name, **stock)
