"""Does `compare`, with no flag but the costs, promise what fresh rows give?

Each maker gives rows with their true probabilities `p`, either for the table or for later use.
"""

import time
import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.common import ROOT, Row
from calboost import compare
from calboost.config.load import catalogue
from calboost.data.guard import guard
from calboost.data.prepare import read
from calboost.keys.table import Dataset, Limits
from calboost.support.parallel import in_processes

CORES = 2
TABLES = 100
UNGUARDED = 20  # of them, which also run with the trap left in place
ROWS = 1500
FRESH_ROWS = 20_000
MISS, ACTION = 10, 4
DAYS = 720  # that a table spans. Fresh rows come from the next quarter as many
KEYS = {"miss_cost": MISS, "action_cost": ACTION, "methods": ["calibrated_blend"], "repeats": 1}
SHARED = ROOT.parent / "shared"


def plain(rng, fresh, size=1, shared=0.0, drift=lambda t, x: 0) -> pd.DataFrame:
    """Each case has `size` rows, with three columns in common and an effect of size `shared`."""
    rows = FRESH_ROWS if fresh else ROWS
    case = np.arange(rows) // size
    x = rng.randn(rows, 4)
    x[:, 1:] = x[case * size, 1:]
    t = np.sort(rng.rand(rows))[case * size]
    t = 1 + t / 4 if fresh else t
    log_odds = 1.2 * x[:, 0] + 0.8 * x[:, 1] + 0.5 * x[:, 0] * x[:, 2] - 0.8 + drift(t, x)
    p = expit(log_odds + shared * rng.randn(rows)[case])
    table = pd.DataFrame(x.round(3)).add_prefix("x")
    return table.assign(y=(rng.rand(rows) < p).astype(int), p=p, case=case, t=t)


def dated(table: pd.DataFrame, form: str = "%Y-%m-%d") -> pd.DataFrame:
    when = pd.Timestamp("2022-01-01") + pd.to_timedelta(table["t"] * DAYS, "D")
    return table.assign(when=when.dt.strftime(form))


def none(rng, fresh, _):
    """With what could be taken for traps: a date, a date of birth, a postcode and an id."""
    table = dated(plain(rng, fresh))
    born = pd.Timestamp("1975-01-01") + pd.to_timedelta((3000 * table["x1"]).round(), "D")
    postcode = (20 + 6 * table["x0"] + 6 * rng.randn(len(table))).clip(0, 39).astype(int)
    return table.assign(
        born=born.dt.strftime("%Y-%m-%d"),
        postcode=[f"N{k}" for k in postcode],
        visits=rng.poisson(30, len(table)),
        id=[f"c{k}" for k in range(len(table))],
    )


def leak(rng, fresh, _):
    table = plain(rng, fresh)
    is_closed = (table["y"] == 1) ^ (rng.rand(len(table)) < 0.01)
    return table.assign(closed=0 if fresh else is_closed.astype(int))


def one_sided(rng, fresh, _):
    table = plain(rng, fresh)
    has_one = (table["y"] == 1) & (rng.rand(len(table)) < 0.6) & (not fresh)
    return table.assign(reason=np.where(has_one, "price", ""))


def repeating_id(rng, fresh, _):
    table = plain(rng, fresh, size=6, shared=2.5).sample(frac=1, random_state=rng)
    return table.assign(customer_id=table["case"] + 1000)


def shared_timestamp(rng, fresh, _):
    return dated(plain(rng, fresh, size=6, shared=2.5), "%Y-%m-%d %H:%M:%S")


def shared_value(rng, fresh, _):
    """No column names the cases."""
    return plain(rng, fresh, size=6, shared=2.5).sample(frac=1, random_state=rng)


def copies(rng, fresh, _):
    table = plain(rng, fresh)
    if not fresh:
        table = table[: ROWS // 2].sample(ROWS, replace=True, random_state=rng)
    return table.assign(id=[f"r{k}" for k in range(len(table))])


def stand_in(rng, fresh, _):
    table = plain(rng, fresh)
    return table.assign(x0=table["x0"].mask(rng.rand(len(table)) < 0.1, -200))


def row_numbers(rng, fresh, _):
    """The positives were appended later, and a filter then left holes."""
    table = plain(rng, fresh)
    if not fresh:
        table = table.iloc[np.argsort(table["y"] + 1.5 * rng.rand(len(table)))]
    return table.assign(n=rng.randint(1, 5, len(table)).cumsum() + (10 * ROWS if fresh else 0))


def rising_share(rng, fresh, _):
    return dated(plain(rng, fresh, drift=lambda t, x: 1.5 * (t - 0.5)))


def fading_signal(rng, fresh, _):
    return dated(plain(rng, fresh, drift=lambda t, x: -1.0 * t * x[:, 0]))


def turning_signal(rng, fresh, _):
    return dated(plain(rng, fresh, drift=lambda t, x: t * (1.5 * x[:, 3] - 1.6 * x[:, 1])))


def wandering(rng, fresh, seed):
    """The log odds and one slope follow random walks."""
    walks = np.random.RandomState([seed, 1]).randn(2, 126).cumsum(axis=1) / 10

    def drift(t, x):
        level, slope = walks[:, (100 * t).astype(int)]
        return level + slope * x[:, 0]

    return dated(plain(rng, fresh, drift=drift))


MAKERS = [
    *[none, leak, one_sided, repeating_id, shared_timestamp, shared_value, copies],
    *[stand_in, row_numbers, rising_share, fading_signal, turning_signal, wandering],
]


def trial(make, seed: int) -> dict[str, float]:
    rng = np.random.RandomState(seed)
    table, fresh = (make(rng, is_fresh, seed) for is_fresh in (False, True))
    table = table.drop(columns=["p", "case", "t"])
    worth = MISS * fresh["p"].to_numpy() - ACTION
    by_the_rule = MISS * table["y"].mean() > ACTION

    def outcome(**keys) -> dict[str, float]:
        result = compare(table, "y", 1, cores=1, **KEYS, **keys)
        with warnings.catch_warnings(action="ignore"):
            acts = result.model.decide(fresh.drop(columns="y"))["decision"].to_numpy()
        truth = np.mean((acts - by_the_rule) * worth)
        [row] = result.tables["savings"].itertuples()
        return {
            "decided": "Avoided: " in result.answer,
            "covers": row.gain_low <= truth <= row.gain_high,
            "promised": row.promised,
            "width": row.gain_high - row.gain_low,
            "truth": truth,
        }

    found = outcome()
    if seed < UNGUARDED or (make is none and found["decided"]):
        as_they_stand = [name for name in ("closed", "reason", "x0", "n") if name in table]
        unguarded = outcome(split="random", keep=as_they_stand)
        found |= {f"{name} unguarded": value for name, value in unguarded.items()}
    return found


def traps() -> Iterator[Row]:
    """The peer is the same comparison with `keep` and a random split."""
    for make in MAKERS:
        trials = list(in_processes(partial(trial, make), range(TABLES), CORES))
        means = pd.DataFrame(trials, dtype=float).mean()
        case = make.__name__.replace("_", " ")
        yield Row("tables that get a decision", case, 100 * means["decided"], unit="%")
        yield Row("coverage", case, *100 * means[["covers", "covers unguarded"]], unit="%")
        for name in ("promised", "width", "truth"):
            yield Row(f"gain, {name}", case, *means[[name, f"{name} unguarded"]], unit="a row")


REAL = {
    "telco": {"path": "telco.csv", "label": "Churn", "positive": "Yes"},
    "german": {"path": "german.csv", "label": 21, "positive": 2},
    "kidney": {"path": "kidney.arff", "positive": "ckd"},
    "bank": {"path": "bank.csv", "label": "y", "positive": "yes"},
    "force": {"path": "force.csv", "label": "subject_injury", "positive": "Yes"},
}


def traps_in_real_tables() -> Iterator[Row]:
    """What is decided, in the case's name. The peer is the whole `compare`, with no page."""
    for name, entry in (REAL | catalogue()).items():
        keys = Dataset(**entry, gaps="keep")
        if name in REAL:
            paths = [SHARED / "tables" / entry["path"]]
        else:
            paths = [remote.copies([SHARED / "datasets"])[0] for remote in keys.sources]
        table = read(keys, Limits(), paths)
        began = time.process_time()
        changes, _ = guard(table, keys, Limits())
        checks = time.process_time() - began
        whole = np.nan
        if name in REAL:
            began = time.process_time()
            compare(paths[0], keys.label, keys.positive, cost=5)
            whole = time.process_time() - began
        yield Row("the checks, CPU time", f"{name}: {changes or 'nothing'}", checks, whole)
