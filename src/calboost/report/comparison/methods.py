"""Each method in words."""

import re

from calboost.core.calibration import holds_out
from calboost.members.boosting.booster import Booster
from calboost.methods.method import Boosting, Method
from calboost.methods.table import METHODS
from calboost.report.words import count, series

LIBRARIES = {"sklearn": "scikit-learn", "imblearn": "imbalanced-learn", "calboost": "calboost"}
STARTS = {
    "uniform": "with equal weights at the start",
    "cost": "with each row weighted by its cost at the start",
    "balanced": "with the two classes weighted equally at the start",
}
CALIBRATIONS = {
    "platt": "calibrated by a sigmoid",
    "stacked": "calibrated by a sigmoid",
    "isotonic": "calibrated by a freely rising curve",
    "logistic_correction": "read as half the log odds, less any tilt that its start gave it",
}
DECISIONS = {
    "threshold": "Its probability is cut at 1/(1+c).",
    "own": "It decides by itself.",
    "rebalanced": "Its probability is corrected from equal classes to the real share of positives, "
    "and then cut at 1/(1+c).",
}
BASES = {"linear": "a ridge logistic regression", "kernel": "a smooth kernel logistic regression"}
THE_CURRENT = (
    "The model in use. Its scores are calibrated on training rows and cut at the costs. If they "
    "are only 0 and 1, they are its decisions, and are taken as they are."
)


def explain(method: Method, boosting: Boosting) -> str:
    """A built-in method's sentence, or what a configured one is made of."""
    if method.built_in:
        return METHODS[method.name].sentence
    if method.takes_scores:
        return THE_CURRENT
    what = _what(method, boosting)
    sentences = [f"{what[0].upper()}{what[1:]}."]
    if method.cost_parameter:
        sentences.append(f"It is told c, through its parameter {method.cost_parameter}.")
    if method.calibration:
        sentences.append(f"Its score is {_calibration(method)}, and then cut at 1/(1+c).")
    elif method.estimator:
        sentences.append(DECISIONS[method.decides])
    elif method.recipe(boosting=boosting).moves_threshold:
        sentences.append("Its score is cut at 1/(1+c), with no calibration.")
    else:
        sentences.append("It decides by its own vote.")
    return " ".join(sentences)


def learners(learner: str, depth: int) -> str:
    names = {"logistic": "one-feature logistic regressions", "stump": "decision stumps"}
    return names.get(learner, f"trees of depth {depth}")


def _what(method: Method, boosting: Boosting) -> str:
    if method.members:
        return f"a blend of these: {'; '.join(_what(leaf, boosting) for leaf in method.leaves)}"
    if method.basis:
        return BASES.get(method.basis, method.basis)
    if method.estimator:
        return _classifier(method)
    booster = method.member(1.0, boosting, calibrated=False)
    assert isinstance(booster, Booster)
    row = METHODS.get(str(method.variant))
    name = row.label if row else f"the variant {method.variant}"
    kind = learners(booster.learner, booster.depth)
    if booster.randomised:
        kind = f"randomised {kind}"
    clauses = [f"{name} on {kind}", f"for up to {count(booster.rounds, 'round')}"]
    if method.shrinkage:
        clauses.append(f"with its steps shrunk to {method.shrinkage:g}")
    if method.start:
        clauses.append(STARTS[method.start])
    return ", ".join(clauses)


def _classifier(method: Method) -> str:
    outermost, *nested = method.import_paths()
    what = f"the classifier {_named(outermost)}"
    if nested:
        what += f", made with {series(map(_class_of, nested))}"
    elif method.params:
        what += f", with its {series(method.params)} as in the config"
    if method.standardise:
        what += ", on standardised features"
    return what


def _named(path: str) -> str:
    library = LIBRARIES.get(path.partition(".")[0])
    return f"{_class_of(path)} of {library}" if library else path


def _class_of(path: str) -> str:
    return re.split("[.:]", path)[-1]


def _calibration(method: Method) -> str:
    how = CALIBRATIONS.get(str(method.calibration), f"calibrated by {method.calibration}")
    if method.cv:
        return f"{how} on {method.cv} folds, whose models are averaged"
    return f"{how} on held-out rows" if holds_out(method.calibration) else how
