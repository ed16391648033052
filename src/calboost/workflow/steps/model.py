"""For a user's own table: fit the chosen method to all the rows, and save it."""

import json
import logging
from pathlib import Path

from calboost.core.errors import about
from calboost.core.model import Model
from calboost.data.arrays import Arrays
from calboost.data.info import Info
from calboost.deciding import choice, model_file
from calboost.deciding.final_model import fit_to_all, ready_to_save
from calboost.evaluation.current import as_seen_by
from calboost.evaluation.experiment import Experiment
from calboost.support.digests import derive_seed, digest, file_digest
from calboost.support.files import write_text
from calboost.workflow.cache import Cache
from calboost.workflow.settings import Settings
from calboost.workflow.tables import read_results

log = logging.getLogger(__name__)


def run(
    settings: Settings,
    infos: list[Path],
    rows: list[Path],
    tables: Path,
    model: list[Path],
    cache: Path,
    threads: int,
) -> None:
    """`model` is its file and a note on it, if the config asks for one. There is one dataset."""
    if not model:
        log.info("No model is saved. That takes asking for one of calboost's own methods.")
        return
    experiment = Experiment.from_plain(settings.keys["experiment"])
    results = read_results(experiment, tables)
    info = Info.load(infos[0])
    data = Arrays.load(rows[0])
    method = str(choice.kept(results))
    c = data.ratio_to_train_on(choice.ratio(results))
    recipe = experiment.recipe(experiment.method(method), c)
    data = as_seen_by(recipe, data)
    seed = derive_seed(experiment.protocol.splitting.seed, info.dataset, "all rows")

    inputs = digest(settings.path.stem, file_digest(tables))
    store = Cache(cache, inputs)
    basis = digest(info.fingerprint, settings.keys["code"], settings.keys["libraries"])
    store.keep_only([basis])
    key = f"{basis}/{digest(repr(recipe), seed)}"
    if not store.has(key):
        with about(f"dataset {info.dataset}"):
            fitted = fit_to_all(recipe, data, seed, threads)
        store.write(key, model_file.json_text(model_file.model_to_json(fitted)).encode())
    fitted = model_file.model_from_json(json.loads(store.read(key)), data.X.shape[1])

    file, note = model
    model_file.save(ready_to_save(method, fitted, data, info, results), file)
    write_text(note, _about_its_rows(fitted, len(data.y)))
    store.finish(inputs)


def _about_its_rows(model: Model, trained_on: int) -> str:
    kept = min(trained_on, sum(member.rows_kept for member in model.members))
    if not kept:
        return ""
    return (
        f"It holds the features of up to {kept:,} training rows. Guard it as you would the table."
    )
