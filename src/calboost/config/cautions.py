"""What is valid in a config, but unlikely to be meant."""

from calboost.core.notice import Notice, setting
from calboost.evaluation.experiment import Experiment
from calboost.members.classifier import rebalances
from calboost.methods.method import Method


def cautions(experiment: Experiment) -> list[Notice]:
    if all(experiment.balance_of(name) == "none" for name in experiment.datasets):
        return []
    return [
        Notice(
            "nothing_to_rebalance",
            "{method} rebalances the classes, but undersampling has already made them equal, which "
            "leaves it nothing to do.",
            numbers={"method": method.name},
            remedies=(setting("balance", "none", "To test it"),),
        )
        for method in experiment.methods
        if not method.built_in and _rebalances(method)
    ]


def _rebalances(method: Method) -> bool:
    for leaf in method.leaves:
        if leaf.decide == "rebalanced" or leaf.start == "balanced":
            return True
        if leaf.estimator and rebalances(leaf.classifier(1.0).build(seed=0)):
            return True
    return False
