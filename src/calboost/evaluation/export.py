"""What every method said of every test row, as one Parquet file."""

import io
from collections.abc import Iterable
from itertools import groupby

import numpy as np
import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from calboost.data.arrays import Arrays
from calboost.evaluation.predictions import Prediction, TestPredictions
from calboost.evaluation.scoring import Tested

Columns = dict[str, np.ndarray]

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
        "raw_score": pa.float64(),
        "part": pa.string(),
    }
)


def as_parquet(datasets: Iterable[Tested], with_calibration_rows: bool) -> bytes:
    buffer = io.BytesIO()
    with ParquetWriter(buffer, SCHEMA, compression="zstd") as file:
        for info, data, predictions in datasets:
            finished = (one for one in predictions.of(data) if not one.prediction.failure)
            for _, repeats in groupby(finished, lambda one: (one.method, one.c)):
                tables = []
                for one in repeats:
                    tables.append(_table(info.dataset, one, "test", _of_test_rows(one)))
                    if with_calibration_rows:
                        columns = _of_calibration_rows(one.prediction, data)
                        tables.append(_table(info.dataset, one, "calibration", columns))
                file.write_table(pa.concat_tables(tables))
    return buffer.getvalue()


def _of_test_rows(tested: TestPredictions) -> Columns:
    return {
        "row": tested.rows.row,
        "label": tested.y,
        "score": tested.prediction.score,
        "predicted": tested.decisions,
    } | _raw(tested.prediction.raw)


def _of_calibration_rows(prediction: Prediction, data: Arrays) -> Columns:
    rows = prediction.held_out_rows
    return {"row": data.row[rows], "label": data.y[rows]} | _raw(prediction.held_out)


def _raw(by_kind: np.ndarray) -> Columns:
    """A blend has no one raw score."""
    is_one = len(by_kind) and by_kind.shape[1] == 1
    return {"raw_score": by_kind.ravel()} if is_one else {}


def _table(dataset: str, fit: TestPredictions, part: str, columns: Columns) -> pa.Table:
    """The columns that are not given are empty."""
    count = len(columns["row"])
    key = {"dataset": dataset, "method": fit.method, "c": fit.c, "repeat": fit.repeat, "part": part}
    given = columns | {name: pa.repeat(value, count) for name, value in key.items()}
    return pa.table({name: given.get(name, pa.nulls(count)) for name in SCHEMA.names}).cast(SCHEMA)
