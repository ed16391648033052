"""Internal. Fitting methods to splits, and counting their mistakes."""
