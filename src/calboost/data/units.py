"""What ties rows together, and so must be respected by a split: groups and times."""

from typing import NamedTuple

import numpy as np

from calboost.core.rows import Selection


class Units(NamedTuple):
    """Each row's group, and its place in time, as whole numbers."""

    group: np.ndarray | None = None
    time: np.ndarray | None = None

    def of(self, rows: Selection) -> "Units":
        group = None if self.group is None else self.group[rows]
        time = None if self.time is None else self.time[rows]
        return Units(group, time)

    @property
    def by(self) -> str:
        """Such as "group and time". It is empty if the rows are independent."""
        return " and ".join(name for name, unit in self._asdict().items() if unit is not None)


INDEPENDENT = Units()
