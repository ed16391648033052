"""What the config's sections share."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from calboost.members.boosting.options import MAX_DEPTH, MAX_ROUNDS
from calboost.support.files import Plain

MAX_REPEATS = 1000


class Section(BaseModel):
    """A mapping in which a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    def given(self) -> Plain:
        """The values that differ from the defaults. A key added later leaves this unchanged."""
        return self.model_dump(mode="json", exclude_defaults=True)


def as_list(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _as_text(value: object) -> object:
    return str(value) if isinstance(value, int | float) else value


def _no_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number, not true or false")
    return value


OneOrMany = BeforeValidator(as_list)
Text = Annotated[str, BeforeValidator(_as_text)]
Count = Annotated[int, BeforeValidator(_no_boolean), Field(ge=1)]
Rounds = Annotated[Count, Field(le=MAX_ROUNDS)]
Depth = Annotated[Count, Field(le=MAX_DEPTH)]
Repeats = Annotated[Count, Field(le=MAX_REPEATS)]
NotNegative = Annotated[float, BeforeValidator(_no_boolean), Field(ge=0)]
Positive = Annotated[float, BeforeValidator(_no_boolean), Field(gt=0)]
