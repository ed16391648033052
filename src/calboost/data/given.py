"""What the user's keys say of a table's columns, before any feature's cells are judged."""

from typing import NamedTuple

from calboost.core.errors import InputError
from calboost.core.notice import Notice, Remedy, setting
from calboost.data.field import Field, Role
from calboost.data.learn import USE_AS_NUMBERS
from calboost.data.missing import Missing, find_missing
from calboost.data.prices import Prices, find_price
from calboost.data.schema import Schema
from calboost.data.spec import TableSpec
from calboost.reading.files import decimal_of
from calboost.reading.options import ColumnRef
from calboost.reading.table import Table


class Given(NamedTuple):
    schema: Schema  # with the columns' names, roles and gaps, and the table's dialect
    keep: set[int]
    categorical: set[int]
    missing: Missing
    prices: Prices | None
    notices: list[Notice]


def given_for(table: Table, spec: TableSpec) -> Given:
    keep = table.find_all(spec.keep, "keep")
    categorical = table.find_all(spec.categorical, "categorical") | table.nominal
    roles = _roles(table, spec)
    notices = []
    for j in sorted(table.unused - {*keep, *roles}):
        roles[j] = "left out"
        finding = "Column {column} is left out: the file does not list it among its inputs."
        remedy = Remedy("list it under {}", "keep", "To use it")
        notices.append(Notice("no_input", finding, table.title(j), remedies=(remedy,)))
    if table.has_header and not table.names[0] and 0 not in {*keep, *categorical, *roles}:
        roles[0] = "left out"
        finding = "Column {column} is left out: it has no name, like a saved index."
        notices.append(Notice("index", finding, table.title(0), remedies=(USE_AS_NUMBERS,)))
    spec.check_features(len(table.names) - len(roles))

    missing = find_missing(table, spec.missing)
    fields = [
        Field(j, name, roles.get(j, "feature"), missing=missing.of(j))
        for j, name in enumerate(table.names)
    ]
    measured = {field.position for field in fields if field.role in ("feature", "label", "scores")}
    measured -= categorical
    prices = _prices(table, spec, missing)
    for price in prices.fields if prices else ():
        role = fields[price.position].role
        if role == "label":
            raise InputError(f"Column {price.title} cannot be both the label and a cost.")
        if role == "left out":
            fields[price.position] = price
        measured.add(price.position)
    table.check_readable(field.position for field in fields if field.role != "left out")

    schema = Schema(
        tuple(fields),
        as_codes=spec.categories == "codes",
        decimal=spec.decimal or decimal_of(table, measured),
        sep=table.sep,
        encoding=spec.encoding,
    )
    return Given(schema, keep, categorical, missing, prices, notices)


def _roles(table: Table, spec: TableSpec) -> dict[int, Role]:
    """The columns that are no feature, whatever they hold."""
    roles: dict[int, Role] = dict.fromkeys(table.find_all(spec.drop, "drop"), "left out")
    special: dict[Role, int | str | None] = {
        "group": spec.group,
        "time": spec.time,
        "fold": spec.fold,
        "scores": spec.scores,
        "label": _label(table, spec),
    }
    for role, column in special.items():
        if column is None:
            continue
        j = table.find(column, role)
        if roles.get(j) in special:
            problem = f"Column {table.title(j)} cannot be both the {roles[j]} and the {role}."
            raise InputError(problem)
        roles[j] = role
    return roles


def _label(table: Table, spec: TableSpec) -> ColumnRef:
    label = table.label if spec.label is None else spec.label
    if label is None:
        raise InputError("The file does not say which column to predict.", setting("label"))
    return label


def _prices(table: Table, spec: TableSpec, missing: Missing) -> Prices | None:
    if spec.miss_cost is None:
        return None
    miss = find_price(table, spec.miss_cost, "miss_cost")
    alarm = find_price(table, spec.alarm_cost or 0, "alarm_cost")
    action = find_price(table, spec.action_cost or 0, "action_cost")
    prices = Prices(miss, alarm, action, spec.success_rate or 1.0)
    return prices.with_columns(lambda f: f.with_missing(missing.of(f.position)))
