"""From the config to what the rules need: their datasets, their settings and their outputs."""

import gc
import json
import os
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Protocol

from calboost.config.cautions import cautions
from calboost.config.experiment import experiment_of, published_datasets
from calboost.config.load import DEFAULT_STUDY, load
from calboost.config.model import Config
from calboost.core.errors import InputError, is_import_path, without_passwords
from calboost.report.comparison.views import VIEWS
from calboost.report.drawing import drawings
from calboost.report.panels import files_of
from calboost.report.provenance import commit, is_edited
from calboost.support.digests import file_digest
from calboost.support.files import Plain
from calboost.support.remote import Remote
from calboost.workflow import imports, resources
from calboost.workflow.layout import PROJECT, Layout, download_path, wildcard
from calboost.workflow.settings import Settings, as_yaml
from calboost.workflow.steps.download import write_request
from calboost.workflow.tables import SHIPPED, all_tables

SHARES = "validation", "test", "folds"  # what decides whether a dataset has enough rows
STUDIES = PROJECT / "workflow/studies"
LATEX = ["protocol", *VIEWS]


class Wildcards(Protocol):
    dataset: str


def plan_or_exit(overrides: Plain) -> "Plan":
    """For the config.yaml of the working folder, under what Snakemake's command line gives."""
    sys.path.insert(0, os.getcwd())  # a user's own classifier may be a module here
    studies = [STUDIES, Path("workflow/studies")]
    try:
        plan = Plan(load(Path("config.yaml"), studies, overrides))
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr, flush=True)
        os._exit(1)  # Snakemake would add a traceback to any exception
    gc.freeze()  # or every collection, and the exit, would go through all that was imported
    return plan


def all_outputs(layout: Layout) -> list[Path]:
    """Every file that a run with any config may write for its user, the model and page first."""
    tables = [f"{name}.csv" for name in all_tables()]
    latex = [f"latex/{name}.tex" for name in LATEX]
    results = ["config.yaml", "protocol.json", "predictions.parquet", *tables, *latex]
    figures = [path for name in drawings() for path in files_of(layout.figures / name)]
    return [layout.model, layout.report, *(layout.results / name for name in results), *figures]


class Plan:
    """Making one writes the jobs' settings, where they are new. It changes no result."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.experiment = experiment_of(config)
        self.cautions = cautions(self.experiment)
        self.layout = Layout(config.study)
        self._names = {wildcard(name): name for name in sorted(config.datasets)}
        self._megabytes = {dataset: self._size(name) for dataset, name in self._names.items()}
        self._settings: dict[str, Settings] = {}  # by job, such as "fit/heart"

        for dataset in self.datasets:
            self._plan_prepare(dataset)
            self._plan_fit(dataset)
        self._plan_results()

    @property
    def datasets(self) -> list[str]:
        """The values of the wildcard."""
        return list(self._names)

    def settings(self, job: str) -> Callable[[Wildcards], Path]:
        """An input function, for a job such as "score" or "fit/{dataset}"."""

        def path(wildcards: Wildcards) -> Path:
            return self._settings[job.format_map(vars(wildcards))].path

        return path

    def files(self, wildcards: Wildcards) -> list[Path]:
        """A dataset's data files, less any that Snakemake would stumble on; `prepare` explains."""
        name = self._names[wildcards.dataset]
        downloads = self._downloads(name)
        return [
            path
            for path in self._files(name)
            if path in downloads or (path.is_file() and not set("{}") & set(str(path)))
        ]

    @property
    def downloads(self) -> list[Path]:
        return [path for name in self.config.datasets for path in self._downloads(name)]

    @property
    def has_small_files(self) -> bool:
        return max(self._megabytes.values()) < resources.LOCAL_MB

    def place_by_size(self, wildcards: Wildcards) -> int:
        """From 1 for the smallest dataset. If the largest go first, no core idles at the end."""
        smallest_first = sorted(self.datasets, key=self._megabytes.__getitem__)
        return 1 + smallest_first.index(wildcards.dataset)

    @property
    def tables(self) -> list[str]:
        return [name for name, table in all_tables().items() if table.when(self.experiment)]

    @property
    def figures(self) -> list[str]:
        return [name for name, drawing in drawings().items() if drawing.when(self.experiment)]

    @property
    def latex(self) -> list[str]:
        return LATEX

    @property
    def saves(self) -> bool:
        wanted = self.config.save is not None
        return wanted and any(method.can_be_saved for method in self.config.methods)

    def _files(self, name: str) -> list[Path]:
        return [
            download_path(name, source) if isinstance(source, Remote) else Path(source).expanduser()
            for source in self.config.datasets[name].sources
        ]

    def _size(self, name: str) -> float:
        """In megabytes, as far as it can be known before any download."""
        downloads = self._downloads(name)
        total = 0.0
        for path in self._files(name):
            copies = downloads[path].copies(self.config.mirrors) if path in downloads else []
            total += max(resources.megabytes([copy]) for copy in (path, *copies))
        return total

    def _downloads(self, name: str) -> dict[Path, Remote]:
        sources = self.config.datasets[name].sources
        return {download_path(name, s): s for s in sources if isinstance(s, Remote)}

    def _add(
        self, job: str, keys: Plain, after: list[str] | None = None, files: list[Path] | None = None
    ) -> None:
        step, _, _ = job.partition("/")
        earlier = [self._settings[name] for name in after or []]
        folder = self.layout.store / "settings" / job
        self._settings[job] = Settings.write(folder, step, keys, earlier, files or [])

    def _plan_prepare(self, dataset: str) -> None:
        name = self._names[dataset]
        downloads = self._downloads(name)
        for path, remote in downloads.items():
            write_request(path, name, remote, self.config.mirrors, self.config.limits.of_downloads)
        splittings = [protocol.splitting for protocol in self.experiment.protocols.values()]
        shares = [{key: getattr(one, key) for key in SHARES} for one in splittings]
        keys = {
            "dataset": name,
            "spec": asdict(self.config.spec(name)),
            "paths": [path.as_posix() for path in self._files(name)],
            "downloads": [path.as_posix() for path in downloads],
            "shares": list({str(keys): keys for keys in shares}.values()),
        }
        local = [path for path in self._files(name) if path not in downloads]
        self._add(f"prepare/{dataset}", keys, files=local)

    def _plan_fit(self, dataset: str) -> None:
        name = self._names[dataset]
        alone = self.experiment.for_fitting(name)
        classifiers = {path: imports.location(path) for path in self._import_paths()}
        keys = {"experiment": alone.plain(), "classifiers": classifiers}
        self._add(f"fit/{dataset}", keys, after=[f"prepare/{dataset}"])
        imports.bring_up_to_date(self.layout.store / f"imports/{dataset}.json")

    def _plan_results(self) -> None:
        in_order = {"experiment": self.experiment.in_order().plain()}
        as_listed = {"experiment": self.experiment.plain()}
        published = {"published": self._shipped("figures_2015", "brier_areas_2016")}
        described = json.loads(json.dumps(self.config.described(), sort_keys=True))
        fits = [f"fit/{dataset}" for dataset in self.datasets]
        own_metrics = sorted(set(filter(is_import_path, self.experiment.metrics)))
        of_scoring = {"described": described, "own_metrics": imports.state_of(own_metrics)}

        self._add("score", in_order | published | of_scoring, after=fits)
        self._add("model", in_order, after=["score"])
        self._add("predictions", {}, after=["score"])
        self._add("figures", as_listed, after=["score"])
        about_the_run = {
            "study": None if self.config.study == DEFAULT_STUDY else self.config.study,
            "commit": commit(PROJECT),
            "effective_config": without_passwords(as_yaml(self.config.effective())),
            "standalone_config": without_passwords(as_yaml(self._standalone())),
            "classifiers": [*self._import_paths(), *own_metrics],
            "model": self.layout.model.as_posix() if self.saves else None,
            "as_shipped": self._is_as_shipped(),
            "addresses": {name: self._addresses(name) for name in self.config.datasets},
            "cautions": json.loads(json.dumps(list(map(asdict, self.cautions)))),
        }
        if self.experiment.replicates == 2015:  # the page sets the two readings side by side
            about_the_run["references"] = self._shipped(
                "paper_summary", "reconstructed_summary", "seeds_summary"
            )
        self._add("report", as_listed | about_the_run, after=["figures"])

    def _is_as_shipped(self) -> bool:
        if is_edited(PROJECT, "config.yaml", f"workflow/studies/{self.config.study}.yaml"):
            return False
        try:
            shipped = load(PROJECT / "config.yaml", [STUDIES], {"study": self.config.study})
        except InputError:  # the study is the user's own
            return False
        return shipped.model_copy(update={"mirrors": self.config.mirrors}) == self.config

    def _addresses(self, name: str) -> list[str]:
        return [without_passwords(remote.urls[0]) for remote in self._downloads(name).values()]

    def _import_paths(self) -> list[str]:
        return sorted({path for method in self.config.methods for path in method.import_paths()})

    def _shipped(self, *names: str) -> list[str]:
        return [file_digest(SHIPPED[name]) for name in names]

    def _standalone(self) -> Plain:
        """The config as a user would write it, with no study to lay over it."""
        keys = self.config.effective()
        keys["datasets"] |= dict.fromkeys(published_datasets(self.config), "built-in")
        del keys["study"]
        return keys
