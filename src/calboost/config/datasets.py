"""An entry under `datasets`."""

import codecs
import math
import re
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal, Self
from urllib.parse import unquote, urlsplit

from pydantic import AfterValidator, Field, PlainValidator, field_validator, model_validator

from calboost.config.base import OneOrMany, Positive, Section, Text


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def _url(text: str) -> str:
    if not is_url(text):
        raise ValueError("must start with http:// or https://; a local file goes under `path`")
    return text


def _sha256(text: str) -> str:
    if not re.fullmatch("[0-9a-fA-F]{64}", text):
        raise ValueError("must be the 64 hexadecimal digits that `sha256sum FILE` prints")
    return text.lower()


def _column(value: Any) -> int | str:
    if isinstance(value, bool) or not isinstance(value, int | str):
        raise ValueError("must be a column's name or number; put a name like this in quotes")
    return value


def _cost(value: Any) -> float | str:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise ValueError("must be a number, or a column's name")
    try:
        number = float(value)
    except ValueError:
        return str(value)
    if not 0 <= number < math.inf:
        raise ValueError(f"must be 0 or more, and finite, not {value}")
    return number


def _safe_name(name: str) -> str:
    if not name.isprintable() or not re.fullmatch(r'(?![. ])[^/\\:*?"<>|]{1,100}(?<![. ])', name):
        raise ValueError("is no safe file name; use up to 100 letters, digits, _ and -")
    return name


Urls = Annotated[list[Annotated[str, AfterValidator(_url)]], OneOrMany]
Sha256 = Annotated[Text, AfterValidator(_sha256)]
Column = Annotated[Any, PlainValidator(_column)]
Cost = Annotated[Any, PlainValidator(_cost)]
Columns = Annotated[list[Column], OneOrMany]
Gaps = Literal["drop", "keep"]
Balance = Literal["undersample", "none"]
DatasetName = Annotated[Text, AfterValidator(_safe_name)]


class Limits(Section):
    download_mb: Positive = 2000
    unpacked_mb: Positive = 4000
    features: int = Field(default=10_000, ge=1)
    timeout_s: Positive = 30


class Remote(Section):
    """One file, and the addresses to try for it. `archive.zip#member` names a file in a zip."""

    urls: Urls = Field(min_length=1)
    sha256: Sha256 | None = None

    @property
    def filename(self) -> str:
        url = urlsplit(self.urls[0])
        name = PurePosixPath(unquote(url.fragment or url.path)).name
        return re.sub(r"[^\w. -]", "_", name).strip(". ") or "data"


class Dataset(Section):
    # Where it is: one of path, urls, parts and bundled.
    path: Annotated[list[Text], OneOrMany] = []
    urls: Urls = []
    sha256: Sha256 | None = None
    parts: list[Remote] = []
    bundled: Literal["breast_cancer", "digits"] | None = None
    # What its columns mean.
    label: Column
    positive: Annotated[list[Text], OneOrMany] = Field(min_length=1)
    drop: Columns = []
    keep: Columns = []
    categorical: Columns = []
    categories: Literal["indicators", "codes"] = "indicators"
    missing: Annotated[list[Text], OneOrMany] = ["", "?", "NA"]
    # Which rows are used, and how they are split. What is None follows the top-level key.
    gaps: Gaps | None = None
    balance: Balance | None = None
    duplicates: Literal["keep", "drop"] = "keep"
    group: Column | None = None
    time: Column | None = None
    # What its mistakes cost, in place of the top-level `costs`.
    miss_cost: Cost | None = None
    alarm_cost: Cost | None = None
    # How it is written, where that cannot be told from the file.
    sep: str | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    encoding: str | None = None
    header: bool | None = None
    skiprows: int | None = Field(None, ge=0)
    sheet: Text | None = None
    member: Text | None = None

    @field_validator("sep")
    @classmethod
    def _one_character(cls, sep: str | None) -> str | None:
        sep = {"tab": "\t", r"\t": "\t", "space": " ", r"\s+": " "}.get(sep or "", sep)
        if sep is not None and (len(sep) != 1 or sep in '"\r\n'):
            raise ValueError("must be one character, `tab` or `space`")
        return sep

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            return encoding and codecs.lookup(encoding).name
        except LookupError:
            raise ValueError("is no encoding that Python knows; try utf-8 or cp1252") from None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(map(bool, (self.path, self.urls, self.parts, self.bundled))) != 1:
            raise ValueError("needs exactly one of `path`, `urls`, `parts` and `bundled`")
        if self.sha256 and not (self.urls or (len(self.path) == 1 and is_url(self.path[0]))):
            raise ValueError("`sha256` pins one download; remove it, or list several in `parts`")
        return self

    @property
    def sources(self) -> list[str | Remote]:
        """The files to concatenate: local paths and downloads."""
        if self.urls:
            return [Remote(urls=self.urls, sha256=self.sha256)]
        named = [Remote(urls=[p], sha256=self.sha256) if is_url(p) else p for p in self.path]
        return [*named, *self.parts]

    def identity(self) -> dict[str, Any]:
        """What decides the rows. The address of a file that is pinned by its checksum does not."""
        sources = [s if isinstance(s, str) else s.sha256 or s.urls for s in self.sources]
        where = ("path", "urls", "sha256", "parts", "sep")
        return {k: v for k, v in self.given().items() if k not in where} | {"sources": sources}
