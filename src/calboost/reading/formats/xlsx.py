"""What an xlsx file says, and calamine does not pass on. Each would be a wrong number."""

import html
import re
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from calboost.reading.columns import Percent, Unreadable
from calboost.reading.options import CELL_BYTES, ReadOptions

BOOK = "xl/workbook.xml"
STYLES = "xl/styles.xml"
PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}  # that are built in
# A program that cannot calculate leaves this in the workbook, and 0 or nothing for each formula.
UNCALCULATED = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
CELL = re.compile(
    r'<c r="(?P<column>[A-Z]+)(?P<row>\d+)"(?P<marks>[^>]*)(?<!/)>'
    r"(?P<is_formula><f[^>]*?(?:/>|>(?P<formula>[^<]*)</f>))?(?:<v>(?P<value>[^<]*))?"
)
LONG_WHOLE = r"-?\d{16,}"  # which as a float would lose digits

Cells = dict[tuple[int, int], object]  # by row and column, from 0


def what_calamine_hides(archive: ZipFile, options: ReadOptions) -> dict[str, Cells]:
    """By sheet: percentages, long whole numbers, and formulas that have no stored value."""
    if {"content.xml", "xl/workbook.bin"}.intersection(archive.namelist()):  # ods or xlsb
        return {}
    book = archive.read(BOOK)
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): re.sub("^(/xl/)?", "xl/", link.get("Target", "")) for link in links}
    percent = _percent_styles(archive)
    found = {}
    for sheet in fromstring(book).iterfind(".//{*}sheet"):
        [link] = [value for key, value in sheet.items() if key.endswith("}id")]
        xml = archive.read(paths[link]).decode()
        found[sheet.attrib["name"]] = _of_sheet(xml, percent, UNCALCULATED.search(book), options)
    return found


def _percent_styles(archive: ZipFile) -> set[str]:
    """As a cell names them. A sign in quotes or after a backslash is mere text."""
    if STYLES not in archive.namelist():
        return set()
    styles = fromstring(archive.read(STYLES))
    own = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind(".//{*}numFmt")}
    formats = own | PERCENT_FORMATS
    codes = [formats.get(xf.get("numFmtId"), "") for xf in styles.iterfind("{*}cellXfs/*")]
    return {
        f's="{k}"' for k, code in enumerate(codes) if "%" in re.sub(r'"[^"]*"|[\\_].', "", code)
    }


def _of_sheet(xml: str, percent: set[str], uncalculated: object, options: ReadOptions) -> Cells:
    """One stray cell far from the rest makes a huge grid, so that is measured too."""
    cells = CELL.findall(xml)
    column_of = {letters: _number_of(letters) for letters in {cell[0] for cell in cells}}
    if cells:
        options.check_size(CELL_BYTES * int(cells[-1][1]) * (max(column_of.values()) + 1))
    stored = {value for *_, is_formula, _, value in cells if is_formula}
    are_placeholders = uncalculated and stored <= {"", "0"}

    found: Cells = {}
    for column, row, marks, is_formula, formula, value in cells:
        place = int(row) - 1, column_of[column]
        is_a_number = value and (" t=" not in marks or 't="n"' in marks)
        if is_formula and (are_placeholders or not (value or 't="str"' in marks)):
            problem = f"cell {column}{row} has a formula with no stored value"
            remedy = "open the workbook in a spreadsheet, have it calculated, and save it"
            found[place] = Unreadable(f"={html.unescape(formula)}", problem, remedy)
        elif is_a_number and percent and percent.intersection(marks.split()):
            found[place] = Percent(float(value))
        elif is_a_number and re.fullmatch(LONG_WHOLE, value):
            found[place] = int(value)
    return found


def _number_of(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**k for k, letter in enumerate(letters[::-1])) - 1
