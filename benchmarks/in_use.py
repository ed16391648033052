"""A model in use: false alarms of `strict`, and the page's bins."""

import shutil
import warnings
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import calboost
from benchmarks.common import ROOT, Row
from calboost.support.parallel import in_processes

TABLES = 40
MONTHS = 10  # for each table and size
SIZES = 50, 500, 5000  # of a month
COSTS = {"miss_cost": "amount", "action_cost": 15}
QUICK = {"methods": "calibrated_cv", "repeats": 1, "cores": 1}


def made_up(rng: np.random.RandomState, rows: int, slope: float = 1.2) -> pd.DataFrame:
    """With gaps, a category of many rare values, and a skewed cost."""
    x = rng.randn(rows, 2)
    log_odds = slope * (x[:, 0] + (x[:, 1] > 0.5)) - 1.5
    return pd.DataFrame(
        {
            "a": x[:, 0],
            "b": np.where(rng.rand(rows) < 0.1, np.nan, x[:, 1]),
            "town": [f"t{k}" for k in rng.zipf(1.8, rows)],
            "amount": rng.lognormal(3.5, 1, rows),
            "y": (rng.logistic(size=rows) < log_odds).astype(int),
        }
    )


def _trips(model, month: pd.DataFrame, **options) -> bool:
    try:
        model.decide(month, strict=True, **options)
    except RuntimeError:
        return True
    return False


def _months_of(case: tuple[int, int]) -> list[dict]:
    rows, seed = case
    warnings.simplefilter("ignore")
    rng = np.random.RandomState(seed)
    model = calboost.compare(made_up(rng, rows), "y", 1, **COSTS, **QUICK).model
    return [
        {
            "rows": rows,
            "size": size,
            "unchanged": _trips(model, made_up(rng, size)),
            "unchanged, at other costs": _trips(model, made_up(rng, size), action_cost=10),
            "with no signal left": _trips(model, made_up(rng, size, slope=0)),
        }
        for size, _ in product(SIZES, range(MONTHS))
    ]


def strict() -> Iterator[Row]:
    """The share of months that trip it."""
    cases = list(product((400, 4000), range(TABLES)))
    months = pd.DataFrame([month for of in in_processes(_months_of, cases, 2) for month in of])
    for (rows, size), shares in months.groupby(["rows", "size"]).mean().iterrows():
        for what, share in shares.items():
            yield Row(f"months {what}", f"{size} rows, trained on {rows}", 100 * share, unit="%")


REAL = {
    "telco.csv": ("Churn", "Yes", "MonthlyCharges", {"action_cost": 5, "success_rate": 0.3}),
    "bank.csv": ("y", "yes", 80, {"action_cost": 8}),
    "german.csv": ("x21", 2, "x5", {"alarm_cost": 700}),
}
FACTORS = 0.6, 0.8, 1.3, 2.0  # by which each cost is changed in turn


def page_bins() -> Iterator[Row]:
    """The page's largest error, in a browser, against `compare` at the same other costs."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, (label, positive, miss, costs) in REAL.items():
            names = [f"x{j}" for j in range(1, 22)] if name == "german.csv" else None
            table = pd.read_csv(ROOT.parent / "shared/tables" / name, names=names)
            keys = costs | {"miss_cost": miss, "methods": "calibrated_trees"}
            calboost.compare(table, label, positive, out=Path(folder, name), **keys)
            errors = []
            for cost, factor in product(("action_cost", "alarm_cost"), FACTORS):
                amount = factor * (costs.get(cost) or costs.get("action_cost", 100))
                exact = calboost.compare(table, label, positive, **keys | {cost: amount})
                page.goto(Path(folder, name, "results/report.html").as_uri())
                page.fill(f"[name={cost}]", str(amount))
                shown = page.locator("#table-totals tbody tr:last-child td").all_inner_texts()
                found = np.array([float(text.replace(",", "")) for text in shown])
                truth = exact.tables["totals"].iloc[-1][["flagged", "tp", "fn", "fp", "total_cost"]]
                errors.append(np.abs(found / truth.astype(float) - 1))
            for what, error in pd.DataFrame(errors).max().items():
                yield Row("the page's largest error", f"{name}, {what}", 100 * error, unit="%")
