"""The table of calibrators. A new one is a module beside this, and a row here."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from calboost.core.calibrators.base import Calibrator, HeldOut
from calboost.core.calibrators.beta import Beta, beta
from calboost.core.calibrators.corrections import LogOdds
from calboost.core.calibrators.isotonic import Monotone, isotonic
from calboost.core.calibrators.own import Own, own
from calboost.core.calibrators.sigmoid import EVENNESS, STACKED_EVENNESS, Sigmoid, platt
from calboost.core.calibrators.venn_abers import VennAbers, venn_abers
from calboost.core.errors import is_import_path


class Calibration(NamedTuple):
    makes: type[Calibrator]
    fit: Callable[[HeldOut], Calibrator]
    words: str  # that follow "Its score is"
    holds_out: bool = True  # whether it needs rows that the members did not train on
    blends: bool = False  # whether it can weigh several members


def _sigmoid(evenness: float) -> Calibration:
    def fit(h: HeldOut) -> Sigmoid:
        return platt(h.s, h.y, h.weight, h.least_squares, evenness)

    return Calibration(Sigmoid, fit, "calibrated by a sigmoid", blends=True)


CALIBRATIONS = {
    "platt": _sigmoid(EVENNESS),
    "stacked": _sigmoid(STACKED_EVENNESS),
    "isotonic": Calibration(Monotone, isotonic, "calibrated by a freely rising curve"),
    "beta": Calibration(Beta, beta, "calibrated by a sigmoid whose two ends may bend differently"),
    "venn_abers": Calibration(
        VennAbers,
        venn_abers,
        "calibrated by a freely rising curve that is kept away from 0 and 1 where rows are few",
    ),
    "logistic_correction": Calibration(
        LogOdds,
        lambda held_out: LogOdds(held_out.tilt),
        "read as half the log odds, less any tilt that its start gave it",
        holds_out=False,
    ),
}


def calibration_named(name: str) -> Calibration:
    """A row, or the import path of the user's own."""
    if is_import_path(name):
        return Calibration(Own, partial(own, name), f"calibrated by {name}")
    return CALIBRATIONS[name]


def holds_out(calibration: str | None) -> bool:
    return calibration is not None and calibration_named(calibration).holds_out
