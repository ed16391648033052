"""Read and clean one dataset."""

import logging
from pathlib import Path

from calboost.core.errors import about
from calboost.data.download import is_intact
from calboost.data.prepare import prepare
from calboost.data.spec import TableSpec
from calboost.data.splitting import Splitting
from calboost.support.digests import file_digest
from calboost.workflow.messages import wording
from calboost.workflow.settings import Settings
from calboost.workflow.steps import download

log = logging.getLogger(__name__)


def run(settings: Settings, rows: Path, info: Path) -> None:
    keys = settings.keys
    for path in map(Path, keys["downloads"]):
        if not is_intact(path):
            log.warning("%s was damaged, so it is fetched again.", path)
            download.run(path)

    paths = [Path(path) for path in keys["paths"]]
    with about(f"dataset {keys['dataset']}"):
        prepared = prepare(TableSpec(**keys["spec"]), paths)
        if prepared.arrays.fold is None:
            for shares in keys["shares"]:
                Splitting(seed=0, repeats=1, **shares).check_enough(prepared.arrays.y)

    account = prepared.info(keys["dataset"], [(path.name, file_digest(path)) for path in paths])
    warnings = [f"Warning: {wording()(notice)}" for notice in account.warnings]
    notes = [f"Note: {wording()(notice)}" for notice in account.harmless]
    log.info("\n".join([account.reading_text(), *warnings, *notes]))
    prepared.arrays.save(rows)
    account.save(info)
