"""The dates that order rows."""

import pandas as pd
import pytest

from helpers.steps import InputError, prepared_frame

DAYS = pd.Series(
    pd.to_datetime(["2024-03-02", "2023-12-31", "2024-02-03", "2024-03-02", "2025-01-13"])
)

SPELLINGS = [
    *[
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y%m%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y",
        "%d.%m.%y",
        "%-m/%-d/%y",
    ],
    *["%d-%m-%Y", "%y-%m-%d", "%d %B %Y", "%b %-d, %Y", "%d-%b-%y", "%A, %B %d, %Y", "%d%b%Y"],
    *["%Y-%m", "%b-%y", "%B %Y", "%m/%Y", "%m.%Y", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M+02:00"],
    *["%m/%d/%Y %I:%M %p", "%d.%m.%Y, %H:%M", "%Y年%-m月%-d日", "%s"],
]


def timed(cells, **keys):
    rows = range(len(cells))
    table = pd.DataFrame({"x": [k / 3 for k in rows], "t": cells, "y": [k % 2 for k in rows]})
    return prepared_frame(table, time="t", **keys)


def ranks(*cells, **keys):
    return list(timed(cells, **keys).arrays.units.time)


@pytest.mark.parametrize("cells", [DAYS, DAYS.dt.date, *SPELLINGS], ids=[0, 1, *SPELLINGS])
def test_dates_as_people_spell_them(cells):
    if isinstance(cells, str):
        cells = pd.Series([day.strftime(cells) for day in DAYS] + [""])
    assert list(timed(cells).arrays.units.time) == [2, 0, 1, 2, 3]  # less any row with none


def test_dates_that_could_be_read_two_ways_are_not_guessed():
    with pytest.raises(InputError, match=r"'01/02/2024' on line 1.*`date_order`"):
        ranks("01/02/2024", "02/01/2024")
    assert ranks("01/02/2024", "02/01/2024", date_order="dmy") == [1, 0]
    assert ranks("01/02/2024", "01/03/2024", "01/01/2025") == [0, 1, 2]  # the same either way
    assert ranks("Q1 2024", "2023-Q4") == [1, 0]
    for bad in ("soon", "02/13/2024", "31/02/2024", "March 5"):
        with pytest.raises(InputError, match=bad):
            ranks("13/02/2024", "14/02/2024", bad)


@pytest.mark.parametrize(
    "pattern",
    [
        "Fri Mar 01 2024 {} GMT{}0200 (Some Standard Time)",
        "Fri Mar 01 2024 {} GMT{}0200",
        "2024-03-01 {} UTC{}2",
        "01.03.2024 {} GMT{}02:00",
        "Fri, 01 Mar 2024 {} {}0200",
    ],
)
def test_an_offset_from_gmt_has_its_own_sign(pattern):
    cells = pd.Series([pattern.format("12:00:00", "+"), pattern.format("11:00:00", "-")])
    assert ranks(*cells) == [0, 1]
    assert "2024-03-01 10:00:00 to 2024-03-01 13:00:00" in " ".join(timed(cells).notes)


@pytest.mark.parametrize(
    "cells",
    [
        ["2024.1", "2024.2", "2024.10", "2024.11", "2025.1"],
        ["2024.01", "2024.09", "2024.10"],
        ["2024.9", "2024.10", "2024.52"],
        ["2024.01", "2024.09", "2024.1", "2024.11"],
        ["2024.25", "2024.5", "2024.75"],
        ["2.2024", "9.2024", "1.2025"],
    ],
)
def test_a_year_and_a_month_are_no_decimal(cells):
    assert ranks(*cells) == list(range(len(cells)))


def test_months_that_have_been_through_a_number_are_not_guessed():
    with pytest.raises(InputError, match=r"'2024.11' on line 3 could be a decimal"):
        ranks(2024.1, 2024.9, 2024.11)
