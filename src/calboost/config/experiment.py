"""From a config to the experiment that it describes, which may be one of the published ones."""

from dataclasses import replace

from calboost.config.load import catalogue
from calboost.config.model import Config, ProtocolKeys, Split
from calboost.evaluation.experiment import (
    BASE,
    SKEW,
    Design,
    Experiment,
    GivenSplit,
    Protocol,
    Thinning,
    Variation,
    as_text,
)
from calboost.keys.table import Dataset

DATASETS_2015 = {"survival", "liver", "pima", "heart", "wdbc", "sonar", "semeion"}
METHODS_2015 = {"adamec", "csb2", "adac2", "calibrated"}
COSTS_2015 = {1, 1.5, 2, 2.5, 5, 10}
RATIOS_2016 = [100, 50, 25, 20, 15, 10, 5, 2.5, 2, 1.5, 1]
PROTOCOL_2016 = ProtocolKeys(split=Split(train=0.375, validation=0.375, test=0.25))


def experiment_of(config: Config) -> Experiment:
    thinning = None
    if config.class_balancing:
        thinning = Thinning(**config.class_balancing.model_dump())
    metrics = [entry.name for entry in config.metrics]
    experiment = Experiment(
        datasets={name: _design(config, name) for name in config.datasets},
        methods=config.methods,
        costs=config.costs,
        protocol=_protocol(config, config),
        thinning=thinning,
        save=config.save,
        replicates=replicated_year(config),
        metrics=[*metrics, config.rank_by] if config.rank_by else metrics,
        better={entry.name: entry.better for entry in config.metrics if entry.better},
        rank_by=config.rank_by,
        baseline=config.baseline,
        variations=_variations(config),
        topic=config.topic,
    )
    questions = [q for q in config.questions if q.can_be_asked(experiment.trials, config.costs)]
    return replace(experiment, questions=questions)


def _protocol(keys: ProtocolKeys, config: Config) -> Protocol:
    """A variation changes only what it names, so AdaC2 stops under it if it does without."""
    as_printed = (config.is_the_papers or bool(keys.preset)) and not keys.internal.adac2_stops
    boosting = replace(keys.boosting, as_printed=as_printed)
    return Protocol(keys.splitting, boosting, keys.internal.train_on_validation)


def _variations(config: Config) -> dict[str, Variation]:
    variations = {}
    for name, change in config.variations.items():
        setting, value = _setting_of(name, change)
        protocol = _protocol(config.protocols[name], config)
        variations[name] = Variation(setting, value, protocol, config.methods)
    for point in config.sweeps:
        new = Variation(point.setting, point.value, _protocol(config, config), [], is_swept=True)
        variations.setdefault(point.variation, new).methods.append(point.method)
    return variations


def _setting_of(name: str, change: ProtocolKeys) -> tuple[str, str]:
    """The key and the value that a variation sets, if it sets just one. Otherwise, its name."""
    keys = change.model_dump(exclude_unset=True)
    if len(keys) != 1 or keys.keys() & {"split", "internal"}:
        return "variation", name
    [(key, value)] = keys.items()
    return key, as_text(value)


def _design(config: Config, name: str) -> Design:
    dataset = config.datasets[name]
    return Design(
        balance=dataset.balance,
        keeps_gaps=config.dataset(name).gaps == "keep",
        by_group=bool(dataset.groups) or dataset.duplicates == "group",
        by_time=dataset.time is not None,
        given_split=_given_split(dataset),
        source=dataset.source,
        priced=dataset.has_costs,
        prior=dataset.prior,
        scores=_named(dataset.scores),
        has_text=bool(dataset.text),
        by=_named(dataset.by),
        is_for_a_model=config.save is not None,
    )


def _named(column: int | str | None) -> str | None:
    if column is None:
        return None
    return f"column {column}" if str(column).isdecimal() else str(column)


def _given_split(dataset: Dataset) -> GivenSplit | None:
    if not dataset.gives_its_split:
        return None
    return "test file" if dataset.test else "fold column"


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


def _follows(config: Config, protocol: ProtocolKeys) -> bool:
    """Any seed will do, and either reading of the weak learner."""
    free = {"seed", "preset"}
    return config.protocols[BASE].model_dump(exclude=free) == protocol.model_dump(exclude=free)


def is_2015(config: Config) -> bool:
    """Whether it holds the whole 2015 experiment. It may hold more."""
    return (
        _follows(config, ProtocolKeys())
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
