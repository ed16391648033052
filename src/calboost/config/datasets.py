"""An entry under `datasets`."""

import codecs
import math
import re
from dataclasses import fields
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    field_validator,
    model_validator,
)

from calboost.config.base import OneOrMany, Positive, Section, Text, as_list
from calboost.data.download import Bounds
from calboost.data.spec import Gaps, Price, TableSpec
from calboost.data.splitting import Balance
from calboost.reading.options import ColumnRef
from calboost.support.files import Plain
from calboost.support.remote import Remote, is_url

CONNECT_SECONDS = 4.0  # unless `timeout_s` is set: with no network, a run should fail soon
NAMED_SEPARATORS = {"tab": "\t", r"\t": "\t", "space": " ", r"\s+": " "}


def _url(text: str) -> str:
    if not is_url(text):
        raise ValueError("must start with http:// or https://; a local file goes under `path`")
    return text


def _sha256(text: str) -> str:
    if not re.fullmatch("[0-9a-fA-F]{64}", text):
        raise ValueError("must be the 64 hexadecimal digits that `sha256sum FILE` prints")
    return text.lower()


def _column(value: object) -> ColumnRef:
    if isinstance(value, bool) or not isinstance(value, int | str):
        raise ValueError("must be a column's name or number; put a name like this in quotes")
    return value


def _cost(value: object) -> Price:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise ValueError("must be a number, or a column's name")
    try:
        number = float(value)
    except ValueError:
        return str(value)
    if not 0 <= number < math.inf:
        raise ValueError(f"must be 0 or more, and finite, not {value}")
    return number


def _share(value: object) -> object:
    """30% is 0.3."""
    if isinstance(value, str) and re.fullmatch(r"\d*\.?\d+ ?%", value):
        return float(value.removesuffix("%")) / 100
    return value


def _missing(value: object) -> list[object]:
    """{age: [998, 999]} is another way to write age=998 and age=999."""
    entries: list[object] = []
    for item in as_list(value):
        if not isinstance(item, dict):
            entries.append(item)
            continue
        for column, values in item.items():
            entries += [f"{column}={one}" for one in as_list(values)]
    return entries


def _safe_name(name: str) -> str:
    if not name.isprintable() or not re.fullmatch(r'(?![. ])[^/\\:*?"<>|]{1,100}(?<![. ])', name):
        raise ValueError("is no safe file name; use up to 100 letters, digits, _ and -")
    return name


Urls = Annotated[list[Annotated[str, AfterValidator(_url)]], OneOrMany]
Sha256 = Annotated[Text, AfterValidator(_sha256)]
Column = Annotated[ColumnRef, PlainValidator(_column)]
Cost = Annotated[Price, PlainValidator(_cost)]
Columns = Annotated[list[Column], OneOrMany]
DatasetName = Annotated[Text, AfterValidator(_safe_name)]


class Limits(Section):
    download_mb: Positive = 2000.0
    unpacked_mb: Positive = 4000.0
    features: int = Field(default=10_000, ge=1)
    timeout_s: Positive = 30.0

    @property
    def of_downloads(self) -> Bounds:
        connect_s = self.timeout_s if "timeout_s" in self.model_fields_set else CONNECT_SECONDS
        return Bounds(self.download_mb, self.unpacked_mb, self.timeout_s, connect_s)


class RemoteEntry(Section):
    urls: Urls = Field(min_length=1)
    sha256: Sha256 | None = None


class Dataset(Section):
    # Where it is: one of path, urls, parts and bundled.
    path: Annotated[list[Text], OneOrMany] = []
    urls: Urls = []
    sha256: Sha256 | None = None
    parts: list[RemoteEntry] = []
    bundled: Literal["breast_cancer", "digits"] | None = None
    test: Annotated[list[Text], OneOrMany] = []  # further files, whose rows are the ones tested
    source: Text | None = None  # datasets that were made from one table share it
    # What its columns mean.
    label: Column | None = None
    positive: Annotated[list[Text], OneOrMany] = Field(min_length=1)
    drop: Columns = []
    keep: Columns = []
    categorical: Columns = []
    categories: Literal["indicators", "codes"] = "indicators"
    missing: Annotated[list[Text], BeforeValidator(_missing)] | None = None
    # Which rows are used, and how they are split. What is None follows the top-level key.
    gaps: Gaps | None = None
    balance: Balance | None = None
    duplicates: Literal["keep", "drop"] = "keep"
    group: Column | None = None
    time: Column | None = None
    fold: Column | None = None
    # The scores or decisions of the model in use, and the column to give results by.
    scores: Column | None = None
    by: Column | None = None
    # What its mistakes cost, in place of the top-level `costs`.
    miss_cost: Cost | None = None
    alarm_cost: Cost | None = None
    action_cost: Cost | None = None
    success_rate: Annotated[Positive, BeforeValidator(_share), Field(le=1)] | None = None
    # The share of positives where the model will be used, if the table is an extract.
    prior: Annotated[Positive, BeforeValidator(_share), Field(lt=1)] | None = None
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
        sep = NAMED_SEPARATORS.get(sep or "", sep)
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

    @model_validator(mode="after")
    def _one_split(self) -> Self:
        if self.test and self.bundled:
            raise ValueError("`test` goes with a file, and not with `bundled`")
        if set(self.test) & set(self.path):
            raise ValueError("the `test` file is under `path` too, so it would be trained on")
        if self.fold is not None and (self.test or self.time is not None):
            raise ValueError("`fold` says how to split it; remove that, or `test` and `time`")
        if self.gives_its_split and self.balance == "undersample":
            raise ValueError("a split that you give is used whole; remove `balance`")
        return self

    @property
    def gives_its_split(self) -> bool:
        return bool(self.test) or self.fold is not None

    @property
    def sources(self) -> list[str | Remote]:
        """The files to concatenate, local paths and downloads, with the test files last."""
        tests = [Remote([path]) if is_url(path) else path for path in self.test]
        return [*self._own_sources(), *tests]

    def _own_sources(self) -> list[str | Remote]:
        if self.urls:
            return [Remote(self.urls, self.sha256)]
        if self.parts:
            return [Remote(part.urls, part.sha256) for part in self.parts]
        return [Remote([path], self.sha256) if is_url(path) else path for path in self.path]

    def identity(self) -> Plain:
        """What decides the rows."""
        sources = [s.identity if isinstance(s, Remote) else s for s in self.sources]
        where = ("path", "urls", "sha256", "parts", "sep", "source", "by")
        what = {key: value for key, value in self.given().items() if key not in where}
        return what | {"sources": sources}

    def spec(self, limits: Limits) -> TableSpec:
        """The keys that say how to read it."""
        keys = self.model_dump(include={field.name for field in fields(TableSpec)})
        keys |= {"unpacked_mb": limits.unpacked_mb, "most_features": limits.features}
        return TableSpec(**keys, test_files=len(self.test))
