"""Getting one file: from a mirror folder, or else from each address in turn."""

import gzip
import logging
import shutil
import time
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urldefrag

from calboost.config.datasets import Limits, Remote
from calboost.digest import file_digest
from calboost.errors import InputError, without_passwords
from calboost.files import DAMAGED, atomic, write_text

log = logging.getLogger(__name__)

ATTEMPTS = 3
CONNECT_SECONDS = 4.0  # unless `timeout_s` is set: with no network, a run should fail soon
LONGEST_WAIT = 60.0  # that a server may ask for, unless `timeout_s` is longer
CHUNK = 1 << 16


class _Failed(Exception):
    """This source will not give the file."""


class _Interrupted(_Failed):
    """This source may give the file if asked again, after `wait` seconds."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


def keep(remote: Remote, path: Path, mirrors: list[str], limits: Limits) -> None:
    """Have the file at `path`. One that is there stays, unless it differs from its checksum."""
    record = path.with_name(path.name + ".sha256")
    expected = remote.sha256 or (record.read_text() if record.exists() else None)
    if not path.exists() or expected not in (None, file_digest(path)):
        with atomic(path) as scratch:
            _fetch(remote, mirrors, limits, scratch)
    write_text(record, file_digest(path))


def _fetch(remote: Remote, mirrors: list[str], limits: Limits, target: Path) -> None:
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
            _verify(target, remote.sha256, limits)
        except _Failed as failure:
            failures.append(f"\n  {source}: {failure}")
        else:
            log.info("%s comes from %s", remote.filename, without_passwords(str(source)))
            return
    place = copies[0] if copies else f"{remote.filename} in a folder listed under `mirrors`"
    raise InputError(
        f"Could not get {remote.filename}:{''.join(failures)}\n"
        f"Get it another way and save it as {place}. Or run the study that needs no download: "
        "`--config study=offline` (with make, STUDY=offline)."
    )


def _verify(path: Path, sha256: str | None, limits: Limits) -> None:
    with path.open("rb") as file:
        start = file.read(512).lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if not start:
        raise _Failed("the file is empty")
    if start.startswith((b"<!doctype", b"<html", b"<head", b"<body", b"<?xml", b"<!--")):
        raise _Failed("this is a web page, not data")
    if sha256 and (found := file_digest(path)) != sha256:
        raise _Failed(f"its SHA-256 is {found}, not the configured {sha256}")
    if start.startswith(b"\x1f\x8b"):
        try:
            with gzip.open(path) as packed:
                sum(map(len, _chunks(packed, limits, "unpacked_mb")))
        except DAMAGED:
            raise _Failed("this gzip file is cut short or damaged") from None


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
            time.sleep(max(0.2 * attempt**2, failure.wait))
    if member:
        try:
            with zipfile.ZipFile(archive) as zipped, zipped.open(unquote(member)) as file:
                _save(file, target, limits, "unpacked_mb")
        except (*DAMAGED, KeyError):
            raise _Failed(f"this is no sound zip file with a member {member}") from None


def _transfer(url: str, limits: Limits, target: Path) -> None:
    import requests  # not needed when a mirror has the file
    from urllib3.exceptions import HTTPError, ProtocolError

    connect = limits.timeout_s if "timeout_s" in limits.model_fields_set else CONNECT_SECONDS
    try:
        response = requests.get(
            url,
            headers={"Accept-Encoding": "gzip"},
            stream=True,
            timeout=(connect, limits.timeout_s),
        )
    except requests.ReadTimeout:
        raise _Interrupted("no answer in time") from None
    except (requests.RequestException, HTTPError) as error:
        if error.args and isinstance(error.args[0], ProtocolError):
            raise _Interrupted("the connection was dropped") from None
        # Not retried: with no network, fail at once.
        raise _Failed(f"could not connect ({type(error).__name__})") from None
    with response:
        _check_status(response, limits)
        length = response.headers.get("Content-Length", "")
        # urllib3 would unpack a gzip body that lacks its end without a word.
        packed = "gzip" in response.headers.get("Content-Encoding", "").lower()
        response.raw.decode_content = not packed
        if length.isdigit():
            _check_size(int(length), limits, "download_mb")
        elif "Transfer-Encoding" not in response.headers and not packed:
            unsure = "%s states no length, so only `sha256` would reveal a cut transfer."
            log.warning(unsure, without_passwords(url))
        try:
            body = gzip.GzipFile(fileobj=response.raw, mode="rb") if packed else response.raw
            _save(body, target, limits, "download_mb")
        except (HTTPError, EOFError, gzip.BadGzipFile, zlib.error):
            raise _Interrupted("the transfer stalled or was cut") from None


def _check_status(response: Any, limits: Limits) -> None:
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    if (status := response.status_code) == 200:
        return
    if status < 500 and status not in (408, 429):
        raise _Failed(f"HTTP {status}")
    try:
        wait = Retry().get_retry_after(response.raw) or 0
    except InvalidHeader:
        wait = 0
    if wait > max(LONGEST_WAIT, limits.timeout_s):
        raise _Failed(f"HTTP {status}, and it asks to be tried again in {wait:.0f} s")
    raise _Interrupted(f"HTTP {status}", wait)


def _chunks(source: Any, limits: Limits, key: str) -> Iterator[bytes]:
    size = 0
    while chunk := source.read(CHUNK):
        _check_size(size := size + len(chunk), limits, key)
        yield chunk


def _save(source: Any, target: Path, limits: Limits, key: str) -> None:
    with target.open("wb") as file:
        file.writelines(_chunks(source, limits, key))


def _check_size(size: int, limits: Limits, key: str) -> None:
    if size > getattr(limits, key) * 1e6:
        raise _Failed(f"it is over {getattr(limits, key):g} MB; raise `limits.{key}` to allow it")
