"""Internal. Fitting methods to splits, and what they said of the test rows."""
