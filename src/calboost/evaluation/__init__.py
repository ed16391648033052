"""Fitting methods to splits, and judging what they say of the test rows."""
