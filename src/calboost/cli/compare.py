"""calboost compare: `calboost.compare`, with a folder and a terminal."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from calboost.core.errors import worded


def add_arguments(parser: argparse.ArgumentParser) -> None:
    from calboost.cli.flags import FILE, add_flags
    from calboost.keys.commands import Bounded, Trial
    from calboost.keys.table import Format, Meaning, Money, Use

    parser.add_argument("file", metavar="FILE", help=FILE)
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="By default calboost-NAME, after the file."
    )
    add_flags(parser, Meaning, Money, Trial, Use, Format, Bounded)


def run(file: str, out: Path | None, **options: Any) -> None:
    from calboost.comparing.compare import compare
    from calboost.comparing.output import Output
    from calboost.comparing.request import FLAGS, name_for
    from calboost.support import progress

    with worded(FLAGS), progress.shown(as_a_bar=sys.stderr.isatty()):
        if out is None:
            out = Path(f"calboost-{name_for(file)}")
            Output(out).check_it_is_for(file)
        comparison = compare(file, out=out, on_answer=_say, **options)
    print(f"\n{comparison.where_it_is(out)}")


def _say(answer: str) -> None:
    with suppress(OSError):  # a reader that has left, as under `| head`, must not cost the model
        print(answer, flush=True)
