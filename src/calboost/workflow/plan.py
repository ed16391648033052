"""From the config to what the rules need: their datasets, their settings and their outputs."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from snakemake.exceptions import WorkflowError

from calboost.config.experiment import experiment_of, published_datasets
from calboost.config.load import load
from calboost.config.model import DEFAULT_STUDY, Config
from calboost.core.errors import InputError
from calboost.evaluation.results import SHIPPED
from calboost.keys.table import Dataset
from calboost.report.comparison.cautions import of_the_config
from calboost.report.contents import CONTENTS
from calboost.report.page import documents_of
from calboost.support.digests import digest, file_digest
from calboost.support.files import PROJECT, Plain
from calboost.support.remote import Remote
from calboost.workflow import resources
from calboost.workflow.folder import Folder
from calboost.workflow.jobs.download import write_request
from calboost.workflow.provenance import (
    import_paths,
    is_edited,
    own_metrics,
    provenance_of,
    standalone,
)
from calboost.workflow.settings import Settings, as_yaml

PLACES = {"path", "urls", "sha256", "parts", "test", "source"}
MIRROR = "data/mirror"  # in an archive
DOWNLOADS = Path("data/raw")
PLAIN_NAME = r"[A-Za-z0-9][A-Za-z0-9_-]*"
SHARES = "validation", "test", "folds"  # what decides whether a dataset has enough rows
STUDIES = PROJECT / "workflow/studies"


class Wildcards(Protocol):
    dataset: str


def plan_for(overrides: Plain) -> "Plan":
    """For the config.yaml of the working folder, under what Snakemake's command line gives."""
    sys.path.insert(0, os.getcwd())  # a user's own classifier may be a module here
    try:
        return Plan(load(Path("config.yaml"), [STUDIES, Path("workflow/studies")], overrides))
    except (InputError, OSError) as error:
        raise WorkflowError(str(error)) from None


def contents_for(config: Config) -> str:
    """A config with one dataset is about that table, unless it is a part of a paper's study."""
    if len(config.datasets) > 1 or config.is_varied:
        return "study"
    [dataset] = config.datasets.values()
    is_for_use = config.save is not None or dataset.by is not None
    return "one table" if is_for_use or not published_datasets(config) else "study"


def wildcard(dataset: str) -> str:
    """A dataset's name in paths: its own where that is plain, so that no shell sees an odd one."""
    return dataset if re.fullmatch(PLAIN_NAME, dataset) else f"_{digest(dataset)}"


def as_pattern(path: str) -> Callable[[Wildcards], str]:
    """A parameter that keeps its wildcard, which the job fills with each dataset."""
    return lambda wildcards: str(path)


def download_path(dataset: str, remote: Remote) -> Path:
    """Another address or checksum is another file."""
    return DOWNLOADS / wildcard(dataset) / digest(remote.identity) / remote.filename


class Plan:
    """Making one writes the jobs' settings, where they are new. It changes no result."""

    def __init__(self, config: Config) -> None:
        self._began = time.time()
        self.config = config
        self.experiment = experiment_of(config)
        self._below = "" if config.study == DEFAULT_STUDY else config.study
        self.folder = Folder(below=self._below)
        self._contents = contents_for(config)
        self._names = {wildcard(name): name for name in sorted(config.datasets)}
        self._megabytes = {dataset: self._size(name) for dataset, name in self._names.items()}
        self._settings: dict[str, Settings] = {}  # by job, such as "fit/heart"

        for dataset in self.datasets:
            self._plan_prepare(dataset)
            self._plan_fit(dataset)
        self._plan_results()
        self._plan_archive()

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
    def tables(self) -> list[Path]:
        return list(map(self.folder.table, CONTENTS[self._contents].tables_of(self.experiment)))

    @property
    def figures(self) -> list[str]:
        return [drawing.name for drawing in CONTENTS[self._contents].figures_of(self.experiment)]

    @property
    def documents(self) -> list[Path]:
        return [self.folder.results / name for name in documents_of(self.experiment)]

    @property
    def missing_model(self) -> list[Path]:
        """Snakemake removes a job's outputs before it starts, so a model in use is none."""
        return [self.folder.model] if self.saves and not self.folder.model.exists() else []

    def start(self) -> None:
        """Warn before the wait, and clear away what a killed run left."""
        for notice in of_the_config(self.experiment):
            print(f"Warning: {notice}", file=sys.stderr)
        self.folder.clear_litter()

    def end(self) -> None:
        """Snakemake's own account is long, so end on this run's verdict, or on why it failed."""
        for path in (self.folder.store / "verdict.txt", self.folder.store / "model.txt"):
            if self._is_new(path):
                print(f"\n{path.read_text('utf-8')}", flush=True)
        for log in filter(self._is_new, sorted(self.folder.logs.rglob("*.log"))):
            if cause := re.search(r"(?ms)^Error: .*", log.read_text("utf-8")):
                print(f"\n{cause[0]}", file=sys.stderr, end="")

    def _is_new(self, path: Path) -> bool:
        return path.exists() and path.stat().st_mtime > self._began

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
        self,
        job: str,
        keys: Plain,
        after: Sequence[str] = (),
        files: Sequence[Path] = (),
        runs: Sequence[str] = (),
    ) -> None:
        earlier = [self._settings[name] for name in after]
        folder = self.folder.store / "settings" / job
        self._settings[job] = Settings.write(folder, keys, earlier, files, runs)

    def _plan_prepare(self, dataset: str) -> None:
        name = self._names[dataset]
        downloads = self._downloads(name)
        for path, remote in downloads.items():
            write_request(path, name, remote, self.config.mirrors, self.config.limits.of_downloads)
        splittings = [protocol.splitting for protocol in self.experiment.protocols.values()]
        shares = [{key: getattr(one, key) for key in SHARES} for one in splittings]
        keys = {
            "dataset": name,
            "keys": _with_files(self.config.dataset(name), range(len(self._files(name)))),
            "limits": self.config.limits.model_dump(exclude={"download_mb", "timeout_s"}),
            "paths": [path.as_posix() for path in self._files(name)],
            "downloads": [path.as_posix() for path in downloads],
            "shares": list({str(keys): keys for keys in shares}.values()),
        }
        local = [path for path in self._files(name) if path not in downloads]
        self._add(f"prepare/{dataset}", keys, files=local)

    def _plan_fit(self, dataset: str) -> None:
        keys = {"experiment": self.experiment.for_fitting(self._names[dataset]).plain()}
        self._add(f"fit/{dataset}", keys, [f"prepare/{dataset}"], runs=import_paths(self.config))

    def _plan_results(self) -> None:
        common: Plain = {"below": self._below, "contents": self._contents}
        common["datasets"] = self.datasets
        in_order = common | {"experiment": self.experiment.in_order().plain()}
        as_listed = common | {"experiment": self.experiment.plain()}
        scoring = {
            "published": self._shipped("figures_2015", "brier_areas_2016"),
            "described": json.loads(json.dumps(self.config.described(), sort_keys=True)),
        }
        fits = [f"fit/{dataset}" for dataset in self.datasets]
        self._add("score", in_order | scoring, fits, runs=own_metrics(self.config))
        self._add("scored", in_order, ["score"])
        self._add("predictions", in_order | {"rows": self.config.predictions}, ["score"])
        self._add("figures", as_listed, ["score"])

        provenance = provenance_of(self.config)._replace(
            as_shipped=self._is_as_shipped(),
            model=self.folder.model.as_posix() if self.saves else None,
        )
        reporting: Plain = {"provenance": provenance._asdict()}
        if self.experiment.replicates == 2015:  # the page sets our readings side by side
            reporting["references"] = self._shipped(
                "paper_summary", "reconstructed_summary", "seeds_summary"
            )
        self._add("report", as_listed | reporting, ["figures"])

    def _plan_archive(self) -> None:
        """Its config names the data files that it holds, and so no folder or password of ours."""
        config: Plain = standalone(self.config) | {"mirrors": [MIRROR]}
        data: dict[str, str] = {}
        for dataset, name in self._names.items():
            keys = config["datasets"][name]
            files = self._files(name)
            if keys == "built-in":
                data |= {f"{MIRROR}/{path.name}": path.as_posix() for path in files}
            elif files:
                copies = [
                    f"data/local/{dataset}/{k}/{path.name}" for k, path in enumerate(files, 1)
                ]
                data |= {copy: path.as_posix() for copy, path in zip(copies, files)}
                source = {"source": keys["source"]} if "source" in keys else {}
                config["datasets"][name] = _with_files(self.config.datasets[name], copies) | source

        keys = self._settings["scored"].keys | {"config": as_yaml(config), "data": data}
        runs = [*import_paths(self.config), *own_metrics(self.config)]
        self._add("archive", keys, ["score"], runs=runs)

    def _is_as_shipped(self) -> bool:
        if is_edited(PROJECT, "config.yaml", f"workflow/studies/{self.config.study}.yaml"):
            return False
        try:
            shipped = load(PROJECT / "config.yaml", [STUDIES], {"study": self.config.study})
        except InputError:  # the study is the user's own
            return False
        return shipped.model_copy(update={"mirrors": self.config.mirrors}) == self.config

    def _shipped(self, *names: str) -> list[str]:
        return [file_digest(SHIPPED[name]) for name in names]


def _with_files(dataset: Dataset, files: Sequence[object]) -> Plain:
    """Its keys, with these in place of its paths and addresses, which may hold a password."""
    keys = dataset.model_dump(mode="json", exclude_defaults=True, exclude=PLACES)
    own = len(files) - len(dataset.test)
    return keys | {"path": list(files[:own]), "test": list(files[own:])}
