"""What every method said of every test row, as one Parquet file."""

import io
from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np
import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from calboost.evaluation.predictions import TestPredictions
from calboost.evaluation.scoring import Tested

SCHEMA = pa.schema(
    {
        "dataset": pa.string(),
        "method": pa.string(),
        "c": pa.float64(),
        "repeat": pa.int32(),
        "row": pa.int64(),
        "label": pa.int8(),
        "score": pa.float64(),
        "predicted": pa.int8(),
    }
)


def as_parquet(datasets: Iterable[Tested]) -> bytes:
    buffer = io.BytesIO()
    with ParquetWriter(buffer, SCHEMA, compression="zstd") as file:
        for info, data, predictions in datasets:
            finished = (one for one in predictions.of(data) if not one.prediction.failure)
            for _, repeats in groupby(finished, lambda one: (one.method, one.c)):
                file.write_table(_table(info.dataset, list(repeats)))
    return buffer.getvalue()


def _table(dataset: str, repeats: Sequence[TestPredictions]) -> pa.Table:
    """Of one method at one ratio."""
    count = sum(len(one.y) for one in repeats)
    columns = {
        "dataset": pa.repeat(dataset, count),
        "method": pa.repeat(repeats[0].method, count),
        "c": pa.repeat(repeats[0].c, count),
        "repeat": np.concatenate([np.full(len(one.y), one.repeat) for one in repeats]),
        "row": np.concatenate([one.rows.row for one in repeats]),
        "label": np.concatenate([one.y for one in repeats]),
        "score": np.concatenate([one.prediction.score for one in repeats]),
        "predicted": np.concatenate([one.decisions for one in repeats]),
    }
    return pa.table(columns).cast(SCHEMA)
