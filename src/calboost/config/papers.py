"""Whether a config runs one of the published protocols, so that its numbers can be compared."""

from calboost.config.datasets import Dataset
from calboost.config.load import catalogue
from calboost.config.model import Config, Protocol, Split
from calboost.evaluation.experiment import BASE, SKEW

DATASETS_2015 = {"survival", "liver", "pima", "heart", "wdbc", "sonar", "semeion"}
METHODS_2015 = {"adamec", "csb2", "adac2", "calibrated"}
COSTS_2015 = {1, 1.5, 2, 2.5, 5, 10}
RATIOS_2016 = [100, 50, 25, 20, 15, 10, 5, 2.5, 2, 1.5, 1]
PROTOCOL_2016 = Protocol(split=Split(train=0.375, validation=0.375, test=0.25))


def published_datasets(config: Config) -> set[str]:
    """The datasets that are the papers' own, and not just named like them."""
    return {
        name
        for name, dataset in config.datasets.items()
        if name in catalogue() and dataset.identity() == Dataset(**catalogue()[name]).identity()
    }


def replicated_year(config: Config) -> int | None:
    if is_2015(config):
        return 2015
    return 2016 if is_2016(config) else None


def _follows(config: Config, protocol: Protocol) -> bool:
    """Any seed will do, and either reading of the weak learner."""
    free = {"seed", "preset"}
    return config.protocols[BASE].model_dump(exclude=free) == protocol.model_dump(exclude=free)


def is_2015(config: Config) -> bool:
    """Whether it holds the whole 2015 experiment. It may hold more."""
    return (
        _follows(config, Protocol())
        and published_datasets(config) >= DATASETS_2015
        and {method.name for method in config.methods if method.built_in} >= METHODS_2015
        and set(config.costs) >= COSTS_2015
    )


def is_2016(config: Config) -> bool:
    """Whether it is the 2016 protocol, on some of its datasets."""
    ratios = {round(ratio, 6) for c in RATIOS_2016 for ratio in (c, 1 / c)}
    return (
        _follows(config, PROTOCOL_2016)
        and published_datasets(config) == set(config.datasets)
        and {round(c, 6) for c in config.costs if c != SKEW} == ratios
        and SKEW not in config.costs
    )
