"""An entry under `methods`."""

import re
from difflib import get_close_matches
from typing import Annotated, Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from calboost.boosting.calibration import CALIBRATIONS, holds_out
from calboost.boosting.options import MAX_BINS, Basis, Learner
from calboost.boosting.variants import Start
from calboost.config.base import Depth, Positive, Rounds, Section, Text
from calboost.errors import InputError, suggest
from calboost.methods.classifiers import Classifier
from calboost.methods.table import METHODS, VARIANTS

BUILT_IN = {name: row.options for name, row in METHODS.items()}
# What may stand beside the key that says which kind of method it is. The rest are a booster's.
KINDS = {"estimator": {"params", "cost_parameter", "standardise"}, "members": set(), "basis": set()}
TREE_KEYS = {"depth", "randomised", "feature_share"}
MEMBER = "member"  # the name of a blend's member that has none


class Method(Section):
    name: Annotated[Text, Field(min_length=1, max_length=60)]
    # A booster. What is None follows the variant, or the top-level key of the same name.
    variant: str = "adaboost"
    learner: Learner | None = None
    rounds: Rounds | None = None
    start: Start | None = None
    shrinkage: Positive | None = Field(None, le=1)
    max_bins: int | None = Field(None, ge=2, le=MAX_BINS)
    depth: Depth | None = None
    randomised: bool = False
    feature_share: Positive = Field(1.0, le=1)
    choose_rounds: bool = False
    # Or a scikit-learn classifier.
    estimator: str | None = None
    params: dict[str, Any] = {}
    cost_parameter: str | None = None
    standardise: bool = False
    # Or a smooth logistic regression, or a blend of several of these.
    basis: Basis | None = None
    members: list["Method"] = []
    # Any of them.
    calibration: str | None = None
    cv: int | None = Field(None, ge=2)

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

    @field_validator("members", mode="before")
    @classmethod
    def _need_no_names(cls, members: Any) -> Any:
        return _named(members) if isinstance(members, list) else members

    @field_validator("variant", "calibration")
    @classmethod
    def _known(cls, name: str | None, info: ValidationInfo) -> str | None:
        known = list(VARIANTS if info.field_name == "variant" else CALIBRATIONS)
        if name is not None and name not in known:
            raise ValueError(f"{name!r} is not a {info.field_name}. {suggest(name, known)}")
        return name

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        given = super().given().keys() - {"name", "calibration", "cv"}
        kind = next((key for key in KINDS if key in given), None)
        if stray := given - {kind, *KINDS[kind]} if kind else given & KINDS["estimator"]:
            use = f"a booster, not for `{kind}`" if kind else "an `estimator`"
            raise ValueError(f"`{'`, `'.join(sorted(stray))}` is for {use}; remove it")
        if self.members and self.calibration != "platt":
            raise ValueError("`members` are weighed by one sigmoid; add `calibration: platt`")
        if any(member.learns_costs for member in self.members):
            raise ValueError("`members` are cut at 1/(1+c) together, so none may train on costs")
        if self.calibration and not (holds_out(self.calibration) or self.is_booster):
            raise ValueError(f"{self.calibration} is for a booster; use platt or isotonic")
        tunes = (self.basis or self.choose_rounds) and self.name != MEMBER
        if tunes and not holds_out(self.calibration):
            raise ValueError("it tunes itself on held-out rows; add `calibration: platt`")
        if self.cv and not self.calibration:
            raise ValueError("`cv` cross-fits a calibrator; add `calibration: platt`")
        if self.estimator and not self.built_in:
            try:
                self.classifier(1.0, calibrated=self.name == MEMBER).build(seed=0)
            except InputError as error:
                raise ValueError(str(error)) from None
        return self

    @property
    def leaves(self) -> list["Method"]:
        """Itself or, in a blend, its members and theirs."""
        return [leaf for member in self.members for leaf in member.leaves] or [self]

    @property
    def is_booster(self) -> bool:
        return not (self.estimator or self.basis or self.members)

    @property
    def can_be_saved(self) -> bool:
        """A scikit-learn model cannot, as loading one would have to run its code."""
        return not any(leaf.estimator for leaf in self.leaves)

    @property
    def learns_costs(self) -> bool:
        return bool(
            self.cost_parameter or VARIANTS[self.variant].learns_costs or self.start == "cost"
        )

    def import_paths(self) -> list[str]:
        return [p for m in self.leaves if m.estimator for p in m.classifier(1).import_paths()]

    def classifier(self, c: float, calibrated: bool = False) -> Classifier:
        cost = c if self.cost_parameter else None
        options = self.params, self.standardise, self.cost_parameter, cost
        calibrated = calibrated or bool(self.calibration)
        return Classifier(str(self.estimator), *options, calibrated, name=self.name)

    def given(self) -> dict[str, Any]:
        """With the keys of a built-in name too, since a default may have overridden one."""
        keys = {*super().given(), *BUILT_IN.get(self.name, ())}
        found = self.model_dump(include=keys)  # not as JSON, which would make text of keys 0 and 1
        return found | ({"members": [m.given() for m in self.members]} if self.members else {})

    @property
    def built_in(self) -> bool:
        """Whether this is a built-in method with no option changed."""
        stock = BUILT_IN.get(self.name)
        if stock and "members" in stock:
            stock = stock | {"members": [*map(Method.model_validate, _named(stock["members"]))]}
        return stock is not None and self == Method.model_construct(name=self.name, **stock)


def _named(members: list[Any]) -> list[Any]:
    return [{"name": MEMBER} | m if isinstance(m, dict) else m for m in members]


def _mistaken_for(name: str, entry: dict[str, Any]) -> str | None:
    """The built-in method that a name suggests, if the entry would run something else."""
    if entry.keys() & {"variant", *KINDS}:
        return None
    words = re.findall(r"[^\W_]+", name.casefold())
    known = {key.replace("_", ""): key for key in BUILT_IN}
    for word in get_close_matches("".join(words), known, 1, 0.75) + words:
        if word in known:
            needs = {key for key, value in BUILT_IN[known[word]].items() if value != "adaboost"}
            if needs - entry.keys():
                return known[word]
    return None
