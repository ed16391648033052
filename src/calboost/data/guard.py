"""The step between reading and splitting: from the traps in a table to the keys that avoid them.

It goes by the table alone, before any method is scored.
"""

from dataclasses import replace
from typing import NamedTuple

from calboost.core.errors import InputError, explained_by
from calboost.core.notice import Notice
from calboost.data.prepare import evidence_of, to_arrays
from calboost.data.traps.evidence import Evidence, Finding
from calboost.data.traps.table import IN_THE_NOTES, TRAPS, Trap
from calboost.keys.base import as_list
from calboost.keys.table import Dataset, Limits
from calboost.reading.table import Table
from calboost.support.files import Plain


class Guarded(NamedTuple):
    changes: Plain  # to the table's keys
    notices: list[Notice]  # of what was found, and what was done


def guard(table: Table, keys: Dataset, limits: Limits, at_random: bool = False) -> Guarded:
    """Each trap is looked for in the table as the earlier ones have left it."""
    changes: Plain = {}
    notices: list[Notice] = []
    seen = _look_at(table, keys, limits, notices)
    for trap in TRAPS:
        if seen is None:  # it has one class, which `prepare` explains
            break
        if trap.split_key and (at_random or trap.split_key in keys.given()):
            continue
        if not seen.schema.features and trap.done != IN_THE_NOTES:
            continue
        findings = [found for found in trap.find(seen) if not _is_overruled(found, seen, keys)]
        for found in findings:
            if trap.done != IN_THE_NOTES:
                notices.append(_what_was_done(found, trap))
            changes |= _added(found.keys, keys.given() | changes)
        if findings:
            seen = _look_at(table, keys.model_copy(update=changes), limits, notices)
    return Guarded(changes, notices)


def _look_at(table: Table, keys: Dataset, limits: Limits, done: list[Notice]) -> Evidence | None:
    with explained_by(done):
        return evidence_of(to_arrays(table, keys, limits), table, keys)


def _is_overruled(found: Finding, seen: Evidence, given: Dataset) -> bool:
    """By `keep`, or by naming that very column as the group."""
    groups = seen.table.find_all(given.groups, "group")
    return found.position in seen.kept | groups


def _what_was_done(found: Finding, trap: Trap) -> Notice:
    notice = found.notice
    if trap.done is None:
        raise InputError(replace(notice, remedies=notice.remedies + trap.otherwise))
    return replace(notice, finding=f"{notice.finding} {trap.done}", remedies=trap.otherwise)


def _added(new: Plain, keys: Plain) -> Plain:
    """The keys that change. A list grows, and any other value is replaced."""
    changed = {}
    for name, value in new.items():
        if not isinstance(value, list):
            changed[name] = value
        elif value:
            changed[name] = list(dict.fromkeys([*as_list(keys.get(name, [])), *value]))
    return changed
