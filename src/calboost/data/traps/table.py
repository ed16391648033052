"""The traps: those that `compare` avoids, in the order in which it looks, and those to warn of."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from calboost.core.notice import Remedy, setting
from calboost.data.traps import dates, leaks, no_measures, ties, unused
from calboost.data.traps.evidence import Evidence, Finding

Find = Callable[[Evidence], Iterator[Finding]]


class Trap(NamedTuple):
    find: Find
    done: str | None  # what the answer says was done, or None if the table must be refused
    otherwise: tuple[Remedy, ...]
    split_key: str | None = None  # if it changes the split: the key by which a user has done so


KEEP = (Remedy("list it under {}", "keep", "To use it as it stands"),)
AT_RANDOM = setting("split", "random", "To split otherwise")
BY_GROUP = Remedy("give {}", "group", AT_RANDOM.purpose), AT_RANDOM
BY_TIME = Remedy("give {}", "time", AT_RANDOM.purpose), AT_RANDOM

IN_THE_NOTES = ""  # it adds a feature, and the account of the reading says so
LEFT_OUT = "It is left out."
ON_ONE_SIDE = "Such rows stay on one side of every split, and count as one case."

TRAPS = [
    Trap(unused.free_text, IN_THE_NOTES, ()),
    Trap(no_measures.row_numbers, LEFT_OUT, KEEP),
    Trap(no_measures.stand_ins, "It is read as a gap, here and in new rows.", KEEP),
    Trap(no_measures.stand_ins_in_costs, None, KEEP),
    Trap(leaks.leaking_costs, None, KEEP),
    Trap(leaks.odd_scores, None, KEEP),
    Trap(leaks.leaking_features, LEFT_OUT, KEEP),
    Trap(ties.shared_ids, ON_ONE_SIDE, BY_GROUP, "group"),
    Trap(ties.copies, ON_ONE_SIDE, (AT_RANDOM,), "duplicates"),
    Trap(ties.shared_values, ON_ONE_SIDE, BY_GROUP, "group"),
    Trap(leaks.shared_labels, ON_ONE_SIDE, BY_GROUP, "group"),
    Trap(
        dates.drifting_time,
        "Methods are tested on later rows than they learn from.",
        BY_TIME,
        "time",
    ),
    Trap(dates.time_as_a_feature, LEFT_OUT, KEEP),
    Trap(unused.other_dates, IN_THE_NOTES, ()),
    Trap(leaks.leaking_dates, LEFT_OUT, KEEP),
]
# In a study's dataset, which stays as it is given, or where the user has overruled `compare`.
WARNINGS: list[Find] = [
    leaks.leaking_costs,
    leaks.leaking_features,
    leaks.shared_labels,
    ties.many_copies,
    no_measures.stand_ins,
    no_measures.stand_ins_in_costs,
    leaks.odd_scores,
]
