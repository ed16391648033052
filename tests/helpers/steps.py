"""calboost's own steps, for what no public name shows. A redesign mends them here."""

from types import SimpleNamespace

import numpy as np
import pandas as pd

from calboost.config import experiment as papers
from calboost.config import model as config_model
from calboost.config.experiment import experiment_of
from calboost.config.load import catalogue, load
from calboost.core.errors import InputError as InputError  # a ValueError, shown with no traceback
from calboost.core.fit import Sample
from calboost.core.member import ALL, NONE, Part, Rows
from calboost.core.notice import BY_NAME
from calboost.data import prepare as preparing
from calboost.data.splitting import Splitting
from calboost.deciding import model_file
from calboost.deciding.last_fit import LastFit
from calboost.evaluation import importance, repeats
from calboost.evaluation.cache import Cache
from calboost.evaluation.experiment import Design, Experiment, Protocol
from calboost.evaluation.fitting import Fits
from calboost.evaluation.results import Results
from calboost.evaluation.scoring import Tested, make_tables
from calboost.keys.table import Dataset, Limits
from calboost.members.encoding import learn_encoding
from calboost.methods.method import Boosting, Method
from calboost.methods.table import VARIANTS as VARIANTS
from calboost.reading.formats import delimited
from calboost.report.contents import ONE_TABLE, STUDY
from calboost.report.drawing import Drawing
from helpers.tables import ROOT, write_blobs

TABLES = {table.name: table.made for table in ONE_TABLE.tables}

DRAWINGS = {drawing.name: drawing for drawing in ONE_TABLE.figures}


def train(member, X, y, weight=None, seed=0):
    """One member, fitted to all the rows."""
    rows = Rows(X, y, np.ones(len(y)) if weight is None else weight)
    return Sample(rows, seed).train(member, [Part(ALL, NONE)]).candidates[0].fitted


def fit_to_all(recipe, data, seed, threads=1):
    return LastFit(recipe, data, seed).model(threads)


def booster(variant, c=1.0, **options):
    [member] = Method("m", variant, **options).recipe(c).members
    return member


def protocol(**changes):
    splitting = {"seed": 0, "repeats": 8, "validation": 0.25, "test": 0.25, "balance": "none"}
    return Protocol(Splitting(**splitting | changes), Boosting())


def experiment(methods=(), datasets=(), costs=(1, 5)):
    designs = dict.fromkeys(datasets, Design())
    return Experiment(designs, list(map(Method.of, methods)), list(costs), protocol())


def config_of(**keys):
    return config_model.config_of(keys)


def results_of(about=None, **given):
    """Results in which these tables are given, and the others are made from them."""

    def get(name):
        return given[name] if name in given else TABLES[name](results)

    runs = given.get("runs", {"method": [], "dataset": []})
    splits = {"variation": "base", "split": "random", "overlap": 1 / 3, "freedom": np.inf}
    splits |= {"intervals": "splits", "splits": 8, "validation": 1 / 3}
    given.setdefault(
        "splits", pd.DataFrame({"dataset": sorted({*runs["dataset"]})}).assign(**splits)
    )
    results = Results(about or experiment(dict.fromkeys(runs["method"])), [], list(given), get)
    return results


def studied(folder, cache=None, **keys):
    """A study of the config's datasets, or of two small ones, made in this process."""
    if "datasets" not in keys:
        keys["datasets"] = {
            "a": write_blobs(folder / "a.csv", n=200),
            "b": write_blobs(folder / "b.csv", n=80, seed=1),
        }
    small = {"repeats": 3, "rounds": 10, "costs": [2, 5], "class_balancing": False}
    config = config_of(**small | keys)
    about = experiment_of(config)
    datasets = []
    for name, dataset in config.datasets.items():
        paths = [folder / path for path in dataset.sources]
        data = prepared(config.dataset(name), paths)
        said = Fits(about, name, data.arrays, cache or Cache(), 1).predictions()
        datasets.append(Tested(data.info(name, paths), data.arrays, said))
    tables = make_tables(about, STUDY.tables_of(about), datasets, STUDY.rows_if_able)
    results = Results.of(about, [dataset.info for dataset in datasets], tables)
    results.tested = datasets
    return results


def prepared(dataset, paths, **limits):
    table = preparing.read(dataset, Limits(**limits), paths)
    return preparing.prepare(table, dataset, Limits(**limits))


def save(saved, path):
    path.write_bytes(model_file.content_of(saved))


def as_a_learner_sees_it(data):
    """With its notices as sentences."""
    seen = {
        "X": learn_encoding(data.arrays.unweighted())(data.arrays.X),
        "doubts": list(map(BY_NAME, data.doubts)),
        "warnings": list(map(BY_NAME, data.remarks)),
    }
    return SimpleNamespace(**data.arrays._asdict() | vars(data) | seen)


def loaded(path, **overrides):
    return load(path, [ROOT / "workflow/studies"], overrides)


def is_the_papers(config):
    return papers.is_2015(config)


def built_in(name, mirror):
    """One of the papers' datasets, as it is read."""
    dataset = Dataset(**catalogue()[name])
    return prepared(dataset, [mirror / source.filename for source in dataset.sources])


def bundled(name, **keys):
    return prepared(Dataset(bundled=name, **keys), [])


def with_a_new_checksum(plain):
    """A model.json's content, so that an edit is not refused for that alone."""
    return plain | {"checksum": model_file.checksum(plain)}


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


def predictions_in(repeat, recipes):
    return list(map(repeat.calibrate, recipes, repeat.score(recipes)))
