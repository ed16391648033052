"""What every rule runs: python -m calboost.workflow JOB --log FILE --NAME VALUE ..."""

import argparse
import logging
import os
import signal
import sys
import traceback
from collections.abc import Callable
from importlib import import_module
from inspect import signature
from pathlib import Path

from calboost.core.errors import InputError
from calboost.support import progress
from calboost.support.garbage import collect_rarely
from calboost.workflow.settings import Settings

# These have a module each in `jobs`, so that they import only what they use.
PER_DATASET = "download", "prepare", "fit"
THREAD_POOLS = "OMP", "OPENBLAS", "MKL", "NUMBA"

# With these, NumPy's `exp` has another last digit, and scikit-learn's AdaBoost then breaks ties
# the other way. NumPy renamed them in 2.4, and passes over the names that it does not know.
AVX_512 = "X86_V4 AVX512F AVX512CD AVX512_SKX AVX512_CLX AVX512_CNL AVX512_ICL AVX512_SPR"

log = logging.getLogger("calboost")


class Pattern(str):
    """A path with the wildcard {dataset} in it."""

    def files(self, datasets: list[str]) -> list[Path]:
        return [Path(self.replace("{dataset}", dataset)) for dataset in datasets]


def main(job: str, *words: str) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # at once: a file is either whole or not there
    collect_rarely()
    # A job spends its threads itself, and its numbers must not depend on how many it has.
    os.environ.update({f"{pool}_NUM_THREADS": "1" for pool in THREAD_POOLS})
    _do_without_avx_512()
    module = import_module(f"calboost.workflow.jobs.{job if job in PER_DATASET else 'results'}")
    run = getattr(module, job)
    arguments = vars(_parser(run).parse_args(words))
    log.addHandler(logging.FileHandler(arguments.pop("log"), "w", "utf-8"))
    with progress.shown(as_a_bar=False):  # jobs side by side cannot share one
        try:
            _run(run, arguments)
        except (InputError, OSError) as error:
            log.error("Error: %s", error)
            return 1
        except Exception:
            log.error("Error: the job %s crashed.\n%s", job, traceback.format_exc().rstrip())
            return 1
    return 0


def _do_without_avx_512() -> None:
    """Before NumPy is imported. It refuses to be told both what to use and what not to."""
    if not os.environ.get("NPY_ENABLE_CPU_FEATURES"):
        disabled = os.environ.get("NPY_DISABLE_CPU_FEATURES", "")
        os.environ["NPY_DISABLE_CPU_FEATURES"] = f"{disabled} {AVX_512}".strip()


def _parser(run: Callable[..., None]) -> argparse.ArgumentParser:
    """A flag for each of the job's parameters. A list of files is given by its pattern."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--log", type=Path, required=True)
    readers: dict[object, Callable[[str], object]] = {
        Settings: lambda text: Settings.read(Path(text)),
        list[Path]: Pattern,
    }
    for name, parameter in signature(run).parameters.items():
        kind = parameter.annotation
        parser.add_argument(f"--{name}", type=readers.get(kind, kind), required=True)
    return parser


def _run(run: Callable[..., None], arguments: dict[str, object]) -> None:
    settings = arguments.get("settings")
    if not isinstance(settings, Settings):
        run(**arguments)
        return
    for name, value in arguments.items():
        if isinstance(value, Pattern):
            arguments[name] = value.files(settings.keys["datasets"])
    settings.verify()
    settings.remove_others()
    run(**arguments)
    settings.verify()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
