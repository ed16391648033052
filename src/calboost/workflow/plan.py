"""From a config to its jobs. Planning reads files and changes none."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from calboost import analysis, report
from calboost.analysis.decisions import is_explained
from calboost.boosting.options import Booster
from calboost.config import papers
from calboost.config.datasets import Limits
from calboost.config.model import Config, Protocol
from calboost.files import PACKAGE, PROJECT
from calboost.report.pages import later_pages
from calboost.report.provenance import commit
from calboost.report.views import FOR_PAPERS
from calboost.workflow.code import Code, classifier_code, origin, own_code
from calboost.workflow.fits import Fits
from calboost.workflow.job import Job, checksum
from calboost.workflow.layout import Layout, file_for
from calboost.workflow.store import Stored, Trial

# The papers' datasets are small and never edited, so they share their jobs. Any other has its own.
PUBLISHED = "_published"


class Plan:
    def __init__(self, config: Config) -> None:
        self.config, self.layout = config, Layout(config.study)
        self.jobs: dict[str, Job] = {}
        self.datasets = [self.layout.dataset(name) for name in sorted(config.datasets)]
        self.methods = sorted(config.methods, key=lambda method: method.name)
        self.classifiers = {
            method.name: classifier_code(paths)
            for method in self.methods
            if (paths := method.import_paths())
        }
        self.trials = [self._trial(*item) for item in sorted(config.protocols.items())]
        self._results(self._fits())

    def _add(
        self,
        name: str,
        arguments: dict[str, Any],
        after: Sequence[Job] = (),
        *,
        files: Iterable[Path] = (),
        code: Iterable[Code] = (),
        settings: dict[str, Any] | None = None,
    ) -> Job:
        """A job depends on its arguments, its code and files, and all that those before it do."""
        step = own_code(f"calboost.workflow.steps.{name.partition('/')[0]}")
        watched, versions = {path: checksum(path) for path in files}, {}
        for part in (step, *code):
            watched.update(part.files)
            versions.update(part.versions)
        for job in after:
            watched.update(job.watched)
            versions.update(job.versions)
        paths = self.layout.receipt(name), self.layout.log(name)
        receipts = [job.receipt for job in after]
        self.jobs[name] = Job(name, *paths, arguments, settings or {}, receipts, watched, versions)
        return self.jobs[name]

    def _trial(self, variation: str, protocol: Protocol) -> Trial:
        splitting = protocol.model_dump(include={"seed", "repeats", "balance"})
        splitting |= protocol.split.model_dump(exclude={"train"})
        splitting |= {"stratify": protocol.stratify}
        splitting |= {"one_undersample": protocol.internal.one_undersample}
        codes = {name: code.key for name, code in self.classifiers.items()}
        fits, code = (
            Fits(self.methods, protocol, variation, codes),
            own_code("calboost.experiment.predict").key,
        )
        how = variation, splitting, protocol.internal.train_on_validation, code
        return Trial(*how, fits(self.config.costs), fits if self.config.priced else None)

    def _prepare(self, batch: str, stored: list[Stored]) -> Job:
        config = self.config
        datasets = [(one, config.dataset(one.name)) for one in stored]
        local = [file_for(s) for _, d in datasets for s in d.sources if isinstance(s, str)]
        splits = [protocol.split for protocol in config.protocols.values()]
        settings = {"mirrors": config.mirrors, "limits": config.limits, "splits": splits}
        return self._add(f"prepare/{batch}", {"datasets": datasets}, files=local, settings=settings)

    def _fits(self) -> list[Job]:
        config, balancing = self.config, None
        if config.class_balancing:
            balancing = config.class_balancing.model_dump() | {
                "booster": Booster(
                    learner=config.learner, rounds=config.rounds, depth=config.depth
                ),
                "seed": config.seed,
                "code": own_code("calboost.experiment.balancing").key,
            }
        published = papers.published_datasets(config)
        batches: dict[str, list[Stored]] = {}
        for stored in self.datasets:
            batch = PUBLISHED if stored.name in published else stored.folder.name
            batches.setdefault(batch, []).append(stored)
        return [
            self._add(
                f"fit/{batch}",
                {"datasets": stored, "trials": self.trials, "balancing": balancing},
                [self._prepare(batch, stored)],
                code=self.classifiers.values(),
            )
            for batch, stored in batches.items()
        ]

    def _results(self, fits: list[Job]) -> None:
        results = self.layout.results
        # Without what decides no table, so that a change there reruns nothing.
        neutral = {"methods": self.methods, "mirrors": [], "limits": Limits()}
        config = self.config.model_copy(update=neutral)
        said = {"datasets": self.datasets, "trials": self.trials}

        tables, published = analysis.tables(), sorted(PROJECT.glob("data/published/*.csv"))
        score = self._add(
            "score",
            said | {"config": config},
            fits,
            files=published,
            code=[own_code(*(table.make.__module__ for table in tables.values()))],
        )
        files = {results / f"{name}.csv": table.when(config) for name, table in tables.items()}
        _gives(score, files | {results / "protocol.json": True})

        model = self._add(
            "model",
            said | {"config": config, "folder": results},
            [score],
            code=self.classifiers.values(),
        )
        saves = config.save is not None and any(method.can_be_saved for method in config.methods)
        _gives(
            model,
            {results / "drivers.csv": is_explained(config)}
            | ({self.layout.model: True} if saves else {}),
        )
        self._report([score, model] if model.outputs else [score], published)
        _gives(self._add("predictions", said, [score]), {results / "predictions.parquet": True})

        # A reference in the working folder comes before the one that ships with calboost.
        references = [folder / "data/reference" / config.study for folder in (Path(), PROJECT)]
        for name in ("check", "update_reference"):
            self._add(name, {"results": results, "references": references}, [score])

    def _report(self, after: list[Job], published: list[Path]) -> None:
        layout, drawings = self.layout, report.figures()
        shipped = {path.stem: path for path in published}
        if papers.is_2015(self.config):  # the page sets the two readings side by side
            for study in ("paper", "reconstructed"):
                shipped[f"{study}_summary"] = PROJECT / "data/reference" / study / "summary.csv"
        outside = [method.import_paths() for method in self.methods]
        arguments = {
            "config": self.config,
            "datasets": self.datasets,
            "figures": layout.figures,
            "verdict": layout.verdict,
            "commit": commit(),
            "origins": {path: origin(path) for paths in outside for path in paths},
        }
        page = self._add(
            "report",
            arguments,
            after,
            code=[own_code(*(figure.draw.__module__ for figure in drawings.values()))],
            files=[*sorted(PACKAGE.glob("report/templates/*")), *shipped.values()],
            settings={
                "sources": shipped | {path.stem: path for job in after for path in job.outputs}
            },
        )
        tex = [f"latex/{name}.tex" for name in ("protocol", *(v.__name__ for v in FOR_PAPERS))]
        files = [layout.report, *(layout.results / name for name in ("config.yaml", *tex))]
        figures = {
            layout.figures / f"{name}.{suffix}": figure.when(self.config)
            for name, figure in drawings.items()
            for suffix in ("png", "pdf")
        }
        _gives(page, dict.fromkeys(files, True) | figures)
        page.owns += [png for name in drawings for png in later_pages(layout.figures / name)]


def _gives(job: Job, files: dict[Path, bool]) -> None:
    """All the files that a job can write, and whether it does under this config."""
    job.owns, job.outputs = list(files), [path for path, wanted in files.items() if wanted]
