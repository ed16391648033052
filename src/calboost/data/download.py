"""Getting one file: from a mirror folder, or else from each address in turn."""

import logging
import shutil
import time
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote, urldefrag

from calboost.config.datasets import Limits, Remote
from calboost.digest import file_digest
from calboost.errors import InputError

log = logging.getLogger(__name__)

ATTEMPTS = 3
CONNECT_SECONDS = 4.0
CHUNK = 1 << 16


class _Failed(Exception):
    """This source will not give the file."""


class _Interrupted(_Failed):
    """This source may give the file if asked again."""


def fetch(remote: Remote, mirrors: list[str], limits: Limits, target: Path) -> None:
    """Leave the verified file at `target`, which the caller discards if this raises."""
    copies = [Path(folder).expanduser() / remote.filename for folder in mirrors]
    failures = []
    sources: list[Path | str] = [*filter(Path.is_file, copies), *remote.urls]
    for source in sources:
        try:
            if isinstance(source, Path):
                shutil.copyfile(source, target)
            else:
                _download(source, limits, target)
            _verify(target, remote.sha256)
        except _Failed as failure:
            failures.append(f"\n  {source}: {failure}")
        else:
            log.info("%s comes from %s", remote.filename, source)
            return
    place = copies[0] if copies else f"{remote.filename} in a folder listed under `mirrors`"
    raise InputError(
        f"Could not get {remote.filename}:{''.join(failures)}\n"
        f"Get it another way and save it as {place}. Or run the study that needs no download: "
        "`--config study=offline` (with make, STUDY=offline)."
    )


def _verify(path: Path, sha256: str | None) -> None:
    with path.open("rb") as file:
        start = file.read(512).lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if not start:
        raise _Failed("the file is empty")
    if start.startswith((b"<!doctype", b"<html", b"<head", b"<body", b"<?xml", b"<!--")):
        raise _Failed("this is a web page, not data")
    if sha256 and (found := file_digest(path)) != sha256:
        raise _Failed(f"its SHA-256 is {found}, not the configured {sha256}")


def _download(address: str, limits: Limits, target: Path) -> None:
    url, member = urldefrag(address)
    archive = target.with_name(target.name + ".zip")
    for attempt in range(1, ATTEMPTS + 1):
        try:
            _transfer(url, limits, archive if member else target)
            break
        except _Interrupted as failure:
            if attempt == ATTEMPTS:
                raise _Failed(f"{failure} ({ATTEMPTS} attempts)") from None
            time.sleep(0.2 * attempt**2)
    if member:
        try:
            with zipfile.ZipFile(archive) as zipped, zipped.open(unquote(member)) as file:
                _save(iter(lambda: file.read(CHUNK), b""), target, limits, "unpacked_mb")
        except (zipfile.BadZipFile, zlib.error, KeyError):
            raise _Failed(f"this is no sound zip file with a member {member}") from None


def _transfer(url: str, limits: Limits, target: Path) -> None:
    import requests  # not needed when a mirror has the file

    timeout = (min(CONNECT_SECONDS, limits.timeout_s), limits.timeout_s)
    try:
        response = requests.get(url, stream=True, timeout=timeout)
    except requests.ReadTimeout:
        raise _Interrupted("no answer in time") from None
    except requests.RequestException as error:  # not retried: with no network, fail at once
        raise _Failed(f"could not connect ({type(error).__name__})") from None
    with response:
        if (status := response.status_code) != 200:
            raise (_Interrupted if status >= 500 or status == 429 else _Failed)(f"HTTP {status}")
        length = response.headers.get("Content-Length", "")
        if length.isdigit():
            _check_size(int(length), limits, "download_mb")
        elif "Transfer-Encoding" not in response.headers:
            log.warning("%s states no length, so only `sha256` would reveal a cut transfer.", url)
        try:
            _save(response.iter_content(CHUNK), target, limits, "download_mb")
        except requests.RequestException:
            raise _Interrupted("the transfer stalled or was cut") from None


def _save(chunks: Iterable[bytes], target: Path, limits: Limits, key: str) -> None:
    with target.open("wb") as file:
        for chunk in chunks:
            file.write(chunk)
            _check_size(file.tell(), limits, key)


def _check_size(size: int, limits: Limits, key: str) -> None:
    if size > getattr(limits, key) * 1e6:
        raise _Failed(f"it is over {getattr(limits, key):g} MB; raise `limits.{key}` to allow it")
