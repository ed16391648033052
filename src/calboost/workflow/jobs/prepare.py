"""Read and clean one dataset."""

import logging
from pathlib import Path

from calboost.core.errors import about
from calboost.data import prepare as step
from calboost.data.download import is_intact
from calboost.data.splitting import Splitting
from calboost.keys.table import Dataset, Limits
from calboost.workflow.jobs.download import download
from calboost.workflow.settings import Settings

log = logging.getLogger(__name__)


def prepare(settings: Settings, rows: Path, info: Path) -> None:
    keys = settings.keys
    for path in map(Path, keys["downloads"]):
        if not is_intact(path):
            log.warning("%s was damaged, so it is fetched again.", path)
            download(path)

    paths = [Path(path) for path in keys["paths"]]
    dataset = Dataset(**keys["keys"])
    limits = Limits(**keys["limits"])
    with about(f"dataset {keys['dataset']}"):
        prepared = step.prepare(step.read(dataset, limits, paths), dataset, limits)
        if prepared.arrays.fold is None:
            for shares in keys["shares"]:
                Splitting(seed=0, repeats=1, **shares).check_enough(prepared.arrays.y)

    account = prepared.info(keys["dataset"], paths)
    warnings = [f"Warning: {notice}" for notice in account.warnings]
    notes = [f"Note: {notice}" for notice in account.harmless]
    log.info("\n".join([account.reading_text(), *warnings, *notes]))
    prepared.arrays.save(rows)
    account.save(info)
