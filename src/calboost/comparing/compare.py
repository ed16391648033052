"""The function that compares methods on one table."""

import logging
import os
from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
from threadpoolctl import threadpool_limits

from calboost.comparing.comparison import Comparison
from calboost.comparing.output import Output
from calboost.comparing.request import FLAGS, KEYWORDS, Request
from calboost.config.experiment import experiment_of
from calboost.core.errors import explained_by, worded
from calboost.data.arrays import Arrays
from calboost.data.download import at_hand
from calboost.data.guard import guard
from calboost.data.info import Info
from calboost.data.prepare import options_for, prepare, read
from calboost.deciding.final_model import final_model
from calboost.evaluation.cache import Cache
from calboost.evaluation.fitting import Fits
from calboost.evaluation.results import Results
from calboost.evaluation.scoring import Tested, make_tables
from calboost.keys.table import Dataset
from calboost.reading.frames import read_frame
from calboost.reading.table import Table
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

    It first avoids the table's traps, such as a column that gives the label away or rows that
    belong together, and the answer says what it did.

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
        output = None
        if out is not None:
            output = Output(Path(out))
            output.check(experiment_of(request.config))
        request, rows, info = _read(data, request)
        experiment = experiment_of(request.config)
        cache = Cache(output.cache if output else None)
        cores = request.keys.cores or pa.cpu_count()
        with explained_by(info.avoided):
            fits = Fits(experiment, request.name, rows, cache, cores)

        lock = output.locked() if output else nullcontext()
        with lock, threadpool_limits(1):
            with explained_by(info.avoided):
                predictions = fits.predictions(keeps_models=True)
            tested = Tested(info, rows, predictions)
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


def _read(data: object, request: Request) -> tuple[Request, Arrays, Info]:
    """With the keys that avoid its traps. The cells are let go here, for their memory."""
    limits = request.config.limits
    with ExitStack() as downloads:
        paths = []
        if request.source:
            paths = [downloads.enter_context(at_hand(request.source, limits.of_downloads))]

        def table_under(keys: Dataset) -> Table:
            if paths:
                return read(keys, limits, paths)
            return read_frame(data, options_for(keys, limits))

        keys = request.config.dataset(request.name)
        table = table_under(keys)
        changes, avoided = guard(table, keys, limits, at_random=request.keys.split == "random")
        if changes:  # it is read again, just as `calboost run` would read it by the written config
            request = request.changed(changes)
            keys = request.config.dataset(request.name)
            table = table_under(keys)
        with explained_by(avoided):
            prepared = prepare(table, keys, limits)
        info = replace(prepared.info(request.name, paths), avoided=avoided)

    log.info(
        "Read %s: %d positive rows and %d negative.", info.dataset, info.positives, info.negatives
    )
    for doubt in info.doubts:  # before the wait
        log.info("Warning: %s", FLAGS(doubt))
    return request, prepared.arrays, info
