"""What the config's sections share."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from calboost.boosting.options import MAX_DEPTH, MAX_ROUNDS

MAX_REPEATS = 1000


class Section(BaseModel):
    """A mapping in which a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    def given(self) -> dict[str, Any]:
        """The values that differ from the defaults. A key added later leaves this unchanged."""
        return self.model_dump(mode="json", exclude_defaults=True)


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, int | float) else value


def _no_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("must be a number, not true or false")
    return value


OneOrMany = BeforeValidator(_as_list)
Text = Annotated[str, BeforeValidator(_as_text)]
Count = Annotated[int, BeforeValidator(_no_boolean), Field(ge=1)]
Rounds = Annotated[Count, Field(le=MAX_ROUNDS)]
Depth = Annotated[Count, Field(le=MAX_DEPTH)]
Repeats = Annotated[Count, Field(le=MAX_REPEATS)]
Positive = Annotated[float, BeforeValidator(_no_boolean), Field(gt=0)]
