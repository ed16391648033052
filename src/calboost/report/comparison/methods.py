"""Each method in words."""

import re
from collections.abc import Iterator

from calboost.core.calibrators.table import calibration_named, holds_out
from calboost.evaluation.experiment import as_text
from calboost.evaluation.results import Results
from calboost.members.boosting.booster import Booster
from calboost.members.boosting.options import FIRST_LOSS
from calboost.members.definitions import is_definition, is_step
from calboost.methods.method import Boosting, Method
from calboost.methods.table import METHODS
from calboost.report.comparison.glossary import what_it_does
from calboost.report.words import count, series

LIBRARIES = {"sklearn": "scikit-learn", "imblearn": "imbalanced-learn", "calboost": "calboost"}
FAR_OFF = 1.1  # as a factor
STARTS = {
    "uniform": "with equal weights at the start",
    "cost": "with each row weighted by its cost at the start",
    "balanced": "with the two classes weighted equally at the start",
}
DECISIONS = {
    "threshold": "Its probability is cut at 1/(1+c).",
    "own": "It decides by itself.",
    "rebalanced": "Its probability is corrected from equal classes to the real share of positives, "
    "and then cut at 1/(1+c).",
}
BASES = {
    "text": "a ridge logistic regression on the words of any free text",
    "linear": "a ridge logistic regression",
    "kernel": "a smooth kernel logistic regression",
}
THE_CURRENT = (
    "The model in use. Its scores are calibrated on training rows and cut at the costs. If they "
    "are only 0 and 1, they are its decisions, and are taken as they are."
)


def as_it_ran(method: Method, results: Results) -> str:
    """With what it did to the probabilities, if that is much."""
    sentence = explain(method, results.experiment.protocol.boosting)
    fits = results["diagnostics"]
    fits = fits[fits["method"] == method.name].dropna(subset="predicted")
    excess = (fits["predicted"] / fits["observed"]).median() if len(fits) else 1.0
    if 1 / FAR_OFF < excess < FAR_OFF:
        return sentence
    return (
        f"{sentence} Its probabilities add up to {excess:.2f} times the positives that there are, "
        "on the median dataset."
    )


def explain(method: Method, boosting: Boosting) -> str:
    """A built-in method's sentence, or what a configured one is made of."""
    if method.built_in:
        return " ".join([METHODS[method.name].sentence, *_stop(method, boosting)])
    if method.takes_scores:
        return THE_CURRENT
    what = _what(method, boosting)
    sentences = [f"{what[0].upper()}{what[1:]}.", *_of_its_parts(method), *_stop(method, boosting)]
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


def _stop(method: Method, boosting: Boosting) -> list[str]:
    """AdaC2 has one, but not in the paper's experiment."""
    [booster, *_] = method.recipe(boosting=boosting).members
    if isinstance(booster, Booster) and booster.update.stops == FIRST_LOSS:
        return ["It stops at the first rule that does more harm than good."]
    return []


def _of_its_parts(method: Method) -> list[str]:
    """What each variant or classifier in it does."""
    sentences = []
    for leaf in method.leaves:
        if leaf.is_booster and not method.members and (row := METHODS.get(str(leaf.variant))):
            sentences.append(f"{row.label}: {row.sentence[0].lower()}{row.sentence[1:]}")
        for path in leaf.members_paths() if leaf.estimator else ():
            sentences += filter(None, [what_it_does(path)])
        if leaf.params.get("class_weight") == "balanced":
            sentences.append("Its rows are weighted so that the two classes count equally.")
    return list(dict.fromkeys(sentences))


def _classifier(method: Method) -> str:
    outermost, *nested = method.members_paths()
    what = f"the classifier {_named(outermost)}"
    if nested:
        what += f", made with {series(map(_class_of, nested))}"
    if method.standardise:
        what += ", on standardised features"
    if settings := list(_settings(method.params)):
        return f"{what}, with {series(settings)}, and otherwise its defaults"
    return f"{what}, with its defaults"


def _settings(value: object, name: str = "") -> Iterator[str]:
    """The parameters that the config gives, however deep."""
    if is_definition(value):
        yield from _settings(value.get("params", {}))
    elif is_step(value):
        yield from _settings(value[1])
    elif isinstance(value, list) and any(map(is_step, value)):
        for step in value:
            yield from _settings(step)
    elif isinstance(value, dict) and not name:
        for key, item in value.items():
            yield from _settings(item, key)
    elif isinstance(value, dict | list):
        yield f"{name} as in the config"
    else:
        yield f"{name} = {as_text(value)}"


def _named(path: str) -> str:
    library = LIBRARIES.get(path.partition(".")[0])
    return f"{_class_of(path)} of {library}" if library else path


def _class_of(path: str) -> str:
    return re.split("[.:]", path)[-1]


def _calibration(method: Method) -> str:
    how = calibration_named(str(method.calibration)).words
    if not holds_out(method.calibration):
        return how
    rows = f"at most {method.calibration_rows} " if method.calibration_rows else ""
    rows += f"rows held out in {method.cv} folds" if method.cv else "held-out rows"
    if method.refit:
        return f"{how} on {rows}, for one model of all the training rows"
    return f"{how} on {rows}, whose models are averaged" if method.cv else f"{how} on {rows}"
