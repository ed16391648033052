"""What a job tells the command that started Snakemake, as lines of JSON on standard error.

Under plain `snakemake` no one listens, so a job writes plain lines there instead.
"""

import json
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from calboost import progress
from calboost.display import Display
from calboost.support.files import Plain

LISTENING = "CALBOOST_LISTENING"  # which that command sets
MARK = "\N{INFORMATION SEPARATOR TWO}"  # opens an event, as in RFC 7464


@contextmanager
def connected(doing: str) -> Iterator[None]:
    """Around all of a job's work, which begins with what it is `doing`."""
    if os.environ.get(LISTENING):
        logging.basicConfig(handlers=[progress.Messages(lambda text: send(message=text))])
        logging.captureWarnings(True)
        progress.display = lambda status: send(status=status)
        progress.show(progress.Status(doing))
        yield
        return
    logging.basicConfig(format="%(message)s")
    with Display(doing, bar=False) as display:  # jobs side by side cannot share a bar
        progress.display = display.update
        yield


def send(**event: object) -> None:
    if os.environ.get(LISTENING):
        sys.stderr.write(f"{MARK}{json.dumps(event)}\n")
        sys.stderr.flush()


def read(line: str) -> Plain:
    """It is empty if the line is Snakemake's own."""
    _, _, event = line.partition(MARK)
    try:
        return dict(json.loads(event))
    except ValueError:
        return {}
