"""What every rule runs: python -m calboost.workflow STEP --log FILE --NAME VALUE ..."""

import argparse
import gc
import logging
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import get_args, get_origin

from calboost.core.errors import InputError
from calboost.starting import importing
from calboost.support.files import write_text
from calboost.workflow import events
from calboost.workflow.messages import failure_file, wording
from calboost.workflow.settings import Settings

THREAD_POOLS = "OMP", "OPENBLAS", "MKL", "NUMBA"
DOING = {
    "download": "Downloading",
    "prepare": "Reading",
    "fit": "Fitting",
    "score": "Scoring",
    "model": "Fitting the final model",
    "figures": "Drawing",
    "report": "Writing the report",
}

log = logging.getLogger("calboost")


def main(step: str, *words: str) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # at once: a file is either whole or not there
    with events.connected(DOING.get(step, "Working")):
        return _job(step, words)


def _job(step: str, words: Sequence[str]) -> int:
    with importing(one_thread=THREAD_POOLS):
        run = import_module(f"calboost.workflow.steps.{step}").run
    arguments = vars(_parser(run).parse_args(words))
    log_file = arguments.pop("log")
    log.setLevel(logging.INFO)
    log.addHandler(logging.FileHandler(log_file, "w", "utf-8"))
    try:
        _run(run, arguments)
    except InputError as error:
        cause = error.worded(wording())
    except OSError as error:
        cause = str(error)
    except Exception:
        cause = f"the step {step} crashed.\n{traceback.format_exc().rstrip()}"
    else:
        events.send(finished=step)
        gc.freeze()  # or the exit would go through all that was imported
        return 0
    log.error("Error: %s", cause)
    write_text(failure_file(log_file), f"Error: {cause}\n")
    return 1


def _parser(run: Callable[..., None]) -> argparse.ArgumentParser:
    """A flag for each of the step's parameters."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--log", type=Path, required=True)
    for name, parameter in signature(run).parameters.items():
        kind = parameter.annotation
        if get_origin(kind) is list:
            parser.add_argument(f"--{name}", type=get_args(kind)[0], nargs="*", required=True)
        elif kind is Settings:
            parser.add_argument(f"--{name}", type=lambda text: Settings.read(Path(text)))
        else:
            parser.add_argument(f"--{name}", type=kind, required=True)
    return parser


def _run(run: Callable[..., None], arguments: dict[str, object]) -> None:
    settings = arguments.get("settings")
    if not isinstance(settings, Settings):
        run(**arguments)
        return
    settings.verify()
    settings.remove_others()
    run(**arguments)
    settings.verify()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
