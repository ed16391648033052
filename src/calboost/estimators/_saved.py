"""A saved model as a classifier."""

import os
from numbers import Integral
from pathlib import Path
from typing import NoReturn, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from calboost.core.costs import Amount, settle
from calboost.core.errors import worded
from calboost.core.model import Model
from calboost.core.notice import ByKeyword
from calboost.data.matching import check_order
from calboost.data.prices import ELSEWHERE
from calboost.deciding.decisions import check_request, decide, priced
from calboost.deciding.model_file import content_of, load
from calboost.deciding.new_rows import assess
from calboost.deciding.recalibration import recalibrate
from calboost.deciding.saved_model import SavedModel
from calboost.deciding.summary import alarms_in, as_json, summary_of
from calboost.deciding.targets import check_target
from calboost.estimators._base import NO_ROWS, Base
from calboost.estimators._frames import FOR_NEW_ROWS, warn_of
from calboost.keys.base import validate_options
from calboost.keys.commands import DecideKeys, RecalibrateKeys
from calboost.reading.columns import class_of
from calboost.reading.frames import in_pandas, table_of
from calboost.reading.table import Table
from calboost.report.deciding.account import of_recalibrating
from calboost.support.files import Plain, write_together

BY_KEYWORD = ByKeyword(DecideKeys.model_fields)
NewRows = ArrayLike | Plain | list[Plain] | str | os.PathLike[str]


class Alarm(RuntimeError):
    """The rows have moved, or the gain is clearly short."""

    def __init__(self, message: str, decided: pd.DataFrame | None = None) -> None:
        super().__init__(message)
        self.decided = decided


def load_model(path: str | os.PathLike[str]) -> "SavedClassifier":
    """The fitted classifier in a model.json from `calboost compare`. Loading it runs no code.

    `decide` gives what `calboost predict` does, with the same warnings. `predict` gives the classes
    alone, and goes by the saved costs unless it is given a `cost_ratio`. The parameters
    `cost_ratio`, `action_cost`, `success_rate` and `prior` replace the saved ones, with no refit.
    `pos_label_` is the positive one of `classes_`. `feature_names_in_` has any column of costs.
    """
    return SavedClassifier.holding(load(Path(path)))


class SavedClassifier(Base):
    """See `load_model`."""

    answer_: str  # if `recalibrate` made it

    # Earlier releases pickled it without these.
    action_cost: float | str | None = None
    success_rate: float | None = None

    def __init__(
        self,
        *,
        cost_ratio: float | None = None,
        prior: float | None = None,
        action_cost: float | str | None = None,
        success_rate: float | None = None,
    ) -> None:
        self.cost_ratio = cost_ratio
        self.prior = prior
        self.action_cost = action_cost
        self.success_rate = success_rate

    def fit(self, *args: object, **kwargs: object) -> NoReturn:
        raise ValueError(
            "A saved model cannot be fitted again. Run `calboost compare` for a new one."
        )

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Columns follow `classes_`. It needs no column of costs."""
        return self._columns(self._with_prior(self._model, self._probability(X)))

    def decide(self, rows: NewRows, **options: object) -> pd.DataFrame:
        """The columns that `calboost predict` adds: probability, decision and expected_saving.

        `rows` is a frame, whose index the result keeps, a dict for one row, a list of dicts, or a
        file's path or URL. Each flag of that command is a keyword, such as `top=500`, `reasons=3`
        or `miss_cost="amount"`. Where it would exit with 3, `strict=True` raises a RuntimeError,
        which has the result as `decided`.
        """
        with worded(BY_KEYWORD):
            keys = self._keys(options)
            source = self._source(rows)
            if keys.summary:
                check_target(keys.summary, "summary", [source] if isinstance(source, str) else [])
            decided = decide(self._saved, source, keys)
        if isinstance(source, str):
            decided.added.index = range(len(decided.added))
        if keys.summary:
            write_together({keys.summary: as_json(summary_of(decided, BY_KEYWORD))})
        if keys.strict and (alarms := alarms_in(decided)):
            raise Alarm(" ".join(map(BY_KEYWORD, alarms)), decided.added)
        warn_of(decided.notices, BY_KEYWORD)
        return decided.added

    def recalibrate(self, rows: NewRows, **options: object) -> Self:
        """A new model, whose calibrator is fitted to these labelled rows. This one is unchanged.

        The new one's `answer_` says what that is worth, on rows that were held out. Each flag of
        `calboost recalibrate` is a keyword.
        """
        with worded(BY_KEYWORD):
            given = validate_options(options, RecalibrateKeys).given()
            keys = validate_options(given, DecideKeys)
            done = recalibrate(self._as_it_decides(), self._source(rows), keys)
        warn_of(done.notices, BY_KEYWORD)
        new = self.holding(done.saved)
        new.answer_ = of_recalibrating(done, BY_KEYWORD)
        return new

    def save(self, path: str | os.PathLike[str]) -> None:
        """As a model.json, with any costs and prior that its parameters have replaced."""
        write_together({Path(path): content_of(self._as_it_decides())})

    @classmethod
    def holding(cls, saved: SavedModel) -> Self:
        self = cls()
        self._saved = saved
        self._model = saved.model
        self.method = saved.method
        classes = _typed([_class_name(saved.negative), _class_name(saved.positive)])
        self.classes_ = np.sort(classes)
        self.pos_label_ = classes.tolist()[1]
        self._positive = self.classes_.tolist().index(self.pos_label_)
        self._name_its_columns()
        warn_of(saved.standing_notices)  # once, and not for every row that a service asks about
        return self

    def _name_its_columns(self) -> None:
        saved = self._saved
        positions = {field.position for field in (*saved.schema.features, *saved.prices.fields)}
        fields = [field for field in saved.schema.fields if field.position in positions]
        fields += [field for field in saved.prices.fields if field.position == ELSEWHERE]
        self.n_features_in_ = len(fields)
        self.feature_names_in_ = np.array([field.name or field.title for field in fields], object)

    def _probability(self, X: ArrayLike) -> np.ndarray:
        with worded(FOR_NEW_ROWS):
            assessed = assess(self._saved, self._table(X), prices=None)
        warn_of(assessed.notices)
        return assessed.probability

    def _predict(self, X: ArrayLike) -> tuple[np.ndarray, Amount]:
        keys = self._keys({})
        with worded(FOR_NEW_ROWS):
            rows = priced(self._saved, self._table(X), keys)
        warn_of(rows.notices)
        threshold = self._model.threshold(rows.costs)
        return settle(rows.probability, threshold), threshold

    @property
    def threshold_(self) -> float:
        """The cut on the probability of `pos_label_`, where all rows have the same costs."""
        prices = self._as_it_decides().prices
        if prices.fields:
            raise AttributeError("The saved costs differ by row, so there is no one threshold_.")
        return float(self._model.threshold(prices.read(pd.DataFrame(), ".", NO_ROWS)))

    def _keys(self, options: Plain) -> DecideKeys:
        """Its parameters, under the options of one call."""
        own = {"cost": self.cost_ratio, "action_cost": self.action_cost}
        own |= {"success_rate": self.success_rate, "prior": self.prior}
        checked = validate_options(own | options, DecideKeys)
        check_request(self._saved, checked)
        return checked

    def _as_it_decides(self) -> SavedModel:
        return self._saved.told(self._keys({}))

    def _with_prior(self, model: Model, p: np.ndarray) -> np.ndarray:
        return model.at_prior(p, self._as_it_decides().prior)

    def _source(self, rows: NewRows) -> Table | str:
        return os.fspath(rows) if isinstance(rows, str | os.PathLike) else self._table(rows)

    def _table(self, X: object) -> Table:
        if isinstance(X, pd.Series):  # one row of a frame
            X = pd.DataFrame([X.to_dict()], index=[X.name])
        frame = pd.DataFrame(in_pandas(X))
        table = table_of(frame)
        if self._are_names(frame.columns.tolist()):
            return table
        check_order(frame.columns.tolist())
        unnamed = [""] * frame.shape[1]
        return table_of(frame, unnamed)

    def _are_names(self, labels: list[object]) -> bool:
        """pandas numbers the columns of an array, or of a table that has no header."""
        if not all(isinstance(label, Integral) for label in labels):
            return True
        names = {field.name for field in self._saved.schema.features}
        if names <= set(map(str, labels)):
            return True
        return any(map(str.isdecimal, names)) and labels != list(range(len(labels)))


def _class_name(values: tuple[str, ...]) -> str:
    """The label's values on one side, each in the first of its spellings."""
    spellings = {class_of(value): value for value in reversed(values)}
    return " or ".join(spellings.values())


def _typed(names: list[str]) -> np.ndarray:
    """The classes as pandas would read them."""
    if {name.lower() for name in names} == {"true", "false"}:
        return np.array([name.lower() == "true" for name in names])
    numbers = pd.to_numeric(names, errors="coerce")
    return np.array(names) if np.isnan(numbers).any() else np.asarray(numbers)
