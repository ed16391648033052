"""The keys of a dataset: where it is, how it is written, and what its columns mean."""

import codecs
import re
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    field_validator,
    model_validator,
)

from calboost.core.errors import LARGEST_COST, InputError
from calboost.core.notice import Remedy
from calboost.keys.base import OneOrMany, Positive, Section, Text, as_list, key
from calboost.support.files import Plain
from calboost.support.remote import Bounds, Remote, is_url

CONNECT_SECONDS = 4.0  # unless `timeout_s` is set: with no network, a run should fail soon
NAMED_SEPARATORS = {"tab": "\t", r"\t": "\t", "space": " ", r"\s+": " "}


ColumnRef = int | str  # a column's name, or its number from 1
Price = float | str  # an amount, or the name of the column that holds it
Gaps = Literal["drop", "keep"]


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


def _one_or_more(value: object) -> ColumnRef | list[ColumnRef]:
    columns = list(map(_column, as_list(value)))
    return columns[0] if len(columns) == 1 else columns


def _cost(value: object) -> Price:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise ValueError("must be a number, or a column's name")
    try:
        number = float(value)
    except ValueError:
        return str(value)
    if not 0 <= number <= LARGEST_COST:
        raise ValueError(f"must be 0 or more, and at most {LARGEST_COST:g}, not {value}")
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
CostRatio = Annotated[Positive, Field(le=LARGEST_COST)]
Columns = Annotated[list[Column], OneOrMany]
Texts = Annotated[list[Text], OneOrMany]
Share = Annotated[Positive, BeforeValidator(_share)]
DatasetName = Annotated[Text, AfterValidator(_safe_name)]


class Limits(Section):
    download_mb: Positive = key("The size of a download.", 2000.0)
    unpacked_mb: Positive = key("The size of a file, once it is unpacked.", 4000.0)
    packing: Positive = key("How many times larger it may then be, if it is over 50 MB.", 250.0)
    line_mb: Annotated[Positive, Field(le=1000)] = key("The length of a line of text.", 20.0)
    features: Annotated[int, Field(ge=1)] = key("The features, with categories counted.", 10_000)
    timeout_s: Positive = key("A server's silence. Connecting gets 4 s, unless this is set.", 30.0)

    def check_features(self, count: int, *remedies: Remedy) -> None:
        if count > self.features:
            raise_it = Remedy(f"raise {{}} from {self.features}", "limits.features")
            raise InputError(f"{count} features are too many.", raise_it, *remedies)

    @property
    def of_downloads(self) -> Bounds:
        connect_s = self.timeout_s if "timeout_s" in self.model_fields_set else CONNECT_SECONDS
        return Bounds(self.download_mb, self.unpacked_mb, self.timeout_s, connect_s)


class RemoteEntry(Section):
    urls: Urls = Field(min_length=1)
    sha256: Sha256 | None = None


class Source(Section):
    """Where it is"""

    path: Texts = key("A local file or a URL. The files of a list are stacked.", [])
    urls: Urls = key(
        "Addresses to try in turn for one file. `https://host/a.zip#name` is a member of a zip.", []
    )
    sha256: Sha256 | None = key("The checksum that a download must have.")
    parts: list[RemoteEntry] = key("A list of `{urls, sha256}`, whose files are stacked.", [])
    bundled: Literal["breast_cancer", "digits"] | None = key(
        "`breast_cancer` or `digits`, from scikit-learn. Their label is `target`."
    )
    test: Texts = key("Further files or URLs, whose rows are the ones to test on.", [])
    fold: Column | None = key(
        "The column with each row's fold. Rows marked `-1` or `train` are never tested."
    )
    source: Text | None = key(
        "Datasets that were made from one table share this name. Ranks and tests across datasets "
        "count each source once."
    )


class Meaning(Section):
    """What its columns mean"""

    label: Column | None = key(
        "The column to predict. A KEEL or ARFF file may say it itself.", metavar="COLUMN"
    )
    positive: Annotated[Texts, Field(min_length=1)] = key(
        "The label's value that is dear to miss, or several. All others are negative.",
        ...,
        "VALUE",
        several=True,
    )
    drop: Columns = key("Columns to leave out.", [], "COLUMN", several=True)
    keep: Columns = key(
        "Columns to use as they stand, whatever calboost suspects of them.",
        [],
        "COLUMN",
        several=True,
    )
    categorical: Columns = key(
        "Columns to read as categories, whatever they hold.", [], "COLUMN", several=True
    )
    text: Columns = key(
        "Columns of free text, whose words the blend goes by. `compare` finds most by itself.",
        [],
        "COLUMN",
        several=True,
    )
    dates: Columns = key(
        "Dates such as those of birth, to use as days before the row's time, or else before the "
        "last date in training. `compare` finds most by itself.",
        [],
        "COLUMN",
        several=True,
    )
    as_of: Column | None = key(
        "The row's own time, for `dates`. By default it is `time`. It is no feature.",
        metavar="COLUMN",
    )
    categories: Literal["indicators", "codes"] = key(
        "By default each category becomes a feature of its own, which is `indicators`. With "
        "`codes` they are numbered in alphabetical order.",
        "indicators",
    )
    scores: Column | None = key(
        "The model in use: its scores, or its decisions as 0 and 1. It is no feature, and adds the "
        "method `current`.",
        metavar="COLUMN",
    )
    by: Column | None = key(
        "Also give results for each value of this column, or for bands of them.", metavar="COLUMN"
    )


class Money(Section):
    """What is at stake"""

    miss_cost: Cost | None = key(
        "What a positive row costs if nothing is done: a number or a column."
    )
    action_cost: Cost | None = key("What acting costs, on any row: a number or a column.")
    alarm_cost: Cost | None = key(
        "How much more acting costs on a negative row: a number or a column."
    )
    success_rate: Annotated[Share, Field(le=1)] | None = key(
        "How often acting on a positive row averts its cost, such as 0.3.", metavar="R"
    )
    prior: Annotated[Share, Field(lt=1)] | None = key(
        "The share of positives where the model is used, if the table has another.", metavar="P"
    )

    @property
    def has_costs(self) -> bool:
        costs = self.miss_cost, self.action_cost, self.alarm_cost, self.success_rate
        return any(cost is not None for cost in costs)


class Use(Section):
    """Which rows are used, and how they are split"""

    gaps: Gaps | None = key("`keep` or `drop` the rows that have a missing value.")
    balance: Literal["undersample", "none"] | None = key(
        "`undersample` leaves out rows until the classes are equal, and `none` does not."
    )
    duplicates: Literal["keep", "drop", "group"] = key(
        "With `drop`, a row is left out if it repeats an earlier one's features, label, group and "
        "time. With `group`, rows with equal features stay on one side of a split.",
        "keep",
    )
    group: Annotated[ColumnRef | list[ColumnRef], PlainValidator(_one_or_more)] | None = key(
        "Rows that share a value here, such as a customer's id, stay on one side of a split. It is "
        "no feature, unless it is under `keep`.",
        metavar="COLUMN",
    )
    time: Column | None = key(
        "Methods are tested on rows that are later, by this column, than those they learned from. "
        "It is no feature.",
        metavar="COLUMN",
    )
    date_order: Literal["dmy", "mdy", "ymd"] | None = key(
        "`dmy`, `mdy` or `ymd`, where those dates could be read in two ways."
    )

    @property
    def groups(self) -> list[ColumnRef]:
        """Rows that share a value in any of these belong together."""
        if self.group is None:
            return []
        return self.group if isinstance(self.group, list) else [self.group]


class Format(Section):
    """How it is written, where that cannot be told from the file"""

    missing: Annotated[list[Text], BeforeValidator(_missing)] | None = key(
        "Values that mean missing: `999` in every column, or `age=999` in one.", several=True
    )
    sep: str | None = key("The one character that parts the cells, or `tab` or `space`.")
    decimal: Literal[".", ","] | None = key('The decimal mark, `"."` or `","`.')
    encoding: str | None = key("Any but UTF-8, UTF-16 and Windows-1252 must be named, as `cp1250`.")
    header: bool | None = key("`true` if the first line has the columns' names, or else `false`.")
    skiprows: Annotated[int, Field(ge=0)] | None = key("The lines above the table.", metavar="N")
    sheet: Text | None = key("The sheet of a workbook, if several could be the table.")
    member: Text | None = key("The file in a zip.")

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


class TableKeys(Format, Use, Money, Meaning):
    """All that can be said of a table, wherever it comes from."""

    @model_validator(mode="after")
    def _both_sides(self) -> Self:
        problem = "Costs in money need both sides, in one unit."
        if self.has_costs and self.miss_cost is None:
            raise InputError(problem, Remedy("give {}", "miss_cost"))
        if self.has_costs and self.alarm_cost is None and self.action_cost is None:
            raise InputError(problem, Remedy("give {}", "alarm_cost"), Remedy("{}", "action_cost"))
        return self


class Dataset(TableKeys, Source):
    """An entry under `datasets`."""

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
