"""Fit every method to one dataset's splits, and keep what it says of the test rows."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

from calboost.core.errors import about
from calboost.data.arrays import Arrays
from calboost.evaluation.cache import Cache
from calboost.evaluation.experiment import BASE, Experiment
from calboost.evaluation.fitting import Fits
from calboost.replication import thinning
from calboost.support.digests import digest
from calboost.support.files import write_text, write_together
from calboost.workflow.settings import Settings


def fit(
    settings: Settings, rows: Path, predictions: Path, balancing: Path, cache: Path, threads: int
) -> None:
    """On the very inputs that it last finished on, it was forced or has lost an output.

    Then it starts afresh.
    """
    data = Arrays.load(rows)
    inputs = digest(settings.path.stem, data.fingerprint())
    finished = cache / "finished"
    if finished.exists() and finished.read_text() == inputs:
        shutil.rmtree(cache)
    finished.unlink(missing_ok=True)

    experiment = Experiment.from_plain(settings.keys["experiment"])
    [dataset] = experiment.datasets
    with about(f"dataset {dataset}"):
        fits = Fits(experiment, dataset, data, Cache(cache), threads)
        fits.predictions().save(predictions)
        write_together({balancing: _class_balancing(fits)})
    fits.cache.prune()
    write_text(finished, inputs)


def _class_balancing(fits: Fits) -> bytes:
    """The records of that experiment, as JSON."""
    options = fits.experiment.thinning
    if options is None:
        return b"[]"
    protocol = fits.protocols[BASE]

    def records() -> bytes:
        return json.dumps(list(thinning.run(fits.data, fits.dataset, protocol, options))).encode()

    key = f"{fits.basis(BASE)}/{digest(asdict(options), asdict(protocol.boosting))}"
    return fits.cache.made(key, records)
