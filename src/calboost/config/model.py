"""The whole config: its keys, their defaults and their limits."""

from collections.abc import Collection
from dataclasses import replace
from typing import Annotated, Literal, Self, TypeVar

from pydantic import (
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
    model_validator,
)

from calboost.config.methods import (
    Bins,
    Depth,
    MethodEntry,
    Rounds,
    check_learner,
    to_method,
    with_current,
)
from calboost.config.sweeps import Swept, swept
from calboost.core.errors import is_import_path, suggest
from calboost.core.member import LEAST_FOLDS
from calboost.data.splitter import MOST_FOLDS
from calboost.data.splitting import Balance, Splitting
from calboost.evaluation.current import CURRENT
from calboost.evaluation.experiment import BASE, SKEW, Question, Ratio, Topic, as_printed, varied
from calboost.evaluation.metrics import metric_named
from calboost.keys.base import Count, OneOrMany, Positive, Section, Text, key, validate
from calboost.keys.table import CostRatio, Dataset, DatasetName, Gaps, Limits
from calboost.members.boosting.options import Learner
from calboost.methods.method import Boosting, Method
from calboost.methods.table import METHODS
from calboost.support.files import Plain

DEFAULT_STUDY = "paper"
ROUNDING = 1e-6  # by which the shares of a split may miss 1
MAX_REPEATS = 1000
MOST_SPLITS = 10_000
AUTO = "auto"  # in place of a number of repeats

AT_LEAST_ONE = Field(min_length=1, validate_default=True)
Repeats = Annotated[Count, Field(le=MAX_REPEATS)]
Items = TypeVar("Items", bound=Collection[object])
CheckedMethod = Annotated[Method, PlainValidator(to_method), PlainSerializer(Method.options)]


def _ratio(value: object, as_number: ValidatorFunctionWrapHandler) -> object:
    if value == SKEW:
        return value
    if isinstance(value, str) and value.isalpha() and value not in ("inf", "nan"):
        raise ValueError(f"must be a number or `{SKEW}`, not {value!r}")
    return as_number(value)


def _repeats(value: object, as_number: ValidatorFunctionWrapHandler) -> object:
    return value if value == AUTO else as_number(value)


# pydantic's own unions would report each bad value twice.
CheckedRepeats = Annotated[Repeats, WrapValidator(_repeats), PlainSerializer(lambda count: count)]
CheckedRatio = Annotated[CostRatio, WrapValidator(_ratio), PlainSerializer(lambda ratio: ratio)]


class Split(Section):
    train: Positive = 0.5
    validation: Positive = 0.25
    test: Positive = 0.25
    folds: Annotated[Count, Field(ge=LEAST_FOLDS, le=MOST_FOLDS)] | None = None

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if self.folds and len(self.given()) > 1:
            raise ValueError("`folds` takes the place of train, validation and test; remove those")
        total = self.train + self.validation + self.test
        if abs(total - 1) > ROUNDING:
            raise ValueError(f"train, validation and test add up to {total:g}; make that 1")
        return self


class Internal(Section):
    """Choices that only the shipped studies and `compare` vary. They are not public."""

    random_feature: bool = False
    stratify: bool = True
    one_undersample: bool = False
    train_on_validation: bool = True
    adac2_stops: bool = False  # even in the paper's experiment
    start_2016: bool = False  # CSB2 and AdaC2 start from the costs
    seeds_by_name: bool = True  # under `compare`, a table's name plays no part


class ProtocolKeys(Section):
    """What, besides the dataset, the method and c, decides a row of results."""

    repeats: CheckedRepeats = key(
        "How often the rows are split, up to 1,000. With folds, `auto` repeats only a short table.",
        30,
    )
    seed: int = key("With a dataset's name and the repeat, it decides every random choice.", 2015)
    split: Split = key("The shares that train, calibrate and test, or `{folds: K}`.", Split())
    balance: Balance = key("`undersample` to equal classes, or `none`.", "undersample")
    rounds: Rounds = key("The most rounds of boosting, M.", Boosting.rounds)
    learner: Learner = key("The weak learner: `logistic`, `stump` or `tree`.", Boosting.learner)
    depth: Depth = key("A tree's levels, up to 10.", Boosting.depth)
    max_bins: Bins | None = key("Round each feature to so many values, up to 256, for speed.")
    preset: Literal["reconstructed"] | None = key("`reconstructed` is the authors' likely code.")
    internal: Internal = Internal()

    @model_validator(mode="after")
    def _preset_is_logistic(self) -> Self:
        if self.preset and self.learner != "logistic":
            raise ValueError("`preset` brings its own logistic learner; set `learner: logistic`")
        return self

    @model_validator(mode="after")
    def _repeats_suit_the_split(self) -> Self:
        if self.splitting.repeats is None and not self.split.folds:
            raise ValueError(f"`repeats: {AUTO}` is for folds; add `split: {{folds: 5}}`")
        if self.splitting.count > MOST_SPLITS:
            raise ValueError(f"`repeats` times `folds` may be at most {MOST_SPLITS:,}")
        return self

    @property
    def splitting(self) -> Splitting:
        return Splitting(
            seed=self.seed,
            repeats=None if str(self.repeats) == AUTO else self.repeats,
            validation=self.split.validation,
            test=self.split.test,
            balance=self.balance,
            stratify=self.internal.stratify and not self.preset,
            one_undersample=self.internal.one_undersample,
            folds=self.split.folds,
            by_name=self.internal.seeds_by_name,
        )

    @property
    def is_the_papers(self) -> bool:
        """Whether it has the paper's learner on the paper's equal classes, or the preset."""
        return bool(self.preset) or (self.learner == "logistic" and self.balance == "undersample")

    @property
    def boosting(self) -> Boosting:
        return Boosting(
            learner=self.learner,
            rounds=self.rounds,
            depth=self.depth,
            max_bins=self.max_bins,
            reconstructed=self.preset is not None,
            random_feature=self.internal.random_feature,
            start_2016=self.internal.start_2016,
        )


class ClassBalancing(Section):
    skews: Annotated[list[Annotated[int, Field(ge=2)]], OneOrMany] = Field(
        default=[2, 5, 10], min_length=1
    )
    repeats: Repeats = 10
    shrinkage: Positive = Field(default=0.1, lt=1)
    max_negatives: Count = 300


class MetricEntry(Section):
    """A name alone will do."""

    function: Text
    better: Literal["lower", "higher"] | None = None

    @property
    def name(self) -> str:
        return self.function

    @model_validator(mode="before")
    @classmethod
    def _from_a_name(cls, entry: object) -> object:
        return entry if isinstance(entry, dict) else {"function": entry}

    @model_validator(mode="after")
    def _known(self) -> Self:
        metric_named(self.function)
        if self.better and not is_import_path(self.function):
            raise ValueError(f"{self.function} is built in, with its direction; remove `better`")
        return self


class Config(ProtocolKeys):
    study: str = key("A file of `workflow/studies/`, whose keys replace these.", DEFAULT_STUDY)
    datasets: Annotated[dict[DatasetName, Dataset], Field(min_length=1)] = key(
        "Each name gets a dataset's keys, or `built-in`. A list of names picks known ones.", ...
    )
    methods: Annotated[list[CheckedMethod], OneOrMany, AT_LEAST_ONE] = key(
        "Built-in names, or names with options. `all` is every built-in one.",
        ["adamec", "csb2", "adac2", "calibrated"],
    )
    costs: Annotated[list[CheckedRatio], OneOrMany, AT_LEAST_ONE] = key(
        "The ratios c. `skew` is each dataset's negatives per positive.", [1, 1.5, 2, 2.5, 5, 10]
    )
    metrics: Annotated[list[MetricEntry], OneOrMany] = key("Metrics beside the usual ones.", [])
    rank_by: Text | None = key("The metric that ranks the methods, in place of their cost.")
    baseline: Text | None = key("The tables mark what clearly differs from this method.")
    predictions: Literal["test", "all"] = key(
        "With `all`, `predictions.parquet` has the calibrators' rows too.", "test"
    )
    gaps: Gaps = key("`drop` or `keep` the rows that have a missing value.", "drop")
    mirrors: Annotated[list[Text], OneOrMany] = key(
        "Folders that are searched for a file before it is downloaded.", ["data/mirror"]
    )
    limits: Limits = key("Input beyond these is refused.", Limits())
    class_balancing: ClassBalancing | None = key(
        "The second experiment's options, or `false`.", ClassBalancing()
    )
    variations: dict[Annotated[str, Field(pattern=r"^\w+$")], ProtocolKeys] = key(
        "Each name gets changes to the keys from `repeats` to `preset`, and the methods run again.",
        {},
    )
    save: str | None = key(
        "With one dataset, the method to write to `model.json`, or `best`. No rows are then "
        "undersampled."
    )
    questions: list[Question] = []  # internal, for the shipped studies
    topic: Topic | None = None  # likewise

    @field_validator("class_balancing", mode="before")
    @classmethod
    def _switch(cls, value: object) -> object:
        word = str(value).lower()
        if word in ("true", "yes", "on"):
            return {}
        return None if word in ("false", "no", "off") else value

    @field_validator("methods", mode="before")
    @classmethod
    def _all(cls, value: object) -> object:
        return list(METHODS) if value == "all" else value

    @field_validator("datasets", "methods", "costs", "metrics")
    @classmethod
    def _no_repeats(cls, items: Items) -> Items:
        names = [str(getattr(item, "name", item)).casefold() for item in items]
        if twice := sorted({name for name in names if names.count(name) > 1}):
            raise ValueError(f"lists {', '.join(twice)} twice; remove or rename one")
        return items

    @field_validator("costs")
    @classmethod
    def _as_printed(cls, costs: list[Ratio]) -> list[Ratio]:
        numbers: list[Ratio] = [*sorted({as_printed(c) for c in costs if c != SKEW})]
        return [*numbers, SKEW] if SKEW in costs else numbers

    @field_validator("rank_by")
    @classmethod
    def _has_a_direction(cls, name: str | None, info: ValidationInfo) -> str | None:
        if name is None or "metrics" not in info.data:
            return name
        is_told = any(entry.better for entry in info.data["metrics"] if entry.name == name)
        if metric_named(name).better is None and not is_told:
            raise ValueError(
                f"nothing says whether a lower or a higher {name} is better. List it under "
                f"`metrics` as {{function: {name}, better: lower}}, or with `better: higher`"
            )
        return name

    @field_validator("baseline")
    @classmethod
    def _is_a_method(cls, name: str | None, info: ValidationInfo) -> str | None:
        names = [method.name for method in info.data.get("methods", [])]
        if name is not None and names and name not in names:
            raise ValueError(f"{name!r} is not among the methods. {suggest(name, names)}")
        return name

    @model_validator(mode="after")
    def _formulas_hold_at_every_cost(self) -> Self:
        for method in self.methods_run:
            for c in self.costs:
                if c != SKEW:
                    method.recipe(c, self.boosting)
        return self

    @model_validator(mode="after")
    def _segments_are_of_one_table(self) -> Self:
        has_segments = any(dataset.by is not None for dataset in self.datasets.values())
        if has_segments and (len(self.datasets) > 1 or self.is_varied):
            raise ValueError("`by` is for one dataset, with no `variations` and no `sweep`")
        return self

    @field_validator("methods")
    @classmethod
    def _suit_their_learner(cls, methods: list[Method], info: ValidationInfo) -> list[Method]:
        for method in methods:
            check_learner(method, info.data.get("learner"))
        return methods

    @field_validator("methods")
    @classmethod
    def _with_current(cls, methods: list[Method], info: ValidationInfo) -> list[Method]:
        datasets = info.data.get("datasets", {})
        lacking = [name for name, dataset in datasets.items() if dataset.scores is None]
        if len(lacking) < len(datasets):
            methods = with_current(methods)
        if lacking and any(method.takes_scores for method in methods):
            raise ValueError(
                f"the model in use needs a column of `scores`, and {lacking[0]} names none"
            )
        return methods

    @field_validator("save")
    @classmethod
    def _can_be_saved(cls, name: str | None, info: ValidationInfo) -> str | None:
        if name is None:
            return None
        methods = {method.name: method for method in info.data.get("methods", [])}
        is_varied = info.data.get("variations") or any(m.sweep for m in methods.values())
        if len(info.data.get("datasets", ())) > 1 or is_varied:
            raise ValueError("a model is saved for one dataset, with no `variations` or `sweep`")
        choices = ["best", *methods]
        if methods and name not in choices:
            raise ValueError(f"{name!r} is not among the methods. {suggest(name, choices)}")
        if name in methods and not methods[name].can_be_saved:
            raise ValueError(
                f"{name} cannot be saved: loading a scikit-learn model, or your own calibrator, "
                "would have to run code. Choose one of calboost's own, such as calibrated_blend"
            )
        return name

    @field_validator("variations")
    @classmethod
    def _not_the_base(cls, variations: dict[str, ProtocolKeys]) -> dict[str, ProtocolKeys]:
        if BASE in variations:
            raise ValueError(f"`{BASE}` stands for the unvaried protocol; pick another name")
        return variations

    @property
    def protocols(self) -> dict[str, ProtocolKeys]:
        """The protocol itself, then each variation laid over it."""
        base = self.model_dump(include=set(ProtocolKeys.model_fields))
        return {
            name: ProtocolKeys(**base | change.model_dump(exclude_unset=True))
            for name, change in ({BASE: ProtocolKeys()} | self.variations).items()
        }

    @property
    def sweeps(self) -> list[Swept]:
        return [point for method in self.methods for point in swept(method, self.boosting)]

    @property
    def methods_run(self) -> list[Method]:
        """The listed ones, and each at every value of its sweep."""
        return [*self.methods, *(point.method for point in self.sweeps)]

    @property
    def is_varied(self) -> bool:
        return bool(self.variations) or any(method.sweep for method in self.methods)

    @property
    def priced(self) -> list[str]:
        """The datasets that have costs of their own."""
        return [name for name, dataset in self.datasets.items() if dataset.has_costs]

    def dataset(self, name: str) -> Dataset:
        """With the top-level `gaps`, unless it has its own."""
        dataset = self.datasets[name]
        return dataset.model_copy(update={"gaps": dataset.gaps or self.gaps})

    def described(self) -> Plain:
        """protocol.json: what a summary was computed from, less what only the results know."""
        described: Plain = {
            "costs": self.costs,
            "methods": {m.name: replace(m, label=None, sweep=None).options() for m in self.methods},
            "protocols": {name: protocol.given() for name, protocol in self.protocols.items()},
        }
        if sweeps := self.sweeps:
            described["sweeps"] = sorted(varied(one.method.name, one.variation) for one in sweeps)
        if self.priced:
            described["priced"] = self.priced
        return described

    def effective(self) -> Plain:
        """Every key with its value in force, in a form that loads back to the same config."""
        keys = self.model_dump(mode="json", exclude={"internal"})
        keys["datasets"] = {name: dataset.given() for name, dataset in self.datasets.items()}
        keys["methods"] = list(map(_as_written, self.methods))
        if not self.questions:
            del keys["questions"], keys["topic"]
        keys["metrics"] = [entry.given() if entry.better else entry.name for entry in self.metrics]
        keys["variations"] = {
            name: change.model_dump(exclude_unset=True) for name, change in self.variations.items()
        }
        if self.internal.given():
            keys["internal"] = self.internal.given()
        return keys


def _as_written(method: Method) -> str | Plain:
    is_current = method.takes_scores and method.options() == to_method(CURRENT).options()
    if is_current or (method.built_in and not method.label and not method.sweep):
        return method.name
    return method.options()


def config_of(keys: Plain) -> Config:
    return validate(keys, Config, {Method: MethodEntry})
