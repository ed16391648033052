"""Which columns a method leans on: how much worse it predicts test rows once each is shuffled."""

import numpy as np

from calboost.boosting.options import Recipe
from calboost.data.split import TEST
from calboost.experiment.predict import Repeat

CELLS = 3_000_000  # the test rows used, times the square of the columns
FEWEST, MOST, REPEATS = 100, 5000, 3


def drivers(recipe: Recipe, repeats: list[Repeat]) -> np.ndarray:
    """By column, the rise in the Brier score."""
    X, y = repeats[0].data.X, repeats[0].data.y
    count, rises = int(np.clip(CELLS // X.shape[1] ** 2, FEWEST, MOST)), []
    for repeat in repeats[-(REPEATS if len(y) < 10 * MOST else 1) :]:
        [model], rng = repeat.fit([recipe]), np.random.RandomState(repeat.seed)
        rows = rng.permutation(np.flatnonzero(repeat.roles == TEST))[:count]
        errors = [np.mean((model.probability(X[rows]) - y[rows]) ** 2)]
        for j in range(X.shape[1]):
            shuffled = X[rows]
            shuffled[:, j] = np.roll(shuffled[:, j], 1)  # the rows are in random order already
            errors.append(np.mean((model.probability(shuffled) - y[rows]) ** 2))
        rises.append(np.subtract(errors[1:], errors[0]))
    return np.asarray(np.mean(rises, axis=0))
