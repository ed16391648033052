"""The sentences that lead the report, and the small tables behind them."""

import pandas as pd

from calboost.analysis import LEVEL
from calboost.analysis.published import cost_error

Tables = dict[str, pd.DataFrame]


def findings(tables: Tables) -> list[str]:
    writers = {
        "claims": _claims,
        "agreement": _agreement,
        "brier_areas": _areas,
        "sensitivity": _sensitivity,
    }
    sentences = [write(tables[name]) for name, write in writers.items() if name in tables]
    return [*sentences, *_cheapest(tables), *all_positive(tables["ranking"])]


def verdict(tables: Tables) -> list[str]:
    """The result in two lines, for the end of a run."""
    return [*findings(tables)[:2], ""][:2]


def all_positive(ranking: pd.DataFrame) -> list[str]:
    """A warning about the methods that give up and call every row positive."""
    cases = ranking[ranking["method"] != "constant"].assign(flat=lambda t: t["all_positive"] > 0.5)
    counts = cases.groupby("method")["flat"].agg(["sum", "size"]).query("sum > 0")
    if counts.empty:
        return []
    total = counts["size"].iloc[0]
    named = ", ".join(f"{m} ({n} of {total})" if total > 1 else m for m, n in counts["sum"].items())
    where = ", for this many pairs of dataset and cost ratio" if total > 1 else ""
    return [f"These methods call every row positive in most repeats{where}: {named}."]


def wins(comparisons: pd.DataFrame, methods: list[str]) -> pd.DataFrame:
    """How often the row's method is significantly cheaper than the column's."""
    table = pd.DataFrame(0, index=methods, columns=methods)
    for row in comparisons[comparisons["p_holm"] < LEVEL].itertuples():
        winner, loser = (row.method, row.other) if row.difference < 0 else (row.other, row.method)
        table.loc[winner, loser] += 1
    return table


def _claims(claims: pd.DataFrame) -> str:
    passes = claims.fillna("").set_index("name")["passes"].replace("", "none")
    counts = claims["verdict"].value_counts()
    return (
        "The paper's main claim is that calibrated AdaBoost costs least on the four datasets with "
        f"many features. Its mean cost is the lowest on {passes['lowest']}, and significantly so "
        f"on {passes['main']}. Of all {len(claims)} claims, {counts.get('holds', 0)} hold, "
        f"{counts.get('partly', 0)} hold in part and {counts.get('does not hold', 0)} do not."
    )


def _agreement(points: pd.DataFrame) -> str:
    return (
        f"{points['agrees'].sum()} of the {len(points)} published points "
        f"({points['agrees'].mean():.0%}) agree with ours, and the mean absolute error of average "
        f"cost is {cost_error(points):.3f}."
    )


def _areas(areas: pd.DataFrame) -> str:
    if areas.empty:
        return "None of these methods has a published area under the Brier curve."
    ranks = areas.groupby("method")[["rank", "published_rank"]].mean()
    return (
        f"Our {len(areas)} areas under the Brier curve differ from the published ones by "
        f"{(areas['area'] - areas['published']).abs().mean():.3f} on average. The best mean rank "
        f"is {ranks['rank'].idxmin()}'s here, and {ranks['published_rank'].idxmin()}'s in the "
        "published table, on the same datasets."
    )


def _sensitivity(table: pd.DataFrame) -> str:
    counts = (table["ci_low"] > 0).groupby(table["variation"]).sum()
    others = counts.drop("base")
    return (
        f"As configured, calibrated is clearly cheaper than the best other method on "
        f"{counts['base']} of {table['dataset'].nunique()} datasets; under the {len(others)} "
        f"variations, on {others.min()} to {others.max()}. It is clearly dearer in "
        f"{(table['ci_high'] < 0).sum()} of all {len(table)} cases."
    )


def _cheapest(tables: Tables) -> list[str]:
    ranks, ranking = tables["ranks"], tables["ranking"]
    best = ranking.drop_duplicates(["dataset", "c"])
    if ranks["datasets"].iloc[0] == 1:
        return [
            f"At c = {row.c:g}, {row.method} has the lowest average cost, {row.mean:.3f}"
            + (
                f" (95% interval {row.ci_low:.3f} to {row.ci_high:.3f})"
                if pd.notna(row.ci_low)
                else ""
            )
            + f"; the cheaper constant answer costs {row.constant:.3f}."
            for row in best.iloc[sorted({0, len(best) // 2, len(best) - 1})].itertuples()
        ]
    if len(ranks) == 1:
        count = (best["mean"] < best["constant"] - 1e-9).sum()
        return [f"{ranks['method'][0]} beats the constant answer in {count} of {len(best)} cases."]
    first = ranks.iloc[0]
    leaders = " and ".join(ranks["method"][ranks["mean_rank"] == first["mean_rank"]])
    differ = "differ" if first["friedman_p"] < LEVEL else "do not differ"
    return [
        f"Across {first['datasets']} datasets the best mean rank, {first['mean_rank']:.2f} among "
        f"{len(ranks)} methods, goes to {leaders}. The ranks {differ} significantly (Friedman's "
        f"test, p = {first['friedman_p']:.2g})."
    ]
