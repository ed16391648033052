"""Every reason to distrust the answer on one table, the most serious first."""

from collections.abc import Iterator

from calboost.core.notice import Notice, Remedy
from calboost.data.info import Info
from calboost.deciding.choice import explained
from calboost.evaluation.current import CURRENT
from calboost.evaluation.results import Results
from calboost.report.deciding import segments

FAR_OFF = 0.05  # a gap between a probability and the observed share that matters
# Kinds of notice. With one of these, every figure may be far too good.
GRAVE = ["cost_leak", "leak", "scores_leak", "shared_label", "copies", "repeating_id"]
MOST_SERIOUS_FIRST = [
    *GRAVE,
    # The figures may be about something other than what was meant.
    "decisions_reversed",
    "several_negatives",
    "share_moved",
    "rows_dropped",
    # They do not hold everywhere, or may not last.
    "segment_loses",
    "probabilities_off",
    "segment_off",
    "drift",
]  # and then any other


def warnings(results: Results, info: Info) -> list[Notice]:
    found = [*info.warnings, *segments.notices(results), *_about_the_model(results)]
    return sorted(found, key=_place)


def with_the_standing_ones(results: Results, info: Info) -> list[Notice]:
    """For the page, which also says what no test on this table can rule out."""
    return sorted([*warnings(results, info), *_standing(results)], key=_place)


def _place(notice: Notice) -> int:
    return [*MOST_SERIOUS_FIRST, notice.kind].index(notice.kind)


def groups_off(results: Results) -> int:
    """Of the ten in trust.csv."""
    trust = results["trust"]
    is_far = (trust["observed"] - trust["predicted"]).abs() > FAR_OFF
    is_clear = (trust["predicted"] < trust["ci_low"]) | (trust["predicted"] > trust["ci_high"])
    return int((is_far & is_clear).sum())


def _about_the_model(results: Results) -> Iterator[Notice]:
    """One group in ten is often off by chance."""
    if "trust" in results and groups_off(results) > 1:
        finding = "The probabilities of {method} are clearly off in {off} tenths of the rows."
        method = results.labels[explained(results)]
        yield Notice(
            "probabilities_off", finding, "", {"method": method, "off": groups_off(results)}
        )


def _standing(results: Results) -> Iterator[Notice]:
    design = results.experiment.design
    if not (design.by_time or design.given_split):
        finding = (
            "The model was not tested on rows later than those that it learned from. If the rows "
            "drift with time, it may gain less than is said here."
        )
        remedy = Remedy("name it as {}", "time", "If a column has each row's date")
        yield Notice("drift", finding, remedies=(remedy,))
    if design.scores and CURRENT in results.with_probabilities:
        finding = (
            "The table does not show where {column} is cut today, so no gain here is over today's "
            "practice. If the model in use learned from these rows, it looks better than it is."
        )
        remedy = Remedy("give its decisions as {}, in 0 and 1", "scores", "To test that practice")
        yield Notice("unknown_cut", finding, design.scores, remedies=(remedy,))
