"""`calboost.compare`: the steps of a comparison in turn, on one table and in one process."""
