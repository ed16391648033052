"""Small made-up tables, and the files that hold them."""

import io
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).parents[2]


def blobs(n=120, d=4, seed=0, rate=0.5):
    """Overlapping classes, with a binary and a three-valued feature among the continuous ones."""
    rng = np.random.RandomState(seed)
    y = rng.permutation(n) < rate * n
    X = rng.randn(n, d) + y[:, None] * rng.uniform(0.4, 1.2, d)
    X[:, 0], X[:, 1] = X[:, 0] > 0.3, np.digitize(X[:, 1], [0, 1])
    return X, y


def write_blobs(path, **options):
    X, y = blobs(**options)
    table = pd.DataFrame(X.round(4)).add_prefix("x").assign(y=np.where(y, "yes", "no"))
    table.to_csv(path, index=False)
    return {"path": path.name, "label": "y", "positive": "yes"}


def saved_as(write, **options):
    write(buffer := io.BytesIO(), **options)
    return buffer.getvalue()


def as_bytes(content):
    content = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
    return content.encode() if isinstance(content, str) else content


def read_table(path):
    """A result table, less the quote that guards a name from spreadsheets."""
    table = pd.read_csv(path, keep_default_na=False, na_values=[""], converters={"c": float})
    return table.replace("^'", "", regex=True)
