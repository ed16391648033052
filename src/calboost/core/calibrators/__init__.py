"""Maps from a model's scores to probabilities, each in a module. `table` lists them."""
