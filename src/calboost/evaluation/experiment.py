"""What an experiment consists of, in the terms of the code that runs it and reports on it."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Final, Literal, NamedTuple, Self

from calboost.core.fit import Recipe
from calboost.data.splitting import Balance, Splitting
from calboost.methods.method import Boosting, Method
from calboost.support.files import Plain

BASE = "base"  # the name of the protocol with nothing varied
UNEQUAL_COSTS = 2.0  # stands for any ratio but 1, in asking what kind of fit a method makes
SKEW: Final = "skew"  # in place of a ratio: each dataset's negatives per positive

Ratio = float | Literal["skew"]
GivenSplit = Literal["test file", "fold column"]


def as_printed(c: float) -> float:
    """c is a key of the tables, which have ten digits."""
    return float(f"{c:.10g}")


def as_text(value: object) -> str:
    """An option's value, as a config would have it."""
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    return f"{value:.10g}" if isinstance(value, float) else " ".join(str(value).split())


def ratio_on(ratio: Ratio, positives: int, negatives: int) -> float:
    """What it comes to on a dataset."""
    return as_printed(negatives / positives) if ratio == SKEW else ratio


@dataclass(frozen=True)
class Protocol:
    """What, besides the dataset, the method and c, decides a row of results."""

    splitting: Splitting
    boosting: Boosting
    train_on_validation: bool = True  # whether a method that holds nothing out gets those rows

    @classmethod
    def from_plain(cls, plain: Plain) -> Self:
        splitting = Splitting(**plain["splitting"])
        return cls(splitting, Boosting(**plain["boosting"]), plain["train_on_validation"])

    def with_balance(self, balance: Balance) -> Self:
        """On a dataset's own classes it is no longer the paper's experiment."""
        boosting = self.boosting
        if balance != self.splitting.balance and not boosting.reconstructed:
            boosting = replace(boosting, as_printed=False)
        return replace(self, splitting=replace(self.splitting, balance=balance), boosting=boosting)

    def with_seed(self, seed: int) -> Self:
        return replace(self, splitting=replace(self.splitting, seed=seed))


@dataclass(frozen=True)
class Variation:
    """One setting at one value, under which some methods run again: `method@name` in the tables.

    An entry of `variations` changes the protocol, and a value of a `sweep` changes a method.
    """

    setting: str
    value: str
    protocol: Protocol
    methods: list[Method]  # with the change, under their own names
    is_swept: bool = False

    def plain(self) -> Plain:
        return asdict(self) | {"methods": [method.options() for method in self.methods]}

    @classmethod
    def from_plain(cls, plain: Plain) -> Self:
        parts: Plain = {
            "protocol": Protocol.from_plain(plain["protocol"]),
            "methods": list(map(Method.of, plain["methods"])),
        }
        return cls(**plain | parts)


class Trial(NamedTuple):
    """A method as it is run, as configured or under a variation."""

    method: Method
    variation: str
    protocol: Protocol

    @property
    def name(self) -> str:
        return varied(self.method.name, self.variation)

    def recipe(self, c: float = UNEQUAL_COSTS) -> Recipe:
        return self.method.recipe(c, self.protocol.boosting)

    def fits_as(self, other: "Trial") -> bool:
        """Whether the two would give the very same results."""
        recipe = self.recipe()
        has_the_same_rows = self.protocol.train_on_validation == other.protocol.train_on_validation
        return (
            recipe == other.recipe()
            and self.protocol.splitting == other.protocol.splitting
            and (has_the_same_rows or recipe.holds_out)
        )


@dataclass(frozen=True)
class Design:
    """How one dataset takes part."""

    balance: Balance | None = None  # in place of the protocol's
    keeps_gaps: bool = False
    by_group: bool = False
    by_time: bool = False
    given_split: GivenSplit | None = None
    source: str | None = None  # the table that it was made from, if others were too
    priced: bool = False  # whether it has costs of its own, in place of the experiment's ratios
    prior: float | None = None  # the share of positives in use, if that is not the table's
    scores: str | None = None  # the column of the model in use
    has_text: bool = False
    by: str | None = None  # the column of the segments
    is_for_a_model: bool = False  # whether one is saved, which learns from all the rows

    @property
    def keeps_its_rows(self) -> bool:
        """Money, a prior and a model need the table's own balance. A given split is used whole."""
        return bool(self.priced or self.prior or self.is_for_a_model or self.given_split)


@dataclass(frozen=True)
class Thinning:
    """The options of the class-balancing experiment."""

    skews: list[int]
    repeats: int
    shrinkage: float
    max_negatives: int


@dataclass(frozen=True)
class Question:
    """Whether the first method of each pair does better than the second, across the datasets."""

    name: str
    text: str
    pairs: list[list[str]]
    metric: Literal["average_cost", "brier", "area"] = "average_cost"
    at: Ratio | None = None  # one ratio, in place of the mean over them all

    def can_be_asked(self, names: Collection[str], costs: Sequence[Ratio]) -> bool:
        has_its_methods = all(name in names for pair in self.pairs for name in pair)
        return has_its_methods and self.at in (None, *costs)


@dataclass(frozen=True)
class Topic:
    """How a study with questions opens its page."""

    title: str
    background: str
    planned: str  # when its pairs were chosen


@dataclass(frozen=True)
class Experiment:
    datasets: dict[str, Design]
    methods: list[Method]
    costs: Sequence[Ratio]
    protocol: Protocol
    thinning: Thinning | None = None
    save: str | None = None  # the method to keep as a model, or "best"
    replicates: int | None = None  # the year of the paper whose protocol it follows
    metrics: Sequence[str] = ()  # besides the usual ones
    better: dict[str, str] = field(default_factory=dict)  # by metric, if the config says
    rank_by: str | None = None  # a metric, in place of the cost
    baseline: str | None = None  # the method that the tables mark differences from
    variations: dict[str, Variation] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)
    topic: Topic | None = None  # of those questions

    def plain(self) -> Plain:
        return asdict(self) | {
            "methods": [method.options() for method in self.methods],
            "variations": {name: one.plain() for name, one in self.variations.items()},
        }

    @classmethod
    def from_plain(cls, plain: Plain) -> Self:
        parts: Plain = {
            "datasets": {name: Design(**keys) for name, keys in plain["datasets"].items()},
            "methods": [Method.of(options) for options in plain["methods"]],
            "protocol": Protocol.from_plain(plain["protocol"]),
            "variations": {
                name: Variation.from_plain(v) for name, v in plain["variations"].items()
            },
            "thinning": plain["thinning"] and Thinning(**plain["thinning"]),
            "questions": [Question(**keys) for keys in plain["questions"]],
            "topic": plain["topic"] and Topic(**plain["topic"]),
        }
        return cls(**plain | parts)

    def in_order(self) -> Self:
        """The same with everything sorted by name, so that no table depends on a config's order."""
        variations = {
            name: replace(one, methods=_by_name(one.methods))
            for name, one in sorted(self.variations.items())
        }
        datasets = dict(sorted(self.datasets.items()))
        return replace(
            self, datasets=datasets, methods=_by_name(self.methods), variations=variations
        )

    def for_fitting(self, dataset: str) -> Self:
        """Only what decides one dataset's fits."""
        return type(self)(
            datasets={dataset: replace(self.datasets[dataset], source=None, by=None)},
            methods=_bare(self.methods),
            costs=self.costs,
            protocol=self.protocol,
            thinning=self.thinning,
            variations={
                name: replace(one, methods=_bare(one.methods))
                for name, one in self.variations.items()
            },
        ).in_order()

    @property
    def protocols(self) -> dict[str, Protocol]:
        """By variation, and the configured one as BASE."""
        return {BASE: self.protocol} | {name: v.protocol for name, v in self.variations.items()}

    @property
    def design(self) -> Design:
        """That of its one dataset, where it is about a user's own table."""
        [design] = self.datasets.values()
        return design

    def protocols_for(self, dataset: str) -> dict[str, Protocol]:
        """With the dataset's own `balance`, if it has one."""
        design = self.datasets[dataset]
        balance = "none" if design.keeps_its_rows else design.balance
        if balance is None:
            return self.protocols
        return {name: p.with_balance(balance) for name, p in self.protocols.items()}

    def trials_on(self, dataset: str) -> list[Trial]:
        """Every method, and again under each variation that reaches it there."""
        protocols = self.protocols_for(dataset)
        trials = [Trial(method, BASE, protocols[BASE]) for method in self.methods]
        as_configured = {trial.name: trial for trial in trials}
        for name, variation in self.variations.items():
            for method in variation.methods:
                trial = Trial(method, name, protocols[name])
                if variation.is_swept or not trial.fits_as(as_configured[method.name]):
                    trials.append(trial)
        return trials

    @cached_property
    def trials(self) -> dict[str, Trial]:
        """By name, those that are run on any dataset."""
        return {trial.name: trial for name in self.datasets for trial in self.trials_on(name)}

    @property
    def other_protocols(self) -> list[str]:
        """The variations of the protocol that reach any method."""
        run = {trial.variation for trial in self.trials.values()}
        return [name for name, one in self.variations.items() if name in run and not one.is_swept]

    def balance_of(self, dataset: str) -> Balance:
        return self.protocols_for(dataset)[BASE].splitting.balance

    @property
    def priced(self) -> list[str]:
        return [name for name, design in self.datasets.items() if design.priced]

    @property
    def has_current(self) -> bool:
        """Whether the model in use is among the methods."""
        return all(design.scores for design in self.datasets.values())

    @property
    def ratios(self) -> Sequence[Ratio]:
        """`costs`, if any dataset goes by them."""
        return self.costs if len(self.priced) < len(self.datasets) else []

    def ratios_on(self, positives: int, negatives: int) -> list[float]:
        """A skew that equals another of the ratios counts once."""
        return sorted({ratio_on(ratio, positives, negatives) for ratio in self.costs})

    @property
    def sources(self) -> dict[str, str]:
        """By dataset. Tests across datasets count each source once."""
        return {name: design.source or name for name, design in self.datasets.items()}

    @property
    def source_count(self) -> int:
        return len(set(self.sources.values()))

    @property
    def shares_sources(self) -> bool:
        return self.source_count < len(self.datasets)

    def method(self, name: str) -> Method:
        return next(method for method in self.methods if method.name == name)

    def recipe(self, method: Method, c: float = UNEQUAL_COSTS) -> Recipe:
        return method.recipe(c, self.protocol.boosting)

    @property
    def with_probabilities(self) -> list[str]:
        return [m.name for m in self.methods if self.recipe(m).cuts_probabilities]


def varied(method: str, variation: str) -> str:
    """What the tables call a method under a variation."""
    return method if variation == BASE else f"{method}@{variation}"


def _by_name(methods: list[Method]) -> list[Method]:
    return sorted(methods, key=lambda method: method.name)


def _bare(methods: list[Method]) -> list[Method]:
    return [replace(method, label=None, sweep=None) for method in methods]
