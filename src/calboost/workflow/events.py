"""What a job tells the command that started Snakemake, as lines of JSON on standard error.

Under plain `snakemake` no one listens, and a job only writes its log there.
"""

import json
import logging
import os
import sys

from calboost import progress
from calboost.core.plain import Plain

LISTENING = "CALBOOST_LISTENING"  # which that command sets
MARK = "\N{INFORMATION SEPARATOR TWO}"  # opens an event, as in RFC 7464


def connect() -> None:
    """In a job, before it says anything."""
    if not os.environ.get(LISTENING):
        logging.basicConfig(format="%(message)s")
        return
    logging.basicConfig(handlers=[progress.Messages(lambda text: send(message=text))])
    logging.captureWarnings(True)
    progress.display = lambda status: send(status=status)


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
