"""LIBSVM's sparse text, which scikit-learn parses. Its columns are label, feature1 and so on."""

import re
from collections.abc import Iterable
from io import BytesIO
from itertools import islice

import pandas as pd

from calboost.core.errors import InputError
from calboost.reading.options import CELL_BYTES, ReadOptions
from calboost.reading.table import Grid

SAMPLE_LINES = 100
# With several labels or none it is no table for calboost, but the loader can then say why.
_LINE = re.compile(r"(?:[-+\d.,eE]+|\d+:[-+\d.eE]+)(?:\s+(?:qid|\d+):[^\s:]*)*")
_FEATURE = re.compile(r"feature(\d+)")


def is_libsvm(lines: Iterable[str]) -> bool:
    """Going by most of the first lines, so that a bad one is refused and not taken for a table."""
    uncommented = (line.partition("#")[0].strip() for line in lines)
    sample = list(islice(filter(None, uncommented), SAMPLE_LINES))
    fitting = list(filter(_LINE.fullmatch, sample))
    return len(fitting) > len(sample) / 2 and any(":" in line for line in fitting)


def read_libsvm(text: bytes, options: ReadOptions) -> Grid:
    from sklearn.datasets import load_svmlight_file  # slow to import

    try:
        X, y = load_svmlight_file(BytesIO(text), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"It looks like LIBSVM, but is not valid: {error}. Each line needs one label, and "
            "then index:value pairs in rising order."
        ) from None

    # A feature that is 0 in all of a new file's rows is never written.
    expected = options.expected.names if options.expected else ()
    needed = [int(found[1]) for found in map(_FEATURE.fullmatch, expected) if found]
    first = 0 if 0 in needed or 0 in X.indices else 1
    width = max([X.shape[1] - 1, *needed]) + 1
    options.limits.check_features(width - first)
    options.check_size(CELL_BYTES * len(y) * width)
    X.resize(len(y), width)

    names = [f"feature{index}" for index in range(first, width)]
    frame = pd.DataFrame(X[:, first:].toarray(), columns=names)
    frame.insert(0, "label", y)
    return Grid.of_frame(frame, "LIBSVM")
