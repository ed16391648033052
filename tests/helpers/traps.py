"""Made-up tables with traps, and the keys that avoid them."""

import numpy as np
import pandas as pd
from scipy.special import expit

FIRST_DAY = pd.Timestamp("2023-01-01")


def days(numbers, form="%Y-%m-%d"):
    return (FIRST_DAY + pd.to_timedelta(np.asarray(numbers), "D")).strftime(form)


ROWS = 900

QUICK = {"methods": "calibrated", "cost": 2, "repeats": 1}


def made_up(seed=0, size=1, effect=0.0, drift=0.0):
    """Cases of `size` rows in order of time, which share an `effect` on the log odds."""
    rng = np.random.RandomState(seed)
    case = np.arange(ROWS) // size
    x = rng.randn(ROWS, 2).round(2)
    log_odds = x[:, 0] - 0.5 + effect * rng.randn(ROWS)[case] + drift * np.linspace(-1, 1, ROWS)
    y = (rng.rand(ROWS) < expit(log_odds)).astype(int)
    return pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "age": rng.randint(18, 80, ROWS), "y": y})


def shuffled(table):
    return table.sample(frac=1, random_state=0)


def sometimes(column, *values):
    """With each value in three rows of every forty."""
    place = np.arange(len(column)) % 40 // 3
    for k, value in enumerate(values):
        column = column.mask(place == k, value)
    return column


RNG = np.random.RandomState(1)

PLAIN = made_up()

TIED = made_up(size=5, effect=3)

DRIFTING = made_up(drift=1.5)

Y = PLAIN["y"]

ROW = np.arange(ROWS)

CASE = ROW // 5

HOLES = RNG.randint(1, 9, ROWS).cumsum()

COPIED = shuffled(pd.concat([PLAIN[:300]] * 3))

LONG_AGO = days(-RNG.randint(7000, 29000, ROWS))


TRAPS = {
    "a copy of the label": (PLAIN.assign(closed=Y), {"drop": ["closed"]}),
    "a reason for one class": (
        PLAIN.assign(why=np.where((Y == 1) & (ROW % 2 == 0), "price", "")),
        {"drop": ["why"]},
    ),
    "one of thirty reasons": (
        PLAIN.assign(why=np.where(Y == 1, [f"r{k % 30}" for k in ROW], "stayed")),
        {"drop": ["why"]},
    ),
    "a stand-in for one class": (
        PLAIN.assign(calls=np.where(Y == 1, ROW % 9, 999)),
        {"missing": ["calls=999"], "drop": ["calls"]},
    ),
    "999": (PLAIN.assign(age=sometimes(PLAIN["age"], 999)), {"missing": ["age=999"]}),
    "-200 below a wide range": (
        PLAIN.assign(gas=sometimes(pd.Series(RNG.randint(2, 1500, ROWS)), -200)),
        {"missing": ["gas=-200"]},
    ),
    "several codes": (
        PLAIN.assign(age=sometimes(PLAIN["age"], 997, 998, 999)),
        {"missing": ["age=999", "age=998", "age=997"]},
    ),
    "row numbers with holes": (PLAIN.assign(n=HOLES + 5000), {"drop": ["n"]}),
    "those, shuffled": (shuffled(PLAIN.assign(n=HOLES)), {"drop": ["n"]}),
    "those, far apart": (PLAIN.assign(n=RNG.randint(1, 400, ROWS).cumsum()), {"drop": ["n"]}),
    "an index that repeats": (PLAIN.assign(level_0=ROW % 300), {"drop": ["level_0"]}),
    "a repeating id": (shuffled(PLAIN.assign(customer_id=CASE)), {"group": ["customer_id"]}),
    "a few patients": (PLAIN.assign(patient=[f"p{k % 10}" for k in ROW]), {"group": ["patient"]}),
    "an id with a placeholder": (
        PLAIN.assign(user=np.where(ROW % 2, "guest", [f"u{k}" for k in CASE])),
        {"group": ["user"], "missing": ["user=guest"]},
    ),
    "two ids": (
        TIED.assign(order_id=CASE, user_id=np.minimum(ROW % 800, 799 - ROW % 800 // 700) // 2),
        {"group": ["order_id", "user_id"]},
    ),
    "a shared timestamp": (
        TIED.assign(at=days(CASE / 7, "%Y-%m-%d %H:%M")),
        {"group": ["at"]},
    ),
    "an account by another name": (
        shuffled(TIED.assign(ref=[f"k{k}" for k in CASE])),
        {"group": ["ref"]},
    ),
    "an income that marks a customer": (
        shuffled(TIED.assign(income=RNG.lognormal(10, 1, ROWS).round(2)[CASE])),
        {"group": ["income"], "keep": ["income"]},
    ),
    "copies": (COPIED, {"duplicates": "group"}),
    "copies but for an id": (COPIED.assign(id=ROW), {"duplicates": "group"}),
    "a few copies": (pd.concat([PLAIN, PLAIN[:40]]), {"duplicates": "group"}),
    "drift": (DRIFTING.assign(date=days(ROW)), {"time": "date"}),
    "drift, shuffled": (shuffled(DRIFTING.assign(on=days(ROW, "%d.%m.%Y"))), {"time": "on"}),
    "drift by month": (DRIFTING.assign(month=days(ROW // 3, "%Y-%m")), {"time": "month"}),
    "drift by a count of weeks": (DRIFTING.assign(week=ROW // 50), {"time": "week"}),
    "drift in Unix time": (
        shuffled(DRIFTING.assign(timestamp=1.7e9 + 9e4 * ROW)),
        {"time": "timestamp"},
    ),
    "drift beside a date of birth": (
        shuffled(DRIFTING.assign(born=LONG_AGO, date=days(ROW))),
        {"time": "date", "dates": ["born"], "as_of": "date"},
    ),
    "a slope that turns": (
        PLAIN.assign(a=PLAIN["a"] * np.where(ROW < ROWS / 2, 1, -1), date=days(ROW)),
        {"time": "date"},
    ),
}
