"""Get one data file."""

import json
from dataclasses import asdict
from pathlib import Path

from calboost.core.errors import InputError, about
from calboost.core.notice import Remedy
from calboost.data.download import download as fetch
from calboost.support.files import write_if_changed
from calboost.support.remote import Bounds, Remote

OFFLINE = Remedy("set {} to offline, as with `--config study=offline`", "study", "With no network")


def download(file: Path) -> None:
    request = json.loads(_request_for(file).read_bytes())
    remote = Remote(**request["remote"])
    mirrors = list(map(Path, request["mirrors"]))
    with about(f"dataset {request['dataset']}"):
        try:
            fetch(remote, file, mirrors, Bounds(**request["bounds"]))
        except InputError as error:
            error.advise(OFFLINE)
            raise


def write_request(
    file: Path, dataset: str, remote: Remote, mirrors: list[str], bounds: Bounds
) -> None:
    """Say how to get a file. It is no input of the rule, since a new mirror is no new file.

    It stays out of results/, which people share, as an address may hold a password.
    """
    request = {
        "dataset": dataset,
        "remote": remote._asdict(),
        "mirrors": mirrors,
        "bounds": asdict(bounds),
    }
    write_if_changed(_request_for(file), json.dumps(request, indent=1))


def _request_for(file: Path) -> Path:
    return file.parent.with_suffix(".json")
