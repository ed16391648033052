"""The table of built-in methods, and how a method becomes a recipe for the fit function."""
