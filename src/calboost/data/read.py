"""A dataset's files as one table."""

from pathlib import Path

import numpy as np
import pandas as pd

from calboost.config.datasets import Dataset, Limits
from calboost.data import formats
from calboost.data.columns import fold
from calboost.data.layout import Table, find_table
from calboost.errors import InputError, about, listing


def read(spec: Dataset, paths: list[Path], limits: Limits) -> Table:
    """Read the files and stack them, matching columns by name where they have names."""
    if spec.bundled:
        return find_table(formats.bundled(spec.bundled), spec)
    tables = []
    for path in paths:
        with about(path.name):
            tables.append(formats.read_table(path, spec, limits))
    first, wanted = tables[0], [fold(name) for name in tables[0].names]
    blocks = [first.cells]
    for path, table in zip(paths[1:], tables[1:]):
        names = [fold(name) for name in table.names]
        if sorted(names) != sorted(wanted):
            differing = listing(sorted(set(names) ^ set(wanted))) or "their number"
            raise InputError(f"{path.name} and {paths[0].name} differ in columns: {differing}.")
        order = np.argsort(names, kind="stable")[np.argsort(np.argsort(wanted, kind="stable"))]
        cells = table.cells.iloc[:, order].set_axis(first.cells.columns, axis=1)
        blocks.append(cells.set_axis([f"{line} of {path.name}" for line in cells.index]))
        first.warnings += [f"{path.name}: {warning}" for warning in table.warnings]
    first.cells = pd.concat(blocks)
    if len(first.cells) < 2:
        raise InputError("Too few rows: there is at most one.")
    return first
