"""What an experiment consists of, in the terms of the code that runs it and reports on it."""

from dataclasses import asdict, dataclass, replace
from typing import Self

from calboost.core.plain import Plain
from calboost.core.recipe import Recipe
from calboost.data.splitting import Balance, Splitting
from calboost.methods.method import Boosting, Method

BASE = "base"  # the name of the protocol with nothing varied
UNEQUAL_COSTS = 2.0  # stands for any ratio but 1, in asking what kind of fit a method makes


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
        return replace(self, splitting=replace(self.splitting, balance=balance))

    def with_seed(self, seed: int) -> Self:
        return replace(self, splitting=replace(self.splitting, seed=seed))


@dataclass(frozen=True)
class Design:
    """How one dataset takes part."""

    balance: Balance | None = None  # in place of the protocol's
    keeps_gaps: bool = False
    by_group: bool = False
    by_time: bool = False
    miss_cost: float | str | None = None  # an amount, or a column's name
    alarm_cost: float | str | None = None

    @property
    def priced(self) -> bool:
        """Whether it has costs of its own, in place of the experiment's ratios."""
        return self.miss_cost is not None


@dataclass(frozen=True)
class Thinning:
    """The options of the class-balancing experiment."""

    skews: list[int]
    repeats: int
    shrinkage: float
    max_negatives: int


@dataclass(frozen=True)
class Experiment:
    datasets: dict[str, Design]
    methods: list[Method]
    costs: list[float]
    protocols: dict[str, Protocol]  # BASE, and each variation
    thinning: Thinning | None = None
    own_table: bool = False  # whether it is about one table of the user's
    save: str | None = None  # the method to keep as a model, or "best"
    replicates: int | None = None  # the year of the paper whose protocol it follows

    def plain(self) -> Plain:
        return asdict(self) | {"methods": [method.options() for method in self.methods]}

    @classmethod
    def from_plain(cls, plain: Plain) -> Self:
        parts: Plain = {
            "datasets": {name: Design(**keys) for name, keys in plain["datasets"].items()},
            "methods": [Method.of(options) for options in plain["methods"]],
            "protocols": {name: Protocol.from_plain(p) for name, p in plain["protocols"].items()},
            "thinning": plain["thinning"] and Thinning(**plain["thinning"]),
        }
        return cls(**plain | parts)

    def in_order(self) -> Self:
        """The same with everything sorted by name, so that no table depends on a config's order."""
        return replace(
            self,
            datasets=dict(sorted(self.datasets.items())),
            methods=sorted(self.methods, key=lambda method: method.name),
            protocols=dict(sorted(self.protocols.items())),
        )

    @property
    def protocol(self) -> Protocol:
        return self.protocols[BASE]

    @property
    def variations(self) -> list[str]:
        return [name for name in self.protocols if name != BASE]

    def protocols_for(self, dataset: str) -> dict[str, Protocol]:
        """With the dataset's own `balance`, if it has one. Money is counted at the real balance."""
        design = self.datasets[dataset]
        balance = "none" if design.priced else design.balance
        if balance is None:
            return self.protocols
        return {name: p.with_balance(balance) for name, p in self.protocols.items()}

    def balance_of(self, dataset: str) -> Balance:
        return self.protocols_for(dataset)[BASE].splitting.balance

    @property
    def priced(self) -> list[str]:
        return [name for name, design in self.datasets.items() if design.priced]

    @property
    def ratios(self) -> list[float]:
        """`costs`, if any dataset goes by them."""
        return self.costs if len(self.priced) < len(self.datasets) else []

    def method(self, name: str) -> Method:
        return next(method for method in self.methods if method.name == name)

    def recipe(self, method: Method, c: float = UNEQUAL_COSTS) -> Recipe:
        return method.recipe(c, self.protocol.boosting)

    @property
    def with_probabilities(self) -> list[str]:
        return [m.name for m in self.methods if self.recipe(m).gives == "probabilities"]


def varied(method: str, variation: str) -> str:
    """What the tables call a method under a variation."""
    return method if variation == BASE else f"{method}@{variation}"
