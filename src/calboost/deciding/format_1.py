"""Bringing up to date what a model of format 1 recorded, from its file or from a pickle."""

import re
from dataclasses import replace

from calboost.deciding.saved_model import SavedModel

_REMEDY = re.compile(r" (?:If|Set|Name|To use) [^.]*`\w+`[^.]*\.")  # in the keys of `compare`


def upgraded(saved: SavedModel) -> SavedModel:
    """It recorded no flags, but its spreads show them. Its decimal mark stays unknown."""
    flags = {
        field.position
        for field, spread in zip(saved.schema.features, saved.spreads)
        if field.categories is None and set(spread.cuts) <= {0, 1}
    }
    fields = tuple(replace(f, is_flag=f.position in flags) for f in saved.schema.fields)
    cautions = tuple(_REMEDY.sub("", caution) for caution in saved.cautions)
    return replace(saved, schema=replace(saved.schema, fields=fields), cautions=cautions)
