"""The types of the estimators' parameters."""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import BaseCrossValidator

Label = Hashable
Seed = int | np.random.RandomState | None
Folds = int | BaseCrossValidator | Iterable[tuple[ArrayLike, ArrayLike]] | None
