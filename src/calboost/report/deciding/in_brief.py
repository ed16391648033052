"""What must be on a phone's first screen: what was left out, the split, and what to distrust."""

from calboost.core.notice import Notice
from calboost.data.info import Info
from calboost.evaluation.results import Results
from calboost.report.words import count, some

# A few words for each kind of warning.
HEADINGS = {
    "cost_leak": "the costs in {column} give the label away",
    "leak": "{column} gives the label away",
    "scores_leak": "the scores in {column} give the label away",
    "shared_label": "rows that share {column} share their label",
    "copies": "many rows are copies",
    "repeating_id": "rows that share {column} were split apart",
    "decisions_reversed": "the decisions in {column} seem swapped",
    "several_negatives": "several labels count as negative",
    "share_moved": "dropping copies moved the share of positives",
    "rows_dropped": "many rows were dropped",
    "stand_in": "{column} may have a code for a gap",
    "segment_loses": "it loses money for some values of {column}",
    "segment_off": "its probabilities are off for some values of {column}",
    "probabilities_off": "its probabilities are off",
    "drift": "it was not tested on later rows",
    "unknown_cut": "today's cut of {column} is not known",
    "failed": "some fits failed",
    "one_split": "there is only one split",
    "fewer_folds": "there were too few rows for all the inner folds",
}
SPLIT = "split "  # opens the notes on how the rows were split


def in_brief(results: Results, warnings: list[Notice]) -> dict[str, str]:
    """Each line by its heading."""
    [info] = results.infos
    as_gaps = [notice.column for notice in info.avoided if notice.kind == "stand_in"]
    lines = {"Left out": some(_left_out(info) or ["nothing"])}
    if as_gaps:
        lines["Codes read as gaps"] = f"in {some(dict.fromkeys(as_gaps))}"
    lines["Split"] = _split(results, info)
    if warnings:
        lines["Distrust"] = some(dict.fromkeys(map(_heading, warnings)))
    return lines


def _left_out(info: Info) -> list[str]:
    """What calboost chose to leave out comes first."""
    titles = [field.title for field in info.schema.fields if field.role == "left out"]
    avoided = {notice.column for notice in info.avoided}
    titles.sort(key=lambda title: title not in avoided)
    if dropped := info.rows_read - info.positives - info.negatives:
        titles.insert(0, count(dropped, "row"))
    return titles


def _split(results: Results, info: Info) -> str:
    ways = [note.removeprefix(SPLIT) for note in info.notes if note.startswith(f"{SPLIT}by ")]
    if given := results.experiment.design.given_split:
        return f"by your {given}"
    return "; ".join(ways) or "at random"


def _heading(notice: Notice) -> str:
    otherwise = "how {column} was read" if notice.column else "a warning below"
    return HEADINGS.get(notice.kind, otherwise).format(column=notice.column)
