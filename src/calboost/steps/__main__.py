"""What each rule runs: python -m calboost.steps STEP SPEC --input ... --output ... --log FILE."""

import argparse
import gc
import importlib
import json
import logging
import os
import sys
from pathlib import Path

from calboost.errors import InputError
from calboost.steps import Job

THREAD_POOLS = ("OMP", "OPENBLAS", "MKL", "NUMBA")


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("step")
    parser.add_argument("spec", type=json.loads)
    parser.add_argument("--input", nargs="*", type=Path, default=[])
    parser.add_argument("--output", nargs="*", type=Path, default=[])
    parser.add_argument("--log", type=Path, required=True)
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    # A job spends its threads on repeats, so no library may start more.
    os.environ.update({f"{pool}_NUM_THREADS": "1" for pool in THREAD_POOLS})

    log = logging.getLogger("calboost")
    log.setLevel(logging.INFO)
    log.addHandler(logging.StreamHandler())
    log.addHandler(logging.FileHandler(args.log, "w", "utf-8"))
    subject = f"dataset {args.spec['name']}: " if "name" in args.spec else ""
    try:
        # A short job would spend a fifth of its time collecting garbage among its imports.
        gc.disable()
        step = importlib.import_module(f"calboost.steps.{args.step}")
        gc.freeze()
        gc.set_threshold(50_000)
        gc.enable()
        step.run(Job(args.spec, args.input, args.output, args.threads))
    except (InputError, OSError) as error:
        log.error("Error: %s%s", subject, error)
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception:
        log.exception("Error: %sthe step `%s` crashed.", subject, args.step)
        return 1
    gc.freeze()  # and as much again on the way out
    return 0


if __name__ == "__main__":
    sys.exit(main())
