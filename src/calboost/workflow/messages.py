"""How a job words what it tells the user, and where it leaves the cause of a failure."""

import os
from pathlib import Path

from calboost.config.wording import ByFlag
from calboost.core.notice import BY_NAME, Wording

FLAGS = "CALBOOST_FLAGS"  # set by a command whose user has seen its flags, and no config
COMMAND = "CALBOOST_COMMAND"  # that command, for the page to show
FAILED = ".failed"


def wording() -> Wording:
    keys = os.environ.get(FLAGS)
    return ByFlag(keys.split()) if keys else BY_NAME


def failure_file(log: Path) -> Path:
    return log.with_name(log.name + FAILED)
