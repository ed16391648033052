"""Write what every method said of every test row, as one Parquet file."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from calboost.data.arrays import Arrays
from calboost.data.info import Info
from calboost.evaluation.predictions import TestPredictions, load
from calboost.progress import Progress
from calboost.support.files import atomic
from calboost.workflow.settings import Settings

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


def run(
    settings: Settings, infos: list[Path], rows: list[Path], predictions: list[Path], parquet: Path
) -> None:
    progress = Progress("Writing predictions", len(infos), "datasets")
    with atomic(parquet) as scratch, ParquetWriter(scratch, SCHEMA, compression="zstd") as file:
        for info, rows_file, predictions_file in zip(infos, rows, predictions):
            dataset = Info.load(info).dataset
            tested = load(predictions_file, Arrays.load(rows_file, features=False))
            finished = (one for one in tested if not one.prediction.failure)
            for _, repeats in groupby(finished, lambda one: (one.method, one.c)):
                file.write_table(_table(dataset, list(repeats)))
            progress.advance()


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
