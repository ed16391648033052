"""The whole config: its keys, their defaults and their limits."""

from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from calboost.boosting.options import DEPTH, Learner, Recipe
from calboost.config.base import Count, Depth, OneOrMany, Positive, Repeats, Rounds, Section, Text
from calboost.config.datasets import Balance, Dataset, DatasetName, Gaps, Limits
from calboost.config.methods import TREE_KEYS, Method
from calboost.errors import suggest
from calboost.methods.recipes import booster_recipe
from calboost.methods.table import METHODS, VARIANTS

BASE = "base"  # the name of the protocol with nothing varied


class Split(Section):
    train: Positive = 0.5
    validation: Positive = 0.25
    test: Positive = 0.25

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if abs((total := self.train + self.validation + self.test) - 1) > 1e-6:
            raise ValueError(f"train, validation and test add up to {total:g}; make that 1")
        return self


class Internal(Section):
    """Choices that only the shipped studies vary. Not public: any release may change them."""

    random_feature: bool = False
    stratify: bool = True
    one_undersample: bool = False
    train_on_validation: bool = True
    start_2016: bool = False  # CSB2 and AdaC2 start from the costs


class Protocol(Section):
    """What, besides the dataset, the method and c, decides a row of results."""

    repeats: Repeats = 30
    seed: int = 2015
    split: Split = Split()
    balance: Balance = "undersample"
    rounds: Rounds = 100
    learner: Learner = "logistic"
    depth: Depth = DEPTH
    preset: Literal["reconstructed"] | None = None
    internal: Internal = Internal()

    @model_validator(mode="after")
    def _preset_is_logistic(self) -> Self:
        if self.preset and self.learner != "logistic":
            raise ValueError("`preset` brings its own logistic learner; set `learner: logistic`")
        return self

    @property
    def stratify(self) -> bool:
        return self.internal.stratify and not self.preset


class ClassBalancing(Section):
    skews: Annotated[list[Annotated[int, Field(ge=2)]], OneOrMany] = Field(
        default=[2, 5, 10], min_length=1
    )
    repeats: Repeats = 10
    shrinkage: Positive = Field(default=0.1, lt=1)
    max_negatives: Count = 300


class Config(Protocol):
    study: str = "paper"
    datasets: dict[DatasetName, Dataset] = Field(min_length=1)
    methods: Annotated[list[Method], OneOrMany] = Field(
        ["adamec", "csb2", "adac2", "calibrated"], min_length=1, validate_default=True
    )
    costs: Annotated[list[Positive], OneOrMany] = Field([1, 1.5, 2, 2.5, 5, 10], min_length=1)
    gaps: Gaps = "drop"
    mirrors: Annotated[list[Text], OneOrMany] = ["data/mirror"]
    limits: Limits = Limits()
    class_balancing: ClassBalancing | None = ClassBalancing()
    variations: dict[Annotated[str, Field(pattern=r"^\w+$")], Protocol] = {}
    save: str | None = None

    @field_validator("class_balancing", mode="before")
    @classmethod
    def _switch(cls, value: Any) -> Any:
        word = str(value).lower()
        if word in ("true", "yes", "on"):
            return {}
        return None if word in ("false", "no", "off") else value

    @field_validator("methods", mode="before")
    @classmethod
    def _all(cls, value: Any) -> Any:
        return list(METHODS) if value == "all" else value

    @field_validator("datasets", "methods", "costs")
    @classmethod
    def _no_repeats(cls, items: Any) -> Any:
        names = [str(getattr(item, "name", item)).casefold() for item in items]
        if twice := sorted({name for name in names if names.count(name) > 1}):
            raise ValueError(f"lists {', '.join(twice)} twice; remove or rename one")
        return items

    @field_validator("costs")
    @classmethod
    def _as_printed(cls, costs: list[float]) -> list[float]:
        return sorted({float(f"{c:.10g}") for c in costs})  # c is a key of the tables

    @field_validator("methods")
    @classmethod
    def _suit_their_learner(cls, methods: list[Method], info: ValidationInfo) -> list[Method]:
        for name, leaf in ((method.name, leaf) for method in methods for leaf in method.leaves):
            learner = leaf.learner or info.data.get("learner")
            if leaf.max_bins and learner not in ("stump", "tree"):
                raise ValueError(f"{name} sets `max_bins`, which needs `learner: stump` or tree")
            if learner != "tree" and (keys := sorted(TREE_KEYS & leaf.given().keys())):
                raise ValueError(f"{name} sets `{keys[0]}`, which needs `learner: tree`")
        return methods

    @field_validator("datasets")
    @classmethod
    def _both_costs(cls, datasets: dict[str, Dataset]) -> dict[str, Dataset]:
        for name, dataset in datasets.items():
            if (dataset.miss_cost is None) != (dataset.alarm_cost is None):
                raise ValueError(f"{name} needs both `miss_cost` and `alarm_cost`, in one unit")
        return datasets

    @field_validator("save")
    @classmethod
    def _can_be_saved(cls, name: str | None, info: ValidationInfo) -> str | None:
        methods = {method.name: method for method in info.data.get("methods", [])}
        if name and (len(info.data.get("datasets", ())) > 1 or info.data.get("variations")):
            raise ValueError("a model is saved for one dataset, with no `variations`")
        if name not in (None, "best", *methods) and methods:
            raise ValueError(
                f"{name!r} is not among the methods. {suggest(name or '', ['best', *methods])}"
            )
        if name in methods and not methods[name].can_be_saved:
            raise ValueError(
                f"{name} cannot be saved: it is a scikit-learn model, and loading one would have "
                "to run code. Choose one of calboost's own, such as calibrated_blend"
            )
        return name

    @field_validator("variations")
    @classmethod
    def _comparable(cls, variations: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        names = [method.name for method in info.data.get("methods", [])]
        if variations and names and ("calibrated" not in names or len(names) < 2):
            raise ValueError("compare `calibrated` with the other methods; list it and another")
        if BASE in variations:
            raise ValueError(f"`{BASE}` stands for the unvaried protocol; pick another name")
        return variations

    @property
    def protocols(self) -> dict[str, Protocol]:
        """The protocol itself, then each variation laid over it."""
        base = self.model_dump(include=set(Protocol.model_fields))
        return {
            name: Protocol(**base | change.model_dump(exclude_unset=True))
            for name, change in ({BASE: Protocol()} | self.variations).items()
        }

    @property
    def priced(self) -> list[str]:
        """The datasets that have costs of their own."""
        return [name for name, dataset in self.datasets.items() if dataset.miss_cost is not None]

    @property
    def ratios(self) -> list[float]:
        """`costs`, if any dataset goes by them."""
        return self.costs if len(self.priced) < len(self.datasets) else []

    def dataset(self, name: str) -> Dataset:
        """With the top-level `gaps`, unless it has its own."""
        dataset = self.datasets[name]
        return dataset.model_copy(update={"gaps": dataset.gaps or self.gaps})

    def described(self) -> dict[str, Any]:
        """protocol.json: what a summary was computed from, less what only the results know."""
        return {
            "costs": self.costs,
            **({"priced": self.priced} if self.priced else {}),
            "methods": {method.name: method.given() for method in self.methods},
            "protocols": {name: protocol.given() for name, protocol in self.protocols.items()},
        }

    def effective(self) -> dict[str, Any]:
        """Every key with its value in force, in a form that loads back to the same config."""
        return self.model_dump(mode="json", exclude={"internal"}) | {
            "datasets": {name: dataset.given() for name, dataset in self.datasets.items()},
            "methods": [m.name if m.built_in else m.given() for m in self.methods],
            "variations": {k: v.model_dump(exclude_unset=True) for k, v in self.variations.items()},
            **({"internal": self.internal.given()} if self.internal.given() else {}),
        }


def recipe_for(method: Method, protocol: Protocol, c: float) -> Recipe:
    """A method's own options, with the protocol's and the variant's where it has none."""
    if not method.is_booster:
        members = tuple(
            recipe_for(m, protocol, c).members[0]
            if m.is_booster
            else m.basis or m.classifier(c, bool(method.calibration))
            for m in method.leaves
        )
        cost = c if method.cost_parameter else None
        if cost and not method.calibration:
            return Recipe(members, moves_threshold=False, cost=c, gives="decisions")
        return Recipe(members, method.calibration, method.cv, cost=cost, gives="probabilities")
    variant, learner = VARIANTS[method.variant], method.learner or protocol.learner
    later = METHODS[method.variant].in_2016 or {}
    if protocol.preset:
        variant = replace(variant, **later)
    elif protocol.internal.start_2016:
        variant = replace(variant, start=later.get("start", variant.start))
    return booster_recipe(
        variant,
        c,
        **method.model_dump(include={"start", "shrinkage", "max_bins", "calibration", "cv"}),
        **method.model_dump(include={"randomised", "feature_share", "choose_rounds"}),
        depth=method.depth or protocol.depth,
        learner=learner,
        rounds=method.rounds or protocol.rounds,
        random_feature=protocol.internal.random_feature,
        authors=protocol.preset is not None and learner == "logistic",
    )


def varied(method: str, variation: str) -> str:
    """A method's name in the tables, under a variation of the protocol."""
    return method if variation == BASE else f"{method}@{variation}"
