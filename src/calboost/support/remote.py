"""A file to download, and how much a download may take."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urlsplit


class Remote(NamedTuple):
    """One file, and the addresses to try for it. `archive.zip#member` names a file in a zip."""

    urls: Sequence[str]
    sha256: str | None = None

    @property
    def filename(self) -> str:
        url = urlsplit(self.urls[0])
        name = PurePosixPath(unquote(url.fragment or url.path)).name
        return re.sub(r"[^\w. -]", "_", name).strip(". ") or "data"

    def copies(self, mirrors: Sequence[str | Path]) -> list[Path]:
        """Where these folders would have it."""
        return [Path(folder, self.filename).expanduser() for folder in mirrors]

    @property
    def identity(self) -> str | list[str]:
        """What decides its content. The addresses of a file that has a checksum do not."""
        return self.sha256 or list(self.urls)


@dataclass(frozen=True)
class Bounds:
    """How much a download may take."""

    download_mb: float
    unpacked_mb: float
    timeout_s: float  # for a silent server
    connect_s: float


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))
