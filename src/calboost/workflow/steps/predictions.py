"""Write what every method said of every test row, as one Parquet file."""

from itertools import groupby
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from calboost.files import atomic
from calboost.progress import Progress
from calboost.workflow.job import Job
from calboost.workflow.store import Stored, Trial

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


def run(job: Job, datasets: list[Stored], trials: list[Trial]) -> list[Path]:
    progress = Progress("Writing predictions", len(datasets), "datasets")
    with (
        atomic(job.outputs[0]) as scratch,
        ParquetWriter(scratch, SCHEMA, compression="zstd") as file,
    ):
        for dataset in datasets:
            said = (said for trial in trials for said in dataset.said(trial))
            for (method, c), repeats in groupby(said, lambda one: (one.method, one.c)):
                parts = [
                    (
                        np.full(len(s.y), s.repeat),
                        s.row,
                        s.y,
                        s.prediction.score,
                        s.decisions,
                    )
                    for s in repeats
                ]
                columns = [np.concatenate(column) for column in zip(*parts)]
                keys = [pa.repeat(key, len(columns[0])) for key in (dataset.name, method, c)]
                file.write_table(pa.table(keys + columns, SCHEMA.names).cast(SCHEMA))
            progress.advance()
    return []
