"""calboost's own steps, where no public name shows a result or the wait for a fit would be long.

The tests of the doors, the reader and the traps reach inside only here, so a redesign mends this.
"""

from types import SimpleNamespace

import numpy as np

from calboost.config.load import catalogue, load
from calboost.core.calibrators.sigmoid import platt as platt
from calboost.core.errors import InputError as InputError  # a ValueError, shown with no traceback
from calboost.core.notice import BY_NAME
from calboost.data import prepare as preparing
from calboost.data.guard import guard
from calboost.data.prices import Prices
from calboost.deciding import model_file
from calboost.deciding.drift import Spread
from calboost.deciding.last_fit import LastFit
from calboost.deciding.saved_model import SavedModel
from calboost.evaluation import importance, repeats
from calboost.keys.table import Dataset, Limits
from calboost.members.encoding import learn_encoding
from calboost.methods.method import Boosting, Method
from calboost.reading.formats import delimited
from calboost.reading.frames import read_frame
from calboost.report.drawing import Drawing
from helpers.tables import ROOT


def prepared(keys, paths, **limits):
    dataset = Dataset(**keys)
    table = preparing.read(dataset, Limits(**limits), paths)
    return preparing.prepare(table, dataset, Limits(**limits))


def as_a_learner_sees_it(data):
    """With its notices as sentences."""
    seen = {
        "X": learn_encoding(data.arrays.unweighted())(data.arrays.X),
        "doubts": list(map(BY_NAME, data.doubts)),
        "warnings": list(map(BY_NAME, data.remarks)),
    }
    return SimpleNamespace(**data.arrays._asdict() | vars(data) | seen)


def built_in(name, mirror):
    """One of the papers' datasets, as it is read."""
    keys = catalogue()[name]
    return prepared(keys, [mirror / source.filename for source in Dataset(**keys).sources])


def _with_keys(table, **keys):
    keys = Dataset(path="x", label="y", positive=1, gaps="keep", **keys)
    return read_frame(table, preparing.options_for(keys, Limits())), keys, Limits()


def changes(table, at_random=False, **keys):
    """The keys that `compare` would add for a frame's traps."""
    return guard(*_with_keys(table, **keys), at_random).changes


def prepared_frame(table, **keys):
    return preparing.prepare(*_with_keys(table, **keys))


def save_a_model(entry, data, path):
    """As `compare` would, but untested. It returns what the fitted model says of its rows."""
    method = Method.of(entry)
    recipe = method.recipe(2, Boosting(rounds=10))
    saved = SavedModel(
        method=method.name,
        model=LastFit(recipe, data.arrays, 0).model(),
        gives_probabilities=recipe.gives == "probabilities",
        schema=data.schema,
        negative=tuple(data.negative_values),
        positive=tuple(data.positive_values),
        prices=data.prices or Prices(2.0, 1.0),
        spreads=tuple(map(Spread.of, data.arrays.X.T, data.schema.features)),
        cautions=(),
        trained_on=(),
    )
    path.write_bytes(model_file.content_of(saved))
    return saved.model.probability(np.ascontiguousarray(data.arrays.X))


def with_a_new_checksum(plain):
    """A model.json's content, so that an edit is not refused for that alone."""
    return plain | {"checksum": model_file.checksum(plain)}


def loaded(path, **overrides):
    """A config, for a study that would take minutes to run."""
    return load(path, [ROOT / "workflow/studies"], overrides)


def watch_fits(monkeypatch):
    """A list that gathers the recipes that are fitted to a split."""
    made = []
    fit = repeats.train
    monkeypatch.setattr(repeats, "train", lambda *given: made.append(given[0]) or fit(*given))
    return made


def watch_drivers(monkeypatch):
    """A list that gets an entry for each split in which they are measured."""
    measured = []
    rises = importance.rises
    monkeypatch.setattr(importance, "rises", lambda *given: measured.append(1) or rises(*given))
    return measured


def draw_nothing(monkeypatch):
    kinds = "pdf", "png"
    monkeypatch.setattr(Drawing, "files", lambda self, _: {f"{self.name}.{k}": b"" for k in kinds})


def sample_few_lines(monkeypatch):
    monkeypatch.setattr(delimited, "SAMPLE_LINES", 12)
