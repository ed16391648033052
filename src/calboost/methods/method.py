"""A method: a row of the table, or one that a user has put together."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace

from calboost.core.errors import is_import_path
from calboost.core.fit import Decide, Recipe
from calboost.core.member import Gives, Member
from calboost.members import scores
from calboost.members.boosting.booster import Booster
from calboost.members.boosting.options import BY_LEAF, DEFAULT_DEPTH, Formulas, Learner, Start
from calboost.members.classifier import Classifier
from calboost.methods.table import BASES, BUILT_IN, METHODS
from calboost.methods.variant import Variant, formulas_of
from calboost.support.files import Plain

UNNAMED = "member"  # the name of a blend's member that has none


@dataclass(frozen=True)
class Boosting:
    """How an experiment boosts, wherever a method does not say."""

    learner: Learner = "logistic"
    rounds: int = 100
    depth: int = DEFAULT_DEPTH
    max_bins: int | None = None  # of the learners that have one feature
    as_printed: bool = False  # whether it is the paper's experiment, whose AdaC2 never stops early
    reconstructed: bool = False  # whether to follow the reconstruction of the authors' code
    random_feature: bool = False  # whether each round draws one feature
    start_2016: bool = False  # whether CSB2 and AdaC2 start from the costs


USUAL_BOOSTING = Boosting()


@dataclass(frozen=True)
class Method:
    name: str
    # A booster. What is None follows the variant, or the experiment.
    variant: str | Variant = "adaboost"  # a built-in name, an import path, or the thing itself
    learner: Learner | None = None
    rounds: int | None = None
    start: Start | None = None
    shrinkage: float | None = None
    max_bins: int | None = None
    depth: int | None = None
    randomised: bool = False
    feature_share: float = 1.0
    category_penalty: float = 0.0
    choose_rounds: bool = False
    # Or a scikit-learn classifier.
    estimator: str | None = None
    params: Plain = field(default_factory=dict)
    cost_parameter: str | None = None
    standardise: bool = False
    decide: Decide | None = None
    # Or a member that takes no options, or a blend of several of these.
    basis: str | None = None
    members: tuple[Method, ...] = ()
    # Any of them.
    calibration: str | None = None
    cv: int | None = None
    refit: bool = False
    calibration_rows: int | None = None
    sweep: Plain | None = field(default=None, compare=False)  # further values to run, by option
    label: str | None = field(default=None, compare=False)  # what readers see in place of its name

    @classmethod
    def of(cls, entry: str | Plain) -> Method:
        """From a name or from options. A built-in name brings its own, under those given."""
        if isinstance(entry, str):
            entry = {"name": entry}
        name = entry.get("name", UNNAMED)
        options = {"name": name} | BUILT_IN.get(name, {}) | entry
        options["members"] = tuple(map(cls.of, options.get("members", ())))
        return cls(**options)

    def options(self) -> Plain:
        """The reverse: its name, and whatever is not the default or belongs to that name."""
        plain = Method(self.name)
        brought = {"name", *BUILT_IN.get(self.name, ())}
        options = {}
        for option in fields(self):
            value = getattr(self, option.name)
            if option.name in brought or value != getattr(plain, option.name):
                options[option.name] = value
        if "members" in options:
            options["members"] = [member.options() for member in self.members]
        return options

    @property
    def built_in(self) -> bool:
        """Whether this is a built-in method with no option changed."""
        return self.name in BUILT_IN and self == Method.of(self.name)

    @property
    def leaves(self) -> list[Method]:
        """Itself or, in a blend, its members and theirs."""
        return [leaf for member in self.members for leaf in member.leaves] or [self]

    @property
    def is_booster(self) -> bool:
        return not (self.estimator or self.basis or self.members)

    @property
    def takes_scores(self) -> bool:
        """Whether it sees the scores of the model in use, in place of the features."""
        return self.basis == scores.BASIS

    @property
    def can_be_saved(self) -> bool:
        """A scikit-learn model or one's own calibrator cannot, as loading it would run code."""
        has_own_calibrator = is_import_path(self.calibration or "")
        return not has_own_calibrator and not any(leaf.estimator for leaf in self.leaves)

    @property
    def learns_costs(self) -> bool:
        if self.cost_parameter or self.start == "cost":
            return True
        return formulas_of(self.variant).learns_costs

    def import_paths(self) -> list[str]:
        """Of all the outside code that it runs."""
        calibrator = self.calibration or ""
        return self.members_paths() + ([calibrator] if is_import_path(calibrator) else [])

    def members_paths(self) -> list[str]:
        """Those of the scikit-learn classifiers and the user's own variants in it."""
        paths = []
        for leaf in self.leaves:
            if leaf.estimator:
                paths += leaf.classifier(1.0).import_paths()
            if isinstance(leaf.variant, str) and is_import_path(leaf.variant):
                paths.append(leaf.variant)
        return paths

    @property
    def decides(self) -> Decide:
        """A classifier that is told the cost needs no cut of ours, unless it is calibrated."""
        if self.decide:
            return self.decide
        return "own" if self.cost_parameter and not self.calibration else "threshold"

    def classifier(self, c: float, calibrated: bool = False) -> Classifier:
        return Classifier(
            estimator=str(self.estimator),
            params=self.params,
            standardise=self.standardise,
            cost_parameter=self.cost_parameter,
            cost=c if self.cost_parameter else None,
            calibrated=calibrated or bool(self.calibration),
            name=self.name,
        )

    def recipe(self, c: float = 1.0, boosting: Boosting = USUAL_BOOSTING) -> Recipe:
        """Where training takes no costs, every c gives the same recipe, and so shares one fit."""
        make = self._booster_recipe if self.is_booster else self._other_recipe
        return replace(make(c, boosting), refit=self.refit, calibration_rows=self.calibration_rows)

    def _other_recipe(self, c: float, boosting: Boosting) -> Recipe:
        calibrated = bool(self.calibration)
        members = tuple(leaf.member(c, boosting, calibrated) for leaf in self.leaves)
        cost = c if self.cost_parameter else None
        if self.decides == "own":
            gives: Gives = "scores" if cost else "probabilities"  # the cost has tilted them
            return Recipe(members, moves_threshold=False, cost=cost, gives=gives)
        least_squares = isinstance(members[0], Booster) and members[0].authors
        return Recipe(
            members,
            self.calibration,
            self.cv,
            cost=cost,
            gives="probabilities",
            balanced=self.decides == "rebalanced",
            least_squares=least_squares,
        )

    def member(self, c: float, boosting: Boosting, calibrated: bool) -> Member:
        """What it trains, if it is no blend."""
        if self.estimator:
            return self.classifier(c, calibrated)
        if self.basis:
            return BASES[self.basis]
        return self._booster(c, boosting)

    def _variant(self, boosting: Boosting) -> Formulas:
        variant = formulas_of(self.variant)
        row = METHODS.get(str(self.variant))
        in_2016 = row.in_2016 if row and row.in_2016 else {}
        has_the_papers_learner = self.learner in (None, "logistic")
        if row and row.in_2015 and boosting.as_printed and has_the_papers_learner:
            variant = replace(variant, **row.in_2015)
        if boosting.reconstructed:
            variant = replace(variant, **in_2016)
        elif boosting.start_2016:
            variant = replace(variant, start=in_2016.get("start", variant.start))
        return replace(variant, start=self.start or variant.start)

    def _booster(self, c: float, boosting: Boosting) -> Booster:
        variant = self._variant(boosting)
        c = float(c) if variant.learns_costs else 1.0
        learner = self.learner or boosting.learner
        rounds = self.rounds or boosting.rounds
        starts = {"uniform": (1.0, 1.0), "cost": variant.costs(c, rounds), "balanced": None}
        authors = boosting.reconstructed and learner == "logistic"
        draws_features = authors or boosting.random_feature
        usual_bins = None if learner == "tree" else boosting.max_bins
        booster = Booster(
            update=variant.update(c, rounds),
            start=starts[variant.start],
            learner=learner,
            rounds=rounds,
            shrinkage=self.shrinkage or variant.shrinkage,
            max_bins=self.max_bins or usual_bins,
            chooses_rounds=self.choose_rounds,
            stream=(variant.stream, variant.start, c) if draws_features else None,
            authors=authors,
        )
        if learner != "tree":
            return booster
        return replace(
            booster,
            depth=self.depth or boosting.depth,
            randomised=self.randomised,
            feature_share=self.feature_share,
            category_penalty=self.category_penalty,
        )

    def _booster_recipe(self, c: float, boosting: Boosting) -> Recipe:
        variant = self._variant(boosting)
        booster = self._booster(c, boosting)
        cost = float(c) if variant.learns_costs else None
        if self.calibration:
            return Recipe(
                (booster,),
                self.calibration,
                self.cv,
                cost=cost,
                gives="probabilities",
                balanced=variant.start == "balanced" and not booster.authors,
                least_squares=booster.authors,
            )
        if variant.alpha != BY_LEAF:
            return Recipe((booster,), moves_threshold=variant.moves_threshold, cost=cost)
        # Gentle AdaBoost's vote is half the log odds, with the tilt that its start gave it.
        gives: Gives = "probabilities" if variant.start == "uniform" else "scores"
        return Recipe((booster,), moves_threshold=not cost, cost=cost, gives=gives)
