"""A file of text, in whatever encoding: delimited, ARFF or LIBSVM."""

import io
import re
from dataclasses import replace
from typing import IO

from calboost.core.errors import InputError
from calboost.core.notice import setting
from calboost.reading.formats import arff, bulk, delimited, libsvm
from calboost.reading.layout import TOP, find_table
from calboost.reading.options import ReadOptions
from calboost.reading.table import Table

BLOCK = 1 << 20  # bytes
# A file with this many control characters among its first so many is binary, and not damaged text.
BINARY_CONTROLS = 5
BINARY_SAMPLE = 1000


def read_text(file: IO[bytes], options: ReadOptions) -> Table:
    encoding = "ASCII"  # which needs no decoding, and so need not fit in memory
    if not _measure_and_check_ascii(file, options) or options.encoding:
        file.seek(0)
        file, encoding = _as_utf8(file.read(), options)
    if arff.is_arff(delimited.lines_of(file)):
        return find_table(arff.read_arff(delimited.lines_of(file)), options)
    if not options.sep and libsvm.is_libsvm(delimited.lines_of(file)):
        return find_table(libsvm.read_libsvm(file, options), options)

    dialect = delimited.sniff(file, options)
    top = delimited.split(file, dialect, options.skiprows, most=TOP)
    table = find_table(top, options)
    if len(top.cells) == TOP:
        width = max(table.cells.shape[1], top.cells.shape[1])
        whole = bulk.read_whole(file, dialect, table, width, options)
        table = whole or find_table(delimited.split(file, dialect, options.skiprows), options)
    return replace(table, description=f"{encoding} text, {table.description}")


def _measure_and_check_ascii(file: IO[bytes], options: ReadOptions) -> bool:
    """It keeps nothing, so that the refusal of a huge file takes no memory."""
    is_ascii = True
    while block := file.read(BLOCK):
        options.check_size(file.tell())
        is_ascii = is_ascii and block.isascii() and b"\0" not in block
    return is_ascii


def _as_utf8(data: bytes, options: ReadOptions) -> tuple[IO[bytes], str]:
    """The text, and its encoding: that of a byte-order mark, or the first of these that fits."""
    from bs4.dammit import UnicodeDammit

    usual = options.expected and options.expected.encoding
    if options.encoding:
        tried = [options.encoding]
    elif data[1:2] == b"\0":
        tried = ["utf-16-le"]
    elif usual and not usual.startswith("utf"):
        tried = ["utf-8", usual]
    else:
        tried = ["utf-8", "cp1252"]
    found = UnicodeDammit(data, user_encodings=tried, smart_quotes_to=None)
    text = found.unicode_markup or ""

    controls = re.findall("[\0-\10]", text[:BINARY_SAMPLE])
    if "\0" in text and len(controls) < BINARY_CONTROLS:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"Line {line} has a NUL character, so the file may be damaged. Remove it.")
    if len(found.tried_encodings) > len(tried) or "\0" in text:
        raise InputError(
            f"It is not text in {' or '.join(tried)}.", setting("encoding", purpose="If it is text")
        )
    return io.BytesIO(text.encode()), str(found.original_encoding)
