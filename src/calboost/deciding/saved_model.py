"""All that a model needs to decide on another table."""

from collections import defaultdict
from dataclasses import dataclass, replace

from calboost.core.errors import MOST_OFFERED, InputError, listing
from calboost.core.model import Model
from calboost.data.prices import Prices
from calboost.data.schema import Field, Schema
from calboost.deciding.drift import Spread
from calboost.reading.columns import fold


@dataclass(frozen=True)
class SavedModel:
    method: str
    model: Model
    gives_probabilities: bool
    schema: Schema
    negative: tuple[str, ...]  # the label's values, as the first table spelled them
    positive: tuple[str, ...]
    prices: Prices
    spreads: tuple[Spread, ...]  # of the features in training
    cautions: tuple[str, ...]
    trained_on: tuple[str, ...]  # the files' SHA-256

    def schema_for(self, names: list[str]) -> Schema:
        """The schema of a table that has these columns."""
        return replace(self.schema, fields=tuple(self._moved(self.schema.features, names)))

    def prices_for(
        self,
        names: list[str],
        miss: float | Field | None = None,
        alarm: float | Field | None = None,
    ) -> Prices:
        """The prices in a table that has these columns. Any that is given replaces the model's."""

        def price(own: float | Field, given: float | Field | None) -> float | Field:
            if given is not None:
                return given
            return self._moved([own], names)[0] if isinstance(own, Field) else own

        return Prices(price(self.prices.miss, miss), price(self.prices.alarm, alarm))

    def places(self, names: list[str]) -> dict[int, int]:
        """Where the first table's columns are among these: by name, or else by their order."""
        if any(field.name for field in self.schema.fields) and any(names):
            return self._places_by_name(names)
        return self._places_by_order(len(names))

    def _places_by_name(self, names: list[str]) -> dict[int, int]:
        unclaimed = defaultdict(list)
        for j, name in enumerate(names):
            unclaimed[fold(name)].append(j)
        places = {}
        for field in self.schema.fields:
            if candidates := unclaimed.get(fold(field.name)):
                places[field.position] = candidates.pop(0)
        for field in (*self.schema.features, *self.prices.fields):
            if spare := unclaimed.get(fold(field.name)):
                name = names[spare[0]]
                raise InputError(f"Several columns are called {name!r}. Rename all but one.")
        return places

    def _places_by_order(self, count: int) -> dict[int, int]:
        fields = self.schema.fields
        unlabelled = [field for field in fields if field.role != "label"]
        for expected in (fields, unlabelled):
            if len(expected) == count:
                return {field.position: j for j, field in enumerate(expected)}
        raise InputError(
            f"The columns have no names to match, so there must be {len(fields)} in the order of "
            f"training, or one fewer without the label. There are {count}."
        )

    def _moved(self, fields: list[Field], names: list[str]) -> list[Field]:
        places = self.places(names)
        lacking = [field.title for field in fields if field.position not in places]
        if lacking:
            noun = "column" if len(lacking) == 1 else "columns"
            raise InputError(
                f"The model needs the {noun} {', '.join(lacking)}. The table has "
                f"{listing(names, MOST_OFFERED)}."
            )
        return [replace(field, position=places[field.position]) for field in fields]
