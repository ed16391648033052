"""A file of text, in whatever encoding: delimited, JSON lines, ARFF or LIBSVM."""

import json
import re
from dataclasses import replace
from typing import IO

import pandas as pd

from calboost.core.errors import InputError
from calboost.core.notice import Notice, setting
from calboost.reading.formats import arff, delimited, libsvm
from calboost.reading.layout import find_table
from calboost.reading.options import ReadOptions
from calboost.reading.table import Grid, Table

BLOCK = 1 << 18  # bytes
# A file with this many control characters among its first so many is binary, and not damaged text.
BINARY_CONTROLS = 5
BINARY_SAMPLE = 1000
GUESSED = "It is not UTF-8, so it is read as {encoding}. Other encodings pass for that."


def read_text(file: IO[bytes], options: ReadOptions) -> Table:
    _measure(file, options)
    file.seek(0)
    text, encoding = _as_utf8(file.read(), options)
    table = find_table(_grid_of(text, options), options)
    if encoding in ("utf-8", "utf-8-sig"):
        return table
    is_known = options.encoding or (options.expected and options.expected.encoding)
    if not is_known and not encoding.startswith("utf"):
        remedy = setting("encoding", purpose="If its letters look wrong")
        table.remarks.append(Notice("encoding", GUESSED, "", {"encoding": encoding}, (remedy,)))
    return replace(table, description=f"{encoding} text, {table.description}")


def _grid_of(text: bytes, options: ReadOptions) -> Grid:
    if re.match(rb'\s*(?:\[\s*)?\{\s*"', text):
        return _read_json(text)
    if arff.is_arff(delimited.lines_of(text)):
        return arff.read_arff(delimited.lines_of(text))
    if not options.sep and libsvm.is_libsvm(delimited.lines_of(text)):
        return libsvm.read_libsvm(text, options)
    *_, text = text.split(b"\n", options.skiprows or 0)
    return delimited.split(text, delimited.sniff(text, options), options)


def _read_json(text: bytes) -> Grid:
    """An object to a line, or one list of them. As objects, long numbers keep their digits."""
    is_a_list = text.lstrip().startswith(b"[")
    try:
        rows = json.loads(
            text if is_a_list else b"[%b]" % re.sub(rb"\}(?=\s*\n\s*\{)", b"},", text)
        )
    except json.JSONDecodeError as error:
        raise InputError(f"Line {error.lineno} is not valid JSON: {error.msg}.") from None
    if not all(isinstance(row, dict) for row in rows) or not (is_a_list or _is_flat(rows[0])):
        raise InputError("This JSON is no table. It needs an object for each row.")
    return Grid.of_frame(pd.DataFrame(rows, dtype=object), "JSON")


def _is_flat(row: dict[str, object]) -> bool:
    return not all(isinstance(value, dict | list) for value in row.values())


def _measure(file: IO[bytes], options: ReadOptions) -> None:
    """It keeps nothing, so that the refusal of a huge file takes no memory."""
    line = 0  # the bytes since one ended
    while block := file.read(BLOCK):
        last_end = max(block.rfind(b"\n"), block.rfind(b"\r"))
        line = line + len(block) if last_end < 0 else len(block) - last_end
        options.check_line(line)
        options.check_size(file.tell())


def _as_utf8(data: bytes, options: ReadOptions) -> tuple[bytes, str]:
    """The text with plain line ends, and the first of the encodings that fits it."""
    from bs4.dammit import UnicodeDammit

    usual = (options.expected and options.expected.encoding) or "cp1252"
    tried = [options.encoding] if options.encoding else [json.detect_encoding(data), usual]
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
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.encode(), found.original_encoding or "utf-8"
