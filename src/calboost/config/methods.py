"""An entry under `methods`."""

import re
from difflib import get_close_matches
from typing import Annotated, Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from calboost.boosting.calibration import CALIBRATIONS
from calboost.boosting.options import MAX_BINS, Learner
from calboost.boosting.variants import Start
from calboost.config.base import Positive, Rounds, Section, Text
from calboost.errors import InputError, suggest
from calboost.methods.classifiers import Classifier
from calboost.methods.table import METHODS, VARIANTS

BUILT_IN = {name: row.options for name, row in METHODS.items()}
ESTIMATOR_KEYS = {"estimator", "params", "cost_parameter", "standardise"}


class Method(Section):
    name: Annotated[Text, Field(min_length=1, max_length=60)]
    # A booster. What is None follows the variant, or the top-level key of the same name.
    variant: str = "adaboost"
    learner: Learner | None = None
    rounds: Rounds | None = None
    start: Start | None = None
    shrinkage: Positive = Field(1.0, le=1)
    max_bins: int | None = Field(None, ge=2, le=MAX_BINS)
    calibration: str | None = None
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
        if name not in BUILT_IN and (meant := _mistaken_for(name, entry)):
            raise ValueError(
                f"{name!r} is not built in, so it would run plain AdaBoost. Did you mean "
                f"{meant!r}? To keep the name, say which `variant` it is."
            )
        return BUILT_IN.get(name, {}) | entry

    @field_validator("variant", "calibration")
    @classmethod
    def _known(cls, name: str | None, info: ValidationInfo) -> str | None:
        known = list(VARIANTS if info.field_name == "variant" else CALIBRATIONS)
        if name is not None and name not in known:
            raise ValueError(f"{name!r} is not a {info.field_name}. {suggest(name, known)}")
        return name

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        given = super().given().keys() - {"name"}
        if stray := given - ESTIMATOR_KEYS if self.estimator else given & ESTIMATOR_KEYS:
            kind = "a booster, not an `estimator`" if self.estimator else "an `estimator`"
            raise ValueError(f"`{'`, `'.join(sorted(stray))}` is for {kind}; remove it")
        if self.cv and not self.calibration:
            raise ValueError("`cv` cross-fits a calibrator; add `calibration: platt`")
        if self.estimator and not self.built_in:
            try:
                self.classifier(1.0).build(seed=0)
            except InputError as error:
                raise ValueError(str(error)) from None
        return self

    def classifier(self, c: float) -> Classifier:
        cost = c if self.cost_parameter else None
        options = self.params, self.standardise, self.cost_parameter, cost
        return Classifier(str(self.estimator), *options, name=self.name)

    def given(self) -> dict[str, Any]:
        """With the keys of a built-in name too, since a default may have overridden one."""
        keys = {*super().given(), *BUILT_IN.get(self.name, ())}
        return self.model_dump(include=keys)  # not as JSON, which would turn keys 0 and 1 into text

    @property
    def built_in(self) -> bool:
        """Whether this is a built-in method with no option changed."""
        stock = BUILT_IN.get(self.name)
        return stock is not None and self == Method.model_construct(name=self.name, **stock)


def _mistaken_for(name: str, entry: dict[str, Any]) -> str | None:
    """The built-in method that a name suggests, if the entry would run something else."""
    if entry.keys() & {"variant", "estimator"}:
        return None
    words = re.findall(r"[^\W_]+", name.casefold())
    known = {key.replace("_", ""): key for key in BUILT_IN}
    for word in get_close_matches("".join(words), known, 1, 0.75) + words:
        if word in known:
            needs = {key for key, value in BUILT_IN[known[word]].items() if value != "adaboost"}
            if needs - entry.keys():
                return known[word]
    return None
