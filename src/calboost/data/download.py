"""Getting one file: from a mirror folder, or else from each address in turn."""

from __future__ import annotations

import gzip
import logging
import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Protocol
from urllib.parse import unquote, urldefrag

from calboost.core.errors import InputError, without_passwords
from calboost.core.notice import Remedy
from calboost.support.digests import file_digest
from calboost.support.files import DAMAGED, atomic, write_text
from calboost.support.remote import Bounds, Remote, is_url

if TYPE_CHECKING:
    import requests

log = logging.getLogger(__name__)

ATTEMPTS = 3
BACK_OFF = 0.4  # seconds, which double with each further attempt
LONGEST_WAIT = 60  # seconds that a server may ask for, unless the timeout is longer
PASSING_STATUSES = (408, 429, *range(500, 600))
CHUNK = 1 << 16  # bytes
MEGABYTE = 1e6
OPENING = 512  # bytes that show what a file is
WEB_PAGE = (b"<!doctype", b"<html", b"<head", b"<body", b"<?xml", b"<!--")
GZIP = b"\x1f\x8b"


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class _Failed(Exception):
    """This source will not give the file."""


class _TooLarge(_Failed):
    def __init__(self, limit: str, megabytes: float) -> None:
        super().__init__(f"it is over {megabytes:g} MB")
        self.remedy = Remedy("raise {} to allow it", f"limits.{limit}")


def download(remote: Remote, path: Path, mirrors: list[Path], bounds: Bounds) -> None:
    """Put the verified file at `path`, and its checksum beside it, or nothing at all."""
    with atomic(path) as scratch:
        _fetch(remote, mirrors, bounds, scratch)
        write_text(_checksum_file(path), file_digest(scratch))


@contextmanager
def at_hand(source: str, bounds: Bounds) -> Iterator[Path]:
    """A local file as it is, or a download that lasts as long as the block."""
    if not is_url(source):
        path = Path(os.path.expanduser(source))
        if not path.is_file():
            raise InputError(f"There is no such file: {source}")
        yield path
        return
    remote = Remote([source])
    with TemporaryDirectory() as folder:
        download(remote, Path(folder, remote.filename), [], bounds)
        yield Path(folder, remote.filename)


def is_intact(path: Path) -> bool:
    """Whether a download is still as it arrived."""
    record = _checksum_file(path)
    return record.exists() and record.read_text() == file_digest(path)


def _checksum_file(path: Path) -> Path:
    return path.with_name(path.name + ".sha256")


def _fetch(remote: Remote, mirrors: list[Path], bounds: Bounds, target: Path) -> None:
    copies = remote.copies(mirrors)
    sources: list[Path | str] = [*filter(Path.is_file, copies), *remote.urls]
    failures: dict[Path | str, _Failed] = {}
    for source in sources:
        try:
            if isinstance(source, Path):
                shutil.copyfile(source, target)
            else:
                _download(source, bounds, target)
            _verify(target, remote.sha256, bounds)
        except _Failed as failure:
            failures[source] = failure
        else:
            for dead, cause in failures.items():
                log.warning("Warning: %s failed: %s.", without_passwords(str(dead)), cause)
            log.info("%s comes from %s", remote.filename, without_passwords(str(source)))
            return

    causes = "".join(f"\n  {source}: {failure}" for source, failure in failures.items())
    limits = [failure.remedy for failure in failures.values() if isinstance(failure, _TooLarge)]
    by_hand = Remedy("get it another way and save it in a folder listed under {}", "mirrors")
    if copies:
        by_hand = Remedy(f"get it another way and save it as {copies[0]}", "mirrors")
    raise InputError(
        f"Could not get {remote.filename}:{causes}\nNo source gave the file.",
        *dict.fromkeys(limits),
        by_hand,
    )


def _verify(path: Path, sha256: str | None, bounds: Bounds) -> None:
    with path.open("rb") as file:
        opening = file.read(OPENING).lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if not opening:
        raise _Failed("the file is empty")
    if opening.startswith(WEB_PAGE):
        raise _Failed("this is a web page, not data")
    if sha256 and (found := file_digest(path)) != sha256:
        raise _Failed(f"its SHA-256 is {found}, not the configured {sha256}")
    if opening.startswith(GZIP):
        try:
            with gzip.open(path) as packed:
                for _ in _chunks(packed, "unpacked_mb", bounds.unpacked_mb):
                    pass
        except DAMAGED:
            raise _Failed("this gzip file is cut short or damaged") from None


def _download(address: str, bounds: Bounds, target: Path) -> None:
    url, member = urldefrag(address)
    if not member:
        _transfer(url, bounds, target)
        return
    with TemporaryDirectory(dir=target.parent) as folder:
        archive = Path(folder, "archive.zip")
        _transfer(url, bounds, archive)
        try:
            with zipfile.ZipFile(archive) as zipped, zipped.open(unquote(member)) as file:
                _save(_chunks(file, "unpacked_mb", bounds.unpacked_mb), target)
        except (*DAMAGED, KeyError):
            raise _Failed(f"this is no sound zip file with a member {member}") from None


def _transfer(url: str, bounds: Bounds, target: Path) -> None:
    import requests  # not needed when a mirror has the file
    from urllib3.exceptions import HTTPError

    timeout = bounds.connect_s, bounds.timeout_s
    headers = {"Accept-Encoding": "gzip"}
    for _ in range(ATTEMPTS):  # `Retry` sees a request only as far as its headers
        try:
            with (
                _session(bounds) as session,
                session.get(url, headers=headers, stream=True, timeout=timeout) as response,
            ):
                if _received(response, bounds, target):
                    return
        except (requests.RequestException, HTTPError) as error:
            raise _Failed(f"could not connect, or got no answer ({type(error).__name__})") from None
    raise _Failed(f"the transfer stalled or was cut ({ATTEMPTS} attempts)")


def _session(bounds: Bounds) -> requests.Session:
    from requests import Session, adapters
    from urllib3 import Retry

    retry = Retry(
        total=ATTEMPTS - 1,
        connect=0,  # with no network, fail at once
        status_forcelist=PASSING_STATUSES,
        backoff_factor=BACK_OFF,
        retry_after_max=max(LONGEST_WAIT, int(bounds.timeout_s)),
        raise_on_status=False,
    )
    session = Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, adapters.HTTPAdapter(max_retries=retry))
    return session


def _received(response: requests.Response, bounds: Bounds, target: Path) -> bool:
    """Whether the whole body came."""
    from urllib3.exceptions import HTTPError

    if response.status_code != HTTPStatus.OK:
        raise _Failed(f"HTTP {response.status_code}")
    length = response.headers.get("Content-Length", "")
    packed = "gzip" in response.headers.get("Content-Encoding", "").lower()
    if length.isdigit():
        _check_size(int(length), "download_mb", bounds.download_mb)
    elif "Transfer-Encoding" not in response.headers and not packed:
        unsure = "%s states no length, so only a checksum would reveal a cut transfer."
        log.warning(unsure, without_passwords(response.url))
    # urllib3 would unpack a gzip body that lacks its end without a word.
    response.raw.decode_content = not packed
    try:
        body = gzip.GzipFile(fileobj=response.raw, mode="rb") if packed else response.raw
        _save(_chunks(body, "download_mb", bounds.download_mb), target)
    except (HTTPError, EOFError, gzip.BadGzipFile, zlib.error):
        return False
    return True


def _chunks(source: Readable, limit: str, megabytes: float) -> Iterator[bytes]:
    size = 0
    while chunk := source.read(CHUNK):
        size += len(chunk)
        _check_size(size, limit, megabytes)
        yield chunk


def _save(chunks: Iterator[bytes], target: Path) -> None:
    with target.open("wb") as file:
        file.writelines(chunks)


def _check_size(size: int, limit: str, megabytes: float) -> None:
    if size > megabytes * MEGABYTE:
        raise _TooLarge(limit, megabytes)
