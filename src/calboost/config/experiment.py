"""From a config to the experiment that it describes."""

from calboost.config import papers
from calboost.config.datasets import Dataset
from calboost.config.model import Config
from calboost.evaluation.experiment import Design, Experiment, GivenSplit, Protocol, Thinning


def experiment_of(config: Config) -> Experiment:
    protocols = {
        name: Protocol(keys.splitting, keys.boosting, keys.internal.train_on_validation)
        for name, keys in config.protocols.items()
    }
    thinning = None
    if config.class_balancing:
        thinning = Thinning(**config.class_balancing.model_dump())
    return Experiment(
        datasets={name: _design(config, name) for name in config.datasets},
        methods=config.methods,
        costs=config.costs,
        protocols=protocols,
        thinning=thinning,
        own_table=_is_own_table(config),
        save=config.save,
        replicates=papers.replicated_year(config),
        metrics=[*config.metrics, config.rank_by] if config.rank_by else config.metrics,
        rank_by=config.rank_by,
        questions=[q for q in config.questions if q.can_be_asked(config.methods, config.costs)],
    )


def _design(config: Config, name: str) -> Design:
    dataset = config.datasets[name]
    return Design(
        balance=dataset.balance,
        keeps_gaps=config.spec(name).gaps == "keep",
        by_group=dataset.group is not None,
        by_time=dataset.time is not None,
        given_split=_given_split(dataset),
        source=dataset.source,
        miss_cost=dataset.miss_cost,
        alarm_cost=dataset.alarm_cost,
        action_cost=dataset.action_cost,
        success_rate=dataset.success_rate or 1.0,
        prior=dataset.prior,
        scores=_named(dataset.scores),
        by=_named(dataset.by),
    )


def _named(column: int | str | None) -> str | None:
    if column is None:
        return None
    return f"column {column}" if str(column).isdecimal() else str(column)


def _given_split(dataset: Dataset) -> GivenSplit | None:
    if not dataset.gives_its_split:
        return None
    return "test file" if dataset.test else "fold column"


def _is_own_table(config: Config) -> bool:
    """One of the papers' datasets counts as the user's own if a model or segments are wanted."""
    if len(config.datasets) > 1 or config.variations:
        return False
    [dataset] = config.datasets.values()
    is_for_use = config.save is not None or dataset.by is not None
    return is_for_use or not papers.published_datasets(config)
