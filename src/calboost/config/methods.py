"""An entry under `methods`."""

import re
from dataclasses import replace
from difflib import get_close_matches
from typing import Annotated, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from calboost.core.calibrators.own import unfitted
from calboost.core.calibrators.table import CALIBRATIONS, calibration_named, holds_out
from calboost.core.errors import InputError, is_import_path, suggest
from calboost.core.fit import Decide
from calboost.core.notice import Remedy
from calboost.evaluation import current
from calboost.evaluation.current import CURRENT
from calboost.keys.base import Count, NotNegative, Positive, Section, Text, key
from calboost.members.boosting.options import MAX_BINS, MAX_DEPTH, MAX_ROUNDS, Learner, Start
from calboost.members.classifier import sets_its_threshold, what_it_gives
from calboost.members.tilt import Tilt, tilt_of
from calboost.methods.method import UNNAMED, Method
from calboost.methods.table import BASES, BUILT_IN, VARIANTS
from calboost.support.files import Plain

# What may stand beside the key that says which kind of method it is. The rest are a booster's.
KINDS = {
    "estimator": {"params", "cost_parameter", "standardise", "decide"},
    "members": set(),
    "basis": set(),
}
OF_ANY_KIND = {"name", "label", "calibration", "cv", "refit", "calibration_rows", "sweep"}
TREE_KEYS = {"depth", "randomised", "feature_share", "category_penalty"}
LONGEST_NAME = 60
MISSPELT = 0.75  # how like a built-in name another must be, to be taken for a slip

Name = Annotated[Text, Field(min_length=1, max_length=LONGEST_NAME)]
Part = Annotated[Positive, Field(le=1)]
Bins = Annotated[int, Field(ge=2, le=MAX_BINS)]
Rounds = Annotated[Count, Field(le=MAX_ROUNDS)]
Depth = Annotated[Count, Field(le=MAX_DEPTH)]


class MethodEntry(Section):
    """The fields of a Method, each with the values that it may take."""

    name: Name = key("Options beside a built-in name change that method.", ...)
    label: Name | None = key("What the page, the figures and the LaTeX call it.")
    variant: str = key("A built-in variant, or the import path of a `Variant`.", "adaboost")
    learner: Learner | None = key("In place of the top-level key.")
    rounds: Rounds | None = key("Likewise.")
    depth: Depth | None = key("Likewise.")
    max_bins: Bins | None = key("Likewise. A tree's default is 255.")
    start: Start | None = key("The first weights: `uniform`, `cost` or `balanced`.")
    shrinkage: Part | None = key("It multiplies each step. By default 1, or 0.1 in `gentle`.")
    randomised: bool = key("A tree tries one random threshold a feature.", Method.randomised)
    feature_share: Part = key("The share of the features that a tree gets.", Method.feature_share)
    category_penalty: NotNegative = key(
        "The rows' worth that a tree's split loses for each category beyond two.",
        Method.category_penalty,
    )
    choose_rounds: bool = key("Held-out rows choose how many rounds to keep.", Method.choose_rounds)
    estimator: str | None = key("A scikit-learn classifier's import path, in place of a booster.")
    params: Plain = key(
        "Its parameters. `{estimator, params}` is built too, and `{function: PATH}` is imported.",
        {},
    )
    cost_parameter: str | None = key(
        "The parameter that is handed c. `class_weight` gets `{0: 1, 1: c}`, and `__` leads inside."
    )
    standardise: bool = key("Its features are scaled first.", Method.standardise)
    decide: Decide | None = key("How it decides: `threshold`, `own` or `rebalanced`.")
    basis: str | None = key("In place of a booster: `linear`, `kernel`, `text` or `scores`.")
    members: list["MethodEntry"] = key("Methods to blend, under `stacked` or `platt`.", [])
    calibration: str | None = key("A built-in calibrator, or the import path of your own.")
    cv: Annotated[int, Field(ge=2)] | None = key("The folds to cross-fit on.")
    refit: bool = key("The calibrator serves one model of all the training rows.", Method.refit)
    calibration_rows: Annotated[Count, Field(ge=2)] | None = key(
        "The most held-out rows that the calibrator gets."
    )
    sweep: dict[str, Annotated[list[object], Field(min_length=1)]] | None = key(
        "Values of an option, at each of which the method runs again."
    )

    @property
    def method(self) -> Method:
        return Method.of(self.model_dump())

    @model_validator(mode="before")
    @classmethod
    def _look_up(cls, entry: object) -> object:
        """A built-in name brings its options, and those written beside it are laid over them."""
        if isinstance(entry, str):
            entry = {"name": entry}
        if not isinstance(entry, dict) or not isinstance(name := entry.get("name"), str):
            return entry
        if name in BUILT_IN:
            return BUILT_IN[name] | entry
        if entry == {"name": CURRENT}:
            return entry | current.OPTIONS
        if len(entry) == 1:
            raise ValueError(f"{name!r} is not built in. {suggest(name, BUILT_IN)}")
        if meant := _mistaken_for(name, entry):
            raise ValueError(
                f"{name!r} is not built in, so it would run plain AdaBoost. Did you mean "
                f"{meant!r}? To keep the name, say which `variant` it is."
            )
        return entry

    @field_validator("members", mode="before")
    @classmethod
    def _need_no_names(cls, members: object) -> object:
        if not isinstance(members, list):
            return members
        return [{"name": UNNAMED} | m if isinstance(m, dict) else m for m in members]

    @field_validator("variant", "basis", "calibration")
    @classmethod
    def _known(cls, name: str | None, info: ValidationInfo) -> str | None:
        tables = {"variant": list(VARIANTS), "basis": list(BASES), "calibration": [*CALIBRATIONS]}
        known = tables[str(info.field_name)]
        if info.field_name != "basis" and is_import_path(str(name)):
            return name
        if name is not None and name not in known:
            raise ValueError(f"{name!r} is not a {info.field_name}. {suggest(name, known)}")
        return name

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        _check_kind(self.model_dump(exclude_defaults=True).keys() - OF_ANY_KIND)
        method = self.method
        _check_calibration(method)
        return self


def to_method(entry: object) -> Method:
    method = MethodEntry.model_validate(entry).method
    if method.built_in:  # known to be sound, and scikit-learn is slow to import
        return method
    if is_import_path(method.calibration or ""):
        unfitted(str(method.calibration))
    if method.estimator:
        return _with_its_decision(method)
    for member in method.leaves:
        if member.estimator:
            member.classifier(1.0, calibrated=True).build(seed=0)
    return method


def with_current(methods: list[Method]) -> list[Method]:
    """For datasets that have `scores`."""
    listed = next((method for method in methods if method.name == CURRENT), None)
    if listed is None:
        return [*methods, to_method(CURRENT)]
    if not listed.takes_scores:
        raise ValueError(f"with `scores`, {CURRENT} is the model in use; rename your own method")
    return methods


def _with_its_decision(method: Method) -> Method:
    """A wrapper that sets a threshold is heeded. Any other cut needs a probability with no tilt."""
    model = method.classifier(1.0).build(seed=0)
    if method.calibration:
        return method
    if method.decide is None:
        method = replace(method, decide=evident_decision(method))
    if method.decides != "own" and what_it_gives(model) != "probabilities":
        raise InputError(
            f"{method.estimator} has no predict_proba to cut at 1/(1+c).",
            Remedy("add {} if it has a decision_function", "calibration"),
            Remedy("name the parameter that takes c in {}", "cost_parameter"),
            Remedy("set {} to own", "decide"),
        )
    if method.decide or method.cost_parameter or tilt_of(model) == Tilt.NONE:
        return method
    raise InputError(
        f"{method.name} resamples or weighs the classes, by an amount that cannot be told. A cut "
        "at 1/(1+c) would then move its threshold twice.",
        Remedy("set {} to own, rebalanced or threshold", "decide"),
        Remedy("add {}", "calibration"),
    )


def evident_decision(method: Method) -> Decide | None:
    """What a classifier's parameters show of how it is to decide."""
    model = method.classifier(1.0).build(seed=0)
    if sets_its_threshold(model):
        return "own"
    makes_classes_equal = not method.cost_parameter and tilt_of(model) == Tilt.TO_EQUAL
    return "rebalanced" if makes_classes_equal else None


def _check_kind(given: set[str]) -> None:
    """Refuse options that belong to another kind of method."""
    kind = next((name for name in KINDS if name in given), None)
    if kind:
        stray = given - {kind} - KINDS[kind]
        use = f"a booster, not for `{kind}`"
    else:
        stray = given & KINDS["estimator"]
        use = "an `estimator`"
    if stray:
        raise ValueError(f"`{'`, `'.join(sorted(stray))}` is for {use}; remove it")


def _check_calibration(method: Method) -> None:
    blends = method.calibration and calibration_named(method.calibration).blends
    if method.members and not blends:
        raise ValueError("`members` are weighed by one sigmoid; add `calibration: stacked`")
    if any(member.learns_costs for member in method.members):
        raise ValueError("`members` are cut at 1/(1+c) together, so none may train on costs")
    if any(member.decides != "threshold" for member in method.members):
        raise ValueError("`members` are cut at 1/(1+c) together, so none may set `decide`")
    if any(member.takes_scores for member in method.members):
        raise ValueError("the `scores` are no feature, so they cannot be among `members`")
    if method.calibration and method.decides != "threshold":
        raise ValueError("a calibrated probability is cut at 1/(1+c); remove `decide`")
    if method.calibration and not (holds_out(method.calibration) or method.is_booster):
        raise ValueError(f"{method.calibration} is for a booster; use platt or isotonic")
    tunes_itself = method.basis or method.choose_rounds
    if tunes_itself and method.name != UNNAMED and not holds_out(method.calibration):
        raise ValueError("it tunes itself on held-out rows; add `calibration: platt`")
    if method.cv and not method.calibration:
        raise ValueError("`cv` cross-fits a calibrator; add `calibration: platt`")
    for option in ("refit", "calibration_rows"):
        if getattr(method, option) and not holds_out(method.calibration):
            raise ValueError(f"`{option}` is about held-out rows; add `calibration: platt`")
    if method.refit and any(leaf.basis or leaf.choose_rounds for leaf in method.leaves):
        raise ValueError("it tunes itself on held-out rows, so it needs them; remove `refit`")
    if any(member.sweep for member in method.members):
        raise ValueError("sweep a member from its blend, as in `sweep: {members.1.depth: [2, 4]}`")


def _mistaken_for(name: str, entry: Plain) -> str | None:
    """The built-in method that a name suggests, if the entry would run something else."""
    if entry.keys() & {"variant", *KINDS}:
        return None
    words = re.findall(r"[^\W_]+", name.casefold())
    known = {one.replace("_", ""): one for one in BUILT_IN}
    nearest = get_close_matches("".join(words), known, n=1, cutoff=MISSPELT)
    for word in nearest + words:
        if word not in known:
            continue
        meant = known[word]
        needs = {option for option, value in BUILT_IN[meant].items() if value != Method.variant}
        if needs - entry.keys():
            return meant
    return None


def check_learner(method: Method, learner: str | None) -> None:
    """`learner` is the experiment's."""
    for leaf in method.leaves:
        tree_keys = sorted(TREE_KEYS & leaf.options().keys())
        if tree_keys and (leaf.learner or learner) != "tree":
            raise ValueError(f"{method.name} sets `{tree_keys[0]}`, which needs `learner: tree`")
