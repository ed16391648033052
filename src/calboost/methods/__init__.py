"""Internal. The table of methods, and how a row of it becomes a recipe for the fit function."""
