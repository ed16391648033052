"""DataFrames with text, categories and gaps, through the schema that the pipeline uses."""

import re
import warnings
from typing import Any

import numpy as np
import pandas as pd

from calboost.data.learn import learn
from calboost.data.numbers import MISSING
from calboost.data.schema import Schema
from calboost.errors import InputError

# The schema's messages advise keys of the config. Here the user has the frame to change.
ADVICE = {
    "list (it|the column) under `categorical`": "give it the dtype category",
    "list it under `keep`": "give it a numeric dtype",
    "list the column under `drop`": "drop the column",
    "add the value to `missing`": "make it NaN",
    "name it as `group`": "pass it as `groups`",
    "To test on later rows, name it as `time`[;.] [tT]o": "To",
    " on line ": " at index ",
}


def schema_of(X: Any) -> Schema | None:
    """None for anything that scikit-learn takes as numbers. A numeric column is never left out."""
    if not isinstance(X, pd.DataFrame) or all(dtype.kind in "biuf" for dtype in X.dtypes):
        return None
    numeric = [j for j, dtype in enumerate(X.dtypes) if dtype.kind in "iuf"]
    try:
        schema, remarks = learn(X, [*map(str, X.columns)], MISSING, keep=numeric)
    except InputError as error:
        raise InputError(_reworded(str(error))) from None
    for remark in remarks:
        warnings.warn(_reworded(remark), UserWarning, stacklevel=4)
    return schema


def rows_of(X: Any, schema: Schema) -> np.ndarray:
    try:
        return schema.apply(pd.DataFrame(X))
    except InputError as error:
        raise InputError(_reworded(str(error))) from None


def _reworded(message: str) -> str:
    for key, advice in ADVICE.items():
        message = re.sub(key, advice, message)
    return message
