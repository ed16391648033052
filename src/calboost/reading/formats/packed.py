"""Text in a gzip or a zip file. A workbook is a zip file too."""

import gzip
import zipfile
from pathlib import PurePosixPath
from typing import IO, cast

from calboost.core.errors import InputError
from calboost.reading.formats import choose
from calboost.reading.formats.excel import is_workbook, read_workbook
from calboost.reading.formats.text import read_text
from calboost.reading.options import ReadOptions
from calboost.reading.table import Table

OTHER_SPREADSHEETS = {"mimetype", "xl/workbook.bin", "Index/Document.iwa"}  # members that tell them
ENCRYPTED = 0x1  # among a member's flags


def read_gzip(file: IO[bytes], options: ReadOptions) -> Table:
    with gzip.open(file) as unpacked:
        return read_text(cast(IO[bytes], unpacked), options)


def read_zip(file: IO[bytes], options: ReadOptions) -> Table:
    with zipfile.ZipFile(file) as archive:
        if is_workbook(archive.namelist()):
            return read_workbook(file, options)
        if OTHER_SPREADSHEETS.intersection(archive.namelist()):
            raise InputError("This is an ods, xlsb or Numbers file. Save it as xlsx or CSV.")
        names = [name for name in archive.namelist() if _is_visible_file(name)]
        member = archive.getinfo(choose(names, options.member, "member"))
        options.check_size(member.file_size)
        if member.flag_bits & ENCRYPTED:
            raise InputError("The zip file has a password. Unpack it first.")
        with archive.open(member) as unpacked:
            return read_text(unpacked, options)


def _is_visible_file(name: str) -> bool:
    return not name.endswith("/") and not PurePosixPath(name).name.startswith(".")
