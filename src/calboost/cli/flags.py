"""A command's flags, from the groups of keys that its function takes."""

import argparse
from typing import Any

from calboost.core.notice import flag_for
from calboost.keys.base import Section

FILE = "The path or URL of a table: CSV, a workbook, Parquet, JSON lines, Stata, SAS or ARFF."


def add_flags(parser: argparse.ArgumentParser, *groups: type[Section]) -> None:
    """They arrive as text, or as None where they are not given. The keys check them."""
    for group in groups:
        flags = parser.add_argument_group(group.__doc__)
        for name, field in group.model_fields.items():
            form: Any = field.json_schema_extra
            how = {"metavar": form["metavar"], "required": field.is_required()}
            if form["several"]:
                how |= {"nargs": "+", "action": "extend"}
            if field.default is False:
                how = {"action": "store_true"}
            flags.add_argument(flag_for(name), help=str(field.description).replace("`", ""), **how)
