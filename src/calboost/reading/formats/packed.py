"""Text in a gzip or a zip file. A workbook is a zip file too."""

import gzip
import io
import re
import zipfile
from pathlib import PurePosixPath
from typing import IO, cast

from calboost.core.errors import InputError
from calboost.reading.formats import choose
from calboost.reading.formats.text import read_text
from calboost.reading.formats.workbook import read_workbook
from calboost.reading.options import ReadOptions
from calboost.reading.table import Table

OF_A_WORKBOOK = re.compile(r"xl/(workbook\.(xml|bin)|worksheets/.*)|content\.xml")  # its members
OF_NUMBERS = "Index/Document.iwa"
ENCRYPTED = 0x1  # among a member's flags


def read_gzip(file: IO[bytes], options: ReadOptions) -> Table:
    options = options.model_copy(update={"packed_bytes": file.seek(0, io.SEEK_END)})
    file.seek(0)
    with gzip.open(file) as unpacked:
        return read_text(cast(IO[bytes], unpacked), options)


def read_zip(file: IO[bytes], options: ReadOptions) -> Table:
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        if OF_NUMBERS in archive.namelist():
            raise InputError("This is a Numbers file. Save it as xlsx or CSV.")
        if any(map(OF_A_WORKBOOK.fullmatch, archive.namelist())):
            options.check_size(sum(one.file_size for one in members), file.seek(0, io.SEEK_END))
            return read_workbook(file, options, archive)
        names = [name for name in archive.namelist() if _is_visible_file(name)]
        member = archive.getinfo(choose(names, options.member, "member"))
        options.check_size(member.file_size, member.compress_size)
        if member.flag_bits & ENCRYPTED:
            raise InputError("The zip file has a password. Unpack it first.")
        with archive.open(member) as unpacked:
            return read_text(unpacked, options)


def _is_visible_file(name: str) -> bool:
    return not name.endswith("/") and not PurePosixPath(name).name.startswith(".")
