"""All that a model needs to decide on another table."""

from dataclasses import dataclass, replace

from calboost.boosting.model import Model
from calboost.data.columns import fold
from calboost.data.costs import Costs
from calboost.data.schema import Field, Schema
from calboost.errors import InputError, listing
from calboost.saved.drift import Spread


@dataclass(frozen=True)
class Saved:
    method: str
    model: Model
    gives_probabilities: bool
    schema: Schema
    negative: tuple[str, ...]  # the label's values, as the first table spelled them
    positive: tuple[str, ...]
    costs: Costs
    spreads: tuple[Spread, ...]  # of the features in training
    cautions: tuple[str, ...]
    trained_on: tuple[str, ...]  # the files' SHA-256

    @property
    def label(self) -> Field:
        return next(field for field in self.schema.fields if field.role == "label")

    def places(self, names: list[str]) -> dict[int, int]:
        """Where the first table's columns are among these: by name, or else by their order."""
        fields = self.schema.fields
        if any(field.name for field in fields) and any(names):
            free: dict[str, list[int]] = {}
            for j, name in enumerate(names):
                free.setdefault(fold(name), []).append(j)
            needed = {fold(f.name) for f in (*self.schema.features, *self.costs.fields)}
            found = {f.position: at.pop(0) for f in fields if (at := free.get(fold(f.name)))}
            if twice := [names[at[0]] for name, at in free.items() if at and name in needed]:
                raise InputError(f"Several columns are called {twice[0]!r}. Rename all but one.")
            return found
        for kept in (fields, [f for f in fields if f.role != "label"]):
            if len(kept) == len(names):
                return {field.position: j for j, field in enumerate(kept)}
        raise InputError(
            f"The columns have no names to match, so there must be {len(fields)} in the order of "
            f"training, or one fewer without the label. There are {len(names)}."
        )

    def schema_for(self, names: list[str]) -> Schema:
        """The schema of a table that has these columns."""
        return replace(self.schema, fields=tuple(self.moved(self.schema.features, names)))

    def costs_for(self, names: list[str]) -> Costs:
        return Costs(
            *(self.moved([c], names)[0] if isinstance(c, Field) else c for c in self.costs)
        )

    def moved(self, fields: list[Field], names: list[str]) -> list[Field]:
        places = self.places(names)
        if lacking := [field.title for field in fields if field.position not in places]:
            raise InputError(
                f"The model needs the column{'s' * (len(lacking) > 1)} {', '.join(lacking)}. The "
                f"table has {listing(names, 30)}."
            )
        return [replace(field, position=places[field.position]) for field in fields]
