"""calboost recalibrate: a saved model's `recalibrate`, from a file to a new model."""

import argparse
import sys
from pathlib import Path
from typing import Any

from calboost.cli.predict import model_in
from calboost.core.errors import worded
from calboost.core.notice import ByFlag
from calboost.deciding.targets import check_target
from calboost.support.files import write_together


def add_arguments(parser: argparse.ArgumentParser) -> None:
    from calboost.cli.flags import FILE, add_flags
    from calboost.keys.commands import Bounded
    from calboost.keys.table import Format, Money

    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="The model.json in use. It is never changed.")
    add("file", metavar="FILE", help=f"{FILE} It must have the label.")
    add("--out", type=Path, metavar="NEW.json", required=True, help="The model to write.")
    add_flags(parser, Money, Format, Bounded)


def run(model: Path, file: str, out: Path, **options: Any) -> None:
    from calboost.deciding.model_file import content_of, load
    from calboost.deciding.recalibration import recalibrate
    from calboost.keys.base import validate_options
    from calboost.keys.commands import DecideKeys, RecalibrateKeys
    from calboost.report.deciding.account import of_recalibrating
    from calboost.support import progress

    model = model_in(model)
    wording = ByFlag([*RecalibrateKeys.model_fields, "out"])
    with worded(wording), progress.shown(as_a_bar=sys.stderr.isatty()):
        keys = validate_options(options, DecideKeys)
        check_target(out, "out", inputs=[model, file])
        done = recalibrate(load(model), file, keys)
    write_together({out: content_of(done.saved)})
    print(f"{of_recalibrating(done, wording)}\n\nModel: {out}")
