"""Try every address of every study's data, and fail if any is dead: python .ci/addresses.py

A run stops at the first address that works, so it would not notice that a later one has gone.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from calboost.config.load import load
from calboost.config.model import DEFAULT_STUDY
from calboost.core.errors import InputError
from calboost.data.download import download
from calboost.support.remote import Remote

STUDIES = Path("workflow/studies")

addresses = {}
for study in [DEFAULT_STUDY, *(path.stem for path in sorted(STUDIES.glob("*.yaml")))]:
    config = load(Path("config.yaml"), [STUDIES], {"study": study})
    for dataset in config.datasets.values():
        for source in dataset.sources:
            if isinstance(source, Remote):
                addresses |= dict.fromkeys(source.urls, source.sha256)

dead = 0
for url, sha256 in addresses.items():
    with TemporaryDirectory() as folder:
        try:
            download(Remote([url], sha256), Path(folder, "file"), [], config.limits.of_downloads)
        except InputError as error:
            dead += 1
            print(error)
print(f"{len(addresses) - dead} of {len(addresses)} addresses gave their file.")
sys.exit(1 if dead else 0)
