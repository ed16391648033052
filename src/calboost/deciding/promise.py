"""What a model's test led its user to expect of new rows."""

from typing import NamedTuple, Self

import numpy as np

from calboost.deciding.audit import Audit
from calboost.evaluation.intervals import Estimate


class Promise(NamedTuple):
    """Amounts are per row, with no limit on the rows that are acted on."""

    saving: float  # against doing nothing
    gain: float  # over the featureless rule
    gain_error: float  # its standard error, or 0 if the test gave none
    gain_deviation: float  # among the rows
    share: float  # of positives, which the model assumes
    share_error: float

    @classmethod
    def of(cls, tested: Audit, saving: float, gain: Estimate, share: float) -> Self:
        deviation = np.sqrt(tested.cases.mean((tested.gains - tested.gain.mean) ** 2))
        of_the_share = tested.cases.estimate(tested.rows.y)
        numbers = saving, gain.mean, gain.error, deviation, share, of_the_share.error
        return cls(*np.nan_to_num(numbers).tolist())
