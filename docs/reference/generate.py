"""`make docs`: write keys.md and tables.md from the code that defines what they list."""

import json
from pathlib import Path

from calboost.config.methods import MethodEntry
from calboost.config.model import Config
from calboost.core.notice import flag_for
from calboost.evaluation.export import SCHEMA
from calboost.evaluation.metrics import METRICS
from calboost.keys import commands, table
from calboost.keys.base import INTERNAL, Section
from calboost.methods.table import METHODS
from calboost.report import tables

HERE = Path(__file__).parent
STAMP = "<!-- `make docs` writes this from the code. -->"
STUDIES = HERE.parents[1] / "workflow/studies"

# Where each group of keys may be given.
DOORS = {
    "a dataset": table.Dataset,
    "`compare`": commands.CompareKeys,
    "`predict`": commands.DecideKeys,
    "`recalibrate`": commands.RecalibrateKeys,
}
GROUPS = [table.Source, table.Meaning, table.Money, table.Use, table.Format]
GROUPS += [commands.Trial, commands.Acting, commands.Watching, commands.Bounded]
TABLES = {
    "Any run": tables.OF_ANY_RUN,
    "Runs about the papers": tables.OF_THE_PAPERS,
    "One table of your own": tables.OF_ONE_TABLE,
}


def grid(head: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (head, *rows)]
    lines.insert(1, "|---" * len(head) + "|")
    return "\n".join(lines)


def quoted(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def default_of(value: object) -> str:
    if isinstance(value, Section):
        value = value.model_dump(exclude_none=True) if not isinstance(value, table.Limits) else None
    if not isinstance(value, str | int | float | list | dict) or value in ([], {}):
        return ""
    return "`" + json.dumps(value).replace('"', "") + "`"


def with_defaults(section: type[Section]) -> str:
    rows = [
        [f"`{name}`", default_of(field.default), field.description]
        for name, field in section.model_fields.items()
        if name not in INTERNAL
    ]
    return grid(["Key", "Default", "Meaning"], rows)


def of_a_group(group: type[Section]) -> list[str]:
    doors = [name for name, keys in DOORS.items() if issubclass(keys, group)]
    is_a_key = issubclass(table.Dataset, group)
    rows = [
        [f"`{name if is_a_key else flag_for(name)}`", field.description]
        for name, field in group.model_fields.items()
    ]
    head = ["Key" if is_a_key else "Flag", "Meaning"]
    return [f"### {group.__doc__}", f"For {', '.join(doors)}.", grid(head, rows)]


def keys_page() -> list[str]:
    usual = [name for name, metric in METRICS.items() if not metric.on_request]
    studies = [path.stem for path in sorted(STUDIES.glob("*.yaml"))]
    return [
        "# Keys and flags",
        "## config.yaml",
        "A study's keys replace the file's, and Snakemake's `--config` is merged over both. Paths "
        "start from the working\nfolder. Only `true` and `false` are booleans.",
        with_defaults(Config),
        f"The studies are {quoted(studies)}. `--config 'datasets=[heart]'`, or `make run "
        "DATASETS=heart`, runs a part of one.",
        f"The usual metrics are {quoted(usual)}. The others are "
        f"{quoted([name for name in METRICS if name not in usual])}.",
        "## A method",
        f"These are built in: {quoted(list(METHODS))}.",
        with_defaults(MethodEntry),
        "## A dataset, and the commands",
        "A command has a key such as `miss_cost` as the flag `--miss-cost`. Its `--out` names what "
        "it writes.",
        *(block for group in GROUPS for block in of_a_group(group)),
        "## Limits",
        with_defaults(table.Limits),
    ]


def tables_page() -> list[str]:
    blocks = [
        "# Result tables",
        "`c` is the cost ratio, and `tp`, `fp`, `tn` and `fn` count rows. Columns that end in "
        "`_low` and `_high` bound a\n95% interval. `p_holm` has Holm's correction.",
    ]
    for title, listed in TABLES.items():
        rows = [[f"`{one.name}.csv`", f"`{one.columns}`", one.holds] for one in listed]
        blocks += [f"## {title}", grid(["File", "Columns", "What it holds"], rows)]
    return [
        *blocks,
        "## On request",
        f"The target `predictions` writes every test row to `predictions.parquet`, as "
        f"`{' '.join(SCHEMA.names)}`. `row` counts from 1, `score` is a probability if there is "
        "one, and `raw_score` is what the calibrator was given.",
    ]


PAGES = {"keys.md": keys_page, "tables.md": tables_page}


def text_of(name: str) -> str:
    return "\n\n".join([STAMP, *PAGES[name]()]) + "\n"


if __name__ == "__main__":
    for name in PAGES:
        (HERE / name).write_bytes(text_of(name).encode())
