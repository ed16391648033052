"""The function that compares methods on one table."""

import logging
import os
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

import pyarrow as pa
from threadpoolctl import threadpool_limits

from calboost.comparing.comparison import Comparison
from calboost.comparing.output import Output
from calboost.comparing.request import FLAGS, KEYWORDS, Request
from calboost.config.experiment import experiment_of
from calboost.core.errors import worded
from calboost.data.arrays import Arrays
from calboost.data.download import at_hand
from calboost.data.info import Info
from calboost.data.prepare import options_for, prepare, read
from calboost.deciding.final_model import final_model
from calboost.evaluation.cache import Cache
from calboost.evaluation.fitting import Fits
from calboost.evaluation.results import Results
from calboost.evaluation.scoring import Tested, make_tables
from calboost.reading.frames import read_frame
from calboost.report.contents import ONE_TABLE

log = logging.getLogger(__name__)


def compare(
    data: object,
    label: int | str | None = None,
    positive: object = None,
    *,
    out: str | os.PathLike[str] | None = None,
    on_answer: Callable[[str], None] | None = None,
    **options: object,
) -> Comparison:
    """Find the cheapest method for a table, say what it gains, and fit it to all the rows.

    Parameters
    ----------
    data : path, URL, or a pandas, polars or Arrow frame
    label : str or int
        The column to predict, by its name or its number from 1.
    positive : value or list
        The label's value that is dear to miss.
    out : path, optional
        A folder for the model, the page, the tables and the figures. It also keeps the fits, which
        a later comparison there reuses. Without it, nothing is written.
    on_answer : function, optional
        It is given the answer as soon as that is known, before the last fit and the figures.
    **options
        Every flag that `calboost compare --help` lists, with `_` for `-`. The usual ones are
        `miss_cost`, `action_cost`, `alarm_cost` and `success_rate`, or else `cost`.

    Examples
    --------
    >>> result = compare("telco.csv", "Churn", "Yes", miss_cost="MonthlyCharges", action_cost=5)
    >>> result.model.decide(next_month, top=500)
    """
    with worded(KEYWORDS):
        request = Request.of(data, {"label": label, "positive": positive} | options)
        experiment = experiment_of(request.config)
        output = None
        if out is not None:
            output = Output(Path(out))
            output.check(experiment)
        rows, info = _read(data, request)
        cache = Cache(output.cache if output else None)
        cores = request.keys.cores or pa.cpu_count()
        fits = Fits(experiment, request.name, rows, cache, cores)

        with output.locked() if output else nullcontext(), threadpool_limits(1):
            tested = Tested(info, rows, fits.predictions(keeps_models=True))
            makers = ONE_TABLE.tables_of(experiment)
            tables = make_tables(
                experiment, makers, [tested], ONE_TABLE.rows_if_able, rises=fits.rises
            )
            results = Results.of(experiment, [info], tables)
            answer = ONE_TABLE.verdict(results, FLAGS)
            if on_answer:
                on_answer(answer)
            saved = final_model(results, rows, cache, cores)
            comparison = Comparison(request, results, tables, answer, saved)
            if output:
                comparison.write(output.root)
                cache.prune()
    return comparison


def _read(data: object, request: Request) -> tuple[Arrays, Info]:
    """The cells are let go here, since they take more memory than the fits."""
    keys = request.config.dataset(request.name)
    limits = request.config.limits
    if request.source is None:
        prepared = prepare(read_frame(data, options_for(keys, limits)), keys, limits)
        info = prepared.info(request.name, [])
    else:
        with at_hand(request.source, limits.of_downloads) as path:
            prepared = prepare(read(keys, limits, [path]), keys, limits)
            info = prepared.info(request.name, [path])
    log.info(
        "Read %s: %d positive rows and %d negative.", info.dataset, info.positives, info.negatives
    )
    for doubt in info.doubts:  # before the wait
        log.info("Warning: %s", FLAGS(doubt))
    return prepared.arrays, info
