"""The jobs that follow the fits, of which a run has one each."""

import json
import logging
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import pandas as pd

from calboost.core.errors import InputError, about
from calboost.core.notice import BY_NAME
from calboost.data.arrays import Arrays
from calboost.data.info import Info
from calboost.evaluation import reference as references
from calboost.evaluation.cache import Cache
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.fitting import Fits
from calboost.evaluation.predictions import Predictions
from calboost.evaluation.results import Results, read_table
from calboost.evaluation.scoring import Tested, make_tables
from calboost.replication.thinning import Record
from calboost.report.contents import CONTENTS, Contents
from calboost.report.drawing import warn_of_boxes
from calboost.report.page import Provenance, documents
from calboost.support.files import PROJECT, write_text, write_together
from calboost.support.parallel import in_processes
from calboost.support.progress import Progress
from calboost.workflow import archive as archives
from calboost.workflow.folder import Folder, within
from calboost.workflow.settings import Settings

FROM_THE_TABLES = "figures", "report", "predictions", "archive"
UPDATE = "`snakemake --cores N update_reference` makes these results the reference."
log = logging.getLogger(__name__)


class Run:
    """What their settings have in common."""

    def __init__(self, settings: Settings) -> None:
        self.experiment = Experiment.from_plain(settings.keys["experiment"])
        self.contents: Contents = CONTENTS[settings.keys["contents"]]
        self.folder = Folder(below=settings.keys["below"])

    def results(self, infos: list[Path]) -> Results:
        paths = {name: self.folder.table(name) for name in self.contents.tables_of(self.experiment)}
        self.verify(paths.values(), "tables", "score")
        tables = {name: path.read_bytes().decode() for name, path in paths.items()}
        return Results.of(self.experiment, list(map(Info.load, infos)), tables)

    def verify(self, paths: Iterable[Path], part: str, rule: str) -> None:
        if changed := set(paths) - self.folder.own_files(part):
            raise InputError(
                f"{min(changed)} was changed by hand. To write it again, add --forcerun {rule}."
            )


def score(
    settings: Settings,
    infos: list[Path],
    rows: list[Path],
    predictions: list[Path],
    balancing: list[Path],
    cache: Path,
    threads: int,
) -> None:
    """No old number may lie beside the new ones, so it removes what showed the old tables."""
    run = Run(settings)
    datasets = _tested(infos, rows, predictions)
    kept = Cache(cache)
    rises = None
    if len(datasets) == 1:
        [(info, data, _)] = datasets
        rises = Fits(run.experiment, info.dataset, data, kept, threads).rises
    makers = run.contents.tables_of(run.experiment)
    records = _balancing(datasets, balancing)
    tables = make_tables(
        run.experiment, makers, datasets, run.contents.rows_if_able, threads, records, rises
    )
    kept.prune()

    results = Results.of(run.experiment, [dataset.info for dataset in datasets], tables)
    files = references.files_of(tables, settings.keys["described"], results)
    outdated: dict[str, dict[Path, bytes]] = {part: {} for part in FROM_THE_TABLES}
    run.folder.write({"tables": within(run.folder.results, files)} | outdated)


def _tested(infos: list[Path], rows: list[Path], predictions: list[Path]) -> list[Tested]:
    is_alone = len(infos) == 1
    return [
        Tested(Info.load(info), Arrays.load(data, features=is_alone), Predictions.load(said))
        for info, data, said in zip(infos, rows, predictions)
    ]


def _balancing(datasets: list[Tested], paths: list[Path]) -> pd.DataFrame:
    records = [
        (dataset.info.dataset, *record)
        for dataset, path in zip(datasets, paths)
        for record in json.loads(path.read_bytes())
    ]
    return pd.DataFrame(records, columns=["dataset", *Record._fields])


def figures(settings: Settings, infos: list[Path], threads: int) -> None:
    run = Run(settings)
    run.results(infos)  # which fails on a table that was edited
    warn_of_boxes(run.experiment)
    names = [drawing.name for drawing in run.contents.figures_of(run.experiment)]
    drawn: dict[str, bytes] = {}
    with Progress("Drawing", len(names), "figures") as progress:
        for files in in_processes(partial(_draw, settings, infos), names[::-1], threads):
            drawn |= files
            progress.update()
    run.folder.write({"figures": within(run.folder.figures, drawn)})


def _draw(settings: Settings, infos: list[Path], name: str) -> dict[str, bytes]:
    run = Run(settings)
    [drawing] = [drawing for drawing in run.contents.figures if drawing.name == name]
    return drawing.files(run.results(infos))


def report(settings: Settings, infos: list[Path], verdict: Path) -> None:
    run = Run(settings)
    results = run.results(infos)
    paths = [path for path, _ in run.folder.listed("figures")]
    run.verify(paths, "figures", "figures")
    drawn = {path.name: path.read_bytes() for path in paths}
    files = documents(run.contents, results, drawn, Provenance(**settings.keys["provenance"]))
    run.folder.write({"report": within(run.folder.results, files)})
    text = run.contents.verdict(results, BY_NAME)
    write_text(verdict, f"{text}\nReport:  {run.folder.report}\nFigures: {run.folder.figures}/")


def model(
    settings: Settings, infos: list[Path], rows: list[Path], note: Path, cache: Path, threads: int
) -> None:
    """With `save`, there is one dataset."""
    from calboost.deciding.final_model import final_model  # which loads numba
    from calboost.deciding.model_file import content_of

    run = Run(settings)
    data = Arrays.load(rows[0])
    kept = Cache(cache)
    with about(f"dataset {next(iter(run.experiment.datasets))}"):
        saved = final_model(run.results(infos), data, kept, threads)
    text = "No model is saved. That takes asking for one of calboost's own methods."
    if saved:
        run.folder.write({"model": {run.folder.model: content_of(saved)}})
        text = f"Model:   {run.folder.model}"
    kept.prune()
    write_text(note, text)


def predictions(
    settings: Settings, infos: list[Path], rows: list[Path], predictions: list[Path], parquet: Path
) -> None:
    from calboost.evaluation.export import as_parquet  # which loads Arrow's Parquet

    datasets = _tested(infos, rows, predictions)
    content = as_parquet(datasets, with_calibration_rows=settings.keys["rows"] == "all")
    Run(settings).folder.write({"predictions": {parquet: content}})


def archive(settings: Settings, archive: Path) -> None:
    keys = settings.keys
    run = Run(settings)
    content = archives.archive(keys["config"], keys["data"], keys["import_paths"], _summary_of(run))
    run.folder.write({"archive": {archive: content}})


def check(settings: Settings, reference: Path) -> None:
    """A reference in the working folder comes before the one that ships with calboost."""
    from calboost.config.model import ProtocolKeys  # which only this job needs

    ours = _summary_of(Run(settings))
    folders = [f for f in (reference, PROJECT / reference) if (f / "protocol.json").exists()]
    if not folders:
        raise InputError(f"There is no reference in {reference}. {UPDATE}")
    passed, lines = references.check(
        _read(ours[0].parent), _read(folders[0]), lambda keys: ProtocolKeys(**keys).model_dump()
    )
    if not passed:
        raise InputError("\n".join([*lines, f"If the change is meant, {UPDATE}"]))
    log.info("\n".join(lines))


def update_reference(settings: Settings, reference: Path) -> None:
    paths = _summary_of(Run(settings))
    write_together({reference / path.name: path.read_bytes() for path in paths})
    log.info("Wrote the reference in %s.", reference)


def _summary_of(run: Run) -> list[Path]:
    paths = [run.folder.table("summary"), run.folder.protocol]
    run.verify(paths, "tables", "score")
    return paths


def _read(folder: Path) -> references.Summary:
    source = json.loads((folder / "protocol.json").read_bytes())
    return references.Summary(read_table(folder / "summary.csv"), source)
