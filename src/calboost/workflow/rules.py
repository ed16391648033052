"""The plan in the terms that Snakemake's rules declare: inputs, outputs, commands and resources."""

import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from calboost.config.load import load
from calboost.errors import InputError
from calboost.files import PROJECT
from calboost.workflow import hooks, resources
from calboost.workflow.job import Job
from calboost.workflow.plan import Plan

SHELL = "{params.command:q} {threads}"


class Rules:
    """A job is named by a pattern such as "fit/{batch}", which the wildcards fill in."""

    def __init__(self, workflow: Any, overrides: dict[str, Any]) -> None:
        self._workflow = workflow
        # The rules name environment.yml, but must run in the environment that their keys describe.
        deployment = workflow.deployment_settings
        deployment.deployment_method = {
            m for m in deployment.deployment_method if m.name != "CONDA"
        }
        sys.path.insert(0, os.getcwd())  # a user's own classifier may be a module here
        studies = [PROJECT / "workflow/studies", Path("workflow/studies")]
        typed = workflow.config_settings.config
        try:
            self.plan = Plan(load(Path("config.yaml"), studies, overrides, typed))
        except (InputError, OSError) as error:
            print(f"Error: {error}", file=sys.stderr, flush=True)
            os._exit(1)  # Snakemake would add a traceback to any exception
        gc.freeze()  # or every collection, and the exit, would go through all that was imported

    def _job(self, pattern: str, wildcards: Any) -> Job:
        return self.plan.jobs[pattern.format(**wildcards)]

    def after(self, pattern: str) -> Callable[[Any], list[str]]:
        """A job's inputs. Asking for them forces the job to run, unless its receipt is current."""

        def inputs(wildcards: Any) -> list[str]:
            job = self._job(pattern, wildcards)
            if not job.current():
                self._workflow.dag.forcefiles.add(job.receipt.as_posix())
            return [path.as_posix() for path in job.after]

        return inputs

    def receipt(self, pattern: str) -> str:
        return self.plan.layout.receipt(pattern).as_posix()

    def log(self, pattern: str) -> str:
        return self.plan.layout.log(pattern).as_posix()

    def outputs(self, name: str) -> list[str]:
        return [path.as_posix() for path in self.plan.jobs[name].outputs]

    def command(self, pattern: str) -> Callable[[Any], list[str]]:
        def words(wildcards: Any) -> list[str]:
            order = hooks.order_file(self.plan, self._job(pattern, wildcards))
            return [sys.executable, "-m", "calboost.workflow", order.as_posix()]

        return words

    @property
    def small_files(self) -> bool:
        prepares = (job for job in self.plan.jobs.values() if job.step == "prepare")
        return max(map(resources.file_megabytes, prepares)) < resources.LOCAL_MB

    def prepare_threads(self, wildcards: Any) -> int:
        return min(2, len(self._job("prepare/{batch}", wildcards).arguments["datasets"]))

    def prepare_needs(self, estimate: Callable[[Job], int]) -> Callable[..., int]:
        """A second attempt asks for twice as much."""
        return lambda wildcards, attempt: (
            attempt * estimate(self._job("prepare/{batch}", wildcards))
        )

    def fit_needs(self, estimate: Callable[[Job, int], int]) -> Callable[..., int]:
        def needs(wildcards: Any, input: Any, threads: int, attempt: int) -> int:
            return attempt * estimate(self._job("fit/{batch}", wildcards), threads)

        return needs

    def fit_threads(self, wildcards: Any, input: Any) -> int:
        job = self._job("fit/{batch}", wildcards)
        return resources.fit_threads(job, alone=job.arguments["datasets"] == self.plan.datasets)
